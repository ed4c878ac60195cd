//! Local time follows `TZ`.

use std::process::Command;

#[track_caller]
fn check(script: &str, expected: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carnot"));
    let output = command.env("TZ", "EST5EDT,M3.2.0,M11.1.0").args(["-p", script]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().trim_end(), expected, "{script}");
}

#[test]
fn offset_changes_at_the_exact_moment() {
    check("[0, -1, 0, -1500].map(step => new Date(1710054e6 + step).getTimezoneOffset()).join()", "240,300,240,300");
}

#[test]
fn skipped_and_repeated_times_take_the_earlier_offset() {
    check("new Date(2024, 2, 10, 2, 30).toISOString()", "2024-03-10T07:30:00.000Z");
    check("new Date(2024, 10, 3, 1, 30).toISOString()", "2024-11-03T05:30:00.000Z");
}

#[test]
fn rules_hold_in_the_far_future() {
    check("[0, 6].map(month => new Date(20000, month).getTimezoneOffset()).join()", "300,240");
}
