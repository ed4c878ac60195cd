//! The virtual machine: every cell layout, the object model, the caches and the interpreter.
//!
//! It reaches the standard library through a [`Library`] and the compilers through a [`Compiler`], both
//! given at construction. Values and cell pointers are `Copy` and unrooted, so this crate's interface is
//! for the engine's other crates, and holds only inside [`Vm::enter`].

mod bigint;
pub mod cache;
mod compiler;
mod diagnostics;
mod environment;
mod error;
mod function;
mod heap;
mod interpreter;
mod interrupt;
mod jobs;
mod key;
mod library;
mod object;
pub mod operations;
mod realm;
mod roots;
mod script;
mod string;
mod symbol;
mod value;
mod vm;

pub use bigint::BigInt;
pub use compiler::{Compiler, Steering, Subject, Tier};
pub use diagnostics::Diagnostics;
pub use environment::{Environment, Setting};
pub use error::{Detail, Details, ErrorKind, JsResult, Message, Quoted, StackFrame, Throw, message};
pub use function::*;
pub use heap::*;
pub use interpreter::{Exit, Frame, FrameHeader};
pub use interrupt::{Interrupter, Termination};
pub use jobs::JobFn;
pub use key::{IntoKey, Name, PropertyKey, WellKnown};
pub use library::{Extension, Library};
pub use object::*;
pub use operations::{Hint, Iteration};
pub use realm::*;
pub use roots::{Holder, RootId};
pub use string::{JsString, StringBuilder, StringCell, Unit, Units, is_whitespace};
pub use symbol::Symbol;
pub use value::{Unpacked, Value};
pub use vm::{Options, Vm, offsets};
