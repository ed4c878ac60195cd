//! The methods that look for one element.

use std::ops::Range;

use super::elements::{chunks, clamp, from_bytes, to_bytes, with_size};
use super::validate;
use crate::prelude::*;

const NOT_FOUND: Value = Value::int(-1);

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.at>
pub(super) fn at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let relative = args.get(0).to_i64(vm)?;
    let index = usize::try_from(if relative < 0 { relative + len as i64 } else { relative }).ok();
    Ok(index.filter(|&index| index < len).and_then(|index| array.get_element(vm, index)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes>
pub(super) fn includes(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, range) = forward_range(vm, this, args)?;
    let (target, element_type) = (args.get(0), array.element_type());
    let found = if target.is_undefined() {
        // Elements that were cut off meanwhile read as `undefined`.
        !range.is_empty() && array.length().unwrap_or(0) < range.end
    } else if element_type.is_float() && target.as_number().is_some_and(f64::is_nan) {
        range.map_while(|index| array.load(index)).any(|element| element_type.decode_number(element).is_nan())
    } else {
        find(vm, array, range, target, Direction::Forward).is_some()
    };
    Ok(found.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof>
pub(super) fn index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, range) = forward_range(vm, this, args)?;
    Ok(find(vm, array, range, args.get(0), Direction::Forward).map_or(NOT_FOUND, Value::from))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof>
pub(super) fn last_index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let last = if len > 0 && args.len() > 1 { args.get(1).to_i64(vm)? } else { -1 };
    let end = if last < 0 { (last + len as i64 + 1).max(0) as usize } else { len.min(narrow(last as u64) + 1) };
    Ok(find(vm, array, 0..end, args.get(0), Direction::Backward).map_or(NOT_FOUND, Value::from))
}

fn forward_range(vm: &mut Vm, this: Value, args: Args) -> JsResult<(Gc<TypedArray>, Range<usize>)> {
    let (array, len) = validate(vm, this, args)?;
    let start = if len == 0 { 0 } else { args.get(1).to_relative_index(vm, len as u64)? as usize };
    Ok((array, start..len))
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// The index of an element that is strictly equal to `target`.
fn find(vm: &mut Vm, array: Gc<TypedArray>, range: Range<usize>, target: Value, direction: Direction) -> Option<usize> {
    let element_type = array.element_type();
    let element = exact_element(vm, element_type, target)?;
    let range = clamp(range, array.length()?);
    let is_float_zero = element_type.is_float() && target.as_number() == Some(0.0);
    let ignored_sign = u64::from(is_float_zero) << (element_type.size() * 8 - 1);
    let offset = match (element_type.size(), direction) {
        (1, Direction::Forward) => memchr::memchr(element.0 as u8, &array.bytes(vm)[range.clone()]),
        (1, Direction::Backward) => memchr::memrchr(element.0 as u8, &array.bytes(vm)[range.clone()]),
        _ => with_size!(element_type, |SIZE| {
            let wanted = from_bytes::<SIZE>(to_bytes(element)).0 | ignored_sign;
            let is_wanted = |&bytes: &[u8; SIZE]| from_bytes(bytes).0 | ignored_sign == wanted;
            let mut items = chunks::<SIZE>(vm, array)[range.clone()].iter();
            match direction {
                Direction::Forward => items.position(is_wanted),
                Direction::Backward => items.rposition(is_wanted),
            }
        }),
    };
    Some(range.start + offset?)
}

/// The element that reads back as exactly this value, if the type has one.
fn exact_element(vm: &mut Vm, element_type: ElementType, value: Value) -> Option<Element> {
    if element_type.is_bigint() {
        let bigint = value.downcast::<BigInt>()?;
        let element = Element(bigint.low_bits());
        element_type.decode(vm, element).downcast::<BigInt>()?.compare(bigint).is_eq().then_some(element)
    } else {
        let number = value.as_number()?;
        Some(element_type.encode_number(number)).filter(|&element| element_type.decode_number(element) == number)
    }
}
