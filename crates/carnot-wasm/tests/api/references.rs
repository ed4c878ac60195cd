use crate::{check, check_stressed};

const BOXES: &str = r#"
    (type $box (struct (field i32)))
    (table (export "table") 10 anyref)
    (func (export "box") (param i32) (result (ref $box)) (struct.new $box (local.get 0)))
    (func (export "unbox") (param (ref $box)) (result i32) (struct.get $box 0 (local.get 0)))
    (func (export "echo") (param externref) (result externref) (local.get 0))
    (func (export "churn") (param i32)
        (loop (table.set (i32.const 9) (struct.new $box (local.get 0)))
            (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))"#;

#[test]
fn any_value_comes_back_unchanged() {
    let script = "const { echo, box } = instantiate();
        [{}, echo, box(1), 0, -0, 2 ** 30, -(2 ** 30), NaN, 1n, 'a', Symbol(), null, undefined]
            .every(value => Object.is(echo(value), value))";
    check_stressed(BOXES, script, "true");
}

#[test]
fn objects_keep_their_identity_while_both_collectors_run() {
    let script = "const { table, box, unbox, churn } = instantiate(), boxes = [0, 1, 2].map(box), same = [];
        boxes.forEach((each, index) => table.set(index, each));
        table.set(3, { name: 'kept' });
        for (let round = 0; round < 4; round++) {
            churn(20000); gc();
            same.push(boxes.every((each, index) => table.get(index) === each), unbox(table.get(9)));
        }
        [same, table.get(3).name, nameOf(() => unbox({})), nameOf(() => unbox(null))]";
    check(BOXES, script, "true,1,true,1,true,1,true,1,kept,TypeError,TypeError");
}

#[test]
fn a_type_without_null_has_no_default() {
    let module = r#"(table (export "table") 1 (ref any) (ref.i31 (i32.const 7)))"#;
    check(module, "const { table } = instantiate(); [nameOf(() => table.set(0)), table.get(0)]", "TypeError,7");
}

#[test]
fn a_table_of_functions_takes_only_exported_ones() {
    let script = "const { echo } = instantiate(), table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
        [table.grow(1, echo), table.get(0) === null, table.get(1) === echo,
            nameOf(() => table.set(0, () => {})), nameOf(() => table.get(2))]";
    check_stressed(BOXES, script, "1,true,true,TypeError,RangeError");
}
