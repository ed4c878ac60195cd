//! The backtracking stack. An entry is the address of its handler, which pops it, and eight bytes
//! of data.

use std::mem::offset_of;

use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Condition, Label, Register, Size};

use super::compile::{CHARACTER, Compiler, POSITION, STACK, field, slot};
use super::entry::Context;
use crate::matcher::Outcome;
use crate::program;

const ENTRY_SIZE: i32 = 16;
/// The data of the top entry.
pub(super) const TOP_DATA: Address = Address::new(STACK, 8 - ENTRY_SIZE);

impl Compiler<'_> {
    /// Pushes an entry with up to two 32-bit values.
    pub(super) fn push(&mut self, handler: Label, values: &[Register]) {
        let limit = field(offset_of!(Context, stack_limit));
        self.asm.branch(W64, Condition::AboveOrEqual, STACK, limit, self.exit(Outcome::StackFull));
        self.asm.load_label_address(CHARACTER, handler);
        self.asm.store(W64, Address::new(STACK, 0), CHARACTER);
        self.asm.add(W64, STACK, STACK, ENTRY_SIZE);
        for (index, &value) in values.iter().enumerate() {
            self.asm.store(W32, TOP_DATA.plus(4 * index as i32), value);
        }
        self.fail = handler;
    }

    /// Pops the top entry and fails to `below`, the handler that `fail` was before its push.
    pub(super) fn pop_and_fail(&mut self, below: Label) {
        self.asm.sub(W64, STACK, STACK, ENTRY_SIZE);
        if below == self.backtrack { self.jump_to_top_handler() } else { self.asm.jump(below) }
    }

    pub(super) fn jump_to_top_handler(&mut self) {
        self.asm.jump_indirect(Address::new(STACK, -ENTRY_SIZE));
    }

    pub(super) fn fork(&mut self, other: Label) {
        let handler = self.asm.label();
        self.push(handler, &[POSITION]);
        self.out_of_line(handler, |this| {
            this.asm.load(W32, POSITION, TOP_DATA);
            this.asm.sub(W64, STACK, STACK, ENTRY_SIZE);
            this.spend_fuel();
            this.asm.jump(other);
        });
    }

    /// Arranges for failure to restore one register, or a pair.
    pub(super) fn push_undo(&mut self, register: program::Register, size: Size) {
        let (below, handler) = (self.fail, self.asm.label());
        self.push(handler, &[]);
        self.asm.store(size, TOP_DATA, slot(register));
        self.out_of_line(handler, |this| {
            this.asm.store(size, slot(register), TOP_DATA);
            this.pop_and_fail(below);
        });
    }

    pub(super) fn mark(&mut self, mark: program::Register) {
        self.asm.sub(W64, CHARACTER, STACK, field(offset_of!(Context, stack)));
        self.asm.store(W32, slot(mark), CHARACTER);
    }

    pub(super) fn cut(&mut self, mark: program::Register) {
        self.asm.load(W32, STACK, slot(mark));
        self.asm.add(W64, STACK, STACK, field(offset_of!(Context, stack)));
        self.fail = self.backtrack;
    }
}
