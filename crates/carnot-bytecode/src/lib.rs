//! Register bytecode: its definition, its generator and its printer. Knows no heap.
//!
//! Bytecode is immutable, `Send` and `Sync`, so engines and realms can share it.

mod code;
mod compile;
mod generator;
mod instructions;
mod operands;
mod positions;
mod printer;
mod runtime;
mod sites;
mod source;
mod stream;
mod text;
mod verifier;

pub use carnot_syntax::StackLimit;
pub use code::*;
pub use compile::{
    CompileError, Options, Syntax, compile_dynamic_function, compile_eval, compile_function_body, compile_module,
    compile_script, show_syntax,
};
pub use instructions::Instruction;
pub use operands::*;
pub use runtime::*;
pub use sites::*;
pub use source::{Location, Source, SourceMap};
pub use stream::{Stream, StreamBuilder};
pub use text::Text;
