//! Inline caches and feedback.
//!
//! Caches are data, not patched code. A [`Handler`] says what one key means for one shape; [`resolve`]
//! makes handlers for all tiers. A site holds one handler, then up to four, and then uses the engine's
//! megamorphic tables.

mod call;
mod computed;
mod feedback;
mod global;
mod handler;
mod megamorphic;
mod named;
mod resolve;

pub use call::{CallCache, CallState};
pub use computed::{KeyedCache, keyed};
pub use feedback::{Feedback, seen};
pub use global::GlobalCache;
pub use handler::{Access, Handler, HandlerKind, Handlers};
pub(crate) use megamorphic::Megamorphic;
pub use megamorphic::{MegamorphicEntry, MegamorphicTable};
pub use named::NamedCache;
