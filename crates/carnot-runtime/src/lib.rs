//! What a program expects around an engine: an event loop, a console, web globals, and Node's modules.
//!
//! ```
//! use carnot_runtime::Runtime;
//!
//! // Timers and a console, but no files, environment or processes.
//! let runtime = Runtime::builder().console().timers().build(carnot::Engine::builder())?;
//! runtime.turn(|engine| engine.eval::<()>("setTimeout(() => globalThis.fired = true, 1)"))?;
//! runtime.run_until_idle()?;
//! assert!(runtime.engine().global::<bool>("fired")?);
//! # Ok::<(), carnot::Error>(())
//! ```
//!
//! It uses only the public interface of `carnot`. The work is done in Rust, in bindings named `#fs` and so on. The
//! scripts in `js/` give those the classes and overloads of Node's interface, and each is parsed on first use.

#![forbid(unsafe_code)]

mod bindings;
mod event_loop;
mod globals;
mod host;
mod library;
mod modules;
mod runtime;

pub use modules::{Format, decode_source};
pub use runtime::{Builder, Runtime};
