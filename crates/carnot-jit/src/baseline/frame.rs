//! Entering and leaving a function, loops, and exceptions.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S32};
use carnot_asm::Width::W64;
use carnot_asm::{Address, Label, Scale};
use carnot_bytecode::Instruction;
use carnot_vm::cache::Feedback;
use carnot_vm::{FrameHeader, Tier, Value, offsets};

use super::{Compiler, slot};
use crate::convention::*;
use crate::operations::Operation;
use crate::tiering::AT_ENTRY;

/// From the start of a call to the frame of a function that keeps its arguments, besides those.
const KEPT_BYTES: i32 = (1 + FrameHeader::WORDS as i32) * 8;

impl Compiler<'_> {
    pub(super) fn prologue(&mut self) {
        let parameters = usize::from(self.code.parameter_count);
        self.masm.enter_frame();
        self.masm.load(W64, FRAME, at(VM, offsets::TOP));
        self.masm.mov_immediate(FEEDBACK, self.feedback.address() as u64);
        if self.code.keeps_arguments {
            self.move_above_arguments(parameters);
        }
        self.masm.push_pair(FRAME, FEEDBACK);
        self.masm.spill_call(FRAME, parameters);
        if parameters > 0 {
            let missing = self.masm.label();
            self.masm.branch(W64, Below, COUNT, parameters as i32, missing);
            self.masm.rejoining(missing, |masm| masm.pad_parameters(FRAME, parameters, RESULT));
        }
        if Feedback::is_coroutine(self.feedback.kind) {
            (1 + parameters..self.code.register_count.into())
                .for_each(|index| self.masm.store_immediate(frame_slot(FRAME, index), Value::UNDEFINED.bits()));
        }
        self.masm.load_address(RESULT, frame_slot(FRAME, self.feedback.frame_words()));
        self.masm.store(W64, at(VM, offsets::TOP), RESULT);
        let full = self.masm.label();
        self.masm.branch(W64, Above, FRAME, at(VM, offsets::TOP_LIMIT), full);
        self.poll(full, self.exit);
        if self.may_tier_up() {
            self.masm.store(S8, at(FEEDBACK, offset_of!(Feedback, was_entered)), 1);
            let spent = self.spend(Feedback::CALL_COST);
            let back = self.masm.here();
            self.tier_up(spent, AT_ENTRY, back);
        }
    }

    fn move_above_arguments(&mut self, parameters: usize) {
        self.masm.spill_call(FRAME, ARGUMENTS.len());
        self.masm.mov(W64, SPARE, FRAME);
        self.masm.load_address(FRAME, Address::indexed(FRAME, COUNT, Scale::X8, KEPT_BYTES));
        self.masm.store(S32, count_slot(FRAME), COUNT);
        // Only parameters past the fourth are still to be copied; the others are in registers.
        let passed = self.masm.label();
        if parameters > ARGUMENTS.len() {
            self.masm.mov(W64, RESULT, parameters as i32);
            self.masm.select(W64, Below, RESULT, (COUNT, RESULT), (COUNT, RESULT));
            let again = self.masm.here();
            self.masm.branch(W64, BelowOrEqual, RESULT, ARGUMENTS.len() as i32, passed);
            self.masm.store(
                W64,
                Address::indexed(FRAME, RESULT, Scale::X8, 0),
                Address::indexed(SPARE, RESULT, Scale::X8, 0),
            );
            self.masm.sub(W64, RESULT, RESULT, 1);
            self.masm.jump(again);
        }
        self.masm.bind(passed);
    }

    pub(super) fn epilogue(&mut self) {
        self.masm.bind(self.exit);
        self.leave();
        for (handler, catch) in self.code.handlers.iter().zip(self.catches.clone()) {
            self.masm.bind(catch);
            self.masm.load(W64, A0, at(VM, offsets::EXCEPTION));
            self.masm.branch_if_constant(A0, Value::EMPTY, true, self.exit);
            self.masm.store(S8, at(FEEDBACK, offset_of!(Feedback, has_caught)), 1);
            self.masm.store(W64, slot(handler.exception), A0);
            self.masm.jump(self.labels[&handler.target]);
        }
    }

    /// Returns `RESULT`.
    pub(super) fn leave(&mut self) {
        if self.code.keeps_arguments {
            self.masm.load(S32, A0, count_slot(FRAME));
            self.masm.negate(W64, A0, A0);
            self.masm.load_address(FRAME, Address::indexed(FRAME, A0, Scale::X8, -KEPT_BYTES));
        }
        self.masm.store(W64, at(VM, offsets::TOP), FRAME);
        self.masm.leave_frame();
        self.masm.ret();
    }

    fn poll(&mut self, interrupted: Label, catch: Label) {
        self.masm.poll(interrupted);
        let detour = self.masm.begin_detour(interrupted);
        self.masm.call_operation(Operation::Interrupt);
        self.note_return_address();
        self.masm.jump(catch);
        self.masm.end_detour(detour);
    }

    fn may_tier_up(&self) -> bool {
        self.vm.options.max_tier > Tier::Baseline
    }

    /// Returns the label that is jumped to once the budget is spent.
    fn spend(&mut self, cost: i32) -> Label {
        let spent = self.masm.label();
        self.masm.count_down(at(FEEDBACK, offset_of!(Feedback, budget)), cost, spent);
        spent
    }

    /// Asks for optimized code that starts at `offset`, and leaves this frame for it if there is some.
    fn tier_up(&mut self, spent: Label, offset: u32, back: Label) {
        let detour = self.masm.begin_detour(spent);
        self.masm.mov(W64, A1, FEEDBACK);
        self.masm.mov(W64, A2, FRAME);
        self.masm.mov_immediate(A3, offset.into());
        self.masm.call_operation(Operation::TierUp);
        self.note_return_address();
        self.masm.branch_if_constant(RESULT, Value::UNDEFINED, true, back);
        self.masm.leave_frame();
        self.masm.jump_indirect(RESULT);
        self.masm.end_detour(detour);
    }

    pub(super) fn back_edge(&mut self, target: carnot_bytecode::Label) {
        let (header, header_offset) = (self.target(target), self.offset.wrapping_add_signed(target.0));
        let interrupted = self.masm.label();
        self.poll(interrupted, self.catch());
        let spent = self.may_tier_up().then(|| self.spend(Feedback::LOOP_COST));
        self.masm.jump(header);
        spent.into_iter().for_each(|spent| self.tier_up(spent, header_offset, header));
        self.add_resumption(header_offset, header);
    }

    pub(super) fn suspend(&mut self, instruction: &Instruction) {
        self.masm.mov(W64, A1, FRAME);
        self.masm.mov_immediate(A2, std::ptr::from_ref(instruction).expose_provenance() as u64);
        self.masm.mov_immediate(A3, self.offset.into());
        self.masm.call_operation(Operation::Suspend);
        self.note_return_address();
        self.leave();
        let resumed = self.masm.here();
        self.add_resumption(self.offset + instruction.size() as u32, resumed);
    }

    /// Makes an entry that gives a frame which exists already its native frame.
    fn add_resumption(&mut self, offset: u32, target: Label) {
        let entry = self.masm.label();
        self.masm.detour(entry, |masm| {
            masm.enter_frame();
            masm.push_pair(FRAME, FEEDBACK);
            masm.jump(target);
        });
        self.resumptions.push((offset, entry));
    }

    /// Restores the registers that a JavaScript call does not preserve.
    pub(super) fn after_call(&mut self) {
        self.note_return_address();
        self.masm.load(W64, FRAME, SAVED_FRAME);
        self.masm.load(W64, FEEDBACK, OWNER);
        let catch = self.catch();
        self.masm.branch_if_thrown(catch);
    }
}
