//! Inlining: which functions, and building them within their caller.

use carnot_ir::{NodeId, Op, Repr};
use carnot_vm::cache::Feedback;
use carnot_vm::recorder::Obstacle;
use carnot_vm::{Gc, Record, Tier};

use super::{Actual, Builder, Join, Resume, Unreachable};
use crate::tiering;

// Sizes are in bytes of bytecode, of which an instruction takes about ten.
/// Such a function is no larger than a call to it.
const TINY: u32 = 140;

struct Limits {
    largest: u32,
    /// For all inlined functions together, and the same if the last is tiny.
    budget: u32,
    budget_with_tiny: u32,
    deepest: usize,
}

const MID: Limits = Limits { largest: 1400, budget: 3500, budget_with_tiny: 16_000, deepest: 6 };
const TOP: Limits = Limits { largest: 3600, budget: 12_000, budget_with_tiny: 32_000, deepest: 10 };

/// A site that has run less often gets only tiny functions.
const FEWEST_CALLS: u32 = 40;

impl Builder<'_> {
    /// The feedback of a function that is worth inlining at a site that has run `count` times.
    pub(super) fn inlinable(&mut self, record: Gc<Record>, count: u32) -> Option<Gc<Feedback>> {
        let feedback = record.feedback.get().filter(|feedback| {
            record.tier() > Tier::Interpreter && feedback.realm.get() == self.feedback().realm.get()
        })?;
        let size = feedback.code().instructions.size();
        let is_hot = count >= FEWEST_CALLS || self.vm.options.stress_jit;
        let fits = |limits: &Limits| {
            let has_room = if size <= TINY {
                self.inlined + size <= limits.budget_with_tiny
            } else {
                is_hot && size <= limits.largest && self.inlined + size <= limits.budget
            };
            has_room && self.frames.len() < limits.deepest
        };
        let is_recursive = self.frames.iter().filter(|frame| frame.feedback == feedback).count() > 1;
        let obstacles = [
            (is_recursive, Obstacle::Recursive),
            (Feedback::is_coroutine(feedback.kind), Obstacle::Coroutine),
            (tiering::baseline_of(feedback).history.borrow().has_given_up(), Obstacle::Unoptimizable),
            (size > TOP.largest, Obstacle::TooLarge),
            (!fits(&TOP) || !self.allows("inline"), Obstacle::NoRoom),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|&(applies, _)| applies) {
            is_hot.then(|| self.note_obstacle(Some(record), obstacle));
            return None;
        }
        let is_held_back = self.tier == Tier::Mid && !fits(&MID);
        self.has_held_back |= is_held_back;
        (!is_held_back).then_some(feedback)
    }

    /// Returns the paths on which the function returns.
    pub(super) fn inline(
        &mut self,
        feedback: Gc<Feedback>,
        callee: NodeId,
        this: NodeId,
        new_target: NodeId,
        arguments: &[NodeId],
    ) -> Join {
        self.inlined += feedback.code().instructions.size();
        let (callers, eager_exit) = (self.describe_frames(Resume::WithResult), self.eager_exit.take());
        let actual = if feedback.code().keeps_arguments { Actual::Nodes(arguments.to_vec()) } else { Actual::Dropped };
        let callee = self.specialize_callee(feedback, callee);
        self.push_frame(feedback, callee, actual, &[&[this], arguments].concat());
        (self.frame_mut().callers, self.frame_mut().new_target) = (Some(callers), Some(new_target));
        self.function_from(0);
        self.eager_exit = eager_exit;
        self.frames.pop().expect("a frame was pushed").returns
    }

    pub(super) fn return_value(&mut self, value: NodeId) -> Unreachable {
        if self.frames.len() == 1 {
            self.emit(Op::Return, Repr::None, &[value]);
            self.block = None;
        } else {
            let mut returns = std::mem::take(&mut self.frame_mut().returns);
            self.arrive(&mut returns, Ok(value));
            self.frame_mut().returns = returns;
        }
        Unreachable
    }
}
