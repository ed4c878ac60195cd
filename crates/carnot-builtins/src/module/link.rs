//! Linking: each import becomes the very cell of the variable that it names.

use std::collections::HashSet;

use carnot_bytecode::{Import, ModuleCode, Text};

use super::{Export, Module, Status, namespace, synthetic};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-moduledeclarationlinking>. Nothing is instantiated until all imports are found.
pub(super) fn link(vm: &mut Vm, graph: &[Gc<Module>]) -> JsResult<()> {
    for &module in graph {
        module
            .definition
            .get()
            .star_exports()
            .iter()
            .try_for_each(|&request| synthetic::produce(vm, module.requested.get().get(request)))?;
    }
    for &module in graph.iter().rev() {
        module.definition.get().code.iter().try_for_each(|code| bind_imports(vm, module, code))?;
    }
    // A deferred module that ran early may have linked some of these itself.
    let graph: Vec<_> = graph.iter().copied().filter(|module| module.status.get() == Status::Unlinked).collect();
    for &module in &graph {
        module.definition.get().code.iter().try_for_each(|code| instantiate(vm, module, code))?;
    }
    graph.iter().for_each(|module| module.status.set(vm, Status::Linked));
    Ok(())
}

fn bind_imports(vm: &mut Vm, module: Gc<Module>, code: &ModuleCode) -> JsResult<()> {
    code.indirect_exports.iter().try_for_each(|export| find_import(vm, module, code, export).map(drop))?;
    code.imports.iter().try_for_each(|import| {
        find_import(vm, module, code, import).and_then(|cell| module.bind(vm, &import.name, cell))
    })
}

fn find_import(vm: &mut Vm, module: Gc<Module>, code: &ModuleCode, import: &Import) -> JsResult<Gc<PropertyCell>> {
    let exporter = module.requested.get().get(import.request);
    let Some(name) = &import.imported else { return namespace::cell_of(vm, exporter) };
    let error = match resolve_export(vm, exporter, name, &mut HashSet::new())? {
        Resolution::Found(cell) => return Ok(cell),
        Resolution::Missing => message::MISSING_EXPORT,
        Resolution::Ambiguous => message::AMBIGUOUS_EXPORT,
    };
    Err(vm.raise(error, (code.requests[import.request].specifier.to_string(), name.to_string())))
}

/// Runs the module's prologue, which creates its functions.
fn instantiate(vm: &mut Vm, module: Gc<Module>, code: &ModuleCode) -> JsResult<()> {
    let unit = CodeUnit::new(vm, &code.function.source.name, Some(module.bindings.get()), Some(module.into()));
    let function = vm.instantiate(unit, code.function.clone(), Value::UNDEFINED);
    let body: Gc<Coroutine> = vm.call(function, Value::UNDEFINED, &[])?.downcast().expect("a module is a coroutine");
    body.driver.set(vm, module.into());
    module.body.set(vm, Some(body));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resolution {
    Found(Gc<PropertyCell>),
    Missing,
    Ambiguous,
}

/// <https://tc39.es/ecma262/#sec-resolveexport>
pub(super) fn resolve_export(
    vm: &mut Vm,
    module: Gc<Module>,
    name: &Text,
    visited: &mut HashSet<(Gc<Module>, Text)>,
) -> JsResult<Resolution> {
    vm.poll_interrupt()?;
    let (definition, requested) = (module.definition.get(), module.requested.get());
    if definition.code.is_none() {
        let key = vm.text_key(name);
        return Ok(synthetic::find_export(vm, module, key)?.map_or(Resolution::Missing, Resolution::Found));
    }
    match definition.exports.get(name) {
        Some(Export::Local(local)) => {
            let key = vm.text_key(local);
            Ok(module.bindings.get().binding(key).map_or(Resolution::Missing, Resolution::Found))
        }
        Some(&Export::Indirect { request, imported: None }) => {
            namespace::cell_of(vm, requested.get(request)).map(Resolution::Found)
        }
        _ if !visited.insert((module, name.clone())) => Ok(Resolution::Missing),
        Some(Export::Indirect { request, imported: Some(imported) }) => {
            resolve_export(vm, requested.get(*request), imported, visited)
        }
        None if Units::from(name) == *"default" => Ok(Resolution::Missing),
        None => definition.star_exports().iter().try_fold(Resolution::Missing, |so_far, &request| {
            Ok(match (so_far, resolve_export(vm, requested.get(request), name, visited)?) {
                (only, Resolution::Missing) | (Resolution::Missing, only) => only,
                (first, second) if first == second => first,
                _ => Resolution::Ambiguous,
            })
        }),
    }
}
