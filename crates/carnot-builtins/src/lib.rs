//! The standard library: each built-in object as a static table, and the hooks that the machine calls.

#![forbid(unsafe_code)]

mod array;
mod binary;
mod blueprints;
mod boolean;
mod collection;
mod date;
mod disposable_stack;
mod error;
mod function;
mod generator;
mod global;
mod host;
mod iterator;
mod json;
mod library;
mod message;
mod module;
mod numeric;
mod object;
mod prelude;
mod private;
mod promise;
mod proxy;
mod reflect;
mod support;
mod symbol;
mod text;
pub mod toolkit;
mod weak_ref;

pub use binary::atomics::watch_between_jobs as poll_atomic_waits;
pub use host::{
    InspectOptions, Place, define_lazy, expose_gc, expose_natives, expose_test262, frames_of, inspect, inspect_constant,
};
pub use library::{LIBRARY, run_until_idle};
pub use module::{
    Loaded, ModuleHost, ModuleType, check_module, import_module, provide_module, require_module, run_module,
    set_module_host,
};
pub use promise::unhandled::take_unhandled_rejections;
pub use promise::{is_promise, promise_outcome, when_settled};
