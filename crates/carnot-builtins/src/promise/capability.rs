//! Resolving functions, and promises of any constructor.

use super::state::{Outcome, Promise, resolve};
use crate::prelude::*;

instance! {
    /// <https://tc39.es/ecma262/#sec-promisecapability-records>
    pub(super) struct Resolvers { pub promise: Value, pub resolve: Value, pub reject: Value }
}

impl Resolvers {
    /// <https://tc39.es/ecma262/#sec-newpromisecapability>
    pub fn new(vm: &mut Vm, constructor: Value) -> JsResult<Gc<Resolvers>> {
        static EXECUTOR: Native = Native::new("", 2, receive_functions);
        if constructor == vm.intrinsic(Intrinsic::Promise).into() {
            let promise = Promise::new(vm);
            let [resolve, reject] = resolving_functions(vm, promise);
            return Ok(Self::create(vm, [promise.into(), resolve, reject]));
        }
        let resolvers = Self::create(vm, [Value::UNDEFINED; 3]);
        let executor = closure(vm, &EXECUTOR, [resolvers.into()]);
        let promise = vm.construct(constructor, &[executor], None)?;
        resolvers.promise.set(vm, promise.into());
        let is_complete = resolvers.resolve.get().is_callable() && resolvers.reject.get().is_callable();
        if is_complete { Ok(resolvers) } else { Err(vm.raise(message::RESOLVERS_NOT_CALLABLE, ())) }
    }

    fn create(vm: &mut Vm, values: [Value; 3]) -> Gc<Resolvers> {
        let [promise, resolve, reject] = values.map(Field::new);
        vm.new_instance(None, |base| Resolvers { base, promise, resolve, reject })
    }

    pub fn call(&self, vm: &mut Vm, outcome: Outcome) -> JsResult<Value> {
        match outcome {
            Ok(value) => vm.call(self.resolve.get(), Value::UNDEFINED, &[value]),
            Err(error) => vm.call(self.reject.get(), Value::UNDEFINED, &[error]),
        }
    }
}

fn receive_functions(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let resolvers = captured::<Resolvers>(args);
    if !resolvers.resolve.get().is_undefined() || !resolvers.reject.get().is_undefined() {
        return Err(vm.raise(message::EXECUTOR_ALREADY_CALLED, ()));
    }
    resolvers.resolve.set(vm, args.get(0));
    resolvers.reject.set(vm, args.get(1));
    Ok(Value::UNDEFINED)
}

/// A new promise of this constructor, and the target through which a reaction settles it.
pub(super) fn new_capability(vm: &mut Vm, constructor: Value) -> JsResult<(Value, Value)> {
    if constructor == vm.intrinsic(Intrinsic::Promise).into() {
        let promise = Promise::new(vm).into();
        return Ok((promise, promise));
    }
    Resolvers::new(vm, constructor).map(|resolvers| (resolvers.promise.get(), resolvers.into()))
}

/// <https://tc39.es/ecma262/#sec-createresolvingfunctions>
///
/// Only `reject` holds the promise, until either function takes it.
fn resolving_functions(vm: &mut Vm, promise: Gc<Promise>) -> [Value; 2] {
    static RESOLVE: Native = Native::new("", 1, |vm, _, args| resolve_once(vm, args.captures()[0], Ok(args.get(0))));
    static REJECT: Native = Native::new("", 1, |vm, _, args| resolve_once(vm, args.callee().into(), Err(args.get(0))));
    let reject = closure(vm, &REJECT, [promise.into()]);
    [closure(vm, &RESOLVE, [reject]), reject]
}

fn resolve_once(vm: &mut Vm, reject: Value, outcome: Outcome) -> JsResult<Value> {
    let holder = reject.downcast::<NativeFunction>().expect("the function is native");
    if let Some(promise) = holder.captures[0].get().downcast() {
        holder.captures[0].set(vm, Value::UNDEFINED);
        resolve(vm, promise, outcome)?;
    }
    Ok(Value::UNDEFINED)
}

/// Calls a function with the resolving functions of a promise, which an exception rejects.
pub(super) fn run_executor(vm: &mut Vm, promise: Gc<Promise>, executor: Value, this: Value) -> JsResult<()> {
    let [resolve, reject] = resolving_functions(vm, promise);
    if let Err(error) = vm.attempt(|vm| vm.call(executor, this, &[resolve, reject]))? {
        resolve_once(vm, reject, Err(error))?;
    }
    Ok(())
}
