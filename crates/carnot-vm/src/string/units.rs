//! Borrowed characters of either width.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use carnot_bytecode::Text;

/// `u8` for Latin-1, or `u16`: lets one generic function serve both widths.
pub trait Unit: Copy + Eq + Ord + Into<u16> + Into<u32> + 'static {
    const IS_WIDE: bool;

    /// Drops the high byte if the unit has none.
    fn truncate(unit: u16) -> Self;
    fn wrap(units: &[Self]) -> Units<'_>;
    /// The characters, if they have this width.
    fn unwrap(units: Units<'_>) -> Option<&[Self]>;
}

macro_rules! unit {
    ($unit:ty, $variant:ident, $is_wide:literal) => {
        impl Unit for $unit {
            const IS_WIDE: bool = $is_wide;

            #[inline(always)]
            fn truncate(unit: u16) -> Self {
                unit as $unit
            }

            #[inline(always)]
            fn wrap(units: &[Self]) -> Units<'_> {
                Units::$variant(units)
            }

            #[inline(always)]
            fn unwrap(units: Units<'_>) -> Option<&[Self]> {
                if let Units::$variant(units) = units { Some(units) } else { None }
            }
        }
    };
}

unit!(u8, Latin1, false);
unit!(u16, Utf16, true);

#[derive(Clone, Copy, Debug)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates the same expression for a slice of either width: `with_units!(units, |slice| slice.len())`.
#[macro_export]
macro_rules! with_units {
    ($units:expr, |$slice:ident| $body:expr) => {
        match $units {
            $crate::Units::Latin1($slice) => $body,
            $crate::Units::Utf16($slice) => $body,
        }
    };
}

impl<'a> Units<'a> {
    /// Calls `action` with the code units of `text`.
    #[inline]
    pub fn with_str<R>(text: &str, action: impl FnOnce(Units) -> R) -> R {
        let mut wide;
        action(if text.is_ascii() {
            Units::Latin1(text.as_bytes())
        } else {
            wide = vec![0; text.len()];
            let length = encoding_rs::mem::convert_str_to_utf16(text, &mut wide);
            Units::Utf16(&wide[..length])
        })
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        with_units!(self, |units| units.len())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn is_wide(self) -> bool {
        matches!(self, Units::Utf16(_))
    }

    #[inline(always)]
    pub(super) fn address(self) -> usize {
        with_units!(self, |units| units.as_ptr().expose_provenance())
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Units::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Units::Utf16(units) => units.get(index).copied(),
        }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Units<'a> {
        with_units!(self, |units| Unit::wrap(&units[range]))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(index).unwrap_or_default())
    }

    /// The code point that starts at `index`, which may be a lone surrogate, and its length in units.
    #[inline]
    pub fn code_point_at(self, index: usize) -> Option<(u32, usize)> {
        Some(match (self.get(index)?, self.get(index + 1)) {
            (lead @ 0xD800..0xDC00, Some(trail @ 0xDC00..0xE000)) => {
                (0x10000 + ((u32::from(lead) - 0xD800) << 10) + (u32::from(trail) - 0xDC00), 2)
            }
            (unit, _) => (unit.into(), 1),
        })
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Units::Latin1(_) => true,
            Units::Utf16(units) => units.chunks(64).all(|chunk| chunk.iter().fold(0, |all, unit| all | unit) < 256),
        }
    }

    /// Copies to a slice of the same length. Narrowing drops high bytes.
    #[inline(always)]
    pub fn copy_to<U: Unit>(self, to: &mut [U]) {
        match U::unwrap(self) {
            Some(from) => to.copy_from_slice(from),
            None => with_units!(self, |from| convert(from, to)),
        }
    }

    pub fn compare(self, other: Units) -> Ordering {
        match (self, other) {
            (Units::Latin1(left), Units::Latin1(right)) => left.cmp(right),
            (Units::Utf16(left), Units::Utf16(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }

    /// The same for equal characters of either width, and never zero.
    #[inline]
    pub(super) fn hash_code(self) -> u32 {
        // Address-space randomization gives each process its own seed, against inputs built to collide.
        static SEED: u8 = 0;
        let state = foldhash::fast::FixedState::with_seed((&raw const SEED).addr() as u64);
        let mut hasher = state.build_hasher();
        match self {
            Units::Latin1(units) => hasher.write(units),
            Units::Utf16(units) if self.fits_latin1() => {
                hasher.write(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>())
            }
            Units::Utf16(units) => std::hash::Hash::hash_slice(units, &mut hasher),
        }
        (hasher.finish() as u32).max(1)
    }

    /// The number, if this is the canonical form of an array index.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        let first = self.get(0).filter(|&unit| is_digit(unit))?;
        if self.len() > 10 || (first == u16::from(b'0') && self.len() > 1) {
            return None;
        }
        let number =
            self.iter().try_fold(0, |number, unit| is_digit(unit).then(|| number * 10 + u64::from(unit) - 48))?;
        u32::try_from(number).ok().filter(|&index| index != u32::MAX)
    }

    pub fn trim_start(self) -> Units<'a> {
        self.slice(self.iter().position(|unit| !is_whitespace(unit)).unwrap_or(self.len())..self.len())
    }

    pub fn trim_end(self) -> Units<'a> {
        self.slice(0..self.iter().rposition(|unit| !is_whitespace(unit)).map_or(0, |last| last + 1))
    }

    /// The text as source code: UTF-8, in which a lone surrogate is encoded like any other code point.
    pub fn to_wtf8(self) -> Vec<u8> {
        if let Units::Latin1(units) = self
            && units.is_ascii()
        {
            return units.to_vec();
        }
        let mut bytes = Vec::with_capacity(self.len() + self.len() / 8);
        for decoded in char::decode_utf16(self.iter()) {
            match decoded.map_err(|error| error.unpaired_surrogate()) {
                Ok(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(unit) => bytes.extend([0xED, 0x80 | (unit >> 6 & 0x3F) as u8, 0x80 | (unit & 0x3F) as u8]),
            }
        }
        bytes
    }

    pub fn to_text(self) -> Text {
        if self.fits_latin1() {
            Text::Latin1(self.iter().map(|unit| unit as u8).collect())
        } else {
            Text::Utf16(self.iter().collect())
        }
    }
}

#[inline]
fn convert<From: Unit, To: Unit>(from: &[From], to: &mut [To]) {
    to.iter_mut().zip(from).for_each(|(to, &from)| *to = To::truncate(from.into()));
}

#[inline(always)]
fn is_digit(unit: u16) -> bool {
    unit.wrapping_sub(48) < 10
}

/// WhiteSpace or LineTerminator.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 9..=13 | 32 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Units::Latin1(left), Units::Latin1(right)) => left == right,
            (Units::Utf16(left), Units::Utf16(right)) => left == right,
            (Units::Latin1(narrow), Units::Utf16(wide)) | (Units::Utf16(wide), Units::Latin1(narrow)) => {
                narrow.len() == wide.len() && narrow.iter().zip(wide).all(|(&narrow, &wide)| u16::from(narrow) == wide)
            }
        }
    }
}

impl PartialEq<str> for Units<'_> {
    fn eq(&self, other: &str) -> bool {
        self.iter().eq(other.encode_utf16())
    }
}

/// Lone surrogates become U+FFFD.
impl fmt::Display for Units<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Units::Latin1(units) = self
            && units.is_ascii()
        {
            return formatter.write_str(&String::from_utf8_lossy(units));
        }
        char::decode_utf16(self.iter())
            .try_for_each(|decoded| formatter.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl<'a> From<&'a Text> for Units<'a> {
    #[inline]
    fn from(text: &'a Text) -> Self {
        match text {
            Text::Latin1(units) => Units::Latin1(units),
            Text::Utf16(units) => Units::Utf16(units),
        }
    }
}
