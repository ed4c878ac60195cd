//! Generator objects.

pub(crate) mod async_from_sync;
pub(crate) mod async_generator;

use carnot_bytecode::{FunctionKind, Resumption, Suspension};

use crate::prelude::*;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::GeneratorFunctionPrototype).attributes(Attributes::CONFIGURABLE),
    method("next", 1, |vm, this, args| resume(vm, this, args.get(0), Resumption::Next)).step(step),
    method("return", 1, |vm, this, args| resume(vm, this, args.get(0), Resumption::Return)),
    method("throw", 1, |vm, this, args| resume(vm, this, args.get(0), Resumption::Throw)),
    to_string_tag("Generator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

#[inline]
fn this_generator(vm: &mut Vm, this: Value, kind: FunctionKind, resumption: Resumption) -> JsResult<Gc<Coroutine>> {
    this.downcast::<Coroutine>().filter(|generator| generator.function_kind() == kind).ok_or_else(|| {
        let method = match resumption {
            Resumption::Next => "next",
            Resumption::Return => "return",
            Resumption::Throw => "throw",
        };
        vm.raise(message::INCOMPATIBLE_RECEIVER, (method, this))
    })
}

/// <https://tc39.es/ecma262/#sec-generatorresume>: the value that comes out, and the state that is left.
#[inline]
fn run(vm: &mut Vm, this: Value, value: Value, resumption: Resumption) -> JsResult<(Value, CoroutineState)> {
    let generator = this_generator(vm, this, FunctionKind::Generator, resumption)?;
    match generator.state() {
        CoroutineState::Running => return Err(vm.raise(message::GENERATOR_RUNNING, ())),
        CoroutineState::Suspended(Suspension::Start) if resumption != Resumption::Next => generator.finish(),
        CoroutineState::Suspended(_) => return Ok((generator.resume(vm, value, resumption)?, generator.state())),
        CoroutineState::Finished => {}
    }
    match resumption {
        Resumption::Next => Ok((Value::UNDEFINED, CoroutineState::Finished)),
        Resumption::Return => Ok((value, CoroutineState::Finished)),
        Resumption::Throw => Err(vm.throw(value)),
    }
}

fn resume(vm: &mut Vm, this: Value, value: Value, resumption: Resumption) -> JsResult<Value> {
    Ok(match run(vm, this, value, resumption)? {
        (result, CoroutineState::Suspended(Suspension::YieldResult)) => result,
        (value, state) => vm.iterator_result(value, state == CoroutineState::Finished),
    })
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    match run(vm, this, Value::UNDEFINED, Resumption::Next)? {
        (result, CoroutineState::Suspended(Suspension::YieldResult)) => vm.unwrap_iterator_result(result),
        (value, state) => Ok((state != CoroutineState::Finished).then_some(value)),
    }
}
