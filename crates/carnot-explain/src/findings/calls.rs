//! Hot calls that stayed calls.

use carnot_vm::recorder::{Event, Incident, Obstacle};

use super::Finder;
use crate::{Cause, Finding};

/// The reason, what to do, and the share of the statement's time.
fn explain(obstacle: Obstacle) -> Option<(&'static str, &'static str, f64)> {
    Some(match obstacle {
        Obstacle::ManyCallees => (
            "it reaches many different functions",
            "Choose among the cases with `switch`, or give each function a loop of its own.",
            0.5,
        ),
        Obstacle::Coroutine => (
            "it is a generator or an async function",
            "In a hot loop, call a plain function, and await or yield once outside.",
            0.5,
        ),
        Obstacle::Unoptimizable => {
            ("the optimizer has given up on it", "See to the findings within that function first.", 0.3)
        }
        Obstacle::TooLarge => (
            "it is too large",
            "Move its rare cases into a function of their own, so that the common one is small.",
            0.3,
        ),
        Obstacle::NoRoom => {
            ("its caller has inlined too much already", "Move the hot loop into a small function of its own.", 0.2)
        }
        // That is the nature of the algorithm, and no fault.
        Obstacle::Recursive => return None,
    })
}

pub(super) fn find(finder: &Finder) -> Vec<Finding> {
    let groups = finder.groups(|event| {
        matches!(event.incident, Incident::NotInlined { .. }).then(|| finder.costs.statement(event.site))
    });
    let find = |events: Vec<&Event>| {
        let Incident::NotInlined { callee, obstacle } = &events[0].incident else { return None };
        let ((reason, advice, share), site) = (explain(*obstacle)?, events[0].site);
        let cost = finder.charge(&events, share)?;
        let name = callee
            .clone()
            .filter(|name| !name.is_empty())
            .or_else(|| finder.costs.info(site.function).culprit_at(site.offset));
        let summary = format!(
            "A hot call{} is not inlined: {reason}",
            name.map_or(String::new(), |name| format!(" of `{name}`"))
        );
        Some(finder.finding(Cause::NotInlined, cost, site, summary, advice))
    };
    groups.into_values().filter_map(find).collect()
}
