//! Inlining: which functions, and building them within their caller.

use carnot_ir::{NodeId, Op, Repr};
use carnot_vm::cache::Feedback;
use carnot_vm::{Gc, Record, Tier};

use super::{Actual, Builder, Join, Resume, Unreachable};
use crate::tiering;

// Sizes are in bytes of bytecode, of which an instruction takes about ten.
/// Such a function is no larger than a call to it.
const TINY: u32 = 140;
const LARGEST: u32 = 1800;
const BUDGET: u32 = 5000;
const BUDGET_WITH_TINY: u32 = 24_000;
const DEEPEST: usize = 7;
/// A site that has run less often gets only tiny functions.
const FEWEST_CALLS: u32 = 40;

impl Builder<'_> {
    /// The feedback of a function that is worth inlining at a site that has run `count` times.
    pub(super) fn inlinable(&self, record: Gc<Record>, count: u32) -> Option<Gc<Feedback>> {
        let feedback = record.feedback.get().filter(|feedback| {
            record.tier() > Tier::Interpreter && feedback.realm.get() == self.feedback().realm.get()
        })?;
        let size = feedback.code().instructions.size();
        let is_hot = count >= FEWEST_CALLS || self.vm.options.stress_jit;
        let fits = if size <= TINY {
            self.inlined + size <= BUDGET_WITH_TINY
        } else {
            is_hot && size <= LARGEST && self.inlined + size <= BUDGET
        };
        let is_recursive = self.frames.iter().filter(|frame| frame.feedback == feedback).count() > 1;
        let is_possible = !Feedback::is_coroutine(feedback.kind)
            && self.frames.len() < DEEPEST
            && !tiering::baseline_of(feedback).history.borrow().has_given_up();
        (fits && is_possible && !is_recursive).then_some(feedback)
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
