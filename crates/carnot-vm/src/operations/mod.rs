//! The slow paths of instructions, and the specification's operations on values. Every tier calls these.

mod arithmetic;
mod calls;
mod classes;
mod compare;
mod convert;
mod enumerate;
mod iterate;
mod literals;
mod numbers;
mod runtime;

pub use arithmetic::{BinaryOperator, UnaryOperator, binary, exponentiate, remainder, unary};
pub use calls::*;
pub use compare::{compare, instance_of, observed_instance_of, ordinary_has_instance};
pub use convert::Hint;
pub use enumerate::{enumerate_keys, next_key};
pub use iterate::Iteration;
pub use literals::*;
pub use numbers::{number_to_int32, number_to_string, split_radix_prefix, string_to_number};
pub use runtime::call_runtime;
