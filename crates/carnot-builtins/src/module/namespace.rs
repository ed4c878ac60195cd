//! Module namespace objects: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>

use std::collections::HashSet;

use carnot_bytecode::Text;

use super::Module;
use super::link::{Resolution, resolve_export};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-getmodulenamespace>, as a constant binding.
pub(super) fn cell_of(vm: &mut Vm, module: Gc<Module>) -> JsResult<Gc<PropertyCell>> {
    if let Some(cell) = module.namespace.get() {
        return Ok(cell);
    }
    let (exports, tag) = (Table::new(vm, 0), vm.string("Module"));
    let namespace = Namespace::new(vm, exports.into()).object();
    namespace.put(vm, WellKnown::ToStringTag, tag, Attributes::NONE);
    let cell = PropertyCell::new(vm, Property::new(namespace, Attributes::NONE));
    // Stored first, because a namespace can contain itself.
    module.namespace.set(vm, Some(cell));
    refresh(vm, module).inspect_err(|_| _ = module.namespace.take()).map(|()| cell)
}

/// Lists the exports in the module's namespace, if it has one.
pub(super) fn refresh(vm: &mut Vm, module: Gc<Module>) -> JsResult<()> {
    let Some(namespace) = module.namespace.get().and_then(|cell| cell.value.get().downcast::<Namespace>()) else {
        return Ok(());
    };
    let names = exported_names(vm, module)?;
    let exports = Table::new(vm, names.len());
    for name in &names {
        if let Resolution::Found(binding) = resolve_export(vm, module, name, &mut HashSet::new())? {
            let key = vm.text_key(name).raw();
            exports.append(vm, Table::hash_identity(key), key, binding.into(), 0);
        }
    }
    namespace.exports.set(vm, exports.into());
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-getexportednames>, sorted, and with some that will not resolve.
fn exported_names(vm: &mut Vm, root: Gc<Module>) -> JsResult<Vec<Text>> {
    let (mut names, mut pending, mut seen) = (Vec::new(), vec![root], HashSet::from([root]));
    while let Some(module) = pending.pop() {
        let definition = module.definition.get();
        names.extend(definition.exports.keys().cloned());
        for (key, _) in module.bindings.get().iter().take_while(|_| definition.code.is_none()) {
            names.push(PropertyKey::from_raw(key).to_value(vm).to_string(vm)?.units(vm).to_text());
        }
        let starred = definition.star_exports().iter().map(|&request| module.requested.get().get(request));
        pending.extend(starred.filter(|&other| seen.insert(other)));
    }
    names.sort_by(|left, right| Units::from(left).compare(right.into()));
    names.dedup();
    Ok(names)
}

pub(crate) struct Methods;

fn exports(object: Object) -> Gc<Table> {
    object
        .downcast::<Namespace>()
        .and_then(|namespace| namespace.exports.get().downcast())
        .expect("a namespace has a table")
}

impl Exotic for Methods {
    fn set_prototype_of(&self, _: &mut Vm, _: Object, prototype: Option<Object>) -> JsResult<bool> {
        Ok(prototype.is_none())
    }

    fn is_extensible(&self, _: &mut Vm, _: Object) -> JsResult<bool> {
        Ok(false)
    }

    fn prevent_extensions(&self, _: &mut Vm, _: Object) -> JsResult<bool> {
        Ok(true)
    }

    fn get_own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        let Some(cell) = exports(object).binding(key) else { return Ok(object.ordinary_get_own_property(vm, key)) };
        let value = cell.value.get().present().ok_or_else(|| vm.raise(message::UNINITIALIZED, key))?;
        Ok(Some(Property::new(value, Attributes::WRITABLE | Attributes::ENUMERABLE)))
    }

    fn define_own_property(
        &self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        let Some(current) = self.get_own_property(vm, object, key)? else { return Ok(false) };
        Ok(descriptor.is_compatible_with(vm, false, Some(current))
            && descriptor.writable.is_none_or(|writable| writable == current.attributes.is_writable())
            && descriptor.value.is_none_or(|value| value.same_value(vm, current.value)))
    }

    fn has_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        Ok(exports(object).binding(key).is_some() || object.ordinary_get_own_property(vm, key).is_some())
    }

    fn set(&self, _: &mut Vm, _: Object, _: PropertyKey, _: Value, _: Value) -> JsResult<bool> {
        Ok(false)
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        Ok(!self.has_property(vm, object, key)?)
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> JsResult<Gc<List<PropertyKey>>> {
        let (keys, tag) = (List::with_capacity(vm, exports(object).len() + 1), WellKnown::ToStringTag.into_key(vm));
        exports(object)
            .iter()
            .map(|(key, _)| PropertyKey::from_raw(key))
            .chain([tag])
            .for_each(|key| keys.push(vm, key));
        Ok(keys)
    }
}
