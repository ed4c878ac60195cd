//! The suites that need more than `cargo test`: downloads, other tools, or much time.

#![forbid(unsafe_code)]

mod cross;
mod test262;
mod wasm;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

const HELP: &str = "\
Usage: cargo xtask TASK

  cross aarch64 [CARGO_TEST_ARGUMENTS...] | i686 [CARGO_TEST_ARGUMENTS...] | wasm | check
      Run tests on another processor, run an example as WebAssembly, or type-check for other systems.
      docs/platforms.md lists the tools that each needs.
  test262 [--flags FLAGS] [--engine FILE] [--every N] [PATH...]
      Run the conformance suite, or the given paths under its test folder. Fails on any difference from
      tests/test262-failures.txt. TEST262_ARCHIVE names an archive to use in place of a download.
  tiers COUNT [FIRST_SEED]
      Generate COUNT programs, and compare their results across the tiers.
  wasm ARCHIVE [--engine FILE] [--node FILE] [PATH...]
      Run the official tests of WebAssembly's JavaScript interface, or the given paths under js-api, and compare
      with Node. ARCHIVE holds the folder js-api of the specification's tests, and harness/testharness.js.";

fn main() -> Result<()> {
    let mut parser = lexopt::Parser::from_env();
    match parser.next()? {
        Some(Value(task)) if task == "cross" => cross::run(parser),
        Some(Value(task)) if task == "test262" => test262::run(parser),
        Some(Value(task)) if task == "tiers" => compare_tiers(parser),
        Some(Value(task)) if task == "wasm" => wasm::run(parser),
        _ => bail!("{HELP}"),
    }
}

fn compare_tiers(mut parser: lexopt::Parser) -> Result<()> {
    let count: u64 = parser.value().context(HELP)?.parse()?;
    let first: u64 = parser.value().map_or(Ok(0), |seed| seed.parse())?;
    let mut command = cargo(&["test", "--package", "carnot-cli", "--test", "generated"]);
    command.env("CARNOT_ENGINE", build_engine()?);
    execute(command.env("CARNOT_PROGRAM_COUNT", count.to_string()).env("CARNOT_FIRST_SEED", first.to_string()))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the workspace")
}

fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from)
}

fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).current_dir(root());
    command
}

/// The build that users run: only with full inlining do some faults, the Rust compiler's included, show.
fn build_engine() -> Result<PathBuf> {
    execute(&mut cargo(&["build", "--release", "--package", "carnot-cli"]))?;
    Ok(target_folder().join("release/carnot"))
}

fn execute(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
