//! `WebAssembly.Tag`: <https://webassembly.github.io/spec/js-api/#tags>

use wasmtime::{FuncType, TagType, ValType};

use crate::limits;
use crate::prelude::*;

/// <https://webassembly.github.io/spec/js-api/#limits>
const MOST_PARAMETERS: usize = 1000;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Tag", 1, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint =
    Blueprint::object(&[extra("constructor", &CONSTRUCTOR), to_string_tag("WebAssembly.Tag")]);

instance! {
    pub(crate) struct Tag { handle: Gc<Boxed<wasmtime::Tag>> }
}

impl Tag {
    pub fn handle(&self) -> wasmtime::Tag {
        **self.handle.get()
    }
}

pub(crate) fn wrap(bridge: &mut Bridge, tag: wasmtime::Tag, prototype: Option<Object>) -> JsResult<Value> {
    bridge.charge(limits::BYTES_PER_OBJECT)?;
    let vm = bridge.vm();
    let prototype = prototype.unwrap_or_else(|| vm.intrinsic(&PROTOTYPE));
    let handle = Field::new(Boxed::new(vm, tag, 0));
    Ok(vm.new_instance(Some(prototype), |base| Tag { base, handle }).into())
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let names = toolkit::require_object(vm, args.get(0))?.get(vm, "parameters")?;
    let names = web_idl::sequence(vm, names)?;
    if names.len() > MOST_PARAMETERS {
        return Err(vm.raise(message::TOO_LARGE, ("tag", MOST_PARAMETERS)));
    }
    let parameters = names.iter().map(|name| convert::to_value_type(vm, name)).collect::<JsResult<_>>()?;
    Bridge::enter(vm, |bridge| {
        let tag = allocate(bridge, parameters)?;
        wrap(bridge, tag, Some(prototype))
    })
}

fn allocate(bridge: &mut Bridge, parameters: Vec<ValType>) -> JsResult<wasmtime::Tag> {
    let tag_type = TagType::new(FuncType::new(&bridge.engine(), parameters, []));
    wasmtime::Tag::new(bridge.store(), &tag_type).or_throw(bridge)
}

/// The tag under which Wasm sees what JavaScript throws.
pub(crate) fn javascript_tag(bridge: &mut Bridge) -> JsResult<wasmtime::Tag> {
    let known = bridge.state().javascript_tag;
    let tag = known.map_or_else(|| allocate(bridge, vec![ValType::EXTERNREF]), Ok)?;
    Ok(*bridge.state().javascript_tag.insert(tag))
}

pub(crate) fn is_javascript_tag(bridge: &mut Bridge, tag: wasmtime::Tag) -> bool {
    bridge.state().javascript_tag.is_some_and(|known| wasmtime::Tag::eq(&known, &tag, bridge.store()))
}

pub(crate) fn get_javascript_tag(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    let create = |bridge: &mut Bridge| javascript_tag(bridge).and_then(|tag| wrap(bridge, tag, None));
    Bridge::enter(vm, |bridge| bridge.object_at(Address::JavaScriptTag, create))
}
