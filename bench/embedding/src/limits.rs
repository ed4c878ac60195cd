//! How well the limits hold, and what an engine costs in memory. For Linux.

use std::process::Command;
use std::time::{Duration, Instant};

use carnot::Engine;

const TIME_LIMIT: Duration = Duration::from_millis(300);
const MEMORY_LIMIT: usize = 128 << 20;

/// A field of this process's status, in kilobytes.
fn status(field: &str) -> usize {
    let text = std::fs::read_to_string("/proc/self/status").unwrap();
    text.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok()).unwrap()
}

fn used_engine() -> Engine {
    let engine = Engine::new();
    assert_eq!(engine.eval::<String>("JSON.stringify([1, 2].map(x => x * 2))").unwrap(), "[2,4]");
    engine
}

/// Each part runs in a process of its own, so that it has its own peak.
pub fn measure(part: &[&str]) {
    let before = status("VmRSS");
    match part {
        ["runaway", script] => {
            let (engine, start) = (Engine::builder().time_limit(TIME_LIMIT).build(), Instant::now());
            let error = engine.eval::<()>(*script).unwrap_err();
            println!("{:>9.1?} late: {script}: {error}", start.elapsed().saturating_sub(TIME_LIMIT));
        }
        ["hoarder", script] => {
            let error = Engine::builder().memory_limit(MEMORY_LIMIT).build().eval::<()>(*script).unwrap_err();
            println!("{:>8}% of the limit: {script}: {error}", (status("VmHWM") - before) * 102_400 / MEMORY_LIMIT);
        }
        ["live"] => {
            let engines: Vec<_> = (0..10_000).map(|_| used_engine()).collect();
            println!(
                "{} KB for each of 10,000 live engines",
                (status("VmRSS") + status("VmPTE") - before) / engines.len()
            );
        }
        ["churn"] => {
            let sizes =
                [10_000, 990_000].map(|count| ((0..count).for_each(|_| drop(used_engine())), status("VmRSS")).1);
            println!("{} KB resident after 10,000 engines, {} KB after a million", sizes[0], sizes[1]);
        }
        _ => measure_all(),
    }
}

fn measure_all() {
    let runaways =
        include_str!("../../../crates/carnot/tests/runaways.txt").lines().map(|script| vec!["runaway", script]);
    let hoarders =
        include_str!("../../../crates/carnot/tests/hoarders.txt").lines().map(|script| vec!["hoarder", script]);
    for part in runaways.chain(hoarders).chain([vec!["live"], vec!["churn"]]) {
        assert!(Command::new(std::env::current_exe().unwrap()).arg("limits").args(part).status().unwrap().success());
    }
}
