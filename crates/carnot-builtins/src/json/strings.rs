//! The characters that a JSON string cannot hold as they are, and how it writes them.

use std::fmt::Write;

use carnot_vm::{StringBuilder, Unit, Units};

/// How many units come before the first quote, backslash, control character or, if asked, surrogate.
#[inline(always)]
pub(super) fn plain_run<U: Unit>(units: &[U], stops_at_surrogates: bool) -> usize {
    let is_special = |&unit: &U| match Into::<u16>::into(unit) {
        0..0x20 | 0x22 | 0x5C => true,
        0xD800..0xE000 => stops_at_surrogates,
        _ => false,
    };
    let mut checked = 0;
    if let Units::Latin1(bytes) = U::wrap(units) {
        for &word in bytes.as_chunks::<8>().0 {
            let marks = mark_special_bytes(u64::from_le_bytes(word));
            if marks != 0 {
                return checked + marks.trailing_zeros() as usize / 8;
            }
            checked += 8;
        }
    }
    units[checked..].iter().position(is_special).map_or(units.len(), |offset| checked + offset)
}

/// Sets the top bit of the first special byte. A borrow may mark later bytes too, but never an earlier one.
#[inline(always)]
fn mark_special_bytes(word: u64) -> u64 {
    let repeat = |byte| u64::from_le_bytes([byte; 8]);
    let below = |word: u64, limit| word.wrapping_sub(repeat(limit));
    (below(word, 0x20) | below(word ^ repeat(b'"'), 1) | below(word ^ repeat(b'\\'), 1)) & !word & repeat(0x80)
}

/// <https://tc39.es/ecma262/#sec-quotejsonstring>
#[inline]
pub(super) fn quote<U: Unit>(text: &mut StringBuilder, mut units: &[U]) {
    text.push(b'"'.into());
    loop {
        let (plain, rest) = units.split_at(plain_run(units, true));
        text.push_units(U::wrap(plain));
        let Some((code_point, length)) = U::wrap(rest).code_point_at(0) else { break };
        push_special(text, code_point);
        units = &rest[length..];
    }
    text.push(b'"'.into());
}

fn push_special(text: &mut StringBuilder, code_point: u32) {
    let letter = match code_point {
        0x08 => b'b',
        0x09 => b't',
        0x0A => b'n',
        0x0C => b'f',
        0x0D => b'r',
        0x22 => b'"',
        0x5C => b'\\',
        0x10000.. => return text.push_code_point(code_point),
        _ => {
            _ = write!(text, "\\u{code_point:04x}");
            return;
        }
    };
    text.push_units(Units::Latin1(&[b'\\', letter]));
}
