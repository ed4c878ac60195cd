use crate::{check, check_stressed};

const HANDLERS: &str = r#"
    (import "env" "f" (func $f))
    (tag $tag (export "tag") (param i32 externref))
    (func (export "pass") call $f)
    (func (export "throw") (param i32 externref) (throw $tag (local.get 0) (local.get 1)))
    (func (export "catch") (result i32 externref) (try_table (catch $tag 0) call $f) i32.const 0 ref.null extern)
    (func (export "rethrow") (block (result exnref) (try_table (catch_all_ref 0) call $f) return) throw_ref)
    (func $inner unreachable)
    (func $outer (export "trap") call $inner)"#;

#[test]
fn a_thrown_value_keeps_its_identity() {
    let script = "let value; const wasm = instantiate({ f() { throw value; } });
        [{}, 1, 1.5, -0, null, undefined, 'text', new WebAssembly.Exception(wasm.tag, [1, 2])].every(each => {
            value = each;
            return Object.is(caught(wasm.pass), each) && Object.is(caught(wasm.rethrow), each);
        })";
    check_stressed(HANDLERS, script, "true");
}

#[test]
fn tagged_exceptions_cross_in_both_directions() {
    let script = "const wasm = instantiate({ f() { throw new WebAssembly.Exception(wasm.tag, [7, 'a']); } });
        const exception = caught(() => wasm.throw(8, 'b'));
        [wasm.catch(), exception.is(wasm.tag), exception.getArg(wasm.tag, 0), exception.getArg(wasm.tag, 1),
            nameOf(() => exception.getArg(wasm.tag, 2))]";
    check_stressed(HANDLERS, script, "7,a,true,8,b,RangeError");
}

#[test]
fn a_trap_is_a_runtime_error_with_both_kinds_of_frames() {
    let script = "function caller() { instantiate({ f() {} }).trap(); }
        const error = caught(caller);
        [error instanceof WebAssembly.RuntimeError, error.message, error.stack.match(/(?<=at )\\w+/g).slice(0, 3)]";
    check(HANDLERS, script, "true,unreachable,inner,outer,caller");
}

#[test]
fn a_stack_trace_reaches_past_wasm() {
    let script = "function caller() { instantiate({ f() { throw new Error(); } }).pass(); }
        caught(caller).stack.match(/(?<=at )\\w+/g).slice(0, 2)";
    check(HANDLERS, script, "f,caller");
}

#[test]
fn faults_of_the_processor_are_traps() {
    let module = r#"(memory 1)
        (func (export "load") (param i32) (result i32) (i32.load (local.get 0)))
        (func (export "divide") (param i32) (result i32) (i32.div_s (i32.const 1) (local.get 0)))"#;
    let script = "const { load, divide } = instantiate(); [caught(() => load(-1)), caught(divide), divide(1)]";
    check(module, script, "RuntimeError: memory access out of bounds,RuntimeError: divide by zero,1");
}
