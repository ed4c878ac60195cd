//! What all compiled code agrees on: registers, frames, and where fields lie.
//!
//! **A call** goes through the entry in the callee's record, with the callee, `this`, the count and the
//! first four arguments in registers. Further arguments lie on the JavaScript stack, where a frame at its
//! top would have them. For a construction, the new target takes the place of `this`. The result is zero
//! if an exception is pending. A call preserves only [`VM`] and [`TAG`].
//!
//! **A native frame** is chained to its caller's, and holds at [`OWNER`] the cell that says what it is: the
//! feedback for baseline code, the code itself for optimized code, or one of the two markers.

use std::mem::offset_of;

use carnot_asm::{Address, Register};
use carnot_heap::Header;
use carnot_vm::FrameHeader;

pub const VM: Register = Register::PRESERVED[0];
/// Holds `Value::NUMBER_TAG`.
pub const TAG: Register = Register::PRESERVED[4];
/// In baseline code, and on entry in the middle of a function: the JavaScript frame and its feedback.
pub const FRAME: Register = Register::PRESERVED[3];
pub const FEEDBACK: Register = Register::PRESERVED[2];
pub const SPARE: Register = Register::PRESERVED[1];

pub const RESULT: Register = Register::RETURN;
/// The first argument of a C function, which is `A0` on some processors and `RESULT` on others.
pub const C_FIRST: Register = Register::ARGUMENTS[0];
pub const A0: Register = Register::BESIDE_RETURN;
/// The further arguments of a C function. An operation gets the engine first, and then its own in these.
pub const A1: Register = Register::ARGUMENTS[1];
pub const A2: Register = Register::ARGUMENTS[2];
pub const A3: Register = Register::ARGUMENTS[3];
pub const A4: Register = Register::ARGUMENTS[4];
pub const A5: Register = Register::ARGUMENTS[5];

pub const CALLEE: Register = A0;
pub const THIS: Register = A1;
pub const ARGUMENTS: [Register; 4] = [A2, A3, A4, A5];
pub const COUNT: Register = Register::TEMPORARY[1];

/// The JavaScript frame of baseline code; for optimized code, the top to restore on return, if it raised it.
pub const SAVED_FRAME: Address = Address::new(Register::FRAME, -8);
pub const OWNER: Address = Address::new(Register::FRAME, -16);
/// Owns a frame that stack walks pass over.
pub const STUB_MARKER: i32 = 0;
/// Owns the frame that Rust entered through, where a walk of compiled frames ends.
pub const ENTRY_MARKER: i32 = 1;

pub const SHAPE: usize = offset_of!(Header, shape);
pub const KIND: usize = offset_of!(Header, kind);
pub const FLAGS: usize = offset_of!(Header, flags);
pub const DETAIL: usize = offset_of!(Header, detail);

#[inline]
pub const fn at(base: Register, offset: usize) -> Address {
    Address::new(base, offset as i32)
}

/// A register of the JavaScript frame in `frame`.
#[inline]
pub const fn frame_slot(frame: Register, index: usize) -> Address {
    at(frame, index * 8)
}

pub const fn callee_slot(frame: Register) -> Address {
    Address::new(frame, offset_of!(FrameHeader, callee) as i32 - size_of::<FrameHeader>() as i32)
}

pub const fn count_slot(frame: Register) -> Address {
    Address::new(frame, offset_of!(FrameHeader, argument_count) as i32 - size_of::<FrameHeader>() as i32)
}

/// The first word of a new cell.
pub const fn header_word(shape: u32, kind: carnot_vm::Kind, flags: u8, detail: u8) -> u64 {
    shape as u64 | (kind as u64) << (KIND * 8) | (flags as u64) << (FLAGS * 8) | (detail as u64) << (DETAIL * 8)
}
