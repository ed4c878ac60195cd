//! `Reflect`: <https://tc39.es/ecma262/#sec-reflect-object>

use crate::object::{array_of_keys, describe_property, get_prototype_of, to_prototype};
use crate::prelude::*;

pub(crate) static REFLECT: Blueprint = Blueprint::object(&[
    method("apply", 3, apply),
    method("construct", 2, construct),
    method("defineProperty", 3, define_property),
    method("deleteProperty", 2, delete_property),
    method("get", 2, get),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getPrototypeOf", 1, |vm, _, args| target(vm, args).and_then(|target| get_prototype_of(vm, target.into()))),
    method("has", 2, has),
    method("isExtensible", 1, |vm, _, args| target(vm, args)?.is_extensible(vm).map(Value::from)),
    method("ownKeys", 1, own_keys),
    method("preventExtensions", 1, |vm, _, args| target(vm, args)?.prevent_extensions(vm).map(Value::from)),
    method("set", 3, set),
    method("setPrototypeOf", 2, set_prototype_of),
    to_string_tag("Reflect"),
]);

fn target(vm: &mut Vm, args: Args) -> JsResult<Object> {
    object_operand(vm, args.get(0), "Reflect", args)
}

fn target_and_key(vm: &mut Vm, args: Args) -> JsResult<(Object, PropertyKey)> {
    Ok((target(vm, args)?, args.get(1).to_property_key(vm)?))
}

fn apply(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let callee = args.get(0).require_callable(vm)?.to_object(vm)?;
    if !args.get(2).is_object() {
        return Err(vm.raise(message::LIST_FROM_NON_OBJECT, ()));
    }
    operations::apply(vm, callee, args.get(1), args.get(2))
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (callee, new_target) = (args.get(0), args.get(if args.len() > 2 { 2 } else { 0 }));
    if let Some(culprit) = [callee, new_target].into_iter().find(|value| !value.is_constructor()) {
        return Err(vm.raise(message::NOT_A_CONSTRUCTOR, Quoted(culprit)));
    }
    let arguments = args.get(1).list_from_array_like(vm)?;
    vm.construct(callee, arguments.as_slice(), new_target.as_object()).map(Value::from)
}

fn define_property(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let ((target, key), descriptor) = (target_and_key(vm, args)?, PropertyDescriptor::from_value(vm, args.get(2))?);
    target.define_own_property(vm, key, &descriptor).map(Value::from)
}

fn delete_property(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args)?;
    target.delete(vm, key).map(Value::from)
}

fn get(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args)?;
    if args.len() > 2 { target.get_with_receiver(vm, key, args.get(2)) } else { target.get(vm, key) }
}

fn get_own_property_descriptor(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args)?;
    describe_property(vm, target, key)
}

fn has(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args)?;
    target.has_property(vm, key).map(Value::from)
}

fn own_keys(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let keys = target(vm, args)?.own_keys(vm)?;
    array_of_keys(vm, keys.len(), keys.iter())
}

fn set(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, key) = target_and_key(vm, args)?;
    target.set_with_receiver(vm, key, args.get(2), args.get(if args.len() > 3 { 3 } else { 0 })).map(Value::from)
}

fn set_prototype_of(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (target, prototype) = (target(vm, args)?, to_prototype(vm, args.get(1))?);
    target.set_prototype_of(vm, prototype).map(Value::from)
}
