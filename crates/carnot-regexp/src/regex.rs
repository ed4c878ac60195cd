//! The public face of a pattern.

use std::sync::OnceLock;

use crate::matcher::Matcher;
use crate::syntax::{self, Pattern};
use crate::text::{Unit, pair_around, wtf8_to_utf16};
use crate::{Flags, GroupName, MatchError, Scratch, SyntaxError, Text};

/// Both bounds of a group that took no part in the match.
pub const UNMATCHED: u32 = u32::MAX;

/// The most native stack that [`validate`] and [`Regex::new`] use, in bytes, in an optimized build.
pub const PARSER_STACK: usize = 384 << 10;

/// Checks a pattern in WTF-8, as [`Regex::new`] would.
pub fn validate(pattern: &[u8], flags: Flags) -> Result<(), SyntaxError> {
    syntax::parse(&wtf8_to_utf16(pattern), flags).map(drop)
}

/// A regular expression. It compiles itself as it is used.
pub struct Regex {
    pattern: Pattern,
    /// One for each encoding.
    matchers: [OnceLock<Box<Matcher>>; 2],
}

impl Regex {
    pub fn new(pattern: Text, flags: Flags) -> Result<Self, SyntaxError> {
        let pattern = match pattern {
            Text::Latin1(bytes) => syntax::parse(&bytes.iter().map(|&byte| byte.into()).collect::<Vec<_>>(), flags),
            Text::Utf16(units) => syntax::parse(units, flags),
        }?;
        Ok(Self { pattern, matchers: Default::default() })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.pattern.flags
    }

    /// The number of groups, with group 0: the whole match.
    #[inline]
    pub fn group_count(&self) -> usize {
        self.pattern.group_count as usize
    }

    /// The names of groups, in the order of their first appearance.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.pattern.names
    }

    /// The most native stack that [`find`](Self::find) uses, in bytes, in an optimized build.
    /// Compiling recurses over the pattern, so the caller must have this much to spare.
    #[inline]
    pub fn stack_needed(&self) -> usize {
        const BASE: usize = 32 << 10;
        const PER_LEVEL: usize = 3 << 10;
        BASE + PER_LEVEL * self.pattern.depth as usize
    }

    /// Looks for the first match from `start` on or, if `sticky`, just there. The flags `d`, `g`
    /// and `y` play no part.
    ///
    /// Under `u` or `v`, a `start` inside a surrogate pair means the start of that pair.
    ///
    /// # Panics
    ///
    /// If `subject` has `i32::MAX` units or more.
    #[inline]
    pub fn find(&self, subject: Text, start: usize, sticky: bool, scratch: &mut Scratch) -> Result<bool, MatchError> {
        let found = match subject {
            Text::Latin1(subject) => self.find_in(subject, start, sticky, scratch),
            Text::Utf16(subject) => self.find_in_utf16(subject, start, sticky, scratch),
        };
        scratch.release_excess();
        found
    }

    /// The start and end of each group, after [`find`](Self::find) has matched with this scratch.
    #[inline]
    pub fn captures<'a>(&self, scratch: &'a Scratch) -> &'a [u32] {
        &scratch.registers[..2 * self.group_count()]
    }

    #[inline(never)]
    fn find_in_utf16(
        &self,
        subject: &[u16],
        start: usize,
        sticky: bool,
        scratch: &mut Scratch,
    ) -> Result<bool, MatchError> {
        let is_inside_pair = self.flags().is_unicode() && pair_around(subject, start).is_some();
        self.find_in(subject, start - usize::from(is_inside_pair), sticky, scratch)
    }

    #[inline(always)]
    fn find_in<U: Unit>(
        &self,
        subject: &[U],
        start: usize,
        sticky: bool,
        scratch: &mut Scratch,
    ) -> Result<bool, MatchError> {
        assert!(subject.len() < i32::MAX as usize, "subject too long");
        let matcher =
            self.matchers[U::ENCODING as usize].get_or_init(|| Box::new(Matcher::new(&self.pattern, U::ENCODING)));
        matcher.find(&self.pattern, subject, start, sticky, scratch)
    }
}

impl std::fmt::Debug for Regex {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.pattern.fmt(formatter)
    }
}
