//! What an engine offers beyond the standard: a console, reports of errors, and hooks for testing.

mod agent;
pub(crate) mod console;
mod inspect;
mod natives;
mod output;
mod report;
pub(crate) mod test262;

pub use console::format_values;
pub use natives::expose_natives;
pub use output::{Stream, print_line};
pub use report::report_exception;
pub use test262::{expose_gc, expose_test262};
