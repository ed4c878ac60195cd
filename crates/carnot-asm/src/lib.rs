//! A portable macro-assembler, and the executable memory that its output runs from.
//!
//! Instructions are three-address methods on [`Assembler`], destination first. Any operands may
//! alias. A comparison is always fused with its use, so no flags live between two instructions,
//! and registers are named by their role. An operation of [`Width::W32`] ignores the upper halves
//! of its inputs and clears the upper half of its result.
//!
//! ```
//! use carnot_asm::{Assembler, Register, Width};
//!
//! let mut asm = Assembler::new();
//! asm.add(Width::W32, Register::RETURN, Register::ARGUMENTS[0], 1);
//! asm.ret();
//! if carnot_asm::is_supported() {
//!     let code = asm.finish().unwrap();
//!     // SAFETY: the code follows the C convention for this signature, and outlives the call.
//!     let increment: extern "C" fn(i32) -> i32 = unsafe { std::mem::transmute(code.start()) };
//!     assert_eq!(increment(41), 42);
//! }
//! ```

mod assembler;
mod error;
pub mod frame;
mod memory;
mod operand;

// Processors without a back end get the one for x86-64, whose code is then never run.
#[cfg_attr(target_arch = "aarch64", path = "arm64/mod.rs")]
#[cfg_attr(not(target_arch = "aarch64"), path = "x64/mod.rs")]
mod target;

pub use assembler::{Assembler, Label, Position, Section};
pub use error::Error;
pub use memory::{Code, is_code_address};
pub use operand::{Address, Condition, FloatCondition, NegativeZero, Operand, Rounding, Scale, Size, Test, Width};
pub use target::{FloatRegister, Register};

/// Whether this machine can run what the assembler emits. The system may still refuse the memory for it.
pub fn is_supported() -> bool {
    cfg!(unix) && target::fits_this_machine()
}
