use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use carnot_vm::{Environment, Options};

use crate::{new_engine, run};

fn run_with_cache(folder: &Path, answer: u32) {
    let padding = "x".repeat(4000);
    let module = format!(r#"(func (export "f") (result i32) i32.const {answer}) (@custom "padding" "{padding}")"#);
    let environment = Environment { cache_folder: Some(folder.into()), ..Environment::default() };
    let mut vm = new_engine(Options { environment, ..Options::default() });
    assert_eq!(run(&mut vm, &module, "instantiate().f()").unwrap(), answer.to_string());
}

/// With their inodes, which change when they are written anew.
fn entries(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(folder.join("compiled-code")).unwrap().flatten();
    entries.map(|entry| (entry.path(), entry.metadata().unwrap().ino())).collect()
}

#[test]
fn compiled_code_is_reused_unless_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run_with_cache(folder, 1);
    let first = entries(folder);
    run_with_cache(folder, 1);
    assert_eq!(entries(folder), first);

    fs::write(&first[0].0, b"damaged").unwrap();
    run_with_cache(folder, 1);
    assert_ne!(entries(folder), first);
    run_with_cache(folder, 2);
    assert_eq!(entries(folder).len(), 2);
}

#[test]
fn a_folder_that_cannot_be_made_is_no_error() {
    run_with_cache(tempfile::NamedTempFile::new().unwrap().path(), 1);
}
