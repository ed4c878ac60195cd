//! `Map.groupBy` and `Object.groupBy`.

use super::Collection;
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-map.groupby>
pub(super) fn into_map(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    group(vm, args, |_, key| Ok(key)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.groupby>
pub(crate) fn into_object(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let groups = group(vm, args, |vm, key| key.to_property_key(vm).map(PropertyKey::raw))?;
    let object = vm.new_object_with_prototype(None);
    for (key, members) in groups.cursor() {
        object.create_data_property_or_throw(vm, PropertyKey::from_raw(key), members)?;
    }
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-groupby>
fn group(vm: &mut Vm, args: Args, to_key: fn(&mut Vm, Value) -> JsResult<Value>) -> JsResult<Collection> {
    let (callback, prototype) = (args.get(1).require_callable(vm)?, vm.intrinsic(Intrinsic::MapPrototype));
    let (groups, mut count) = (KeyedCollection::new(vm, Kind::Map, prototype), 0_u64);
    Iteration::open(vm, args.get(0))?.for_each(vm, |vm, value| {
        let key = vm.call(callback, Value::UNDEFINED, &[value, count.into()]).and_then(|key| to_key(vm, key))?;
        count += 1;
        if let Some(members) = groups.lookup(vm, key).and_then(Value::downcast::<Array>) {
            return members.push(vm, value);
        }
        let members = Array::from_slice(vm, &[value]);
        groups.insert(vm, key, members.into())
    })?;
    Ok(groups)
}
