//! Modules: where they come from, and running them.

use std::sync::{Arc, Weak};

use carnot_builtins::{self as builtins, Loaded, ModuleHost};
use carnot_vm::{JsResult, Vm};

use crate::entry::{Context, Raw, Shared};
use crate::tasks::BoxFuture;
use crate::{Error, FromJs, Function, IntoJs, ModuleType, Object, Promise, Realm, Resolver, Result, Source};

/// Where an engine finds the modules that scripts import. Each realm asks once for each name.
///
/// ```
/// use carnot::{Engine, Module, ModuleLoader, ModuleType, Object, Realm, Source};
///
/// struct Database;
///
/// impl ModuleLoader for Database {
///     fn load(&self, _: &Realm, name: &str, _: ModuleType) -> carnot::Result<Module> {
///         let source = Source::new(name, format!("export default {:?}", name.to_uppercase()));
///         Ok(Module::pending(async move { Ok(Module::Source(source)) }))
///     }
/// }
///
/// let engine = Engine::builder().module_loader(Database).build();
/// let exports: Object = engine.eval_module("import name from 'ada'; export const greeting = `Hello, ${name}`")?.wait()?;
/// assert_eq!(exports.get::<String>("greeting")?, "Hello, ADA");
/// # Ok::<(), carnot::Error>(())
/// ```
pub trait ModuleLoader: Send + Sync + 'static {
    /// The name of the module that `specifier` means in the script or module named `referrer`. Equal names stand
    /// for the same module. By default the specifier is the name.
    fn resolve(&self, _realm: &Realm, specifier: &str, _referrer: &str) -> Result<String> {
        Ok(specifier.to_owned())
    }

    fn load(&self, realm: &Realm, name: &str, module_type: ModuleType) -> Result<Module>;

    /// Fills in a module's `import.meta`.
    fn describe(&self, _name: &str, _meta: &Object) -> Result<()> {
        Ok(())
    }
}

#[non_exhaustive]
pub enum Module {
    Source(Source),
    /// The default export is the parsed text.
    Json(String),
    /// The exports are the enumerable properties of the object.
    Exports(Object),
    /// A function that gives such an object, and is called when the module's turn comes to run. Any name can be
    /// imported from it, inherited ones too, and one that the object lacks is `undefined`.
    Deferred(Function),
    /// From [`Module::pending`].
    Pending(BoxFuture<Result<Module>>),
}

impl Module {
    /// A module that takes time to fetch. The imports of a graph are fetched at the same time.
    pub fn pending(future: impl Future<Output = Result<Module>> + Send + 'static) -> Self {
        Module::Pending(Box::pin(future))
    }

    fn into_loaded(self, context: &mut Context, name: &str, module_type: ModuleType) -> Result<Loaded> {
        Ok(match self {
            Module::Source(source) => Loaded::Source(source.0),
            Module::Json(text) => Loaded::Json(text),
            Module::Exports(exports) => {
                Loaded::Exports(exports.into_raw(context)?.as_object().expect("the handle was made of an object"))
            }
            Module::Deferred(producer) => Loaded::Deferred(producer.into_raw(context)?),
            Module::Pending(future) => {
                let (promise, resolver) = Resolver::new(context);
                context.shared.tasks.spawn(Box::pin(finish_loading(future, resolver, name.to_owned(), module_type)));
                Loaded::Pending(promise)
            }
        })
    }

    fn provide(self, context: &mut Context, name: &str, module_type: ModuleType) -> Result<Raw> {
        let loaded = self.into_loaded(context, name, module_type)?;
        context.run(|vm| builtins::provide_module(vm, name, module_type, loaded))
    }
}

fn finish_loading(
    future: BoxFuture<Result<Module>>,
    resolver: Resolver,
    name: String,
    module_type: ModuleType,
) -> BoxFuture<()> {
    Box::pin(async move {
        let module = future.await;
        // If a limit stops the jobs that follow, those who wait on the realm are told.
        let _ = resolver.settle(|context| module?.provide(context, &name, module_type));
    })
}

pub(crate) struct Host {
    pub loader: Arc<dyn ModuleLoader>,
    pub engine: Weak<Shared>,
}

impl Host {
    fn call<T>(&self, vm: &mut Vm, action: impl FnOnce(&mut Context) -> Result<T>) -> JsResult<T> {
        Context::call_host(&self.engine.upgrade().expect("the engine is running"), vm, action)
    }
}

impl ModuleHost for Host {
    fn resolve(&self, vm: &mut Vm, specifier: &str, referrer: &str) -> JsResult<String> {
        self.call(vm, |context| self.loader.resolve(&context.realm(), specifier, referrer))
    }

    fn load(&self, vm: &mut Vm, name: &str, module_type: ModuleType) -> JsResult<Loaded> {
        self.call(vm, |context| {
            self.loader.load(&context.realm(), name, module_type)?.into_loaded(context, name, module_type)
        })
    }

    fn describe(&self, vm: &mut Vm, name: &str, meta: carnot_vm::Object) -> JsResult<()> {
        self.call(vm, |context| self.loader.describe(name, &Object::from_raw(meta.into(), context)?))
    }
}

impl Realm {
    /// Starts a module, and gives the promise of its namespace. Later imports of the source's name find it.
    pub fn eval_module(&self, source: impl Into<Source>) -> Result<Promise> {
        let source = source.into();
        self.produce(|vm| builtins::run_module(vm, &source.0))
    }

    /// Reports the early errors of a module, and neither loads nor runs anything.
    pub fn check_module(&self, source: &Source) -> Result<()> {
        self.enter(|context| context.run(|vm| builtins::check_module(vm, &source.0)))
    }

    /// `import(specifier)`, with an empty name as the referrer.
    pub fn import(&self, specifier: &str) -> Result<Promise> {
        self.enter(|context| {
            let specifier = specifier.into_raw(context)?;
            Promise::from_raw(
                context.run(|vm| builtins::import_module(vm, vm.empty_string(), specifier, Raw::UNDEFINED))?,
                context,
            )
        })
    }

    /// The namespace of the module with a resolved name, at once. Fails with [`Error::Stalled`] if the module or one
    /// that it imports is pending, or has a top-level `await`.
    pub fn require(&self, name: &str) -> Result<Object> {
        self.enter(|context| {
            Object::from_raw(context.run(|vm| builtins::require_module(vm, name))?.ok_or(Error::Stalled)?, context)
        })
    }

    /// Makes a module known under a name in this realm, with or without a loader.
    ///
    /// ```
    /// let engine = carnot::Engine::new();
    /// let exports = engine.object()?;
    /// exports.set("square", |side: f64| side * side)?;
    /// engine.define_module("geometry", carnot::Module::Exports(exports))?;
    /// engine.eval_module("import { square } from 'geometry'; globalThis.area = square(3)")?.wait::<()>()?;
    /// assert_eq!(engine.global::<f64>("area")?, 9.0);
    /// # Ok::<(), carnot::Error>(())
    /// ```
    pub fn define_module(&self, name: &str, module: Module) -> Result<()> {
        let module_type = if matches!(module, Module::Json(_)) { ModuleType::Json } else { ModuleType::JavaScript };
        self.enter(|context| module.provide(context, name, module_type).map(drop))
    }
}
