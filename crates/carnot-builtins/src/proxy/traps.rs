//! The internal methods of proxies, each of which checks that its trap kept the invariants.
//!
//! <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots>

use crate::prelude::*;

pub(crate) struct Traps;

/// A method of the handler, and what it is called with.
#[derive(Clone, Copy)]
struct Trap {
    name: &'static str,
    function: Value,
    handler: Object,
    target: Object,
}

/// The target, and the trap if the handler has one.
#[inline]
fn find_trap(vm: &mut Vm, proxy: Object, name: &'static str) -> JsResult<(Object, Option<Trap>)> {
    let parts = proxy.downcast::<Proxy>().and_then(|proxy| proxy.target.get().zip(proxy.handler.get()));
    let (target, handler) = parts.ok_or_else(|| vm.raise(message::PROXY_REVOKED, name))?;
    let key = match name {
        "get" => vm.key(Name::Get),
        "set" => vm.key(Name::Set),
        "has" => vm.key(Name::Has),
        _ => name.into_key(vm),
    };
    let function = Value::from(handler).get_method(vm, key)?;
    Ok((target, function.map(|function| Trap { name, function, handler, target })))
}

impl Trap {
    /// The target comes before these arguments, which are at most three.
    fn call(self, vm: &mut Vm, rest: &[Value]) -> JsResult<Value> {
        let mut arguments = [self.target.into(); 4];
        arguments[1..][..rest.len()].copy_from_slice(rest);
        vm.call(self.function, self.handler, &arguments[..=rest.len()])
    }

    fn require(self, vm: &mut Vm, holds: bool, violation: Message, detail: impl Detail) -> JsResult<()> {
        if holds { Ok(()) } else { Err(vm.raise(violation, (self.name, detail))) }
    }

    /// Checks that the target's own property, if it has one, can be reported as missing.
    fn check_hidden(self, vm: &mut Vm, key: PropertyKey) -> JsResult<()> {
        let Some(attributes) = self.target.own_attributes(vm, key)? else { return Ok(()) };
        self.require(vm, attributes.is_configurable(), message::TRAP_HID_NON_CONFIGURABLE, key)?;
        let is_extensible = self.target.is_extensible(vm)?;
        self.require(vm, is_extensible, message::TRAP_HID_NON_EXTENSIBLE, key)
    }

    /// Checks that the target's property can be described or defined in this way.
    fn check_descriptor(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
        actual: Option<Property>,
        is_extensible: bool,
    ) -> JsResult<()> {
        let is_compatible = descriptor.is_compatible_with(vm, is_extensible, actual);
        self.require(vm, is_compatible, message::TRAP_INCOMPATIBLE_DESCRIPTOR, key)?;
        match actual.map(|actual| actual.attributes).filter(|attributes| !attributes.is_configurable()) {
            None => self.require(vm, descriptor.configurable != Some(false), message::TRAP_NON_CONFIGURABLE, key),
            Some(attributes) => {
                let hides_writable = attributes.is_writable() && descriptor.writable == Some(false);
                self.require(vm, !hides_writable, message::TRAP_NON_WRITABLE, key)
            }
        }
    }

    /// Checks a value that was read or written against a property of the target that can never change.
    fn check_value(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        value: Value,
        allows: impl FnOnce(Gc<Accessor>) -> bool,
    ) -> JsResult<()> {
        let is_fixed = |property: &Property| !property.attributes.has(Attributes::CONFIGURABLE | Attributes::WRITABLE);
        let fixed = self.target.get_own_property(vm, key)?.filter(is_fixed);
        let holds =
            fixed.is_none_or(|fixed| fixed.accessor().map_or_else(|| value.same_value(vm, fixed.value), allows));
        self.require(vm, holds, message::TRAP_CHANGED_FIXED_VALUE, key)
    }

    /// Checks the prototype that was reported or set against a target that is not extensible.
    fn check_prototype(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<()> {
        let holds = self.target.is_extensible(vm)? || self.target.get_prototype_of(vm)? == prototype;
        self.require(vm, holds, message::TRAP_CHANGED_FIXED_PROTOTYPE, "")
    }

    /// The keys of an `ownKeys` result, in order and as a set.
    fn read_keys(self, vm: &mut Vm, result: Value) -> JsResult<(Gc<List<PropertyKey>>, Gc<Table>)> {
        let result = result.as_object().ok_or_else(|| vm.raise(message::LIST_FROM_NON_OBJECT, ()))?;
        let (keys, len) = (List::<PropertyKey>::new(vm), result.length_of_array_like(vm)?);
        if len > Table::LIMIT as u64 {
            return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
        }
        for index in 0..len {
            let value = get_index(vm, result, index)?;
            if !value.is_string() && value.downcast::<Symbol>().is_none() {
                return Err(vm.raise(message::NOT_A_PROPERTY_NAME, value));
            }
            let key = value.to_property_key(vm)?;
            keys.push(vm, key);
        }
        let set = Table::new(vm, keys.len());
        for key in keys.iter() {
            self.require(vm, set.find_identical(key.raw()).is_none(), message::TRAP_DUPLICATE_KEY, key)?;
            set.append(vm, Table::hash_identity(key.raw()), key.raw(), Value::TRUE, 0);
        }
        Ok((keys, set))
    }
}

impl Exotic for Traps {
    fn get_prototype_of(&self, vm: &mut Vm, proxy: Object) -> JsResult<Option<Object>> {
        let (target, trap) = find_trap(vm, proxy, "getPrototypeOf")?;
        let Some(trap) = trap else { return target.get_prototype_of(vm) };
        let result = trap.call(vm, &[])?;
        trap.require(vm, result.is_object() || result.is_null(), message::TRAP_RESULT_TYPE, "object nor null")?;
        trap.check_prototype(vm, result.as_object()).map(|()| result.as_object())
    }

    fn set_prototype_of(&self, vm: &mut Vm, proxy: Object, prototype: Option<Object>) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "setPrototypeOf")?;
        let Some(trap) = trap else { return target.set_prototype_of(vm, prototype) };
        if !trap.call(vm, &[prototype.map_or(Value::NULL, Value::from)])?.to_boolean() {
            return Ok(false);
        }
        trap.check_prototype(vm, prototype).map(|()| true)
    }

    fn is_extensible(&self, vm: &mut Vm, proxy: Object) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "isExtensible")?;
        let Some(trap) = trap else { return target.is_extensible(vm) };
        let (result, actual) = (trap.call(vm, &[])?.to_boolean(), target.is_extensible(vm)?);
        trap.require(vm, result == actual, message::TRAP_EXTENSIBILITY, Value::from(actual)).map(|()| result)
    }

    fn prevent_extensions(&self, vm: &mut Vm, proxy: Object) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "preventExtensions")?;
        let Some(trap) = trap else { return target.prevent_extensions(vm) };
        let result = trap.call(vm, &[])?.to_boolean();
        let holds = !result || !target.is_extensible(vm)?;
        trap.require(vm, holds, message::TRAP_EXTENSIBILITY, Value::TRUE).map(|()| result)
    }

    fn get_own_property(&self, vm: &mut Vm, proxy: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        let (target, trap) = find_trap(vm, proxy, "getOwnPropertyDescriptor")?;
        let Some(trap) = trap else { return target.get_own_property(vm, key) };
        let name = key.to_value(vm);
        let Some(result) = trap.call(vm, &[name])?.defined() else { return trap.check_hidden(vm, key).map(|()| None) };
        trap.require(vm, result.is_object(), message::TRAP_RESULT_TYPE, "object nor undefined")?;
        let (actual, is_extensible) = (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        let property = PropertyDescriptor::from_value(vm, result)?.applied_to(vm, None);
        trap.check_descriptor(vm, key, &property.into(), actual, is_extensible).map(|()| Some(property))
    }

    fn define_own_property(
        &self,
        vm: &mut Vm,
        proxy: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "defineProperty")?;
        let Some(trap) = trap else { return target.define_own_property(vm, key, descriptor) };
        let arguments = [key.to_value(vm), descriptor.to_object(vm).into()];
        if !trap.call(vm, &arguments)?.to_boolean() {
            return Ok(false);
        }
        let (actual, is_extensible) = (target.get_own_property(vm, key)?, target.is_extensible(vm)?);
        trap.check_descriptor(vm, key, descriptor, actual, is_extensible).map(|()| true)
    }

    fn has_property(&self, vm: &mut Vm, proxy: Object, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "has")?;
        let Some(trap) = trap else { return target.has_property(vm, key) };
        let name = key.to_value(vm);
        if trap.call(vm, &[name])?.to_boolean() { Ok(true) } else { trap.check_hidden(vm, key).map(|()| false) }
    }

    fn get(&self, vm: &mut Vm, proxy: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let (target, trap) = find_trap(vm, proxy, "get")?;
        let Some(trap) = trap else { return target.get_with_receiver(vm, key, receiver) };
        let name = key.to_value(vm);
        let value = trap.call(vm, &[name, receiver])?;
        trap.check_value(vm, key, value, |accessor| value.is_undefined() || !accessor.getter.get().is_undefined())?;
        Ok(value)
    }

    fn set(&self, vm: &mut Vm, proxy: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "set")?;
        let Some(trap) = trap else { return target.set_with_receiver(vm, key, value, receiver) };
        let name = key.to_value(vm);
        if !trap.call(vm, &[name, value, receiver])?.to_boolean() {
            return Ok(false);
        }
        trap.check_value(vm, key, value, |accessor| !accessor.setter.get().is_undefined()).map(|()| true)
    }

    fn delete(&self, vm: &mut Vm, proxy: Object, key: PropertyKey) -> JsResult<bool> {
        let (target, trap) = find_trap(vm, proxy, "deleteProperty")?;
        let Some(trap) = trap else { return target.delete(vm, key) };
        let name = key.to_value(vm);
        if trap.call(vm, &[name])?.to_boolean() { trap.check_hidden(vm, key).map(|()| true) } else { Ok(false) }
    }

    fn own_keys(&self, vm: &mut Vm, proxy: Object) -> JsResult<Gc<List<PropertyKey>>> {
        let (target, trap) = find_trap(vm, proxy, "ownKeys")?;
        let Some(trap) = trap else { return target.own_keys(vm) };
        let (keys, unmatched) = trap.call(vm, &[]).and_then(|result| trap.read_keys(vm, result))?;
        let (is_extensible, mut missing) = (target.is_extensible(vm)?, None);
        for key in target.own_keys(vm)?.iter() {
            let is_fixed = target.own_attributes(vm, key)?.is_some_and(|attributes| !attributes.is_configurable());
            if !unmatched.remove_identical(key.raw()) && (is_fixed || !is_extensible) {
                missing.get_or_insert(key);
            }
        }
        missing.map_or(Ok(()), |key| trap.require(vm, false, message::TRAP_MISSING_KEY, key))?;
        trap.require(vm, is_extensible || unmatched.is_empty(), message::TRAP_EXTRA_KEYS, "").map(|()| keys)
    }
}

/// [[Call]] and [[Construct]].
pub(crate) fn call(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (target, trap) = find_trap(vm, args.callee(), if args.new_target().is_some() { "construct" } else { "apply" })?;
    let Some(trap) = trap else {
        return match args.new_target() {
            Some(new_target) => vm.construct(target, args.as_slice(), Some(new_target)).map(Value::from),
            None => vm.call(target, this, args.as_slice()),
        };
    };
    let arguments = Array::from_slice(vm, args.as_slice()).into();
    let Some(new_target) = args.new_target() else { return trap.call(vm, &[this, arguments]) };
    let result = trap.call(vm, &[arguments, new_target.into()])?;
    if result.is_object() { Ok(result) } else { Err(vm.raise(message::PROXY_CONSTRUCTED_NON_OBJECT, ())) }
}
