//! Integer arithmetic.

use super::compare::Flags;
use super::encode::{LOGIC_SHIFTED, Logic, SIGNED_WORD, SUM_EXTENDED, SUM_SHIFTED, Sum, bits_in};
use super::moves::{SIGNED_FIELD, UNSIGNED_FIELD};
use super::register::{SCRATCH, SECOND_SCRATCH, ZERO};
use crate::Width::{W32, W64};
use crate::{Assembler, Label, Operand, Register, Size, Width};

/// These add the register in bits 10 to 14, which here is `ZERO`.
const MULTIPLY: u32 = 0x1B00_7C00;
const MULTIPLY_LONG_SIGNED: u32 = 0x1B20_7C00;
const MULTIPLY_LONG_UNSIGNED: u32 = 0x1BA0_7C00;
const MULTIPLY_HIGH_SIGNED: u32 = 0x1B40_7C00;
const MULTIPLY_HIGH_UNSIGNED: u32 = 0x1BC0_7C00;
const MULTIPLY_SUBTRACT: u32 = 0x1B00_8000;
const DIVIDE_UNSIGNED: u32 = 0x1AC0_0800;
const DIVIDE_SIGNED: u32 = 0x1AC0_0C00;
const COUNT_LEADING_ZEROS: u32 = 0x5AC0_1000;
const EXTRACT: u32 = 0x1380_0000;
const INVERTS_RIGHT: u32 = 1 << 21;
const SHIFTS_RIGHT_SIGNED: u32 = 2 << 22;

/// By the opcode that takes its count from a register.
#[derive(Clone, Copy)]
enum Shift {
    Left = 0x1AC0_2000,
    RightUnsigned = 0x1AC0_2400,
    RightSigned = 0x1AC0_2800,
    Rotate = 0x1AC0_2C00,
}

impl Assembler {
    #[inline]
    pub fn add(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.sum(Sum::Add, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn sub(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.sum(Sum::Subtract, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn mul(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(MULTIPLY, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn and(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.logic(Logic::And, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn or(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.logic(Logic::Or, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn xor(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.logic(Logic::Xor, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn negate(&mut self, width: Width, target: Register, source: Register) {
        self.sub(width, target, ZERO, source);
    }

    #[inline]
    pub fn not(&mut self, width: Width, target: Register, source: Register) {
        self.three_registers(LOGIC_SHIFTED | Logic::Or as u32 | INVERTS_RIGHT, width, [target, ZERO, source]);
    }

    pub fn count_leading_zeros(&mut self, width: Width, target: Register, source: Register) {
        self.two_registers(COUNT_LEADING_ZEROS, width, target, source);
    }

    #[inline]
    pub fn add_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        self.sum(Sum::AddWithFlags, width, target, lhs, rhs.into());
        self.jump_if(Flags::Overflow, to);
    }

    #[inline]
    pub fn sub_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        self.sum(Sum::SubtractWithFlags, width, target, lhs, rhs.into());
        self.jump_if(Flags::Overflow, to);
    }

    /// The product fits if its upper half only repeats the sign of the lower.
    pub fn mul_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        const COMPARE: u32 = Sum::SubtractWithFlags as u32;
        let rhs = self.in_register(width, rhs.into(), SECOND_SCRATCH);
        if width == W32 {
            self.three_registers(MULTIPLY_LONG_SIGNED, W64, [SCRATCH, lhs, rhs]);
            self.mov(W32, target, SCRATCH);
            self.three_registers(SUM_EXTENDED | COMPARE | SIGNED_WORD, W64, [ZERO, SCRATCH, SCRATCH]);
        } else {
            self.three_registers(MULTIPLY_HIGH_SIGNED, W64, [SCRATCH, lhs, rhs]);
            self.three_registers(MULTIPLY, W64, [target, lhs, rhs]);
            self.three_registers(SUM_SHIFTED | COMPARE | SHIFTS_RIGHT_SIGNED | 63 << 10, W64, [ZERO, SCRATCH, target]);
        }
        self.jump_if(Flags::NotEqual, to);
    }

    #[inline]
    pub fn negate_checked(&mut self, width: Width, target: Register, source: Register, to: Label) {
        self.sub_checked(width, target, ZERO, source, to);
    }

    #[inline]
    pub fn shift_left(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        self.shift(Shift::Left, width, target, source, count.into());
    }

    #[inline]
    pub fn shift_right_unsigned(
        &mut self,
        width: Width,
        target: Register,
        source: Register,
        count: impl Into<Operand>,
    ) {
        self.shift(Shift::RightUnsigned, width, target, source, count.into());
    }

    #[inline]
    pub fn shift_right_signed(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        self.shift(Shift::RightSigned, width, target, source, count.into());
    }

    pub fn rotate_right(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        self.shift(Shift::Rotate, width, target, source, count.into());
    }

    pub fn divide_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(DIVIDE_SIGNED, width, target, lhs, rhs.into());
    }

    pub fn divide_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(DIVIDE_UNSIGNED, width, target, lhs, rhs.into());
    }

    pub fn remainder_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.remainder(DIVIDE_SIGNED, width, target, lhs, rhs.into());
    }

    pub fn remainder_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.remainder(DIVIDE_UNSIGNED, width, target, lhs, rhs.into());
    }

    pub fn mul_high_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.mul_high((MULTIPLY_LONG_SIGNED, MULTIPLY_HIGH_SIGNED), width, target, lhs, rhs.into());
    }

    pub fn mul_high_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.mul_high((MULTIPLY_LONG_UNSIGNED, MULTIPLY_HIGH_UNSIGNED), width, target, lhs, rhs.into());
    }

    #[inline]
    fn binary(&mut self, opcode: u32, width: Width, target: Register, lhs: Register, rhs: Operand) {
        let rhs = self.in_register(width, rhs, SECOND_SCRATCH);
        self.three_registers(opcode, width, [target, lhs, rhs]);
    }

    fn remainder(&mut self, divide: u32, width: Width, target: Register, lhs: Register, rhs: Operand) {
        let rhs = self.in_register(width, rhs, SECOND_SCRATCH);
        self.three_registers(divide, width, [SCRATCH, lhs, rhs]);
        self.three_registers(MULTIPLY_SUBTRACT | lhs.field() << 10, width, [target, SCRATCH, rhs]);
    }

    fn mul_high(&mut self, (long, high): (u32, u32), width: Width, target: Register, lhs: Register, rhs: Operand) {
        let rhs = self.in_register(width, rhs, SECOND_SCRATCH);
        self.three_registers(if width == W32 { long } else { high }, W64, [target, lhs, rhs]);
        if width == W32 {
            self.shift_right_unsigned(W64, target, target, 32);
        }
    }

    #[inline]
    fn shift(&mut self, shift: Shift, width: Width, target: Register, source: Register, count: Operand) {
        let count = match count {
            Operand::Immediate(count) => return self.shift_by(shift, width, target, source, count as u32),
            Operand::Register(count) => count,
            Operand::Memory(count) => {
                self.load(Size::S8, SECOND_SCRATCH, count);
                SECOND_SCRATCH
            }
        };
        self.three_registers(shift as u32, width, [target, source, count]);
    }

    fn shift_by(&mut self, shift: Shift, width: Width, target: Register, source: Register, count: u32) {
        let top = bits_in(width) - 1;
        let count = count & top;
        match shift {
            Shift::Left => {
                self.bit_field(UNSIGNED_FIELD, width, target, source, count.wrapping_neg() & top..=top - count);
            }
            Shift::RightUnsigned => self.bit_field(UNSIGNED_FIELD, width, target, source, count..=top),
            Shift::RightSigned => self.bit_field(SIGNED_FIELD, width, target, source, count..=top),
            Shift::Rotate => {
                let opcode = EXTRACT | u32::from(width == W64) << 22 | count << 10;
                self.three_registers(opcode, width, [target, source, source]);
            }
        }
    }
}
