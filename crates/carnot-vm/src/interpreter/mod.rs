//! The interpreter. It calls other interpreted functions without recursing, and allocates nothing per call.
//!
//! Its safety rests on the generator: registers, sites and constants are in range, a register is written
//! before it is read, and the operands that an instruction documents as scopes, arrays and the like are such.

mod activation;
mod frame;
mod rare;
mod run;

pub(crate) use activation::Activation;
pub use activation::Exit;
pub(crate) use frame::Stack;
pub use frame::{Frame, FrameHeader};
