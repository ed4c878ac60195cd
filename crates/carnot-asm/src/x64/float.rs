//! Operations on doubles.

use super::compare::Flags;
use super::encode::{Alu, Map, Place, Prefix, Vex};
use super::register::{FLOAT_SCRATCH, SCRATCH};
use crate::{Address, Assembler, FloatCondition, FloatRegister, Label, NegativeZero, Register, Rounding, Width};

const fn double(opcode: u8) -> Vex {
    Vex(Prefix::XF2, Map::X0F, opcode)
}

const fn single(opcode: u8) -> Vex {
    Vex(Prefix::XF3, Map::X0F, opcode)
}

const fn bitwise(opcode: u8) -> Vex {
    Vex(Prefix::None, Map::X0F, opcode)
}

const LOAD: u8 = 0x10;
const STORE: u8 = 0x11;
const CHANGE_PRECISION: u8 = 0x5A;
const AND: Vex = bitwise(0x54);
const XOR: Vex = bitwise(0x57);
const TRUNCATE: Vex = double(0x2C);
const COMPARE: Vex = Vex(Prefix::X66, Map::X0F, 0x2E);
const SIGN_BIT: u64 = 1 << 63;

impl Assembler {
    #[inline]
    pub fn load_double(&mut self, target: FloatRegister, source: Address) {
        self.vex(Width::W32, double(LOAD), target.0, 0, source);
    }

    #[inline]
    pub fn store_double(&mut self, target: Address, source: FloatRegister) {
        self.vex(Width::W32, double(STORE), source.0, 0, target);
    }

    /// Loads a single-precision number as a double.
    pub fn load_float32(&mut self, target: FloatRegister, source: Address) {
        self.vex(Width::W32, single(LOAD), target.0, 0, source);
        self.scalar(single(CHANGE_PRECISION), target, target, target);
    }

    /// Stores a double, rounded to single precision.
    pub fn store_float32(&mut self, target: Address, source: FloatRegister) {
        self.scalar(double(CHANGE_PRECISION), FLOAT_SCRATCH, source, source);
        self.vex(Width::W32, single(STORE), FLOAT_SCRATCH.0, 0, target);
    }

    #[inline]
    pub fn mov_double(&mut self, target: FloatRegister, source: FloatRegister) {
        if target != source {
            self.vex(Width::W32, bitwise(0x28), target.0, 0, source);
        }
    }

    pub fn mov_double_constant(&mut self, target: FloatRegister, value: f64) {
        if value.to_bits() == 0 {
            return self.scalar(XOR, target, target, target);
        }
        let constant = self.data(&value.to_le_bytes());
        self.vex(Width::W32, double(LOAD), target.0, 0, Place::Label(constant));
    }

    #[inline]
    pub fn bits_to_double(&mut self, target: FloatRegister, source: Register) {
        self.vex(Width::W64, Vex(Prefix::X66, Map::X0F, 0x6E), target.0, 0, source);
    }

    #[inline]
    pub fn double_to_bits(&mut self, target: Register, source: FloatRegister) {
        self.vex(Width::W64, Vex(Prefix::X66, Map::X0F, 0x7E), source.0, 0, target);
    }

    #[inline]
    pub fn add_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.scalar(double(0x58), target, lhs, rhs);
    }

    #[inline]
    pub fn sub_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.scalar(double(0x5C), target, lhs, rhs);
    }

    #[inline]
    pub fn mul_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.scalar(double(0x59), target, lhs, rhs);
    }

    #[inline]
    pub fn divide_double(&mut self, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.scalar(double(0x5E), target, lhs, rhs);
    }

    pub fn sqrt_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.scalar(double(0x51), target, source, source);
    }

    pub fn abs_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.apply_mask(AND, target, source, !SIGN_BIT);
    }

    pub fn negate_double(&mut self, target: FloatRegister, source: FloatRegister) {
        self.apply_mask(XOR, target, source, SIGN_BIT);
    }

    /// Rounds to a whole number, which stays a double.
    pub fn round_double(&mut self, rounding: Rounding, target: FloatRegister, source: FloatRegister) {
        const SUPPRESS_INEXACT: u64 = 8;
        let mode = match rounding {
            Rounding::TiesToEven => 0,
            Rounding::Floor => 1,
            Rounding::Ceil => 2,
            Rounding::Truncate => 3,
        };
        self.scalar(Vex(Prefix::X66, Map::X0F3A, 0x0B), target, source, source);
        self.emit(SUPPRESS_INEXACT | mode, 1);
    }

    /// The nearest double that single precision can hold.
    pub fn round_to_float32(&mut self, target: FloatRegister, source: FloatRegister) {
        self.scalar(double(CHANGE_PRECISION), target, source, source);
        self.scalar(single(CHANGE_PRECISION), target, target, target);
    }

    /// Converts a signed integer.
    #[inline]
    pub fn int_to_double(&mut self, width: Width, target: FloatRegister, source: Register) {
        // The conversion merges into a register, and would wait for whatever wrote it last.
        self.scalar(XOR, target, target, target);
        self.vex(width, double(0x2A), target.0, target.0, source);
    }

    /// Rounds toward zero. Branches for NaN, and unless the result lies above the width's minimum
    /// and within its range.
    #[inline]
    pub fn truncate_double(&mut self, width: Width, target: Register, source: FloatRegister, failure: Label) {
        self.vex(width, TRUNCATE, target.0, 0, source);
        // Failure gives the minimum, the one value from which subtracting 1 overflows.
        self.alu(Alu::Compare, width.into(), target.into(), 1.into());
        self.jump_if(Flags::Overflow, failure);
    }

    /// Converts, and branches unless the result equals `source`.
    pub fn double_to_int32(&mut self, target: Register, source: FloatRegister, zero: NegativeZero, inexact: Label) {
        self.vex(Width::W32, TRUNCATE, target.0, 0, source);
        self.int_to_double(Width::W32, FLOAT_SCRATCH, target);
        match zero {
            NegativeZero::Accept => {
                self.branch_double(FloatCondition::NotEqualOrUnordered, FLOAT_SCRATCH, source, inexact);
            }
            NegativeZero::Reject => {
                self.scalar(XOR, FLOAT_SCRATCH, FLOAT_SCRATCH, source);
                self.double_to_bits(SCRATCH, FLOAT_SCRATCH);
                self.branch(Width::W64, crate::Condition::NotEqual, SCRATCH, 0, inexact);
            }
        }
    }

    pub fn branch_double(&mut self, condition: FloatCondition, lhs: FloatRegister, rhs: FloatRegister, target: Label) {
        let flags = self.compare_doubles(condition, lhs, rhs);
        match condition {
            FloatCondition::Equal => {
                let unordered = self.near_label();
                self.jump_if(Flags::Parity, unordered);
                self.jump_if(flags, target);
                self.bind(unordered);
            }
            FloatCondition::NotEqualOrUnordered => {
                self.jump_if(flags, target);
                self.jump_if(Flags::Parity, target);
            }
            _ => self.jump_if(flags, target),
        }
    }

    /// Sets all of `target` to 1 if `lhs condition rhs`, and to 0 otherwise.
    pub fn set_double(&mut self, condition: FloatCondition, target: Register, lhs: FloatRegister, rhs: FloatRegister) {
        let flags = self.compare_doubles(condition, lhs, rhs);
        self.set_if(flags, target);
        match condition {
            FloatCondition::Equal => {
                self.set_if(Flags::NoParity, SCRATCH);
                self.and(Width::W32, target, target, SCRATCH);
            }
            FloatCondition::NotEqualOrUnordered => {
                self.set_if(Flags::Parity, SCRATCH);
                self.or(Width::W32, target, target, SCRATCH);
            }
            _ => {}
        }
    }

    /// A NaN reads as both below and equal, so the operands are ordered to make one test enough.
    /// Only `Equal` and its negation need the parity flag too.
    fn compare_doubles(&mut self, condition: FloatCondition, lhs: FloatRegister, rhs: FloatRegister) -> Flags {
        let (flags, first, second) = match condition {
            FloatCondition::Equal | FloatCondition::EqualOrUnordered => (Flags::Equal, lhs, rhs),
            FloatCondition::NotEqual | FloatCondition::NotEqualOrUnordered => (Flags::NotEqual, lhs, rhs),
            FloatCondition::Less => (Flags::Above, rhs, lhs),
            FloatCondition::LessOrEqual => (Flags::AboveOrEqual, rhs, lhs),
            FloatCondition::Greater => (Flags::Above, lhs, rhs),
            FloatCondition::GreaterOrEqual => (Flags::AboveOrEqual, lhs, rhs),
            FloatCondition::LessOrUnordered => (Flags::Below, lhs, rhs),
            FloatCondition::LessOrEqualOrUnordered => (Flags::BelowOrEqual, lhs, rhs),
            FloatCondition::GreaterOrUnordered => (Flags::Below, rhs, lhs),
            FloatCondition::GreaterOrEqualOrUnordered => (Flags::BelowOrEqual, rhs, lhs),
            FloatCondition::Ordered => (Flags::NoParity, lhs, rhs),
            FloatCondition::Unordered => (Flags::Parity, lhs, rhs),
        };
        self.vex(Width::W32, COMPARE, first.0, 0, second);
        flags
    }

    #[inline]
    fn scalar(&mut self, opcode: Vex, target: FloatRegister, lhs: FloatRegister, rhs: FloatRegister) {
        self.vex(Width::W32, opcode, target.0, lhs.0, rhs);
    }

    fn apply_mask(&mut self, opcode: Vex, target: FloatRegister, source: FloatRegister, mask: u64) {
        let mask = self.data(&u128::from(mask).to_le_bytes());
        self.vex(Width::W32, opcode, target.0, source.0, Place::Label(mask));
    }
}
