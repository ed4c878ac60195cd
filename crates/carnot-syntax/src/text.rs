//! Ranges of source text, and the characters in them.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    #[inline]
    pub fn text(self, source: &[u8]) -> &[u8] {
        &source[self.start as usize..self.end as usize]
    }
}

pub(crate) const LINE_SEPARATOR: u32 = 0x2028;
pub(crate) const PARAGRAPH_SEPARATOR: u32 = 0x2029;
const REPLACEMENT: u32 = 0xFFFD;

/// The first code point of non-empty WTF-8 text and its length in bytes. A malformed byte reads as U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> (u32, usize) {
    let tail = |byte: u8| u32::from(byte & 0x3F);
    match *bytes {
        [first @ 0..0x80, ..] => (first.into(), 1),
        [first @ 0xC2..0xE0, second @ 0x80..0xC0, ..] => (u32::from(first & 0x1F) << 6 | tail(second), 2),
        [0xE0, 0x80..0xA0, ..] | [0xF0, 0x80..0x90, ..] | [0xF4, 0x90..=0xFF, ..] => (REPLACEMENT, 1),
        [first @ 0xE0..0xF0, second @ 0x80..0xC0, third @ 0x80..0xC0, ..] => {
            (u32::from(first & 0x0F) << 12 | tail(second) << 6 | tail(third), 3)
        }
        [first @ 0xF0..0xF5, second @ 0x80..0xC0, third @ 0x80..0xC0, fourth @ 0x80..0xC0, ..] => {
            (u32::from(first & 0x07) << 18 | tail(second) << 12 | tail(third) << 6 | tail(fourth), 4)
        }
        _ => (REPLACEMENT, 1),
    }
}

pub(crate) fn starts_with_line_terminator(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n' | b'\r', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..])
}

/// The offset of the first line terminator.
pub(crate) fn find_line_terminator(bytes: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, bytes).find(|&offset| starts_with_line_terminator(&bytes[offset..]))
}

pub(crate) fn is_unicode_space(code_point: u32) -> bool {
    matches!(code_point, 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

pub(crate) fn is_identifier_start(character: char) -> bool {
    matches!(character, '$' | '_') || unicode_id_start::is_id_start(character)
}

pub(crate) fn is_identifier_part(character: char) -> bool {
    matches!(character, '$' | '_' | '\u{200C}' | '\u{200D}') || unicode_id_start::is_id_continue(character)
}

/// The eight bytes at `offset`, the first one lowest, padded with zeros past the end.
#[inline(always)]
pub(crate) fn word_at(bytes: &[u8], offset: usize) -> u64 {
    match bytes.get(offset..offset + 8).and_then(|window| window.first_chunk()) {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => padded_word(bytes.get(offset..).unwrap_or_default()),
    }
}

#[cold]
fn padded_word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
