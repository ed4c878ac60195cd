//! The globals of self-hosted code, which scripts can neither see nor change.

use crate::array::create::{define_element, species_create};
use crate::binary::typed_array;
use crate::prelude::*;
use crate::{disposable_stack, error};

pub(crate) static GLOBALS: Blueprint = Blueprint::object(&[
    computed("asyncIteratorSymbol", |vm| vm.symbol(WellKnown::AsyncIterator).into()),
    computed("iteratorSymbol", |vm| vm.symbol(WellKnown::Iterator).into()),
    intrinsic("Array", Intrinsic::Array),
    method("call", 2, |vm, _, args| vm.call(args.get(0), args.get(1), args.rest(2))).leaf(Leaf::DirectCall),
    method("defineElement", 3, define).leaf(Leaf::DefineElement),
    method("getMethod", 2, get_method),
    method("isArray", 1, |vm, _, args| args.get(0).is_array(vm).map(Value::from)).leaf(Leaf::ArrayIsArray),
    method("isConstructor", 1, |_, _, args| Ok(args.get(0).is_constructor().into())),
    method("lengthOf", 1, |vm, _, args| args.get(0).to_object(vm)?.length_of_array_like(vm).map(Value::from))
        .leaf(Leaf::LengthOf),
    method("speciesCreate", 2, create),
    method("suppress", 2, |vm, _, args| Ok(error::create_suppressed(vm, args.get(0), args.get(1)).into())),
    method("takeAsyncResources", 1, |vm, _, args| disposable_stack::take_async_resources(vm, args.get(0))),
    method("throwEmptyReduce", 0, |vm, _, _| Err(vm.raise(message::REDUCE_OF_EMPTY, "array"))),
    method("throwNotAFunction", 1, |vm, _, args| Err(vm.raise(message::NOT_A_FUNCTION, Quoted(args.get(0))))),
    method("toObject", 2, to_object).leaf(Leaf::ToObject),
    method("typedLengthOf", 2, typed_array::validated_length),
    method("typedSpeciesCreate", 2, typed_array::create::create_like),
])
.inheriting(None);

/// `toObject(value, methodName)`
fn to_object(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.get(0).is_nullish() {
        return Err(vm.raise(message::CALLED_ON_NULLISH, args.get(1)));
    }
    args.get(0).to_object(vm).map(Value::from)
}

/// `speciesCreate(original, length)`
fn create(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (original, length) = (args.get(0).to_object(vm)?, args.get(1).to_length(vm)?);
    species_create(vm, original, length).map(Value::from)
}

/// `defineElement(array, index, value)`
fn define(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (array, index) = (args.get(0).to_object(vm)?, args.get(1).to_length(vm)?);
    define_element(vm, array, index, args.get(2)).map(|()| Value::UNDEFINED)
}

/// `getMethod(value, key)`
fn get_method(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let key = args.get(1).to_property_key(vm)?;
    Ok(args.get(0).get_method(vm, key)?.unwrap_or(Value::UNDEFINED))
}
