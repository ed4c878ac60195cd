//! The x86-64 back end, for the System V convention and processors with AVX2 and BMI2.

mod arithmetic;
mod compare;
mod control;
mod encode;
mod float;
mod moves;
mod register;

pub use register::{FloatRegister, Register};

/// The layout of the record that [`Assembler::enter_frame`](crate::Assembler::enter_frame) makes.
pub mod frame {
    /// Where the caller's `FRAME` is saved, relative to `FRAME`.
    pub const CALLER_OFFSET: i32 = 0;
    /// Where the return address is saved, relative to `FRAME`.
    pub const RETURN_ADDRESS_OFFSET: i32 = 8;
    /// The caller's `STACK` at the call was `FRAME` plus this.
    pub const RECORD_SIZE: i32 = 16;
    /// `STACK` is a multiple of this after `enter_frame`, and must be at every call into Rust.
    pub const STACK_ALIGNMENT: i32 = 16;
}

/// Whether this machine can run what the assembler emits.
pub fn is_supported() -> bool {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt");
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    false
}
