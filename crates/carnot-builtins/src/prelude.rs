//! The names that nearly every built-in uses.

pub(crate) use carnot_vm::rows::*;
pub(crate) use carnot_vm::*;

pub(crate) use crate::message;
pub(crate) use crate::support::*;
