//! The library's error messages, in V8's wording, beside those of the machine.

pub use carnot_vm::message::*;

carnot_vm::messages! {
    CALLED_ON_NULLISH: Type = "% called on null or undefined";
    DETACHED: Type = "Cannot perform % on a detached ArrayBuffer";
    INCOMPATIBLE_RECEIVER: Type = "Method % called on incompatible receiver %";
    REQUIRES_NEW: Type = "Constructor % requires 'new'";
    REQUIRES_THIS: Type = "% requires that 'this' be a %";
}
