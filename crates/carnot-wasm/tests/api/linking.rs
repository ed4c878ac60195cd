use crate::{check, check_stressed};

#[test]
fn every_damaged_module_compiles_or_is_a_compile_error() {
    let module = r#"(memory 1) (func (export "f") (param i32) (result i32) (i32.load (local.get 0)))"#;
    let script = "const outcomes = new Set();
        for (let index = 0; index < bytes.length; index++) {
            for (const damaged of [bytes.slice(0, index), bytes.with(index, bytes[index] ^ 0x81)]) {
                outcomes.add(`${WebAssembly.validate(damaged)} ${nameOf(() => new WebAssembly.Module(damaged))}`);
            }
        }
        [...outcomes].sort()";
    check(module, script, "false CompileError,true undefined");
}

#[test]
fn promises_deliver_results_and_errors() {
    let module = r#"(import "env" "x" (global i32)) (func (export "f") (result i32) global.get 0)"#;
    let script = "(async () => {
        const { module, instance } = await WebAssembly.instantiate(bytes, { env: { x: 1 } });
        const second = await WebAssembly.instantiate(await WebAssembly.compile(bytes), { env: { x: 2 } });
        const failures = [WebAssembly.compile(), WebAssembly.instantiate(bytes.slice(1)),
            WebAssembly.instantiate(module), WebAssembly.instantiate(bytes, { env: { x: 1n } })];
        const names = failures.map(failure => failure.catch(error => error.name));
        return [instance.exports.f(), second.exports.f(), await Promise.all(names)];
    })()";
    check_stressed(module, script, "1,2,TypeError,CompileError,TypeError,LinkError");
}

#[test]
fn each_stage_of_instantiation_has_its_own_error() {
    let script = "nameOf(() => instantiate({ m: new WebAssembly.Memory({ initial: 1 }) }))";
    check(r#"(import "env" "m" (memory 2))"#, script, "LinkError");
    check("(table 20000000 funcref)", script, "RangeError");
    check(r#"(memory 0) (data (i32.const 1) "a")"#, script, "RuntimeError");
    check("(func $f unreachable) (start $f)", script, "RuntimeError");
}

#[test]
fn what_is_imported_and_exported_again_is_the_same_object() {
    let module = r#"
        (func (export "f") (import "env" "f")) (memory (export "m") (import "env" "m") 0)
        (table (export "t") (import "env" "t") 0 funcref) (global (export "g") (import "env" "g") i32)
        (tag (export "e") (import "env" "e"))"#;
    let script = "const env = { f() {}, m: new WebAssembly.Memory({ initial: 0 }), e: new WebAssembly.Tag({ parameters: [] }),
            t: new WebAssembly.Table({ element: 'anyfunc', initial: 0 }), g: new WebAssembly.Global({ value: 'i32' }) };
        const first = instantiate(env), second = instantiate(first), keys = Object.keys(first);
        [keys.filter(key => first[key] === env[key]).join(''), keys.filter(key => first[key] === second[key]).join('')]";
    check_stressed(module, script, "mtge,fmtge");
}

#[test]
fn a_module_describes_itself() {
    let module = r#"(import "a" "b" (func)) (memory (export "0") 0) (@custom "note" "x") (@custom "note" "yz")"#;
    let script = "const { Module } = WebAssembly, module = new Module(bytes);
        JSON.stringify([Module.imports(module), Module.exports(module),
            Module.customSections(module, 'note').map(buffer => buffer.byteLength)])";
    check(module, script, r#"[[{"module":"a","name":"b","kind":"function"}],[{"name":"0","kind":"memory"}],[1,2]]"#);
}
