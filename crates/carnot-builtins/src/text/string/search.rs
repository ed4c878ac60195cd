//! The methods that look for one string in another.

use super::{clamped, message, this_string};
use crate::prelude::*;
use crate::text::{find, regexp};

#[inline(always)]
fn operands<'a>(vm: &mut Vm, this: Value, args: Args, refuses_regexp: bool) -> JsResult<(Units<'a>, Units<'a>)> {
    let string = this_string(vm, this, args)?;
    if refuses_regexp && regexp::is_regexp(vm, args.get(0))? {
        return Err(vm.raise(message::REGEXP_AS_SEARCH, callee_name(args)));
    }
    let pattern = args.get(0).to_string(vm)?;
    Ok((string.units(vm), pattern.units(vm)))
}

fn position_or_minus_one(position: Option<usize>) -> Value {
    position.map_or(Value::int(-1), Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
pub(super) fn index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (text, pattern) = operands(vm, this, args, false)?;
    Ok(position_or_minus_one(find::index_of(text, pattern, clamped(vm, args.get(1), text.len())?)))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
pub(super) fn last_index_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (text, pattern) = operands(vm, this, args, false)?;
    let position = args.get(1).to_number(vm)?;
    Ok(position_or_minus_one(find::last_index_of(
        text,
        pattern,
        if position.is_nan() { usize::MAX } else { position as usize },
    )))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
pub(super) fn includes(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (text, pattern) = operands(vm, this, args, true)?;
    Ok(find::index_of(text, pattern, clamped(vm, args.get(1), text.len())?).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
pub(super) fn starts_with(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (text, pattern) = operands(vm, this, args, true)?;
    Ok(find::occurs_at(text, pattern, clamped(vm, args.get(1), text.len())?).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
pub(super) fn ends_with(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (text, pattern) = operands(vm, this, args, true)?;
    let end = args.get(1).defined().map_or(Ok(text.len()), |end| clamped(vm, end, text.len()))?;
    Ok(end.checked_sub(pattern.len()).is_some_and(|start| find::occurs_at(text, pattern, start)).into())
}
