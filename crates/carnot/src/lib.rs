//! Carnot, a JavaScript engine.
//!
//! ```
//! use std::time::Duration;
//! use carnot::{Engine, Function};
//!
//! let engine = Engine::builder().memory_limit(64 << 20).time_limit(Duration::from_secs(1)).build();
//! engine.set_global("tax", |net: f64| net * 0.2)?;
//! let total: Function = engine.eval("prices => prices.reduce((sum, net) => sum + net + tax(net), 0)")?;
//! let due: f64 = total.call((vec![10, 15],))?;
//! assert_eq!(due, 30.0);
//! # Ok::<(), carnot::Error>(())
//! ```
//!
//! An [`Engine`] owns a heap and one or more [`Realm`]s. Handles such as [`Object`] and [`Function`] keep their
//! value alive, have no lifetime, and may be used from any thread; one thread at a time runs in an engine.
//! [`IntoJs`] and [`FromJs`] convert values, and [`Bindable`] lists the closures that can become functions.

mod builder;
mod class;
mod convert;
mod engine;
mod entry;
mod error;
mod handles;
mod host;
mod module;
mod realm;
#[cfg(feature = "serde")]
mod serde;
mod source;
mod stack;
mod tasks;
mod watchdog;

pub use builder::Builder;
pub use carnot_builtins::{InspectOptions, ModuleType};
pub use carnot_bytecode::{Location, SourceMap, Syntax};
/// Makes the type of an `impl` block a JavaScript class: see [`Class`].
#[cfg(feature = "macros")]
pub use carnot_macros::class;
pub use carnot_vm::{Diagnostics, Setting, Tier};
pub use class::{Class, Instance, Trace, Tracer};
pub use convert::{Arguments, Bytes, Coerced, FromJs, IntoJs, Latin1, Utf16};
pub use engine::{Engine, StopHandle};
pub use error::{Error, Exception, Frame, Result};
pub use handles::{Array, BigInt, Buffer, Function, JsString, Object, Promise, Resolver, Settling, Symbol, Value};
pub use host::{Bindable, Parameter, Rest, This};
pub use module::{Module, ModuleLoader};
pub use realm::Realm;
pub use source::{Script, Source};

#[cfg(feature = "serde")]
pub use self::serde::Serde;

/// What the code from `#[carnot::class]` uses.
#[doc(hidden)]
pub mod internal {
    pub use crate::class::{Members, Role};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Guide;
