//! The cost of embedding, beside other engines: `cargo run --release [speed | limits]`.

#[cfg(feature = "boa")]
mod boa;
mod limits;
mod ours;
mod quickjs;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

#[derive(Deserialize, PartialEq, Serialize)]
struct Record {
    id: u32,
    name: String,
    price: f64,
    tags: Vec<String>,
    active: bool,
}

/// The same jobs for each engine. The scripts have a host function `add`.
trait Subject {
    fn new() -> Self;
    fn eval(&mut self, code: &str) -> f64;
    fn eval_in_new_realm(&mut self, code: &str) -> f64;
    /// Calls `(a, b) => a + b` this many times.
    fn call_numbers(&mut self, count: u32) -> f64;
    /// Calls `text => text + "!"` this many times, and gives the total length.
    fn call_strings(&mut self, text: &str, count: u32) -> usize;
    /// Through `value => value`.
    fn round_trip(&mut self, records: &[Record]) -> Vec<Record>;
}

const ROWS: [&str; 8] = [
    "create, evaluate, drop",
    "new realm, evaluate",
    "Rust calls JavaScript",
    "JavaScript calls Rust",
    "20-byte string, both ways",
    "100 KB string, both ways",
    "1 MB serde round trip",
    "engines on 4 threads",
];

/// The least seconds for one operation, in half a second of tries. `job` does `count` of them.
fn time(count: u32, mut job: impl FnMut()) -> f64 {
    let start = Instant::now();
    let tries = std::iter::repeat_with(|| (Instant::now(), job()).0.elapsed().as_secs_f64() / f64::from(count));
    tries
        .enumerate()
        .take_while(|&(index, _)| index < 3 || start.elapsed() < Duration::from_millis(500))
        .fold(f64::MAX, |least, (_, seconds)| least.min(seconds))
}

fn measure<S: Subject>(records: &[Record]) -> [f64; 8] {
    let (mut subject, long) = (S::new(), "lorem ipsum ".repeat(8500));
    let create = || (0..50).for_each(|_| assert_eq!(S::new().eval("[1, 2, 3].map(x => x * 2)[2]"), 6.0));
    let work = || {
        (0..10)
            .for_each(|_| assert_eq!(S::new().eval("let s = 0; for (let i = 0; i < 1e4; i++) s += i % 7; s"), 29994.0))
    };
    let calling = "(() => { let sum = 0; for (let i = 0; i < 1e5; i++) sum = add(sum, 1); return sum })()";
    [
        time(50, create),
        time(50, || (0..50).for_each(|_| assert_eq!(subject.eval_in_new_realm("[1, 2].length"), 2.0))),
        time(100_000, || assert_eq!(subject.call_numbers(100_000), 1e5)),
        time(100_000, || assert_eq!(subject.eval(calling), 1e5)),
        time(10_000, || assert_eq!(subject.call_strings(&long[..20], 10_000), 210_000)),
        time(100, || assert_eq!(subject.call_strings(&long, 100), 100 * (long.len() + 1))),
        time(1, || assert!(subject.round_trip(records) == records)),
        time(40, || std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))))),
    ]
}

fn compare() {
    let record = |id| Record {
        id,
        name: format!("item number {id}"),
        price: f64::from(id) * 0.37 + 0.001,
        tags: vec!["red".into(), format!("t{}", id % 90)],
        active: id % 2 == 0,
    };
    let records: Vec<_> = (0..11_000).map(record).collect();
    let ours = measure::<ours::Carnot>(&records);
    let peers = [
        ("rquickjs", measure::<quickjs::QuickJs>(&records)),
        #[cfg(feature = "boa")]
        ("Boa", measure::<boa::Boa>(&records)),
    ];
    for (row, name) in ROWS.iter().enumerate() {
        let ratios: String =
            peers.iter().map(|(peer, times)| format!("{:7.2}x {peer}", times[row] / ours[row])).collect();
        println!("{name:28}{:>10.1?}{ratios}", Duration::from_secs_f64(ours[row]));
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["limits", rest @ ..] => limits::measure(rest),
        _ => compare(),
    }
}
