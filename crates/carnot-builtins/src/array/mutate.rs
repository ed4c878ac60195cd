//! The methods that change an array in place.

use std::ops::Range;

use super::copy::copy_range;
use super::{array_like, as_plain, check_length, find_index, set_length, spliced_range};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-array.prototype.push>
pub(super) fn push(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    if let Some(array) = this.downcast::<Array>().filter(|array| array.is_plain(vm)) {
        args.as_slice().iter().try_for_each(|&item| array.push(vm, item))?;
        return Ok(array.len().into());
    }
    let (object, len) = array_like(vm, this, "push")?;
    replace_range(vm, object, len, len..len, args.as_slice()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.pop>
pub(super) fn pop(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    if let Some(array) = this.downcast::<Array>().filter(|array| array.is_plain(vm)) {
        return Ok(array.pop().unwrap_or(Value::UNDEFINED));
    }
    let (object, len) = array_like(vm, this, "pop")?;
    remove_one(vm, object, len, len.saturating_sub(1))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.shift>
pub(super) fn shift(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "shift")?;
    remove_one(vm, object, len, 0)
}

fn remove_one(vm: &mut Vm, object: Object, len: u64, index: u64) -> JsResult<Value> {
    if len == 0 {
        return set_length(vm, object, 0).map(|()| Value::UNDEFINED);
    }
    let value = get_index(vm, object, index)?;
    replace_range(vm, object, len, index..index + 1, &[]).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.unshift>
pub(super) fn unshift(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "unshift")?;
    replace_range(vm, object, len, 0..0, args.as_slice()).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.splice>
pub(super) fn splice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "splice")?;
    let (range, items) = (spliced_range(vm, args, len)?, args.rest(2));
    check_length(vm, len - (range.end - range.start) + items.len() as u64)?;
    let removed = copy_range(vm, object, len, range.clone())?;
    replace_range(vm, object, len, range, items).map(|_| removed.into())
}

/// The second half of `splice`, which the methods for either end are special cases of. Returns the new length.
fn replace_range(vm: &mut Vm, object: Object, len: u64, range: Range<u64>, items: &[Value]) -> JsResult<u64> {
    let items_end = range.start + items.len() as u64;
    let new_len = check_length(vm, items_end + (len - range.end))?;
    if let Some(array) = as_plain(vm, object, len) {
        return array.splice(vm, range.start as usize..range.end as usize, items).map(|()| new_len);
    }
    if new_len != len {
        move_elements(vm, object, range.end..len, items_end, new_len > len)?;
    }
    (new_len..len).rev().try_for_each(|index| put_element(vm, object, index, None))?;
    (range.start..).zip(items).try_for_each(|(index, &item)| object.set(vm, index, item))?;
    set_length(vm, object, new_len).map(|()| new_len)
}

fn move_elements(vm: &mut Vm, object: Object, from: Range<u64>, to: u64, last_first: bool) -> JsResult<()> {
    let count = from.end - from.start;
    (0..count).map(|turn| if last_first { count - 1 - turn } else { turn }).try_for_each(|offset| {
        let value = find_index(vm, object, from.start + offset)?;
        put_element(vm, object, to + offset, value)
    })
}

/// Sets an element, or deletes it for `None`.
#[inline]
pub(super) fn put_element(vm: &mut Vm, object: Object, index: u64, value: Option<Value>) -> JsResult<()> {
    vm.poll_interrupt()?;
    match (object.downcast::<Array>().filter(|array| array.is_plain(vm) && index < array.len() as u64), value) {
        (Some(array), Some(value)) => array.set_dense(vm, index as usize, value),
        (Some(array), None) => array.make_hole(index as usize),
        (None, Some(value)) => object.set(vm, index, value)?,
        (None, None) => object.delete_property_or_throw(vm, index)?,
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.copywithin>
pub(super) fn copy_within(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "copyWithin")?;
    let (to, from) = (args.get(0).to_relative_index(vm, len)?, args.get(1).to_relative_index(vm, len)?);
    let count = args.get(2).to_relative_end(vm, len)?.saturating_sub(from).min(len - to);
    move_elements(vm, object, from..from + count, to, from < to && to < from + count).map(|()| object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.fill>
pub(super) fn fill(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let ((object, len), value) = (array_like(vm, this, "fill")?, args.get(0));
    let mut range = args.get(1).to_relative_index(vm, len)?..args.get(2).to_relative_end(vm, len)?;
    match as_plain(vm, object, len) {
        Some(array) => array.fill(vm, range.start as usize..range.end as usize, value),
        None => range.try_for_each(|index| put_element(vm, object, index, Some(value)))?,
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reverse>
pub(super) fn reverse(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "reverse")?;
    if let Some(array) = as_plain(vm, object, len) {
        array.reverse(vm);
        return Ok(object.into());
    }
    for (lower, upper) in (0..len / 2).zip((0..len).rev()) {
        let (low, high) = (find_index(vm, object, lower)?, find_index(vm, object, upper)?);
        if low.is_some() || high.is_some() {
            put_element(vm, object, lower, high)?;
            put_element(vm, object, upper, low)?;
        }
    }
    Ok(object.into())
}
