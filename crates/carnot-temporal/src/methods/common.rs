//! What every class has: a constructor, `from`, and the conversions to strings.

use crate::prelude::*;

pub(crate) trait Temporal: Class {
    /// From the arguments of the constructor.
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self>;

    /// ToTemporalDate and its like. `options` is looked at only after `item` has been read.
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self>;

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String>;

    fn argument(vm: &mut Vm, item: Value) -> JsResult<Self> {
        Self::convert(vm, item, Value::UNDEFINED)
    }
}

pub(crate) const fn constructor<T: Temporal>(length: u8, rows: &'static [Builtin]) -> Blueprint {
    Blueprint::function(Native::constructor(T::NAME.split_at("Temporal.".len()).1, length, construct::<T>), rows)
}

pub(crate) const fn from_row<T: Temporal>() -> Builtin {
    method("from", 1, |vm, _, args| T::convert(vm, args.get(0), args.get(1))?.output(vm))
}

pub(crate) const fn common_rows<T: Temporal>() -> [Builtin; 5] {
    [
        method("toString", 0, |vm, this, args| to_string::<T>(vm, this, args, args.get(0))),
        method("toJSON", 0, |vm, this, args| to_string::<T>(vm, this, args, Value::UNDEFINED)),
        method("toLocaleString", 0, to_locale_string::<T>),
        method("valueOf", 0, |vm, _, _| Err(vm.raise(message::NO_PRIMITIVE, T::NAME))),
        to_string_tag(T::NAME),
    ]
}

/// A getter, or a method without arguments.
pub(crate) fn derive<T: Class, R: Output>(vm: &mut Vm, this: Value, args: Args, part: fn(&T) -> R) -> JsResult<Value> {
    part(&receiver(vm, this, args)?).output(vm)
}

/// A method that converts its one argument, and then needs nothing more from the script.
pub(crate) fn combine<T: Class, A, R: Output>(
    vm: &mut Vm,
    this: Value,
    args: Args,
    convert: fn(&mut Vm, Value) -> JsResult<A>,
    operation: fn(&T, A) -> R,
) -> JsResult<Value> {
    operation(&receiver(vm, this, args)?, convert(vm, args.get(0))?).output(vm)
}

pub(crate) fn equals<T: Temporal + Eq>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    combine(vm, this, args, T::argument, |value: &T, other| *value == other)
}

fn construct<T: Temporal>(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    toolkit::require_new(vm, args)?;
    let value = T::construct(vm, args)?;
    let prototype = toolkit::instance_prototype(vm, args, T::prototype())?;
    Ok(crate::object::create(vm, prototype, value.wrap()))
}

fn to_string<T: Temporal>(vm: &mut Vm, this: Value, args: Args, options: Value) -> JsResult<Value> {
    let value: T = receiver(vm, this, args)?;
    let options = Options::new(vm, options)?;
    value.print(vm, options)?.output(vm)
}

/// An extension that knows locales takes over by adding `localizeTemporal` to the private intrinsic.
fn to_locale_string<T: Temporal>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let value: T = receiver(vm, this, args)?;
    match vm.intrinsic(Intrinsic::Private).get(vm, "localizeTemporal")?.as_object() {
        Some(localize) => vm.call(localize, this, &[args.get(0), args.get(1)]),
        None => value.print(vm, Options::Absent)?.output(vm),
    }
}
