//! The `WebAssembly` object and its functions.
//!
//! The asynchronous ones do their work on the engine's thread, and hand over the result in a job.

use carnot_builtins::LIBRARY;

use crate::classes::module::Module;
use crate::classes::{errors, exception, global, instance, memory, module, table, tag};
use crate::imports::{self, Imports};
use crate::prelude::*;

pub(crate) static NAMESPACE: Blueprint = Blueprint::object(&[
    operation("compile", 1, compile),
    operation("validate", 1, validate),
    operation("instantiate", 1, instantiate),
    extra("Module", &module::CONSTRUCTOR),
    extra("Instance", &instance::CONSTRUCTOR),
    extra("Table", &table::CONSTRUCTOR),
    extra("Memory", &memory::CONSTRUCTOR),
    extra("Global", &global::CONSTRUCTOR),
    extra("Tag", &tag::CONSTRUCTOR),
    attribute("get JSTag", tag::get_javascript_tag),
    extra("Exception", &exception::CONSTRUCTOR),
    extra("CompileError", &errors::COMPILE),
    extra("LinkError", &errors::LINK),
    extra("RuntimeError", &errors::RUNTIME),
    to_string_tag("WebAssembly"),
]);

/// <https://webassembly.github.io/spec/js-api/#dom-webassembly-validate>
fn validate(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let bytes = web_idl::bytes(vm, args.get(0))?;
    Bridge::enter(vm, |bridge| crate::compile::validate(bridge, bytes)).map(Value::from)
}

/// <https://webassembly.github.io/spec/js-api/#dom-webassembly-compile>
fn compile(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let promise = (LIBRARY.create_promise)(vm).into();
    or_reject(vm, promise, |vm| {
        let module = module::compile(vm, args.get(0))?;
        vm.enqueue_job(
            |vm, [promise, module, _]| settle(vm, promise, Ok(module)),
            [promise, module.into(), Value::NULL],
        );
        Ok(())
    })?;
    Ok(promise)
}

/// <https://webassembly.github.io/spec/js-api/#dom-webassembly-instantiate>
fn instantiate(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let promise = (LIBRARY.create_promise)(vm).into();
    or_reject(vm, promise, |vm| {
        let import_object = imports::import_object(vm, args.get(1))?;
        if let Some(module) = args.get(0).downcast() {
            return link(vm, promise, module, import_object, false);
        }
        let module = module::compile(vm, args.get(0))?;
        vm.enqueue_job(link_compiled, [promise, module.into(), args.get(1)]);
        Ok(())
    })?;
    Ok(promise)
}

fn link_compiled(vm: &mut Vm, [promise, module, import_object]: [Value; 3]) -> JsResult<()> {
    let module = module.downcast().expect("the job was given a module");
    or_reject(vm, promise, |vm| link(vm, promise, module, import_object.as_object(), true))
}

/// Reads the imports now, and instantiates in a job.
fn link(vm: &mut Vm, promise: Value, module: Gc<Module>, object: Option<Object>, with_module: bool) -> JsResult<()> {
    let imports = Bridge::enter(vm, |bridge| imports::read(bridge, module, object))?;
    vm.enqueue_job(start, [promise, imports.into(), with_module.into()]);
    Ok(())
}

fn start(vm: &mut Vm, [promise, imports, with_module]: [Value; 3]) -> JsResult<()> {
    let imports = imports.downcast::<Imports>().expect("the job was given its imports");
    let prototype = vm.intrinsic(&instance::PROTOTYPE);
    let outcome = vm.attempt(|vm| Bridge::enter(vm, |bridge| instance::create(bridge, prototype, imports)))?;
    let outcome = outcome.map(|instance| match with_module.to_boolean() {
        true => toolkit::object_with(vm, &[("module", imports.module.get().into()), ("instance", instance)]),
        false => instance,
    });
    settle(vm, promise, outcome)
}

fn or_reject(vm: &mut Vm, promise: Value, action: impl FnOnce(&mut Vm) -> JsResult<()>) -> JsResult<()> {
    vm.attempt(action)?.or_else(|error| settle(vm, promise, Err(error)))
}

fn settle(vm: &mut Vm, promise: Value, outcome: Result<Value, Value>) -> JsResult<()> {
    (LIBRARY.settle_promise)(vm, promise.as_object().expect("a promise is an object"), outcome)
}
