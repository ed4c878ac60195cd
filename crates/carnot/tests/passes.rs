//! What the top tier makes of small functions, with each step and without it.

#![cfg(all(feature = "jit", target_arch = "x86_64", target_os = "linux"))]

use std::sync::{Arc, Mutex};

use carnot::{Diagnostics, Engine};
use expect_test::expect_file;

/// The final graph of the function `f`, after `call` has warmed it up.
fn graph(function: &str, call: &str, disabled: &[&str]) -> String {
    let report = Arc::new(Mutex::new(String::new()));
    let shared = report.clone();
    let diagnostics = Diagnostics {
        print_ir: true,
        filter: Some("f".into()),
        disabled_passes: disabled.iter().map(|&name| name.to_owned()).collect(),
        sink: Some(Arc::new(move |text| *shared.lock().unwrap() += &text.to_string())),
        ..Diagnostics::default()
    };
    let script = format!(
        "{function}; for (var n = 0; n < 60; n++) var before = {call}; %OptimizeFunctionOnNextCall(f); before === {call}"
    );
    assert!(
        Engine::builder().allow_natives_syntax(true).diagnostics(diagnostics).build().eval::<bool>(script).unwrap()
    );
    let report = report.lock().unwrap();
    report.rsplit("---\n").next().unwrap().split_inclusive('\n').filter(|line| !line.starts_with(';')).collect()
}

/// Compares both graphs with the snapshot `passes/NAME.txt`.
#[track_caller]
fn check(name: &str, step: &str, function: &str, call: &str) {
    let (without, with) = (graph(function, call, &step.split(" and ").collect::<Vec<_>>()), graph(function, call, &[]));
    assert_ne!(without, with, "{step} changes nothing");
    expect_file![format!("passes/{name}.txt")]
        .assert_eq(&format!("{function}\n\nWithout {step}:\n{without}\nWith it:\n{with}"));
}

#[test]
fn inlining() {
    check("inlining", "inline", "const next = x => x + 1; function f(x) { return next(x) }", "f(1)");
}

#[test]
fn constant_folding() {
    check("folding", "simplify", "const area = (w, h) => w * h; function f() { return area(6, 7) + 1 }", "f()");
}

#[test]
fn invariant_code_leaves_its_loop() {
    let function = "function f(o, n) { let sum = 0; for (let i = 0; i < n; i++) sum ^= o.a * o.b + i; return sum }";
    check("invariants", "peel", function, "f({ a: 2, b: 3 }, 5)");
}

#[test]
fn common_subexpressions() {
    check("common", "simplify", "function f(o) { return (o.a + o.b) ^ ((o.a + o.b) >> 3) }", "f({ a: 2, b: 3 })");
}

#[test]
fn dead_code() {
    check(
        "dead",
        "dead-nodes and sink-into-exits",
        "function f(x) { const unused = (x & 5) ^ (x >> 2); return x }",
        "f(9)",
    );
}

#[test]
fn a_bounds_check_is_removed() {
    let function = "const table = new Int32Array(256); function f(x) { return table[x & 255] }";
    check("bounds", "simplify", function, "f(3)");
}

#[test]
fn a_multiplication_becomes_a_shift() {
    check("strength", "simplify", "function f(x) { return (x & 255) * 8 }", "f(3)");
}

#[test]
fn a_returned_temporary_is_never_allocated() {
    let function = "const pair = (a, b) => ({ a, b }); function f(x, y) { const p = pair(x, y); return p.a - p.b }";
    check("elision", "simplify", function, "f(5, 2)");
}

#[test]
fn some_becomes_a_bare_loop() {
    check("some", "inline", "function f(list, most) { return list.some(x => x > most) }", "f([1, 2, 3, 4], 2)");
}

#[test]
fn a_truncated_sum_needs_no_check() {
    check("truncation", "truncate", "function f(a, b) { return (a + b) | 0 }", "f(1, 2)");
}

const HALVES: &str = "function f(n, step) { let x = 0.5; while (n-- > 0) x += step; return x }";

#[test]
fn phis_are_unboxed() {
    check("unboxing", "unbox-phis", HALVES, "f(4, 0.25)");
}

#[test]
fn straight_lines_are_joined() {
    check(
        "lines",
        "straight-lines",
        "const sign = x => x < 0 ? -1 : 1; function f() { return sign(-2) + sign(2) }",
        "f()",
    );
}
