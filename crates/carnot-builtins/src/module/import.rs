//! The ways into a graph of modules: `import()`, and those of the host.

use std::sync::Arc;

use carnot_bytecode::{ModuleRequest, Source, Text};

use super::load::{self, Loaded, ModuleType, Progress};
use super::{Module, evaluate, link, namespace};
use crate::prelude::*;
use crate::promise::{self, Promise, Reaction, promise_of};

/// Parses a module and reports its early errors, and does nothing else.
pub fn check_module(vm: &mut Vm, source: &Arc<Source>) -> JsResult<()> {
    load::parse(vm, source).map(drop)
}

/// Starts a module at once, and gives the promise of its namespace.
pub fn run_module(vm: &mut Vm, source: &Arc<Source>) -> JsResult<Value> {
    let module = load::provide_module(vm, &source.name, ModuleType::JavaScript, Loaded::Source(source.clone()))?;
    promise_of(vm, |vm, promise| continue_import(vm, [module, promise.into(), Value::UNDEFINED]))
}

/// The namespace of the module with a resolved name, unless loading or evaluating it would have to wait.
pub fn require_module(vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
    let Progress::Ready(module) = load::load_named(vm, name, ModuleType::JavaScript)? else { return Ok(None) };
    let Progress::Ready(graph) = load::load_graph(vm, module)? else { return Ok(None) };
    if graph.iter().any(|module| module.awaits()) {
        return Ok(None);
    }
    link::link(vm, &graph)?;
    if !module.is_running() {
        let evaluation = evaluate::evaluate(vm, module)?;
        evaluation.mark_handled(vm);
        let Some(outcome) = evaluation.outcome() else { return Ok(None) };
        outcome.map_err(|error| vm.throw(error))?;
    }
    Ok(Some(namespace::cell_of(vm, module)?.value.get()))
}

/// <https://tc39.es/ecma262/#sec-evaluate-import-call>
pub fn import_module(vm: &mut Vm, referrer: JsString, specifier: Value, options: Value) -> JsResult<Value> {
    static CONTINUE: Native = Native::new("", 0, |vm, _, args| {
        continue_import(vm, [args.get(0), args.captures()[0], Value::UNDEFINED]).map(|()| Value::UNDEFINED)
    });
    static REJECT: Native = Native::new("", 0, |vm, _, args| {
        promise::deliver(vm, args.captures()[0], Err(args.get(0))).map(|()| Value::UNDEFINED)
    });
    promise_of(vm, |vm, promise| {
        let (specifier, referrer) = (specifier.to_string(vm)?.units(vm).to_text(), referrer.to_rust_string(vm));
        let request = ModuleRequest { specifier, attributes: import_attributes(vm, options)? };
        match load::load(vm, &referrer, &request)? {
            Progress::Ready(module) => {
                vm.enqueue_job(continue_import, [module.into(), promise.into(), Value::UNDEFINED])
            }
            Progress::Waiting(loading) => {
                let [on_fulfilled, on_rejected] =
                    [&CONTINUE, &REJECT].map(|native| closure(vm, native, [promise.into()]));
                loading.subscribe(vm, Reaction { on_fulfilled, on_rejected, target: Value::UNDEFINED });
            }
        }
        Ok(())
    })
}

fn import_attributes(vm: &mut Vm, options: Value) -> JsResult<Vec<(Text, Text)>> {
    let with = options.defined().map(|options| require_object(vm, options)?.get(vm, "with")).transpose()?;
    let Some(with) = with.and_then(Value::defined) else { return Ok(Vec::new()) };
    let mut attributes = Vec::new();
    require_object(vm, with)?.for_each_enumerable(vm, Enumerate::Strings, |vm, key, value| {
        let key = key.to_value(vm).to_string(vm)?.units(vm).to_text();
        attributes.push(value.as_string().map(|value| (key, value.units(vm).to_text())));
        Ok(())
    })?;
    attributes.into_iter().collect::<Option<_>>().ok_or_else(|| vm.raise(message::ATTRIBUTE_NOT_STRING, ()))
}

/// Gives the promise of the evaluation, once all of the graph has been loaded.
fn start(vm: &mut Vm, module: Gc<Module>) -> JsResult<Progress<Gc<Promise>>> {
    match load::load_graph(vm, module)? {
        Progress::Ready(graph) => {
            link::link(vm, &graph).and_then(|()| evaluate::evaluate(vm, module)).map(Progress::Ready)
        }
        Progress::Waiting(loading) => Ok(Progress::Waiting(loading)),
    }
}

/// <https://tc39.es/ecma262/#sec-ContinueDynamicImport>
fn continue_import(vm: &mut Vm, [module, target, _]: [Value; 3]) -> JsResult<()> {
    static GET_NAMESPACE: Native =
        Native::new("", 0, |vm, _, args| Ok(namespace::cell_of(vm, captured(args))?.value.get()));
    static RETRY: Native = Native::new("", 0, |vm, _, args| {
        let [module, target] = args.captures();
        continue_import(vm, [module, target, Value::UNDEFINED]).map(|()| Value::UNDEFINED)
    });
    match vm.attempt(|vm| start(vm, module.downcast().expect("the job was given a module")))? {
        Ok(Progress::Ready(evaluation)) => {
            let on_fulfilled = closure(vm, &GET_NAMESPACE, [module]);
            evaluation.subscribe(vm, Reaction { on_fulfilled, ..Reaction::forward_to(target) });
        }
        Ok(Progress::Waiting(loading)) => {
            let retry = closure(vm, &RETRY, [module, target]);
            loading.subscribe(vm, Reaction { on_fulfilled: retry, on_rejected: retry, target: Value::UNDEFINED });
        }
        Err(error) => promise::deliver(vm, target, Err(error))?,
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-meta-properties-runtime-semantics-evaluation>
pub(crate) fn import_meta(vm: &mut Vm, unit: Gc<CodeUnit>) -> JsResult<Value> {
    let module: Gc<Module> = unit.module.get().and_then(Value::downcast).expect("only modules can ask");
    if let Some(meta) = module.meta.get() {
        return Ok(meta);
    }
    let (meta, name) = (vm.new_object_with_prototype(None), module.name.get().to_rust_string(vm));
    load::host(vm).map_or(Ok(()), |host| host.describe(vm, &name, meta))?;
    module.meta.set(vm, Some(meta.into()));
    Ok(meta.into())
}
