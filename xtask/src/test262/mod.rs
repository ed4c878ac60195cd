//! Runs test262, and compares its failures with the list of those that are expected.

mod case;
mod suite;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lexopt::prelude::*;
use rayon::prelude::*;

use case::{Case, Engine};
use suite::Suite;

const EXPECTED_FAILURES: &str = "tests/test262-failures.txt";

pub fn run(mut parser: lexopt::Parser) -> Result<()> {
    let (mut program, mut flags, mut paths, mut step) = (None, Vec::new(), Vec::new(), 1);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("engine") => program = Some(parser.value()?.into()),
            Long("every") => step = parser.value()?.parse::<NonZeroUsize>()?.get(),
            Long("flags") => flags.extend(parser.value()?.string()?.split_whitespace().map(str::to_owned)),
            Value(path) => paths.push(PathBuf::from(path)),
            _ => return Err(argument.unexpected().into()),
        }
    }
    let (engine, suite) = (Engine { program: program.map_or_else(crate::build_engine, Ok)?, flags }, Suite::open()?);
    let outcomes = suite.files(&paths)?.into_par_iter().step_by(step).map(|file| {
        let case = Case::read(&suite, &file).with_context(|| file.display().to_string())?;
        suite.covers(&case).then(|| Ok((case.name.clone(), case.failure(&suite, &engine)?))).transpose()
    });
    compare(&outcomes.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?)
}

/// Each outcome is the name of a test, and why it failed if it did.
fn compare(outcomes: &[(String, Option<String>)]) -> Result<()> {
    let list = fs::read_to_string(crate::root().join(EXPECTED_FAILURES))?;
    let expected: Vec<_> = list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let mut surprises = 0;
    for (name, failure) in outcomes {
        match (failure, expected.contains(&name.as_str())) {
            (Some(why), false) => println!("{name} fails: {why}"),
            (None, true) => println!("{name} passes; take it off the list"),
            _ => continue,
        }
        surprises += 1;
    }
    let passed = outcomes.iter().filter(|(_, failure)| failure.is_none()).count();
    println!("{passed} of {} tests pass", outcomes.len());
    ensure!(surprises == 0, "{surprises} results differ from {EXPECTED_FAILURES}");
    Ok(())
}
