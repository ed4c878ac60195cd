//! What is compiled when, and what the optimizer makes of small functions.

#![cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"))]

mod support;

use std::sync::{Arc, Mutex};

use carnot::{Diagnostics, Engine, Source};
use expect_test::expect;

/// The completion value, and what the compilers reported.
fn run(script: &str, diagnostics: Diagnostics) -> (String, String) {
    let report = Arc::new(Mutex::new(String::new()));
    let shared = report.clone();
    let sink = Arc::new(move |text: std::fmt::Arguments| *shared.lock().unwrap() += &text.to_string());
    let builder =
        Engine::builder().allow_natives_syntax(true).diagnostics(Diagnostics { sink: Some(sink), ..diagnostics });
    let value = support::show(&builder.build().eval(Source::new("test.js", script)).unwrap());
    (value, report.lock().unwrap().clone())
}

/// The final graph of the function `f`, after `call` has warmed it up.
fn graph(function: &str, call: &str) -> String {
    let script = format!("{function}; for (var n = 0; n < 100; n++) {call}; %OptimizeFunctionOnNextCall(f)");
    let report = run(&script, Diagnostics { print_ir: true, filter: Some("f".into()), ..Diagnostics::default() }).1;
    report.rsplit("---\n").next().unwrap().split_inclusive('\n').filter(|line| !line.starts_with(';')).collect()
}

#[test]
fn loop_variables_stay_unboxed() {
    expect![[r#"
        b0:
          v0 = Parameter(6)
          v1 = Parameter(2)
          v2 = CheckInt32(v1)
          Branch Greater(v2, 0) b1 b2
        b1:
          v3 = 0.5
          v4 = 1
          Jump b3
        b2:
          v5 = 0.5
          Jump b6
        b3: loop
          v6 = PhiFloat64(v3, v9)
          v7 = PhiInt32(v4, v10)
          Branch Less(v7, v2) b5 b4
        b4:
          Jump b6
        b5:
          v8 = IntToFloat(v7)
          v9 = AddFloat64(v6, v8)
          v10 = AddInt32(v7, 1)
          Poll
          Jump b3
        b6:
          v11 = PhiFloat64(v5, v6)
          v12 = Box(v11)
          Return(v12)
    "#]]
    .assert_eq(&graph("function f(n) { let sum = 0.5; for (let i = 0; i < n; i++) sum += i; return sum }", "f(3)"));
}

#[test]
fn a_shape_is_checked_once() {
    expect![[r#"
        b0:
          v0 = Parameter(6)
          v1 = Parameter(2)
          Guard Is<cell>(v1)
          Guard Equal[I32 +0](v1, 24)
          v2 = Load[Word +16](v1)
          v3 = CheckInt32(v2)
          v4 = CheckedMultiply(v3, v3)
          v5 = Load[Word +24](v1)
          v6 = CheckInt32(v5)
          v7 = CheckedAdd(v4, v6)
          v8 = Box(v7)
          Return(v8)
    "#]]
    .assert_eq(&graph("function f(point) { return point.x * point.x + point.y }", "f({ x: 1, y: 2 })"));
}

#[test]
fn an_object_that_does_not_escape_is_not_allocated() {
    expect![[r#"
        b0:
          v0 = Parameter(6)
          v1 = Parameter(2)
          v2 = CheckInt32(v1)
          v3 = CheckedAdd(v2, 1)
          v4 = Box(v3)
          Return(v4)
    "#]]
    .assert_eq(&graph("class P { constructor(x) { this.x = x } } function f(x) { return new P(x).x + 1 }", "f(1)"));
}

#[test]
fn array_methods_are_inlined_with_their_callbacks() {
    let graph = graph("function f(list) { return list.reduce((sum, x) => sum + x, 0) }", "f([1, 2, 3])");
    assert!(graph.contains("CheckedAdd") && !graph.contains("Call"), "{graph}");
}

#[test]
fn a_failed_guess_deoptimizes() {
    let script = "function f(x) { return x + 1 }
        f(1); %OptimizeFunctionOnNextCall(f);
        [%GetOptimizationStatus(f) & 8, f('a'), %GetOptimizationStatus(f) & 8]";
    let (value, report) = run(script, Diagnostics { trace_opt: true, trace_deopt: true, ..Diagnostics::default() });
    assert_eq!(value, "[ 8, 'a1', 0 ]");
    assert!(
        report.starts_with("[f optimized]\n[f deoptimized: a guess failed in AddInt(\"a\") at test.js:1:"),
        "{report}"
    );
}

#[test]
fn an_object_that_only_an_exit_needs_sees_unboxed_values() {
    let script = "function f(n, last) { let i = 0; while (i < n) i++; const box = { i }; return last + 1 + box.i }
        for (let n = 0; n < 9; n++) f(n, 1);
        %OptimizeFunctionOnNextCall(f); f(3, 'a')";
    assert_eq!(run(script, Diagnostics::default()).0, "a13");
}

#[test]
fn natives_describe_objects() {
    let script = "const flags = []; for (let bit = 0; bit < 27; bit++) flags[1 << bit] = bit;
        [%HaveSameMap({ a: 1 }, { a: 2 }), %HaveSameMap({ a: 1 }, { b: 1 }), %HasSmiElements([1]), %HasDoubleElements([0.5]),
         %HasHoleyElements([1, , 2]), %HasDictionaryElements(flags)].join()";
    assert_eq!(run(script, Diagnostics::default()).0, "true,false,true,true,true,true");
}

#[test]
fn an_uncalled_function_gets_no_bytecode() {
    let names = Arc::new(Mutex::new(Vec::new()));
    let shared = names.clone();
    let builder = Engine::builder().on_bytecode(move |name, _| shared.lock().unwrap().push(name.to_owned()));
    builder.build().eval::<()>("function idle() {} function busy() {} busy()").unwrap();
    assert_eq!(names.lock().unwrap()[1..], ["busy"]);
}

#[test]
fn a_stack_names_a_receiver_that_was_never_allocated() {
    let script = "class Q { m() { return new Error().stack } } function f() { return new Q().m() }
        for (let n = 0; n < 100; n++) f();
        %OptimizeFunctionOnNextCall(f); f().split(' ').includes('Q.m')";
    assert_eq!(run(script, Diagnostics::default()).0, "true");
}
