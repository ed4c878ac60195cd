//! The methods that change the elements.

use super::super::relative_range;
use super::elements::{self, chunks_mut, to_bytes, with_size};
use super::{current_length, require_typed, validate};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
pub(super) fn copy_within(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let to = args.get(0).to_relative_index(vm, len as u64)? as usize;
    let from = relative_range(vm, args.get(1), args.get(2), len)?;
    let count = from.len().min(len - to);
    if count > 0 {
        let count = count.min(current_length(vm, array, args)?.saturating_sub(to.max(from.start)));
        elements::copy(vm, array, to, array, from.start..from.start + count);
    }
    Ok(this)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
pub(super) fn fill(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let element = array.element_type().encode(vm, args.get(0))?;
    let range = relative_range(vm, args.get(1), args.get(2), len)?;
    let range = elements::clamp(range, current_length(vm, array, args)?);
    with_size!(array.element_type(), |SIZE| chunks_mut::<SIZE>(vm, array)[range].fill(to_bytes(element)));
    Ok(this)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse>
pub(super) fn reverse(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, _) = validate(vm, this, args)?;
    elements::reverse(vm, array);
    Ok(this)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
pub(super) fn set(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let target = require_typed(vm, this)?;
    let offset =
        u64::try_from(args.get(1).to_i64(vm)?).map(narrow).map_err(|_| vm.raise(message::OFFSET_OUT_OF_BOUNDS, ()))?;
    let target_len = current_length(vm, target, args)?;
    let require_fit = |vm: &mut Vm, len: usize| {
        if offset + len <= target_len { Ok(()) } else { Err(vm.raise(message::OFFSET_OUT_OF_BOUNDS, ())) }
    };
    if let Some(source) = args.get(0).downcast::<TypedArray>() {
        let len = current_length(vm, source, args)?;
        require_fit(vm, len)?;
        elements::require_same_content(vm, target.element_type(), source.element_type())?;
        elements::copy(vm, target, offset, source, 0..len);
    } else {
        let source = args.get(0).to_object(vm)?;
        let len = narrow(source.length_of_array_like(vm)?);
        require_fit(vm, len)?;
        elements::copy_array_like(vm, target, offset, source, len)?;
    }
    Ok(Value::UNDEFINED)
}
