//! `Object.prototype`.

use super::{get_prototype_of, set_prototype_or_throw};
use crate::date::Date;
use crate::prelude::*;
use crate::text::regexp::RegExp;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Object),
    method("__defineGetter__", 2, |vm, this, args| define_accessor(vm, this, args, Half::Getter)),
    method("__defineSetter__", 2, |vm, this, args| define_accessor(vm, this, args, Half::Setter)),
    method("hasOwnProperty", 1, has_own_property).leaf(Leaf::HasOwnProperty),
    method("__lookupGetter__", 1, |vm, this, args| look_up_accessor(vm, this, args, Half::Getter)),
    method("__lookupSetter__", 1, |vm, this, args| look_up_accessor(vm, this, args, Half::Setter)),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    intrinsic("toString", Intrinsic::ObjectToString),
    method("valueOf", 0, |vm, this, _| this.to_object(vm).map(Value::from)),
    getter("get __proto__", |vm, this, _| get_prototype_of(vm, this)).setter(&Native::new(
        "set __proto__",
        1,
        set_prototype,
    )),
    method("toLocaleString", 0, |vm, this, _| this.invoke(vm, Name::ToString, &[])),
])
.inheriting(None);

pub(crate) static TO_STRING: Blueprint = Blueprint::function(Native::new("toString", 0, to_string), &[]);

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_property_key(vm)?;
    this.to_object(vm)?.has_own_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let Some(mut object) = args.get(0).as_object() else { return Ok(Value::FALSE) };
    let wanted = this.to_object(vm)?;
    while let Some(prototype) = object.get_prototype_of(vm)? {
        if prototype == wanted {
            return Ok(Value::TRUE);
        }
        object = prototype;
    }
    Ok(Value::FALSE)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_property_key(vm)?;
    Ok(this.to_object(vm)?.own_attributes(vm, key)?.is_some_and(Attributes::is_enumerable).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let is_array = this.is_array(vm)?;
    if !this.is_nullish()
        && let Some(tag) = this.to_object(vm)?.get(vm, WellKnown::ToStringTag)?.as_string()
    {
        let mut text = StringBuilder::new();
        text.push_str("[object ");
        text.push_string(vm, tag);
        text.push_str("]");
        return text.finish(vm).map(Value::from);
    }
    let intern = |vm: &mut Vm, text: &str| vm.intern(Units::Latin1(text.as_bytes()));
    Ok(Value::from(match builtin_tag(this) {
        _ if is_array => realm_cache(vm, Slot::ArrayTag as usize, |vm| intern(vm, "[object Array]")),
        None => realm_cache(vm, Slot::ObjectTag as usize, |vm| intern(vm, "[object Object]")),
        Some(text) => intern(vm, text),
    }))
}

fn builtin_tag(value: Value) -> Option<&'static str> {
    Some(match value.downcast::<Wrapper>().map_or(value, |wrapper| wrapper.value.get()).unpack() {
        Unpacked::Undefined => "[object Undefined]",
        Unpacked::Null => "[object Null]",
        Unpacked::Boolean(_) => "[object Boolean]",
        Unpacked::Number(_) => "[object Number]",
        Unpacked::String(_) => "[object String]",
        Unpacked::Symbol(_) | Unpacked::BigInt(_) => return None,
        Unpacked::Object(object) => match object.kind() {
            Kind::Arguments | Kind::MappedArguments => "[object Arguments]",
            Kind::Error => "[object Error]",
            _ if object.is_callable() => "[object Function]",
            _ if object.downcast::<Date>().is_some() => "[object Date]",
            _ if object.downcast::<RegExp>().is_some() => "[object RegExp]",
            _ => return None,
        },
    })
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_prototype(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    if this.is_nullish() {
        return Err(vm.raise(message::CALLED_ON_NULLISH, "set Object.prototype.__proto__"));
    }
    if let Some(object) = this.as_object().filter(|_| args.get(0).is_object() || args.get(0).is_null()) {
        set_prototype_or_throw(vm, object, args.get(0).as_object())?;
    }
    Ok(Value::UNDEFINED)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Getter,
    Setter,
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__>
fn define_accessor(vm: &mut Vm, this: Value, args: Args, half: Half) -> JsResult<Value> {
    let (object, function) = (this.to_object(vm)?, args.get(1).require_callable(vm)?);
    let descriptor = PropertyDescriptor {
        get: (half == Half::Getter).then_some(function),
        set: (half == Half::Setter).then_some(function),
        enumerable: Some(true),
        configurable: Some(true),
        ..PropertyDescriptor::default()
    };
    let key = args.get(0).to_property_key(vm)?;
    object.define_property_or_throw(vm, key, &descriptor).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__>
fn look_up_accessor(vm: &mut Vm, this: Value, args: Args, half: Half) -> JsResult<Value> {
    let (mut next, key) = (Some(this.to_object(vm)?), args.get(0).to_property_key(vm)?);
    while let Some(object) = next {
        if let Some(descriptor) = object.get_own_property(vm, key)?.map(PropertyDescriptor::from) {
            return Ok(if half == Half::Getter { descriptor.get } else { descriptor.set }.unwrap_or(Value::UNDEFINED));
        }
        next = object.get_prototype_of(vm)?;
    }
    Ok(Value::UNDEFINED)
}
