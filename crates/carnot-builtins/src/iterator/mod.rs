//! `Iterator`, and the prototypes that all iterators inherit from.

mod combine;
mod consume;
pub(crate) mod helper;
mod sources;
mod transform;

use transform::Operation;

use crate::prelude::*;
use crate::promise;
use crate::promise::{Promise, Reaction, promise_of};

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Iterator", 0, construct),
    &[
        prototype(Intrinsic::IteratorPrototype),
        method("concat", 0, combine::concat),
        method("from", 1, from),
        method("zip", 1, combine::zip),
        method("zipKeyed", 1, combine::zip_keyed),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    getter("get constructor", |vm, _, _| Ok(vm.intrinsic(Intrinsic::Iterator).into())).setter(&Native::new(
        "set constructor",
        1,
        |vm, this, args| set_own(vm, this, Name::Constructor, args),
    )),
    method("chunks", 1, transform::chunks),
    method("drop", 1, |vm, this, args| transform::with_limit(vm, this, args, Operation::Drop)),
    method("every", 1, consume::every),
    method("filter", 1, |vm, this, args| transform::with_callback(vm, this, args, Operation::Filter)),
    method("find", 1, |vm, this, args| {
        Ok(consume::search(vm, this, args, Value::to_boolean)?.unwrap_or(Value::UNDEFINED))
    }),
    method("flatMap", 1, |vm, this, args| transform::with_callback(vm, this, args, Operation::FlatMap)),
    method("forEach", 1, |vm, this, args| consume::search(vm, this, args, |_| false).map(|_| Value::UNDEFINED)),
    method("includes", 1, consume::includes),
    method("map", 1, |vm, this, args| transform::with_callback(vm, this, args, Operation::Map)),
    method("reduce", 1, consume::reduce),
    method("some", 1, |vm, this, args| Ok(consume::search(vm, this, args, Value::to_boolean)?.is_some().into())),
    method("take", 1, |vm, this, args| transform::with_limit(vm, this, args, Operation::Take)),
    method("toArray", 0, consume::to_array),
    method("windows", 1, transform::windows),
    method("[Symbol.dispose]", 0, |vm, this, _| call_return(vm, this).map(|_| Value::UNDEFINED))
        .key(WellKnown::Dispose),
    method("[Symbol.iterator]", 0, return_this).key(WellKnown::Iterator),
    getter("get [Symbol.toStringTag]", |vm, _, _| Ok(vm.string("Iterator").into()))
        .key(WellKnown::ToStringTag)
        .setter(&SET_TAG),
]);

static SET_TAG: Native =
    Native::new("set [Symbol.toStringTag]", 1, |vm, this, args| set_own(vm, this, WellKnown::ToStringTag, args));

pub(crate) static ASYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    method("[Symbol.asyncDispose]", 0, async_dispose).key(WellKnown::AsyncDispose),
    method("[Symbol.asyncIterator]", 0, return_this).key(WellKnown::AsyncIterator),
]);

pub(crate) static WRAPPER_PROTOTYPE: Blueprint =
    Blueprint::object(&[method("next", 0, wrapped_next), method("return", 0, wrapped_return)])
        .inheriting(Some(Intrinsic::IteratorPrototype));

instance! {
    struct Wrapped { iterator: Object, next: Value }
}

/// <https://tc39.es/ecma262/#sec-iterator>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if require_new(vm, args)? == args.callee() {
        return Err(vm.raise(message::ITERATOR_IS_ABSTRACT, ()));
    }
    let prototype = instance_prototype(vm, args, Intrinsic::IteratorPrototype)?;
    Ok(vm.new_object_with_prototype(Some(prototype)).into())
}

/// <https://tc39.es/ecma262/#sec-iterator.from>
fn from(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if !args.get(0).is_string() {
        object_operand(vm, args.get(0), "Iterator", args)?;
    }
    let iterator = get_flattenable(vm, args.get(0))?;
    let (next, constructor) = (Field::new(iterator.get(vm, Name::Next)?), vm.intrinsic(Intrinsic::Iterator));
    if operations::ordinary_has_instance(vm, constructor.into(), iterator.into())? {
        return Ok(iterator.into());
    }
    let prototype = vm.intrinsic(Intrinsic::WrapForValidIteratorPrototype);
    Ok(vm.new_instance(Some(prototype), |base| Wrapped { base, iterator: Field::new(iterator), next }).into())
}

/// The iterator of <https://tc39.es/ecma262/#sec-getiteratorflattenable>
fn get_flattenable(vm: &mut Vm, value: Value) -> JsResult<Object> {
    let iterator =
        value.get_method(vm, WellKnown::Iterator)?.map_or(Ok(value), |method| vm.call(method, value, &[]))?;
    require_object(vm, iterator)
}

fn wrapped_next(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let wrapped = receiver::<Wrapped>(vm, this, "%WrapForValidIteratorPrototype%.next")?;
    vm.call(wrapped.next.get(), wrapped.iterator.get(), &[])
}

fn wrapped_return(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let wrapped = receiver::<Wrapped>(vm, this, "%WrapForValidIteratorPrototype%.return")?;
    Ok(call_return(vm, wrapped.iterator.get().into())?.unwrap_or_else(|| vm.iterator_result(Value::UNDEFINED, true)))
}

/// The result of the iterator's `return` method, if it has one.
fn call_return(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
    iterator.get_method(vm, Name::Return)?.map(|method| vm.call(method, iterator, &[])).transpose()
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose>
fn async_dispose(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    static DISCARD: Native = Native::new("", 1, |_, _, _| Ok(Value::UNDEFINED));
    promise_of(vm, |vm, promise| {
        let Some(result) = call_return(vm, this)? else { return promise::resolve(vm, promise, Ok(Value::UNDEFINED)) };
        let (result, on_fulfilled) = (Promise::of(vm, result)?, closure(vm, &DISCARD, []));
        result.subscribe(vm, Reaction { on_fulfilled, ..Reaction::forward_to(promise) });
        Ok(())
    })
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_own(vm: &mut Vm, this: Value, key: impl IntoKey, args: Args) -> JsResult<Value> {
    let (object, key) = (require_object(vm, this)?, key.into_key(vm));
    if object == vm.intrinsic(Intrinsic::IteratorPrototype) {
        return Err(vm.raise(message::READ_ONLY, (key, "object", object)));
    }
    if object.has_own_property(vm, key)? {
        object.set(vm, key, args.get(0))?;
    } else {
        object.create_data_property_or_throw(vm, key, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// `this` of a method of `Iterator.prototype`, and its checked arguments. A failed check closes the iterator.
fn validate<T>(
    vm: &mut Vm,
    this: Value,
    args: Args,
    check: impl FnOnce(&mut Vm) -> JsResult<T>,
) -> JsResult<(Object, T)> {
    let iterator = object_operand(vm, this, "Iterator.prototype", args)?;
    check(vm).map(|checked| (iterator, checked)).map_err(|throw| abort_iterator(vm, iterator, throw))
}

/// Throws unless the number is infinite or a safe integer, once truncated, and is not negative.
fn check_count(vm: &mut Vm, count: f64) -> JsResult<f64> {
    let is_valid = count == f64::INFINITY || (0.0..=Value::MAX_SAFE_INTEGER as f64).contains(&count.trunc());
    if is_valid { Ok(count.trunc()) } else { Err(vm.raise(message::COUNT_OUT_OF_RANGE, count)) }
}

/// Which of `choices` an option is. `undefined` stands for the first.
fn choose<T: Copy>(vm: &mut Vm, value: Value, option: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let text = value.as_string().map(|string| string.units(vm));
    let chosen = choices.iter().find(|&&(name, _)| value.is_undefined() || text.is_some_and(|text| text == *name));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| vm.raise(message::UNKNOWN_CHOICE, (Quoted(value), option)))
}
