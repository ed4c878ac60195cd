//! Lowers `a|b|c`, so that only the alternatives that fit the next unit are tried.

use super::lower::Lowering;
use super::{Instruction, Target};
use crate::byte_set::{ByteSet, Lookahead};
use crate::text::Direction;
use crate::tree::Node;

/// From this many alternatives on, one indirect jump is quicker than a chain of guards.
const SWITCH_THRESHOLD: usize = 5;

struct Alternative {
    first: Lookahead,
    /// The `first` of all later alternatives together.
    later: Lookahead,
    guarded: Target,
    unguarded: Target,
}

impl Lowering {
    pub(super) fn alternation(&mut self, nodes: &[Node], follow: Lookahead) {
        let alternatives = self.plan_alternatives(nodes, follow);
        let done = self.label();
        self.memo_point();
        if nodes.len() >= SWITCH_THRESHOLD && self.direction == Direction::Forward {
            self.switch(&alternatives);
        }
        for (index, (node, alternative)) in nodes.iter().zip(&alternatives).enumerate() {
            let rest = &alternatives[index + 1..];
            self.bind(alternative.guarded);
            if let Some(next) = rest.first() {
                self.guard(alternative.first, next.guarded);
            }
            self.bind(alternative.unguarded);
            if alternative.first.overlaps(alternative.later)
                && let Some(rival) = rest.iter().find(|other| other.first.overlaps(alternative.first))
            {
                let is_known_to_fit = rival.first & alternative.first == alternative.first;
                self.emit(Instruction::Fork(if is_known_to_fit { rival.unguarded } else { rival.guarded }));
            }
            self.optional_node(node, follow);
            if !rest.is_empty() {
                self.emit(Instruction::Jump(done));
            }
        }
        self.bind(done);
    }

    fn plan_alternatives(&mut self, nodes: &[Node], follow: Lookahead) -> Vec<Alternative> {
        let mut all = Lookahead::NOTHING;
        let plan = |node| {
            let (first, later) = (self.first(node, follow), all);
            all = all | first;
            Alternative { first, later, guarded: self.label(), unguarded: self.label() }
        };
        let mut alternatives: Vec<_> = nodes.iter().rev().map(plan).collect();
        alternatives.reverse();
        alternatives
    }

    /// Not inlined, to keep its table out of the frames of the recursion.
    #[inline(never)]
    fn switch(&mut self, alternatives: &[Alternative]) {
        let none = self.label();
        let (mut table, mut taken) = ([none; 257], ByteSet::EMPTY);
        for Alternative { first, unguarded, .. } in alternatives {
            (first.buckets & !taken).iter().for_each(|bucket| table[usize::from(bucket)] = *unguarded);
            taken = taken | first.buckets;
        }
        table[256] = alternatives.iter().find(|it| it.first.end).map_or(none, |it| it.unguarded);
        self.emit(Instruction::Switch(self.program.switches.len() as u32));
        self.program.switches.push(table);
        self.bind(none);
        self.emit(Instruction::Fail);
    }
}
