//! The methods of `Iterator.prototype` that run the iterator at once.

use super::{check_count, validate};
use crate::prelude::*;

fn with_callback(vm: &mut Vm, this: Value, args: Args) -> JsResult<(Iteration, Value)> {
    let (iterator, callback) = validate(vm, this, args, |vm| args.get(0).require_callable(vm))?;
    Ok((Iteration::direct(vm, iterator)?, callback))
}

/// The first value that `matches` accepts, given its index too. The iterator is closed unless it ends.
fn find(
    vm: &mut Vm,
    mut iteration: Iteration,
    mut matches: impl FnMut(&mut Vm, Value, u64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0;
    while let Some(value) = iteration.step(vm)? {
        if matches(vm, value, index).map_err(|throw| iteration.abort(vm, throw))? {
            return iteration.close(vm).map(|()| Some(value));
        }
        index += 1;
    }
    Ok(None)
}

/// The first value for which the callback gives a result that `stops` accepts.
pub(super) fn search(vm: &mut Vm, this: Value, args: Args, stops: fn(Value) -> bool) -> JsResult<Option<Value>> {
    let (iteration, callback) = with_callback(vm, this, args)?;
    find(vm, iteration, |vm, value, index| vm.call(callback, Value::UNDEFINED, &[value, index.into()]).map(stops))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.every>
pub(super) fn every(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    Ok(search(vm, this, args, |result| !result.to_boolean())?.is_none().into())
}

/// <https://tc39.es/proposal-iterator-includes/>
pub(super) fn includes(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (iterator, skipped) = validate(vm, this, args, |vm| {
        let count = args.get(1).defined().map_or(Some(0.0), Value::as_number).filter(|&count| count.trunc() == count);
        let count = count.ok_or_else(|| vm.raise(message::NOT_AN_INTEGRAL_NUMBER, args.get(1)))?;
        check_count(vm, count)
    })?;
    let iteration = Iteration::direct(vm, iterator)?;
    let found =
        find(vm, iteration, |vm, value, index| Ok(index >= skipped as u64 && value.same_value_zero(vm, args.get(0))))?;
    Ok(found.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.reduce>
pub(super) fn reduce(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let ((iteration, callback), mut accumulator) = (with_callback(vm, this, args)?, args.as_slice().get(1).copied());
    find(vm, iteration, |vm, value, index| {
        let next =
            accumulator.map_or(Ok(value), |so_far| vm.call(callback, Value::UNDEFINED, &[so_far, value, index.into()]));
        accumulator = Some(next?);
        Ok(false)
    })?;
    accumulator.ok_or_else(|| vm.raise(message::REDUCE_OF_EMPTY, "iterator"))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.toarray>
pub(super) fn to_array(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (iterator, array) = (object_operand(vm, this, "Iterator.prototype", args)?, Array::new(vm));
    Iteration::direct(vm, iterator)?.for_each(vm, |vm, value| array.push(vm, value)).map(|()| array.into())
}
