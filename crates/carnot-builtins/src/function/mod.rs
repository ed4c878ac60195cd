//! `Function.prototype`.

pub(crate) mod constructors;

use carnot_bytecode::FunctionKind;

use crate::prelude::*;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::function(
    Native::new("", 0, |_, _, _| Ok(Value::UNDEFINED)),
    &[
        restricted("arguments"),
        restricted("caller"),
        intrinsic("constructor", Intrinsic::Function),
        method("apply", 2, apply).leaf(Leaf::FunctionApply),
        method("bind", 1, bind),
        method("call", 1, |vm, this, args| vm.call(this, args.get(0), args.rest(1))).leaf(Leaf::FunctionCall),
        method("toString", 0, to_string),
        method("[Symbol.hasInstance]", 1, has_instance)
            .key(WellKnown::HasInstance)
            .attributes(Attributes::NONE)
            .leaf(Leaf::FunctionHasInstance),
    ],
)
.inheriting(Some(Intrinsic::ObjectPrototype));

pub(crate) static THROW_TYPE_ERROR: Blueprint = Blueprint::function(Native::new("", 0, throw_type_error), &[]);

/// <https://tc39.es/ecma262/#sec-addrestrictedfunctionproperties>
const fn restricted(name: &'static str) -> Builtin {
    computed(name, |vm| {
        let thrower = vm.intrinsic(Intrinsic::ThrowTypeError).into();
        Accessor::new(vm, thrower, thrower).into()
    })
    .attributes(Attributes::CONFIGURABLE.with(Attributes::ACCESSOR, true))
}

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>, except that old code may probe a sloppy function's `caller`.
fn throw_type_error(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    match this.downcast::<Closure>().map(|closure| closure.record().info()) {
        Some(info) if info.kind == FunctionKind::Normal && !info.strict => Ok(Value::NULL),
        _ => Err(vm.raise(message::RESTRICTED_PROPERTY, ())),
    }
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>
fn apply(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let callee = this.require_callable(vm)?.to_object(vm)?;
    operations::apply(vm, callee, args.get(0), args.get(1))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
fn bind(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let target = this.as_object().filter(|target| target.is_callable());
    let target = target.ok_or_else(|| vm.raise(message::BIND_NOT_FUNCTION, ()))?;
    BoundFunction::new(vm, target, args.get(0), args.rest(1)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    if !this.is_callable() {
        return Err(vm.raise(message::REQUIRES_THIS, ("Function.prototype.toString", "Function")));
    }
    let closure = this.downcast::<Closure>();
    if let Some(source) = closure.and_then(|closure| closure.source_text(vm)) {
        return Ok(source.into());
    }
    let name = match closure {
        Some(closure) => Units::from(&closure.record().info().name).to_string(),
        None => this.as_native().map_or("", |native| native.name).to_owned(),
    };
    // The result must parse, which a name such as `get $&` would not.
    let name = if name.contains(['&', '+', '`', '\'']) { "" } else { &name };
    Ok(vm.string(&format!("function {name}() {{ [native code] }}")).into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    operations::ordinary_has_instance(vm, this, args.get(0)).map(Value::from)
}
