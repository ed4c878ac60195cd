//! The methods that copy elements into a new array.

use std::ops::Range;

use super::create::{create_to_fill, define_element, has_default_species, species, species_create, with_room_for};
use super::{array_like, as_plain, check_length, find_index, set_length, spliced_range};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-array.prototype.slice>
pub(super) fn slice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "slice")?;
    let (start, end) = (
        args.get(0).defined().map_or(Ok(0), |start| start.to_relative_index(vm, len))?,
        args.get(1).to_relative_end(vm, len)?,
    );
    copy_range(vm, object, len, start..end.max(start)).map(Value::from)
}

/// An array of the object's species with some of its elements.
pub(super) fn copy_range(vm: &mut Vm, object: Object, len: u64, range: Range<u64>) -> JsResult<Object> {
    let (constructor, count) = (species(vm, object)?, range.end - range.start);
    if let Some(source) = as_plain(vm, object, len).filter(|_| constructor.is_none()) {
        vm.ensure_room(count as usize * 8)?;
        let result = Array::with_capacity(vm, count as usize);
        return result.extend_from(vm, source, range.start as usize..range.end as usize).map(|()| result.object());
    }
    let result = create_to_fill(vm, constructor, count)?;
    copy_elements(vm, result, 0, object, range)?;
    set_length(vm, result, count).map(|()| result)
}

fn copy_elements(vm: &mut Vm, target: Object, start: u64, source: Object, range: Range<u64>) -> JsResult<()> {
    for (from, to) in range.zip(start..) {
        find_index(vm, source, from)?.map_or(Ok(()), |value| define_element(vm, target, to, value))?;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.concat>
pub(super) fn concat(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let object = this.to_object(vm)?;
    let items = || std::iter::once(Value::from(object)).chain(args.as_slice().iter().copied());
    let constructor = species(vm, object)?;
    let dense_len =
        |item: Value| item.downcast::<Array>().filter(|array| array.is_plain(vm)).map_or(1, |array| array.len());
    let expected: usize = items().map(dense_len).sum();
    let result = match constructor {
        Some(constructor) => vm.construct(constructor, &[Value::int(0)], None)?,
        None => with_room_for(vm, expected as u64)?.object(),
    };
    let mut count = 0;
    for item in items() {
        let Some(source) = as_spreadable(vm, item)? else {
            count = check_length(vm, count + 1)?;
            define_element(vm, result, count - 1, item)?;
            continue;
        };
        let len = source.length_of_array_like(vm)?;
        let end = check_length(vm, count + len)?;
        match as_plain(vm, result, count).zip(as_plain(vm, source, len)).filter(|_| constructor.is_none()) {
            Some((result, source)) => result.extend_from(vm, source, 0..source.len())?,
            None => copy_elements(vm, result, count, source, 0..len)?,
        }
        count = end;
    }
    set_length(vm, result, count).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-isconcatspreadable>
fn as_spreadable(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let spreads = has_default_species(vm, object)
        || match object.get(vm, WellKnown::IsConcatSpreadable)?.defined() {
            Some(choice) => choice.to_boolean(),
            None => value.is_array(vm)?,
        };
    Ok(spreads.then_some(object))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flat>
pub(super) fn flat(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "flat")?;
    let depth = args.get(0).defined().map_or(Ok(1), |depth| depth.to_length(vm))?;
    let result = species_create(vm, object, 0)?;
    flatten(vm, result, 0, object, len, depth).map(|_| result.into())
}

/// <https://tc39.es/ecma262/#sec-flattenintoarray>
fn flatten(vm: &mut Vm, target: Object, mut count: u64, source: Object, len: u64, depth: u64) -> JsResult<u64> {
    vm.poll_interrupt()?;
    for index in 0..len {
        let Some(value) = find_index(vm, source, index)? else { continue };
        if let Some(inner) = value.as_object().filter(|_| depth > 0)
            && value.is_array(vm)?
        {
            let inner_len = inner.length_of_array_like(vm)?;
            count = flatten(vm, target, count, inner, inner_len, depth - 1)?;
        } else {
            define_element(vm, target, count, value)?;
            count += 1;
        }
    }
    Ok(count)
}

/// Appends the values at these indices, with `undefined` for holes.
fn append_values(vm: &mut Vm, to: Gc<Array>, from: Object, mut indices: impl Iterator<Item = u64>) -> JsResult<()> {
    indices.try_for_each(|index| get_index(vm, from, index).and_then(|value| to.push(vm, value)))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.toreversed>
pub(super) fn to_reversed(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "toReversed")?;
    let result = with_room_for(vm, len)?;
    append_values(vm, result, object, (0..len).rev()).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tospliced>
pub(super) fn to_spliced(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "toSpliced")?;
    let removed = spliced_range(vm, args, len)?;
    copy_replacing(vm, object, len, removed, args.rest(2))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.with>
pub(super) fn with(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "with")?;
    let relative = args.get(0).to_i64(vm)?;
    let index = absolute_index(relative, len).ok_or_else(|| vm.raise(message::ARRAY_INDEX_OUT_OF_RANGE, relative))?;
    copy_replacing(vm, object, len, index..index + 1, &[args.get(1)])
}

/// An index that counts from the end if it is negative, unless it is out of bounds.
pub(super) fn absolute_index(relative: i64, len: u64) -> Option<u64> {
    if relative < 0 { len.checked_add_signed(relative) } else { Some(relative as u64).filter(|&index| index < len) }
}

fn copy_replacing(vm: &mut Vm, object: Object, len: u64, removed: Range<u64>, items: &[Value]) -> JsResult<Value> {
    let new_len = check_length(vm, len - (removed.end - removed.start) + items.len() as u64)?;
    let result = with_room_for(vm, new_len)?;
    append_values(vm, result, object, 0..removed.start)?;
    items.iter().try_for_each(|&item| result.push(vm, item))?;
    append_values(vm, result, object, removed.end..len).map(|()| result.into())
}
