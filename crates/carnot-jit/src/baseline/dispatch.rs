//! One template for each instruction.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::S8;
use carnot_asm::Width::{W32, W64};
use carnot_asm::{FloatRegister, Label, NegativeZero, Register};
use carnot_bytecode::{Count, Instruction, Read, Slot, TableId, Test, Write};
use carnot_vm::cache::{GlobalCache, seen};
use carnot_vm::operations::{BinaryOperator as B, UnaryOperator as U};
use carnot_vm::{CellState, Closure, PropertyCell, Scope, Value, offsets};

use super::arithmetic::Rhs::{Int, Register as Reg};
use super::{Compiler, slot};
use crate::convention::*;
use crate::operations::{Helper, Operation};

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        use Instruction as I;
        match *instruction {
            I::Move { dst, src } => {
                self.load([(RESULT, src)]);
                self.store_result(dst);
            }
            I::LoadUndefined { dst } => self.load_constant(dst, Value::UNDEFINED),
            I::LoadNull { dst } => self.load_constant(dst, Value::NULL),
            I::LoadBoolean { dst, value } => self.load_constant(dst, value.into()),
            I::LoadEmpty { dst } => self.load_constant(dst, Value::EMPTY),
            I::LoadInt { dst, value } => self.load_constant(dst, Value::int(value.0)),
            I::LoadConstant { dst, constant } => self.load_constant(dst, self.constant(constant)),
            I::LoadCallee { dst } | I::LoadScope { dst } => {
                self.masm.load(W64, RESULT, callee_slot(FRAME));
                if matches!(instruction, I::LoadScope { .. }) {
                    self.masm.load(W64, RESULT, at(RESULT, offset_of!(Closure, scope)));
                }
                self.store_result(dst);
            }
            I::TakeNewTarget { dst } => {
                self.masm.load(W64, RESULT, at(VM, offsets::NEW_TARGET));
                self.masm.store_immediate(at(VM, offsets::NEW_TARGET), Value::UNDEFINED.bits());
                self.store_result(dst);
            }
            I::CoerceThis { this } => self.execute_unless(instruction, Read(this.0), Test::Object, true),
            I::CheckInitialized { value, .. } => self.execute_unless(instruction, value, Test::Empty, false),
            I::GetArgumentCount { dst, arguments } => self.get_argument(instruction, dst, arguments, None),
            I::GetArgument { dst, arguments, index, .. } => {
                self.get_argument(instruction, dst, Read(arguments.0), Some(index))
            }

            I::NewScope { dst, parent, layout } => self.new_scope(dst, parent, layout),
            I::GetScoped { dst, scope, depth, slot } => {
                self.load([(RESULT, scope)]);
                let slot = self.scope_slot(RESULT, depth, slot);
                self.masm.load(W64, RESULT, slot);
                self.store_result(dst);
            }
            I::InitScoped { scope, slot, value } => self.set_scoped(scope, Count(0), slot, value, None),
            I::SetScoped { scope, depth, slot, value, site } => self.set_scoped(scope, depth, slot, value, Some(site)),
            I::GetGlobal { dst, site, for_typeof } => self.get_global(dst, site.0, for_typeof),
            I::SetGlobal { site, value, strict } => self.set_global(site.0, value, strict),

            I::Add { dst, lhs, rhs, site } => self.binary(B::Add, dst, lhs, Reg(rhs), site),
            I::Subtract { dst, lhs, rhs, site } => self.binary(B::Subtract, dst, lhs, Reg(rhs), site),
            I::Multiply { dst, lhs, rhs, site } => self.binary(B::Multiply, dst, lhs, Reg(rhs), site),
            I::Divide { dst, lhs, rhs, site } => self.binary(B::Divide, dst, lhs, Reg(rhs), site),
            I::Remainder { dst, lhs, rhs, site } => self.binary(B::Remainder, dst, lhs, Reg(rhs), site),
            I::Exponentiate { dst, lhs, rhs, site } => self.binary(B::Exponentiate, dst, lhs, Reg(rhs), site),
            I::BitAnd { dst, lhs, rhs, site } => self.binary(B::BitAnd, dst, lhs, Reg(rhs), site),
            I::BitOr { dst, lhs, rhs, site } => self.binary(B::BitOr, dst, lhs, Reg(rhs), site),
            I::BitXor { dst, lhs, rhs, site } => self.binary(B::BitXor, dst, lhs, Reg(rhs), site),
            I::ShiftLeft { dst, lhs, rhs, site } => self.binary(B::ShiftLeft, dst, lhs, Reg(rhs), site),
            I::ShiftRight { dst, lhs, rhs, site } => self.binary(B::ShiftRight, dst, lhs, Reg(rhs), site),
            I::ShiftRightUnsigned { dst, lhs, rhs, site } => {
                self.binary(B::ShiftRightUnsigned, dst, lhs, Reg(rhs), site)
            }
            I::AddInt { dst, lhs, rhs, site } => self.binary(B::Add, dst, lhs, Int(rhs.0), site),
            I::SubtractInt { dst, lhs, rhs, site } => self.binary(B::Subtract, dst, lhs, Int(rhs.0), site),
            I::MultiplyInt { dst, lhs, rhs, site } => self.binary(B::Multiply, dst, lhs, Int(rhs.0), site),
            I::BitAndInt { dst, lhs, rhs, site } => self.binary(B::BitAnd, dst, lhs, Int(rhs.0), site),
            I::BitOrInt { dst, lhs, rhs, site } => self.binary(B::BitOr, dst, lhs, Int(rhs.0), site),
            I::ShiftLeftInt { dst, lhs, rhs, site } => self.binary(B::ShiftLeft, dst, lhs, Int(rhs.0), site),
            I::ShiftRightInt { dst, lhs, rhs, site } => self.binary(B::ShiftRight, dst, lhs, Int(rhs.0), site),
            I::ShiftRightUnsignedInt { dst, lhs, rhs, site } => {
                self.binary(B::ShiftRightUnsigned, dst, lhs, Int(rhs.0), site)
            }
            I::Increment { dst, src, site } => self.unary(U::Increment, dst, src, site),
            I::Decrement { dst, src, site } => self.unary(U::Decrement, dst, src, site),
            I::Negate { dst, src, site } => self.unary(U::Negate, dst, src, site),
            I::BitNot { dst, src, site } => self.unary(U::BitNot, dst, src, site),
            I::ToNumber { dst, src, site } => self.unary(U::ToNumber, dst, src, site),
            I::ToNumeric { dst, src, site } => self.unary(U::ToNumeric, dst, src, site),
            I::ToString { dst, src, site } => self.unary(U::ToString, dst, src, site),
            I::ToKey { dst, src } => {
                self.load([(A1, src), (RESULT, src)]);
                self.with_slow_path(
                    |this, slow| this.masm.branch_if_passes(A1, Test::Object, A0, true, slow),
                    |this| this.call(Operation::ToKey),
                );
                self.store_result(dst);
            }
            I::Not { dst, src } => self.boolean(dst, |this, no| this.jump_if_truthy(src, true, no)),
            I::Is { dst, test, when, src } => self.boolean(dst, |this, no| this.jump_if_passes(src, test, !when, no)),
            I::Compare { dst, comparison, lhs, rhs, site } => {
                self.boolean(dst, |this, no| this.jump_if_compare(comparison.negated(), lhs, Reg(rhs), site, no))
            }
            I::TypeOf { dst, src } => {
                self.load([(A0, src)]);
                self.masm.call_helper(Helper::TypeOf, Some(RESULT), |_| {});
                self.store_result(dst);
            }
            I::InstanceOf { dst, value, constructor, site } => {
                self.binary_operation(Operation::InstanceOf, dst, value, constructor, site.0)
            }
            I::In { dst, key, object, site } => self.binary_operation(Operation::In, dst, object, key, site.0),

            I::Jump { target } => {
                let target = self.target(target);
                self.masm.jump(target);
            }
            I::Tick { is_entry, .. } => self.tick(is_entry),
            I::Loop { target } => self.back_edge(target),
            I::JumpIfTrue { condition, target } => self.jump_if_truthy(condition, true, self.target(target)),
            I::JumpIfFalse { condition, target } => self.jump_if_truthy(condition, false, self.target(target)),
            I::JumpIfIs { test, when, src, target } => self.jump_if_passes(src, test, when, self.target(target)),
            I::JumpIfCompare { comparison, lhs, rhs, target, site } => {
                self.jump_if_compare(comparison, lhs, Reg(rhs), site, self.target(target))
            }
            I::JumpIfCompareInt { comparison, lhs, rhs, target, site } => {
                self.jump_if_compare(comparison, lhs, Int(rhs.0), site, self.target(target))
            }
            I::Switch { value, table } => self.switch(value, table),
            I::Return { value } => {
                self.load([(RESULT, value)]);
                self.leave();
            }
            I::Throw { value } => {
                self.load([(A1, value)]);
                self.call(Operation::Throw);
            }
            I::Suspend { .. } => self.suspend(instruction),

            I::GetNamed { dst, object, site } => self.get_named(dst, object, site),
            I::SetNamed { object, value, site } => self.set_named(object, value, site, false),
            I::DefineNamed { object, value, site } => self.set_named(object, value, site, true),
            I::GetKeyed { dst, object, key, site } => self.get_keyed(dst, object, key, site),
            I::SetKeyed { object, key, value, site } => self.set_keyed(object, key, value, site),
            I::GetPrivate { dst, object, key, site } => self.get_private(instruction, dst, object, key, site),
            I::SetPrivate { object, key, value, site } | I::DefinePrivate { object, key, value, site } => {
                self.set_private(instruction, object, key, value, site)
            }

            I::NewObject { dst, values, site, .. } => self.new_object(instruction, dst, values, site),
            I::NewArray { dst, values, .. } => self.new_array(instruction, dst, values),
            I::NewClosure { dst, scope, function } => self.new_closure(dst, scope, function),

            I::Call { dst, callee, arguments, site } => self.call_function(dst, callee, None, arguments, site, false),
            I::CallMethod { dst, callee, this, arguments, site } => {
                self.call_function(dst, callee, Some(this), arguments, site, false)
            }
            I::Construct { dst, callee, new_target, arguments, site } => {
                self.call_function(dst, callee, Some(new_target), arguments, site, true)
            }
            I::StepIterator { dst, iterator, next, site } => self.step_iterator(instruction, dst, iterator, next, site),

            I::CreateArguments { .. }
            | I::CreateRest { .. }
            | I::ApplyArguments { .. }
            | I::CloneScope { .. }
            | I::InitGlobal { .. }
            | I::DefineKeyed { .. }
            | I::GetSuper { .. }
            | I::GetPrototype { .. }
            | I::NewConstantArray { .. }
            | I::AppendElements { .. }
            | I::NewRegExp { .. }
            | I::CallSpread { .. }
            | I::ConstructSpread { .. }
            | I::CallRuntime { .. }
            | I::OpenIterator { .. }
            | I::CloseIterator { .. }
            | I::EnumerateKeys { .. }
            | I::NextKey { .. } => self.call_with_frame(Operation::Execute, instruction),
        }
    }

    pub(super) fn constant(&self, id: carnot_bytecode::ConstantId) -> Value {
        self.feedback.constant_slot(id).get().expect("the constant is linked from the start")
    }

    fn tick(&mut self, is_entry: bool) {
        let Some(flag) = self.vm.recorder().map(|recorder| recorder.flag().as_ptr().expose_provenance()) else {
            return;
        };
        self.with_slow_path(
            |this, slow| {
                this.masm.mov_immediate(A1, flag as u64);
                this.masm.branch(S8, NotEqual, at(A1, 0), 0, slow);
            },
            |this| {
                this.masm.mov(W32, A1, carnot_vm::Tier::Baseline as i32);
                this.masm.mov(W32, A2, i32::from(is_entry));
                this.call(Operation::Sample);
            },
        );
    }

    fn load_constant(&mut self, dst: Write, value: Value) {
        self.masm.mov_value(RESULT, value);
        self.store_result(dst);
    }

    /// Hands the instruction to the VM, unless the answer to a test of `value` is `expected`.
    fn execute_unless(&mut self, instruction: &Instruction, value: Read, test: Test, expected: bool) {
        self.with_slow_path(
            |this, slow| this.jump_if_passes(value, test, !expected, slow),
            |this| this.call_with_frame(Operation::Execute, instruction),
        );
    }

    /// Writes `true`, unless `test` jumps to the label that it is given.
    fn boolean(&mut self, dst: Write, test: impl FnOnce(&mut Self, Label)) {
        let (no, done) = (self.masm.label(), self.masm.near_label());
        test(self, no);
        self.masm.mov_value(RESULT, Value::TRUE);
        self.masm.jump(done);
        self.masm.bind(no);
        self.masm.mov_value(RESULT, Value::FALSE);
        self.masm.bind(done);
        self.store_result(dst);
    }

    fn jump_if_truthy(&mut self, value: Read, when: bool, target: Label) {
        self.load([(RESULT, value)]);
        self.masm.branch_if_truthy(RESULT, A0, when, target);
        self.in_result = Some(value.0);
    }

    fn jump_if_passes(&mut self, value: Read, test: Test, when: bool, target: Label) {
        self.load([(RESULT, value)]);
        self.masm.branch_if_passes(RESULT, test, A0, when, target);
        self.in_result = Some(value.0);
    }

    fn binary_operation(&mut self, operation: Operation, dst: Write, first: Read, second: Read, site: u32) {
        self.load([(A1, first), (A2, second)]);
        self.pass_site(A3, site);
        self.call(operation);
        self.store_result(dst);
    }

    fn switch(&mut self, value: Read, TableId(table): TableId) {
        let table = &self.code.jump_tables[table as usize];
        let (targets, other, double): (Vec<_>, _, _) =
            (table.targets.iter().map(|target| self.labels[target]).collect(), self.masm.label(), self.masm.label());
        self.load([(RESULT, value)]);
        self.masm.branch_if_int(RESULT, false, double);
        self.masm.rejoining(double, |masm| {
            masm.unbox_number(FloatRegister::RETURN, RESULT, A0, other);
            masm.double_to_int32(RESULT, FloatRegister::RETURN, NegativeZero::Accept, other);
        });
        self.masm.sub(W32, RESULT, RESULT, table.first_value);
        self.masm.branch(W32, AboveOrEqual, RESULT, targets.len() as i32, other);
        self.masm.jump_table(RESULT, &targets);
        self.masm.bind(other);
    }

    /// Walks `scope` up to the one with the slot.
    fn scope_slot(&mut self, scope: Register, Count(depth): Count, Slot(slot): Slot) -> carnot_asm::Address {
        (0..depth).for_each(|_| self.masm.load(W64, scope, at(scope, offset_of!(Scope, parent))));
        at(scope, size_of::<Scope>() + slot as usize * 8)
    }

    fn set_scoped(
        &mut self,
        scope: Read,
        depth: Count,
        index: Slot,
        value: Read,
        site: Option<carnot_bytecode::FlagSite>,
    ) {
        self.load([(A1, scope), (A3, value)]);
        let slot = self.scope_slot(A1, depth, index);
        let Some(site) = site.filter(|&site| self.flags(site) != seen::MUTABLE) else {
            return self.masm.store_field(A1, slot, A3);
        };
        self.with_slow_path(
            |this, slow| {
                let flags = this.site(site.0);
                this.masm.branch(S8, Equal, flags, 0, slow);
                this.masm.store_field(A1, slot, A3);
            },
            |this| {
                this.masm.mov_immediate(A2, index.0.into());
                this.pass_site(A4, site.0);
                this.call(Operation::SetScoped);
            },
        );
    }

    fn pass_global(&mut self, site: u32) {
        self.pass_site(A1, site);
        self.masm.mov_value(A2, self.feedback.record.get().unit().into());
    }

    fn get_global(&mut self, dst: Write, site: u32, for_typeof: bool) {
        let cell = self.site(site).plus(offset_of!(GlobalCache, cell) as i32);
        self.with_slow_path(
            |this, slow| {
                this.masm.load(W64, RESULT, cell);
                this.masm.load(W64, RESULT, at(RESULT, offset_of!(PropertyCell, value)));
                this.masm.branch_if_constant(RESULT, Value::EMPTY, true, slow);
            },
            |this| {
                this.pass_global(site);
                this.masm.mov(W32, A3, i32::from(for_typeof));
                this.call(Operation::GetGlobal);
            },
        );
        self.store_result(dst);
    }

    fn set_global(&mut self, site: u32, value: Read, strict: bool) {
        let cell = self.site(site).plus(offset_of!(GlobalCache, cell) as i32);
        self.load([(A3, value)]);
        self.with_slow_path(
            |this, slow| {
                this.masm.load(W64, RESULT, cell);
                this.masm.branch(S8, NotEqual, at(RESULT, DETAIL), CellState::Direct as i32, slow);
                this.masm.store_field(RESULT, at(RESULT, offset_of!(PropertyCell, value)), A3);
            },
            |this| {
                this.pass_global(site);
                this.masm.mov(W32, A4, i32::from(strict));
                this.call(Operation::SetGlobal);
            },
        );
    }

    /// Runs the instruction in the VM, and fetches its result from the frame.
    pub(super) fn execute_for_result(&mut self, instruction: &Instruction, Write(dst): Write) {
        self.call_with_frame(Operation::Execute, instruction);
        self.masm.load(W64, RESULT, slot(dst));
    }
}
