//! The exact value of what is to be formatted.

use carnot_vm::{Gc, Hint};
use fixed_decimal::{Decimal, FloatPrecision, Sign};

use crate::prelude::*;

/// A `Decimal` counts digits in 16 bits, and needs some room for scaling and rounding.
const MOST_DIGITS: usize = 32_000;

/// More than rounding can ever look at: 309 before the point, and 100 after it.
const SIGNIFICANT_DIGITS: usize = 512;

#[derive(Clone)]
pub enum Amount {
    Finite(Decimal),
    Infinite(Sign),
    NotANumber,
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        if number != 0.0 && f64::from(number as i32) == number {
            return Amount::Finite((number as i32).into());
        }
        match Decimal::try_from_f64(number, FloatPrecision::RoundTrip) {
            Ok(decimal) => Amount::Finite(decimal),
            Err(_) if number.is_nan() => Amount::NotANumber,
            Err(_) => Amount::Infinite(if number < 0.0 { Sign::Negative } else { Sign::None }),
        }
    }
}

impl Amount {
    /// <https://tc39.es/ecma402/#sec-tointlmathematicalvalue>
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let primitive = value.to_primitive(vm, Hint::Number)?;
        if let Some(bigint) = primitive.downcast() {
            return Self::of_bigint(vm, bigint);
        }
        let number = primitive.to_number(vm)?;
        let Some(string) = primitive.as_string().filter(|_| number.is_finite() && number != 0.0) else {
            return Ok(number.into());
        };
        let units = string.units(vm).trim_start().trim_end();
        let text: String = units.iter().map(|unit| char::from(unit as u8)).collect();
        if text.contains(['x', 'X', 'o', 'O', 'b', 'B']) {
            return primitive.to_bigint(vm).and_then(|bigint| Self::of_bigint(vm, bigint));
        }
        Ok(parse_decimal(&text).map_or_else(|| number.into(), Amount::Finite))
    }

    fn of_bigint(vm: &mut Vm, bigint: Gc<BigInt>) -> JsResult<Self> {
        // Each word but the highest adds more than 19 digits: what is plainly too long is never printed.
        let text = (bigint.magnitude().len() <= MOST_DIGITS / 19).then(|| bigint.to_radix_string(10));
        let decimal = text.filter(|text| text.trim_start_matches('-').len() <= MOST_DIGITS);
        let decimal = decimal.and_then(|text| text.parse().ok());
        decimal.map(Amount::Finite).ok_or_else(|| vm.raise(message::TOO_MANY_DIGITS, MOST_DIGITS))
    }
}

/// From a valid decimal literal whose value is within the range of a double.
fn parse_decimal(text: &str) -> Option<Decimal> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = [whole, fraction].concat();
    let significant = all.trim_start_matches('0');
    let (kept, dropped) = significant.split_at(significant.len().min(SIGNIFICANT_DIGITS));
    // One more digit tells rounding whether anything was dropped.
    let sticky = u8::from(dropped.bytes().any(|digit| digit != b'0'));
    let scale = exponent.parse::<i64>().ok()? - fraction.len() as i64 + dropped.len() as i64 - 1;
    let mut decimal: Decimal = format!("{kept}{sticky}").parse().ok()?;
    decimal.multiply_pow10(scale.try_into().ok()?);
    Some(decimal.with_sign(if mantissa.starts_with('-') { Sign::Negative } else { Sign::None }))
}
