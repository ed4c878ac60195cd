//! The flags of a regular expression.

use std::fmt::{self, Write};
use std::ops::BitOr;

/// A set of flags. It prints in the order of `RegExp.prototype.flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

/// The letter of each bit.
const LETTERS: &[u8; 8] = b"dgimsuvy";

impl Flags {
    pub const HAS_INDICES: Self = Self(1);
    pub const GLOBAL: Self = Self(1 << 1);
    pub const IGNORE_CASE: Self = Self(1 << 2);
    pub const MULTILINE: Self = Self(1 << 3);
    pub const DOT_ALL: Self = Self(1 << 4);
    pub const UNICODE: Self = Self(1 << 5);
    pub const UNICODE_SETS: Self = Self(1 << 6);
    pub const STICKY: Self = Self(1 << 7);

    /// Gives `None` for an unknown or repeated letter, and for `u` with `v`.
    pub fn parse<U: Copy + Into<u32>>(letters: &[U]) -> Option<Self> {
        let mut flags = Self::default();
        for &letter in letters {
            flags = flags | Self::from_letter(letter.into()).filter(|&flag| !flags.contains(flag))?;
        }
        (!flags.contains(Self::UNICODE | Self::UNICODE_SETS)).then_some(flags)
    }

    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether text is read by code points: under `u` or `v`.
    #[inline]
    pub const fn is_unicode(self) -> bool {
        self.0 & (Self::UNICODE.0 | Self::UNICODE_SETS.0) != 0
    }

    pub(crate) fn from_letter(letter: u32) -> Option<Self> {
        LETTERS.iter().position(|&known| u32::from(known) == letter).map(|bit| Self(1 << bit))
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..8).filter(|bit| self.0 >> bit & 1 != 0).try_for_each(|bit| formatter.write_char(LETTERS[bit].into()))
    }
}
