//! Generated programs, whose types, shapes and prototypes change while they are hot, give the same result in
//! every tier. `cargo xtask tiers` runs more of them, on a faster build.

mod program;

use std::process::{Command, Output};

use rayon::prelude::*;

const KEPT: &str = env!("CARGO_TARGET_TMPDIR");

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn run(flags: &[&str], program: &str) -> Output {
    let engine = std::env::var_os("CARNOT_ENGINE").unwrap_or(env!("CARGO_BIN_EXE_carnot").into());
    Command::new(engine).args(flags).args(["-p", program]).output().unwrap()
}

fn flags_for(seed: u64) -> &'static [&'static str] {
    match seed % 16 {
        0..4 => &["--stress-jit", "--max-tier=baseline"],
        4 => &["--stress-jit", "--stress-deopt"],
        5 => &["--stress-jit", "--stress-gc"],
        6 | 7 => &["--stress-jit", "--verify-ir"],
        _ => &["--stress-jit"],
    }
}

fn differs(seed: u64) -> bool {
    let (program, flags) = (program::generate(seed), flags_for(seed));
    let expected = run(&["--jitless"], &program);
    let differs = !expected.status.success() || run(flags, &program) != expected;
    if differs {
        std::fs::write(format!("{KEPT}/differs-{seed}.js"), format!("// {}{program}", flags.join(" "))).unwrap();
    }
    differs
}

#[test]
fn tiers_agree() {
    let (first, count) = (setting("CARNOT_FIRST_SEED", 0), setting("CARNOT_PROGRAM_COUNT", 200));
    let differing: Vec<_> = (first..first + count).into_par_iter().filter(|&seed| differs(seed)).collect();
    assert!(differing.is_empty(), "seeds {differing:?} differ; their programs are in {KEPT}");
}
