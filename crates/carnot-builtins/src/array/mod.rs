//! `Array` and `Array.prototype`.

mod callbacks;
mod copy;
pub(crate) mod create;
pub(crate) mod iterator;
pub(crate) mod join;
pub(crate) mod merge_sort;
mod mutate;
mod search;
mod sort;

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Array", 1, create::construct).leaf(Leaf::ArrayConstructor),
    &[
        prototype(Intrinsic::ArrayPrototype),
        method("isArray", 1, |vm, _, args| args.get(0).is_array(vm).map(Value::from)).leaf(Leaf::ArrayIsArray),
        method("from", 1, create::from),
        self_hosted("fromAsync", callbacks::FROM_ASYNC),
        method("of", 0, create::of),
        SPECIES,
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Array),
    method("at", 1, search::at),
    method("concat", 1, copy::concat),
    method("copyWithin", 2, mutate::copy_within),
    method("entries", 0, |vm, this, _| iterate(vm, this, IterationKind::Entries)),
    self_hosted("every", callbacks::EVERY),
    method("fill", 1, mutate::fill),
    self_hosted("filter", callbacks::FILTER),
    self_hosted("find", callbacks::FIND),
    self_hosted("findIndex", callbacks::FIND_INDEX),
    self_hosted("findLast", callbacks::FIND_LAST),
    self_hosted("findLastIndex", callbacks::FIND_LAST_INDEX),
    method("flat", 0, copy::flat),
    self_hosted("flatMap", callbacks::FLAT_MAP),
    self_hosted("forEach", callbacks::FOR_EACH),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("join", 1, join::join),
    method("keys", 0, |vm, this, _| iterate(vm, this, IterationKind::Keys)),
    method("lastIndexOf", 1, search::last_index_of),
    self_hosted("map", callbacks::MAP),
    method("pop", 0, mutate::pop).leaf(Leaf::ArrayPop),
    method("push", 1, mutate::push).leaf(Leaf::ArrayPush),
    self_hosted("reduce", callbacks::REDUCE),
    self_hosted("reduceRight", callbacks::REDUCE_RIGHT),
    method("reverse", 0, mutate::reverse),
    method("shift", 0, mutate::shift),
    method("slice", 2, copy::slice),
    self_hosted("some", callbacks::SOME),
    method("sort", 1, sort::sort),
    method("splice", 2, mutate::splice),
    method("toLocaleString", 0, join::to_locale_string),
    method("toReversed", 0, copy::to_reversed),
    method("toSorted", 1, sort::to_sorted),
    method("toSpliced", 2, copy::to_spliced),
    intrinsic("toString", Intrinsic::ArrayToString),
    method("unshift", 1, mutate::unshift),
    intrinsic("values", Intrinsic::ArrayValues),
    method("with", 2, copy::with),
    intrinsic("", Intrinsic::ArrayValues).key(WellKnown::Iterator),
    intrinsic("", Intrinsic::ArrayUnscopables).key(WellKnown::Unscopables).attributes(Attributes::CONFIGURABLE),
])
.with_body(Body::Array);

pub(crate) static TO_STRING: Blueprint = Blueprint::function(Native::new("toString", 0, join::to_string), &[]);

pub(crate) static VALUES: Blueprint =
    Blueprint::function(Native::new("values", 0, |vm, this, _| iterate(vm, this, IterationKind::Values)), &[]);

pub(crate) static UNSCOPABLES: Blueprint = Blueprint::object(&[
    unscopable("at"),
    unscopable("copyWithin"),
    unscopable("entries"),
    unscopable("fill"),
    unscopable("find"),
    unscopable("findIndex"),
    unscopable("findLast"),
    unscopable("findLastIndex"),
    unscopable("flat"),
    unscopable("flatMap"),
    unscopable("includes"),
    unscopable("keys"),
    unscopable("toReversed"),
    unscopable("toSorted"),
    unscopable("toSpliced"),
    unscopable("values"),
])
.inheriting(None);

const fn unscopable(name: &'static str) -> Builtin {
    computed(name, |_| Value::TRUE).attributes(Attributes::DEFAULT)
}

fn iterate(vm: &mut Vm, this: Value, kind: IterationKind) -> JsResult<Value> {
    let object = this.to_object(vm)?;
    Ok(iterator::create(vm, object, kind).into())
}

/// `this` as an object, and its length.
#[inline]
fn array_like(vm: &mut Vm, this: Value, method: &str) -> JsResult<(Object, u64)> {
    if this.is_nullish() {
        return Err(vm.raise(message::ARRAY_METHOD_ON_NULLISH, method));
    }
    let object = this.to_object(vm)?;
    Ok((object, object.length_of_array_like(vm)?))
}

/// The array, if it is plain and still has the length that was read before arguments were converted.
#[inline]
fn as_plain(vm: &Vm, object: Object, len: u64) -> Option<Gc<Array>> {
    object.downcast::<Array>().filter(|array| array.is_plain(vm) && array.len() as u64 == len)
}

/// HasProperty and then Get, as one turn of a loop.
#[inline]
fn find_index(vm: &mut Vm, object: Object, index: u64) -> JsResult<Option<Value>> {
    vm.poll_interrupt()?;
    match object.own_array().and_then(|array| array.get_dense(narrow(index))) {
        Some(value) => Ok(Some(value)),
        None => object.has_property(vm, index)?.then(|| object.get(vm, index)).transpose(),
    }
}

fn set_length(vm: &mut Vm, object: Object, len: u64) -> JsResult<()> {
    if as_plain(vm, object, len).is_some() { Ok(()) } else { object.set(vm, Name::Length, len) }
}

/// Throws if no array-like can be this long.
fn check_length(vm: &mut Vm, len: u64) -> JsResult<u64> {
    if len <= Value::MAX_SAFE_INTEGER { Ok(len) } else { Err(vm.raise(message::LENGTH_PAST_SAFE_INTEGER, ())) }
}

/// The elements that the arguments of `splice` or `toSpliced` remove.
fn spliced_range(vm: &mut Vm, args: Args, len: u64) -> JsResult<std::ops::Range<u64>> {
    let start = args.get(0).to_relative_index(vm, len)?;
    let count = match args.len() {
        0 => 0,
        1 => len - start,
        _ => args.get(1).to_length(vm)?.min(len - start),
    };
    Ok(start..start + count)
}
