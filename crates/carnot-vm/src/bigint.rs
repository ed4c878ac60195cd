//! BigInts: a sign and a magnitude in the heap. Small ones are computed in `i128`, others by `dashu-int`.

use std::cmp::Ordering;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};

use crate::heap::{Gc, Header, Kind, cell_type};
use crate::object::ShapeId;
use crate::operations::BinaryOperator;
use crate::{JsResult, Units, Vm, message};

/// The words of the magnitude follow, least significant first, with no leading zero.
#[repr(C)]
pub struct BigInt {
    header: Header,
    words: usize,
}

cell_type!(BigInt, Kind::BigInt);

const NEGATIVE: u8 = 1;

impl BigInt {
    /// At this size the slowest operation, printing in decimal, still takes only tens of milliseconds.
    pub const MAX_BITS: usize = 1 << 20;

    #[inline]
    fn from_words<W: Copy + Into<u64>>(vm: &mut Vm, negative: bool, words: &[W]) -> Gc<BigInt> {
        let header = Header::new(ShapeId::BIGINT.0, Kind::BigInt as u8, if negative { NEGATIVE } else { 0 }, 0);
        // `dashu-int` has words of the processor's size, and two short ones make one of ours.
        let count = size_of_val(words).div_ceil(8);
        let bigint = vm.allocate_with_tail(BigInt { header, words: count }, count * 8);
        // SAFETY: the tail has room for the words.
        unsafe { bigint.tail::<W>().copy_from_nonoverlapping(words.as_ptr(), words.len()) };
        bigint
    }

    #[inline]
    pub fn from_i128(vm: &mut Vm, value: i128) -> Gc<BigInt> {
        let magnitude = value.unsigned_abs();
        let words = (128 - magnitude.leading_zeros()).div_ceil(64) as usize;
        Self::from_words(vm, value < 0, &[magnitude as u64, (magnitude >> 64) as u64][..words])
    }

    pub fn new(vm: &mut Vm, value: &IBig) -> JsResult<Gc<BigInt>> {
        let (sign, words) = value.as_sign_words();
        if size_of_val(words) > Self::MAX_BITS / 8 {
            return Err(vm.raise(message::BIGINT_TOO_BIG, ()));
        }
        Ok(Self::from_words(vm, sign == Sign::Negative, words))
    }

    /// The exact value of a double that is a whole number.
    pub fn integer_of(number: f64) -> Option<IBig> {
        if number.fract() != 0.0 {
            return None;
        }
        let shift = ((number.to_bits() >> 52 & 0x7FF) as usize).saturating_sub(1023 + 52);
        Some(IBig::from((number / 2f64.powi(shift as i32)) as i64) << shift)
    }

    /// Parses digits with no sign or prefix. Gives `None` for any that are not valid.
    pub fn parse_digits(vm: &mut Vm, digits: &str, radix: u32) -> JsResult<Option<IBig>> {
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Ok(None);
        }
        if digits.trim_start_matches('0').len().saturating_sub(1) * radix.ilog2() as usize > Self::MAX_BITS {
            return Err(vm.raise(message::BIGINT_TOO_BIG, ()));
        }
        Ok(UBig::from_str_radix(digits, radix).ok().map(IBig::from))
    }

    /// <https://tc39.es/ecma262/#sec-stringtobigint>
    pub fn parse(vm: &mut Vm, units: Units) -> JsResult<Option<IBig>> {
        let text = units.trim_start().trim_end().to_string();
        if let Some((radix, digits)) = crate::operations::split_radix_prefix(&text) {
            return Self::parse_digits(vm, digits, radix);
        }
        match text.as_bytes() {
            [] => Ok(Some(IBig::ZERO)),
            [b'-', ..] => Ok(Self::parse_digits(vm, &text[1..], 10)?.map(|magnitude| -magnitude)),
            _ => Self::parse_digits(vm, text.strip_prefix('+').unwrap_or(&text), 10),
        }
    }
}

impl Gc<BigInt> {
    #[inline]
    pub fn magnitude<'a>(self) -> &'a [u64] {
        // SAFETY: that many words follow and never change, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.words) }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.has_flag(NEGATIVE)
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.words == 0
    }

    pub fn to_ibig(self) -> IBig {
        // SAFETY: any bits make an integer, and the library's are no more aligned than ours.
        let (_, words, _) = unsafe { self.magnitude().align_to() };
        IBig::from_parts(if self.is_negative() { Sign::Negative } else { Sign::Positive }, UBig::from_words(words))
    }

    /// The value, if its magnitude fits one word.
    #[inline]
    fn small(self) -> Option<i128> {
        let magnitude = i128::from(self.magnitude().first().copied().unwrap_or(0));
        (self.words <= 1).then_some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn low_bits(self) -> u64 {
        let low = self.magnitude().first().copied().unwrap_or(0);
        if self.is_negative() { low.wrapping_neg() } else { low }
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        self.small().map_or_else(|| self.to_ibig().to_f64().value(), |small| small as f64)
    }

    pub fn to_radix_string(self, radix: u32) -> String {
        self.to_ibig().in_radix(radix as _).to_string()
    }

    pub fn compare(self, other: Gc<BigInt>) -> Ordering {
        let magnitudes = || {
            self.words.cmp(&other.words).then_with(|| self.magnitude().iter().rev().cmp(other.magnitude().iter().rev()))
        };
        match (self.is_negative(), other.is_negative()) {
            (false, false) => magnitudes(),
            (true, true) => magnitudes().reverse(),
            (negative, _) => {
                if negative {
                    Ordering::Less
                } else {
                    Ordering::Greater
                }
            }
        }
    }

    pub fn compare_with_number(self, number: f64) -> Option<Ordering> {
        match BigInt::integer_of(number.floor()) {
            Some(floor) => Some(self.to_ibig().cmp(&floor).then(if number.fract() == 0.0 {
                Ordering::Equal
            } else {
                Ordering::Less
            })),
            None => 0.0.partial_cmp(&number),
        }
    }

    pub fn negated(self, vm: &mut Vm) -> Gc<BigInt> {
        BigInt::from_words(vm, !self.is_negative() && !self.is_zero(), self.magnitude())
    }

    pub fn apply(self, vm: &mut Vm, operator: BinaryOperator, right: Gc<BigInt>) -> JsResult<Gc<BigInt>> {
        if let (Some(left), Some(right)) = (self.small(), right.small())
            && let Some(result) = apply_small(operator, left, right)
        {
            return Ok(BigInt::from_i128(vm, result));
        }
        let result = apply_large(operator, self.to_ibig(), right.to_ibig()).map_err(|message| vm.raise(message, ()))?;
        BigInt::new(vm, &result)
    }
}

#[inline]
fn apply_small(operator: BinaryOperator, left: i128, right: i128) -> Option<i128> {
    match operator {
        BinaryOperator::Add => Some(left + right),
        BinaryOperator::Subtract => Some(left - right),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Divide => left.checked_div(right),
        BinaryOperator::Remainder => left.checked_rem(right),
        BinaryOperator::BitAnd => Some(left & right),
        BinaryOperator::BitOr => Some(left | right),
        BinaryOperator::BitXor => Some(left ^ right),
        BinaryOperator::ShiftLeft => (0..63).contains(&right).then(|| left << right),
        BinaryOperator::ShiftRight => (0..127).contains(&right).then(|| left >> right),
        BinaryOperator::Exponentiate | BinaryOperator::ShiftRightUnsigned => None,
    }
}

fn apply_large(operator: BinaryOperator, left: IBig, right: IBig) -> Result<IBig, crate::Message> {
    Ok(match operator {
        BinaryOperator::Divide | BinaryOperator::Remainder if right.is_zero() => return Err(message::DIVISION_BY_ZERO),
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        BinaryOperator::Remainder => left % right,
        BinaryOperator::BitAnd => left & right,
        BinaryOperator::BitOr => left | right,
        BinaryOperator::BitXor => left ^ right,
        BinaryOperator::ShiftLeft => shift_left(left, right)?,
        BinaryOperator::ShiftRight => shift_left(left, -right)?,
        BinaryOperator::Exponentiate => power(left, right)?,
        BinaryOperator::ShiftRightUnsigned => return Err(message::BIGINT_UNSIGNED_SHIFT),
    })
}

fn shift_left(value: IBig, amount: IBig) -> Result<IBig, crate::Message> {
    let (sign, amount) = amount.into_parts();
    let amount = usize::try_from(amount).unwrap_or(usize::MAX).min(BigInt::MAX_BITS + 1);
    match sign {
        Sign::Negative => Ok(value >> amount),
        Sign::Positive if amount > BigInt::MAX_BITS && !value.is_zero() => Err(message::BIGINT_TOO_BIG),
        Sign::Positive => Ok(value << amount),
    }
}

fn power(base: IBig, exponent: IBig) -> Result<IBig, crate::Message> {
    if exponent < IBig::ZERO {
        return Err(message::NEGATIVE_EXPONENT);
    }
    let doublings = base.clone().into_parts().1.bit_len().saturating_sub(1);
    match usize::try_from(&exponent) {
        Ok(exponent) if doublings.saturating_mul(exponent) <= BigInt::MAX_BITS && doublings > 0 => {
            Ok(base.pow(exponent))
        }
        // The powers of 0, 1 and -1 depend only on whether the exponent is zero, odd or even.
        _ if doublings == 0 => Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - usize::from(exponent.bit(0)) })),
        _ => Err(message::BIGINT_TOO_BIG),
    }
}
