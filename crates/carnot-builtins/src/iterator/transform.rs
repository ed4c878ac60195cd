//! The methods of `Iterator.prototype` that give a lazy iterator, and how each kind of helper advances.

use super::helper::Helper;
use super::sources::Sources;
use super::{check_count, choose, combine, get_flattenable, validate};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// The argument is a callback, as for the next two.
    Map,
    Filter,
    FlatMap,
    /// The argument is a count, as for the next two.
    Take,
    Drop,
    Chunks,
    /// The argument is the size, and the memory the values that the next window shares with the last.
    Windows,
    PartialWindows,
    /// The argument lists each iterable and its method.
    Concat,
    /// The argument lists the padding. The memory lists the keys, unless the results are arrays.
    ZipShortest,
    ZipLongest,
    ZipStrict,
}

word_enum!(Operation {
    Map,
    Filter,
    FlatMap,
    Take,
    Drop,
    Chunks,
    Windows,
    PartialWindows,
    Concat,
    ZipShortest,
    ZipLongest,
    ZipStrict
});

pub(super) fn advance(vm: &mut Vm, helper: Gc<Helper>) -> JsResult<Option<Value>> {
    let (sources, count) = (helper.sources(), helper.argument.get().as_number().unwrap_or(0.0) as u64);
    match helper.operation.get() {
        Operation::Map => sources.step(vm, 0)?.map(|value| call_back(vm, helper, value)).transpose(),
        Operation::Filter => next_filtered(vm, helper),
        Operation::FlatMap => next_flattened(vm, helper),
        Operation::Take => {
            if helper.next_index(vm) < count {
                sources.step(vm, 0)
            } else {
                Ok(None)
            }
        }
        Operation::Drop => {
            while helper.next_index(vm) < count && sources.skip(vm, 0)? {}
            sources.step(vm, 0)
        }
        Operation::Chunks => next_chunk(vm, sources, count as usize),
        Operation::Windows | Operation::PartialWindows => next_window(vm, helper, count as usize),
        Operation::Concat => combine::next_concatenated(vm, helper),
        Operation::ZipShortest | Operation::ZipLongest | Operation::ZipStrict => combine::next_zipped(vm, helper),
    }
}

fn start(vm: &mut Vm, operation: Operation, iterator: Object, argument: Value) -> JsResult<Value> {
    let sources = Sources::new(vm);
    sources.add(vm, iterator)?;
    Ok(Helper::create(vm, operation, sources, argument, Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.map>
pub(super) fn with_callback(vm: &mut Vm, this: Value, args: Args, operation: Operation) -> JsResult<Value> {
    let (iterator, callback) = validate(vm, this, args, |vm| args.get(0).require_callable(vm))?;
    start(vm, operation, iterator, callback)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.take>
pub(super) fn with_limit(vm: &mut Vm, this: Value, args: Args, operation: Operation) -> JsResult<Value> {
    let (iterator, limit) =
        validate(vm, this, args, |vm| args.get(0).to_number(vm).and_then(|limit| check_count(vm, limit)))?;
    start(vm, operation, iterator, limit.into())
}

/// <https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.chunks>
pub(super) fn chunks(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (iterator, ()) = validate(vm, this, args, |vm| check_size(vm, args.get(0)))?;
    start(vm, Operation::Chunks, iterator, args.get(0))
}

/// <https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.windows>
pub(super) fn windows(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let choices = [("only-full", Operation::Windows), ("allow-partial", Operation::PartialWindows)];
    let (iterator, operation) = validate(vm, this, args, |vm| {
        check_size(vm, args.get(0))?;
        choose(vm, args.get(1), "undersized", &choices)
    })?;
    start(vm, operation, iterator, args.get(0))
}

fn check_size(vm: &mut Vm, size: Value) -> JsResult<()> {
    match size.as_number().filter(|size| size.fract() == 0.0) {
        Some(number) if (1.0..=u32::MAX.into()).contains(&number) => Ok(()),
        Some(_) => Err(vm.raise(message::COUNT_OUT_OF_RANGE, size)),
        None => Err(vm.raise(message::NOT_AN_INTEGRAL_NUMBER, size)),
    }
}

fn call_back(vm: &mut Vm, helper: Gc<Helper>, value: Value) -> JsResult<Value> {
    let index = helper.next_index(vm);
    vm.call(helper.argument.get(), Value::UNDEFINED, &[value, index.into()])
}

fn next_filtered(vm: &mut Vm, helper: Gc<Helper>) -> JsResult<Option<Value>> {
    while let Some(value) = helper.sources().step(vm, 0)? {
        if call_back(vm, helper, value)?.to_boolean() {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

fn next_flattened(vm: &mut Vm, helper: Gc<Helper>) -> JsResult<Option<Value>> {
    let sources = helper.sources();
    loop {
        if sources.len() > 1
            && let Some(value) = sources.step(vm, 1)?
        {
            return Ok(Some(value));
        }
        sources.truncate(1);
        let Some(value) = sources.step(vm, 0)? else { return Ok(None) };
        let mapped = call_back(vm, helper, value)?;
        require_object(vm, mapped)?;
        get_flattenable(vm, mapped).and_then(|inner| sources.add(vm, inner))?;
    }
}

fn fill(vm: &mut Vm, sources: Sources, array: Gc<Array>, size: usize) -> JsResult<()> {
    while array.len() < size
        && let Some(value) = sources.step(vm, 0)?
    {
        array.push(vm, value)?;
    }
    Ok(())
}

fn next_chunk(vm: &mut Vm, sources: Sources, size: usize) -> JsResult<Option<Value>> {
    let chunk = Array::new(vm);
    fill(vm, sources, chunk, size)?;
    Ok((!chunk.is_empty()).then_some(chunk.into()))
}

fn next_window(vm: &mut Vm, helper: Gc<Helper>, size: usize) -> JsResult<Option<Value>> {
    let shared = helper.memory.get().downcast::<Array>();
    let window = shared.unwrap_or_else(|| Array::new(vm));
    fill(vm, helper.sources(), window, size)?;
    if window.len() < size {
        let is_allowed = helper.operation.get() == Operation::PartialWindows && shared.is_none() && !window.is_empty();
        return Ok(is_allowed.then_some(window.into()));
    }
    let next = Array::with_capacity(vm, size);
    next.extend_from(vm, window, 1..size)?;
    helper.memory.set(vm, next.into());
    Ok(Some(window.into()))
}
