//! Finding and parsing modules.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use carnot_bytecode::{ModuleCode, ModuleRequest, Source};

use super::{Definition, Export, Module, Status, synthetic};
use crate::prelude::*;
use crate::promise::Promise;

/// Where the host keeps modules.
pub trait ModuleHost: Send + Sync {
    /// The name of the module that `specifier` means in the script or module named `referrer`. Equal
    /// names stand for the same module.
    fn resolve(&self, vm: &mut Vm, specifier: &str, referrer: &str) -> JsResult<String>;

    fn load(&self, vm: &mut Vm, name: &str, module_type: ModuleType) -> JsResult<Loaded>;

    /// Fills in `import.meta`.
    fn describe(&self, vm: &mut Vm, name: &str, meta: Object) -> JsResult<()>;
}

pub enum Loaded {
    Source(Arc<Source>),
    Json(String),
    /// Its enumerable properties are the exports.
    Exports(Object),
    /// A function that gives such an object when the module's turn comes to be evaluated.
    Deferred(Value),
    /// A promise, which the host will fulfill with the result of [`provide_module`].
    Pending(Value),
}

/// What the `type` attribute of an import asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModuleType {
    JavaScript,
    Json,
}

/// Something that is at hand, or the promise to wait for before asking again.
pub(super) enum Progress<T> {
    Ready(T),
    Waiting(Gc<Promise>),
}

#[derive(Default)]
struct Host(Option<Arc<dyn ModuleHost>>);

/// Without a host, every import fails.
pub fn set_module_host(vm: &mut Vm, host: Arc<dyn ModuleHost>) {
    vm.extension::<Host>().0 = Some(host);
}

pub(super) fn host(vm: &mut Vm) -> Option<Arc<dyn ModuleHost>> {
    vm.extension::<Host>().0.clone()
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

    fn find(self, vm: &mut Vm, name: &str) -> Option<Value> {
        let (registry, key) = self.registry(vm, name);
        registry.lookup(vm, key)
    }
}

/// Makes a module known under a name in the current realm, where imports find it without asking the host.
pub fn provide_module(vm: &mut Vm, name: &str, module_type: ModuleType, loaded: Loaded) -> JsResult<Value> {
    let entry = match loaded {
        Loaded::Source(source) => from_source(vm, name, &source)?.into(),
        Loaded::Json(text) => synthetic::from_json(vm, name, &text)?.into(),
        Loaded::Exports(exports) => synthetic::from_exports(vm, name, exports)?.into(),
        Loaded::Deferred(producer) => synthetic::deferred(vm, name, producer).into(),
        Loaded::Pending(promise) => promise,
    };
    let (registry, key) = module_type.registry(vm, name);
    // A module that a later one replaces stays in the registry, under itself.
    registry.insert(vm, entry, entry)?;
    registry.insert(vm, key, entry).map(|()| entry)
}

/// <https://tc39.es/ecma262/#sec-HostLoadImportedModule>
pub(super) fn load(vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> JsResult<Progress<Gc<Module>>> {
    let (module_type, specifier) = (ModuleType::of(vm, request)?, Units::from(&request.specifier).to_string());
    let name = match host(vm) {
        Some(host) => host.resolve(vm, &specifier, referrer)?,
        None => specifier,
    };
    load_named(vm, &name, module_type)
}

pub(super) fn load_named(vm: &mut Vm, name: &str, module_type: ModuleType) -> JsResult<Progress<Gc<Module>>> {
    let entry = match (module_type.find(vm, name), host(vm)) {
        (Some(entry), _) => entry,
        (None, Some(host)) => {
            host.load(vm, name, module_type).and_then(|loaded| provide_module(vm, name, module_type, loaded))?
        }
        (None, None) => return Err(vm.raise(message::NO_MODULE_LOADER, name)),
    };
    let Some(promise) = entry.downcast::<Promise>() else {
        return Ok(Progress::Ready(entry.downcast().expect("an entry is a module or a promise")));
    };
    promise.mark_handled(vm);
    promise.outcome().and_then(Result::err).map_or(Ok(Progress::Waiting(promise)), |error| Err(vm.throw(error)))
}

pub(super) fn parse(vm: &mut Vm, source: &Arc<Source>) -> JsResult<ModuleCode> {
    carnot_bytecode::compile_module(source, &vm.compile_options())
        .map_err(|error| vm.raise_compile_error(Some(source), error))
}

/// <https://tc39.es/ecma262/#sec-parsemodule>
fn from_source(vm: &mut Vm, name: &str, source: &Arc<Source>) -> JsResult<Gc<Module>> {
    let code = parse(vm, source)?;
    let locals = code.local_exports.iter().map(|(name, local)| (name.clone(), Export::Local(local.clone())));
    let others = code.indirect_exports.iter().map(|export| {
        (export.name.clone(), Export::Indirect { request: export.request, imported: export.imported.clone() })
    });
    let exports: HashMap<_, _> = locals.chain(others).collect();
    let module = Module::new(vm, name, Definition { code: Some(code), exports });
    for (_, local) in module.definition.get().code.iter().flat_map(|code| &code.local_exports) {
        let cell = PropertyCell::new(vm, Property::new(Value::EMPTY, Attributes::WRITABLE));
        module.bind(vm, local, cell)?;
    }
    Ok(module)
}

/// <https://tc39.es/ecma262/#sec-LoadRequestedModules>. Gives the modules that have yet to be linked. It goes on
/// past one that is still loading, so that the host can fetch many at once.
pub(super) fn load_graph(vm: &mut Vm, root: Gc<Module>) -> JsResult<Progress<Vec<Gc<Module>>>> {
    let (mut graph, mut pending, mut seen, mut awaited) = (Vec::new(), vec![root], HashSet::new(), None);
    while let Some(module) = pending.pop() {
        if module.status.get() != Status::Unlinked || !seen.insert(module) {
            continue;
        }
        vm.poll_interrupt()?;
        let (requested, name) = (module.requested.get(), module.name.get().to_rust_string(vm));
        let first = pending.len();
        pending.extend(requested.iter());
        for (index, request) in module.definition.get().requests().iter().enumerate().skip(requested.len()) {
            match load(vm, &name, request)? {
                Progress::Ready(dependency) if index == requested.len() => {
                    requested.push(vm, dependency);
                    pending.push(dependency);
                }
                Progress::Ready(dependency) => pending.push(dependency),
                Progress::Waiting(promise) => awaited = Some(promise),
            }
        }
        pending[first..].reverse();
        graph.push(module);
    }
    Ok(awaited.map_or(Progress::Ready(graph), Progress::Waiting))
}
