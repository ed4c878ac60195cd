//! The statements that allocate most.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Finder;
use crate::{Cause, Finding};

/// Making and filling new cells takes about this long, besides the collector's work. In milliseconds for a megabyte.
const TIME_PER_MEGABYTE: f64 = 0.25;
const LARGEST_SHARE: f64 = 0.5;
const FEWEST_MEGABYTES: f64 = 16.0;

pub(super) fn find(finder: &Finder) -> Vec<Finding> {
    let (costs, mut statements) = (finder.costs, BTreeMap::new());
    for (&site, &bytes) in &costs.log.allocations {
        statements.entry(costs.statement(site)).or_insert((site, 0.0)).1 += bytes as f64 / f64::from(1 << 20);
    }
    let all: f64 = statements.values().map(|&(_, megabytes)| megabytes).sum();
    let find = |(statement, (site, megabytes)): (crate::costs::Statement, (_, f64))| {
        let making = (megabytes * TIME_PER_MEGABYTE).min(LARGEST_SHARE * costs.time_at([site], Duration::ZERO));
        let collecting = costs.collector_time() * megabytes / all;
        let cost = Some(making + collecting).filter(|&cost| cost >= finder.least && megabytes >= FEWEST_MEGABYTES)?;
        let summary = format!("This allocates {megabytes:.0} MB, {:.0}% of all", 100.0 * megabytes / all);
        let advice = "Change a value in place rather than copying it, and move what does not vary out of the loop.";
        let notes = vec![finder.note(format!("its share of the collector's time is {collecting:.0} ms"), None)];
        Some(Finding {
            notes,
            place: costs.place_in(statement.0, statement.1),
            ..finder.finding(Cause::Allocation, cost, site, summary, advice)
        })
    };
    statements.into_iter().filter_map(find).collect()
}
