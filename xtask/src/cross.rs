//! Building for other targets, and running what an x86-64 Linux machine can run of them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use crate::{HELP, cargo, execute, target_folder};

const AARCH64: &str = "aarch64-unknown-linux-gnu";
const I686: &str = "i686-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";
const CHECKED: [&str; 4] =
    ["aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-unknown-linux-musl"];

/// Runs the `main` of the module that it is given. A panic there is a trap, and so an uncaught error.
const RUN_WASM: &str = "const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
process.exit(new WebAssembly.Instance(module).exports.main(0, 0))";

pub fn run(mut parser: lexopt::Parser) -> Result<()> {
    let task = parser.value().context(HELP)?.string()?;
    let arguments: Vec<_> = parser.raw_args()?.collect();
    match task.as_str() {
        "aarch64" => test_aarch64(&arguments),
        "i686" => test_i686(&arguments),
        "wasm" => run_wasm(),
        "check" => CHECKED.into_iter().try_for_each(check),
        _ => bail!("{HELP}"),
    }
}

fn test_aarch64(arguments: &[OsString]) -> Result<()> {
    const LINKER: &str = "aarch64-linux-gnu-gcc";
    let emulator = std::env::var_os("CARNOT_QEMU").unwrap_or("qemu-aarch64".into());
    let library = std::fs::canonicalize(output_of(LINKER, &["-print-file-name=libc.so.6"])?)?;
    let mut command = cargo_for(AARCH64, "test")?;
    command.env(setting(AARCH64, "LINKER"), LINKER).env(setting(AARCH64, "RUNNER"), &emulator);
    // An ARMv8.0 processor, which faults on any later instruction.
    command.env("QEMU_CPU", "cortex-a53").env("QEMU_EXECVE", &emulator);
    command.env("QEMU_LD_PREFIX", library.ancestors().nth(2).context("the C library lies in no folder")?);
    execute(command.args(arguments))
}

/// Linked statically, the tests run as they are.
fn test_i686(arguments: &[OsString]) -> Result<()> {
    let mut command = cargo_for(I686, "test")?;
    command.env(setting(I686, "LINKER"), "i686-linux-gnu-gcc");
    command.env(setting(I686, "RUSTFLAGS"), "-C target-feature=+crt-static");
    execute(command.arg("--no-default-features").args(arguments))
}

fn run_wasm() -> Result<()> {
    let example = ["--package", "carnot", "--no-default-features", "--example", "small_device"];
    execute(cargo_for(WASM, "build")?.args(example))?;
    let module = cross_folder().join(WASM).join("debug/examples/small_device.wasm");
    execute(Command::new("node").args(["--eval", RUN_WASM]).arg(module))
}

fn check(target: &str) -> Result<()> {
    let library = ["--package", "carnot", "--no-default-features", "--features", "jit", "--", "--deny", "warnings"];
    execute(cargo_for(target, "clippy")?.args(library))
}

/// Builds the standard library from its source if the toolchain has none for `target`.
fn cargo_for(target: &str, subcommand: &str) -> Result<Command> {
    let mut command = cargo(&[subcommand, "--target", target]);
    command.env("CARGO_TARGET_DIR", cross_folder());
    if !Path::new(&output_of("rustc", &["--print", "target-libdir", "--target", target])?).exists() {
        let crates = if target == WASM { "-Zbuild-std=std,panic_abort" } else { "-Zbuild-std" };
        command.env("RUSTC_BOOTSTRAP", "1").arg(crates);
    }
    Ok(command)
}

/// Apart from the host's builds, which another toolchain may have made.
fn cross_folder() -> PathBuf {
    target_folder().join("cross")
}

fn setting(target: &str, name: &str) -> String {
    format!("CARGO_TARGET_{}_{name}", target.to_uppercase().replace('-', "_"))
}

fn output_of(program: &str, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).args(arguments).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}
