//! Moves, constants and extensions of integers.

use super::encode::{LOGIC_IMMEDIATE, LOGIC_SHIFTED, Logic, SUM_IMMEDIATE, bits_in, width_bit};
use super::register::{SCRATCH, ZERO};
use super::{Reference, immediate};
use crate::Width::{W32, W64};
use crate::{Assembler, Label, Operand, Register, Size, Width};

/// Each puts sixteen bits in a register, and sets, clears or keeps the others.
const MOVE_INVERTED: u32 = 0x1280_0000;
const MOVE_ZEROING: u32 = 0x5280_0000;
const MOVE_KEEPING: u32 = 0x7280_0000;
pub(super) const SIGNED_FIELD: u32 = 0x1300_0000;
pub(super) const UNSIGNED_FIELD: u32 = 0x5300_0000;
const ADDRESS_NEARBY: u32 = 0x1000_0000;

impl Assembler {
    #[inline]
    pub fn mov(&mut self, width: Width, target: Register, source: impl Into<Operand>) {
        match source.into() {
            Operand::Register(source) if source == target && width == W64 => {}
            Operand::Register(source) if source == Register::STACK || target == Register::STACK => {
                self.two_registers(SUM_IMMEDIATE, width, target, source);
            }
            Operand::Register(source) => {
                self.three_registers(LOGIC_SHIFTED | Logic::Or as u32, width, [target, ZERO, source]);
            }
            Operand::Memory(source) => self.load(width, target, source),
            Operand::Immediate(value) if width == W32 => self.mov_immediate(target, u64::from(value as u32)),
            Operand::Immediate(value) => self.mov_immediate(target, value as u64),
        }
    }

    pub fn mov_immediate(&mut self, target: Register, value: u64) {
        let width = if value >> 32 == 0 { W32 } else { W64 };
        let parts = || (0..bits_in(width) / 16).map(|index| (index, u32::from((value >> (16 * index)) as u16)));
        let count_of = |filler| parts().filter(|&(_, part)| part == filler).count();
        let (opcode, filler) = if count_of(0xFFFF) > count_of(0) { (MOVE_INVERTED, 0xFFFF) } else { (MOVE_ZEROING, 0) };
        if parts().len() - count_of(filler) > 1
            && let Some(fields) = immediate::bitmask(width, value)
        {
            return self.two_registers(LOGIC_IMMEDIATE | Logic::Or as u32 | fields, width, target, ZERO);
        }
        let mut needed = parts().filter(|&(_, part)| part != filler);
        let (index, part) = needed.next().unwrap_or((0, filler));
        let common = width_bit(width) | target.field();
        self.instruction(opcode | common | index << 21 | (part ^ filler) << 5);
        needed.for_each(|(index, part)| self.instruction(MOVE_KEEPING | common | index << 21 | part << 5));
    }

    pub fn swap(&mut self, first: Register, second: Register) {
        if first != second {
            self.mov(W64, SCRATCH, first);
            self.mov(W64, first, second);
            self.mov(W64, second, SCRATCH);
        }
    }

    #[inline]
    pub fn load_label_address(&mut self, target: Register, label: Label) {
        self.instruction(ADDRESS_NEARBY | target.field());
        self.refer(Reference::Address(label));
    }

    #[inline]
    pub fn zero_extend(&mut self, size: Size, target: Register, source: Register) {
        match size {
            Size::S8 | Size::S16 => self.bit_field(UNSIGNED_FIELD, W32, target, source, 0..=(8 << size as u32) - 1),
            Size::S32 => self.mov(W32, target, source),
            Size::S64 => self.mov(W64, target, source),
        }
    }

    #[inline]
    pub fn sign_extend(&mut self, size: Size, width: Width, target: Register, source: Register) {
        match 8 << size as u32 {
            bits if bits < bits_in(width) => self.bit_field(SIGNED_FIELD, width, target, source, 0..=bits - 1),
            _ => self.mov(width, target, source),
        }
    }

    /// Extracts these bits. If the range runs backwards, it rotates right by the start what lies up to the end.
    #[inline]
    pub(super) fn bit_field(
        &mut self,
        opcode: u32,
        width: Width,
        target: Register,
        source: Register,
        bits: std::ops::RangeInclusive<u32>,
    ) {
        let fields = u32::from(width == W64) << 22 | bits.start() << 16 | bits.end() << 10;
        self.two_registers(opcode | fields, width, target, source);
    }
}
