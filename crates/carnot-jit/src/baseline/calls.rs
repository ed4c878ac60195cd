//! Calls, the arguments of the running one, and stepping an iterator.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::S32;
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Scale};
use carnot_bytecode::{Arguments, CallSite, FlagSite, Instruction, Read, Update, Write};
use carnot_vm::cache::{CallCache, CallState, seen};
use carnot_vm::{Closure, FrameHeader, Kind, Record, Value};

use super::{Compiler, slot};
use crate::convention::*;
use crate::stubs::Stub;

impl Compiler<'_> {
    /// For a construction, `this` is the new target.
    pub(super) fn call_function(
        &mut self,
        dst: Write,
        callee: Read,
        this: Option<Read>,
        arguments: Arguments,
        site: CallSite,
        constructs: bool,
    ) {
        self.load([(CALLEE, callee)]);
        self.check_callee(site, constructs);
        for (index, register) in arguments.iter().enumerate() {
            match ARGUMENTS.get(index) {
                Some(&target) => self.masm.load(W64, target, slot(register)),
                None => {
                    self.masm.store(W64, frame_slot(FRAME, self.feedback.frame_words() + 1 + index), slot(register))
                }
            }
        }
        match this {
            Some(Read(this)) => self.masm.load(W64, THIS, slot(this)),
            None => self.masm.mov_value(THIS, Value::UNDEFINED),
        }
        self.masm.mov(W32, COUNT, i32::from(arguments.count));
        self.masm.load(W64, RESULT, at(CALLEE, Closure::RECORD_OFFSET));
        self.masm.call_indirect(at(
            RESULT,
            if constructs { offset_of!(Record, construct_entry) } else { offset_of!(Record, entry) },
        ));
        self.after_call();
        self.store_result(dst);
    }

    fn check_callee(&mut self, site: CallSite, constructs: bool) {
        // SAFETY: the site comes from an instruction of this function.
        let (cache, state) = (self.site(site.0), unsafe { self.feedback.call(site) }.state.get());
        let fast = |this: &mut Self, slow| match state {
            CallState::Many if !constructs => {
                this.masm.branch_if_kind(CALLEE, Kind::FIRST_CALLABLE..=Kind::Closure, false, slow)
            }
            _ => this.masm.branch(W64, NotEqual, CALLEE, cache.plus(offset_of!(CallCache, callee) as i32), slow),
        };
        self.with_slow_path(fast, |this| {
            this.masm.mov(W64, A1, CALLEE);
            this.pass_site(A2, site.0);
            this.masm.mov(W32, A3, i32::from(constructs));
            this.call_stub(Stub::CheckCallee);
            this.masm.mov(W64, CALLEE, RESULT);
        });
        if self.vm.options.max_tier > carnot_vm::Tier::Baseline {
            self.masm.add_to_memory(S32, cache.plus(offset_of!(CallCache, count) as i32), 1);
        }
    }

    /// One of the actual arguments, or without an index their number.
    pub(super) fn get_argument(&mut self, instruction: &Instruction, dst: Write, arguments: Read, index: Option<Read>) {
        self.load([(A1, arguments), (A2, index.unwrap_or(arguments))]);
        let fast = |this: &mut Self, slow| {
            let masm = &mut this.masm;
            masm.branch_if_constant(A1, Value::EMPTY, false, slow);
            masm.load(S32, RESULT, count_slot(FRAME));
            if index.is_none() {
                return masm.box_int(RESULT, RESULT);
            }
            masm.branch_if_int(A2, false, slow);
            masm.branch(W32, AboveOrEqual, A2, RESULT, slow);
            masm.zero_extend(S32, A2, A2);
            masm.sub(W64, A2, A2, RESULT);
            masm.load(W64, RESULT, Address::indexed(FRAME, A2, Scale::X8, -(size_of::<FrameHeader>() as i32)));
        };
        self.with_slow_path(fast, |this| this.execute_for_result(instruction, dst));
        self.store_result(dst);
    }

    pub(super) fn step_iterator(
        &mut self,
        instruction: &Instruction,
        dst: Write,
        iterator: Read,
        Update(next): Update,
        site: FlagSite,
    ) {
        self.load([(A1, iterator), (A2, Read(next))]);
        let fast = |this: &mut Self, (), slow| {
            this.masm.branch_if_int(A2, false, slow);
            this.masm.load_dense(slow);
            this.masm.branch(W64, Equal, RESULT, 0, slow);
            this.masm.add(W64, A2, A2, 1);
            this.masm.store(W64, slot(next), A2);
        };
        let is_array = (self.flags(site) & seen::ARRAY != 0).then_some(());
        self.specialized(is_array, fast, |this| this.execute_for_result(instruction, dst));
        self.store_result(dst);
    }
}
