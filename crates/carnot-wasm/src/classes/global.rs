//! `WebAssembly.Global`: <https://webassembly.github.io/spec/js-api/#globals>

use wasmtime::{GlobalType, Mutability};

use crate::limits;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Global", 1, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    operation("valueOf", 0, get_value),
    attribute("get value", get_value).setter(&Native::new("set value", 1, set_value)),
    to_string_tag("WebAssembly.Global"),
]);

instance! {
    pub(crate) struct Global { handle: Gc<Boxed<wasmtime::Global>> }
}

impl Global {
    pub fn handle(&self) -> wasmtime::Global {
        **self.handle.get()
    }
}

pub(crate) fn wrap(bridge: &mut Bridge, global: wasmtime::Global, prototype: Option<Object>) -> JsResult<Value> {
    bridge.charge(limits::BYTES_PER_OBJECT)?;
    let vm = bridge.vm();
    let prototype = prototype.unwrap_or_else(|| vm.intrinsic(&PROTOTYPE));
    let handle = Field::new(Boxed::new(vm, global, 0));
    Ok(vm.new_instance(Some(prototype), |base| Global { base, handle }).into())
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let descriptor = toolkit::require_object(vm, args.get(0))?;
    let mutability = if descriptor.get(vm, "mutable")?.to_boolean() { Mutability::Var } else { Mutability::Const };
    let type_name = descriptor.get(vm, "value")?;
    let value_type = convert::to_value_type(vm, type_name)?;
    Bridge::enter(vm, |bridge| {
        let value = convert::optional_to_wasm(bridge, args.get(1).defined(), &value_type)?;
        let global = wasmtime::Global::new(bridge.store(), GlobalType::new(value_type, mutability), value);
        let global = global.or_throw(bridge)?;
        wrap(bridge, global, Some(prototype))
    })
}

fn get_value(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let global = toolkit::receiver::<Global>(vm, this, "WebAssembly.Global.value")?.handle();
    Bridge::enter(vm, |bridge| {
        let value = global.get(bridge.store());
        convert::to_script(bridge, value)
    })
}

fn set_value(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let global = toolkit::receiver::<Global>(vm, this, "WebAssembly.Global.value")?.handle();
    Bridge::enter(vm, |bridge| {
        let global_type = global.ty(bridge.store());
        if global_type.mutability().is_const() {
            return Err(bridge.vm().raise(message::IMMUTABLE_GLOBAL, ()));
        }
        let value = convert::to_wasm(bridge, args.get(0), global_type.content())?;
        global.set(bridge.store(), value).or_throw(bridge)?;
        Ok(Value::UNDEFINED)
    })
}
