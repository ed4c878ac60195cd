//! The slow paths of calls, of `this`, and of an `arguments` object that may never be made.

use std::cell::Cell;

use crate::cache::{CallCache, seen};
use crate::*;

/// Checks what a call instruction is about to call, or construct, and records it.
#[inline(always)]
pub fn check_callee(vm: &mut Vm, callee: Value, constructs: bool, site: &CallCache) -> JsResult<Object> {
    match callee.as_object().filter(|object| if constructs { object.is_constructor() } else { object.is_callable() }) {
        Some(object) => {
            site.observe(vm, object);
            Ok(object)
        }
        None => Err(bad_callee(vm, callee, constructs)),
    }
}

#[cold]
pub fn bad_callee(vm: &mut Vm, callee: Value, constructs: bool) -> Throw {
    let culprit = vm.culprit(callee);
    vm.raise(if constructs { message::NOT_A_CONSTRUCTOR } else { message::NOT_A_FUNCTION }, culprit)
}

/// Calls with the elements of an array without holes, or constructs if `this` is a new target.
pub fn call_spread(vm: &mut Vm, callee: Object, this: Value, array: Gc<Array>, constructs: bool) -> JsResult<Value> {
    vm.poll_interrupt()?;
    vm.check_argument_count(array.len())?;
    let arguments = (0..array.len()).map(|index| array.get_dense(index).unwrap_or(Value::UNDEFINED));
    // SAFETY: the room was just checked, and the caller has checked the callee.
    unsafe {
        vm.stack.top.lay_out(callee, this, arguments);
        if constructs { vm.dispatch_construct(array.len()) } else { vm.dispatch_call(array.len()) }
    }
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>, for a callee that is known to be callable.
pub fn apply(vm: &mut Vm, callee: Object, this: Value, arguments: Value) -> JsResult<Value> {
    assert!(callee.is_callable());
    match vm.as_argument_list(arguments) {
        Some(array) => call_spread(vm, callee, this, array, false),
        None if arguments.is_nullish() => vm.call(callee, this, &[]),
        None => {
            let list = arguments.list_from_array_like(vm)?;
            vm.call(callee, this, list.as_slice())
        }
    }
}

#[inline(never)]
pub fn coerce_this(vm: &mut Vm, this: Value) -> Value {
    if this.is_nullish() { vm.global_object().into() } else { this.to_object(vm).map_or(this, Value::from) }
}

#[cold]
pub fn uninitialized(vm: &mut Vm, name: Value) -> Throw {
    let is_this = name.as_string().is_some_and(|name| name.units(vm) == *"this");
    vm.raise(if is_this { message::THIS_BEFORE_SUPER } else { message::UNINITIALIZED }, name)
}

/// The `arguments` of a running function, which is made only if something forces it.
pub struct LazyArguments<'a> {
    pub callee: Gc<Closure>,
    pub actual: &'a [Value],
    /// Empty until the object is made.
    pub object: &'a mut Value,
}

impl LazyArguments<'_> {
    fn force(&mut self, vm: &mut Vm) -> Value {
        if self.object.is_empty() {
            let callee = (!self.callee.record().info().strict).then_some(self.callee.into());
            *self.object = vm.create_arguments(callee, self.actual).into();
        }
        *self.object
    }

    #[inline]
    pub fn get(mut self, vm: &mut Vm, key: Value, site: &Cell<u8>) -> JsResult<Value> {
        let index = key.as_int().and_then(|index| usize::try_from(index).ok()).filter(|_| self.object.is_empty());
        if let Some(&value) = index.and_then(|index| self.actual.get(index)) {
            return Ok(value);
        }
        site.set(seen::UNUSUAL_ARGUMENT);
        if index.is_some() && vm.holes_are_undefined {
            return Ok(Value::UNDEFINED);
        }
        let key = key.to_property_key(vm)?;
        self.force(vm).get(vm, key)
    }

    /// `callee.apply(this, arguments)`, where `apply` is the value of that property.
    pub fn apply(mut self, vm: &mut Vm, apply: Value, callee: Value, this: Value, site: &CallCache) -> JsResult<Value> {
        let is_original = matches!(apply.as_native().and_then(|native| native.leaf), Some(Leaf::FunctionApply));
        match callee.as_object().filter(|callee| callee.is_callable() && is_original && self.object.is_empty()) {
            Some(callee) => {
                site.observe(vm, callee);
                vm.call(callee, this, self.actual)
            }
            None if apply.is_callable() => {
                let arguments = self.force(vm);
                vm.call(apply, callee, &[this, arguments])
            }
            None => Err(bad_callee(vm, apply, false)),
        }
    }
}
