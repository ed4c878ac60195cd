//! The `exports` of an instance: <https://webassembly.github.io/spec/js-api/#create-an-exports-object>
//!
//! Wasmtime's handles cannot be compared, so a thing is known by its kind and its index in the module.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use carnot_vm::IntegrityLevel;
use wasmtime::{Extern, Instance};

use crate::classes::{global, memory, table, tag};
use crate::function;
use crate::imports::Imports;
use crate::prelude::*;

/// The values are kept alive by the imports or by the exports object.
type Known = HashMap<(Discriminant<Extern>, u32), Value>;

pub(crate) fn create(bridge: &mut Bridge, instance: Instance, imports: Gc<Imports>) -> JsResult<Object> {
    let (module, mut known) = (imports.module.get(), imported_objects(imports));
    let exports = bridge.vm().new_object_with_prototype(None);
    for (position, export) in module.code().exports().enumerate() {
        let external = instance.get_export(bridge.store(), export.name()).expect("the module has this export");
        let (name, index) = (bridge.vm().string(export.name()), module.export_index(position));
        let key = (discriminant(&external), index);
        let value = wrap(bridge, external, index, known.get(&key).copied())?;
        exports.create_data_property_or_throw(bridge.vm(), name, value)?;
        known.insert(key, value);
    }
    imports.keep_alive();
    exports.set_integrity_level(bridge.vm(), IntegrityLevel::Frozen)?;
    Ok(exports)
}

/// Imports take the first indexes of each kind. Plain functions and constants have no object yet.
fn imported_objects(imports: Gc<Imports>) -> Known {
    let (mut known, mut counts) = (Known::new(), HashMap::new());
    for (external, value) in imports.externals.get().iter().zip(imports.values.get().iter()) {
        let is_wrapper = match external {
            Extern::Func(_) => function::unwrap(value).is_some(),
            Extern::Global(_) => value.downcast::<global::Global>().is_some(),
            _ => true,
        };
        let count = counts.entry(discriminant(external)).or_insert(0);
        known.extend(is_wrapper.then_some(((discriminant(external), *count), value)));
        *count += 1;
    }
    known
}

fn wrap(bridge: &mut Bridge, external: Extern, index: u32, known: Option<Value>) -> JsResult<Value> {
    match (external, known) {
        (Extern::Func(function), Some(known)) => {
            // Wasmtime gives a function another address in each instance that imports it.
            let address = function::address(bridge, function);
            bridge.object_at(address, |_| Ok(known)).map(|_| known)
        }
        (_, Some(known)) => Ok(known),
        (Extern::Func(function), None) => function::wrap(bridge, function, Some(index)),
        (Extern::Global(global), None) => global::wrap(bridge, global, None),
        (Extern::Memory(memory), None) => memory::wrap(bridge, memory, None),
        (Extern::Table(table), None) => table::wrap(bridge, table, None),
        (Extern::Tag(tag), None) => tag::wrap(bridge, tag, None),
        (Extern::SharedMemory(_), None) => Err(bridge.vm().raise(message::SHARED_MEMORY, ())),
    }
}
