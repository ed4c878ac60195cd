//! Prefixes, ModRM bytes and displacements.
//!
//! An instruction's bytes are gathered in an integer and stored at once.

use super::Reference;
use super::register::SCRATCH;
use crate::{Address, Assembler, FloatRegister, Label, Operand, Register, Size, Width};

/// What the r/m field of a ModRM byte names.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(u8),
    Memory(Address),
    /// Relative to the end of the displacement, so no immediate may follow.
    Label(Label),
}

impl Place {
    /// The X and B bits of a REX prefix.
    #[inline(always)]
    fn extension_bits(self) -> u8 {
        match self {
            Self::Register(number) => number >> 3,
            Self::Memory(Address { base, index, .. }) => base.0 >> 3 | index.map_or(0, |(index, _)| index.0 >> 3 << 1),
            Self::Label(_) => 0,
        }
    }
}

impl From<Register> for Place {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register.0)
    }
}

impl From<FloatRegister> for Place {
    #[inline]
    fn from(register: FloatRegister) -> Self {
        Self::Register(register.0)
    }
}

impl From<Address> for Place {
    #[inline]
    fn from(address: Address) -> Self {
        Self::Memory(address)
    }
}

/// The mandatory prefix that a VEX prefix stands for.
#[derive(Clone, Copy)]
pub(super) enum Prefix {
    None = 0,
    X66 = 1,
    XF3 = 2,
    XF2 = 3,
}

/// The escape bytes that a VEX prefix stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Map {
    X0F = 1,
    X0F38 = 2,
    X0F3A = 3,
}

#[derive(Clone, Copy)]
pub(super) struct Vex(pub Prefix, pub Map, pub u8);

/// The operations that share the encodings of `add`, by their opcode extension.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Compare = 7,
}

impl Assembler {
    /// Emits an instruction without VEX prefix. A two-byte `opcode` is written `0x0F__`.
    #[inline(always)]
    pub(super) fn op(&mut self, size: impl Into<Size>, opcode: u16, field: u8, place: impl Into<Place>) {
        self.encode(size.into(), opcode, field, place.into());
    }

    /// Like `op`, for the instructions whose 8-bit form is the even `opcode` and whose other forms
    /// are the next one.
    #[inline(always)]
    pub(super) fn sized_op(&mut self, size: Size, opcode: u16, field: u8, place: impl Into<Place>) {
        self.encode(size, opcode | u16::from(size != Size::S8), field, place.into());
    }

    #[inline]
    fn encode(&mut self, size: Size, opcode: u16, field: u8, place: Place) {
        let (mut bits, mut len) = if opcode > 0xFF { (u64::from(opcode.swap_bytes()), 2) } else { (opcode.into(), 1) };
        let rex = u8::from(size == Size::S64) << 3 | field >> 3 << 2 | place.extension_bits();
        // Without a prefix, the byte registers 4 to 7 are ah to bh.
        let needs_prefix = size == Size::S8 && (field >= 4 || matches!(place, Place::Register(4..)));
        if rex != 0 || needs_prefix {
            (bits, len) = (bits << 8 | u64::from(0x40 | rex), len + 1);
        }
        if size == Size::S16 {
            (bits, len) = (bits << 8 | 0x66, len + 1);
        }
        self.emit_with_place(bits, len, field, place);
    }

    /// Emits a 128-bit or scalar instruction with a VEX prefix. An unused `source` is 0.
    #[inline]
    pub(super) fn vex(&mut self, width: Width, opcode: Vex, field: u8, source: u8, place: impl Into<Place>) {
        let (Vex(prefix, map, opcode), place) = (opcode, place.into());
        let extension = field >> 3 << 2 | place.extension_bits();
        let tail = (!source & 15) << 3 | prefix as u8;
        let (bytes, len) = if map == Map::X0F && width == Width::W32 && extension & 3 == 0 {
            ([0xC5, !extension >> 2 << 7 | tail, opcode, 0], 3)
        } else {
            ([0xC4, !extension << 5 | map as u8, u8::from(width == Width::W64) << 7 | tail, opcode], 4)
        };
        self.emit_with_place(u32::from_le_bytes(bytes).into(), len, field, place);
    }

    #[inline(always)]
    fn emit_with_place(&mut self, head: u64, len: usize, field: u8, place: Place) {
        let field = (field & 7) << 3;
        match place {
            Place::Register(number) => self.emit(head | u64::from(0xC0 | field | number & 7) << (8 * len), len + 1),
            Place::Memory(address) => self.emit_with_address(head, len, field, address),
            Place::Label(label) => {
                self.emit(head | u64::from(field | 5) << (8 * len), len + 1);
                self.emit(0, 4);
                self.refer(Reference::Long(label));
            }
        }
    }

    #[inline(always)]
    fn emit_with_address(&mut self, head: u64, len: usize, field: u8, Address { base, index, offset }: Address) {
        let base = base.0 & 7;
        let (mode, offset_len) = match offset {
            // Base 5 without a displacement means relative to the instruction.
            0 if base != 5 => (0x00, 0),
            -128..=127 => (0x40, 1),
            _ => (0x80, 4),
        };
        let (bytes, count) = match index {
            Some((index, scale)) => {
                assert!(index != Register::STACK, "the stack pointer cannot be an index");
                ([mode | field | 4, (scale as u8) << 6 | (index.0 & 7) << 3 | base], 2)
            }
            None if base == 4 => ([mode | field | 4, 0x24], 2),
            None => ([mode | field | base, 0], 1),
        };
        self.emit(head | u64::from(u16::from_le_bytes(bytes)) << (8 * len), len + count);
        self.emit(offset as u64, offset_len);
    }

    /// Emits an opcode that has the register in its low bits.
    #[inline]
    pub(super) fn op_with_register(&mut self, width: Width, opcode: u8, register: Register) {
        let opcode = u64::from(opcode | register.0 & 7);
        match u8::from(width == Width::W64) << 3 | register.0 >> 3 {
            0 => self.emit(opcode, 1),
            rex => self.emit(opcode << 8 | u64::from(0x40 | rex), 2),
        }
    }

    #[inline]
    pub(super) fn immediate(&mut self, size: Size, value: i32) {
        let len = match size {
            Size::S8 => 1,
            Size::S16 => 2,
            Size::S32 | Size::S64 => 4,
        };
        self.emit(value as u64, len);
    }

    /// `target = target operation source`.
    #[inline]
    pub(super) fn alu(&mut self, operation: Alu, size: Size, target: Place, source: Operand) {
        let opcode = (operation as u16) << 3;
        match (target, source) {
            (_, Operand::Immediate(value)) if size != Size::S8 && i8::try_from(value).is_ok() => {
                self.op(size, 0x83, operation as u8, target);
                self.immediate(Size::S8, value);
            }
            (_, Operand::Immediate(value)) => {
                self.sized_op(size, 0x80, operation as u8, target);
                self.immediate(size, value);
            }
            (_, Operand::Register(source)) => self.sized_op(size, opcode, source.0, target),
            (Place::Register(target), Operand::Memory(source)) => self.sized_op(size, opcode | 2, target, source),
            (_, Operand::Memory(source)) => {
                self.load(size, SCRATCH, source);
                self.sized_op(size, opcode, SCRATCH.0, target);
            }
        }
    }

    /// `operand` as a place, which for an immediate is the scratch register.
    #[inline]
    pub(super) fn place(&mut self, operand: Operand) -> Place {
        match operand {
            Operand::Register(register) => register.into(),
            Operand::Memory(address) => address.into(),
            Operand::Immediate(value) => {
                // Not `mov`, which may change the flags.
                self.op(Width::W64, 0xC7, 0, SCRATCH);
                self.immediate(Size::S32, value);
                SCRATCH.into()
            }
        }
    }
}
