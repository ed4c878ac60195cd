//! From events to findings.
//!
//! Time is measured for whole statements. A finding is charged a share of the time of those that it slows, which
//! stands for how much faster such a statement usually is without the cause.

mod allocation;
mod arrays;
mod calls;
mod deoptimization;
mod shapes;

use std::collections::BTreeMap;
use std::time::Duration;

use carnot_vm::recorder::{Event, Incident, Site};

use crate::costs::Costs;
use crate::{Cause, Finding, Note};

/// A finding must cost this share of the run, and this many milliseconds.
const LEAST_SHARE: f64 = 0.005;
const LEAST_COST: f64 = 2.0;
const MOST_FINDINGS: usize = 10;
const MOST_NOTES: usize = 5;

pub fn find(costs: &Costs) -> Vec<Finding> {
    let finder = Finder { costs, least: (costs.total_time() * LEAST_SHARE).max(LEAST_COST) };
    let kinds = [
        shapes::polymorphism,
        shapes::dictionaries,
        arrays::holes,
        arrays::mixed_operands,
        deoptimization::find,
        calls::find,
        allocation::find,
    ];
    let mut findings: Vec<_> = kinds.iter().flat_map(|find| find(&finder)).collect();
    findings.sort_by(|left, right| right.cost.total_cmp(&left.cost));
    findings.truncate(MOST_FINDINGS);
    findings
}

struct Finder<'a> {
    costs: &'a Costs<'a>,
    least: f64,
}

impl<'a> Finder<'a> {
    /// The events in the user's code for which `key` gives something, grouped by that.
    fn groups<K: Ord>(&self, key: impl Fn(&'a Event) -> Option<K>) -> BTreeMap<K, Vec<&'a Event>> {
        let (log, mut groups) = (self.costs.log, BTreeMap::<K, Vec<_>>::new());
        for event in log.events.iter().filter(|event| !log.functions[event.site.function].is_hidden) {
            key(event).into_iter().for_each(|key| groups.entry(key).or_default().push(event));
        }
        groups
    }

    /// A share of the time where these events happened, from the first on, unless that is too little to tell.
    fn charge(&self, events: &[&Event], share: f64) -> Option<f64> {
        let from = events.iter().map(|event| event.time).min()?;
        Some(share * self.costs.time_at(events.iter().map(|event| event.site), from)).filter(|&cost| cost >= self.least)
    }

    /// One event for each statement, the slowest first.
    fn by_time(&self, events: &[&'a Event]) -> Vec<&'a Event> {
        let statements: BTreeMap<_, _> =
            events.iter().rev().map(|&event| (self.costs.statement(event.site), event)).collect();
        let mut timed: Vec<_> =
            statements.into_values().map(|event| (self.costs.time_at([event.site], Duration::ZERO), event)).collect();
        timed.sort_by(|left, right| right.0.total_cmp(&left.0));
        timed.into_iter().map(|(_, event)| event).collect()
    }

    fn note(&self, text: impl Into<String>, site: Option<Site>) -> Note {
        Note { text: text.into(), place: site.map(|site| self.costs.place(site)) }
    }

    fn notes(&self, text: &str, events: &[&Event]) -> Vec<Note> {
        events.iter().take(MOST_NOTES).map(|event| self.note(text, Some(event.site))).collect()
    }

    fn finding(&self, cause: Cause, cost: f64, site: Site, summary: impl Into<String>, advice: &str) -> Finding {
        Finding {
            cause,
            cost,
            place: self.costs.place(site),
            summary: summary.into(),
            notes: Vec::new(),
            advice: advice.to_owned(),
        }
    }

    /// The event with this index, if it is of the right kind.
    fn culprit(&self, index: Option<usize>, is_right: impl Fn(&Incident) -> bool) -> Option<usize> {
        index.filter(|&index| is_right(&self.costs.log.events[index].incident))
    }
}
