//! Runs the self-checking scripts of `tests/cases` through the command.

use std::fs;
use std::path::Path;
use std::process::Command;

fn check(folders: &[&str], flags: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let files = folders.iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let failures: Vec<_> = files
        .filter_map(|entry| {
            let (file, mut command) = (entry.unwrap().path(), Command::new(env!("CARGO_BIN_EXE_carnot")));
            let output = command
                .args(flags)
                .arg("-I")
                .arg(root.join("prelude.js"))
                .args(file.extension().is_some_and(|end| end == "js").then_some("--script"))
                .arg(&file)
                .output()
                .unwrap();
            let passed = output.status.success() && output.stdout.ends_with(b"ok\n");
            (!passed)
                .then(|| format!("{}: {}\n{}", file.display(), output.status, String::from_utf8_lossy(&output.stderr)))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn default_options() {
    check(&["limits", "memory", "reports", "tiers"], &[]);
}

#[test]
fn interpreter() {
    check(&["reports", "tiers"], &["--jitless"]);
}

#[test]
fn baseline() {
    check(&["memory", "reports", "tiers"], &["--max-tier", "baseline"]);
}

#[test]
fn compiling_early() {
    check(&["memory", "reports", "tiers"], &["--stress-jit"]);
}

#[test]
fn deoptimizing_often() {
    check(&["reports", "tiers"], &["--stress-jit", "--stress-deopt"]);
}

#[test]
fn collecting_often() {
    check(&["tiers"], &["--stress-jit", "--stress-gc"]);
}
