//! A pattern resolved for one encoding: no flags, names or case remain, only sets of code units.
//!
//! The constructors simplify, and summarize each node for the passes that follow.

mod class;
mod resolve;

use std::ops::Range;

pub(crate) use resolve::resolve;

use crate::byte_set::{ByteSet, Lookahead};
use crate::char_set::CharSet;
use crate::syntax::Quantifier;
use crate::text::Direction;
use crate::unicode::CaseFolding;

pub(crate) struct Node {
    pub kind: Kind,
    /// What the first unit can be when the node, going forward, consumes some.
    pub consumes: ByteSet,
    /// What can come next when the node matches without consuming.
    pub passes: Lookahead,
    /// The fewest units that it consumes.
    pub min_len: u32,
    pub may_consume: bool,
}

pub(crate) enum Kind {
    /// Never empty.
    Literal(Vec<MaskedUnit>),
    /// One code unit.
    Unit(CharSet),
    /// One code point, of one or two units.
    CodePoint(CharSet),
    /// The start (backward) or the end (forward) of the subject.
    Edge(Direction),
    /// Whether the unit on one side is in the set. Past an edge it is not.
    Peek {
        set: CharSet,
        direction: Direction,
        negated: bool,
    },
    WordBoundary {
        word: CharSet,
        negated: bool,
    },
    /// Fails between the halves of a surrogate pair.
    CodePointBoundary,
    BackReference {
        group: u32,
        folding: Option<CaseFolding>,
    },
    Sequence(Vec<Node>),
    Alternation(Vec<Node>),
    Capture {
        group: u32,
        body: Box<Node>,
    },
    Look {
        direction: Direction,
        negated: bool,
        groups: Range<u32>,
        body: Box<Node>,
    },
    Repeat {
        quantifier: Quantifier,
        groups: Range<u32>,
        body: Box<Node>,
    },
}

/// Matches a unit if `unit | mask == value`. The mask has at most one bit: that of letter case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MaskedUnit {
    pub value: u16,
    pub mask: u16,
}

impl MaskedUnit {
    #[inline]
    pub fn matches(self, unit: u32) -> bool {
        unit | u32::from(self.mask) == u32::from(self.value)
    }

    pub fn buckets(self) -> ByteSet {
        let mut buckets = ByteSet::EMPTY;
        buckets.insert(self.value.min(255) as u8);
        buckets.insert((self.value ^ self.mask).min(255) as u8);
        buckets
    }
}

impl Node {
    /// What can come next when this node matches and then something that needs `follow`.
    pub fn first(&self, follow: Lookahead) -> Lookahead {
        Lookahead::units(self.consumes) | self.passes & follow
    }

    /// The set, if the node matches exactly one unit.
    pub fn as_unit_set(&self) -> Option<CharSet> {
        match &self.kind {
            Kind::Unit(set) => Some(set.clone()),
            Kind::Literal(units) if let [MaskedUnit { value, mask }] = units[..] => {
                Some(CharSet::new([value, value ^ mask].map(|unit| (unit.into(), unit.into()))))
            }
            _ => None,
        }
    }

    fn consuming(kind: Kind, consumes: ByteSet, min_len: u32) -> Self {
        Self { kind, consumes, passes: Lookahead::NOTHING, min_len, may_consume: true }
    }

    fn assertion(kind: Kind, passes: Lookahead) -> Self {
        Self { kind, consumes: ByteSet::EMPTY, passes, min_len: 0, may_consume: false }
    }

    fn empty() -> Self {
        Self::assertion(Kind::Sequence(Vec::new()), Lookahead::ANYTHING)
    }

    fn literal(units: Vec<MaskedUnit>) -> Self {
        let (consumes, len) = (units[0].buckets(), units.len() as u32);
        Self::consuming(Kind::Literal(units), consumes, len)
    }

    fn unit(set: CharSet) -> Self {
        let masked = |value: u32, mask: u32| Self::literal(vec![MaskedUnit { value: value as u16, mask: mask as u16 }]);
        match *set.ranges() {
            [(first, last)] if first == last => masked(first, 0),
            [(upper, upper_end), (lower, lower_end)]
                if (upper, lower, upper ^ lower) == (upper_end, lower_end, 0x20) =>
            {
                masked(lower, 0x20)
            }
            _ => {
                let consumes = set.buckets();
                Self::consuming(Kind::Unit(set), consumes, 1)
            }
        }
    }

    fn edge(direction: Direction) -> Self {
        let end = Lookahead { buckets: ByteSet::EMPTY, end: true };
        Self::assertion(Kind::Edge(direction), if direction == Direction::Forward { end } else { Lookahead::ANYTHING })
    }

    fn peek(set: CharSet, direction: Direction, negated: bool) -> Self {
        let passes = match (direction, negated) {
            (Direction::Backward, _) => Lookahead::ANYTHING,
            (Direction::Forward, false) => Lookahead::units(set.buckets()),
            (Direction::Forward, true) => Lookahead { buckets: !set.latin1() | ByteSet::range(255, 255), end: true },
        };
        Self::assertion(Kind::Peek { set, direction, negated }, passes)
    }

    fn back_reference(group: u32, folding: Option<CaseFolding>) -> Self {
        let kind = Kind::BackReference { group, folding };
        Self { passes: Lookahead::ANYTHING, ..Self::consuming(kind, ByteSet::ALL, 0) }
    }

    #[inline(never)]
    fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut whole, mut nodes) = (Self::empty(), Vec::new());
        for part in parts {
            whole.consumes = whole.consumes | whole.passes.buckets & part.consumes;
            whole.passes = whole.passes & part.passes;
            whole.min_len = whole.min_len.saturating_add(part.min_len);
            whole.may_consume |= part.may_consume;
            part.append_to(&mut nodes);
        }
        if nodes.len() == 1 { nodes.remove(0) } else { Self { kind: Kind::Sequence(nodes), ..whole } }
    }

    fn append_to(self, nodes: &mut Vec<Self>) {
        match (nodes.last_mut(), self) {
            (_, Self { kind: Kind::Sequence(parts), .. }) => parts.into_iter().for_each(|part| part.append_to(nodes)),
            (Some(Self { kind: Kind::Literal(units), min_len, .. }), Self { kind: Kind::Literal(more), .. }) => {
                units.extend(more);
                *min_len = units.len() as u32;
            }
            (_, node) => nodes.push(node),
        }
    }

    fn alternation(mut alternatives: Vec<Self>) -> Self {
        // Those that need a unit which the encoding lacks.
        alternatives.retain(|node| node.min_len == 0 || !node.is_impossible());
        if alternatives.len() == 1 {
            return alternatives.remove(0);
        }
        if let Some(sets) = alternatives.iter().map(Self::as_unit_set).collect::<Option<Vec<_>>>() {
            return Self::unit(CharSet::new(sets.iter().flat_map(CharSet::ranges).copied().collect::<Vec<_>>()));
        }
        Self {
            consumes: alternatives.iter().fold(ByteSet::EMPTY, |all, node| all | node.consumes),
            passes: alternatives.iter().fold(Lookahead::NOTHING, |all, node| all | node.passes),
            min_len: alternatives.iter().map(|node| node.min_len).min().unwrap_or(0),
            may_consume: alternatives.iter().any(|node| node.may_consume),
            kind: Kind::Alternation(alternatives),
        }
    }

    fn is_impossible(&self) -> bool {
        match &self.kind {
            Kind::Unit(set) => set.ranges().is_empty(),
            Kind::Sequence(parts) => parts.iter().any(Self::is_impossible),
            _ => false,
        }
    }

    fn capture(group: u32, body: Self) -> Self {
        let Self { consumes, passes, min_len, may_consume, .. } = body;
        Self { kind: Kind::Capture { group, body: Box::new(body) }, consumes, passes, min_len, may_consume }
    }

    fn look(direction: Direction, negated: bool, groups: Range<u32>, body: Self) -> Self {
        if let Some(set) = body.as_unit_set() {
            return Self::peek(set, direction, negated);
        }
        let is_telling = direction == Direction::Forward && !negated;
        let passes = if is_telling { body.first(Lookahead::ANYTHING) } else { Lookahead::ANYTHING };
        Self::assertion(Kind::Look { direction, negated, groups, body: Box::new(body) }, passes)
    }

    fn repeat(quantifier: Quantifier, groups: Range<u32>, body: Self) -> Self {
        let Quantifier { min, max, .. } = quantifier;
        // An optional iteration that consumes nothing is refused, and mandatory ones are all alike.
        if max == 0 || min == 0 && !body.may_consume {
            return Self::empty();
        }
        if (min, max) == (1, 1) || !body.may_consume {
            return body;
        }
        Self {
            consumes: body.consumes,
            passes: if min == 0 { Lookahead::ANYTHING } else { body.passes },
            min_len: body.min_len.saturating_mul(min),
            may_consume: true,
            kind: Kind::Repeat { quantifier, groups, body: Box::new(body) },
        }
    }
}
