//! Async iterators over synchronous ones: <https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects>

use carnot_bytecode::Resumption;

use crate::prelude::*;
use crate::promise::{self, Promise, Reaction, promise_of};

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 1, |vm, this, args| forward(vm, this, args, Resumption::Next)),
    method("return", 1, |vm, this, args| forward(vm, this, args, Resumption::Return)),
    method("throw", 1, |vm, this, args| forward(vm, this, args, Resumption::Throw)),
])
.inheriting(Some(Intrinsic::AsyncIteratorPrototype));

instance! {
    struct AsyncFromSync { iterator: Object, next: Value }
}

pub(crate) fn create(vm: &mut Vm, iterator: Object, next: Value) -> Object {
    let (prototype, iterator, next) =
        (vm.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype), Field::new(iterator), Field::new(next));
    vm.new_instance(Some(prototype), |base| AsyncFromSync { base, iterator, next }).object()
}

fn forward(vm: &mut Vm, this: Value, args: Args, resumption: Resumption) -> JsResult<Value> {
    promise_of(vm, |vm, promise| {
        let wrapper = receiver::<AsyncFromSync>(vm, this, "[Async-from-Sync Iterator]")?;
        let iterator = wrapper.iterator.get();
        let method = match resumption {
            Resumption::Next => Some(wrapper.next.get()),
            Resumption::Return => Value::from(iterator).get_method(vm, Name::Return)?,
            Resumption::Throw => Value::from(iterator).get_method(vm, Name::Throw)?,
        };
        if let Some(method) = method {
            let result = vm.call(method, iterator, &args.as_slice()[..args.len().min(1)])?;
            return await_result(vm, result, promise, (resumption != Resumption::Return).then_some(iterator));
        }
        if resumption == Resumption::Throw {
            iterator.close_iterator(vm)?;
            return Err(vm.raise(message::ITERATOR_HAS_NO_THROW, ()));
        }
        let result = vm.iterator_result(args.get(0), true);
        promise::resolve(vm, promise, Ok(result))
    })
}

/// <https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation>
fn await_result(vm: &mut Vm, result: Value, promise: Gc<Promise>, to_close: Option<Object>) -> JsResult<()> {
    static WRAP: Native =
        Native::new("", 1, |vm, _, args| Ok(vm.iterator_result(args.get(0), args.captures()[0].to_boolean())));
    static CLOSE: Native = Native::new("", 1, |vm, _, args| {
        let throw = vm.throw(args.get(0));
        Err(abort_iterator(vm, captured(args), throw))
    });
    if !result.is_object() {
        return Err(vm.raise(message::ITERATOR_RESULT_NOT_OBJECT, result));
    }
    let (done, value) = (result.get(vm, Name::Done)?.to_boolean(), result.get(vm, Name::Value)?);
    let to_close = to_close.filter(|_| !done);
    let awaited = Promise::of(vm, value)
        .map_err(|throw| to_close.into_iter().fold(throw, |throw, iterator| abort_iterator(vm, iterator, throw)))?;
    let on_fulfilled = closure(vm, &WRAP, [done.into()]);
    let on_rejected = to_close.map_or(Value::UNDEFINED, |iterator| closure(vm, &CLOSE, [iterator.into()]));
    awaited.subscribe(vm, Reaction { on_fulfilled, on_rejected, target: promise.into() });
    Ok(())
}
