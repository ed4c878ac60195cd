//! `DisposableStack` and `AsyncDisposableStack`.
//!
//! <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack-objects>

use crate::error;
use crate::prelude::*;

type Synchronous = Methods<false>;
type Asynchronous = Methods<true>;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("DisposableStack", 0, Synchronous::construct),
    &[prototype(Intrinsic::DisposableStackPrototype)],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::DisposableStack),
    method("adopt", 2, Synchronous::adopt),
    method("defer", 1, Synchronous::defer),
    method("dispose", 0, dispose),
    getter("get disposed", Synchronous::disposed),
    method("move", 0, Synchronous::move_resources),
    method("use", 1, Synchronous::use_resource),
    alias("", "dispose").key(WellKnown::Dispose),
    to_string_tag("DisposableStack"),
]);

pub(crate) static ASYNC_CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("AsyncDisposableStack", 0, Asynchronous::construct),
    &[prototype(Intrinsic::AsyncDisposableStackPrototype)],
);

pub(crate) static ASYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::AsyncDisposableStack),
    method("adopt", 2, Asynchronous::adopt),
    method("defer", 1, Asynchronous::defer),
    self_hosted("disposeAsync", DISPOSE_ASYNC),
    getter("get disposed", Asynchronous::disposed),
    method("move", 0, Asynchronous::move_resources),
    method("use", 1, Asynchronous::use_resource),
    alias("", "disposeAsync").key(WellKnown::AsyncDispose),
    to_string_tag("AsyncDisposableStack"),
]);

const DISPOSE_ASYNC: &str = "disposeAsync() {
    return (async () => {
        const resources = takeAsyncResources(this);
        let needsAwait = false, hasAwaited = false, failed = false, failure;
        for (let index = resources.length - 2; index >= 0; index -= 2) {
            if (resources[index + 1] === undefined) {
                needsAwait = true;
                continue;
            }
            try {
                const result = call(resources[index + 1], resources[index]);
                hasAwaited = true;
                await result;
            } catch (error) {
                failure = failed ? suppress(error, failure) : error;
                failed = true;
            }
        }
        if (needsAwait && !hasAwaited) await undefined;
        if (failed) throw failure;
    })();
}";

instance! {
    struct Stack {
        /// Each value, and then its method. `None` once disposed.
        resources: Option<Gc<List>>,
        is_async: bool,
    }
}

struct Methods<const IS_ASYNC: bool>;

impl<const IS_ASYNC: bool> Methods<IS_ASYNC> {
    const NAME: &str = if IS_ASYNC { "AsyncDisposableStack" } else { "DisposableStack" };
    const PROTOTYPE: Intrinsic =
        if IS_ASYNC { Intrinsic::AsyncDisposableStackPrototype } else { Intrinsic::DisposableStackPrototype };

    fn create(vm: &mut Vm, prototype: Object, resources: Gc<List>) -> Value {
        let (resources, is_async) = (Field::new(Some(resources)), Field::new(IS_ASYNC));
        vm.new_instance(Some(prototype), |base| Stack { base, resources, is_async }).into()
    }

    fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
        let (prototype, resources) = (constructed_prototype(vm, args, Self::PROTOTYPE)?, List::new(vm));
        Ok(Self::create(vm, prototype, resources))
    }

    fn this(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<Stack>> {
        let stack = this.downcast::<Stack>().filter(|stack| stack.is_async.get() == IS_ASYNC);
        stack.ok_or_else(|| incompatible_receiver(vm, this, args, Self::NAME))
    }

    fn pending(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<List>> {
        let resources = Self::this(vm, this, args)?.resources.get();
        resources.ok_or_else(|| vm.raise(message::ALREADY_DISPOSED, (Self::NAME, callee_name(args), Self::NAME)))
    }

    fn disposed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.resources.get().is_none().into())
    }

    fn use_resource(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        let (resources, value) = (Self::pending(vm, this, args)?, args.get(0));
        if IS_ASYNC || !value.is_nullish() {
            let method = vm.get_dispose_method(value, IS_ASYNC)?;
            add(vm, resources, value, method);
        }
        Ok(value)
    }

    fn adopt(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        static RELEASE: Native = Native::new("", 0, |vm, _, args| {
            let [callback, value] = args.captures();
            vm.call(callback, Value::UNDEFINED, &[value])
        });
        let (resources, callback) = (Self::pending(vm, this, args)?, args.get(1).require_callable(vm)?);
        let method = closure(vm, &RELEASE, [callback, args.get(0)]);
        add(vm, resources, Value::UNDEFINED, method);
        Ok(args.get(0))
    }

    fn defer(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        let (resources, callback) = (Self::pending(vm, this, args)?, args.get(0).require_callable(vm)?);
        add(vm, resources, Value::UNDEFINED, callback);
        Ok(Value::UNDEFINED)
    }

    fn move_resources(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        let (resources, prototype) = (Self::pending(vm, this, args)?, vm.intrinsic(Self::PROTOTYPE));
        Self::this(vm, this, args)?.resources.take();
        Ok(Self::create(vm, prototype, resources))
    }
}

fn add(vm: &mut Vm, resources: Gc<List>, value: Value, method: Value) {
    resources.push(vm, value);
    resources.push(vm, method);
}

fn dispose(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let Some(resources) = Synchronous::this(vm, this, args)?.resources.take() else { return Ok(Value::UNDEFINED) };
    let mut failure = None;
    while let Some((method, value)) = resources.pop().zip(resources.pop()) {
        if let Err(error) = vm.attempt(|vm| vm.call(method, value, &[]))? {
            failure = Some(failure.map_or(error, |earlier| error::create_suppressed(vm, error, earlier).into()));
        }
    }
    failure.map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)))
}

/// Marks an async stack as disposed, and gives its values and methods as an array.
pub(crate) fn take_async_resources(vm: &mut Vm, this: Value) -> JsResult<Value> {
    const METHOD: &str = "AsyncDisposableStack.prototype.disposeAsync";
    let stack = this.downcast::<Stack>().filter(|stack| stack.is_async.get());
    let resources = stack.ok_or_else(|| vm.raise(message::INCOMPATIBLE_RECEIVER, (METHOD, this)))?.resources.take();
    Ok(Array::from_slice(vm, resources.as_deref().map_or(&[], List::as_slice)).into())
}
