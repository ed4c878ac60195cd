//! Arguments and properties as numbers, strings and time zones. Each `name` is for error messages.

use crate::object::downcast;
use crate::prelude::*;

/// Applies a conversion unless the value is undefined.
pub(crate) fn optional<T>(
    vm: &mut Vm,
    value: Value,
    convert: impl FnOnce(&mut Vm, Value) -> JsResult<T>,
) -> JsResult<Option<T>> {
    if value.is_undefined() { Ok(None) } else { convert(vm, value).map(Some) }
}

/// <https://tc39.es/proposal-temporal/#sec-tointegerwithtruncation>
pub(crate) fn truncated(vm: &mut Vm, value: Value, name: &str) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.is_finite() { Ok(number.trunc()) } else { Err(vm.raise(message::NOT_FINITE, name)) }
}

/// A month or a day. No calendar reaches 255, so larger numbers are constrained or rejected just as that is.
pub(crate) fn positive(vm: &mut Vm, value: Value, name: &str) -> JsResult<u8> {
    let number = truncated(vm, value, name)?;
    if number >= 1.0 { Ok(number as u8) } else { Err(vm.raise(message::NOT_POSITIVE, name)) }
}

/// A year beyond `i32` stays out of range, and keeps its place in the cycle of leap years for `PlainMonthDay`.
pub(crate) fn year(vm: &mut Vm, value: Value, name: &str) -> JsResult<i32> {
    const FAR: f64 = 2e9;
    let year = truncated(vm, value, name)?;
    Ok(if year.abs() < FAR { year } else { FAR.copysign(year) + year % 400.0 } as i32)
}

/// The month and the day that a constructor takes, starting at an argument.
pub(crate) fn month_and_day(vm: &mut Vm, args: Args, first: usize) -> JsResult<(u8, u8)> {
    Ok((truncated(vm, args.get(first), "month")? as u8, truncated(vm, args.get(first + 1), "day")? as u8))
}

/// <https://tc39.es/proposal-temporal/#sec-tointegerifintegral>
pub(crate) fn integral(vm: &mut Vm, value: Value, name: &str) -> JsResult<f64> {
    let number = value.to_number(vm)?;
    if number.fract() == 0.0 { Ok(number) } else { Err(vm.raise(message::NOT_INTEGRAL, name)) }
}

pub(crate) fn epoch_nanoseconds(vm: &mut Vm, value: Value) -> JsResult<Instant> {
    let nanoseconds = i128::try_from(value.to_bigint(vm)?.to_ibig()).unwrap_or(i128::MAX);
    Instant::try_new(nanoseconds).or_throw(vm)
}

/// A value that must be a string already.
pub(crate) fn string(vm: &mut Vm, value: Value, name: &str) -> JsResult<String> {
    let text = value.as_string().ok_or_else(|| vm.raise(message::NOT_STRING, name))?;
    Ok(text.to_rust_string(vm))
}

/// A string, or an object whose primitive value is one.
pub(crate) fn primitive_string(vm: &mut Vm, value: Value, name: &str) -> JsResult<String> {
    let primitive = value.to_primitive(vm, Hint::String)?;
    string(vm, primitive, name)
}

/// The string that is to be parsed as a `T`.
pub(crate) fn source<T: Class>(vm: &mut Vm, value: Value) -> JsResult<String> {
    let text = value.as_string().ok_or_else(|| vm.raise(message::NOT_CONVERTIBLE, (Quoted(value), T::NAME)))?;
    Ok(text.to_rust_string(vm))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimezoneidentifier>
pub(crate) fn time_zone(vm: &mut Vm, value: Value) -> JsResult<TimeZone> {
    match downcast::<ZonedDateTime>(value) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => TimeZone::try_from_str_with_provider(&string(vm, value, "timeZone")?, &Zones).or_throw(vm),
    }
}
