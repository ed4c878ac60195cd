//! Register bytecode: its definition, its generator and its printer. Knows no heap.
//!
//! Bytecode is immutable, `Send` and `Sync`, so engines and realms can share it.

mod code;
mod instructions;
mod operands;
mod runtime;
mod sites;
mod stream;

pub use code::*;
pub use instructions::Instruction;
pub use operands::*;
pub use runtime::*;
pub use sites::*;
pub use stream::{Stream, StreamBuilder};
