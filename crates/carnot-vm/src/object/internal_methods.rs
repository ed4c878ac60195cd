//! The internal methods of any object: each picks the exotic or the ordinary behaviour.

use super::{Attributes, IntegrityLevel, Object, ObjectBase, Property, PropertyDescriptor};
use crate::heap::{Gc, Kind, List};
use crate::{IntoKey, JsResult, PropertyKey, Value, Vm};

impl Object {
    #[inline]
    pub fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        self.exotic(vm)?.map_or(Ok(self.prototype(vm)), |exotic| exotic.get_prototype_of(vm, self))
    }

    pub fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.set_prototype_of(vm, self, prototype),
            None => Ok(self.ordinary_set_prototype_of(vm, prototype)),
        }
    }

    #[inline]
    pub fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        self.exotic(vm)?.map_or(Ok(!self.has_flag(ObjectBase::NOT_EXTENSIBLE)), |exotic| exotic.is_extensible(vm, self))
    }

    pub fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.prevent_extensions(vm, self),
            None => self.set_integrity_level(vm, IntegrityLevel::NotExtensible),
        }
    }

    pub fn get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.get_own_property(vm, self, key),
            None => Ok(self.ordinary_get_own_property(vm, key)),
        }
    }

    /// The attributes of [[GetOwnProperty]]. Quicker, since it creates no lazy value.
    #[inline]
    pub fn own_attributes(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Attributes>> {
        if self.kind().is_exotic() || self.kind() == Kind::Array || key.as_index().is_some() {
            return Ok(self.get_own_property(vm, key)?.map(|property| property.attributes));
        }
        Ok(self.named_attributes(vm, key).map(Attributes::visible))
    }

    pub fn define_own_property(self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.define_own_property(vm, self, key, descriptor),
            None => self.ordinary_define_own_property(vm, key, descriptor),
        }
    }

    #[inline]
    pub fn has_property(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<bool> {
        let key = key.into_key(vm);
        match self.exotic(vm)? {
            Some(exotic) => exotic.has_property(vm, self, key),
            None => vm.has_cached(self, key).map_or_else(|| self.ordinary_has_property(vm, key), Ok),
        }
    }

    /// [[Get]]
    pub fn get_with_receiver(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.get(vm, self, key, receiver),
            None => self.ordinary_get(vm, key, receiver),
        }
    }

    /// [[Set]]
    pub fn set_with_receiver(self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.set(vm, self, key, value, receiver),
            None => self.ordinary_set(vm, key, value, receiver),
        }
    }

    #[inline]
    pub fn delete(self, vm: &mut Vm, key: impl IntoKey) -> JsResult<bool> {
        let key = key.into_key(vm);
        match self.exotic(vm)? {
            Some(exotic) => exotic.delete(vm, self, key),
            None => self.ordinary_delete(vm, key),
        }
    }

    /// [[OwnPropertyKeys]], as a new list.
    pub fn own_keys(self, vm: &mut Vm) -> JsResult<Gc<List<PropertyKey>>> {
        match self.exotic(vm)? {
            Some(exotic) => exotic.own_keys(vm, self),
            None => Ok(self.ordinary_own_keys(vm)),
        }
    }
}
