//! Moves, loads, stores and extensions of integers.

use super::encode::Place;
use super::register::SCRATCH;
use crate::{Address, Assembler, Label, Operand, Register, Size, Width};

impl Assembler {
    #[inline]
    pub fn mov(&mut self, width: Width, target: Register, source: impl Into<Operand>) {
        match source.into() {
            Operand::Register(source) if source == target && width == Width::W64 => {}
            Operand::Register(source) => self.op(width, 0x8B, target.0, source),
            Operand::Memory(source) => self.op(width, 0x8B, target.0, source),
            Operand::Immediate(value) if width == Width::W32 => self.mov_immediate(target, u64::from(value as u32)),
            Operand::Immediate(value) => self.mov_immediate(target, value as u64),
        }
    }

    #[inline]
    pub fn mov_immediate(&mut self, target: Register, value: u64) {
        if value == 0 {
            self.op(Width::W32, 0x31, target.0, target);
        } else if u32::try_from(value).is_ok() {
            self.op_with_register(Width::W32, 0xB8, target);
            self.emit(value, 4);
        } else if i32::try_from(value as i64).is_ok() {
            self.op(Width::W64, 0xC7, 0, target);
            self.emit(value, 4);
        } else {
            self.op_with_register(Width::W64, 0xB8, target);
            self.emit(value, 8);
        }
    }

    /// Exchanges all 64 bits of two registers.
    pub fn swap(&mut self, first: Register, second: Register) {
        if first != second {
            self.op(Width::W64, 0x87, first.0, second);
        }
    }

    /// Loads and zero-extends.
    #[inline]
    pub fn load(&mut self, size: impl Into<Size>, target: Register, source: Address) {
        match size.into() {
            Size::S8 => self.op(Width::W32, 0x0FB6, target.0, source),
            Size::S16 => self.op(Width::W32, 0x0FB7, target.0, source),
            size => self.op(size, 0x8B, target.0, source),
        }
    }

    /// Loads and sign-extends to `width`.
    #[inline]
    pub fn load_signed(&mut self, size: Size, width: Width, target: Register, source: Address) {
        self.extend_signed(size, width, target, source.into());
    }

    /// Stores the low `size` bits of `source`, which may be an immediate or memory.
    #[inline]
    pub fn store(&mut self, size: impl Into<Size>, target: Address, source: impl Into<Operand>) {
        let size = size.into();
        match source.into() {
            Operand::Register(source) => self.sized_op(size, 0x88, source.0, target),
            Operand::Immediate(value) => {
                self.sized_op(size, 0xC6, 0, target);
                self.immediate(size, value);
            }
            Operand::Memory(source) => {
                self.load(size, SCRATCH, source);
                self.sized_op(size, 0x88, SCRATCH.0, target);
            }
        }
    }

    /// Stores all 64 bits of `value`.
    #[inline]
    pub fn store_immediate(&mut self, target: Address, value: u64) {
        if let Ok(value) = i32::try_from(value as i64) {
            self.store(Size::S64, target, value);
        } else {
            self.mov_immediate(SCRATCH, value);
            self.store(Size::S64, target, SCRATCH);
        }
    }

    #[inline]
    pub fn load_address(&mut self, target: Register, address: Address) {
        self.op(Width::W64, 0x8D, target.0, address);
    }

    #[inline]
    pub fn load_label_address(&mut self, target: Register, label: Label) {
        self.op(Width::W64, 0x8D, target.0, Place::Label(label));
    }

    /// Keeps the low `size` bits of `source`.
    #[inline]
    pub fn zero_extend(&mut self, size: Size, target: Register, source: Register) {
        match size {
            Size::S8 => self.op(Size::S8, 0x0FB6, target.0, source),
            Size::S16 => self.op(Width::W32, 0x0FB7, target.0, source),
            size => self.op(size, 0x8B, target.0, source),
        }
    }

    /// Sign-extends the low `size` bits of `source` to `width`.
    #[inline]
    pub fn sign_extend(&mut self, size: Size, width: Width, target: Register, source: Register) {
        self.extend_signed(size, width, target, source.into());
    }

    fn extend_signed(&mut self, size: Size, width: Width, target: Register, source: Place) {
        match (size, width) {
            (Size::S8, Width::W32) => self.op(Size::S8, 0x0FBE, target.0, source),
            (Size::S8, Width::W64) => self.op(width, 0x0FBE, target.0, source),
            (Size::S16, _) => self.op(width, 0x0FBF, target.0, source),
            (Size::S32, Width::W64) => self.op(width, 0x63, target.0, source),
            (Size::S32 | Size::S64, _) => self.op(width, 0x8B, target.0, source),
        }
    }
}
