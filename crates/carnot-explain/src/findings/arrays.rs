//! Arrays with holes or with strangers among their numbers, and the arithmetic that meets those.

use carnot_vm::cache::seen;
use carnot_vm::recorder::{Event, Incident};

use super::Finder;
use crate::{Cause, Finding};

const HOLEY_SHARE: f64 = 0.3;
const SPARSE_SHARE: f64 = 0.8;
const MIXED_SHARE: f64 = 0.6;

pub(super) fn holes(finder: &Finder) -> Vec<Finding> {
    let groups = finder.groups(|event| {
        let (is_sparse, culprit) = match event.incident {
            Incident::HoleRead { culprit } => {
                (false, finder.culprit(culprit, |incident| matches!(incident, Incident::MadeHoley)))
            }
            Incident::SparseAccess { culprit } => {
                (true, finder.culprit(culprit, |incident| matches!(incident, Incident::MadeSparse)))
            }
            _ => return None,
        };
        Some((is_sparse, culprit.map_or(event.site, |culprit| finder.costs.log.events[culprit].site)))
    });
    let find = |((is_sparse, site), events): ((bool, _), Vec<&Event>)| {
        let cost = finder.charge(&events, if is_sparse { SPARSE_SHARE } else { HOLEY_SHARE })?;
        let (cause, summary, advice) = match is_sparse {
            true => (
                Cause::SparseArray,
                "An array is mostly holes, so its elements are kept in a hash table",
                "Fill the array from index 0 upwards, or use a `Map` if the indices are far apart.",
            ),
            false => (
                Cause::HoleyArray,
                "An array has holes, and a hot loop reads them",
                "Fill the array when it is made, and store a value such as 0 in place of deleting or skipping an element.",
            ),
        };
        let others: Vec<_> = finder.by_time(&events).into_iter().filter(|event| event.site != site).collect();
        Some(Finding {
            notes: finder.notes("it is used", &others),
            ..finder.finding(cause, cost, site, summary, advice)
        })
    };
    groups.into_iter().filter_map(find).collect()
}

/// The feedback that a value leaves, from how it was described.
fn feedback_of(value: &str) -> u8 {
    match value {
        "undefined" | "null" | "true" | "false" => seen::CONSTANT,
        _ if value.starts_with('"') => seen::STRING,
        _ => seen::OBJECT,
    }
}

pub(super) fn mixed_operands(finder: &Finder) -> Vec<Finding> {
    let groups = finder.groups(|event| match event.incident {
        Incident::MixedOperands(flags) => {
            Some((event.site.function, flags & (seen::CONSTANT | seen::STRING | seen::OBJECT)))
        }
        _ => None,
    });
    let find = |((_, flags), events): ((usize, u8), Vec<&Event>)| {
        let (cost, events) = (finder.charge(&events, MIXED_SHARE)?, finder.by_time(&events));
        let stored = finder.costs.log.events.iter().rev().find_map(|event| match &event.incident {
            Incident::MadeGeneric { value } if feedback_of(value) & flags != 0 && event.time <= events[0].time => {
                Some((event.site, value))
            }
            _ => None,
        });
        if let Some((site, value)) = stored {
            let summary = format!("An array of numbers was given {value}, and arithmetic now meets such values");
            let advice = "Convert the value before it is stored, or use 0 or `NaN` for one that is missing.";
            return Some(Finding {
                notes: finder.notes("arithmetic is generic", &events),
                ..finder.finding(Cause::GenericArray, cost, site, summary, advice)
            });
        }
        let kinds =
            [(seen::STRING, "strings"), (seen::CONSTANT, "`undefined`, `null` or booleans"), (seen::OBJECT, "objects")];
        let kinds: Vec<_> = kinds.into_iter().filter(|&(bit, _)| flags & bit != 0).map(|(_, name)| name).collect();
        let summary = format!("Arithmetic meets {}, which it must convert each time", kinds.join(", and "));
        let finding = finder.finding(
            Cause::MixedOperands,
            cost,
            events[0].site,
            summary,
            "Turn the values into numbers once, where they are read or made.",
        );
        Some(Finding { notes: finder.notes("also", &events[1..]), ..finding })
    };
    groups.into_iter().filter_map(find).collect()
}
