//! Sites that meet many shapes, and objects that have lost theirs.

use std::collections::{BTreeMap, BTreeSet};

use carnot_vm::recorder::{Event, Incident, ShapeOrigin};

use super::Finder;
use crate::{Cause, Finding};

const POLYMORPHIC_SHARE: f64 = 0.07;
const MEGAMORPHIC_SHARE: f64 = 0.6;
const DICTIONARY_SHARE: f64 = 0.7;

/// The class, and the properties in order.
fn describe(shapes: &[ShapeOrigin], shape: usize) -> (&str, Vec<&str>) {
    let mut labels: Vec<_> =
        std::iter::successors(Some(&shapes[shape]), |shape| shape.parent.map(|parent| &shapes[parent]))
            .map(|shape| &*shape.label)
            .collect();
    let class = labels.pop().unwrap_or_default();
    labels.reverse();
    (class, labels)
}

fn title((class, keys): &(&str, Vec<&str>)) -> String {
    let shown = if keys.len() > 12 { [&keys[..4], &["…"], &keys[keys.len() - 7..]].concat() } else { keys.clone() };
    format!("{class} {{ {} }}", shown.join(", ")).trim_start_matches("Object ").to_owned()
}

/// How the shapes differ, and what to do about that.
fn diagnose(shapes: &[(&str, Vec<&str>)]) -> (&'static str, &'static str) {
    let sets: BTreeSet<BTreeSet<_>> = shapes.iter().map(|(_, keys)| keys.iter().collect()).collect();
    if shapes.iter().any(|(class, _)| *class != shapes[0].0) {
        ("", "Give these objects one class, with a field for their kind, or handle each class in a loop of its own.")
    } else if sets.len() > 1 {
        (
            "",
            "Give every object all of these properties when it is made, with `null` for unused ones. If the keys are data, use a `Map`.",
        )
    } else if shapes.iter().any(|(_, keys)| *keys != shapes[0].1) {
        (
            ", which differ only in the order of their properties",
            "Write the properties in the same order wherever such an object is made.",
        )
    } else {
        (
            ", which have the same properties",
            "Make these objects in one way: with one literal, or with one class that is declared only once.",
        )
    }
}

pub(super) fn polymorphism(finder: &Finder) -> Vec<Finding> {
    let by_site = finder.groups(|event| matches!(event.incident, Incident::ShapesMet { .. }).then_some(event.site));
    let mut by_shapes = BTreeMap::<_, Vec<&Event>>::new();
    for &event in by_site.values().filter_map(|events| events.last()) {
        if let Incident::ShapesMet { shapes, is_megamorphic, .. } = &event.incident {
            by_shapes
                .entry((shapes.iter().copied().collect::<BTreeSet<_>>(), *is_megamorphic))
                .or_default()
                .push(event);
        }
    }
    let find = |((shapes, is_megamorphic), events): ((BTreeSet<usize>, bool), Vec<&Event>)| {
        let share = if is_megamorphic { MEGAMORPHIC_SHARE } else { POLYMORPHIC_SHARE * shapes.len() as f64 };
        let cost = finder.charge(&events, share).filter(|_| shapes.len() > 1)?;
        let (origins, events) = (&finder.costs.log.shapes, finder.by_time(&events));
        let Incident::ShapesMet { property, .. } = &events[0].incident else { return None };
        let described: Vec<_> = shapes.iter().map(|&shape| describe(origins, shape)).collect();
        let (difference, advice) = diagnose(&described);
        let (cause, count) = if is_megamorphic {
            (Cause::Megamorphic, "5 or more".to_owned())
        } else {
            (Cause::Polymorphic, shapes.len().to_string())
        };
        let kind = if is_megamorphic { "megamorphic" } else { "polymorphic" };
        let summary = format!("`.{property}` is {kind}: it meets objects of {count} shapes{difference}");
        let made = shapes.iter().zip(&described).map(|(&shape, described)| {
            finder.note(title(described) + origins[shape].site.map_or("", |_| ", made"), origins[shape].site)
        });
        let notes = made.chain(finder.notes("the same shapes meet", &events[1..])).collect();
        Some(Finding { notes, ..finder.finding(cause, cost, events[0].site, summary, advice) })
    };
    by_shapes.into_iter().filter_map(find).collect()
}

pub(super) fn dictionaries(finder: &Finder) -> Vec<Finding> {
    let log = finder.costs.log;
    let mut by_deletion = finder.groups(|event| match event.incident {
        Incident::DictionaryAccess { culprit, .. } => {
            finder.culprit(culprit, |incident| matches!(incident, Incident::Deleted { .. }))
        }
        _ => None,
    });
    let deletions = log.events.iter().enumerate().filter(|(_, event)| !log.functions[event.site.function].is_hidden);
    let find = |(index, deletion): (usize, &Event)| {
        let Incident::Deleted { property } = &deletion.incident else { return None };
        let accesses = by_deletion.remove(&index).unwrap_or_default();
        let cost = finder.charge(&[&accesses[..], &[deletion]].concat(), DICTIONARY_SHARE)?;
        let objects = if deletion.count == 1 { "an object".to_owned() } else { format!("{} objects", deletion.count) };
        let summary =
            format!("Deleting `{property}` turned {objects} into hash tables, where each access is a look-up");
        let advice = "Set the property to `undefined` in place of deleting it, or use a `Map` if keys come and go.";
        let notes = finder.notes("such an object is used", &finder.by_time(&accesses));
        Some(Finding { notes, ..finder.finding(Cause::Dictionary, cost, deletion.site, summary, advice) })
    };
    deletions.filter_map(find).collect()
}
