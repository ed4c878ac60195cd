//! The methods that give a part of a string.

use super::{clamped, this_string};
use crate::prelude::*;

/// The characters, and the position in the first argument, which may be out of bounds.
#[inline(always)]
fn positioned<'a>(vm: &mut Vm, this: Value, args: Args) -> JsResult<(Units<'a>, i64)> {
    let (string, position) = (this_string(vm, this, args)?, args.get(0).to_i64(vm)?);
    Ok((string.units(vm), position))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
pub(super) fn at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (units, position) = positioned(vm, this, args)?;
    let index = if position < 0 { position + units.len() as i64 } else { position };
    Ok(units.get(narrow(index as u64)).map_or(Value::UNDEFINED, |unit| vm.character(unit).into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
pub(super) fn char_at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (units, position) = positioned(vm, this, args)?;
    Ok(units.get(narrow(position as u64)).map_or(vm.empty_string(), |unit| vm.character(unit)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
pub(super) fn char_code_at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (units, position) = positioned(vm, this, args)?;
    Ok(units.get(narrow(position as u64)).map_or(Value::NAN, Value::from))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
pub(super) fn code_point_at(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (units, position) = positioned(vm, this, args)?;
    Ok(units.code_point_at(narrow(position as u64)).map_or(Value::UNDEFINED, |(code_point, _)| code_point.into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
pub(super) fn slice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let (start, end) = (
        args.get(0).to_relative_index(vm, string.len() as u64)?,
        args.get(1).to_relative_end(vm, string.len() as u64)?,
    );
    Ok(string.substring(vm, start as usize..end.max(start) as usize).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
pub(super) fn substring(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let start = clamped(vm, args.get(0), string.len())?;
    let end = args.get(1).defined().map_or(Ok(string.len()), |end| clamped(vm, end, string.len()))?;
    Ok(string.substring(vm, start.min(end)..start.max(end)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
pub(super) fn substr(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let start = args.get(0).to_relative_index(vm, string.len() as u64)? as usize;
    let length =
        args.get(1).defined().map_or(Ok(string.len() - start), |length| clamped(vm, length, string.len() - start))?;
    Ok(string.substring(vm, start..start + length).into())
}

/// <https://tc39.es/ecma262/#sec-trimstring>
pub(super) fn trim(vm: &mut Vm, this: Value, args: Args, start: bool, end: bool) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let rest = if start { string.units(vm).trim_start() } else { string.units(vm) };
    let (first, length) = (string.len() - rest.len(), if end { rest.trim_end().len() } else { rest.len() });
    Ok(string.substring(vm, first..first + length).into())
}
