//! Operators and comparisons. The left operand is in `A1` and the right one in `A2`.

use carnot_asm::Condition::{self, *};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{FloatCondition, FloatRegister, Label, Operand};
use carnot_bytecode::{Comparison, FlagSite, Read, Write};
use carnot_vm::cache::seen;
use carnot_vm::operations::{BinaryOperator, UnaryOperator};
use carnot_vm::{Kind, Value};

use super::Compiler;
use crate::convention::*;
use crate::operations::Operation;

const LEFT: FloatRegister = FloatRegister::ARGUMENTS[0];
const RIGHT: FloatRegister = FloatRegister::ARGUMENTS[1];

#[derive(Clone, Copy)]
pub enum Rhs {
    Register(Read),
    Int(i32),
}

/// The conditions under which a comparison holds for two integers, and for two doubles.
pub fn conditions(comparison: Comparison) -> (Condition, FloatCondition) {
    match comparison {
        Comparison::Less => (Less, FloatCondition::Less),
        Comparison::LessOrEqual => (LessOrEqual, FloatCondition::LessOrEqual),
        Comparison::Greater => (Greater, FloatCondition::Greater),
        Comparison::GreaterOrEqual => (GreaterOrEqual, FloatCondition::GreaterOrEqual),
        Comparison::Equal | Comparison::StrictEqual => (Equal, FloatCondition::Equal),
        negated => {
            let (integers, doubles) = conditions(negated.negated());
            (integers.negate(), doubles.negate())
        }
    }
}

impl Compiler<'_> {
    pub(super) fn flags(&self, site: FlagSite) -> u8 {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback.flags(site) }.get()
    }

    fn load_operands(&mut self, lhs: Read, rhs: Rhs) -> Operand {
        match rhs {
            Rhs::Register(rhs) => {
                self.load([(A1, lhs), (A2, rhs)]);
                A2.into()
            }
            Rhs::Int(value) => {
                self.load([(A1, lhs)]);
                value.into()
            }
        }
    }

    fn require_ints(&mut self, right: Operand, otherwise: Label) {
        if right == A2.into() {
            self.masm.and(W64, RESULT, A1, A2);
        }
        self.masm.branch_if_int(if right == A2.into() { RESULT } else { A1 }, false, otherwise);
    }

    fn box_immediate(&mut self, right: Operand) {
        if let Operand::Immediate(value) = right {
            self.masm.mov_value(A2, Value::int(value));
        }
    }

    fn unbox_both(&mut self, otherwise: Label) {
        self.masm.unbox_number(LEFT, A1, RESULT, otherwise);
        self.masm.unbox_number(RIGHT, A2, RESULT, otherwise);
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, dst: Write, lhs: Read, rhs: Rhs, site: FlagSite) {
        let (right, flags) = (self.load_operands(lhs, rhs), self.flags(site));
        let has_int_path = operator != BinaryOperator::Exponentiate && flags & seen::STRING == 0;
        let fast = |this: &mut Self, (), slow| {
            this.require_ints(right, slow);
            this.int_operation(operator, right, slow);
            this.masm.box_int(RESULT, RESULT);
        };
        self.specialized(has_int_path.then_some(()), fast, |this| {
            let (generic, done) = (this.masm.label(), this.masm.label());
            this.box_immediate(right);
            if flags & (seen::DOUBLE | seen::OVERFLOW) != 0 && this.double_operation(operator, flags, generic) {
                this.masm.jump(done);
            }
            this.masm.bind(generic);
            this.pass_site(A3, site.0);
            if operator != BinaryOperator::Add {
                this.masm.mov(W32, A4, operator as i32);
            }
            this.call(if operator == BinaryOperator::Add { Operation::Add } else { Operation::Binary });
            this.masm.bind(done);
        });
        self.store_result(dst);
    }

    /// Leaves the operands as they are if it jumps to `slow`.
    fn int_operation(&mut self, operator: BinaryOperator, right: Operand, slow: Label) {
        let masm = &mut self.masm;
        match operator {
            BinaryOperator::Add => masm.add_checked(W32, RESULT, A1, right, slow),
            BinaryOperator::Subtract => masm.sub_checked(W32, RESULT, A1, right, slow),
            BinaryOperator::Multiply => {
                let nonzero = masm.near_label();
                masm.mul_checked(W32, RESULT, A1, right, slow);
                masm.branch(W32, NotEqual, RESULT, 0, nonzero);
                masm.or(W32, A0, A1, right);
                masm.branch(W32, Less, A0, 0, slow);
                masm.bind(nonzero);
            }
            BinaryOperator::Remainder | BinaryOperator::Divide => {
                masm.branch(W32, Less, A1, 0, slow);
                masm.mov(W64, A3, right);
                masm.branch(W32, LessOrEqual, A3, 0, slow);
                masm.remainder_unsigned(W32, A0, A1, A3);
                masm.mov(W64, A2, A3);
                if operator == BinaryOperator::Divide {
                    masm.branch(W32, NotEqual, A0, 0, slow);
                    masm.divide_unsigned(W32, A0, A1, A3);
                }
                masm.mov(W32, RESULT, A0);
            }
            BinaryOperator::Exponentiate => masm.jump(slow),
            BinaryOperator::BitAnd => masm.and(W32, RESULT, A1, right),
            BinaryOperator::BitOr => masm.or(W32, RESULT, A1, right),
            BinaryOperator::BitXor => masm.xor(W32, RESULT, A1, right),
            BinaryOperator::ShiftLeft => masm.shift_left(W32, RESULT, A1, right),
            BinaryOperator::ShiftRight => masm.shift_right_signed(W32, RESULT, A1, right),
            BinaryOperator::ShiftRightUnsigned => {
                masm.shift_right_unsigned(W32, RESULT, A1, right);
                masm.branch(W32, Less, RESULT, 0, slow);
            }
        }
    }

    /// Emits the path for numbers that are not both int32 with an int32 result, if the operator has one.
    fn double_operation(&mut self, operator: BinaryOperator, flags: u8, generic: Label) -> bool {
        let operate = match operator {
            BinaryOperator::Add => carnot_asm::Assembler::add_double,
            BinaryOperator::Subtract => carnot_asm::Assembler::sub_double,
            BinaryOperator::Multiply => carnot_asm::Assembler::mul_double,
            BinaryOperator::Divide => carnot_asm::Assembler::divide_double,
            BinaryOperator::Remainder | BinaryOperator::Exponentiate => return false,
            _ => return self.truncating_operation(operator, flags, generic),
        };
        self.unbox_both(generic);
        operate(&mut self.masm, LEFT, LEFT, RIGHT);
        if operator == BinaryOperator::Divide {
            self.masm.box_number(RESULT, LEFT)
        } else {
            self.masm.box_double(RESULT, LEFT)
        }
        true
    }

    fn truncating_operation(&mut self, operator: BinaryOperator, flags: u8, generic: Label) -> bool {
        if operator == BinaryOperator::ShiftRightUnsigned && flags & seen::OVERFLOW == 0 {
            return false;
        }
        self.masm.truncate_value(A3, A2, LEFT, generic);
        self.masm.truncate_value(A4, A1, LEFT, generic);
        if operator == BinaryOperator::ShiftRightUnsigned {
            self.masm.shift_right_unsigned(W32, A4, A4, A3);
            self.masm.box_wide(RESULT, A4, LEFT);
        } else {
            self.masm.mov(W64, A1, A4);
            self.int_operation(operator, A3.into(), generic);
            self.masm.box_int(RESULT, RESULT);
        }
        true
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, dst: Write, src: Read, site: FlagSite) {
        self.load([(A1, src)]);
        let flags = self.flags(site);
        let fast = |this: &mut Self, slow| {
            let masm = &mut this.masm;
            match operator {
                UnaryOperator::ToString if flags & seen::STRING != 0 => {
                    masm.branch_if_kind(A1, Kind::String..=Kind::String, false, slow)
                }
                UnaryOperator::ToString => masm.jump(slow),
                UnaryOperator::ToNumber | UnaryOperator::ToNumeric if flags & seen::DOUBLE != 0 => {
                    masm.branch_if_number(A1, false, slow)
                }
                _ => masm.branch_if_int(A1, false, slow),
            }
            match operator {
                UnaryOperator::Increment => masm.add_checked(W32, RESULT, A1, 1, slow),
                UnaryOperator::Decrement => masm.sub_checked(W32, RESULT, A1, 1, slow),
                UnaryOperator::BitNot => masm.not(W32, RESULT, A1),
                UnaryOperator::Negate => {
                    masm.branch(W32, Equal, A1, 0, slow);
                    masm.negate_checked(W32, RESULT, A1, slow);
                }
                UnaryOperator::ToNumber | UnaryOperator::ToNumeric | UnaryOperator::ToString => {
                    return masm.mov(W64, RESULT, A1);
                }
            }
            masm.box_int(RESULT, RESULT);
        };
        self.with_slow_path(fast, |this| {
            this.pass_site(A2, site.0);
            this.masm.mov(W32, A3, operator as i32);
            this.call(Operation::Unary);
        });
        self.store_result(dst);
    }

    pub(super) fn jump_if_compare(
        &mut self,
        comparison: Comparison,
        lhs: Read,
        rhs: Rhs,
        site: FlagSite,
        target: Label,
    ) {
        let (right, flags) = (self.load_operands(lhs, rhs), self.flags(site));
        // Once such a site has met more than numbers, the optimizer asks nothing else of it.
        if comparison.is_strict_equality() && flags & !(seen::DOUBLE | seen::INT) != 0 {
            self.box_immediate(right);
            return self.masm.branch_if_strictly_equal(A1, A2, RESULT, !comparison.is_negated(), target);
        }
        let (on_ints, on_doubles) = conditions(comparison);
        let fast = |this: &mut Self, slow| {
            this.require_ints(right, slow);
            this.masm.branch(W32, on_ints, A1, right, target);
        };
        self.with_slow_path(fast, |this| {
            let (generic, done) = (this.masm.label(), this.masm.label());
            this.box_immediate(right);
            if flags & seen::DOUBLE != 0 {
                this.unbox_both(generic);
                this.masm.branch_double(on_doubles, LEFT, RIGHT, target);
                this.masm.jump(done);
            } else if flags & seen::OBJECT != 0 && !comparison.is_relational() {
                [A1, A2].into_iter().for_each(|operand| {
                    this.masm.branch_if_kind(operand, Kind::FIRST_OBJECT..=Kind::Closure, false, generic)
                });
                this.masm.branch(W64, on_ints, A1, A2, target);
                this.masm.jump(done);
            }
            this.masm.bind(generic);
            this.pass_site(A3, site.0);
            this.masm.mov(W32, A4, comparison as i32);
            this.call(Operation::Compare);
            this.masm.branch_if_constant(RESULT, Value::TRUE, true, target);
            this.masm.bind(done);
        });
    }
}
