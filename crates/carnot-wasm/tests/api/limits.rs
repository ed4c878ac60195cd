use std::time::Duration;

use carnot_vm::{Options, Termination};

use crate::{check, new_engine, run};

fn with_16_megabytes(module: &str, script: &str) -> Result<String, Termination> {
    run(&mut new_engine(Options { heap_limit: 16 << 20, ..Options::default() }), module, script)
}

#[test]
fn an_endless_loop_stops_and_leaves_the_engine_usable() {
    let module = r#"(import "env" "f" (func $f))
        (func (export "spin") (loop br 0))
        (func (export "swallow") (loop (try_table (catch_all 0) call $f) br 0))
        (func (export "one") (result i32) i32.const 1)"#;
    let start = "(func $f (loop br 0)) (start $f)";
    let mut vm = new_engine(Options::default());
    for (module, script) in [
        (module, "caught(instantiate({ f() {} }).spin)"),
        (module, "caught(instantiate({ f() { for (;;); } }).swallow)"),
        (module, "const wasm = instantiate({ f: () => wasm.spin() }); caught(wasm.swallow)"),
        (start, "caught(instantiate)"),
    ] {
        let interrupter = vm.interrupter().clone();
        let timer = std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(300));
            interrupter.interrupt(Termination::OutOfTime);
        });
        assert_eq!(run(&mut vm, module, script), Err(Termination::OutOfTime));
        timer.join().unwrap();
    }
    assert_eq!(run(&mut vm, module, "instantiate({ f() {} }).one()").unwrap(), "1");
}

#[test]
fn endless_recursion_is_a_range_error() {
    let module =
        r#"(import "env" "f" (func $f)) (func $own (export "own") call $own) (func (export "mutual") call $f)"#;
    let script = "const wasm = instantiate({ f: () => wasm.mutual() });
        function probe(depth) { if (depth) [0].forEach(() => probe(depth - 1)); else wasm.own(); }
        [nameOf(wasm.own), nameOf(wasm.mutual), nameOf(() => probe(1000)), nameOf(() => probe(5000))]";
    check(module, script, "RangeError,RangeError,RangeError,RangeError");
}

#[test]
fn memories_and_tables_count_against_the_limit() {
    let module = r#"(memory 0) (func (export "grow") (result i32) (memory.grow (i32.const 100)))"#;
    let script = "const { grow } = instantiate();
        [grow(), grow(), grow(), nameOf(() => new WebAssembly.Memory({ initial: 100 })),
            nameOf(() => new WebAssembly.Table({ element: 'anyfunc', initial: 1e6 }))]";
    assert_eq!(with_16_megabytes(module, script).unwrap(), "0,100,-1,RangeError,RangeError");
}

#[test]
fn instances_and_structs_count_against_the_limit() {
    let script = "const module = new WebAssembly.Module(bytes); for (;;) new WebAssembly.Instance(module)";
    assert_eq!(with_16_megabytes("", script), Err(Termination::OutOfMemory));
    let module =
        r#"(type $bytes (array i8)) (func (export "f") (drop (array.new_default $bytes (i32.const 50000000))))"#;
    assert_eq!(with_16_megabytes(module, "nameOf(instantiate().f)").unwrap(), "RangeError");
}

#[test]
fn values_that_wasm_has_dropped_are_freed() {
    let module = r#"(func (export "f") (param externref))"#;
    let script =
        "const { f } = instantiate(); let count = 0; for (; count < 100; count++) f(new Uint8Array(1 << 20)); count";
    assert_eq!(with_16_megabytes(module, script).unwrap(), "100");
}

#[test]
fn a_module_that_is_too_costly_to_compile_is_refused() {
    let script =
        "[WebAssembly.validate(bytes), nameOf(instantiate), nameOf(() => new WebAssembly.Module(bytes.slice(0, -1)))]";
    assert_eq!(with_16_megabytes(&"(func)".repeat(5000), script).unwrap(), "true,RangeError,CompileError");
}

#[test]
fn memories_run_out_before_addresses_do() {
    let script = "let count = 0; [nameOf(() => { for (;; count++) new WebAssembly.Memory({ initial: 0 }); }), count]";
    check("", script, "RangeError,16000");
}
