//! Finding and parsing modules.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

use carnot_bytecode::{ModuleCode, ModuleRequest, Source, Text};

use super::{Definition, Export, Module, Status};
use crate::prelude::*;

/// Where the host keeps modules.
pub trait ModuleLoader: Send + Sync {
    /// The name of the module that `specifier` means in the script or module named `referrer`. Equal
    /// names stand for the same module.
    fn resolve(&self, specifier: &str, referrer: &str) -> io::Result<String>;

    /// The text of the module with a name from `resolve`.
    fn load(&self, name: &str) -> io::Result<String>;

    /// The properties of the module's `import.meta`.
    fn meta(&self, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

#[derive(Default)]
struct Loader(Option<Arc<dyn ModuleLoader>>);

/// Without a loader, every import fails.
pub fn set_module_loader(vm: &mut Vm, loader: Arc<dyn ModuleLoader>) {
    vm.extension::<Loader>().0 = Some(loader);
}

pub(super) fn loader(vm: &mut Vm) -> io::Result<Arc<dyn ModuleLoader>> {
    vm.extension::<Loader>().0.clone().ok_or_else(|| io::Error::other("the host has no module loader"))
}

#[derive(Clone, Copy)]
enum ModuleType {
    JavaScript,
    Json,
}

impl ModuleType {
    fn of(vm: &mut Vm, request: &ModuleRequest) -> JsResult<Self> {
        request.attributes.iter().try_fold(Self::JavaScript, |_, (key, value)| {
            match (Units::from(key), Units::from(value)) {
                (key, _) if key != *"type" => Err(vm.raise(message::UNSUPPORTED_ATTRIBUTE, key.to_string())),
                (_, value) if value == *"json" => Ok(Self::Json),
                (_, value) => Err(vm.raise(message::UNSUPPORTED_MODULE_TYPE, value.to_string())),
            }
        })
    }

    /// The realm's registry, and the key in it of a module of this type.
    fn registry(self, vm: &mut Vm, name: &str) -> (Gc<KeyedCollection>, Value) {
        let registry = realm_cache(vm, Slot::Modules as usize, |vm| {
            let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
            KeyedCollection::new(vm, Kind::Map, prototype)
        });
        (registry, vm.string(&format!("{}{name}", self as u8)).into())
    }

    /// A module that this one replaces stays in the registry, under itself.
    fn register(self, vm: &mut Vm, name: &str, module: Gc<Module>) -> JsResult<Gc<Module>> {
        let (registry, key) = self.registry(vm, name);
        registry.insert(vm, module.into(), module.into())?;
        registry.insert(vm, key, module.into()).map(|()| module)
    }
}

/// <https://tc39.es/ecma262/#sec-HostLoadImportedModule>
pub(super) fn load(vm: &mut Vm, referrer: JsString, request: &ModuleRequest) -> JsResult<Gc<Module>> {
    let module_type = ModuleType::of(vm, request)?;
    let (specifier, referrer) = (Units::from(&request.specifier).to_string(), referrer.to_rust_string(vm));
    let found = loader(vm).and_then(|loader| Ok((loader.resolve(&specifier, &referrer)?, loader)));
    let (name, loader) =
        found.map_err(|error| vm.raise(message::CANNOT_RESOLVE_MODULE, (specifier, referrer, error.to_string())))?;
    let (registry, key) = module_type.registry(vm, &name);
    if let Some(module) = registry.lookup(vm, key).and_then(Value::downcast) {
        return Ok(module);
    }
    let text =
        loader.load(&name).map_err(|error| vm.raise(message::CANNOT_LOAD_MODULE, (&*name, error.to_string())))?;
    match module_type {
        ModuleType::JavaScript => add_source(vm, &Source::new(name, text.into_bytes())),
        ModuleType::Json => add_json(vm, &name, &text),
    }
}

pub(super) fn parse(vm: &mut Vm, source: &Arc<Source>) -> JsResult<ModuleCode> {
    carnot_bytecode::compile_module(source, &vm.compile_options())
        .map_err(|error| vm.raise_compile_error(Some(source), error))
}

/// <https://tc39.es/ecma262/#sec-parsemodule>
pub(super) fn add_source(vm: &mut Vm, source: &Arc<Source>) -> JsResult<Gc<Module>> {
    let code = parse(vm, source)?;
    let locals = code.local_exports.iter().map(|(name, local)| (name.clone(), Export::Local(local.clone())));
    let others = code.indirect_exports.iter().map(|export| {
        (export.name.clone(), Export::Indirect { request: export.request, imported: export.imported.clone() })
    });
    let exports = locals.chain(others).collect();
    let module = Module::new(vm, &source.name, Definition { code: Some(code), exports });
    for (_, local) in module.definition.get().code.iter().flat_map(|code| &code.local_exports) {
        let cell = PropertyCell::new(vm, Property::new(Value::EMPTY, Attributes::WRITABLE));
        module.bind(vm, local, cell)?;
    }
    ModuleType::JavaScript.register(vm, &source.name, module)
}

/// <https://tc39.es/ecma262/#sec-parse-json-module>
fn add_json(vm: &mut Vm, name: &str, text: &str) -> JsResult<Gc<Module>> {
    vm.check_string_length(text.len())?;
    let (text, default) = (vm.string(text), Text::from("default"));
    let value = crate::json::parse_text(vm, text)?;
    let exports = HashMap::from([(default.clone(), Export::Local(default.clone()))]);
    let module = Module::new(vm, name, Definition { code: None, exports });
    let cell = PropertyCell::new(vm, Property::new(value, Attributes::NONE));
    module.bind(vm, &default, cell)?;
    module.status.set(vm, Status::Evaluated);
    ModuleType::Json.register(vm, name, module)
}

/// <https://tc39.es/ecma262/#sec-LoadRequestedModules>. Gives the modules that have yet to be linked.
pub(super) fn load_graph(vm: &mut Vm, root: Gc<Module>) -> JsResult<Vec<Gc<Module>>> {
    let (mut graph, mut pending, mut seen) = (Vec::new(), vec![root], HashSet::new());
    while let Some(module) = pending.pop() {
        if module.status.get() != Status::Unlinked || !seen.insert(module) {
            continue;
        }
        vm.poll_interrupt()?;
        let requested = module.requested.get();
        for request in &module.definition.get().requests()[requested.len()..] {
            let dependency = load(vm, module.name.get(), request)?;
            requested.push(vm, dependency);
        }
        pending.extend((0..requested.len()).rev().map(|index| requested.get(index)));
        graph.push(module);
    }
    Ok(graph)
}
