//! `Boolean`.

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Boolean", 1, construct), &[prototype(Intrinsic::BooleanPrototype)]);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Boolean),
    method("toString", 0, |vm, this, _| {
        this_boolean(vm, this, "Boolean.prototype.toString")?.to_string(vm).map(Value::from)
    }),
    method("valueOf", 0, |vm, this, _| this_boolean(vm, this, "Boolean.prototype.valueOf")),
])
.with_body(Body::Wrapper(|_| Value::FALSE));

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let value = args.get(0).to_boolean().into();
    if args.new_target().is_none() {
        return Ok(value);
    }
    let prototype = instance_prototype(vm, args, Intrinsic::BooleanPrototype)?;
    Ok(Wrapper::new(vm, prototype, value).into())
}

/// <https://tc39.es/ecma262/#sec-thisbooleanvalue>
fn this_boolean(vm: &mut Vm, this: Value, method: &str) -> JsResult<Value> {
    let value = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.value.get());
    value.as_boolean().map(Value::from).ok_or_else(|| vm.raise(message::REQUIRES_THIS, (method, "Boolean")))
}
