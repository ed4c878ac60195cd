//! `Error` and its subclasses.

pub(crate) mod call_site;
pub(crate) mod stack;

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Error", 1, |vm, _, args| construct(vm, args, Intrinsic::ErrorPrototype)),
    &[
        prototype(Intrinsic::ErrorPrototype),
        method("captureStackTrace", 2, stack::capture_stack_trace),
        method("isError", 1, |_, _, args| Ok(is_error(args.get(0)).into())),
        number("stackTraceLimit", 10.0).attributes(Attributes::DEFAULT),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Error),
    text("name", "Error"),
    text("message", ""),
    method("toString", 0, |vm, this, _| to_string(vm, this).map(Value::from)),
]);

/// The tables of one subclass.
pub(crate) struct Subclass {
    pub constructor: Blueprint,
    pub prototype: Blueprint,
}

macro_rules! subclasses {
    ($($table:ident = $name:literal, $length:literal, $construct:ident, $constructor:ident, $prototype:ident;)*) => {$(
        pub(crate) static $table: Subclass = Subclass {
            constructor: Blueprint::function(
                Native::constructor($name, $length, |vm, _, args| $construct(vm, args, Intrinsic::$prototype)),
                &[prototype(Intrinsic::$prototype)],
            )
            .inheriting(Some(Intrinsic::Error)),
            prototype: Blueprint::object(&[
                intrinsic("constructor", Intrinsic::$constructor),
                text("name", $name),
                text("message", ""),
            ])
            .inheriting(Some(Intrinsic::ErrorPrototype)),
        };
    )*};
}

subclasses! {
    AGGREGATE = "AggregateError", 2, construct_aggregate, AggregateError, AggregateErrorPrototype;
    EVAL = "EvalError", 1, construct, EvalError, EvalErrorPrototype;
    RANGE = "RangeError", 1, construct, RangeError, RangeErrorPrototype;
    REFERENCE = "ReferenceError", 1, construct, ReferenceError, ReferenceErrorPrototype;
    SUPPRESSED = "SuppressedError", 3, construct_suppressed, SuppressedError, SuppressedErrorPrototype;
    SYNTAX = "SyntaxError", 1, construct, SyntaxError, SyntaxErrorPrototype;
    TYPE = "TypeError", 1, construct, TypeError, TypeErrorPrototype;
    URI = "URIError", 1, construct, UriError, UriErrorPrototype;
}

pub(crate) fn is_error(value: Value) -> bool {
    value.as_object().is_some_and(|object| object.kind() == Kind::Error)
}

/// An error that the engine itself raises.
pub fn create(vm: &mut Vm, prototype: impl IntrinsicName, message: JsString) -> Object {
    let prototype = vm.intrinsic(prototype);
    let error = allocate(vm, prototype, None);
    error.put(vm, Name::Message, message, Attributes::HIDDEN);
    error
}

pub(crate) fn create_aggregate(vm: &mut Vm, errors: Gc<Array>) -> Object {
    let message = vm.string(message::ALL_REJECTED.template);
    let error = create(vm, Intrinsic::AggregateErrorPrototype, message);
    error.put(vm, "errors", errors, Attributes::HIDDEN);
    error
}

pub(crate) fn create_suppressed(vm: &mut Vm, error: Value, suppressed: Value) -> Object {
    let message = vm.string(message::SUPPRESSED_IN_DISPOSAL.template);
    let object = create(vm, Intrinsic::SuppressedErrorPrototype, message);
    put_suppression(vm, object, error, suppressed)
}

fn put_suppression(vm: &mut Vm, object: Object, error: Value, suppressed: Value) -> Object {
    object.put(vm, "error", error, Attributes::HIDDEN);
    object.put(vm, "suppressed", suppressed, Attributes::HIDDEN);
    object
}

/// The stack starts below the call of `constructor`.
fn allocate(vm: &mut Vm, prototype: Object, constructor: Option<Gc<Closure>>) -> Object {
    let (error, accessor) = (vm.new_error_object(prototype), stack::accessor(vm));
    error.put(vm, Name::Stack, accessor.value, accessor.attributes);
    stack::capture(vm, error, constructor);
    error
}

/// The steps that all the constructors share.
fn initialize(
    vm: &mut Vm,
    args: Args,
    prototype: impl IntrinsicName,
    message: Value,
    options: Value,
) -> JsResult<Object> {
    let prototype = instance_prototype(vm, args, prototype)?;
    let error = allocate(vm, prototype, args.new_target().and_then(Gc::downcast));
    if let Some(message) = message.defined() {
        let message = message.to_string(vm)?;
        error.put(vm, Name::Message, message, Attributes::HIDDEN);
    }
    if let Some(options) = options.as_object()
        && options.has_property(vm, Name::Cause)?
    {
        let cause = options.get(vm, Name::Cause)?;
        error.put(vm, Name::Cause, cause, Attributes::HIDDEN);
    }
    Ok(error)
}

/// <https://tc39.es/ecma262/#sec-error-message>
pub fn construct(vm: &mut Vm, args: Args, prototype: impl IntrinsicName) -> JsResult<Value> {
    initialize(vm, args, prototype, args.get(0), args.get(1)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn construct_aggregate(vm: &mut Vm, args: Args, prototype: Intrinsic) -> JsResult<Value> {
    let (error, errors) = (initialize(vm, args, prototype, args.get(1), args.get(2))?, Array::new(vm));
    operations::append_spread(vm, errors, args.get(0))?;
    error.put(vm, "errors", errors, Attributes::HIDDEN);
    Ok(error.into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-suppressederror>
fn construct_suppressed(vm: &mut Vm, args: Args, prototype: Intrinsic) -> JsResult<Value> {
    let error = initialize(vm, args, prototype, args.get(2), Value::UNDEFINED)?;
    Ok(put_suppression(vm, error, args.get(0), args.get(1)).into())
}

/// <https://tc39.es/ecma262/#sec-error.prototype.tostring>
pub(crate) fn to_string(vm: &mut Vm, this: Value) -> JsResult<JsString> {
    let error = receiver::<ObjectBase>(vm, this, "Error.prototype.toString")?;
    let mut part = |key: Name, default: &str| match error.get(vm, key)?.defined() {
        Some(value) => value.to_string(vm),
        None => Ok(vm.string(default)),
    };
    let (name, message) = (part(Name::Name, "Error")?, part(Name::Message, "")?);
    let separator = vm.string(if name.is_empty() || message.is_empty() { "" } else { ": " });
    name.concat(vm, separator)?.concat(vm, message)
}
