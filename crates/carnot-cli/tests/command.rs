//! The command as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

/// The status, and then standard output followed by standard error.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carnot"));
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn check(arguments: &[&str], status: i32, fragment: &str) {
    let outcome = run(arguments, b"");
    assert!(outcome.0 == status && outcome.1.contains(fragment), "{outcome:?}");
}

#[test]
fn runs_code() {
    check(&["-r", "./tests/node/show.cjs", "-p", "Object.keys(require.cache)"], 0, "show.cjs");
    check(&["-p", "[1 + 1]"], 0, "[ 2 ]\n");
    check(&["-e", "console.log('%s: %d%%', 'a', '5', {})"], 0, "a: 5% {}\n");
    check(&["--module", "-e", "console.log(await 1)"], 0, "1\n");
    assert_eq!(run(&["--check", "-e", "console.log(1)"], b""), (0, String::new()));
}

#[test]
fn reports_failures() {
    check(&["-e", "let a;\nlet a"], 1, "[eval]:2:5\nlet a\n    ^\n\nSyntaxError: ");
    check(&["-e", "console.log(1); null.a"], 1, "1\n[eval]:1:22\n");
    check(&["-e", "throw new (class Odd { a = 1 })"], 1, "\nOdd { a: 1 }");
    check(&["-e", "Promise.reject(new RangeError('lost'))"], 1, "\nRangeError: lost");
    check(&["--module", "-e", "await new Promise(() => {})"], 13, "never settled");
    check(&["--max-heap", "20", "-e", "for (var list; ; ) list = { list }"], 1, "out of memory");
    check(&["--expose-262", "--module", "-e", "await 0; null.a"], 1, "TypeError");
    check(&["absent.js"], 1, "Cannot find module");
    check(&["--timeout", "0.1", "-e", "for (;;);"], 1, "time limit");
    check(&["--timeout", "0.1", "-e", "setInterval(() => {}, 1e6)"], 1, "time limit");
}

#[test]
fn refuses_wrong_usage() {
    check(&["explain", "--html", "app.js"], 2, "ends in .html");
    check(&["--unknown"], 2, "'--unknown'");
    check(&["--max-tier", "highest", "-e", ""], 2, "expected interpreter");
}

#[test]
fn reads_files_as_editors_save_them() {
    let clean = run(&["-"], b"\nconsole.log(`a\nb`);\nnull.a\n");
    assert_eq!(run(&["-"], b"\xEF\xBB\xBF#!/usr/bin/env carnot\r\nconsole.log(`a\r\nb`);\r\nnull.a\r\n"), clean);
    assert!(run(&["-"], b"\xFF\xFE1\0").1.contains("UTF-16"));
    assert_eq!(run(&["-"], b"console.log('\xE9')"), (0, "\u{FFFD}\n".to_owned()));
}

#[test]
fn the_heap_limit_counts_array_growth_and_source_text() {
    check(&["--max-heap", "20", "-e", "const a = []; for (;;) try { a.push({}) } catch {}"], 1, "memory");
    check(
        &["--max-heap", "20", "-e", "const a = []; for (let i = 0; i < 2e3; i++) a.push(Function('//'.repeat(2e4)))"],
        1,
        "memory",
    );
}

#[test]
fn output_is_not_held_back() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carnot"));
    let mut child = command.args(["-e", "console.log('hi'); for (;;);"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut line = [0; 3];
    std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut line).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(&line, b"hi\n");
}
