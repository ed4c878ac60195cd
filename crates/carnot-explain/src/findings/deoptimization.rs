//! Functions whose optimized code was thrown away.

use carnot_vm::Tier;
use carnot_vm::recorder::{Event, Incident, Sample};

use super::{Finder, MOST_NOTES};
use crate::costs::milliseconds;
use crate::{Cause, Finding, Note};

/// Of the time that the function then spent in the lower tiers, and of that at the place of the wrong guess.
const LOWER_TIER_SHARE: f64 = 0.7;
const GENERIC_SHARE: f64 = 0.1;

fn describe(finder: &Finder, event: &Event) -> Note {
    match &event.incident {
        Incident::Deoptimized { operands, .. } if operands.is_empty() => {
            finder.note("code ran for the first time", Some(event.site))
        }
        Incident::Deoptimized { operands, .. } => {
            finder.note(format!("a guess was broken by {}", operands.join(" and ")), Some(event.site))
        }
        Incident::Invalidated { by } => finder.note("something that it took as constant was changed", *by),
        _ => finder.note("", None),
    }
}

pub(super) fn find(finder: &Finder) -> Vec<Finding> {
    let costs = finder.costs;
    let groups = finder.groups(|event| match event.incident {
        Incident::Deoptimized { owner, .. } => Some(owner),
        Incident::Invalidated { .. } => Some(event.site.function),
        _ => None,
    });
    let mut slow_samples = std::collections::HashMap::<usize, Vec<&Sample>>::new();
    for (statement, samples) in costs.statements() {
        slow_samples.entry(statement.0).or_default().extend(samples.iter().filter(|sample| sample.tier < Tier::Mid));
    }
    let find = |(function, events): (usize, Vec<&Event>)| {
        let since = slow_samples.get(&function).into_iter().flatten().filter(|sample| sample.end > events[0].time);
        let slow = LOWER_TIER_SHARE * milliseconds(since.map(|sample| sample.length).sum());
        // One wrong guess is how every program warms up.
        let generic = if events.len() > 1 {
            GENERIC_SHARE * costs.time_at(events.iter().map(|event| event.site), events[0].time)
        } else {
            0.0
        };
        let cost = Some(slow + generic).filter(|&cost| cost >= finder.least && slow >= finder.least / 4.0)?;
        let worst = events.iter().max_by_key(|event| events.iter().filter(|other| other.site == event.site).count())?;
        let (site, advice) = match worst.incident {
            Incident::Invalidated { by: Some(by) } => {
                (by, "Set up prototypes, globals and all fields of an object before the hot code runs.")
            }
            _ => (
                worst.site,
                "Give the function values of one type and shape from its first call on, or write one function for each.",
            ),
        };
        let times = if events.len() == 1 { "once".to_owned() } else { format!("{} times", events.len()) };
        let summary = format!("The optimized code of `{}` was thrown away {times}", costs.name(function));
        let notes = events.iter().take(MOST_NOTES).map(|event| describe(finder, event)).collect();
        Some(Finding { notes, ..finder.finding(Cause::Deoptimization, cost, site, summary, advice) })
    };
    groups.into_iter().filter_map(find).collect()
}
