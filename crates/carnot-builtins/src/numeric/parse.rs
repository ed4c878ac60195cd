//! `parseInt` and `parseFloat`.

use crate::prelude::*;

pub(crate) static PARSE_FLOAT: Blueprint = Blueprint::function(Native::new("parseFloat", 1, parse_float), &[]);
pub(crate) static PARSE_INT: Blueprint = Blueprint::function(Native::new("parseInt", 2, parse_int), &[]);

/// The leading characters that could be part of a number.
fn ascii_prefix(units: Units) -> smallvec::SmallVec<[u8; 32]> {
    units
        .trim_start()
        .iter()
        .map_while(|unit| u8::try_from(unit).ok().filter(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)))
        .collect()
}

fn without_sign(text: &[u8]) -> (f64, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    }
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
fn parse_float(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let text = ascii_prefix(args.get(0).to_string(vm)?.units(vm));
    let (sign, unsigned) = without_sign(&text);
    let magnitude = match unsigned {
        [b'0'..=b'9' | b'.', ..] => fast_float2::parse_partial(unsigned).map_or(f64::NAN, |(number, _)| number),
        _ if unsigned.starts_with(b"Infinity") => f64::INFINITY,
        _ => f64::NAN,
    };
    Ok((sign * magnitude).into())
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
fn parse_int(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.get(0).is_int() && [Value::UNDEFINED, Value::int(10)].contains(&args.get(1)) {
        return Ok(args.get(0));
    }
    let text = ascii_prefix(args.get(0).to_string(vm)?.units(vm));
    let (sign, unsigned) = without_sign(&text);
    let (radix, digits) = match (args.get(1).to_int32(vm)?, unsigned) {
        (0 | 16, [b'0', b'x' | b'X', digits @ ..]) => (16, digits),
        (0, digits) => (10, digits),
        (radix @ 2..=36, digits) => (radix as u32, digits),
        _ => return Ok(Value::NAN),
    };
    let digits =
        str::from_utf8(&digits[..digits.iter().take_while(|&&digit| char::from(digit).is_digit(radix)).count()])
            .unwrap_or_default();
    let magnitude = match u64::from_str_radix(digits, radix) {
        Ok(small) => small as f64,
        Err(_) if digits.trim_start_matches('0').len() > f64::MAX_EXP as usize => f64::INFINITY,
        Err(_) => BigInt::parse_digits(vm, digits, radix)?.map_or(f64::NAN, |integer| integer.to_f64().value()),
    };
    Ok((sign * magnitude).into())
}
