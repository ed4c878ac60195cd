//! Runs the official tests of WebAssembly's JavaScript interface, and compares the results with Node's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lexopt::prelude::*;
use wait_timeout::ChildExt;
use walkdir::WalkDir;

const REQUIRED_PERCENT: usize = 95;
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Prints each result as it comes, so that those before a crash count.
const REPORTER: &str = r#"
add_result_callback(test => {
  console.log(test.status === test.PASS ? `pass ${test.name}` : `fail ${test.name}: ${test.message}`);
});
"#;

pub fn run(mut parser: lexopt::Parser) -> Result<()> {
    let (mut engine, mut node, mut operands) = (None, PathBuf::from("node"), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Long("engine") => engine = Some(parser.value()?.into()),
            Long("node") => node = parser.value()?.into(),
            Value(operand) => operands.push(operand.string()?),
            _ => return Err(argument.unexpected().into()),
        }
    }
    let (archive, paths) = operands.split_first().context(crate::HELP)?;
    let (engine, root) = (engine.map_or_else(crate::build_engine, Ok)?, crate::target_folder().join("wasm-js-api"));
    fs::create_dir_all(&root)?;
    crate::execute(Command::new("tar").arg("-C").arg(&root).arg("-xf").arg(archive))?;

    let (mut passed, mut total) = (0, 0);
    for file in test_files(&root.join("js-api"), paths)? {
        let script = root.join("script.js");
        fs::write(&script, assemble(&root, &file)?)?;
        // Node runs its standard input as a classic script.
        let expected = results(Command::new(&node).stdin(File::open(&script)?), &root)?;
        let actual = results(Command::new(&engine).args(["--no-cache", "--script"]).arg(&script), &root)?;
        let (file_passed, file_total) = compare(file.strip_prefix(&root)?, &expected, &actual);
        (passed, total) = (passed + file_passed, total + file_total);
    }
    println!("{passed} of the {total} tests that Node passes pass");
    ensure!(total > 0 && passed * 100 >= total * REQUIRED_PERCENT, "that is less than {REQUIRED_PERCENT}%");
    Ok(())
}

/// Without `paths`, all files but those of proposals.
fn test_files(folder: &Path, paths: &[String]) -> Result<Vec<PathBuf>> {
    let is_wanted = |name: &str| match paths {
        [] => !name.contains(".tentative.") && !name.starts_with("js-string"),
        _ => paths.iter().any(|path| name.starts_with(path)),
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let file = entry?.into_path();
        let name = file.strip_prefix(folder)?.to_string_lossy();
        if name.ends_with(".any.js") && is_wanted(&name) {
            files.push(file);
        }
    }
    Ok(files)
}

/// One script with the harness, the helpers that the test names, and the test.
fn assemble(root: &Path, file: &Path) -> Result<String> {
    let read = |path: &Path| fs::read_to_string(path).with_context(|| path.display().to_string());
    let test = read(file)?;
    let mut script = format!("var self = globalThis;\n{}{REPORTER}", read(&root.join("harness/testharness.js"))?);
    for helper in test.lines().filter_map(|line| line.strip_prefix("// META: script=")) {
        let in_suite = helper.strip_prefix("/wasm/jsapi/").map(|path| root.join("js-api").join(path));
        script += &read(&in_suite.unwrap_or_else(|| file.with_file_name(helper)))?;
    }
    Ok(script + &test)
}

fn results(command: &mut Command, folder: &Path) -> Result<String> {
    let output = folder.join("output.txt");
    command.stdout(File::create(&output)?).stderr(Stdio::null());
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    if child.wait_timeout(TIME_LIMIT)?.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(fs::read_to_string(output)?)
}

/// Prints the tests that only Node passes, and counts those that both pass and those that Node does.
fn compare(file: &Path, expected: &str, actual: &str) -> (usize, usize) {
    let mut unmatched: Vec<_> = actual.lines().collect();
    let (mut passed, mut total) = (0, 0);
    for name in expected.lines().filter_map(|line| line.strip_prefix("pass ")) {
        total += 1;
        // Names repeat, so each result is used once.
        if let Some(index) = unmatched.iter().position(|line| line.strip_prefix("pass ") == Some(name)) {
            unmatched.swap_remove(index);
            passed += 1;
        } else {
            let failure = unmatched.iter().find_map(|line| line.strip_prefix(&format!("fail {name}: ")));
            println!("{}: {name}: {}", file.display(), failure.unwrap_or("did not finish"));
        }
    }
    (passed, total)
}
