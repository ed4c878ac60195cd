//! Exotic objects. The library supplies the behaviour of proxies and module namespaces.

use super::{IntegrityLevel, Object, ObjectBase, Property, PropertyDescriptor, object_type};
use crate::function::Record;
use crate::heap::{Field, Gc, Kind, List};
use crate::{JsResult, PropertyKey, Value, Vm};

/// The internal methods of one kind of object. Each is the ordinary one unless it is replaced.
pub trait Exotic: Sync {
    fn get_prototype_of(&self, vm: &mut Vm, object: Object) -> JsResult<Option<Object>> {
        Ok(object.prototype(vm))
    }

    fn set_prototype_of(&self, vm: &mut Vm, object: Object, prototype: Option<Object>) -> JsResult<bool> {
        Ok(object.ordinary_set_prototype_of(vm, prototype))
    }

    fn is_extensible(&self, _vm: &mut Vm, object: Object) -> JsResult<bool> {
        Ok(!object.has_flag(ObjectBase::NOT_EXTENSIBLE))
    }

    fn prevent_extensions(&self, vm: &mut Vm, object: Object) -> JsResult<bool> {
        object.restrict(vm, IntegrityLevel::NotExtensible);
        Ok(true)
    }

    fn get_own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<Property>>;

    fn define_own_property(
        &self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool>;

    fn has_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        object.ordinary_has_property(vm, key)
    }

    fn get(&self, vm: &mut Vm, object: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        object.ordinary_get(vm, key, receiver)
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        object.ordinary_set(vm, key, value, receiver)
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        object.ordinary_delete(vm, key)
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> JsResult<Gc<List<PropertyKey>>> {
        Ok(object.ordinary_own_keys(vm))
    }
}

impl Object {
    /// Checks the stack, because exotic objects can form chains of any length.
    #[inline(always)]
    pub(super) fn exotic(self, vm: &mut Vm) -> JsResult<Option<&'static dyn Exotic>> {
        if !self.kind().is_exotic() {
            return Ok(None);
        }
        vm.poll_interrupt()?;
        Ok(Some(match self.kind() {
            Kind::Proxy | Kind::CallableProxy => vm.library.proxy,
            Kind::Namespace => vm.library.namespace,
            Kind::MappedArguments => &super::arguments::Methods,
            Kind::StringWrapper => &super::wrapper::StringMethods,
            _ => &super::typed_array::Methods,
        }))
    }
}

#[repr(C)]
pub struct Proxy {
    base: ObjectBase,
    record: Field<Gc<Record>>,
    /// Both are `None` once the proxy is revoked.
    pub target: Field<Option<Object>>,
    pub handler: Field<Option<Object>>,
}

object_type!(Proxy, Kind::Proxy | Kind::CallableProxy);

impl Proxy {
    pub fn new(vm: &mut Vm, target: Object, handler: Object) -> Gc<Proxy> {
        let kind = if target.is_callable() { Kind::CallableProxy } else { Kind::Proxy };
        let (record, target_field, handler) =
            (Field::new(vm.native_record()), Field::new(Some(target)), Field::new(Some(handler)));
        let proxy = vm.allocate_object(kind, None, 0, |base| Proxy { base, record, target: target_field, handler });
        proxy.set_flag(if target.is_constructor() { ObjectBase::CONSTRUCTOR } else { 0 });
        proxy
    }
}

/// A module namespace object.
#[repr(C)]
pub struct Namespace {
    base: ObjectBase,
    /// The library's record of the exports.
    pub exports: Field<Value>,
}

object_type!(Namespace, Kind::Namespace);

impl Namespace {
    pub fn new(vm: &mut Vm, exports: Value) -> Gc<Namespace> {
        vm.allocate_object(Kind::Namespace, None, 1, |base| Namespace { base, exports: Field::new(exports) })
    }
}
