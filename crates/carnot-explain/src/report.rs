//! What `carnot explain` says, as data. All times are in milliseconds.

use std::collections::BTreeMap;

use carnot_vm::Tier;
use serde::Serialize;

use crate::costs::{Costs, milliseconds};
use crate::findings;

const MOST_FUNCTIONS: usize = 30;

/// `Display` gives the text for a terminal.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub times: Times,
    pub functions: Functions,
    /// The most costly first.
    pub findings: Vec<Finding>,
    pub hot_functions: Vec<HotFunction>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Times {
    /// Without the time that the program waited.
    pub total: f64,
    pub interpreter: f64,
    pub baseline: f64,
    pub optimized: f64,
    pub collector: f64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Functions {
    /// Compiled along with their file.
    pub eager: usize,
    /// Compiled at their first call.
    pub lazy: usize,
    /// Only checked for errors.
    pub unused: usize,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub cause: Cause,
    /// An estimate of what following the advice would save.
    pub cost: f64,
    pub place: Place,
    pub summary: String,
    pub notes: Vec<Note>,
    pub advice: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    Polymorphic,
    Megamorphic,
    Deoptimization,
    Dictionary,
    HoleyArray,
    SparseArray,
    GenericArray,
    MixedOperands,
    NotInlined,
    Allocation,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    pub text: String,
    pub place: Option<Place>,
}

/// A place in what the user wrote, which a source map may have led to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub function: String,
    /// The text of the line on each side of the column, cut short if it is long.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HotFunction {
    pub place: Place,
    /// In its own statements, and the built-in functions that they call.
    pub time: f64,
    #[serde(skip)]
    pub(crate) id: usize,
}

impl Report {
    pub(crate) fn new(costs: &Costs) -> Self {
        let time_in = |tiers: &[Tier]| {
            milliseconds(
                costs
                    .log
                    .samples
                    .iter()
                    .filter(|sample| tiers.contains(&sample.tier))
                    .map(|sample| sample.length)
                    .sum(),
            )
        };
        let times = Times {
            total: costs.total_time(),
            interpreter: time_in(&[Tier::Interpreter]),
            baseline: time_in(&[Tier::Baseline]),
            optimized: time_in(&[Tier::Mid, Tier::Top]),
            collector: costs.collector_time(),
        };
        let parsing = costs.log.parsing;
        let functions = Functions {
            eager: parsing.eager,
            lazy: parsing.lazy,
            unused: parsing.all.saturating_sub(parsing.eager + parsing.lazy),
        };
        Report { times, functions, findings: findings::find(costs), hot_functions: hot_functions(costs) }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings")
    }
}

fn hot_functions(costs: &Costs) -> Vec<HotFunction> {
    let mut times = BTreeMap::<usize, f64>::new();
    for (statement, samples) in costs.statements() {
        *times.entry(statement.0).or_default() += milliseconds(samples.iter().map(|sample| sample.length).sum());
    }
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(|left, right| right.1.total_cmp(&left.1));
    times
        .into_iter()
        .take(MOST_FUNCTIONS)
        .map(|(id, time)| HotFunction { place: costs.place_of_function(id), time, id })
        .collect()
}
