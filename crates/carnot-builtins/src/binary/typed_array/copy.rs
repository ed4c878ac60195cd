//! The methods that make another typed array from this one.

use super::super::relative_range;
use super::create::{Species, custom_species, species_create};
use super::{current_length, elements, require_typed, validate};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
pub(super) fn slice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let range = relative_range(vm, args.get(0), args.get(1), len)?;
    let result = species_create(vm, array, range.len(), args)?;
    if range.is_empty() {
        return Ok(result.into());
    }
    let range = elements::clamp(range, current_length(vm, array, args)?);
    if !elements::may_overlap(result, array) {
        elements::copy(vm, result, 0, array, range);
        return Ok(result.into());
    }
    // Each element is read only after the one before it is written.
    for (to, from) in range.enumerate() {
        vm.poll_interrupt()?;
        elements::copy(vm, result, to, array, from..from + 1);
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
pub(super) fn subarray(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let array = require_typed(vm, this)?;
    let range = relative_range(vm, args.get(0), args.get(1), array.length().unwrap_or(0))?;
    let (buffer, offset) = (array.buffer(), elements::byte_index(array, range.start).into());
    let follows_buffer = array.tracks_length() && args.get(1).is_undefined();
    let length = if follows_buffer { Value::UNDEFINED } else { range.len().into() };
    let Some(constructor) = custom_species(vm, array)? else {
        return Species::intrinsic(vm, array.element_type()).view(vm, buffer, offset, length).map(Value::from);
    };
    let result =
        vm.construct(constructor, &[buffer.into(), offset, length][..if follows_buffer { 2 } else { 3 }], None)?;
    let (result, _) = validate(vm, result.into(), args)?;
    elements::require_same_content(vm, result.element_type(), array.element_type()).map(|()| result.into())
}

/// A copy that ignores the species.
pub(super) fn duplicate(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<TypedArray>> {
    let (array, _) = validate(vm, this, args)?;
    Species::intrinsic(vm, array.element_type()).convert(vm, array)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed>
pub(super) fn to_reversed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let result = duplicate(vm, this, args)?;
    elements::reverse(vm, result);
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
pub(super) fn with(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let relative = args.get(0).to_i64(vm)?;
    let element = array.element_type().encode(vm, args.get(1))?;
    let len_now = array.length().unwrap_or(0);
    let index = usize::try_from(if relative < 0 { relative + len as i64 } else { relative }).ok();
    let index =
        index.filter(|&index| index < len_now).ok_or_else(|| vm.raise(message::INVALID_TYPED_ARRAY_INDEX, ()))?;
    let result = Species::intrinsic(vm, array.element_type()).allocate(vm, len)?;
    elements::copy(vm, result, 0, array, 0..len.min(len_now));
    (len_now..len).try_for_each(|lost| result.set_element(vm, lost, Value::UNDEFINED))?;
    result.store(vm, index, element);
    Ok(result.into())
}
