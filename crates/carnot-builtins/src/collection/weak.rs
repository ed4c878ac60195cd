//! `WeakMap` and `WeakSet`.

use super::fill;
use crate::prelude::*;

type WeakMap = Methods<true>;
type WeakSet = Methods<false>;

pub(crate) static MAP: Blueprint = Blueprint::function(
    Native::constructor("WeakMap", 0, WeakMap::construct),
    &[prototype(Intrinsic::WeakMapPrototype)],
);

pub(crate) static MAP_PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::WeakMap),
    method("delete", 1, WeakMap::delete),
    method("get", 1, get),
    method("set", 2, WeakMap::insert),
    method("has", 1, WeakMap::has),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    to_string_tag("WeakMap"),
]);

pub(crate) static SET: Blueprint = Blueprint::function(
    Native::constructor("WeakSet", 0, WeakSet::construct),
    &[prototype(Intrinsic::WeakSetPrototype)],
);

pub(crate) static SET_PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::WeakSet),
    method("delete", 1, WeakSet::delete),
    method("has", 1, WeakSet::has),
    method("add", 1, WeakSet::insert),
    to_string_tag("WeakSet"),
]);

instance! {
    struct WeakCollection { table: Gc<Table>, is_map: bool }
}

/// <https://tc39.es/ecma262/#sec-canbeheldweakly>
pub(crate) fn can_be_held_weakly(value: Value) -> bool {
    value.is_object() || value.downcast::<Symbol>().is_some_and(|symbol| !symbol.is_registered())
}

impl WeakCollection {
    fn lookup(&self, key: Value) -> Option<Value> {
        Some(self.table.get().find_identical(key)?.value.get())
    }

    fn check_key(&self, vm: &mut Vm, key: Value) -> JsResult<Value> {
        let error = if self.is_map.get() { message::BAD_WEAK_MAP_KEY } else { message::BAD_WEAK_SET_VALUE };
        if can_be_held_weakly(key) { Ok(key) } else { Err(vm.raise(error, key)) }
    }
}

struct Methods<const IS_MAP: bool>;

impl<const IS_MAP: bool> Methods<IS_MAP> {
    fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
        let prototype = if IS_MAP { Intrinsic::WeakMapPrototype } else { Intrinsic::WeakSetPrototype };
        let prototype = constructed_prototype(vm, args, prototype)?;
        let (table, is_map) = (Field::new(WeakTable::create(vm)), Field::new(IS_MAP));
        let collection = vm.new_instance(Some(prototype), |base| WeakCollection { base, table, is_map });
        fill(vm, collection.object(), args.get(0), IS_MAP)
    }

    #[inline]
    fn this(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<WeakCollection>> {
        let collection = this.downcast::<WeakCollection>().filter(|collection| collection.is_map.get() == IS_MAP);
        collection.ok_or_else(|| incompatible_receiver(vm, this, args, if IS_MAP { "WeakMap" } else { "WeakSet" }))
    }

    fn has(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.lookup(args.get(0)).is_some().into())
    }

    fn delete(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.table.get().remove_identical(args.get(0)).into())
    }

    fn insert(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        let collection = Self::this(vm, this, args)?;
        let key = collection.check_key(vm, args.get(0))?;
        put_identical(vm, &collection.table, key, if IS_MAP { args.get(1) } else { Value::TRUE }).map(|()| this)
    }
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.get>
fn get(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    Ok(WeakMap::this(vm, this, args)?.lookup(args.get(0)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsert>
fn get_or_insert(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let map = WeakMap::this(vm, this, args)?;
    let (key, value) = (map.check_key(vm, args.get(0))?, args.get(1));
    map.lookup(key).map_or_else(|| put_identical(vm, &map.table, key, value).map(|()| value), Ok)
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsertcomputed>
fn get_or_insert_computed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let map = WeakMap::this(vm, this, args)?;
    let (key, callback) = (map.check_key(vm, args.get(0))?, args.get(1).require_callable(vm)?);
    if let Some(value) = map.lookup(key) {
        return Ok(value);
    }
    let value = vm.call(callback, Value::UNDEFINED, &[key])?;
    put_identical(vm, &map.table, key, value).map(|()| value)
}
