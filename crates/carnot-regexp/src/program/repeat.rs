//! Lowers quantifiers: <https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation>.

use std::ops::Range;

use super::lower::Lowering;
use super::{Instruction, Register, Run, Target};
use crate::byte_set::{ByteSet, Lookahead};
use crate::char_set::CharSet;
use crate::memo::Dependency;
use crate::syntax::{Quantifier, UNBOUNDED};
use crate::text::Direction;
use crate::tree::{Kind, Node};

struct Loop<'a> {
    quantifier: Quantifier,
    groups: Range<u32>,
    body: &'a Node,
    /// What an optional iteration can start with. It has to consume.
    enter: Lookahead,
    follow: Lookahead,
    exit: Target,
}

impl Lowering {
    pub(super) fn repeat(&mut self, mut quantifier: Quantifier, groups: Range<u32>, body: &Node, follow: Lookahead) {
        let is_forward = self.direction == Direction::Forward;
        if is_forward && let Some(set) = body.as_unit_set() {
            let Quantifier { min, max, greedy } = quantifier;
            // A run would hide from the memo the positions that it passes.
            let may_run = !(self.memoize && max == UNBOUNDED);
            // When no unit can both go on and leave, a lazy loop stops where a greedy one does.
            if min == max || may_run && (greedy || !follow.overlaps(Lookahead::units(body.consumes))) {
                return self.run(&set, min, max, follow);
            }
            if min > 0 {
                self.run(&set, min, min, Lookahead::ANYTHING);
                quantifier = Quantifier { min: 0, max: if max == UNBOUNDED { max } else { max - min }, greedy };
            }
        }
        let enter = if is_forward { Lookahead::units(body.consumes) } else { Lookahead::ANYTHING };
        let repeat = Loop { quantifier, groups, body, enter, follow, exit: self.label() };
        match (quantifier.min, quantifier.max) {
            (0, 1) => {
                self.choose(&repeat);
                self.iteration(&repeat, None);
            }
            (0, UNBOUNDED) => self.star(&repeat),
            (1, UNBOUNDED) if body.min_len > 0 => self.plus(&repeat),
            _ => self.counted(&repeat),
        }
        self.bind(repeat.exit);
    }

    fn run(&mut self, set: &CharSet, min: u32, max: u32, follow: Lookahead) {
        let wanted = set.buckets() & follow.buckets;
        let give_back = (min < max && wanted != ByteSet::EMPTY).then(|| self.bucket_class(follow.buckets));
        let is_first = self.program.instructions.iter().all(|it| matches!(it, Instruction::SavePosition { .. }));
        let leads = is_first && self.is_mandatory && max == UNBOUNDED;
        let run = Run { class: self.unit_class(set), min, max, give_back, leads };
        self.emit(Instruction::Run(self.program.runs.len() as u32));
        self.program.runs.push(run);
        if give_back.is_some() {
            self.memo_point();
        }
    }

    fn star(&mut self, repeat: &Loop) {
        let head = self.label();
        self.bind(head);
        self.choose(repeat);
        self.iteration(repeat, None);
        self.emit(Instruction::Jump(head));
    }

    fn plus(&mut self, repeat: &Loop) {
        let head = self.label();
        self.bind(head);
        self.iteration(repeat, None);
        self.choose(repeat);
        self.emit(Instruction::Jump(head));
    }

    fn counted(&mut self, repeat: &Loop) {
        let Quantifier { min, max, .. } = repeat.quantifier;
        let (counter, head, body) = (self.register(), self.label(), self.label());
        // Without a maximum, counting stops at the minimum.
        let bound = if max == UNBOUNDED { min } else { max };
        self.emit(Instruction::ResetCounter(counter));
        self.dependencies.push(Dependency::Counter { counter, bound });
        self.bind(head);
        if min > 0 {
            self.emit(Instruction::JumpOnCount { counter, limit: min, below: true, target: body });
        }
        if max != UNBOUNDED {
            self.emit(Instruction::JumpOnCount { counter, limit: max, below: false, target: repeat.exit });
        }
        self.choose(repeat);
        self.bind(body);
        self.iteration(repeat, (min > 0).then_some(counter));
        if max == UNBOUNDED {
            self.emit(Instruction::JumpOnCount { counter, limit: min, below: false, target: head });
        }
        self.emit(Instruction::Increment(counter));
        self.emit(Instruction::Jump(head));
        self.dependencies.pop();
    }

    /// Falls through into another iteration or leaves, and keeps the other way open if need be.
    fn choose(&mut self, &Loop { quantifier, enter, follow, exit, .. }: &Loop) {
        self.memo_point();
        let is_ambiguous = enter.overlaps(follow);
        if quantifier.greedy || !is_ambiguous {
            self.guard(enter, exit);
            if is_ambiguous {
                self.emit(Instruction::Fork(exit));
            }
        } else {
            let again = self.label();
            self.guard(follow, again);
            self.emit(Instruction::Fork(again));
            self.emit(Instruction::Jump(exit));
            self.bind(again);
        }
    }

    /// While `counter` is below the minimum, an iteration may be empty.
    fn iteration(&mut self, repeat: &Loop, counter: Option<Register>) {
        let Loop { quantifier, body, .. } = *repeat;
        let repeats = quantifier.max > 1;
        let overwrites_its_group =
            matches!(body.kind, Kind::Capture { .. }) && repeat.groups.len() == 1 && !self.has_back_references;
        if repeats && !overwrites_its_group {
            self.clear_groups(repeat.groups.clone());
        }
        let follow = if repeats { repeat.follow | repeat.enter } else { repeat.follow };
        if body.min_len > 0 {
            return self.optional_node(body, follow);
        }
        let (start, done) = (self.register(), self.label());
        self.emit(Instruction::SavePosition { register: start, undo: true });
        self.dependencies.push(Dependency::Progress(start));
        self.optional_node(body, follow);
        self.dependencies.pop();
        if let Some(counter) = counter {
            self.emit(Instruction::JumpOnCount { counter, limit: quantifier.min, below: true, target: done });
        }
        self.emit(Instruction::RequireProgress(start));
        self.bind(done);
    }
}
