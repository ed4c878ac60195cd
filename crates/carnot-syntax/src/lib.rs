//! JavaScript source text to a syntax tree with scopes, with every early error reported.
//!
//! [`parse_program`] checks a whole source once. Of each inner function it keeps only a [`Summary`], in the
//! source's [`Outline`]; [`parse_function`] builds that function's tree when it is first needed, and skips the
//! functions inside it by their summaries. So no byte is parsed more than twice, however deeply it is nested.
//!
//! Source text is UTF-8, in which surrogates may be encoded too (WTF-8). Offsets count bytes.

#![forbid(unsafe_code)]

pub mod ast;
mod error;
mod estree;
mod lexer;
pub mod literal;
mod message;
mod names;
mod outline;
mod parser;
pub mod scope;
mod stack;
mod text;
mod tokens;

pub use error::{Error, ErrorKind};
pub use names::{Atom, Names};
pub use outline::{FunctionFlags, FunctionKind, Outline, Summary, SummaryId};
pub use parser::{Context, Goal, Options, Program, RegExpValidator, parse_function, parse_program};
pub use stack::StackLimit;
pub use text::Span;
pub use tokens::Whole;
