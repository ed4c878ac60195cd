//! The forms that integer instructions share.

use super::immediate;
use super::register::{SCRATCH, SECOND_SCRATCH, ZERO};
use crate::{Assembler, Operand, Register, Width};

/// An addition or subtraction, by its opcode bits.
#[derive(Clone, Copy)]
pub(super) enum Sum {
    Add = 0,
    AddWithFlags = 1 << 29,
    Subtract = 2 << 29,
    SubtractWithFlags = 3 << 29,
}

/// A bitwise operation, by its opcode bits.
#[derive(Clone, Copy)]
pub(super) enum Logic {
    And = 0,
    Or = 1 << 29,
    Xor = 2 << 29,
    AndWithFlags = 3 << 29,
}

const SUBTRACTS: u32 = Sum::Subtract as u32;
pub(super) const SUM_IMMEDIATE: u32 = 0x1100_0000;
pub(super) const SUM_SHIFTED: u32 = 0x0B00_0000;
pub(super) const SUM_EXTENDED: u32 = 0x0B20_0000;
pub(super) const LOGIC_IMMEDIATE: u32 = 0x1200_0000;
pub(super) const LOGIC_SHIFTED: u32 = 0x0A00_0000;
/// How `SUM_EXTENDED` reads its right operand.
pub(super) const UNSIGNED_WORD: u32 = 2 << 13;
pub(super) const DOUBLE_WORD: u32 = 3 << 13;
pub(super) const SIGNED_WORD: u32 = 6 << 13;

#[inline]
pub(super) const fn width_bit(width: Width) -> u32 {
    if matches!(width, Width::W64) { 1 << 31 } else { 0 }
}

#[inline]
pub(super) const fn bits_in(width: Width) -> u32 {
    if matches!(width, Width::W64) { 64 } else { 32 }
}

impl Assembler {
    #[inline]
    pub(super) fn instruction(&mut self, bits: u32) {
        self.emit(bits.into(), 4);
    }

    #[inline]
    pub(super) fn two_registers(&mut self, opcode: u32, width: Width, target: Register, source: Register) {
        self.instruction(opcode | width_bit(width) | source.field() << 5 | target.field());
    }

    #[inline]
    pub(super) fn three_registers(&mut self, opcode: u32, width: Width, [target, lhs, rhs]: [Register; 3]) {
        self.two_registers(opcode | rhs.field() << 16, width, target, lhs);
    }

    /// A register other than `STACK` that holds the operand: its own, `ZERO`, or else `scratch`.
    #[inline]
    pub(super) fn in_register(&mut self, width: Width, operand: Operand, scratch: Register) -> Register {
        match operand {
            Operand::Register(register) if register != Register::STACK => register,
            Operand::Immediate(0) => ZERO,
            _ => {
                self.mov(width, scratch, operand);
                scratch
            }
        }
    }

    /// `lhs` may be `STACK`, and so may `target` unless the flags are set.
    #[inline]
    pub(super) fn sum(&mut self, sum: Sum, width: Width, target: Register, lhs: Register, rhs: Operand) {
        if !matches!(rhs, Operand::Immediate(value) if self.try_sum_immediate(sum, width, target, lhs, value)) {
            let rhs = self.in_register(width, rhs, SECOND_SCRATCH);
            self.sum_registers(sum, width, [target, lhs, rhs], 0);
        }
    }

    /// Emits nothing unless one instruction can take `value`.
    #[inline]
    pub(super) fn try_sum_immediate(
        &mut self,
        sum: Sum,
        width: Width,
        target: Register,
        lhs: Register,
        value: i32,
    ) -> bool {
        let fields = immediate::arithmetic(value.unsigned_abs().into()).filter(|_| lhs != ZERO);
        let Some(fields) = fields else { return false };
        // The opposite operation on the opposite value sets the same flags.
        let opcode = if value < 0 { sum as u32 ^ SUBTRACTS } else { sum as u32 };
        self.two_registers(SUM_IMMEDIATE | opcode | fields, width, target, lhs);
        true
    }

    /// Shifts the right operand left by `shift`, which is at most four.
    #[inline]
    pub(super) fn sum_registers(&mut self, sum: Sum, width: Width, registers: [Register; 3], shift: u32) {
        let form = if registers.contains(&Register::STACK) { SUM_EXTENDED | DOUBLE_WORD } else { SUM_SHIFTED };
        self.three_registers(form | sum as u32 | shift << 10, width, registers);
    }

    #[inline]
    pub(super) fn logic(&mut self, logic: Logic, width: Width, target: Register, lhs: Register, rhs: Operand) {
        let lhs = self.in_register(width, lhs.into(), SCRATCH);
        if let Operand::Immediate(value) = rhs
            && let Some(fields) = immediate::bitmask(width, value as u64)
        {
            return self.two_registers(LOGIC_IMMEDIATE | logic as u32 | fields, width, target, lhs);
        }
        let rhs = self.in_register(width, rhs, SECOND_SCRATCH);
        if target == Register::STACK {
            self.three_registers(LOGIC_SHIFTED | logic as u32, width, [SCRATCH, lhs, rhs]);
            self.mov(width, target, SCRATCH);
        } else {
            self.three_registers(LOGIC_SHIFTED | logic as u32, width, [target, lhs, rhs]);
        }
    }
}
