//! Conversions between numbers and strings.

use crate::*;

/// Strings of recent integers are kept in pairs of a number and its string.
const CACHED_INTEGERS: usize = 512;

/// <https://tc39.es/ecma262/#sec-toint32>
#[inline(always)]
pub fn number_to_int32(number: f64) -> i32 {
    if number.abs() < 9e18 {
        // SAFETY: the number is finite and within range.
        return unsafe { number.to_int_unchecked::<i64>() } as i32;
    }
    // The low 32 bits are zero once the exponent passes the mantissa's width by that much.
    let shift = (number.to_bits() >> 52 & 0x7FF) as u32 - 1075;
    let low = (number.to_bits() as i32).checked_shl(shift).unwrap_or(0);
    if number < 0.0 { low.wrapping_neg() } else { low }
}

pub fn number_to_string(vm: &mut Vm, number: f64) -> JsString {
    if number as i64 as f64 == number && number.abs() < 9e15 {
        return vm.integer_to_string(number as i64);
    }
    vm.string_from(Units::Latin1(ryu_js::Buffer::new().format(number).as_bytes()))
}

impl Vm {
    #[inline]
    pub fn integer_to_string(&mut self, integer: i64) -> JsString {
        let cache = self.number_strings.unwrap_or_else(|| Values::new(self, CACHED_INTEGERS * 2));
        self.number_strings = Some(cache);
        let pair = &cache.slots()[integer as usize % CACHED_INTEGERS * 2..][..2];
        if let Some(string) = pair[1].get().and_then(Value::as_string).filter(|_| pair[0].get() == Some(integer.into()))
        {
            return string;
        }
        let string = self.string_from(Units::Latin1(itoa::Buffer::new().format(integer).as_bytes()));
        pair[0].set_unbarriered(Some(integer.into()));
        pair[1].set_unbarriered(Some(string.into()));
        self.remember(cache);
        string
    }
}

/// The radix and the digits of text that starts with `0x`, `0o` or `0b`.
pub fn split_radix_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

/// <https://tc39.es/ecma262/#sec-stringtonumber>
pub fn string_to_number(units: Units) -> f64 {
    match units.trim_start().trim_end() {
        Units::Latin1(bytes) => str::from_utf8(bytes).map_or(f64::NAN, parse_trimmed),
        wide => parse_trimmed(&wide.to_string()),
    }
}

fn parse_trimmed(text: &str) -> f64 {
    if let Some((radix, digits)) = split_radix_prefix(text) {
        let is_valid = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
        return dashu_int::UBig::from_str_radix(digits, radix)
            .ok()
            .filter(|_| is_valid)
            .map_or(f64::NAN, |integer| integer.to_f64().value());
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    // The library also accepts `inf` and `nan`, in any case.
    match unsigned.as_bytes().first() {
        None if text.is_empty() => 0.0,
        Some(b'0'..=b'9' | b'.') => fast_float2::parse(text).unwrap_or(f64::NAN),
        _ if unsigned == "Infinity" => fast_float2::parse(text).unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}
