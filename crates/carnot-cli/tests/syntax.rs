//! `--print-tokens` and `--print-ast`.

use std::path::Path;
use std::process::Command;

fn output(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carnot"));
    String::from_utf8(command.arg("--check").args(arguments).output().unwrap().stdout).unwrap()
}

#[test]
fn tokens_tell_division_from_regular_expressions() {
    let listing = output(&["--print-tokens", "-e", "a / /b/g + `é${c}`"]);
    let expected = [
        "0..1\tIdentifier",
        "2..3\tSlash",
        "4..8\tRegExp",
        "9..10\tPlus",
        "11..15\tTemplatePart",
        "15..16\tIdentifier",
        "16..18\tTemplateTail",
    ];
    assert_eq!(listing.lines().map(|line| line.rsplit_once('\t').unwrap().0).collect::<Vec<_>>(), expected);
}

/// Each stored tree was found equal to acorn's, apart from the values of regular expressions and BigInts.
#[test]
fn trees_are_estree() {
    for name in ["script.js", "module.mjs"] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/syntax").join(name);
        assert_eq!(
            output(&["--print-ast", file.to_str().unwrap()]),
            std::fs::read_to_string(file.with_extension("json")).unwrap()
        );
    }
}
