//! Carnot, a JavaScript engine.
//!
//! ```
//! use carnot::{Engine, Source};
//!
//! let mut engine = Engine::builder().build()?;
//! engine.run_script(&Source::new("setup.js", "const twice = x => 2 * x"))?;
//! assert_eq!(engine.evaluate(&Source::new("main.js", "[1, 2].map(twice)"))?, "[ 2, 4 ]");
//! # Ok::<(), carnot::Error>(())
//! ```

mod builder;
mod engine;
mod error;
mod source;
mod stack;

pub use builder::Builder;
pub use carnot_builtins::ModuleLoader;
pub use carnot_bytecode::Syntax;
pub use carnot_vm::{Diagnostics, Setting, Tier};
pub use engine::Engine;
pub use error::Error;
pub use source::Source;
