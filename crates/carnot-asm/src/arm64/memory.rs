//! Loads, stores and the forms of their addresses.

use super::encode::{DOUBLE_WORD, Logic, Sum};
use super::register::{SCRATCH, SECOND_SCRATCH};
use crate::Width::{W32, W64};
use crate::{Address, Assembler, Label, Operand, Register, Size, Width};

/// A transfer between a register and memory, by its opcode bits.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Store = 0x3800_0000,
    Load = 0x3840_0000,
    LoadSigned64 = 0x3880_0000,
    LoadSigned32 = 0x38C0_0000,
    StoreFloat = 0x3C00_0000,
    LoadFloat = 0x3C40_0000,
}

const SCALED_OFFSET: u32 = 1 << 24;
const REGISTER_OFFSET: u32 = 1 << 21 | DOUBLE_WORD | 2 << 10;
const SCALED_INDEX: u32 = 1 << 12;

/// The fields that add `offset` to the base, if it fits.
#[inline]
fn offset_fields(size: Size, offset: i32) -> Option<u32> {
    let scaled = offset >> size as u32;
    if scaled << size as u32 == offset && (0..4096).contains(&scaled) {
        Some(SCALED_OFFSET | (scaled as u32) << 10)
    } else {
        (-256..256).contains(&offset).then_some((offset as u32 & 511) << 12)
    }
}

/// The narrowest width that holds `size`.
#[inline]
pub(super) fn width_for(size: Size) -> Width {
    if size == Size::S64 { W64 } else { W32 }
}

impl Assembler {
    #[inline]
    pub fn load(&mut self, size: impl Into<Size>, target: Register, source: Address) {
        self.transfer(Transfer::Load, size.into(), target.field(), source, scratch_for(target));
    }

    #[inline]
    pub fn load_signed(&mut self, size: Size, width: Width, target: Register, source: Address) {
        let (transfer, size) = match (size, width) {
            (Size::S8 | Size::S16, W32) => (Transfer::LoadSigned32, size),
            (Size::S8 | Size::S16 | Size::S32, W64) => (Transfer::LoadSigned64, size),
            (Size::S32 | Size::S64, _) => (Transfer::Load, width.into()),
        };
        self.transfer(transfer, size, target.field(), source, scratch_for(target));
    }

    #[inline]
    pub fn store(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        let size = size.into();
        let source = self.low_bits(size, source.into());
        let source = self.in_register(width_for(size), source, SECOND_SCRATCH);
        self.transfer(Transfer::Store, size, source.field(), target, SCRATCH);
    }

    #[inline]
    pub fn store_immediate(&mut self, target: Address, value: u64) {
        if value == 0 {
            return self.store(W64, target, 0);
        }
        self.mov_immediate(SECOND_SCRATCH, value);
        self.store(W64, target, SECOND_SCRATCH);
    }

    #[inline]
    pub fn load_address(&mut self, target: Register, Address { base, index, offset }: Address) {
        let Some((index, scale)) = index else { return self.add(W64, target, base, offset) };
        self.sum_registers(Sum::Add, W64, [target, base, index], scale as u32);
        if offset != 0 {
            self.add(W64, target, target, offset);
        }
    }

    #[inline]
    pub fn add_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.update(size.into(), target, source.into(), |asm, width, source| {
            asm.sum(Sum::Add, width, SECOND_SCRATCH, SCRATCH, source);
        });
    }

    #[inline]
    pub fn or_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.update(size.into(), target, source.into(), |asm, width, source| {
            asm.logic(Logic::Or, width, SECOND_SCRATCH, SCRATCH, source);
        });
    }

    #[inline]
    pub fn and_to_memory(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        self.update(size.into(), target, source.into(), |asm, width, source| {
            asm.logic(Logic::And, width, SECOND_SCRATCH, SCRATCH, source);
        });
    }

    #[inline]
    pub fn count_down(&mut self, counter: Address, amount: impl Into<Operand>, negative: Label) {
        self.update(Size::S32, counter, amount.into(), |asm, width, amount| {
            asm.sum(Sum::SubtractWithFlags, width, SECOND_SCRATCH, SCRATCH, amount);
        });
        self.jump_if(super::compare::Flags::Negative, negative);
    }

    /// `change` takes the old value from the first scratch register to the second. Its flags survive.
    #[inline]
    fn update(&mut self, size: Size, target: Address, source: Operand, change: impl FnOnce(&mut Self, Width, Operand)) {
        let source = self.low_bits(size, source);
        self.load(size, SCRATCH, target);
        change(self, width_for(size), source);
        self.store(size, target, SECOND_SCRATCH);
    }

    /// Loads an operand that lies in memory, so that no more than `size` is read there.
    #[inline]
    fn low_bits(&mut self, size: Size, operand: Operand) -> Operand {
        let Operand::Memory(address) = operand else { return operand };
        self.load(size, SECOND_SCRATCH, address);
        SECOND_SCRATCH.into()
    }

    /// `register` is the field of an integer or float register. Overwrites no register but it and `scratch`.
    #[inline]
    pub(super) fn transfer(&mut self, kind: Transfer, size: Size, register: u32, address: Address, scratch: Register) {
        let (base, fields) = self.address_fields(size, address, scratch);
        self.instruction(kind as u32 | (size as u32) << 30 | fields | base.field() << 5 | register);
    }

    fn address_fields(&mut self, size: Size, address: Address, scratch: Register) -> (Register, u32) {
        let Address { base, index, offset } = address;
        let by_register = |index: Register| REGISTER_OFFSET | index.field() << 16;
        match (index, offset_fields(size, offset)) {
            (None, Some(fields)) => (base, fields),
            (None, None) => {
                self.mov(W64, scratch, offset);
                (base, by_register(scratch))
            }
            (Some((index, crate::Scale::X1)), _) if offset == 0 => (base, by_register(index)),
            (Some((index, scale)), _) if offset == 0 && scale as u32 == size as u32 => {
                (base, by_register(index) | SCALED_INDEX)
            }
            (Some((index, scale)), Some(fields)) => {
                self.sum_registers(Sum::Add, W64, [scratch, base, index], scale as u32);
                (scratch, fields)
            }
            (Some(_), None) => {
                if !self.try_sum_immediate(Sum::Add, W64, scratch, base, offset) {
                    self.mov(W64, scratch, offset);
                    self.sum_registers(Sum::Add, W64, [scratch, base, scratch], 0);
                }
                self.address_fields(size, Address { base: scratch, index, offset: 0 }, scratch)
            }
        }
    }
}

/// A load into one scratch register leaves the other alone.
#[inline]
fn scratch_for(target: Register) -> Register {
    if target == SECOND_SCRATCH { target } else { SCRATCH }
}
