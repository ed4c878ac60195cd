//! Objects that wrap a primitive.

use super::{Attributes, Exotic, Object, ObjectBase, Property, PropertyDescriptor, object_type};
use crate::heap::{Field, Gc, Kind, List};
use crate::{JsResult, JsString, Name, PropertyKey, Value, Vm};

#[repr(C)]
pub struct Wrapper {
    base: ObjectBase,
    pub value: Field<Value>,
}

object_type!(Wrapper, Kind::Wrapper | Kind::StringWrapper);

impl Wrapper {
    pub fn new(vm: &mut Vm, prototype: Object, value: Value) -> Gc<Wrapper> {
        let kind = if value.is_string() { Kind::StringWrapper } else { Kind::Wrapper };
        vm.allocate_object(kind, Some(prototype), 0, |base| Wrapper { base, value: Field::new(value) })
    }
}

impl JsString {
    /// The `length` or a character.
    #[inline]
    pub(crate) fn own_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        match key.as_index() {
            Some(index) => {
                self.units(vm).get(index as usize).map(|unit| Property::new(vm.character(unit), Attributes::ENUMERABLE))
            }
            None => (key == vm.key(Name::Length)).then(|| Property::new(self.len(), Attributes::NONE)),
        }
    }
}

/// <https://tc39.es/ecma262/#sec-string-exotic-objects>
pub(super) struct StringMethods;

fn string_of(object: Object) -> Option<JsString> {
    object.downcast::<Wrapper>()?.value.get().as_string()
}

impl Exotic for StringMethods {
    fn get_own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(string_of(object)
            .and_then(|string| string.own_property(vm, key))
            .or_else(|| object.ordinary_get_own_property(vm, key)))
    }

    fn define_own_property(
        &self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        match string_of(object).and_then(|string| string.own_property(vm, key)) {
            Some(current) => Ok(descriptor.is_compatible_with(vm, false, Some(current))),
            None => object.ordinary_define_own_property(vm, key, descriptor),
        }
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> JsResult<Gc<List<PropertyKey>>> {
        let length = string_of(object).map_or(0, |string| string.len());
        vm.ensure_room(length * 8)?;
        let keys = List::with_capacity(vm, length + 1);
        (0..length as u32).for_each(|index| keys.push(vm, PropertyKey::index(index)));
        object.append_indices(vm, keys);
        keys.push(vm, vm.key(Name::Length));
        object.append_names(vm, keys);
        Ok(keys)
    }
}
