//! `WebAssembly.Exception`: <https://webassembly.github.io/spec/js-api/#exceptions>

use wasmtime::{ExnRef, ExnRefPre, ExnType, OwnedRooted, Rooted, Val};

use super::tag::{self, Tag};
use crate::managed::{self, Managed};
use crate::prelude::*;
use crate::web_idl::AddressType;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Exception", 2, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    operation("getArg", 2, get_argument),
    operation("is", 1, is),
    attribute("get stack", |vm, this, args| Ok(receiver(vm, this, args)?.stack.get())),
    to_string_tag("WebAssembly.Exception"),
]);

instance! {
    pub(crate) struct Exception { reference: Gc<Boxed<OwnedRooted<ExnRef>>>, stack: Value }
}

impl Exception {
    pub fn reference(&self, bridge: &mut Bridge) -> Rooted<ExnRef> {
        self.reference.get().to_rooted(bridge.store())
    }

    fn has_tag(&self, bridge: &mut Bridge, tag: Value) -> JsResult<bool> {
        let tag = web_idl::interface::<Tag>(bridge.vm(), tag, "WebAssembly.Tag")?.handle();
        let own = self.reference(bridge).tag(bridge.store()).or_throw(bridge)?;
        Ok(wasmtime::Tag::eq(&own, &tag, bridge.store()))
    }
}

/// What Wasm catches when JavaScript throws this value.
pub(crate) fn to_wasm(bridge: &mut Bridge, thrown: Value) -> JsResult<Rooted<ExnRef>> {
    if let Some(exception) = thrown.downcast::<Exception>() {
        return Ok(exception.reference(bridge));
    }
    let (tag, payload) = (tag::javascript_tag(bridge)?, List::from_slice(bridge.vm(), &[thrown]));
    allocate(bridge, tag, payload)
}

/// What JavaScript catches when Wasm throws this exception.
pub(crate) fn to_script(bridge: &mut Bridge, exception: Rooted<ExnRef>) -> JsResult<Value> {
    let tag = exception.tag(bridge.store()).or_throw(bridge)?;
    if tag::is_javascript_tag(bridge, tag) {
        return field(bridge, exception, 0);
    }
    let prototype = bridge.vm().intrinsic(&PROTOTYPE);
    wrap(bridge, exception, prototype, Value::UNDEFINED)
}

fn allocate(bridge: &mut Bridge, tag: wasmtime::Tag, payload: Gc<List>) -> JsResult<Rooted<ExnRef>> {
    let tag_type = tag.ty(bridge.store());
    let fields: Vec<Val> = convert::list_to_wasm(bridge, payload, &tag_type.ty().params().collect::<Vec<_>>())?;
    let exception_type = ExnType::from_tag_type(&tag_type).or_throw(bridge)?;
    let allocator = ExnRefPre::new(bridge.store(), exception_type);
    ExnRef::new(bridge.store(), &allocator, &tag, &fields).or_throw(bridge)
}

fn wrap(bridge: &mut Bridge, exception: Rooted<ExnRef>, prototype: Object, stack: Value) -> JsResult<Value> {
    managed::wrap(bridge, Managed::Exception(exception), |bridge| {
        let owned = exception.to_owned_rooted(bridge.store()).or_throw(bridge)?;
        let vm = bridge.vm();
        let reference = Field::new(Boxed::new(vm, owned, managed::BYTES_PER_WRAPPER));
        Ok(vm.new_instance(Some(prototype), |base| Exception { base, reference, stack: Field::new(stack) }).into())
    })
}

fn field(bridge: &mut Bridge, exception: Rooted<ExnRef>, index: usize) -> JsResult<Value> {
    let value = exception.field(bridge.store(), index).or_throw(bridge)?;
    convert::to_script(bridge, value)
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let tag = web_idl::interface::<Tag>(vm, args.get(0), "WebAssembly.Tag")?.handle();
    let (payload, stack) = (web_idl::sequence(vm, args.get(1))?, requested_stack(vm, args.get(2))?);
    Bridge::enter(vm, |bridge| {
        if tag::is_javascript_tag(bridge, tag) {
            return Err(bridge.vm().raise(message::JAVASCRIPT_TAG, ()));
        }
        let exception = allocate(bridge, tag, payload)?;
        wrap(bridge, exception, prototype, stack)
    })
}

fn requested_stack(vm: &mut Vm, options: Value) -> JsResult<Value> {
    if options.is_nullish() || !toolkit::require_object(vm, options)?.get(vm, "traceStack")?.to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    let message = vm.string("");
    toolkit::create_error(vm, Intrinsic::ErrorPrototype, message).get(vm, "stack")
}

fn receiver(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<Exception>> {
    this.downcast().ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, "WebAssembly.Exception"))
}

/// <https://webassembly.github.io/spec/js-api/#dom-exception-getarg>
fn get_argument(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (exception, index) = (receiver(vm, this, args)?, AddressType::I32.read(vm, args.get(1), "index")? as usize);
    Bridge::enter(vm, |bridge| {
        if !exception.has_tag(bridge, args.get(0))? {
            return Err(bridge.vm().raise(message::WRONG_TAG, ()));
        }
        let exception = exception.reference(bridge);
        let length = exception.ty(bridge.store()).or_throw(bridge)?.fields().len();
        if index >= length {
            return Err(bridge.vm().raise(message::INDEX_OUT_OF_RANGE, (index, length)));
        }
        field(bridge, exception, index)
    })
}

/// <https://webassembly.github.io/spec/js-api/#dom-exception-is>
fn is(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let exception = receiver(vm, this, args)?;
    Bridge::enter(vm, |bridge| exception.has_tag(bridge, args.get(0))).map(Value::from)
}
