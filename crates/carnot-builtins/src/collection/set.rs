//! `Set`.

use super::{Collection, Methods};
use crate::prelude::*;

type Set = Methods<false>;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Set", 0, Set::construct), &[prototype(Intrinsic::SetPrototype), SPECIES]);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Set),
    method("has", 1, Set::has).leaf(Leaf::CollectionHas(Kind::Set)),
    method("add", 1, Set::insert).leaf(Leaf::CollectionInsert(Kind::Set)),
    method("delete", 1, Set::delete),
    method("clear", 0, Set::clear),
    method("entries", 0, |vm, this, args| Set::iterate(vm, this, args, IterationKind::Entries)),
    method("forEach", 1, Set::for_each),
    getter("get size", Set::size).leaf(Leaf::CollectionSize(Kind::Set)),
    method("values", 0, |vm, this, args| Set::iterate(vm, this, args, IterationKind::Values)),
    alias("keys", "values"),
    method("union", 1, union),
    method("intersection", 1, intersection),
    method("difference", 1, difference),
    method("symmetricDifference", 1, symmetric_difference),
    method("isSubsetOf", 1, is_subset_of),
    method("isSupersetOf", 1, is_superset_of),
    method("isDisjointFrom", 1, is_disjoint_from),
    to_string_tag("Set"),
    alias("", "values").key(WellKnown::Iterator),
]);

/// <https://tc39.es/ecma262/#sec-set-records>
#[derive(Clone, Copy)]
struct SetLike {
    object: Object,
    size: usize,
    has: Value,
    keys: Value,
}

impl SetLike {
    /// <https://tc39.es/ecma262/#sec-getsetrecord>
    fn new(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let object = require_object(vm, value)?;
        let size = object.get(vm, "size")?.to_number(vm)?;
        if size.is_nan() || size.trunc() < 0.0 {
            return Err(vm.raise(if size.is_nan() { message::SIZE_IS_NAN } else { message::SIZE_IS_NEGATIVE }, size));
        }
        let has = object.get(vm, Name::Has)?.require_callable(vm)?;
        Ok(SetLike { object, size: size as usize, has, keys: object.get(vm, "keys")?.require_callable(vm)? })
    }

    fn has(self, vm: &mut Vm, value: Value) -> JsResult<bool> {
        Ok(vm.call(self.has, self.object, &[value])?.to_boolean())
    }

    fn keys(self, vm: &mut Vm) -> JsResult<Iteration> {
        Iteration::from_method(vm, self.object.into(), self.keys)
    }

    /// Whether, for every value of `set`, having it is `expected`.
    fn agrees_on_values(self, vm: &mut Vm, set: Collection, expected: bool) -> JsResult<Value> {
        for (value, _) in set.cursor() {
            if self.has(vm, value)? != expected {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }

    /// Whether, for every key of this, `set` having it is `expected`.
    fn agrees_on_keys(self, vm: &mut Vm, set: Collection, expected: bool) -> JsResult<Value> {
        let mut keys = self.keys(vm)?;
        while let Some(key) = keys.step(vm)? {
            if set.lookup(vm, key).is_some() != expected {
                return keys.close(vm).map(|()| Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    }
}

fn operands(vm: &mut Vm, this: Value, args: Args) -> JsResult<(Collection, SetLike)> {
    Ok((Set::this(vm, this, args)?, SetLike::new(vm, args.get(0))?))
}

fn new_set(vm: &mut Vm) -> Collection {
    let prototype = vm.intrinsic(Intrinsic::SetPrototype);
    KeyedCollection::new(vm, Kind::Set, prototype)
}

fn copy(vm: &mut Vm, set: Collection) -> Collection {
    let copy = new_set(vm);
    copy.copy_from(vm, set);
    copy
}

/// <https://tc39.es/ecma262/#sec-set.prototype.union>
fn union(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    let (keys, result) = (other.keys(vm)?, copy(vm, set));
    keys.for_each(vm, |vm, key| result.insert(vm, key, key)).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.intersection>
fn intersection(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let ((set, other), result) = (operands(vm, this, args)?, new_set(vm));
    if set.size() <= other.size {
        for (value, _) in set.cursor() {
            if other.has(vm, value)? {
                result.insert(vm, value, value)?;
            }
        }
    } else {
        other.keys(vm)?.for_each(vm, |vm, key| set.lookup(vm, key).map_or(Ok(()), |_| result.insert(vm, key, key)))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.difference>
fn difference(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    let result = copy(vm, set);
    if set.size() <= other.size {
        for (value, _) in result.cursor() {
            if other.has(vm, value)? {
                result.remove(vm, value);
            }
        }
    } else {
        let mut keys = other.keys(vm)?;
        while let Some(key) = keys.step(vm)? {
            result.remove(vm, key);
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference>
fn symmetric_difference(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    let (mut keys, result) = (other.keys(vm)?, copy(vm, set));
    while let Some(key) = keys.step(vm)? {
        match set.lookup(vm, key) {
            Some(_) => _ = result.remove(vm, key),
            None => result.insert(vm, key, key)?,
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issubsetof>
fn is_subset_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    if set.size() > other.size { Ok(Value::FALSE) } else { other.agrees_on_values(vm, set, true) }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issupersetof>
fn is_superset_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    if set.size() < other.size { Ok(Value::FALSE) } else { other.agrees_on_keys(vm, set, true) }
}

/// <https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom>
fn is_disjoint_from(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, this, args)?;
    if set.size() <= other.size { other.agrees_on_values(vm, set, false) } else { other.agrees_on_keys(vm, set, false) }
}
