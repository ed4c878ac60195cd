//! `Promise` and `Promise.prototype`.

mod capability;
mod combinators;
mod state;
pub(crate) mod unhandled;

use capability::{Resolvers, new_capability, run_executor};
use combinators::{Combinator, combine};
pub(crate) use state::*;

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Promise", 1, construct),
    &[
        prototype(Intrinsic::PromisePrototype),
        method("all", 1, |vm, this, args| combine(vm, this, args.get(0), Combinator::All)),
        method("allSettled", 1, |vm, this, args| combine(vm, this, args.get(0), Combinator::AllSettled)),
        method("any", 1, |vm, this, args| combine(vm, this, args.get(0), Combinator::Any)),
        method("race", 1, |vm, this, args| combine(vm, this, args.get(0), Combinator::Race)),
        method("reject", 1, |vm, this, args| create_resolved(vm, this, Err(args.get(0)))),
        method("resolve", 1, |vm, this, args| promise_resolve(vm, this, args.get(0))),
        method("try", 1, attempt),
        method("withResolvers", 0, with_resolvers),
        SPECIES,
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Promise),
    method("then", 2, then),
    method("catch", 1, |vm, this, args| this.invoke(vm, Name::Then, &[Value::UNDEFINED, args.get(0)])),
    method("finally", 1, finally),
    to_string_tag("Promise"),
]);

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_new(vm, args)?;
    if !args.get(0).is_callable() {
        return Err(vm.raise(message::RESOLVER_NOT_FUNCTION, args.get(0)));
    }
    let prototype = instance_prototype(vm, args, Intrinsic::PromisePrototype)?;
    let promise = Promise::with_prototype(vm, prototype);
    run_executor(vm, promise, args.get(0), Value::UNDEFINED).map(|()| promise.into())
}

/// A promise of what `action` returns or throws, as an async function would give.
pub(crate) fn promise_of(vm: &mut Vm, action: impl FnOnce(&mut Vm, Gc<Promise>) -> JsResult<()>) -> JsResult<Value> {
    let promise = Promise::new(vm);
    if let Err(error) = vm.attempt(|vm| action(vm, promise))? {
        settle(vm, promise, Err(error));
    }
    Ok(promise.into())
}

fn create_resolved(vm: &mut Vm, constructor: Value, outcome: Outcome) -> JsResult<Value> {
    let (promise, target) = new_capability(vm, constructor)?;
    deliver(vm, target, outcome).map(|()| promise)
}

/// <https://tc39.es/ecma262/#sec-promise-resolve>
fn promise_resolve(vm: &mut Vm, constructor: Value, value: Value) -> JsResult<Value> {
    require_object(vm, constructor)?;
    if value.downcast::<Promise>().is_some() && value.get(vm, Name::Constructor)? == constructor {
        return Ok(value);
    }
    create_resolved(vm, constructor, Ok(value))
}

/// <https://tc39.es/ecma262/#sec-promise.try>
fn attempt(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    require_object(vm, this)?;
    match vm.attempt(|vm| vm.call(args.get(0), Value::UNDEFINED, args.rest(1)))? {
        Ok(value) => promise_resolve(vm, this, value),
        thrown => create_resolved(vm, this, thrown),
    }
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let Resolvers { promise, resolve, reject, .. } = &*Resolvers::new(vm, this)?;
    Ok(object_with(vm, &[("promise", promise.get()), ("resolve", resolve.get()), ("reject", reject.get())]))
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let promise = receiver::<Promise>(vm, this, "Promise.prototype.then")?;
    let constructor = match Promise::as_pristine(vm, this) {
        Some(_) => vm.intrinsic(Intrinsic::Promise),
        None => promise.object().species_constructor(vm, Intrinsic::Promise)?,
    };
    let (derived, target) = new_capability(vm, constructor.into())?;
    let [on_fulfilled, on_rejected] =
        [args.get(0), args.get(1)].map(|handler| if handler.is_callable() { handler } else { Value::UNDEFINED });
    promise.subscribe(vm, Reaction { on_fulfilled, on_rejected, target });
    Ok(derived)
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
fn finally(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    static RETURN: Native = Native::new("", 0, |_, _, args| Ok(args.captures()[0]));
    static THROW: Native = Native::new("", 0, |vm, _, args| Err(vm.throw(args.captures()[0])));
    static HANDLERS: [Native; 2] = [
        Native::new("", 1, |vm, _, args| run_finally(vm, args, &RETURN)),
        Native::new("", 1, |vm, _, args| run_finally(vm, args, &THROW)),
    ];
    let promise = object_operand(vm, this, "Promise.prototype", args)?;
    let (callback, constructor) = (args.get(0), promise.species_constructor(vm, Intrinsic::Promise)?.into());
    let handlers = HANDLERS
        .each_ref()
        .map(|native| if callback.is_callable() { closure(vm, native, [callback, constructor]) } else { callback });
    this.invoke(vm, Name::Then, &handlers)
}

/// Calls the callback of `finally`, waits for its result, and then lets `restore` repeat the outcome.
fn run_finally(vm: &mut Vm, args: Args, restore: &'static Native) -> JsResult<Value> {
    let [callback, constructor] = args.captures();
    let result = vm.call(callback, Value::UNDEFINED, &[])?;
    let (promise, restore) = (promise_resolve(vm, constructor, result)?, closure(vm, restore, [args.get(0)]));
    promise.invoke(vm, Name::Then, &[restore])
}

/// What a promise was fulfilled or rejected with. `None` while it is pending, and for any other value.
pub fn promise_outcome(promise: Value) -> Option<Result<Value, Value>> {
    promise.downcast::<Promise>()?.outcome()
}

/// Has `callback` called once a promise settles either way, which counts as handling it.
pub fn when_settled(vm: &mut Vm, promise: Value, callback: Value) {
    let reaction = Reaction { on_fulfilled: callback, on_rejected: callback, target: Value::UNDEFINED };
    promise.downcast::<Promise>().into_iter().for_each(|promise| promise.subscribe(vm, reaction));
}

pub fn is_promise(value: Value) -> bool {
    value.downcast::<Promise>().is_some()
}
