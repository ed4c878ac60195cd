//! Modules without source text: JSON, and those of the host. Their bindings are their exports.
//!
//! A deferred module knows its names only once it has run. It lets any name be imported, and runs early only
//! where the whole list is needed before evaluation, for `export *`.

use std::collections::HashMap;

use super::{Definition, Module, Status, namespace};
use crate::prelude::*;

fn empty(vm: &mut Vm, name: &str) -> Gc<Module> {
    Module::new(vm, name, Definition { code: None, exports: HashMap::new() })
}

/// <https://tc39.es/ecma262/#sec-parse-json-module>
pub(super) fn from_json(vm: &mut Vm, name: &str, text: &str) -> JsResult<Gc<Module>> {
    vm.check_string_length(text.len())?;
    let text = vm.string(text);
    let value = crate::json::parse_text(vm, text)?;
    let exports = object_with(vm, &[("default", value)]).to_object(vm)?;
    from_exports(vm, name, exports)
}

pub(super) fn from_exports(vm: &mut Vm, name: &str, exports: Object) -> JsResult<Gc<Module>> {
    let module = empty(vm, name);
    module.status.set(vm, Status::Evaluated);
    export_all(vm, module, exports).map(|()| module)
}

pub(super) fn deferred(vm: &mut Vm, name: &str, producer: Value) -> Gc<Module> {
    let module = empty(vm, name);
    module.producer.set(vm, Some(producer));
    module
}

/// Runs a deferred module, unless it has run.
pub(super) fn produce(vm: &mut Vm, module: Gc<Module>) -> JsResult<()> {
    let Some(producer) = module.producer.take() else { return Ok(()) };
    let exports = vm.call(producer, Value::UNDEFINED, &[])?.to_object(vm)?;
    module.object.set(vm, Some(exports));
    for (key, _) in module.bindings.get().iter() {
        export(vm, module, exports, PropertyKey::from_raw(key))?;
    }
    export_all(vm, module, exports)?;
    namespace::refresh(vm, module)
}

fn export_all(vm: &mut Vm, module: Gc<Module>, exports: Object) -> JsResult<()> {
    exports.enumerable_keys(vm)?.iter().try_for_each(|key| export(vm, module, exports, key).map(drop))
}

/// As in Node, a getter that throws exports `undefined`.
fn export(vm: &mut Vm, module: Gc<Module>, exports: Object, key: PropertyKey) -> JsResult<Gc<PropertyCell>> {
    let value = vm.attempt(|vm| exports.get(vm, key))?.unwrap_or(Value::UNDEFINED);
    add_binding(vm, module, key).inspect(|cell| cell.write(vm, value))
}

fn add_binding(vm: &mut Vm, module: Gc<Module>, key: PropertyKey) -> JsResult<Gc<PropertyCell>> {
    module.bindings.get().binding(key).map(Ok).unwrap_or_else(|| {
        let cell = PropertyCell::new(vm, Property::new(Value::UNDEFINED, Attributes::WRITABLE));
        put_identical(vm, &module.bindings, key.raw(), cell.into()).map(|()| cell)
    })
}

pub(super) fn find_export(vm: &mut Vm, module: Gc<Module>, key: PropertyKey) -> JsResult<Option<Gc<PropertyCell>>> {
    match (module.bindings.get().binding(key), module.object.get()) {
        (None, Some(exports)) => export(vm, module, exports, key).map(Some),
        (None, None) if module.producer.get().is_some() => add_binding(vm, module, key).map(Some),
        (known, _) => Ok(known),
    }
}
