//! `Intl`.

#![forbid(unsafe_code)]

pub const EXTENSION: carnot_vm::Extension = &[];
