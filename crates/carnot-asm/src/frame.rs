//! The native stack, and the record that [`Assembler::enter_frame`] makes on it.
//!
//! Once a callee has made its record, its return address lies in the word below the caller's `STACK`.

use crate::{Assembler, Register, Width};

/// Where the caller's `FRAME` is saved, relative to `FRAME`.
pub const CALLER_OFFSET: i32 = 0;
/// Where the return address is saved, relative to `FRAME`.
pub const RETURN_ADDRESS_OFFSET: i32 = 8;
/// The caller's `STACK` at the call was `FRAME` plus this.
pub const RECORD_SIZE: i32 = 16;
/// `STACK` is a multiple of this after `enter_frame`, and must be at every call into Rust.
pub const STACK_ALIGNMENT: i32 = 16;
/// How far a call instruction lowers `STACK`.
pub const PUSHED_BY_CALL: i32 = crate::target::PUSHED_BY_CALL;

impl Assembler {
    /// Lowers `STACK` by `bytes`, rounded up to keep it aligned. Touches no memory.
    #[inline]
    pub fn reserve_stack(&mut self, bytes: u32) {
        if bytes != 0 {
            self.sub(Width::W64, Register::STACK, Register::STACK, aligned(bytes));
        }
    }

    /// Undoes a `reserve_stack` of the same size.
    #[inline]
    pub fn release_stack(&mut self, bytes: u32) {
        if bytes != 0 {
            self.add(Width::W64, Register::STACK, Register::STACK, aligned(bytes));
        }
    }
}

fn aligned(bytes: u32) -> i32 {
    i32::try_from(bytes.next_multiple_of(STACK_ALIGNMENT as u32)).expect("frame too large")
}
