//! The standard library: each built-in object as a static table, and the hooks that the machine calls.

#![forbid(unsafe_code)]

mod array;
mod blueprints;
mod global;
mod message;
mod support;
