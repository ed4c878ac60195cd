//! `Symbol`.

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Symbol", 0, construct),
    &[
        prototype(Intrinsic::SymbolPrototype),
        method("for", 1, register),
        method("keyFor", 1, key_for),
        well_known(WellKnown::AsyncDispose),
        well_known(WellKnown::AsyncIterator),
        well_known(WellKnown::Dispose),
        well_known(WellKnown::HasInstance),
        well_known(WellKnown::IsConcatSpreadable),
        well_known(WellKnown::Iterator),
        well_known(WellKnown::Match),
        well_known(WellKnown::MatchAll),
        well_known(WellKnown::Replace),
        well_known(WellKnown::Search),
        well_known(WellKnown::Species),
        well_known(WellKnown::Split),
        well_known(WellKnown::ToPrimitive),
        well_known(WellKnown::ToStringTag),
        well_known(WellKnown::Unscopables),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Symbol),
    method("toString", 0, to_string),
    method("valueOf", 0, value_of),
    getter("get description", description),
    method("[Symbol.toPrimitive]", 1, value_of).key(WellKnown::ToPrimitive).attributes(Attributes::CONFIGURABLE),
    to_string_tag("Symbol"),
]);

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.raise(message::NOT_A_CONSTRUCTOR, "Symbol"));
    }
    let description = args.get(0).defined().map(|description| description.to_string(vm)).transpose()?;
    Ok(Symbol::new(vm, description).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn register(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_string(vm)?;
    Ok(Symbol::registered(vm, key).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let symbol = args.get(0).downcast::<Symbol>().ok_or_else(|| vm.raise(message::NOT_A_SYMBOL, args.get(0)))?;
    Ok(symbol.description().filter(|_| symbol.is_registered()).map_or(Value::UNDEFINED, Value::from))
}

/// <https://tc39.es/ecma262/#sec-thissymbolvalue>
fn this_symbol(vm: &mut Vm, this: Value, method: &str) -> JsResult<Gc<Symbol>> {
    let value = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.value.get());
    value.downcast().ok_or_else(|| vm.raise(message::REQUIRES_THIS, (method, "Symbol")))
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let symbol = this_symbol(vm, this, "Symbol.prototype.toString")?;
    descriptive_string(vm, symbol).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symboldescriptivestring>
pub(crate) fn descriptive_string(vm: &mut Vm, symbol: Gc<Symbol>) -> JsResult<JsString> {
    let mut text = StringBuilder::new();
    text.push_str("Symbol(");
    text.push_string(vm, symbol.description().unwrap_or(vm.empty_string()));
    text.push_str(")");
    text.finish(vm)
}

fn value_of(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    this_symbol(vm, this, "Symbol.prototype.valueOf").map(Value::from)
}

fn description(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(this_symbol(vm, this, "Symbol.prototype.description")?.description().map_or(Value::UNDEFINED, Value::from))
}
