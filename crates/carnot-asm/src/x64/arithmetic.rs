//! Integer arithmetic.
//!
//! A `_checked` operation branches on signed overflow, with the wrapped result in its target.

use super::compare::Flags;
use super::encode::{Alu, Map, Prefix, Vex};
use super::register::{RAX, RCX, RDX, SCRATCH};
use crate::{Address, Assembler, Label, Operand, Register, Scale, Size, Width};

/// The operations on `rdx:rax`, by their opcode extension.
#[derive(Clone, Copy)]
enum Wide {
    UnsignedMultiply = 4,
    SignedMultiply = 5,
    UnsignedDivide = 6,
    SignedDivide = 7,
}

impl Assembler {
    #[inline]
    pub fn add(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        match rhs.into() {
            Operand::Immediate(value) if target != lhs => self.op(width, 0x8D, target.0, Address::new(lhs, value)),
            Operand::Register(rhs) if target != lhs && target != rhs && rhs != Register::STACK => {
                self.op(width, 0x8D, target.0, Address::indexed(lhs, rhs, Scale::X1, 0));
            }
            rhs => self.binary(Alu::Add, width, target, lhs, rhs),
        }
    }

    #[inline]
    pub fn sub(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        match rhs.into() {
            Operand::Immediate(value) if target != lhs && value != i32::MIN => self.add(width, target, lhs, -value),
            rhs => self.binary(Alu::Sub, width, target, lhs, rhs),
        }
    }

    #[inline]
    pub fn mul(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        match rhs.into() {
            Operand::Immediate(value) => {
                let (opcode, size) = if i8::try_from(value).is_ok() { (0x6B, Size::S8) } else { (0x69, Size::S32) };
                self.op(width, opcode, target.0, lhs);
                self.immediate(size, value);
            }
            rhs => {
                let other = self.commute_into(width, target, lhs, rhs);
                let other = self.place(other);
                self.op(width, 0x0FAF, target.0, other);
            }
        }
    }

    #[inline]
    pub fn and(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(Alu::And, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn or(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(Alu::Or, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn xor(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.binary(Alu::Xor, width, target, lhs, rhs.into());
    }

    #[inline]
    pub fn negate(&mut self, width: Width, target: Register, source: Register) {
        self.copy(width, target, source);
        self.op(width, 0xF7, 3, target);
    }

    #[inline]
    pub fn not(&mut self, width: Width, target: Register, source: Register) {
        self.copy(width, target, source);
        self.op(width, 0xF7, 2, target);
    }

    /// Gives the width for zero.
    pub fn count_leading_zeros(&mut self, width: Width, target: Register, source: Register) {
        self.emit(0xF3, 1);
        self.op(width, 0x0FBD, target.0, source);
    }

    #[inline]
    pub fn add_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        self.binary(Alu::Add, width, target, lhs, rhs.into());
        self.jump_if(Flags::Overflow, to);
    }

    #[inline]
    pub fn sub_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        self.binary(Alu::Sub, width, target, lhs, rhs.into());
        self.jump_if(Flags::Overflow, to);
    }

    #[inline]
    pub fn mul_checked(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>, to: Label) {
        self.mul(width, target, lhs, rhs);
        self.jump_if(Flags::Overflow, to);
    }

    #[inline]
    pub fn negate_checked(&mut self, width: Width, target: Register, source: Register, to: Label) {
        self.negate(width, target, source);
        self.jump_if(Flags::Overflow, to);
    }

    /// Like all shifts and rotations, takes `count` modulo the width.
    #[inline]
    pub fn shift_left(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        self.shift((4, Prefix::X66), width, target, source, count.into());
    }

    #[inline]
    pub fn shift_right_unsigned(
        &mut self,
        width: Width,
        target: Register,
        source: Register,
        count: impl Into<Operand>,
    ) {
        self.shift((5, Prefix::XF2), width, target, source, count.into());
    }

    #[inline]
    pub fn shift_right_signed(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        self.shift((7, Prefix::XF3), width, target, source, count.into());
    }

    pub fn rotate_right(&mut self, width: Width, target: Register, source: Register, count: impl Into<Operand>) {
        let count = count.into();
        if let Operand::Immediate(count) = count {
            self.vex(width, Vex(Prefix::XF2, Map::X0F3A, 0xF0), target.0, 0, source);
            return self.immediate(Size::S8, count);
        }
        // Only `cl` can hold the count, so `rcx` waits in the scratch register meanwhile.
        self.mov(Width::W32, SCRATCH, count);
        self.mov(width, target, source);
        self.swap(SCRATCH, RCX);
        self.op(width, 0xD3, 1, if target == RCX { SCRATCH } else { target });
        self.mov(Width::W64, RCX, SCRATCH);
    }

    /// The caller rules out a zero divisor and the minimum divided by -1. Like the other divisions,
    /// overwrites [`Register::DIVIDE_CLOBBERS`].
    pub fn divide_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::SignedDivide, width, lhs, rhs.into());
        self.copy(width, target, RAX);
    }

    pub fn divide_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::UnsignedDivide, width, lhs, rhs.into());
        self.copy(width, target, RAX);
    }

    /// Has the sign of `lhs`, and the preconditions of [`divide_signed`](Self::divide_signed).
    pub fn remainder_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::SignedDivide, width, lhs, rhs.into());
        self.copy(width, target, RDX);
    }

    pub fn remainder_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::UnsignedDivide, width, lhs, rhs.into());
        self.copy(width, target, RDX);
    }

    /// The upper half of the product. Overwrites [`Register::DIVIDE_CLOBBERS`].
    pub fn mul_high_signed(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::SignedMultiply, width, lhs, rhs.into());
        self.copy(width, target, RDX);
    }

    /// The upper half of the product. Overwrites [`Register::DIVIDE_CLOBBERS`].
    pub fn mul_high_unsigned(&mut self, width: Width, target: Register, lhs: Register, rhs: impl Into<Operand>) {
        self.wide(Wide::UnsignedMultiply, width, lhs, rhs.into());
        self.copy(width, target, RDX);
    }

    #[inline]
    pub fn add_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.alu(Alu::Add, size.into(), target.into(), source.into());
    }

    #[inline]
    pub fn or_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.alu(Alu::Or, size.into(), target.into(), source.into());
    }

    #[inline]
    pub fn and_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.alu(Alu::And, size.into(), target.into(), source.into());
    }

    /// Subtracts `amount` from a 32-bit counter, and branches if the result is negative.
    #[inline]
    pub fn count_down(&mut self, counter: Address, amount: impl Into<Operand>, negative: Label) {
        self.alu(Alu::Sub, Size::S32, counter.into(), amount.into());
        self.jump_if(Flags::Sign, negative);
    }

    #[inline]
    fn copy(&mut self, width: Width, target: Register, source: Register) {
        if target != source {
            self.mov(width, target, source);
        }
    }

    /// Puts one operand of a commutative operation in `target`, and returns the other.
    #[inline]
    fn commute_into(&mut self, width: Width, target: Register, lhs: Register, rhs: Operand) -> Operand {
        if target == lhs || !rhs.uses(target) {
            self.copy(width, target, lhs);
            return rhs;
        }
        if rhs != Operand::Register(target) {
            self.mov(width, target, rhs);
        }
        lhs.into()
    }

    #[inline]
    fn binary(&mut self, operation: Alu, width: Width, target: Register, lhs: Register, rhs: Operand) {
        let other = if operation == Alu::Sub && target != lhs && rhs.uses(target) {
            self.mov(width, SCRATCH, rhs);
            self.mov(width, target, lhs);
            SCRATCH.into()
        } else {
            self.commute_into(width, target, lhs, rhs)
        };
        self.alu(operation, width.into(), target.into(), other);
    }

    #[inline]
    fn shift(&mut self, encodings: (u8, Prefix), width: Width, target: Register, source: Register, count: Operand) {
        let (extension, prefix) = encodings;
        let count = match count {
            Operand::Immediate(count) => {
                let count = count & if width == Width::W32 { 31 } else { 63 };
                if count == 0 {
                    return self.mov(width, target, source);
                }
                self.copy(width, target, source);
                self.op(width, 0xC1, extension, target);
                return self.immediate(Size::S8, count);
            }
            Operand::Register(count) => count,
            Operand::Memory(count) => {
                self.load(Size::S8, SCRATCH, count);
                SCRATCH
            }
        };
        self.vex(width, Vex(prefix, Map::X0F38, 0xF7), target.0, count.0, source);
    }

    fn wide(&mut self, operation: Wide, width: Width, lhs: Register, rhs: Operand) {
        let rhs = if rhs.uses(RAX) || rhs.uses(RDX) {
            self.mov(width, SCRATCH, rhs);
            SCRATCH.into()
        } else {
            self.place(rhs)
        };
        self.copy(width, RAX, lhs);
        match operation {
            Wide::SignedDivide if width == Width::W32 => self.emit(0x99, 1),
            Wide::SignedDivide => self.emit(0x9948, 2),
            Wide::UnsignedDivide => self.mov_immediate(RDX, 0),
            Wide::SignedMultiply | Wide::UnsignedMultiply => {}
        }
        self.op(width, 0xF7, operation as u8, rhs);
    }
}
