//! Making arrays: the constructor, its functions, and species.

use super::{as_plain, set_length};
use crate::prelude::*;

/// Room is reserved for at most this many elements that may turn out to be holes.
const MOST_RESERVED: u64 = 1 << 20;

/// <https://tc39.es/ecma262/#sec-array>
pub(super) fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = Some(instance_prototype(vm, args, Intrinsic::ArrayPrototype)?);
    if let Some(length) = args.get(0).as_number().filter(|_| args.len() == 1) {
        if f64::from(length as u32) != length {
            return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
        }
        return Array::with_length(vm, length as u64, prototype).map(Value::from);
    }
    let array = Array::with_length(vm, 0, prototype)?;
    array.reserve(vm, args.len())?;
    args.as_slice().iter().try_for_each(|&value| array.push(vm, value))?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.of>
pub(super) fn of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let constructor = custom_constructor(vm, this);
    let result = create_to_fill(vm, constructor, args.len() as u64)?;
    (0..).zip(args.as_slice()).try_for_each(|(index, &value)| define_element(vm, result, index, value))?;
    set_length(vm, result, args.len() as u64).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-array.from>
pub(super) fn from(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (items, constructor) = (args.get(0), custom_constructor(vm, this));
    let mapper = args.get(1).defined().map(|mapper| mapper.require_callable(vm)).transpose()?;
    if constructor.is_none() && mapper.is_none() && vm.as_pristine_array(items).is_some() {
        let array = Array::with_capacity(vm, 0);
        return operations::append_spread(vm, array, items).map(|()| array.into());
    }
    if items.is_nullish() {
        return Err(vm.raise(message::NOT_ITERABLE, items));
    }
    let mut count = 0_u64;
    let mut append = |vm: &mut Vm, result: Object, value: Value| {
        let mapped = mapper.map_or(Ok(value), |mapper| vm.call(mapper, args.get(2), &[value, count.into()]))?;
        count += 1;
        define_element(vm, result, count - 1, mapped)
    };
    let result;
    if let Some(method) = items.get_method(vm, WellKnown::Iterator)? {
        result = match constructor {
            Some(constructor) => vm.construct(constructor, &[], None)?,
            None => Array::new(vm).object(),
        };
        Iteration::from_method(vm, items, method)?.for_each(vm, |vm, value| append(vm, result, value))?;
    } else {
        let object = items.to_object(vm)?;
        let len = object.length_of_array_like(vm)?;
        result = create_to_fill(vm, constructor, len)?;
        (0..len).try_for_each(|index| get_index(vm, object, index).and_then(|value| append(vm, result, value)))?;
    }
    set_length(vm, result, count).map(|()| result.into())
}

/// The value, if it is a constructor other than this realm's `Array`.
fn custom_constructor(vm: &mut Vm, value: Value) -> Option<Value> {
    (value.is_constructor() && value != vm.intrinsic(Intrinsic::Array).into()).then_some(value)
}

/// Whether the array's species is `Array` and `concat` spreads it, with nothing to observe the lookups.
#[inline]
pub(super) fn has_default_species(vm: &mut Vm, object: Object) -> bool {
    object.shape_id() == vm.realm_shape(RealmShape::Array).id() && vm.is_intact(Watchpoint::ArraySpecies)
}

/// What ArraySpeciesCreate constructs, or `None` for a plain array.
#[inline]
pub(super) fn species(vm: &mut Vm, original: Object) -> JsResult<Option<Value>> {
    if has_default_species(vm, original) { Ok(None) } else { look_up_species(vm, original) }
}

fn look_up_species(vm: &mut Vm, original: Object) -> JsResult<Option<Value>> {
    if !Value::from(original).is_array(vm)? {
        return Ok(None);
    }
    let mut constructor = original.get(vm, Name::Constructor)?;
    if let Some(object) = constructor.as_object() {
        let realm = if object.is_constructor() { object.function_realm(vm)? } else { vm.realm() };
        if realm != vm.realm() && realm.known_intrinsic(Intrinsic::Array) == Some(object) {
            return Ok(None);
        }
        constructor = object.get(vm, WellKnown::Species)?;
        if constructor.is_null() {
            return Ok(None);
        }
    }
    if !constructor.is_undefined() && !constructor.is_constructor() {
        return Err(vm.raise(message::SPECIES_NOT_CONSTRUCTOR, ()));
    }
    Ok(custom_constructor(vm, constructor))
}

/// <https://tc39.es/ecma262/#sec-arrayspeciescreate>
pub(crate) fn species_create(vm: &mut Vm, original: Object, len: u64) -> JsResult<Object> {
    match species(vm, original)? {
        Some(constructor) => vm.construct(constructor, &[len.into()], None),
        None => Array::with_length(vm, len, None).map(Gc::object),
    }
}

/// A result whose elements will be defined in order, and whose length will then be set.
pub(super) fn create_to_fill(vm: &mut Vm, constructor: Option<Value>, len: u64) -> JsResult<Object> {
    match constructor {
        Some(constructor) => vm.construct(constructor, &[len.into()], None),
        None => with_room_for(vm, len).map(Gc::object),
    }
}

/// ArrayCreate, but with the length still zero, so that filling it leaves an array without holes.
pub(super) fn with_room_for(vm: &mut Vm, len: u64) -> JsResult<Gc<Array>> {
    if u32::try_from(len).is_err() {
        return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
    }
    Ok(Array::with_capacity(vm, len.min(MOST_RESERVED) as usize))
}

/// CreateDataPropertyOrThrow
#[inline]
pub(crate) fn define_element(vm: &mut Vm, object: Object, index: u64, value: Value) -> JsResult<()> {
    if let Some(array) = as_plain(vm, object, index) {
        return array.push(vm, value);
    }
    match object.downcast::<Array>().filter(|array| array.is_plain(vm) && index < array.len() as u64) {
        Some(array) => array.set_dense(vm, index as usize, value),
        None => object.create_data_property_or_throw(vm, index, value)?,
    }
    Ok(())
}
