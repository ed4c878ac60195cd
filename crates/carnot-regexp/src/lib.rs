//! ECMAScript regular expressions over Latin-1 and UTF-16 text.
//!
//! A pattern is parsed at once (`syntax`). For each width of subject that it meets, it is then
//! resolved to sets of code units (`tree`) and lowered to a backtracking `program`. The
//! `interpreter` runs that program while it is cold and `native` code once it is hot, at the
//! places that `search` cannot rule out. A match that backtracks far more than its subject is
//! long goes on with a program that remembers its failures (`memo`), which takes polynomial time
//! unless the pattern has back-references.
//!
//! ```
//! use carnot_regexp::{Flags, Regex, Scratch, Text};
//!
//! let regex = Regex::new(Text::Latin1(br"(\d+)px"), Flags::default()).unwrap();
//! let mut scratch = Scratch::new();
//! assert_eq!(regex.find(Text::Latin1(b"top: 12px"), 0, false, &mut scratch), Ok(true));
//! assert_eq!(regex.captures(&scratch), [5, 9, 5, 7]);
//! ```

mod byte_set;
mod char_set;
mod error;
mod flags;
mod interpreter;
mod matcher;
mod memo;
#[cfg(feature = "jit")]
mod native;
mod program;
mod regex;
mod scratch;
mod search;
mod syntax;
mod text;
mod tree;
mod unicode;

pub use error::{MatchError, SyntaxError};
pub use flags::Flags;
pub use regex::{PARSER_STACK, Regex, UNMATCHED, validate};
pub use scratch::{Scratch, Tiering};
pub use syntax::GroupName;
pub use text::Text;
