//! Jumps, calls and stack frames.

use super::Reference;
use super::encode::{SUM_EXTENDED, UNSIGNED_WORD};
use super::register::{LINK, SCRATCH, SECOND_SCRATCH, ZERO};
use crate::Width::W64;
use crate::{Address, Assembler, Label, Operand, Register, Size, memory};

pub(super) const JUMP: u32 = 0x1400_0000;
const CALL: u32 = 0x9400_0000;
const JUMP_TO_REGISTER: u32 = 0xD61F_0000;
const CALL_REGISTER: u32 = 0xD63F_0000;
const RETURN_TO_REGISTER: u32 = 0xD65F_0000;
const UNDEFINED: u32 = 0;
const NO_OPERATION: u32 = 0xD503_201F;
/// Each moves `STACK` by 16.
const PUSH_PAIR: u32 = 0xA9BF_03E0;
const POP_PAIR: u32 = 0xA8C1_03E0;

impl Assembler {
    #[inline]
    pub fn jump(&mut self, target: Label) {
        self.instruction(JUMP);
        self.refer(Reference::Jump(target));
    }

    #[inline]
    pub fn jump_indirect(&mut self, target: impl Into<Operand>) {
        self.branch_to_register(JUMP_TO_REGISTER, target.into());
    }

    pub fn jump_absolute(&mut self, target: usize) {
        self.branch_to_address((JUMP, JUMP_TO_REGISTER), target);
    }

    /// A C function saves its return address where it likes, so it is called from a frame that holds ours.
    pub fn tail_call_c(&mut self, target: usize) {
        self.enter_frame();
        self.call_absolute(target);
        self.pop_pair(LINK, Register::FRAME);
        self.ret();
    }

    pub fn jump_table(&mut self, index: Register, targets: &[Label]) {
        let table = self.distance_table(targets);
        self.load_label_address(SCRATCH, table);
        self.three_registers(SUM_EXTENDED | UNSIGNED_WORD | 2 << 10, W64, [SCRATCH, SCRATCH, index]);
        self.load_signed(Size::S32, W64, SECOND_SCRATCH, Address::new(SCRATCH, 0));
        self.add(W64, SCRATCH, SCRATCH, SECOND_SCRATCH);
        self.jump_indirect(SCRATCH);
    }

    #[inline]
    pub fn call(&mut self, target: Label) {
        self.instruction(CALL);
        self.refer(Reference::Jump(target));
    }

    #[inline]
    pub fn call_indirect(&mut self, target: impl Into<Operand>) {
        self.branch_to_register(CALL_REGISTER, target.into());
    }

    #[inline]
    pub fn call_absolute(&mut self, target: usize) {
        self.branch_to_address((CALL, CALL_REGISTER), target);
    }

    pub fn call_without_frame(&mut self, target: usize) {
        self.push_pair(LINK, ZERO);
        self.call_absolute(target);
        self.pop_pair(LINK, SCRATCH);
    }

    #[inline]
    pub fn ret(&mut self) {
        self.branch_to_register(RETURN_TO_REGISTER, LINK.into());
    }

    pub fn trap(&mut self) {
        self.instruction(UNDEFINED);
    }

    pub fn align(&mut self, alignment: usize) {
        for _ in 0..self.padding_for(alignment) / 4 {
            self.instruction(NO_OPERATION);
        }
    }

    #[inline]
    pub fn enter_frame(&mut self) {
        self.push_pair(LINK, Register::FRAME);
        self.mov(W64, Register::FRAME, Register::STACK);
    }

    #[inline]
    pub fn leave_frame(&mut self) {
        self.mov(W64, Register::STACK, Register::FRAME);
        self.pop_pair(LINK, Register::FRAME);
    }

    pub fn load_return_address(&mut self, target: Register, _lowered_by: i32) {
        self.mov(W64, target, LINK);
    }

    #[inline]
    pub fn push_pair(&mut self, first: Register, second: Register) {
        self.instruction(PUSH_PAIR | first.field() << 10 | second.field());
    }

    #[inline]
    pub fn pop_pair(&mut self, first: Register, second: Register) {
        // Loading one register twice is undefined.
        let second = if second == first { SCRATCH } else { second };
        self.instruction(POP_PAIR | first.field() << 10 | second.field());
    }

    #[inline]
    fn branch_to_register(&mut self, opcode: u32, target: Operand) {
        let target = self.in_register(W64, target, SCRATCH);
        self.instruction(opcode | target.field() << 5);
    }

    #[inline]
    fn branch_to_address(&mut self, (direct, indirect): (u32, u32), target: usize) {
        if memory::is_within_reach(target) {
            self.instruction(direct);
            self.refer(Reference::Absolute(target));
        } else {
            self.mov_immediate(SCRATCH, target as u64);
            self.branch_to_register(indirect, SCRATCH.into());
        }
    }
}
