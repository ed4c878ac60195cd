//! The x86-64 back end, for the System V convention and processors with AVX2 and BMI2.

mod arithmetic;
mod compare;
mod control;
mod encode;
mod float;
mod link;
mod moves;
mod register;

pub(crate) use link::{ABSOLUTE_REACH, REGION_SIZE, Reference};
pub use register::{FloatRegister, Register};

/// A call pushes its return address.
pub(crate) const PUSHED_BY_CALL: i32 = 8;

pub(crate) fn fits_this_machine() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
