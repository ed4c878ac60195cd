//! `carnot explain`, and the listings of each stage. What is found first depends on timing, so `bench/explain`
//! checks that.

use std::path::Path;
use std::process::Command;

use expect_test::expect_file;
use serde_json::Value;

/// Standard output, and then standard error.
fn run(arguments: &[&str]) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let output = Command::new(env!("CARGO_BIN_EXE_carnot")).current_dir(&folder).args(arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text.replace(&format!("{}/", folder.canonicalize().unwrap().display()), "")
}

const SHAPES: &str = "const all = [{ a: 1, b: 2 }, { b: 2, a: 1 }]; let sum = 0; /* </script><!-- */ \
    function add(start) { while (Date.now() - start < 300) for (let n = 0; n < 1e4; n++) sum += all[n & 1].a } add(Date.now())";

#[test]
fn a_finding_names_the_shapes() {
    let report: Value = serde_json::from_str(&run(&["explain", "--json", "--script", "-e", SHAPES])).unwrap();
    let finding =
        report["findings"].as_array().unwrap().iter().find(|finding| finding["cause"] == "polymorphic").unwrap();
    assert!(finding["summary"].as_str().unwrap().contains("only in the order"), "{finding}");
    assert_eq!([0, 1].map(|index| &finding["notes"][index]["text"]), ["{ a, b }, made", "{ b, a }, made"]);
}

#[test]
fn a_healthy_program_gets_a_short_report() {
    let report =
        run(&["explain", "--script", "-e", "function used() {} function unused() {} used(); (function () {})()"]);
    assert!(
        report.contains("Nothing stands out") && report.contains("1 compiled eagerly, 1 lazily, 1 never"),
        "{report}"
    );
}

#[test]
fn files_are_written_for_a_browser() {
    let [page, profile] = ["page.html", "run.cpuprofile"].map(|name| format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
    run(&["explain", "--html", &page, "--cpu-prof-name", &profile, "--script", "-e", SHAPES]);
    let page = std::fs::read_to_string(page).unwrap();
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
    let profile: Value = serde_json::from_slice(&std::fs::read(profile).unwrap()).unwrap();
    let [nodes, samples, deltas] = ["nodes", "samples", "timeDeltas"].map(|name| profile[name].as_array().unwrap());
    assert!(nodes.iter().any(|node| node["callFrame"]["functionName"] == "add"));
    assert!(samples.len() == deltas.len() && samples.iter().all(|id| nodes.iter().any(|node| node["id"] == *id)));
}

#[test]
fn caches_and_collections_are_traced() {
    let trace = run(&[
        "--trace-ic",
        "--trace-gc",
        "--expose-gc",
        "--script",
        "-e",
        "for (const o of [{ a: 1 }, { b: 1, a: 2 }]) o.a; gc()",
    ]);
    assert!(trace.contains("is polymorphic after Object { b, a }]") && trace.contains("[full collection: "), "{trace}");
}

/// Each `$ carnot …` block of the page is run again. Addresses vary, so they are left out.
#[test]
#[cfg(all(feature = "jit", target_arch = "x86_64", target_os = "linux"))]
fn the_walk_through_shows_real_output() {
    let page = expect_file!["../../../docs/how-it-works.md"];
    let refresh = |block: &str| {
        let Some(command) = block.strip_prefix("console\n$ carnot ").and_then(|rest| rest.lines().next()) else {
            return block.to_owned();
        };
        let (words, filter) = command.split_once(" | ").unwrap_or((command, ""));
        let output = run(&words.split(' ').collect::<Vec<_>>());
        let lines: Vec<_> = output.lines().map(without_addresses).collect();
        let kept = match filter.split_once(" -").map(|(tool, count)| (tool, count.parse::<usize>().unwrap())) {
            Some(("head", count)) => &lines[..count],
            Some((_, count)) => &lines[lines.len() - count..],
            None => &lines[..],
        };
        format!("console\n$ carnot {command}\n{}\n", kept.join("\n"))
    };
    page.assert_eq(&page.data().split("```").map(refresh).collect::<Vec<_>>().join("```"));
}

#[cfg(all(feature = "jit", target_arch = "x86_64", target_os = "linux"))]
fn without_addresses(line: &str) -> String {
    let is_address =
        |word: &str| word.len() >= 8 && word.trim_end_matches('h').chars().all(|digit| digit.is_ascii_hexdigit());
    let words = line
        .split_inclusive([' ', ','])
        .map(|word| if is_address(word.trim_end_matches([' ', ','])) { "… " } else { word });
    words.collect::<String>().trim_end().to_owned()
}
