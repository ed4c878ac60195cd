//! Jumps, calls and stack frames.

use super::Reference;
use super::compare::Flags;
use super::register::SCRATCH;
use crate::{Address, Assembler, Label, Operand, Register, Scale, Size, Width, memory};

const CALL: u64 = 0xE8;
const JUMP: u64 = 0xE9;
/// The recommended no-operation of each length from 1 to 8.
const NOPS: [u64; 8] = [0x90, 0x9066, 0x1F0F, 0x40_1F0F, 0x44_1F0F, 0x441F_0F66, 0x80_1F0F, 0x84_1F0F];

impl Assembler {
    #[inline]
    pub fn jump(&mut self, target: Label) {
        self.jump_with(0xEB, (JUMP, 1), target);
    }

    /// Jumps to the address in a register or in memory.
    #[inline]
    pub fn jump_indirect(&mut self, target: impl Into<Operand>) {
        let place = self.place(target.into());
        self.op(Width::W32, 0xFF, 4, place);
    }

    /// Jumps to code outside this assembler's.
    pub fn jump_absolute(&mut self, target: usize) {
        if !self.try_relative(JUMP, target) {
            self.jump_indirect(SCRATCH);
        }
    }

    /// Ends code that has no frame with a C function. While that runs, the return address lies where a
    /// [frame record](crate::frame) would have it, and a change to it takes effect.
    pub fn tail_call_c(&mut self, target: usize) {
        self.jump_absolute(target);
    }

    /// Jumps to `targets[index]`, and may overwrite `index`. The caller checks its bounds; only its
    /// low 32 bits count.
    pub fn jump_table(&mut self, index: Register, targets: &[Label]) {
        let table = self.distance_table(targets);
        self.mov(Width::W32, index, index);
        self.load_label_address(SCRATCH, table);
        self.load_address(SCRATCH, Address::indexed(SCRATCH, index, Scale::X4, 4));
        self.load_signed(Size::S32, Width::W64, index, Address::new(SCRATCH, -4));
        self.add(Width::W64, index, index, SCRATCH);
        self.jump_indirect(index);
    }

    #[inline]
    pub fn call(&mut self, target: Label) {
        self.emit(CALL, 5);
        self.refer(Reference::Long(target));
    }

    /// Calls the address in a register or in memory.
    #[inline]
    pub fn call_indirect(&mut self, target: impl Into<Operand>) {
        let place = self.place(target.into());
        self.op(Width::W32, 0xFF, 2, place);
    }

    /// Calls code outside this assembler's: other [`Code`](crate::Code), or a C function.
    #[inline]
    pub fn call_absolute(&mut self, target: usize) {
        if !self.try_relative(CALL, target) {
            self.call_indirect(SCRATCH);
        }
    }

    /// As `call_absolute`, for code that may have no frame. The callee cannot count on an aligned `STACK`.
    #[inline]
    pub fn call_without_frame(&mut self, target: usize) {
        self.call_absolute(target);
    }

    #[inline]
    pub fn ret(&mut self) {
        self.emit(0xC3, 1);
    }

    /// Stops the process. For places that control never reaches.
    pub fn trap(&mut self) {
        self.emit(0x0B0F, 2);
    }

    /// Pads with instructions that do nothing, up to a multiple of `alignment`.
    pub fn align(&mut self, alignment: usize) {
        let mut remaining = self.padding_for(alignment);
        while remaining > 0 {
            let len = remaining.min(NOPS.len());
            self.emit(NOPS[len - 1], len);
            remaining -= len;
        }
    }

    /// Pushes a [frame record](crate::frame) and points `FRAME` at it. Code that calls must do
    /// this first.
    #[inline]
    pub fn enter_frame(&mut self) {
        self.op_with_register(Width::W32, 0x50, Register::FRAME);
        self.mov(Width::W64, Register::FRAME, Register::STACK);
    }

    /// Pops the frame record and all below it, ready for a return or a tail call.
    #[inline]
    pub fn leave_frame(&mut self) {
        self.emit(0xC9, 1);
    }

    /// For code that has no frame and has made no call, and has lowered `STACK` by these bytes.
    pub fn load_return_address(&mut self, target: Register, lowered_by: i32) {
        self.load(Width::W64, target, Address::new(Register::STACK, lowered_by));
    }

    /// Pushes `first`, then `second`, which so lies at `STACK`. Pairs keep the stack aligned.
    #[inline]
    pub fn push_pair(&mut self, first: Register, second: Register) {
        self.op_with_register(Width::W32, 0x50, first);
        self.op_with_register(Width::W32, 0x50, second);
    }

    /// Undoes a `push_pair` of the same arguments.
    #[inline]
    pub fn pop_pair(&mut self, first: Register, second: Register) {
        self.op_with_register(Width::W32, 0x58, second);
        self.op_with_register(Width::W32, 0x58, first);
    }

    #[inline]
    pub(super) fn jump_if(&mut self, flags: Flags, target: Label) {
        self.jump_with(0x70 | flags as u64, (0x800F | (flags as u64) << 8, 2), target);
    }

    #[inline]
    fn jump_with(&mut self, short: u64, (long, long_len): (u64, usize), target: Label) {
        match self.distance_back_to(target) {
            Some(distance @ ..=126) => self.emit(short | ((distance + 2).wrapping_neg() as u64) << 8, 2),
            None if target.is_near() && !self.is_bound(target) => {
                self.emit(short, 2);
                self.refer(Reference::Short(target));
            }
            _ => {
                self.emit(long, long_len + 4);
                self.refer(Reference::Long(target));
            }
        }
    }

    /// Emits `opcode` with the distance to `target`, or else puts `target` in the scratch register.
    #[inline]
    fn try_relative(&mut self, opcode: u64, target: usize) -> bool {
        let reaches = memory::is_within_reach(target);
        if reaches {
            self.emit(opcode, 5);
            self.refer(Reference::Absolute(target));
        } else {
            self.mov_immediate(SCRATCH, target as u64);
        }
        reaches
    }
}
