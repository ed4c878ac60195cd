//! Each program in `node/` must print what Node prints for it, which the `.out` file beside it holds.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn programs_print_what_node_prints() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/node");
    let expectations = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let expectations: Vec<_> = expectations.filter(|path| path.extension().is_some_and(|end| end == "out")).collect();
    assert!(!expectations.is_empty());
    for expectation in expectations {
        let program = expectation.with_extension("");
        if program.extension().is_some_and(|end| end == "ts") && !cfg!(feature = "typescript") {
            continue;
        }
        let output = Command::new(env!("CARGO_BIN_EXE_carnot")).current_dir(&folder).arg(&program).output().unwrap();
        let printed =
            format!("{}status {}\n", String::from_utf8_lossy(&output.stdout), output.status.code().unwrap_or(-1));
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(printed, fs::read_to_string(&expectation).unwrap(), "{}\n{errors}", program.display());
    }
}
