//! Entering and leaving the code, and calls.

use carnot_asm::Condition::*;
use carnot_asm::Size::S32;
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Label, Register, Scale, Section};
use carnot_ir::{Call, Convention, OnThrow};
use carnot_vm::{Closure, FrameHeader, Value, offsets};

use super::{Generator, Operands, Source, constraints};
use crate::convention::*;
use crate::operations::Operation;
use crate::optimizer::ORIGINAL_RETURN;
use crate::stubs::Stub;

/// From the start of a call to the frame of a function that keeps its arguments, besides those.
const KEPT_BYTES: i32 = (1 + FrameHeader::WORDS as i32) * 8;

impl Generator<'_> {
    /// Leaves in `FRAME` the frame to resume, or else where the call lies on the JavaScript stack.
    pub(super) fn prologue(&mut self, frame_size: u32) {
        let [full, hot] = [(); 2].map(|()| self.masm.label());
        if let Some(rise) = self.entry.rise {
            self.masm.mov_immediate(RESULT, rise.budget as u64);
            self.masm.count_down(at(RESULT, 0), carnot_vm::cache::Feedback::CALL_COST, hot);
            self.masm.detour(hot, |masm| masm.jump_absolute(rise.baseline));
        }
        self.masm.enter_frame();
        self.masm.reserve_stack(frame_size);
        self.masm.store_immediate(OWNER, self.entry.code as u64);
        if self.entry.is_resumption {
            self.save_start_of_frame();
        } else {
            self.receive_arguments(full);
        }
        self.poll_to(full);
    }

    fn save_start_of_frame(&mut self) {
        self.masm.mov(W64, RESULT, FRAME);
        if self.entry.keeps_arguments {
            self.masm.load(S32, RESULT, count_slot(FRAME));
            self.masm.negate(W64, RESULT, RESULT);
            self.masm.load_address(RESULT, Address::indexed(FRAME, RESULT, Scale::X8, -KEPT_BYTES));
        }
        self.masm.store(W64, SAVED_FRAME, RESULT);
    }

    fn receive_arguments(&mut self, full: Label) {
        let (masm, parameters) = (&mut self.masm, self.entry.parameters);
        if parameters > ARGUMENTS.len() || self.entry.keeps_arguments {
            masm.load(W64, FRAME, at(VM, offsets::TOP));
        }
        if self.entry.keeps_arguments {
            masm.spill_call(FRAME, ARGUMENTS.len());
            masm.store(W64, SAVED_FRAME, FRAME);
            masm.load_address(RESULT, Address::indexed(FRAME, COUNT, Scale::X8, KEPT_BYTES));
            masm.store(W64, at(VM, offsets::TOP), RESULT);
            masm.branch(W64, Above, FRAME, at(VM, offsets::TOP_LIMIT), full);
        }
        if parameters == 0 {
            return;
        }
        let missing = masm.label();
        masm.branch(W32, Below, COUNT, parameters as i32, missing);
        masm.rejoining(missing, |masm| {
            masm.mov_value(RESULT, Value::UNDEFINED);
            for (index, register) in (0..).zip(ARGUMENTS).take(parameters) {
                masm.select(W32, Above, register, (COUNT, index), (register, RESULT));
            }
            if parameters > ARGUMENTS.len() {
                masm.pad_parameters(FRAME, parameters, RESULT);
            }
        });
    }

    /// No interrupt lets the code go on, so no register needs saving.
    pub(super) fn poll_to(&mut self, interrupted: Label) {
        let leave = self.leave;
        self.masm.poll(interrupted);
        self.masm.detour(interrupted, |masm| {
            masm.call_operation(Operation::Interrupt);
            masm.jump(leave);
        });
    }

    pub(super) fn leave(&mut self) {
        if self.entry.restores_top() {
            self.masm.store(W64, at(VM, offsets::TOP), SAVED_FRAME);
        }
        self.masm.leave_frame();
        self.masm.ret();
    }

    pub(super) fn epilogue(&mut self) {
        self.masm.switch_section(Section::Cold);
        self.masm.bind(self.leave);
        self.leave();
        for (label, exit) in std::mem::take(&mut self.guards) {
            self.masm.bind(label);
            self.leave_through(exit);
        }
    }

    pub(super) fn call(&mut self, call: Call, operands: &Operands) {
        for (&input, &location) in operands.inputs.iter().zip(constraints::call_inputs(call.convention)) {
            if matches!(input, Source::Constant(_)) {
                self.transfer(input, location.into());
            }
        }
        match call.convention {
            Convention::JavaScript { count, indirect } => {
                self.masm.mov(W32, COUNT, i32::from(count));
                if indirect {
                    self.masm.load(W64, RESULT, at(CALLEE, Closure::RECORD_OFFSET))
                } else {
                    self.masm.mov_immediate(RESULT, call.target as u64)
                }
                self.masm.call_indirect(at(RESULT, if indirect { call.target } else { 0 }));
            }
            Convention::Query => {
                self.masm.mov(W64, C_FIRST, VM);
                self.masm.call_absolute(call.target);
            }
            Convention::Math | Convention::Sample | Convention::Simple | Convention::Grow | Convention::Operation => {
                self.masm.call_absolute(call.target)
            }
        }
        if self.graph[operands.node].exit.is_some() {
            self.exits.push((self.masm.position(), self.exit_of(operands)));
        }
        self.check_throw(call.on_throw);
    }

    fn check_throw(&mut self, on_throw: OnThrow) {
        match on_throw {
            OnThrow::Continue => {}
            OnThrow::Return => self.masm.branch_if_thrown(self.leave),
            OnThrow::Deoptimize => {
                let (returned, thrown, stub) =
                    (self.masm.here(), self.masm.label(), self.masm.targets.stub(Stub::DeoptimizeOnReturn));
                self.masm.branch_if_thrown(thrown);
                self.masm.detour(thrown, |masm| {
                    masm.load_label_address(A0, returned);
                    masm.store(W64, Address::new(Register::FRAME, ORIGINAL_RETURN), A0);
                    masm.jump_absolute(stub);
                });
            }
        }
    }
}
