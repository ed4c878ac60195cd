//! Integer comparisons, each fused with the branch, set or select that uses it.

use super::encode::{Alu, Place};
use super::register::SCRATCH;
use crate::{Assembler, Condition, Label, Operand, Register, Size, Test, Width};

/// The processor's condition codes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flags {
    Overflow = 0,
    Below = 2,
    AboveOrEqual = 3,
    Equal = 4,
    NotEqual = 5,
    BelowOrEqual = 6,
    Above = 7,
    Sign = 8,
    Parity = 10,
    NoParity = 11,
    Less = 12,
    GreaterOrEqual = 13,
    LessOrEqual = 14,
    Greater = 15,
}

impl From<Condition> for Flags {
    #[inline]
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Equal => Self::Equal,
            Condition::NotEqual => Self::NotEqual,
            Condition::Less => Self::Less,
            Condition::LessOrEqual => Self::LessOrEqual,
            Condition::Greater => Self::Greater,
            Condition::GreaterOrEqual => Self::GreaterOrEqual,
            Condition::Below => Self::Below,
            Condition::BelowOrEqual => Self::BelowOrEqual,
            Condition::Above => Self::Above,
            Condition::AboveOrEqual => Self::AboveOrEqual,
        }
    }
}

impl From<Test> for Flags {
    #[inline]
    fn from(test: Test) -> Self {
        match test {
            Test::Zero => Self::Equal,
            Test::NonZero => Self::NotEqual,
        }
    }
}

impl Assembler {
    /// Branches if `lhs condition rhs` holds for the low `size` bits of each.
    #[inline]
    pub fn branch(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        lhs: impl Into<Operand>,
        rhs: impl Into<Operand>,
        target: Label,
    ) {
        let condition = self.compare(size.into(), condition, lhs.into(), rhs.into());
        self.jump_if(condition.into(), target);
    }

    /// Branches on the low `size` bits of `value & mask`.
    #[inline]
    pub fn branch_test(
        &mut self,
        size: impl Into<Size>,
        test: Test,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
        target: Label,
    ) {
        self.test(size.into(), value.into(), mask.into());
        self.jump_if(test.into(), target);
    }

    /// Sets all of `target` to 1 if `lhs condition rhs`, and to 0 otherwise.
    #[inline]
    pub fn set(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        target: Register,
        lhs: impl Into<Operand>,
        rhs: impl Into<Operand>,
    ) {
        let condition = self.compare(size.into(), condition, lhs.into(), rhs.into());
        self.set_if(condition.into(), target);
    }

    /// Sets all of `target` to 1 if `value & mask` passes `test`, and to 0 otherwise.
    pub fn set_test(
        &mut self,
        size: impl Into<Size>,
        test: Test,
        target: Register,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
    ) {
        self.test(size.into(), value.into(), mask.into());
        self.set_if(test.into(), target);
    }

    /// `target = if lhs condition rhs { if_true } else { if_false }`. `size` is that of the
    /// comparison; all 64 bits are moved.
    pub fn select(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        target: Register,
        (lhs, rhs): (impl Into<Operand>, impl Into<Operand>),
        (if_true, if_false): (Register, Register),
    ) {
        let condition = self.compare(size.into(), condition, lhs.into(), rhs.into());
        let (condition, source) = if target == if_true {
            (condition.negate(), if_false)
        } else {
            self.mov(Width::W64, target, if_false);
            (condition, if_true)
        };
        self.op(Width::W64, 0x0F40 | Flags::from(condition) as u16, target.0, source);
    }

    #[inline]
    pub(super) fn set_if(&mut self, flags: Flags, target: Register) {
        self.op(Size::S8, 0x0F90 | flags as u16, 0, target);
        self.zero_extend(Size::S8, target, target);
    }

    /// Sets the flags, and returns the condition to ask of them.
    #[inline]
    fn compare(&mut self, size: Size, condition: Condition, lhs: Operand, rhs: Operand) -> Condition {
        let (condition, lhs, rhs) = match lhs {
            Operand::Immediate(_) => (condition.commute(), rhs, lhs),
            _ => (condition, lhs, rhs),
        };
        match (self.place(lhs), rhs) {
            (place @ Place::Register(number), Operand::Immediate(0)) => self.sized_op(size, 0x84, number, place),
            (place, _) => self.alu(Alu::Compare, size, place, rhs),
        }
        condition
    }

    #[inline]
    fn test(&mut self, size: Size, value: Operand, mask: Operand) {
        match (value, mask) {
            (other, Operand::Immediate(mask)) | (Operand::Immediate(mask), other) => {
                let size = if u8::try_from(mask).is_ok() { Size::S8 } else { size };
                let place = self.place(other);
                self.sized_op(size, 0xF6, 0, place);
                self.immediate(size, mask);
            }
            (other, Operand::Register(register)) | (Operand::Register(register), other) => {
                let place = self.place(other);
                self.sized_op(size, 0x84, register.0, place);
            }
            (Operand::Memory(value), Operand::Memory(mask)) => {
                self.load(size, SCRATCH, mask);
                self.sized_op(size, 0x84, SCRATCH.0, value);
            }
        }
    }
}
