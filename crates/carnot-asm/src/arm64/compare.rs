//! Integer comparisons, each fused with the branch, set or select that uses it.

use super::Reference;
use super::encode::{Logic, Sum, bits_in, width_bit};
use super::memory::width_for;
use super::register::{SCRATCH, SECOND_SCRATCH, ZERO};
use crate::Width::{W32, W64};
use crate::{Assembler, Condition, Label, Operand, Register, Size, Test, Width};

const SELECT: u32 = 0x1A80_0000;
const SELECT_INCREMENTED: u32 = 0x1A80_0400;
pub(super) const BRANCH_ON_FLAGS: u32 = 0x5400_0000;
const BRANCH_IF_ZERO: u32 = 0x3400_0000;
const BRANCH_IF_BIT_CLEAR: u32 = 0x3600_0000;
/// Gives either of those two the opposite sense.
pub(super) const UNLESS: u32 = 1 << 24;

/// The processor's condition codes. The lowest bit negates one.
#[derive(Clone, Copy)]
pub(super) enum Flags {
    Equal = 0,
    NotEqual = 1,
    AboveOrEqual = 2,
    Below = 3,
    Negative = 4,
    Overflow = 6,
    NoOverflow = 7,
    Above = 8,
    BelowOrEqual = 9,
    GreaterOrEqual = 10,
    Less = 11,
    Greater = 12,
    LessOrEqual = 13,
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

/// Operands that have been brought to a width which the processor has.
struct Pair {
    width: Width,
    lhs: Register,
    rhs: Operand,
}

impl Assembler {
    #[inline]
    pub fn branch(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        lhs: impl Into<Operand>,
        rhs: impl Into<Operand>,
        target: Label,
    ) {
        let (condition, pair @ Pair { width, lhs, rhs }) =
            self.compared(size.into(), condition, lhs.into(), rhs.into());
        let sign = bits_in(width) - 1;
        match (rhs == Operand::Immediate(0) && lhs != Register::STACK).then_some(condition) {
            Some(Condition::Equal) => self.branch_on_zero(Test::Zero, width, lhs, target),
            Some(Condition::NotEqual) => self.branch_on_zero(Test::NonZero, width, lhs, target),
            Some(Condition::Less) => self.branch_on_bit(Test::NonZero, lhs, sign, target),
            Some(Condition::GreaterOrEqual) => self.branch_on_bit(Test::Zero, lhs, sign, target),
            _ => {
                self.compare(pair);
                self.jump_if(condition.into(), target);
            }
        }
    }

    #[inline]
    pub fn branch_test(
        &mut self,
        size: impl Into<Size>,
        test: Test,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
        target: Label,
    ) {
        match self.tested(size.into(), value.into(), mask.into()) {
            Pair { lhs, rhs: Operand::Immediate(mask @ 1..), .. } if mask.count_ones() == 1 => {
                self.branch_on_bit(test, lhs, mask.ilog2(), target);
            }
            pair => {
                self.test(pair);
                self.jump_if(test.into(), target);
            }
        }
    }

    #[inline]
    pub fn set(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        target: Register,
        lhs: impl Into<Operand>,
        rhs: impl Into<Operand>,
    ) {
        let (condition, pair) = self.compared(size.into(), condition, lhs.into(), rhs.into());
        self.compare(pair);
        self.set_if(condition.into(), target);
    }

    pub fn set_test(
        &mut self,
        size: impl Into<Size>,
        test: Test,
        target: Register,
        value: impl Into<Operand>,
        mask: impl Into<Operand>,
    ) {
        let pair = self.tested(size.into(), value.into(), mask.into());
        self.test(pair);
        self.set_if(test.into(), target);
    }

    pub fn select(
        &mut self,
        size: impl Into<Size>,
        condition: Condition,
        target: Register,
        (lhs, rhs): (impl Into<Operand>, impl Into<Operand>),
        (if_true, if_false): (Register, Register),
    ) {
        let (condition, pair) = self.compared(size.into(), condition, lhs.into(), rhs.into());
        self.compare(pair);
        self.three_registers(SELECT | (Flags::from(condition) as u32) << 12, W64, [target, if_true, if_false]);
    }

    #[inline]
    pub(super) fn set_if(&mut self, flags: Flags, target: Register) {
        self.three_registers(SELECT_INCREMENTED | (flags as u32 ^ 1) << 12, W32, [target, ZERO, ZERO]);
    }

    #[inline]
    pub(super) fn jump_if(&mut self, flags: Flags, target: Label) {
        self.instruction(BRANCH_ON_FLAGS | flags as u32);
        self.refer(Reference::Conditional(target));
    }

    #[inline]
    fn branch_on_zero(&mut self, test: Test, width: Width, value: Register, target: Label) {
        self.instruction(BRANCH_IF_ZERO | sense(test) | width_bit(width) | value.field());
        self.refer(Reference::Conditional(target));
    }

    #[inline]
    fn branch_on_bit(&mut self, test: Test, value: Register, bit: u32, target: Label) {
        self.instruction(BRANCH_IF_BIT_CLEAR | sense(test) | bit >> 5 << 31 | (bit & 31) << 19 | value.field());
        self.refer(Reference::OnBit(target));
    }

    #[inline]
    fn compare(&mut self, Pair { width, lhs, rhs }: Pair) {
        self.sum(Sum::SubtractWithFlags, width, ZERO, lhs, rhs);
    }

    #[inline]
    fn test(&mut self, Pair { width, lhs, rhs }: Pair) {
        self.logic(Logic::AndWithFlags, width, ZERO, lhs, rhs);
    }

    /// The operands of a comparison, and the condition to ask of them.
    #[inline]
    fn compared(&mut self, size: Size, condition: Condition, lhs: Operand, rhs: Operand) -> (Condition, Pair) {
        use Condition::{Greater, GreaterOrEqual, Less, LessOrEqual};
        let (condition, lhs, rhs) = match lhs {
            Operand::Immediate(_) => (condition.commute(), rhs, lhs),
            _ => (condition, lhs, rhs),
        };
        let (width, signed) = (width_for(size), matches!(condition, Less | LessOrEqual | Greater | GreaterOrEqual));
        let lhs = match self.extended(size, signed, lhs, SCRATCH) {
            Operand::Register(register) => register,
            constant => self.in_register(width, constant, SCRATCH),
        };
        (condition, Pair { width, lhs, rhs: self.extended(size, signed, rhs, SECOND_SCRATCH) })
    }

    #[inline]
    fn tested(&mut self, size: Size, value: Operand, mask: Operand) -> Pair {
        let (value, mask) = if matches!(value, Operand::Immediate(_)) { (mask, value) } else { (value, mask) };
        // The mask hides whatever lies above `size` in a register.
        let value = if let Operand::Register(_) = value { value } else { self.extended(size, false, value, SCRATCH) };
        let lhs = self.in_register(width_for(size), value, SCRATCH);
        Pair { width: width_for(size), lhs, rhs: self.extended(size, false, mask, SECOND_SCRATCH) }
    }

    /// The low `size` bits of `operand`, as a register or an immediate of at least 32 bits.
    #[inline]
    fn extended(&mut self, size: Size, signed: bool, operand: Operand, scratch: Register) -> Operand {
        let unused = 32u32.saturating_sub(8 << size as u32);
        match operand {
            Operand::Immediate(value) if signed => return Operand::Immediate(value << unused >> unused),
            Operand::Immediate(value) => return Operand::Immediate(((value as u32) << unused >> unused) as i32),
            Operand::Register(_) if unused == 0 => return operand,
            Operand::Register(source) if signed => self.sign_extend(size, W32, scratch, source),
            Operand::Register(source) => self.zero_extend(size, scratch, source),
            Operand::Memory(source) if signed => self.load_signed(size, width_for(size), scratch, source),
            Operand::Memory(source) => self.load(size, scratch, source),
        }
        scratch.into()
    }
}

#[inline]
fn sense(test: Test) -> u32 {
    if test == Test::NonZero { UNLESS } else { 0 }
}
