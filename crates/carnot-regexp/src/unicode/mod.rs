//! What patterns need of the Unicode Character Database.

mod case;
mod property;

pub(crate) use case::CaseFolding;
pub(crate) use property::{Property, is_identifier_part, is_identifier_start};

pub(crate) const DIGITS: [(u32, u32); 1] = [(0x30, 0x39)];
pub(crate) const WORD_CHARACTERS: [(u32, u32); 4] = [(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub(crate) const LINE_TERMINATORS: [(u32, u32); 3] = [(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
/// ECMAScript's white space and line terminators.
pub(crate) const SPACES: [(u32, u32); 10] = [
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];
