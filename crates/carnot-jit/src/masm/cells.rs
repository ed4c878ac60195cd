//! Allocating cells, and storing into them.

use carnot_asm::Condition::*;
use carnot_asm::Size::S8;
use carnot_asm::Width::W64;
use carnot_asm::{Address, Register};
use carnot_heap::{Age, Allocator, Header, Heap, SizeClass};
use carnot_vm::{Array, offsets};

use super::Masm;
use crate::convention::*;
use crate::operations::Helper;

impl Masm<'_> {
    /// Takes a zeroed cell, whose header must be written before anything else is allocated. May collect.
    ///
    /// # Panics
    /// If the size needs the large-object space.
    pub fn allocate(&mut self, cell: Register, scratch: Register, size: usize) {
        let class = SizeClass::of(size).expect("compiled code allocates only small cells");
        let allocator = at(VM, offsets::HEAP + Heap::allocator_offset(class));
        let (retry, exhausted) = (self.here(), self.label());
        self.load(W64, cell, allocator);
        self.branch(W64, Equal, cell, allocator.plus(std::mem::offset_of!(Allocator, limit) as i32), exhausted);
        self.load_address(scratch, at(cell, class.size()));
        self.store(W64, allocator, scratch);
        self.detour(exhausted, |masm| {
            masm.call_helper(Helper::Refill, None, |masm| masm.mov(W64, A0, class.size() as i32));
            masm.jump(retry);
        });
    }

    /// The barrier after a store of `value` at `slot`. `owner` holds the slot, or is the array of an element.
    pub fn barrier(&mut self, owner: Register, slot: Address, value: Register, is_cell: bool) {
        let (skip, old) = (self.near_label(), self.label());
        if !is_cell {
            self.branch_if_cell(value, false, skip);
        }
        self.branch(S8, Equal, at(owner, Header::AGE_OFFSET), Age::Old as i32, old);
        self.bind(skip);
        let back = self.here();
        self.detour(old, |masm| {
            masm.branch(S8, NotEqual, at(value, Header::AGE_OFFSET), Age::Young as i32, back);
            masm.call_helper(Helper::RememberStore, None, |masm| {
                masm.load_address(if owner == A1 { A0 } else { A1 }, slot);
                if owner == A1 { masm.swap(A0, A1) } else { masm.mov(W64, A0, owner) }
            });
            masm.jump(back);
        });
    }

    pub fn store_field(&mut self, owner: Register, slot: Address, value: Register) {
        self.store(W64, slot, value);
        self.barrier(owner, slot, value, false);
    }

    /// Stores an element of any type, and widens the kind of the array to cover it.
    pub fn store_element(&mut self, array: Register, slot: Address, value: Register) {
        let (done, other) = (self.label(), self.near_label());
        self.store(W64, slot, value);
        self.branch_if_int(value, true, done);
        self.branch_if_number(value, false, other);
        self.or_to_memory(S8, at(array, DETAIL), i32::from(Array::DOUBLES));
        self.jump(done);
        self.bind(other);
        self.or_to_memory(S8, at(array, DETAIL), i32::from(Array::OTHERS));
        self.barrier(array, slot, value, false);
        self.bind(done);
    }
}
