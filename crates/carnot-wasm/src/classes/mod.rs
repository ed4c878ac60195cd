//! The interfaces of the namespace, one to a file.

pub(crate) mod errors;
pub(crate) mod exception;
pub(crate) mod global;
pub(crate) mod instance;
pub(crate) mod memory;
pub(crate) mod module;
pub(crate) mod table;
pub(crate) mod tag;
