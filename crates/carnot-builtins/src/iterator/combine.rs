//! `Iterator.concat`, `zip` and `zipKeyed`.

use super::helper::Helper;
use super::sources::Sources;
use super::transform::Operation;
use super::{choose, get_flattenable};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-iterator.concat>
pub(super) fn concat(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (iterables, sources) = (List::<Value>::new(vm), Sources::new(vm));
    for &iterable in args.as_slice() {
        object_operand(vm, iterable, "Iterator", args)?;
        let method =
            iterable.get_method(vm, WellKnown::Iterator)?.ok_or_else(|| vm.raise(message::NOT_ITERABLE, iterable))?;
        [iterable, method].into_iter().for_each(|word| iterables.push(vm, word));
    }
    Ok(Helper::create(vm, Operation::Concat, sources, iterables.into(), Value::UNDEFINED))
}

fn argument_list(helper: Gc<Helper>) -> Gc<List> {
    helper.argument.get().downcast().expect("these operations take a list")
}

pub(super) fn next_concatenated(vm: &mut Vm, helper: Gc<Helper>) -> JsResult<Option<Value>> {
    let (sources, iterables) = (helper.sources(), argument_list(helper));
    loop {
        if sources.len() > 0
            && let Some(value) = sources.step(vm, 0)?
        {
            return Ok(Some(value));
        }
        sources.truncate(0);
        let Some(&[iterable, method]) = iterables.as_slice().as_chunks().0.get(helper.next_index(vm) as usize) else {
            return Ok(None);
        };
        let iterator = vm.call(method, iterable, &[])?;
        require_object(vm, iterator).and_then(|iterator| sources.add(vm, iterator))?;
    }
}

/// The iterables, the mode and the padding.
fn zip_arguments(vm: &mut Vm, args: Args) -> JsResult<(Object, Operation, Option<Object>)> {
    let iterables = object_operand(vm, args.get(0), "Iterator", args)?;
    let Some(options) = args.get(1).defined() else { return Ok((iterables, Operation::ZipShortest, None)) };
    let modes =
        [("shortest", Operation::ZipShortest), ("longest", Operation::ZipLongest), ("strict", Operation::ZipStrict)];
    let mode = require_object(vm, options)?.get(vm, "mode").and_then(|mode| choose(vm, mode, "mode", &modes))?;
    let padding = if mode == Operation::ZipLongest { options.get(vm, "padding")?.defined() } else { None };
    Ok((iterables, mode, padding.map(|padding| require_object(vm, padding)).transpose()?))
}

fn add_source(vm: &mut Vm, sources: Sources, iterable: Value) -> JsResult<()> {
    require_object(vm, iterable)?;
    get_flattenable(vm, iterable).and_then(|iterator| sources.add(vm, iterator))
}

/// <https://tc39.es/proposal-joint-iteration/#sec-iterator.zip>
pub(super) fn zip(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (iterables, mode, padding) = zip_arguments(vm, args)?;
    let (sources, fillers) = (Sources::new(vm), List::new(vm));
    let opened = Iteration::open(vm, iterables.into())?.for_each(vm, |vm, iterable| {
        let added = add_source(vm, sources, iterable);
        sources.close_on_error(vm, added)
    });
    let padded =
        opened.and_then(|()| padding.map_or(Ok(()), |padding| take_padding(vm, padding, fillers, sources.len())));
    sources.close_on_error(vm, padded)?;
    Ok(Helper::create(vm, mode, sources, fillers.into(), Value::UNDEFINED))
}

fn take_padding(vm: &mut Vm, padding: Object, fillers: Gc<List>, count: usize) -> JsResult<()> {
    let mut iteration = Iteration::open(vm, padding.into())?;
    while fillers.len() < count {
        let Some(filler) = iteration.step(vm)? else { return Ok(()) };
        fillers.push(vm, filler);
    }
    iteration.close(vm)
}

/// <https://tc39.es/proposal-joint-iteration/#sec-iterator.zipkeyed>
pub(super) fn zip_keyed(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (iterables, mode, padding) = zip_arguments(vm, args)?;
    let (sources, keys, fillers) = (Sources::new(vm), List::<Value>::new(vm), List::<Value>::new(vm));
    let opened = iterables.for_each_enumerable(vm, Enumerate::StringsAndSymbols, |vm, key, iterable| {
        let Some(iterable) = iterable.defined() else { return Ok(()) };
        keys.push(vm, key.raw());
        add_source(vm, sources, iterable)
    });
    sources.close_on_error(vm, opened)?;
    for (key, padding) in keys.iter().filter_map(|key| Some((PropertyKey::from_raw(key), padding?))) {
        let filler = padding.get(vm, key);
        sources.close_on_error(vm, filler).map(|filler| fillers.push(vm, filler))?;
    }
    Ok(Helper::create(vm, mode, sources, fillers.into(), keys.into()))
}

/// <https://tc39.es/proposal-joint-iteration/#sec-IteratorZip>
pub(super) fn next_zipped(vm: &mut Vm, helper: Gc<Helper>) -> JsResult<Option<Value>> {
    let (sources, fillers) = (helper.sources(), argument_list(helper));
    let values = Array::with_capacity(vm, sources.len());
    for index in 0..sources.len() {
        let value = match (sources.step(vm, index)?, helper.operation.get()) {
            (Some(value), _) => value,
            (None, Operation::ZipLongest) => fillers.as_slice().get(index).copied().unwrap_or(Value::UNDEFINED),
            (None, Operation::ZipStrict) => return require_common_end(vm, sources, index).map(|()| None),
            (None, _) => return Ok(None),
        };
        values.push(vm, value)?;
    }
    if !sources.any_is_open() {
        return Ok(None);
    }
    let Some(keys) = helper.memory.get().downcast::<List>() else { return Ok(Some(values.into())) };
    let object = vm.new_object_with_prototype(None);
    for (key, value) in keys.iter().zip((0..).map_while(|index| values.get_dense(index))) {
        object.create_data_property_or_throw(vm, PropertyKey::from_raw(key), value)?;
    }
    Ok(Some(object.into()))
}

fn require_common_end(vm: &mut Vm, sources: Sources, first_ended: usize) -> JsResult<()> {
    for index in 1..sources.len() {
        if first_ended > 0 || sources.skip(vm, index)? {
            return Err(vm.raise(message::ZIP_LENGTHS_DIFFER, ()));
        }
    }
    Ok(())
}
