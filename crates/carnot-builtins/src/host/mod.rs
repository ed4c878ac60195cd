//! What a host needs beyond the standard: showing values and errors, and hooks for testing.

mod agent;
mod inspect;
mod lazy;
mod natives;
mod output;
mod report;
pub(crate) mod test262;

pub use inspect::{InspectOptions, inspect, inspect_constant};
pub use lazy::define_lazy;
pub use natives::expose_natives;
pub use report::{Place, frames_of};
pub use test262::{expose_gc, expose_test262};
