//! Which units can stand at each of the first offsets of a match.

use crate::byte_set::{ByteSet, Lookahead};
use crate::tree::{Kind, Node};

pub(super) const MAX_LEN: usize = 16;

/// The buckets for each offset, for no more offsets than the shortest match has.
pub(super) fn unit_sets(root: &Node) -> Vec<ByteSet> {
    if root.min_len == 0 {
        return Vec::new();
    }
    let mut prefix = Prefix { sets: vec![ByteSet::EMPTY; MAX_LEN.min(root.min_len as usize)] };
    prefix.walk(root, 1);
    // The summary also heeds lookaheads, and holds where the walk gives up.
    prefix.sets.resize(prefix.sets.len().max(1), ByteSet::EMPTY);
    prefix.sets[0] = root.first(Lookahead::ANYTHING).buckets;
    prefix.sets
}

struct Prefix {
    sets: Vec<ByteSet>,
}

/// A bit for each offset within the prefix that matching may have reached.
type Offsets = u32;

impl Prefix {
    fn walk(&mut self, node: &Node, offsets: Offsets) -> Offsets {
        let offsets = offsets & ((1 << self.sets.len()) - 1);
        if offsets == 0 {
            return 0;
        }
        match &node.kind {
            Kind::Literal(units) => units.iter().take(MAX_LEN).fold(offsets, |at, unit| self.step(unit.buckets(), at)),
            Kind::Unit(_) => self.step(node.consumes, offsets),
            Kind::CodePoint(_) => {
                let after = self.step(node.consumes, offsets);
                after | self.step(ByteSet::range(255, 255), after)
            }
            Kind::Sequence(parts) => parts.iter().fold(offsets, |at, part| self.walk(part, at)),
            Kind::Alternation(alternatives) => alternatives.iter().fold(0, |all, node| all | self.walk(node, offsets)),
            Kind::Capture { body, .. } => self.walk(body, offsets),
            Kind::Repeat { quantifier, body, .. } => self.repeat(quantifier.min, quantifier.max, body, offsets),
            Kind::BackReference { .. } => self.give_up(offsets),
            Kind::Edge(_)
            | Kind::Peek { .. }
            | Kind::WordBoundary { .. }
            | Kind::CodePointBoundary
            | Kind::Look { .. } => offsets,
        }
    }

    fn repeat(&mut self, min: u32, max: u32, body: &Node, mut offsets: Offsets) -> Offsets {
        let mut exits = if min == 0 { offsets } else { 0 };
        // Walking a body that holds loops more than once would take exponential time.
        let is_simple = matches!(body.kind, Kind::Literal(_) | Kind::Unit(_));
        for count in 1..=max {
            offsets = self.walk(body, offsets);
            if count >= min {
                exits |= offsets;
            }
            if offsets == 0 || count < max && !is_simple {
                return exits | self.give_up(offsets);
            }
        }
        exits
    }

    fn step(&mut self, buckets: ByteSet, offsets: Offsets) -> Offsets {
        for (_, set) in self.sets.iter_mut().enumerate().filter(|(offset, _)| offsets >> offset & 1 != 0) {
            *set = *set | buckets;
        }
        offsets << 1
    }

    /// Ends the prefix before the first of `offsets`.
    fn give_up(&mut self, offsets: Offsets) -> Offsets {
        self.sets.truncate(offsets.trailing_zeros() as usize);
        0
    }
}
