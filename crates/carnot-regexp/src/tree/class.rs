//! Evaluates a class to the characters and strings that it matches.

use std::collections::BTreeSet;

use crate::Flags;
use crate::char_set::CharSet;
use crate::syntax::Class;
use crate::unicode::{CaseFolding, DIGITS, Property, SPACES, WORD_CHARACTERS};

/// When case is ignored, `characters` is closed under it and `strings` are canonical.
#[derive(Default)]
pub(super) struct Members {
    pub characters: CharSet,
    pub strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for Members {
    fn from(characters: CharSet) -> Self {
        Self { characters, strings: BTreeSet::new() }
    }
}

/// <https://tc39.es/ecma262/#sec-compiletocharset>. The result is exact only up to `limit`.
pub(super) fn evaluate(class: &Class, flags: Flags, limit: u32) -> Members {
    let negate_if = |negated: bool, set: CharSet| if negated { set.complement() } else { set }.into();
    let combine = |operands: &[Class], operation: fn(Members, Members) -> Members| {
        operands.iter().map(|operand| evaluate(operand, flags, limit)).reduce(operation).unwrap_or_default()
    };
    match *class {
        Class::Range(first, last) => close(CharSet::new([(first, last)]), flags).into(),
        Class::Digit { negated } => negate_if(negated, CharSet::new(DIGITS)),
        Class::Space { negated } => negate_if(negated, CharSet::new(SPACES)),
        Class::Word { negated } => negate_if(negated, word_characters(flags)),
        Class::Property { negated, property } => property_members(property, negated, flags, limit),
        Class::String(ref string) => Members { strings: [canonical(string, flags)].into(), ..Members::default() },
        Class::Union(ref operands) => union(operands, flags, limit),
        Class::Intersection(ref operands) => combine(operands, |lhs, rhs| Members {
            characters: lhs.characters.intersection(&rhs.characters),
            strings: &lhs.strings & &rhs.strings,
        }),
        Class::Difference(ref operands) => combine(operands, |lhs, rhs| Members {
            characters: lhs.characters.difference(&rhs.characters),
            strings: &lhs.strings - &rhs.strings,
        }),
        Class::Complement(ref operand) => negate_if(true, evaluate(operand, flags, limit).characters),
    }
}

pub(super) fn word_characters(flags: Flags) -> CharSet {
    close(CharSet::new(WORD_CHARACTERS), flags)
}

pub(super) fn close(set: CharSet, flags: Flags) -> CharSet {
    match CaseFolding::of(flags) {
        Some(folding) => folding.close(set),
        None => set,
    }
}

fn union(operands: &[Class], flags: Flags, limit: u32) -> Members {
    let (mut plain, mut closed, mut strings) = (Vec::with_capacity(operands.len()), Vec::new(), BTreeSet::new());
    for operand in operands {
        if let Class::Range(first, last) = *operand {
            plain.push((first, last));
        } else {
            let members = evaluate(operand, flags, limit);
            closed.extend_from_slice(members.characters.ranges());
            strings.extend(members.strings);
        }
    }
    Members { characters: close(CharSet::new(plain), flags).union(&CharSet::new(closed)), strings }
}

fn property_members(property: Property, negated: bool, flags: Flags, limit: u32) -> Members {
    // A character above the limit may be the other case of one below it.
    let set = property.code_points(if flags.contains(Flags::IGNORE_CASE) { u32::MAX } else { limit });
    let characters = match negated {
        false => close(set, flags),
        true if flags.contains(Flags::UNICODE_SETS) => close(set, flags).complement(),
        true => close(set.complement(), flags),
    };
    Members { characters, strings: property.strings().iter().map(|string| canonical(string, flags)).collect() }
}

fn canonical(string: &[u32], flags: Flags) -> Vec<u32> {
    let folding = CaseFolding::of(flags);
    string.iter().map(|&character| folding.map_or(character, |folding| folding.canonicalize(character))).collect()
}
