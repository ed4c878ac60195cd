//! The two encodings of text, and reading code points from them.

use std::ops::Range;

use crate::unicode::CaseFolding;

/// A pattern or a subject.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Latin1,
    Utf16,
}

impl Encoding {
    pub fn max_unit(self) -> u32 {
        match self {
            Self::Latin1 => 0xFF,
            Self::Utf16 => 0xFFFF,
        }
    }
}

/// A code unit: `u8` for Latin-1, `u16` for UTF-16.
pub(crate) trait Unit: Copy + Eq + Into<u32> {
    const ENCODING: Encoding;

    /// The member of a [`Lookahead`](crate::byte_set::Lookahead) that stands for this unit.
    #[inline]
    fn bucket(self) -> u8 {
        self.into().min(255) as u8
    }
}

impl Unit for u8 {
    const ENCODING: Encoding = Encoding::Latin1;
}

impl Unit for u16 {
    const ENCODING: Encoding = Encoding::Utf16;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The `len` positions that lie this way from `position`, unless they would be negative.
    #[inline]
    pub fn span(self, position: usize, len: usize) -> Option<Range<usize>> {
        match self {
            Self::Forward => Some(position..position + len),
            Self::Backward => Some(position.checked_sub(len)?..position),
        }
    }

    #[inline]
    pub fn step(self, position: usize, len: usize) -> usize {
        match self {
            Self::Forward => position + len,
            Self::Backward => position - len,
        }
    }
}

pub(crate) const LEAD_SURROGATES: Range<u32> = 0xD800..0xDC00;
pub(crate) const TRAIL_SURROGATES: Range<u32> = 0xDC00..0xE000;
pub(crate) const MAX_CODE_POINT: u32 = 0x10FFFF;

#[inline]
pub(crate) fn combine_surrogates(lead: u32, trail: u32) -> Option<u32> {
    (LEAD_SURROGATES.contains(&lead) && TRAIL_SURROGATES.contains(&trail))
        .then(|| 0x10000 + ((lead & 0x3FF) << 10 | trail & 0x3FF))
}

/// The surrogates of a code point above U+FFFF.
pub(crate) fn split_surrogates(code_point: u32) -> [u16; 2] {
    [LEAD_SURROGATES.start + ((code_point - 0x10000) >> 10), TRAIL_SURROGATES.start + (code_point & 0x3FF)]
        .map(|unit| unit as u16)
}

#[inline]
pub(crate) fn unit_at<U: Unit>(text: &[U], position: usize, direction: Direction) -> Option<u32> {
    let index = if direction == Direction::Forward { position } else { position.wrapping_sub(1) };
    text.get(index).map(|&unit| unit.into())
}

/// The code point beside `position`, and its length. A lone surrogate is a code point.
#[inline]
pub(crate) fn code_point_at<U: Unit>(text: &[U], position: usize, direction: Direction) -> Option<(u32, usize)> {
    let unit = unit_at(text, position, direction)?;
    Some(pair_around(text, direction.step(position, 1)).map_or((unit, 1), |code_point| (code_point, 2)))
}

/// The code point whose two surrogates `position` lies between.
#[inline]
pub(crate) fn pair_around<U: Unit>(text: &[U], position: usize) -> Option<u32> {
    combine_surrogates(unit_at(text, position, Direction::Backward)?, unit_at(text, position, Direction::Forward)?)
}

/// Matches the text of `capture` again at `position`, and gives the position after it.
pub(crate) fn match_again<U: Unit>(
    text: &[U],
    position: usize,
    [start, end]: [u32; 2],
    direction: Direction,
    folding: Option<CaseFolding>,
) -> Option<usize> {
    if start == crate::UNMATCHED || end == crate::UNMATCHED {
        return Some(position);
    }
    let captured = text.get(start as usize..end as usize)?;
    let candidate = text.get(direction.span(position, captured.len())?)?;
    let equal = captured == candidate || folding.is_some_and(|folding| folding.are_equal(captured, candidate));
    equal.then(|| direction.step(position, captured.len()))
}

/// Decodes UTF-8 that may hold surrogates, which the standard library refuses.
pub(crate) fn wtf8_to_utf16(bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    for sequence in bytes.chunk_by(|_, next| next & 0xC0 == 0x80) {
        let lead = u32::from(sequence[0]) & 0x7F >> sequence[0].leading_ones();
        match sequence[1..].iter().fold(lead, |high, &low| high << 6 | u32::from(low & 0x3F)) {
            unit @ ..=0xFFFF => units.push(unit as u16),
            code_point => units.extend(split_surrogates(code_point.min(MAX_CODE_POINT))),
        }
    }
    units
}
