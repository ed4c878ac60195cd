//! The AArch64 back end, for ARMv8.0 and the standard procedure call convention.
//!
//! The methods are those of the x86-64 back end, whose comments give their contracts. An operand that an
//! instruction cannot take goes through a scratch register: a left one or an address through the first, and a
//! right one through the second.

mod arithmetic;
mod compare;
mod control;
mod encode;
mod float;
mod immediate;
mod link;
mod memory;
mod moves;
mod register;

pub(crate) use link::{ABSOLUTE_REACH, REGION_SIZE, Reference};
pub use register::{FloatRegister, Register};

/// A call leaves its return address in a register.
pub(crate) const PUSHED_BY_CALL: i32 = 0;

pub(crate) fn fits_this_machine() -> bool {
    cfg!(all(target_endian = "little", target_pointer_width = "64"))
}
