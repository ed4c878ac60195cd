use crate::{check, check_stressed};

fn relay(types: &str, count: usize) -> String {
    let arguments: String = (0..count).map(|index| format!("local.get {index} ")).collect();
    format!(
        r#"(import "env" "f" (func $f (param {types}) (result {types})))
           (func (export "f") (param {types}) (result {types}) {arguments} call $f)"#
    )
}

#[test]
fn numbers_convert_in_both_directions() {
    let script = |values| format!("const {{ f }} = instantiate({{ f: x => x }}); [{values}].map(x => f(x))");
    check(&relay("i32", 1), &script("2 ** 32 + 5, '7', undefined, 2 ** 31"), "5,7,0,-2147483648");
    check(&relay("i64", 1), &script("2n ** 63n, -1n, '12'"), "-9223372036854775808,-1,12");
    check(&relay("f32", 1), &script("0.1, 1e40, undefined"), "0.10000000149011612,Infinity,NaN");
    check(&relay("f64", 1), "1 / instantiate({ f: x => x }).f(-0)", "-Infinity");
    check(&relay("i64", 1), "nameOf(() => instantiate({ f: x => x }).f(1))", "TypeError");
}

#[test]
fn a_nan_with_any_payload_is_a_number() {
    let module = r#"(func (export "f") (param i64) (result f64) (f64.reinterpret_i64 (local.get 0)))"#;
    check(module, "const { f } = instantiate(); [f(-1n), f(-2n << 48n), f(-4n << 48n | 8n)]", "NaN,NaN,NaN");
}

#[test]
fn several_results_are_an_array() {
    let module = relay("i64 f64", 2);
    check_stressed(&module, "instantiate({ f: (a, b) => new Set([a + 1n, b * 2]) }).f(1n, 2.5)", "2,5");
    check(&module, "nameOf(() => instantiate({ f: a => [a] }).f(1n, 2))", "TypeError");
    let script = "instantiate({ f: (...all) => all }).f(...Array.from({ length: 40 }, (_, i) => BigInt(i)))
        .reduce((a, b) => a + b)";
    check_stressed(&relay(&"i64 ".repeat(40), 40), script, "780");
}

#[test]
fn vectors_work_inside_but_do_not_cross() {
    let module = r#"
        (func (export "sum") (param i32) (result i32)
            (i32x4.extract_lane 3 (i32x4.add (i32x4.splat (local.get 0)) (v128.const i32x4 1 2 3 4))))
        (func (export "vector") (result v128) (v128.const i64x2 0 0))"#;
    check(module, "const { sum, vector } = instantiate(); [sum(10), nameOf(vector)]", "14,TypeError");
}

#[test]
fn calls_nest_through_imports_and_conversions() {
    let script = "const { f } = instantiate({ f: n => n && { valueOf: () => f(n - 1) + 1 } });
        f({ valueOf: () => f(20) })";
    check_stressed(&relay("i32", 1), script, "20");
}

#[test]
fn an_export_has_its_index_for_a_name() {
    let script = "const { f } = instantiate({ f() {} }); [f.name, f.length, nameOf(() => new f())]";
    check(&relay("i32 i32", 2), script, "1,2,TypeError");
}
