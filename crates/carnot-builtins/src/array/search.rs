//! The methods that look for one element.

use super::copy::absolute_index;
use super::{array_like, as_plain, find_index};
use crate::prelude::*;

const NOT_FOUND: Value = Value::int(-1);

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub(super) fn at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "at")?;
    absolute_index(args.get(0).to_i64(vm)?, len).map_or(Ok(Value::UNDEFINED), |index| get_index(vm, object, index))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub(super) fn includes(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let ((object, len), target) = (array_like(vm, this, "includes")?, args.get(0));
    let start = start_index(vm, args.get(1), len)?;
    // Only these two match anything that `===` does not: holes, and NaN.
    let is_strict = !target.is_undefined() && !target.as_number().is_some_and(f64::is_nan);
    if let Some(array) = as_plain(vm, object, len).filter(|_| is_strict) {
        return Ok(find_in_plain(vm, array, start as usize, target).is_some().into());
    }
    for index in start..len {
        if get_index(vm, object, index)?.same_value_zero(vm, target) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.indexof>
pub(super) fn index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "indexOf")?;
    let start = start_index(vm, args.get(1), len)?;
    match as_plain(vm, object, len) {
        Some(array) => Ok(find_in_plain(vm, array, start as usize, args.get(0)).map_or(NOT_FOUND, Value::from)),
        None => find_among(vm, object, start..len, args.get(0)),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub(super) fn last_index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "lastIndexOf")?;
    let last = if len > 0 && args.len() > 1 { args.get(1).to_i64(vm)? } else { -1 };
    let end = if last < 0 { (len + 1).saturating_add_signed(last) } else { len.min(last as u64 + 1) };
    find_among(vm, object, (0..end).rev(), args.get(0))
}

#[inline]
fn start_index(vm: &mut Vm, start: Value, len: u64) -> JsResult<u64> {
    if len == 0 || start.is_undefined() { Ok(0) } else { start.to_relative_index(vm, len) }
}

fn find_among(vm: &mut Vm, object: Object, indices: impl Iterator<Item = u64>, target: Value) -> JsResult<Value> {
    for index in indices {
        if find_index(vm, object, index)?.is_some_and(|element| element.strict_equals(vm, target)) {
            return Ok(index.into());
        }
    }
    Ok(NOT_FOUND)
}

fn find_in_plain(vm: &mut Vm, array: Gc<Array>, start: usize, target: Value) -> Option<usize> {
    let mut elements = array.elements(vm)?[start..].iter();
    let offset = match target.unpack() {
        Unpacked::String(_) | Unpacked::BigInt(_) => (start..array.len())
            .position(|index| array.get_dense(index).is_some_and(|element| element.strict_equals(vm, target))),
        Unpacked::Number(number) if !target.is_int() || array.is(Array::DOUBLES | Array::OTHERS) => {
            elements.position(|element| element.and_then(Value::as_number) == Some(number))
        }
        _ => elements.position(|&element| element == Some(target)),
    };
    Some(start + offset?)
}
