//! `Math.sumPrecise`: the sum is kept exactly, as a multiple of the smallest double.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::message;
use crate::prelude::*;

/// The smallest double is two to the minus this.
const SCALE: usize = 1074;

/// <https://tc39.es/ecma262/#sec-math.sumprecise>
pub(super) fn sum_precise(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    // Infinities and NaN add up as usual, and so do zeros for the sake of their sign.
    let (mut exact, mut special) = (IBig::ZERO, -0.0);
    Iteration::open(vm, args.get(0))?.for_each(vm, |vm, value| {
        let number = value.as_number().ok_or_else(|| vm.raise(message::SUMMAND_NOT_NUMBER, Quoted(value)))?;
        special += if number.is_finite() && number != 0.0 { 0.0 } else { number };
        exact += if number.is_finite() { scaled(number) } else { IBig::ZERO };
        Ok(())
    })?;
    Ok(if !special.is_finite() || exact.is_zero() { special } else { nearest(exact) }.into())
}

fn scaled(number: f64) -> IBig {
    let (exponent, fraction) = ((number.to_bits() >> 52 & 0x7FF) as usize, number.to_bits() & ((1 << 52) - 1));
    let magnitude = IBig::from(if exponent == 0 { fraction } else { fraction | 1 << 52 }) << exponent.saturating_sub(1);
    if number < 0.0 { -magnitude } else { magnitude }
}

fn nearest(exact: IBig) -> f64 {
    let (sign, magnitude) = exact.into_parts();
    let dropped = magnitude.bit_len().saturating_sub(64);
    // One sticky bit stands for all that are dropped, so that the conversion rounds only once.
    let is_inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let leading = u64::try_from(magnitude >> dropped).unwrap_or(0) | u64::from(is_inexact);
    sign * libm::scalbn(leading as f64, dropped as i32 - SCALE as i32)
}
