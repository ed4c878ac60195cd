//! The values of literals. The lexer only checks literals; their text is cooked here, when code is generated.

use crate::text::{LINE_SEPARATOR, PARAGRAPH_SEPARATOR, decode};

/// The value of a numeric literal.
pub fn number_value(text: &[u8]) -> f64 {
    if let Some((bits_per_digit, digits)) = split_binary_radix(text) {
        return binary_radix_value(digits, bits_per_digit);
    }
    if text.len() <= 15 && text.iter().all(u8::is_ascii_digit) {
        return text.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit - b'0')) as f64;
    }
    without_separators(text).parse().expect("the lexer checked this literal")
}

/// The radix and the digits of a BigInt literal.
pub fn big_int_digits(text: &[u8]) -> (u32, String) {
    let text = &text[..text.len() - 1];
    let (radix, digits) = split_binary_radix(text).map_or((10, text), |(bits, digits)| (1 << bits, digits));
    (radix, without_separators(digits))
}

fn without_separators(text: &[u8]) -> String {
    text.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect()
}

fn split_binary_radix(text: &[u8]) -> Option<(u32, &[u8])> {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => Some((4, digits)),
        [b'0', b'o' | b'O', digits @ ..] => Some((3, digits)),
        [b'0', b'b' | b'B', digits @ ..] => Some((1, digits)),
        [b'0', digits @ ..] if !digits.is_empty() && digits.iter().all(is_octal_digit) => Some((3, digits)),
        _ => None,
    }
}

fn is_octal_digit(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'7')
}

/// Rounds once: digits that do not fit only set the lowest bit, which lies far below the rounding position.
fn binary_radix_value(digits: &[u8], bits_per_digit: u32) -> f64 {
    let (mut mantissa, mut scale) = (0u64, 1.0);
    for digit in digits.iter().filter_map(|&byte| char::from(byte).to_digit(16)) {
        if mantissa.leading_zeros() >= bits_per_digit {
            mantissa = mantissa << bits_per_digit | u64::from(digit);
        } else {
            mantissa |= u64::from(digit != 0);
            scale *= f64::from(1 << bits_per_digit);
        }
    }
    mantissa as f64 * scale
}

/// The value of a string literal or template part, given the text between its delimiters.
pub fn cooked_value(text: &[u8]) -> Vec<u16> {
    convert(text, true)
}

/// Text as it is written, with only its line endings normalized.
pub fn raw_value(text: &[u8]) -> Vec<u16> {
    convert(text, false)
}

fn convert(mut text: &[u8], cooks_escapes: bool) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    while !text.is_empty() {
        let (code_point, len) = match text {
            [b'\\', rest @ ..] if cooks_escapes => {
                let escape = read_escape(rest).expect("the lexer checked this escape");
                (escape.code_point, escape.len + 1)
            }
            [b'\r', b'\n', ..] => (Some(0x0A), 2),
            [b'\r', ..] => (Some(0x0A), 1),
            _ => {
                let (code_point, len) = decode(text);
                (Some(code_point), len)
            }
        };
        match code_point {
            Some(unit @ ..0x1_0000) => units.push(unit as u16),
            Some(astral) => units.extend([0xD7C0 + (astral >> 10) as u16, 0xDC00 | (astral & 0x3FF) as u16]),
            None => {}
        }
        text = &text[len..];
    }
    units
}

pub(crate) struct Escape {
    /// `None` for a line continuation.
    pub code_point: Option<u32>,
    pub len: usize,
    /// An octal escape, `\8` or `\9`, which strict code and templates refuse.
    pub is_legacy: bool,
}

/// Reads the escape sequence that follows a backslash.
pub(crate) fn read_escape(text: &[u8]) -> Result<Escape, &'static str> {
    let plain = |code_point, len| Escape { code_point: Some(code_point), len, is_legacy: false };
    let continuation = |len| Escape { code_point: None, len, is_legacy: false };
    Ok(match text {
        [] => return Err(crate::message::INVALID_TOKEN),
        [b'b', ..] => plain(0x08, 1),
        [b't', ..] => plain(0x09, 1),
        [b'n', ..] => plain(0x0A, 1),
        [b'v', ..] => plain(0x0B, 1),
        [b'f', ..] => plain(0x0C, 1),
        [b'r', ..] => plain(0x0D, 1),
        [b'x', rest @ ..] => plain(rest.get(..2).and_then(hex_value).ok_or(crate::message::INVALID_HEX_ESCAPE)?, 3),
        [b'u', rest @ ..] => {
            let (code_point, len) = read_unicode_escape(rest)?;
            plain(code_point, len + 1)
        }
        [b'0', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => plain(0, 1),
        [first @ b'0'..=b'7', ..] => {
            let len = text.iter().take(if *first <= b'3' { 3 } else { 2 }).take_while(|b| is_octal_digit(b)).count();
            let value = text[..len].iter().fold(0, |value, digit| value * 8 + u32::from(digit - b'0'));
            Escape { is_legacy: true, ..plain(value, len) }
        }
        [digit @ (b'8' | b'9'), ..] => Escape { is_legacy: true, ..plain((*digit).into(), 1) },
        [b'\r', b'\n', ..] => continuation(2),
        _ => match decode(text) {
            (0x0A | 0x0D | LINE_SEPARATOR | PARAGRAPH_SEPARATOR, len) => continuation(len),
            (code_point, len) => plain(code_point, len),
        },
    })
}

/// Reads what follows `\u`: the code point and its length in bytes.
pub(crate) fn read_unicode_escape(text: &[u8]) -> Result<(u32, usize), &'static str> {
    let invalid = crate::message::INVALID_UNICODE_ESCAPE;
    let [b'{', rest @ ..] = text else {
        return Ok((text.get(..4).and_then(hex_value).ok_or(invalid)?, 4));
    };
    let len = rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    match hex_value(&rest[..len]) {
        Some(0x11_0000..) => Err(crate::message::UNDEFINED_CODE_POINT),
        Some(code_point) if len > 0 && rest.get(len) == Some(&b'}') => Ok((code_point, len + 2)),
        _ => Err(invalid),
    }
}

fn hex_value(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |value, &byte| Some(value.saturating_mul(16) | char::from(byte).to_digit(16)?))
}
