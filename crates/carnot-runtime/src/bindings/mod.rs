//! The Rust side of the built-in modules.

pub mod child_process;
pub mod crypto;
pub mod descriptors;
pub mod encoding;
mod errors;
pub mod format;
pub mod fs;
pub mod path;
pub mod process;
pub mod system;
pub mod timers;
pub mod url;
pub mod vm;
pub mod zlib;

use std::sync::Arc;

use carnot::{Object, Result};
pub(crate) use errors::{Blame, coded};

use crate::host::Host;

/// Fills in the exports of a module.
pub(crate) type Binding = fn(&Arc<Host>, &Object) -> Result<()>;

/// A path or a name of the system, as scripts see it.
fn text_of(text: impl AsRef<std::ffi::OsStr>) -> String {
    text.as_ref().to_string_lossy().into_owned()
}

/// Adds functions to an object, each with its own clone of the host: `export!(exports, host { "name": |…| … })`.
macro_rules! export {
    ($exports:expr, $host:ident { $($name:literal: $function:expr),* $(,)? }) => {{
        $({
            #[allow(unused_variables, reason = "not every function needs the host")]
            let $host = ::std::sync::Arc::clone($host);
            $exports.set($name, $function)?;
        })*
        ::carnot::Result::<()>::Ok(())
    }};
}

pub(crate) use export;
