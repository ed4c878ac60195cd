//! The `Proxy` constructor.

pub(crate) mod traps;

use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Proxy", 2, construct), &[method("revocable", 2, revocable)]);

/// <https://tc39.es/ecma262/#sec-proxy-target-handler>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_new(vm, args)?;
    create(vm, args)
}

/// <https://tc39.es/ecma262/#sec-proxycreate>
fn create(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let parts = args.get(0).as_object().zip(args.get(1).as_object());
    let (target, handler) = parts.ok_or_else(|| vm.raise(message::PROXY_OF_NON_OBJECT, ()))?;
    Ok(Proxy::new(vm, target, handler).into())
}

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    static REVOKE: Native = Native::new("", 0, |_, _, args| {
        let proxy = captured::<Proxy>(args);
        proxy.target.take();
        proxy.handler.take();
        Ok(Value::UNDEFINED)
    });
    let proxy = create(vm, args)?;
    let revoke = closure(vm, &REVOKE, [proxy]);
    Ok(object_with(vm, &[("proxy", proxy), ("revoke", revoke)]))
}
