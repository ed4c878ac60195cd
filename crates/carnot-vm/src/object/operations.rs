//! The specification's operations on objects: <https://tc39.es/ecma262/#sec-operations-on-objects>

use super::{Array, Attributes, Object, ObjectBase, Property, PropertyDescriptor, Proxy};
use crate::function::BoundFunction;
use crate::heap::{Gc, Kind, List};
use crate::{IntoKey, Intrinsic, JsResult, Name, PropertyKey, Realm, Throw, Value, Vm, WellKnown, message};

/// Which enumerable own properties [`Object::for_each_enumerable`] visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enumerate {
    Strings,
    StringsAndSymbols,
}

impl Object {
    /// Get, through the megamorphic cache.
    #[inline]
    pub fn get(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Value> {
        Value::from(self).get(vm, key)
    }

    /// Set, which throws if it fails.
    #[inline]
    pub fn set(self, vm: &mut Vm, key: impl IntoKey, value: impl Into<Value>) -> JsResult<()> {
        let (value, key) = (value.into(), key.into_key(vm));
        vm.set_property(self.into(), key, value, true)
    }

    /// Adds or replaces a named property of an ordinary object with no checks: for objects under construction.
    #[inline]
    pub fn put(self, vm: &mut Vm, key: impl IntoKey, value: impl Into<Value>, attributes: Attributes) {
        let (property, key) = (Property::new(value, attributes), key.into_key(vm));
        debug_assert!(key.as_index().is_none());
        match self.named_attributes(vm, key) {
            Some(_) => self.replace_named(vm, key, property),
            None => self.add_named(vm, key, property),
        }
    }

    /// The value under a private name, or under one of the engine's private symbols.
    pub fn get_private(self, vm: &mut Vm, key: impl IntoKey) -> Option<Value> {
        let key = key.into_key(vm);
        Some(self.find_named(vm, key)?.value)
    }

    pub fn create_data_property(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        if vm.try_to_define(self, key, value) {
            return Ok(true);
        }
        self.define_own_property(vm, key, &PropertyDescriptor::data(value, Attributes::DEFAULT))
    }

    #[inline]
    pub fn create_data_property_or_throw(
        self,
        vm: &mut Vm,
        key: impl IntoKey,
        value: impl Into<Value>,
    ) -> JsResult<()> {
        let (value, key) = (value.into(), key.into_key(vm));
        if self.create_data_property(vm, key, value)? { Ok(()) } else { Err(self.definition_refused(vm, key)) }
    }

    pub fn define_property_or_throw(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<()> {
        if self.define_own_property(vm, key, descriptor)? { Ok(()) } else { Err(self.definition_refused(vm, key)) }
    }

    #[cold]
    fn definition_refused(self, vm: &mut Vm, key: PropertyKey) -> Throw {
        if self.kind().is_proxy() {
            return vm.raise(message::TRAP_RETURNED_FALSE, ("defineProperty", key));
        }
        let is_new = self.has_flag(ObjectBase::NOT_EXTENSIBLE) && self.ordinary_get_own_property(vm, key).is_none();
        vm.raise(if is_new { message::DEFINE_NOT_EXTENSIBLE } else { message::CANNOT_REDEFINE }, key)
    }

    pub fn delete_property_or_throw(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<()> {
        let key = key.into_key(vm);
        match self.delete(vm, key)? {
            true => Ok(()),
            false if self.kind().is_proxy() => Err(vm.raise(message::TRAP_RETURNED_FALSE, ("deleteProperty", key))),
            false => Err(vm.raise(message::CANNOT_DELETE, (key, self))),
        }
    }

    #[inline]
    pub fn has_own_property(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<bool> {
        let key = key.into_key(vm);
        match vm.has_own_cached(self, key) {
            Some(answer) => Ok(answer),
            None => Ok(self.own_attributes(vm, key)?.is_some()),
        }
    }

    #[inline]
    pub fn length_of_array_like(self, vm: &mut Vm) -> JsResult<u64> {
        match self.downcast::<Array>() {
            Some(array) => Ok(array.len() as u64),
            None => self.get(vm, Name::Length)?.to_length(vm),
        }
    }

    /// <https://tc39.es/ecma262/#sec-speciesconstructor>
    pub fn species_constructor(self, vm: &mut Vm, default: Intrinsic) -> JsResult<Object> {
        let Some(constructor) = self.get(vm, Name::Constructor)?.defined() else { return Ok(vm.intrinsic(default)) };
        let constructor = constructor.as_object().ok_or_else(|| vm.raise(message::CONSTRUCTOR_NOT_OBJECT, ()))?;
        match constructor.get(vm, WellKnown::Species)? {
            species if species.is_nullish() => Ok(vm.intrinsic(default)),
            species => species
                .as_object()
                .filter(|species| species.is_constructor())
                .ok_or_else(|| vm.raise(message::SPECIES_NOT_CONSTRUCTOR, ())),
        }
    }

    /// <https://tc39.es/ecma262/#sec-getprototypefromconstructor>
    #[inline]
    pub fn prototype_for_instance(self, vm: &mut Vm, default: impl crate::IntrinsicName) -> JsResult<Object> {
        if let Some(prototype) = self.get(vm, Name::Prototype)?.as_object() {
            return Ok(prototype);
        }
        let realm = self.function_realm(vm)?;
        Ok(vm.in_realm(realm, |vm| vm.intrinsic(default)))
    }

    /// <https://tc39.es/ecma262/#sec-getfunctionrealm>
    pub fn function_realm(mut self, vm: &mut Vm) -> JsResult<Gc<Realm>> {
        loop {
            self = match (self.downcast::<BoundFunction>(), self.downcast::<Proxy>()) {
                (Some(bound), _) => bound.target.get(),
                (_, Some(proxy)) => {
                    proxy.target.get().ok_or_else(|| vm.raise(message::PROXY_REVOKED, "GetFunctionRealm"))?
                }
                _ => return Ok(self.record().map_or(vm.realm(), |record| record.realm.get())),
            };
        }
    }

    /// The own keys that are no indices, of an object that is no proxy.
    pub fn own_names(self, vm: &mut Vm) -> Gc<List<PropertyKey>> {
        let keys = List::new(vm);
        self.append_names(vm, keys);
        keys
    }

    /// The keys of EnumerableOwnProperties.
    pub fn enumerable_keys(self, vm: &mut Vm) -> JsResult<Gc<List<PropertyKey>>> {
        let (keys, mut kept) = (self.own_keys(vm)?, 0);
        for key in keys.iter().filter(|key| key.as_symbol().is_none()) {
            if self.own_attributes(vm, key)?.is_some_and(Attributes::is_enumerable) {
                keys.set(vm, kept, key);
                kept += 1;
            }
        }
        keys.truncate(kept);
        Ok(keys)
    }

    /// Visits each enumerable own property with its value, with the checks of `Object.entries` and `Object.assign`.
    #[inline]
    pub fn for_each_enumerable(
        self,
        vm: &mut Vm,
        which: Enumerate,
        mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        if let Some(list) = self.key_list(vm).filter(|list| list.is_complete_for(which)) {
            for index in 0..list.len() {
                let key = list.key(index);
                if let Some(value) =
                    list.read(self, index).map_or_else(|| self.get_if_enumerable(vm, key), |value| Ok(Some(value)))?
                {
                    visit(vm, key, value)?;
                }
            }
            return Ok(());
        }
        for key in
            self.own_keys(vm)?.iter().filter(|key| which == Enumerate::StringsAndSymbols || key.as_symbol().is_none())
        {
            if let Some(value) = self.get_if_enumerable(vm, key)? {
                visit(vm, key, value)?;
            }
        }
        Ok(())
    }

    pub fn get_if_enumerable(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Value>> {
        match self.get_own_property(vm, key)?.filter(|property| property.attributes.is_enumerable()) {
            Some(_) if self.kind().is_exotic() => self.get(vm, key).map(Some),
            Some(property) => property.read(vm, self.into()).map(Some),
            None => Ok(None),
        }
    }
}

impl Value {
    /// GetV
    #[inline]
    pub fn get(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Value> {
        let key = key.into_key(vm);
        vm.get_property(self, key)
    }

    /// <https://tc39.es/ecma262/#sec-getmethod>
    #[inline]
    pub fn get_method(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<Option<Value>> {
        let method = self.get(vm, key)?;
        if method.is_nullish() { Ok(None) } else { method.require_callable(vm).map(Some) }
    }

    #[inline]
    pub fn invoke(self, vm: &mut Vm, key: impl IntoKey, arguments: &[Value]) -> JsResult<Value> {
        let method = self.get(vm, key)?;
        vm.call(method, self, arguments)
    }

    #[inline]
    pub fn require_callable(self, vm: &mut Vm) -> JsResult<Value> {
        if self.is_callable() { Ok(self) } else { Err(vm.raise(message::NOT_A_FUNCTION, crate::error::Quoted(self))) }
    }

    /// <https://tc39.es/ecma262/#sec-isarray>
    #[inline]
    pub fn is_array(mut self, vm: &mut Vm) -> JsResult<bool> {
        while let Some(proxy) = self.downcast::<Proxy>() {
            self = proxy.target.get().ok_or_else(|| vm.raise(message::PROXY_REVOKED, "IsArray"))?.into();
        }
        Ok(self.as_cell().is_some_and(|cell| cell.kind() == Kind::Array))
    }

    /// <https://tc39.es/ecma262/#sec-createlistfromarraylike>, for the arguments of a call.
    pub fn list_from_array_like(self, vm: &mut Vm) -> JsResult<Gc<List>> {
        let object = self.as_object().ok_or_else(|| vm.raise(message::LIST_FROM_NON_OBJECT, ()))?;
        let length = object.length_of_array_like(vm)?;
        vm.check_argument_count(length.try_into().unwrap_or(usize::MAX))?;
        let list = List::with_capacity(vm, length as usize);
        for index in 0..length {
            let value = object.get(vm, index)?;
            list.push(vm, value);
        }
        Ok(list)
    }
}
