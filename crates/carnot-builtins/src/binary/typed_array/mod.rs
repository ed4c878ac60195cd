//! `%TypedArray%` and its prototype, which all twelve kinds of typed array share.

mod callbacks;
mod copy;
pub(crate) mod create;
mod elements;
mod join;
pub(crate) mod kinds;
mod mutate;
mod search;
mod sort;
mod text;

use super::detached;
use crate::array::iterator;
use crate::prelude::*;

const OWNER: &str = "%TypedArray%";

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("TypedArray", 0, |vm, _, _| Err(vm.raise(message::TYPED_ARRAY_IS_ABSTRACT, ()))),
    &[prototype(Intrinsic::TypedArrayPrototype), method("of", 0, create::of), method("from", 1, create::from), SPECIES],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::TypedArray),
    getter("get buffer", |vm, this, _| Ok(require_typed(vm, this)?.buffer().into())),
    getter("get byteLength", |vm, this, _| Ok(require_typed(vm, this)?.bytes(vm).len().into())),
    getter("get byteOffset", byte_offset),
    getter("get length", |vm, this, _| Ok(require_typed(vm, this)?.length().unwrap_or(0).into()))
        .leaf(Leaf::TypedArrayLength),
    method("at", 1, search::at),
    method("copyWithin", 2, mutate::copy_within),
    method("entries", 0, |vm, this, args| iterate(vm, this, args, IterationKind::Entries)),
    self_hosted("every", callbacks::EVERY),
    method("fill", 1, mutate::fill),
    self_hosted("filter", callbacks::FILTER),
    self_hosted("find", callbacks::FIND),
    self_hosted("findIndex", callbacks::FIND_INDEX),
    self_hosted("findLast", callbacks::FIND_LAST),
    self_hosted("findLastIndex", callbacks::FIND_LAST_INDEX),
    self_hosted("forEach", callbacks::FOR_EACH),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("join", 1, join::join),
    method("keys", 0, |vm, this, args| iterate(vm, this, args, IterationKind::Keys)),
    method("lastIndexOf", 1, search::last_index_of),
    self_hosted("map", callbacks::MAP),
    self_hosted("reduce", callbacks::REDUCE),
    self_hosted("reduceRight", callbacks::REDUCE_RIGHT),
    method("reverse", 0, mutate::reverse),
    method("set", 1, mutate::set),
    method("slice", 2, copy::slice),
    self_hosted("some", callbacks::SOME),
    method("sort", 1, sort::sort),
    method("subarray", 2, copy::subarray),
    method("toLocaleString", 0, join::to_locale_string),
    method("toReversed", 0, copy::to_reversed),
    method("toSorted", 1, sort::to_sorted),
    intrinsic("toString", Intrinsic::ArrayToString),
    method("values", 0, |vm, this, args| iterate(vm, this, args, IterationKind::Values)),
    method("with", 2, copy::with),
    alias("", "values").key(WellKnown::Iterator),
    getter("get [Symbol.toStringTag]", kind_name).key(WellKnown::ToStringTag),
]);

#[inline]
fn require_typed(vm: &mut Vm, value: Value) -> JsResult<Gc<TypedArray>> {
    value.downcast().ok_or_else(|| vm.raise(message::NOT_A_TYPED_ARRAY, ()))
}

/// The length of an array that must be in bounds.
#[inline]
fn current_length(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> JsResult<usize> {
    array.length().ok_or_else(|| detached(vm, args, OWNER))
}

/// <https://tc39.es/ecma262/#sec-validatetypedarray>
#[inline]
fn validate(vm: &mut Vm, value: Value, args: Args) -> JsResult<(Gc<TypedArray>, usize)> {
    let array = require_typed(vm, value)?;
    Ok((array, current_length(vm, array, args)?))
}

/// `typedLengthOf(array, methodName)`, which validates the array for self-hosted code.
pub(crate) fn validated_length(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_typed(vm, args.get(0))?.length().map(Value::from).ok_or_else(|| vm.raise(message::DETACHED, args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset>
fn byte_offset(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let array = require_typed(vm, this)?;
    Ok(array.length().map_or(0, |_| array.byte_offset()).into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%>
fn kind_name(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(this.downcast::<TypedArray>().map_or(Value::UNDEFINED, |array| vm.string(array.element_type().name()).into()))
}

fn iterate(vm: &mut Vm, this: Value, args: Args, kind: IterationKind) -> JsResult<Value> {
    let (array, _) = validate(vm, this, args)?;
    Ok(iterator::create(vm, array.object(), kind).into())
}
