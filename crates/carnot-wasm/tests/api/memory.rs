use crate::{check, check_stressed};

const MEMORY: &str = r#"
    (import "env" "f" (func $f))
    (memory (export "memory") 1 3)
    (func (export "double") (i32.store (i32.const 0) (i32.shl (i32.load (i32.const 0)) (i32.const 1))))
    (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)) call $f)
    (func (export "growAndTrap") (memory.grow (i32.const 1)) unreachable)"#;

#[test]
fn a_buffer_is_the_memory_itself() {
    let script = "const wasm = instantiate({ f() {} }), view = new Int32Array(wasm.memory.buffer);
        view[0] = 21; wasm.double(); [view[0], view.buffer === wasm.memory.buffer]";
    check_stressed(MEMORY, script, "42,true");
}

#[test]
fn growth_detaches_before_any_script_runs() {
    let script = "const seen = [], note = () => seen.push(view.length), wasm = instantiate({ f: note });
        const look = () => new Uint8Array(wasm.memory.buffer);
        let view = look(); wasm.grow(1);
        view = look(); wasm.grow(5);
        caught(wasm.growAndTrap); note();
        view = look(); note(); wasm.memory.grow(0); note();
        [seen, nameOf(() => wasm.memory.grow(1))]";
    check_stressed(MEMORY, script, "0,131072,0,196608,0,RangeError");
}

#[test]
fn a_script_cannot_detach_the_buffer() {
    let script =
        "const { buffer } = instantiate({ f() {} }).memory, views = [new Int8Array(buffer), new DataView(buffer)];
        [nameOf(() => buffer.transfer()), buffer.detached]";
    check_stressed(MEMORY, script, "TypeError,false");
}

#[test]
fn many_data_segments_are_written_in_order() {
    let offset = |index: usize| 70 + index * 37 % 400;
    let segments: String = (0..150).map(|index| format!(r#"(data (i32.const {}) "{index}")"#, offset(index))).collect();
    let expected = |background: u8| {
        let mut memory = [background; 500];
        for (index, text) in (0..150).map(|index| (index, index.to_string())) {
            memory[offset(index)..][..text.len()].copy_from_slice(text.as_bytes());
        }
        memory.map(|byte| byte.to_string()).join(",")
    };
    let script = "const m = new WebAssembly.Memory({ initial: 1 }); new Uint8Array(m.buffer).fill(9);
        new Uint8Array(instantiate({ m }).m.buffer, 0, 500)";
    let own = format!(r#"(memory (export "m") 1) (func $named) {segments}"#);
    check(&own, script, &expected(0));
    check(&format!("{own} (func $start (data.drop 149)) (start $start)"), script, &expected(0));
    check(&format!(r#"(memory (export "m") (import "env" "m") 1) (memory 1) {segments}"#), script, &expected(9));
    check(&format!("(memory 0) {segments}"), "nameOf(instantiate)", "RuntimeError");
}
