//! The `Object` constructor.

pub(crate) mod prototype;

use crate::collection::group_by;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Object", 1, construct),
    &[
        prototype(Intrinsic::ObjectPrototype),
        method("assign", 2, assign),
        method("create", 2, create),
        method("defineProperties", 2, define_properties),
        method("defineProperty", 3, define_property),
        method("entries", 1, |vm, _, args| enumerate(vm, args.get(0), IterationKind::Entries)),
        method("freeze", 1, |vm, _, args| restrict(vm, args.get(0), IntegrityLevel::Frozen)),
        method("fromEntries", 1, from_entries),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        method("getOwnPropertyNames", 1, |vm, _, args| own_keys(vm, args.get(0), |key| key.as_symbol().is_none())),
        method("getOwnPropertySymbols", 1, |vm, _, args| own_keys(vm, args.get(0), |key| key.as_symbol().is_some())),
        method("getPrototypeOf", 1, |vm, _, args| get_prototype_of(vm, args.get(0))),
        method("groupBy", 2, group_by::into_object),
        method("hasOwn", 2, has_own),
        method("is", 2, |vm, _, args| Ok(args.get(0).same_value(vm, args.get(1)).into())),
        method("isExtensible", 1, is_extensible),
        method("isFrozen", 1, |vm, _, args| is_restricted(vm, args.get(0), IntegrityLevel::Frozen)),
        method("isSealed", 1, |vm, _, args| is_restricted(vm, args.get(0), IntegrityLevel::Sealed)),
        method("keys", 1, keys),
        method("preventExtensions", 1, |vm, _, args| restrict(vm, args.get(0), IntegrityLevel::NotExtensible)),
        method("seal", 1, |vm, _, args| restrict(vm, args.get(0), IntegrityLevel::Sealed)),
        method("setPrototypeOf", 2, set_prototype_of),
        method("values", 1, |vm, _, args| enumerate(vm, args.get(0), IterationKind::Values)),
    ],
);

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    match args.new_target().filter(|&target| target != args.callee()) {
        Some(target) => vm.create_this(target).map(Value::from),
        None if args.get(0).is_nullish() => Ok(vm.new_object().into()),
        None => args.get(0).to_object(vm).map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-object.assign>
fn assign(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let target = args.get(0).to_object(vm)?;
    for source in args.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(vm)?;
        source.for_each_enumerable(vm, Enumerate::StringsAndSymbols, |vm, key, value| target.set(vm, key, value))?;
    }
    Ok(target.into())
}

/// A value that must be an object or `null`.
pub(crate) fn to_prototype(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    if value.is_object() || value.is_null() {
        Ok(value.as_object())
    } else {
        Err(vm.raise(message::BAD_PROTOTYPE, value))
    }
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = to_prototype(vm, args.get(0))?;
    let object = vm.new_object_with_prototype(prototype);
    args.get(1).defined().map_or(Ok(object.into()), |properties| define_all(vm, object, properties))
}

/// <https://tc39.es/ecma262/#sec-object.defineproperties>
fn define_properties(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let object = object_operand(vm, args.get(0), "Object", args)?;
    define_all(vm, object, args.get(1))
}

/// <https://tc39.es/ecma262/#sec-objectdefineproperties>
fn define_all(vm: &mut Vm, object: Object, properties: Value) -> JsResult<Value> {
    let (mut definitions, roots) = (Vec::new(), List::<Value>::new(vm));
    properties.to_object(vm)?.for_each_enumerable(vm, Enumerate::StringsAndSymbols, |vm, key, value| {
        let descriptor = PropertyDescriptor::from_value(vm, value)?;
        let values = [Some(key.raw()), descriptor.value, descriptor.get, descriptor.set];
        values.into_iter().flatten().for_each(|value| roots.push(vm, value));
        definitions.push((key, descriptor));
        Ok(())
    })?;
    for (key, descriptor) in definitions {
        object.define_property_or_throw(vm, key, &descriptor)?;
    }
    roots.keep_alive();
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
fn define_property(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let object = object_operand(vm, args.get(0), "Object", args)?;
    let key = args.get(1).to_property_key(vm)?;
    let descriptor = PropertyDescriptor::from_value(vm, args.get(2))?;
    object.define_property_or_throw(vm, key, &descriptor).map(|()| object.into())
}

/// <https://tc39.es/ecma262/#sec-object.keys>
fn keys(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let object = args.get(0).to_object(vm)?;
    if let Some(list) = object.key_list(vm) {
        return array_of_keys(vm, list.len(), (0..list.len()).map(|index| list.key(index)));
    }
    let keys = object.enumerable_keys(vm)?;
    array_of_keys(vm, keys.len(), keys.iter())
}

pub(crate) fn array_of_keys(vm: &mut Vm, capacity: usize, keys: impl Iterator<Item = PropertyKey>) -> JsResult<Value> {
    let array = Array::with_capacity(vm, capacity);
    for key in keys {
        let key = key.to_value(vm);
        array.push(vm, key)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-enumerableownproperties>
fn enumerate(vm: &mut Vm, value: Value, kind: IterationKind) -> JsResult<Value> {
    let object = value.to_object(vm)?;
    let array = Array::with_capacity(vm, object.shape(vm).len());
    object.for_each_enumerable(vm, Enumerate::Strings, |vm, key, value| {
        let key = if kind == IterationKind::Entries { key.to_value(vm) } else { Value::UNDEFINED };
        let item = kind.select(vm, key, value);
        array.push(vm, item)
    })?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-getownpropertykeys>
fn own_keys(vm: &mut Vm, value: Value, is_wanted: fn(&PropertyKey) -> bool) -> JsResult<Value> {
    let keys = value.to_object(vm)?.own_keys(vm)?;
    array_of_keys(vm, keys.iter().filter(is_wanted).count(), keys.iter().filter(is_wanted))
}

/// <https://tc39.es/ecma262/#sec-object.fromentries>
fn from_entries(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let object = vm.new_object();
    for_each_entry(vm, args.get(0), |vm, key, value| {
        let key = key.to_property_key(vm)?;
        object.create_data_property_or_throw(vm, key, value)
    })?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-add-entries-from-iterable>
pub(crate) fn for_each_entry(
    vm: &mut Vm,
    iterable: Value,
    mut add: impl FnMut(&mut Vm, Value, Value) -> JsResult<()>,
) -> JsResult<()> {
    Iteration::open(vm, iterable)?.for_each(vm, |vm, entry| {
        let entry = entry.as_object().ok_or_else(|| vm.raise(message::ENTRY_NOT_OBJECT, entry))?;
        let (key, value) = (get_index(vm, entry, 0)?, get_index(vm, entry, 1)?);
        add(vm, key, value)
    })
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    describe_property(vm, object, key)
}

/// FromPropertyDescriptor of an own property.
pub(crate) fn describe_property(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Value> {
    let Some(property) = object.get_own_property(vm, key)? else { return Ok(Value::UNDEFINED) };
    let Property { value, attributes } = property;
    if attributes.is_accessor() {
        return Ok(PropertyDescriptor::from(property).to_object(vm).into());
    }
    let shape = realm_cache(vm, Slot::DataDescriptorShape as usize, |vm| {
        let keys = [Name::Value, Name::Writable, Name::Enumerable, Name::Configurable].map(|name| vm.key(name));
        vm.literal_shape(keys.into_iter())
    });
    let [writable, enumerable, configurable] =
        [attributes.is_writable(), attributes.is_enumerable(), attributes.is_configurable()].map(Value::from);
    Ok(vm.new_object_from(shape, &[value, writable, enumerable, configurable]).into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptors>
fn get_own_property_descriptors(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (object, descriptors) = (args.get(0).to_object(vm)?, vm.new_object());
    for key in object.own_keys(vm)?.iter() {
        if let Some(descriptor) = describe_property(vm, object, key)?.defined() {
            descriptors.create_data_property_or_throw(vm, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// <https://tc39.es/ecma262/#sec-object.getprototypeof>
pub(crate) fn get_prototype_of(vm: &mut Vm, value: Value) -> JsResult<Value> {
    Ok(value.to_object(vm)?.get_prototype_of(vm)?.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.get(0).is_nullish() {
        return Err(vm.raise(message::CALLED_ON_NULLISH, "Object.setPrototypeOf"));
    }
    let prototype = to_prototype(vm, args.get(1))?;
    args.get(0).as_object().map_or(Ok(()), |object| set_prototype_or_throw(vm, object, prototype))?;
    Ok(args.get(0))
}

fn set_prototype_or_throw(vm: &mut Vm, object: Object, prototype: Option<Object>) -> JsResult<()> {
    match object.set_prototype_of(vm, prototype)? {
        true => Ok(()),
        false if object.kind().is_proxy() => Err(vm.raise(message::TRAP_REFUSED, "setPrototypeOf")),
        false if object.has_flag(ObjectBase::NOT_EXTENSIBLE) => Err(vm.raise(message::NOT_EXTENSIBLE, object)),
        false if object == vm.intrinsic(Intrinsic::ObjectPrototype) => Err(vm.raise(message::IMMUTABLE_PROTOTYPE, ())),
        false => Err(vm.raise(message::CYCLIC_PROTOTYPE, ())),
    }
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (object, key) = (args.get(0).to_object(vm)?, args.get(1).to_property_key(vm)?);
    object.has_own_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.isextensible>
fn is_extensible(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
}

fn is_restricted(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    value.as_object().map_or(Ok(true), |object| object.has_integrity_level(vm, level)).map(Value::from)
}

fn restrict(vm: &mut Vm, value: Value, level: IntegrityLevel) -> JsResult<Value> {
    let Some(object) = value.as_object() else { return Ok(value) };
    let succeeded = match level {
        IntegrityLevel::NotExtensible => object.prevent_extensions(vm)?,
        IntegrityLevel::Sealed | IntegrityLevel::Frozen => object.set_integrity_level(vm, level)?,
    };
    match succeeded {
        true => Ok(value),
        false if object.kind().is_proxy() => Err(vm.raise(message::TRAP_REFUSED, "preventExtensions")),
        false => Err(vm.raise(message::CANNOT_PREVENT_EXTENSIONS, ())),
    }
}
