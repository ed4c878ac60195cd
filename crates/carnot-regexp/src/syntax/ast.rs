//! A pattern as written. Classes stay unresolved, so that checking a pattern is cheap.

use std::ops::Range;

use crate::Flags;
use crate::text::Direction;
use crate::unicode::Property;

/// The `max` of a quantifier without one. No subject is this long, so larger counts become it too.
pub(crate) const UNBOUNDED: u32 = i32::MAX as u32;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub root: Term,
    pub flags: Flags,
    /// With group 0, the whole match.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    /// For each `\k<…>`, the index of its name.
    pub named_references: Vec<usize>,
    /// How deeply groups and classes nest.
    pub depth: u32,
    pub has_back_references: bool,
}

/// A name, and the groups that bear it. At most one of those takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    pub name: String,
    pub groups: Vec<u32>,
}

#[derive(Debug)]
pub(crate) enum Term {
    Character(u32),
    Dot,
    Class(Class),
    LineStart,
    LineEnd,
    WordBoundary {
        negated: bool,
    },
    BackReference(u32),
    /// An index into [`Pattern::named_references`].
    NamedReference(usize),
    Sequence(Vec<Term>),
    Disjunction(Vec<Term>),
    Capture {
        group: u32,
        body: Box<Term>,
    },
    Modified {
        add: Flags,
        remove: Flags,
        body: Box<Term>,
    },
    Look {
        direction: Direction,
        negated: bool,
        body: Box<Term>,
    },
    Repeat {
        quantifier: Quantifier,
        groups: Range<u32>,
        body: Box<Term>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

#[derive(Debug)]
pub(crate) enum Class {
    Range(u32, u32),
    Digit {
        negated: bool,
    },
    Space {
        negated: bool,
    },
    Word {
        negated: bool,
    },
    Property {
        negated: bool,
        property: Property,
    },
    /// An alternative of `\q{…}` that is not a single character.
    String(Vec<u32>),
    Union(Vec<Class>),
    Intersection(Vec<Class>),
    Difference(Vec<Class>),
    Complement(Box<Class>),
}

impl Class {
    /// <https://tc39.es/ecma262/#sec-static-semantics-maycontainstrings>
    pub fn may_contain_strings(&self) -> bool {
        match self {
            Self::Range(..) | Self::Digit { .. } | Self::Space { .. } | Self::Word { .. } | Self::Complement(_) => {
                false
            }
            Self::Property { property, .. } => property.has_strings(),
            Self::String(_) => true,
            Self::Union(operands) => operands.iter().any(Self::may_contain_strings),
            Self::Intersection(operands) => operands.iter().all(Self::may_contain_strings),
            Self::Difference(operands) => operands[0].may_contain_strings(),
        }
    }
}
