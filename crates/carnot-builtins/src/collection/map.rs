//! `Map`.

use super::{Methods, group_by};
use crate::prelude::*;

type Map = Methods<true>;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Map", 0, Map::construct),
    &[prototype(Intrinsic::MapPrototype), method("groupBy", 2, group_by::into_map), SPECIES],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Map),
    method("get", 1, get).leaf(Leaf::CollectionGet),
    method("set", 2, Map::insert).leaf(Leaf::CollectionInsert(Kind::Map)),
    method("has", 1, Map::has).leaf(Leaf::CollectionHas(Kind::Map)),
    method("delete", 1, Map::delete),
    method("clear", 0, Map::clear),
    method("entries", 0, |vm, this, args| Map::iterate(vm, this, args, IterationKind::Entries)),
    method("forEach", 1, Map::for_each),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    method("keys", 0, |vm, this, args| Map::iterate(vm, this, args, IterationKind::Keys)),
    getter("get size", Map::size).leaf(Leaf::CollectionSize(Kind::Map)),
    method("values", 0, |vm, this, args| Map::iterate(vm, this, args, IterationKind::Values)),
    to_string_tag("Map"),
    alias("", "entries").key(WellKnown::Iterator),
]);

/// <https://tc39.es/ecma262/#sec-map.prototype.get>
fn get(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    Ok(Map::this(vm, this, args)?.lookup(vm, args.get(0)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsert>
fn get_or_insert(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (map, key, value) = (Map::this(vm, this, args)?, args.get(0), args.get(1));
    map.lookup(vm, key).map_or_else(|| map.insert(vm, key, value).map(|()| value), Ok)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed>
fn get_or_insert_computed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (map, callback) = (Map::this(vm, this, args)?, args.get(1).require_callable(vm)?);
    let key = if args.get(0) == Value::double(-0.0) { Value::int(0) } else { args.get(0) };
    if let Some(value) = map.lookup(vm, key) {
        return Ok(value);
    }
    let value = vm.call(callback, Value::UNDEFINED, &[key])?;
    map.insert(vm, key, value).map(|()| value)
}
