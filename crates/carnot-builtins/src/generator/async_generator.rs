//! Async generator objects: <https://tc39.es/ecma262/#sec-asyncgenerator-objects>
//!
//! The coroutine's driver is an array with the queue of requests. A request stays at its front until it has
//! been answered, so the generator is busy exactly while the queue is not empty.

use carnot_bytecode::{FunctionKind, Resumption, Suspension};

use super::this_generator;
use crate::prelude::*;
use crate::promise::{self, Outcome, promise_of, resume_with};

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::AsyncGeneratorFunctionPrototype).attributes(Attributes::CONFIGURABLE),
    method("next", 1, |vm, this, args| enqueue(vm, this, args.get(0), Resumption::Next)),
    method("return", 1, |vm, this, args| enqueue(vm, this, args.get(0), Resumption::Return)),
    method("throw", 1, |vm, this, args| enqueue(vm, this, args.get(0), Resumption::Throw)),
    to_string_tag("AsyncGenerator"),
])
.inheriting(Some(Intrinsic::AsyncIteratorPrototype));

/// A resumption, its value and its promise.
const WORDS_PER_REQUEST: usize = 3;

fn queue(vm: &mut Vm, generator: Gc<Coroutine>) -> Gc<Array> {
    generator.driver.get().downcast().unwrap_or_else(|| {
        let queue = Array::new(vm);
        generator.driver.set(vm, queue.into());
        queue
    })
}

fn first_request(queue: Gc<Array>) -> Option<(Resumption, Value)> {
    let code = queue.get_dense(0)?.as_int()?;
    let resumption =
        [Resumption::Next, Resumption::Throw, Resumption::Return].into_iter().find(|&known| known as i32 == code);
    resumption.zip(queue.get_dense(1))
}

fn enqueue(vm: &mut Vm, this: Value, value: Value, resumption: Resumption) -> JsResult<Value> {
    let mut idle = None;
    let promise = promise_of(vm, |vm, promise| {
        let generator = this_generator(vm, this, FunctionKind::AsyncGenerator, resumption)?;
        let (queue, request) = (queue(vm, generator), [Value::int(resumption as i32), value, promise.into()]);
        idle = queue.is_empty().then_some(generator);
        queue.reserve(vm, queue.len() + WORDS_PER_REQUEST)?;
        request.into_iter().try_for_each(|word| queue.push(vm, word))
    })?;
    idle.map_or(Ok(()), |generator| drain(vm, generator)).map(|()| promise)
}

/// Answers requests until none is left, or one must wait.
fn drain(vm: &mut Vm, generator: Gc<Coroutine>) -> JsResult<()> {
    while let Some((resumption, value)) = first_request(queue(vm, generator)) {
        if generator.state() == CoroutineState::Suspended(Suspension::Start) && resumption != Resumption::Next {
            generator.finish();
        }
        let outcome = match (generator.state(), resumption) {
            (CoroutineState::Finished, Resumption::Next) => Some(Ok(Value::UNDEFINED)),
            (CoroutineState::Finished, Resumption::Throw) => Some(Err(value)),
            (CoroutineState::Finished, Resumption::Return) => {
                vm.attempt(|vm| promise::await_value(vm, generator, value))?.err().map(Err)
            }
            _ => run(vm, generator, |vm| generator.resume(vm, value, resumption))?,
        };
        let Some(outcome) = outcome else { break };
        answer(vm, generator, outcome)?;
    }
    Ok(())
}

/// What the body yields, returns or throws, or `None` if it awaits.
fn run(
    vm: &mut Vm,
    generator: Gc<Coroutine>,
    resume: impl FnOnce(&mut Vm) -> JsResult<Value>,
) -> JsResult<Option<Outcome>> {
    let outcome = vm.attempt(resume)?;
    if outcome.is_err() {
        // A full stack can keep the body from even starting.
        generator.finish();
    }
    Ok((generator.state() != CoroutineState::Suspended(Suspension::Await)).then_some(outcome))
}

/// Goes on after an `await` in the body, or after awaiting the operand of `return` for a finished generator.
pub(crate) fn continue_after_await(vm: &mut Vm, generator: Gc<Coroutine>, awaited: Outcome) -> JsResult<()> {
    let outcome = match generator.state() {
        CoroutineState::Finished => Some(awaited),
        _ => run(vm, generator, |vm| resume_with(vm, generator, awaited))?,
    };
    outcome.map_or(Ok(()), |outcome| answer(vm, generator, outcome).and_then(|()| drain(vm, generator)))
}

/// <https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep>
fn answer(vm: &mut Vm, generator: Gc<Coroutine>, outcome: Outcome) -> JsResult<()> {
    let queue = queue(vm, generator);
    let promise = queue.get_dense(2).and_then(Value::downcast).expect("a request is being served");
    let outcome = outcome.map(|value| vm.iterator_result(value, generator.state() == CoroutineState::Finished));
    promise::resolve(vm, promise, outcome)?;
    queue.splice(vm, 0..WORDS_PER_REQUEST, &[])
}
