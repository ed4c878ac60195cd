//! `sort` and `toSorted`.

use super::create::with_room_for;
use super::merge_sort::merge_sort;
use super::mutate::put_element;
use super::{array_like, find_index};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-array.prototype.sort>
pub(super) fn sort(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let comparator = comparator(vm, args.get(0))?;
    let (object, len) = array_like(vm, this, "sort")?;
    let sorted = sorted_values(vm, len, comparator, |vm, index| find_index(vm, object, index))?;
    (0..len).try_for_each(|index| put_element(vm, object, index, sorted.as_slice().get(index as usize).copied()))?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tosorted>
pub(super) fn to_sorted(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let comparator = comparator(vm, args.get(0))?;
    let (object, len) = array_like(vm, this, "toSorted")?;
    let result = with_room_for(vm, len)?;
    let sorted = sorted_values(vm, len, comparator, |vm, index| get_index(vm, object, index).map(Some))?;
    sorted.iter().try_for_each(|value| result.push(vm, value)).map(|()| result.into())
}

fn comparator(vm: &mut Vm, value: Value) -> JsResult<Option<Value>> {
    if value.is_undefined() || value.is_callable() {
        Ok(value.defined())
    } else {
        Err(vm.raise(message::BAD_COMPARATOR, value))
    }
}

/// <https://tc39.es/ecma262/#sec-sortindexedproperties>
fn sorted_values(
    vm: &mut Vm,
    len: u64,
    comparator: Option<Value>,
    read: impl Fn(&mut Vm, u64) -> JsResult<Option<Value>>,
) -> JsResult<Gc<List>> {
    let (mut items, mut undefined_count) = (List::<Value>::with_capacity(vm, len.min(1 << 20) as usize), 0);
    for index in 0..len {
        match read(vm, index)? {
            Some(Value::UNDEFINED) => undefined_count += 1,
            Some(value) => items.push(vm, value),
            None => {}
        }
        if items.len() + undefined_count > Array::MOST_DENSE {
            return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
        }
    }
    match comparator {
        Some(comparator) => merge_sort(vm, items, |vm, later, earlier| {
            Ok(vm.call(comparator, Value::UNDEFINED, &[later, earlier])?.to_number(vm)? < 0.0)
        })?,
        None if items.iter().any(Value::is_number) => items = sort_by_cached_text(vm, items)?,
        None => merge_sort(vm, items, is_less_as_text)?,
    }
    (0..undefined_count).for_each(|_| items.push(vm, Value::UNDEFINED));
    Ok(items)
}

fn is_less_as_text(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    let (left, right) = (left.to_string(vm)?, right.to_string(vm)?);
    Ok(left.compare(vm, right).is_lt())
}

/// Prints each number once, instead of once for each comparison.
fn sort_by_cached_text(vm: &mut Vm, items: Gc<List>) -> JsResult<Gc<List>> {
    let (keys, order) = (List::with_capacity(vm, items.len()), List::<u32>::with_capacity(vm, items.len()));
    for (index, item) in (0..).zip(items.iter()) {
        vm.poll_interrupt()?;
        let key = if item.is_number() { item.to_string(vm)?.into() } else { item };
        keys.push(vm, key);
        order.push(vm, index);
    }
    merge_sort(vm, order, |vm, left, right| is_less_as_text(vm, keys.get(left as usize), keys.get(right as usize)))?;
    order.iter().enumerate().for_each(|(place, index)| keys.set(vm, place, items.get(index as usize)));
    Ok(keys)
}
