//! Operations on doubles.

use super::compare::Flags;
use super::encode::{bits_in, width_bit};
use super::memory::Transfer;
use super::moves::UNSIGNED_FIELD;
use super::register::{FLOAT_SCRATCH, SCRATCH, SECOND_SCRATCH, ZERO};
use crate::Width::{W32, W64};
use crate::{
    Address, Assembler, Condition, FloatCondition, FloatRegister, Label, NegativeZero, Register, Rounding, Size, Width,
};

const MOVE: u32 = 0x1E60_4000;
const ABSOLUTE: u32 = 0x1E60_C000;
const NEGATE: u32 = 0x1E61_4000;
const SQUARE_ROOT: u32 = 0x1E61_C000;
const TO_SINGLE: u32 = 0x1E62_4000;
const FROM_SINGLE: u32 = 0x1E22_C000;
const ROUND: u32 = 0x1E64_4000;
const MULTIPLY: u32 = 0x1E60_0800;
const DIVIDE: u32 = 0x1E60_1800;
const ADD: u32 = 0x1E60_2800;
const SUBTRACT: u32 = 0x1E60_3800;
const COMPARE: u32 = 0x1E60_2000;
/// Compares if a condition holds, and otherwise sets the flags that it is given.
const COMPARE_IF: u32 = 0x1E60_0400;
const ZERO_FLAG: u32 = 4;
const FROM_INTEGER: u32 = 0x1E62_0000;
/// Saturates, and gives zero for NaN.
const TO_INTEGER: u32 = 0x1E78_0000;
const TO_BITS: u32 = 0x9E66_0000;
const FROM_BITS: u32 = 0x9E67_0000;
const EXPONENT_BIAS: u32 = 1023;

impl Assembler {
    #[inline]
    pub fn load_double(&mut self, target: FloatRegister, source: Address) {
        self.transfer(Transfer::LoadFloat, Size::S64, target.field(), source, SCRATCH);
    }

    #[inline]
    pub fn store_double(&mut self, target: Address, source: FloatRegister) {
        self.transfer(Transfer::StoreFloat, Size::S64, source.field(), target, SCRATCH);
    }

    pub fn load_float32(&mut self, target: FloatRegister, source: Address) {
        self.transfer(Transfer::LoadFloat, Size::S32, target.field(), source, SCRATCH);
        self.float_unary(FROM_SINGLE, target, target);
    }

    pub fn store_float32(&mut self, target: Address, source: FloatRegister) {
        self.float_unary(TO_SINGLE, FLOAT_SCRATCH, source);
        self.transfer(Transfer::StoreFloat, Size::S32, FLOAT_SCRATCH.field(), target, SCRATCH);
    }

    #[inline]
    pub fn mov_double(&mut self, target: FloatRegister, source: FloatRegister) {
        if target != source {
            self.float_unary(MOVE, target, source);
        }
    }

    pub fn mov_double_constant(&mut self, target: FloatRegister, value: f64) {
        if value.to_bits() == 0 {
            return self.bits_to_double(target, ZERO);
        }
        self.mov_immediate(SCRATCH, value.to_bits());
        self.bits_to_double(target, SCRATCH);
    }

    #[inline]
    pub fn bits_to_double(&mut self, target: FloatRegister, source: Register) {
        self.instruction(FROM_BITS | source.field() << 5 | target.field());
    }

    #[inline]
    pub fn double_to_bits(&mut self, target: Register, source: FloatRegister) {
        self.instruction(TO_BITS | source.field() << 5 | target.field());
    }

    #[inline]
    pub fn add_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.float_binary(ADD, target, lhs, rhs);
    }

    #[inline]
    pub fn sub_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.float_binary(SUBTRACT, target, lhs, rhs);
    }

    #[inline]
    pub fn mul_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.float_binary(MULTIPLY, target, lhs, rhs);
    }

    #[inline]
    pub fn divide_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.float_binary(DIVIDE, target, lhs, rhs);
    }

    pub fn sqrt_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.float_unary(SQUARE_ROOT, target, source);
    }

    pub fn abs_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.float_unary(ABSOLUTE, target, source);
    }

    pub fn negate_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.float_unary(NEGATE, target, source);
    }

    pub fn round_double(&mut self, rounding: Rounding, target: FloatRegister, source: FloatRegister) {
        let mode = match rounding {
            Rounding::TiesToEven => 0,
            Rounding::Ceil => 1,
            Rounding::Floor => 2,
            Rounding::Truncate => 3,
        };
        self.float_unary(ROUND | mode << 15, target, source);
    }

    pub fn round_to_float32(&mut self, target: FloatRegister, source: FloatRegister) {
        self.float_unary(TO_SINGLE, target, source);
        self.float_unary(FROM_SINGLE, target, target);
    }

    #[inline]
    pub fn int_to_double(&mut self, width: Width, target: FloatRegister, source: Register) {
        self.instruction(FROM_INTEGER | width_bit(width) | source.field() << 5 | target.field());
    }

    /// The result does not show a failure, so the exponent decides.
    #[inline]
    pub fn truncate_double(&mut self, width: Width, target: Register, source: FloatRegister, failure: Label) {
        self.saturate(width, target, source);
        self.double_to_bits(SCRATCH, source);
        self.bit_field(UNSIGNED_FIELD, W64, SCRATCH, SCRATCH, 52..=62);
        self.branch(W32, Condition::AboveOrEqual, SCRATCH, (EXPONENT_BIAS + bits_in(width) - 1) as i32, failure);
    }

    pub fn double_to_int32(&mut self, target: Register, source: FloatRegister, zero: NegativeZero, inexact: Label) {
        self.saturate(W32, target, source);
        self.int_to_double(W32, FLOAT_SCRATCH, target);
        match zero {
            NegativeZero::Accept => {
                self.branch_double(FloatCondition::NotEqualOrUnordered, FLOAT_SCRATCH, source, inexact);
            }
            NegativeZero::Reject => {
                self.double_to_bits(SCRATCH, FLOAT_SCRATCH);
                self.double_to_bits(SECOND_SCRATCH, source);
                self.branch(W64, Condition::NotEqual, SCRATCH, SECOND_SCRATCH, inexact);
            }
        }
    }

    pub fn branch_double(&mut self, condition: FloatCondition, lhs: FloatRegister, rhs: FloatRegister, target: Label) {
        let flags = self.compare_doubles(condition, lhs, rhs);
        self.jump_if(flags, target);
    }

    pub fn set_double(&mut self, condition: FloatCondition, target: Register, lhs: FloatRegister, rhs: FloatRegister) {
        let flags = self.compare_doubles(condition, lhs, rhs);
        self.set_if(flags, target);
    }

    /// A NaN sets carry and overflow, and so reads as both less and above.
    fn compare_doubles(&mut self, condition: FloatCondition, lhs: FloatRegister, rhs: FloatRegister) -> Flags {
        let operands = rhs.field() << 16 | lhs.field() << 5;
        self.instruction(COMPARE | operands);
        if matches!(condition, FloatCondition::NotEqual | FloatCondition::EqualOrUnordered) {
            self.instruction(COMPARE_IF | (Flags::NoOverflow as u32) << 12 | operands | ZERO_FLAG);
        }
        match condition {
            FloatCondition::Equal | FloatCondition::EqualOrUnordered => Flags::Equal,
            FloatCondition::NotEqual | FloatCondition::NotEqualOrUnordered => Flags::NotEqual,
            FloatCondition::Less => Flags::Below,
            FloatCondition::LessOrEqual => Flags::BelowOrEqual,
            FloatCondition::Greater => Flags::Greater,
            FloatCondition::GreaterOrEqual => Flags::GreaterOrEqual,
            FloatCondition::LessOrUnordered => Flags::Less,
            FloatCondition::LessOrEqualOrUnordered => Flags::LessOrEqual,
            FloatCondition::GreaterOrUnordered => Flags::Above,
            FloatCondition::GreaterOrEqualOrUnordered => Flags::AboveOrEqual,
            FloatCondition::Ordered => Flags::NoOverflow,
            FloatCondition::Unordered => Flags::Overflow,
        }
    }

    #[inline]
    fn saturate(&mut self, width: Width, target: Register, source: FloatRegister) {
        self.instruction(TO_INTEGER | width_bit(width) | source.field() << 5 | target.field());
    }

    #[inline]
    fn float_unary(&mut self, opcode: u32, target: FloatRegister, source: FloatRegister) {
        self.instruction(opcode | source.field() << 5 | target.field());
    }

    #[inline]
    fn float_binary(&mut self, opcode: u32, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.float_unary(opcode | rhs.field() << 16, target, lhs);
    }
}
