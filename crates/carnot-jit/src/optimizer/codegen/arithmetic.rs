//! Arithmetic, and the conversions that can fail.

use carnot_asm::Condition::*;
use carnot_asm::Size::S32;
use carnot_asm::Width::{W32, W64};
use carnot_asm::{FloatCondition, Label, Operand, Register, Rounding, Width};
use carnot_ir::{FloatOperator, FloatUnary, IntOperator, Op, Repr};

use super::{Generator, Operands};

impl Generator<'_> {
    pub(super) fn int(
        &mut self,
        operator: IntOperator,
        width: Width,
        target: Register,
        left: Register,
        right: Operand,
    ) {
        let masm = &mut self.masm;
        match operator {
            IntOperator::Add => masm.add(width, target, left, right),
            IntOperator::Subtract => masm.sub(width, target, left, right),
            IntOperator::Multiply => masm.mul(width, target, left, right),
            IntOperator::Divide => masm.divide_signed(width, target, left, right),
            IntOperator::Remainder => masm.remainder_signed(width, target, left, right),
            IntOperator::RemainderUnsigned => masm.remainder_unsigned(width, target, left, right),
            IntOperator::And => masm.and(width, target, left, right),
            IntOperator::Or => masm.or(width, target, left, right),
            IntOperator::Xor => masm.xor(width, target, left, right),
            IntOperator::ShiftLeft => masm.shift_left(width, target, left, right),
            IntOperator::ShiftRight => masm.shift_right_signed(width, target, left, right),
            IntOperator::ShiftRightUnsigned => masm.shift_right_unsigned(width, target, left, right),
            IntOperator::RotateRight => masm.rotate_right(width, target, left, right),
        }
    }

    pub(super) fn float(&mut self, operator: FloatOperator, operands: &Operands) {
        let (target, left, right) = (operands.result.float(), operands.inputs[0].float(), operands.inputs[1].float());
        match operator {
            FloatOperator::Add => self.masm.add_double(target, left, right),
            FloatOperator::Subtract => self.masm.sub_double(target, left, right),
            FloatOperator::Multiply => self.masm.mul_double(target, left, right),
            FloatOperator::Divide => self.masm.divide_double(target, left, right),
            FloatOperator::Min | FloatOperator::Max => self.extreme(operator == FloatOperator::Max, operands),
        }
    }

    fn extreme(&mut self, is_max: bool, operands: &Operands) {
        let (target, left, right) = (operands.result.float(), operands.inputs[0].float(), operands.inputs[1].float());
        let (masm, wins_if) = (&mut self.masm, if is_max { FloatCondition::Greater } else { FloatCondition::Less });
        let (done, tied, take_right) = (masm.label(), masm.label(), masm.label());
        masm.mov_double(target, left);
        masm.branch_double(FloatCondition::EqualOrUnordered, left, right, tied);
        masm.branch_double(wins_if, left, right, done);
        masm.bind(take_right);
        masm.mov_double(target, right);
        masm.bind(done);
        masm.detour(tied, |masm| {
            masm.branch_double(FloatCondition::Unordered, left, left, done);
            masm.branch_double(FloatCondition::Unordered, right, right, take_right);
            // Equal numbers differ at most in the sign of zero.
            masm.double_to_bits(operands.temporary, left);
            masm.branch(W64, if is_max { Less } else { GreaterOrEqual }, operands.temporary, 0, take_right);
            masm.jump(done);
        });
    }

    pub(super) fn float_unary(&mut self, operator: FloatUnary, operands: &Operands) {
        let (masm, target, source) = (&mut self.masm, operands.result.float(), operands.inputs[0].float());
        match operator {
            FloatUnary::Negate => masm.negate_double(target, source),
            FloatUnary::Abs => masm.abs_double(target, source),
            FloatUnary::Sqrt => masm.sqrt_double(target, source),
            FloatUnary::Round(rounding) => masm.round_double(rounding, target, source),
            FloatUnary::ToFloat32 => masm.round_to_float32(target, source),
            FloatUnary::Canonicalize => {
                masm.mov_double(target, source);
                masm.canonicalize(target);
            }
            FloatUnary::RoundHalfUp => {
                let (done, spare) = (masm.near_label(), operands.float_temporary);
                masm.round_double(Rounding::Ceil, target, source);
                masm.mov_double_constant(spare, 0.5);
                masm.sub_double(spare, target, spare);
                masm.branch_double(FloatCondition::LessOrEqualOrUnordered, spare, source, done);
                masm.round_double(Rounding::Floor, target, source);
                masm.bind(done);
            }
        }
    }

    pub(super) fn check(&mut self, operands: &Operands) {
        let (exit, source, result) = (self.exit_label(operands), operands.inputs[0], operands.result);
        match self.graph[operands.node].op {
            Op::Checked(IntOperator::Add) => {
                self.masm.add_checked(W32, result.register(), source.register(), operands.inputs[1].operand(), exit)
            }
            Op::Checked(IntOperator::Subtract) => {
                self.masm.sub_checked(W32, result.register(), source.register(), operands.inputs[1].operand(), exit)
            }
            Op::Checked(_) => {
                self.checked_product(result.register(), source.register(), operands.inputs[1].operand(), exit)
            }
            Op::CheckInt32 => {
                self.masm.branch_if_int(source.register(), false, exit);
                self.masm.zero_extend(S32, result.register(), source.register());
            }
            Op::CheckNumber => self.masm.unbox_number(result.float(), source.register(), operands.temporary, exit),
            Op::CheckExact(zero) if self.input_repr(operands, 0) == Repr::Float64 => {
                self.masm.double_to_int32(result.register(), source.float(), zero, exit)
            }
            Op::CheckExact(_) => {
                self.masm.sign_extend(S32, W64, result.register(), source.register());
                self.masm.branch(W64, NotEqual, result.register(), source.register(), exit);
                self.masm.zero_extend(S32, result.register(), source.register());
            }
            _ => self.masm.truncate_value(result.register(), source.register(), operands.float_temporary, exit),
        }
    }

    fn checked_product(&mut self, target: Register, left: Register, right: Operand, exit: Label) {
        self.masm.mul_checked(W32, target, left, right, exit);
        if !matches!(right, Operand::Immediate(1..)) {
            let zero = self.masm.label();
            self.masm.branch(W32, Equal, target, 0, zero);
            self.masm.rejoining(zero, |masm| {
                masm.or(W32, target, left, right);
                masm.branch(W32, Less, target, 0, exit);
                masm.mov(W32, target, 0);
            });
        }
    }
}
