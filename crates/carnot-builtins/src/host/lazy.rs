//! A property whose value is made by a function when it is first read. Until then it is an accessor.

use crate::prelude::*;

static GET: Native = Native::new("", 0, |vm, _, args| {
    let value = vm.call(args.captures()[1], Value::UNDEFINED, &[])?;
    settle(vm, args, value).map(|()| value)
});

static SET: Native = Native::new("", 1, |vm, _, args| settle(vm, args, args.get(0)).map(|()| Value::UNDEFINED));

pub fn define_lazy(vm: &mut Vm, object: Object, key: PropertyKey, create: Value) -> JsResult<()> {
    let place = List::from_slice(vm, &[object.into(), key.raw()]).into();
    let [get, set] = [&GET, &SET].map(|native| Some(closure(vm, native, [place, create])));
    object.define_property_or_throw(
        vm,
        key,
        &PropertyDescriptor { get, set, configurable: Some(true), ..Default::default() },
    )
}

/// An object that has been frozen meanwhile keeps the accessor.
fn settle(vm: &mut Vm, args: Args, value: Value) -> JsResult<()> {
    let place = captured::<List>(args);
    let (object, key) = (place.get(0).to_object(vm)?, PropertyKey::from_raw(place.get(1)));
    object.define_own_property(vm, key, &PropertyDescriptor::data(value, Attributes::HIDDEN)).map(drop)
}
