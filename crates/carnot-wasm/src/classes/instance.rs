//! `WebAssembly.Instance`: <https://webassembly.github.io/spec/js-api/#instances>

use crate::imports::{self, Imports};
use crate::prelude::*;
use crate::{exports, failure};

/// An estimate of what the store keeps for an instance, apart from its memories and tables.
const BYTES_PER_INSTANCE: usize = 1024;
const BYTES_PER_FUNCTION: usize = 32;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Instance", 1, construct), &[extra_prototype(&PROTOTYPE)]);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    attribute("get exports", get_exports),
    to_string_tag("WebAssembly.Instance"),
]);

instance! {
    struct Instance { exports: Object }
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let module = web_idl::interface(vm, args.get(0), "WebAssembly.Module")?;
    let import_object = imports::import_object(vm, args.get(1))?;
    Bridge::enter(vm, |bridge| {
        let imports = imports::read(bridge, module, import_object)?;
        create(bridge, prototype, imports)
    })
}

fn get_exports(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(toolkit::receiver::<Instance>(vm, this, "WebAssembly.Instance.exports")?.exports.get().into())
}

pub(crate) fn create(bridge: &mut Bridge, prototype: Object, imports: Gc<Imports>) -> JsResult<Value> {
    let instance = instantiate(bridge, imports)?;
    let exports = Field::new(exports::create(bridge, instance, imports)?);
    Ok(bridge.vm().new_instance(Some(prototype), |base| Instance { base, exports }).into())
}

/// <https://webassembly.github.io/spec/js-api/#instantiate-the-core-of-a-webassembly-module>
fn instantiate(bridge: &mut Bridge, imports: Gc<Imports>) -> JsResult<wasmtime::Instance> {
    let (module, externals) = (imports.module.get(), imports.externals.get().to_vec());
    let code = module.code();
    bridge.object_at(Address::Module(code.image_range().start.addr()), |_| Ok(module.into()))?;
    bridge.charge(BYTES_PER_INSTANCE + BYTES_PER_FUNCTION * code.functions().len())?;
    bridge.state().limits.has_allocated = false;
    let outcome = bridge.run_wasm(|bridge| wasmtime::Instance::new(bridge.store(), &code, &externals))?;
    outcome.map_err(|error| match failure::is_from_code(&error) || bridge.state().limits.has_allocated {
        true => failure::to_script(bridge, &error),
        false => ErrorClass::Link.raise(bridge.vm(), &format!("{error:#}")),
    })
}
