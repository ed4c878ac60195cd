//! Modules: their records, and the entry points for the host and for `import()`.
//!
//! Each realm keeps its modules in a registry for good, so a `Vec` or `HashSet` may hold them.

pub(crate) mod evaluate;
mod link;
mod load;
pub(crate) mod namespace;

use std::collections::HashMap;
use std::sync::Arc;

use carnot_bytecode::{ModuleCode, ModuleRequest, Source, Text};
pub use load::{ModuleLoader, set_module_loader};

use crate::prelude::*;
use crate::promise::{self, Promise, Reaction, promise_of};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unlinked,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

word_enum!(Status { Unlinked, Linked, Evaluating, EvaluatingAsync, Evaluated });

type Modules = Gc<List<Gc<Module>>>;

instance! {
    /// <https://tc39.es/ecma262/#sec-cyclic-module-records>
    struct Module {
        name: JsString,
        definition: Gc<Boxed<Definition>>,
        status: Status,
        /// The cells of the imports and of the exported variables.
        bindings: Gc<Table>,
        /// A module for each request that has been loaded.
        requested: Modules,
        body: Option<Gc<Coroutine>>,
        /// Holds the namespace object.
        namespace: Option<Gc<PropertyCell>>,
        meta: Option<Value>,
        error: Option<Value>,
        ancestor_index: usize,
        cycle_root: Option<Gc<Module>>,
        /// Present while the evaluation waits for something.
        async_order: Option<u64>,
        async_parents: Modules,
        pending_dependencies: usize,
        evaluation: Option<Gc<Promise>>,
    }
}

/// What a module's text says. A JSON module has no code.
struct Definition {
    code: Option<ModuleCode>,
    exports: HashMap<Text, Export>,
}

enum Export {
    Local(Text),
    /// `None` for the namespace object.
    Indirect {
        request: usize,
        imported: Option<Text>,
    },
}

impl Definition {
    fn requests(&self) -> &[ModuleRequest] {
        self.code.as_ref().map_or(&[], |code| &code.requests)
    }

    fn star_exports(&self) -> &[usize] {
        self.code.as_ref().map_or(&[], |code| &code.star_exports)
    }
}

impl Module {
    fn new(vm: &mut Vm, name: &str, definition: Definition) -> Gc<Module> {
        let (name, definition) = (Field::new(vm.string(name)), Field::new(Boxed::new(vm, definition, 0)));
        let (bindings, requested, async_parents) =
            (Field::new(Table::new(vm, 0)), Field::new(List::new(vm)), Field::new(List::new(vm)));
        vm.new_instance(None, |base| Module {
            base,
            name,
            definition,
            status: Field::new(Status::Unlinked),
            bindings,
            requested,
            body: Field::default(),
            namespace: Field::default(),
            meta: Field::default(),
            error: Field::default(),
            ancestor_index: Field::new(0),
            cycle_root: Field::default(),
            async_order: Field::default(),
            async_parents,
            pending_dependencies: Field::new(0),
            evaluation: Field::default(),
        })
    }

    fn bind(&self, vm: &mut Vm, name: &Text, cell: Gc<PropertyCell>) -> JsResult<()> {
        let key = vm.text_key(name);
        put_identical(vm, &self.bindings, key.raw(), cell.into())
    }
}

/// Parses a module and reports its early errors, and does nothing else.
pub fn check_module(vm: &mut Vm, source: &Arc<Source>) -> JsResult<()> {
    load::parse(vm, source).map(drop)
}

/// Loads what a module imports, links it and starts its evaluation. Gives the promise of that.
pub fn run_module(vm: &mut Vm, source: &Arc<Source>) -> JsResult<Value> {
    let module = load::add_source(vm, source)?;
    prepare(vm, module)?;
    evaluate::evaluate(vm, module).map(Value::from)
}

fn prepare(vm: &mut Vm, module: Gc<Module>) -> JsResult<()> {
    let graph = load::load_graph(vm, module)?;
    link::link(vm, &graph)
}

/// <https://tc39.es/ecma262/#sec-evaluate-import-call>
pub(crate) fn dynamic_import(vm: &mut Vm, unit: Gc<CodeUnit>, specifier: Value, options: Value) -> JsResult<Value> {
    promise_of(vm, |vm, promise| {
        let specifier = specifier.to_string(vm)?.units(vm).to_text();
        let request = ModuleRequest { specifier, attributes: import_attributes(vm, options)? };
        let module = load::load(vm, unit.name.get(), &request)?;
        vm.enqueue_job(continue_import, [module.into(), promise.into(), Value::UNDEFINED]);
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

/// <https://tc39.es/ecma262/#sec-ContinueDynamicImport>
fn continue_import(vm: &mut Vm, [module, target, _]: [Value; 3]) -> JsResult<()> {
    static GET_NAMESPACE: Native =
        Native::new("", 0, |vm, _, args| Ok(namespace::cell_of(vm, captured(args))?.value.get()));
    let module = module.downcast().expect("the job was given a module");
    let evaluation = match vm.attempt(|vm| prepare(vm, module).and_then(|()| evaluate::evaluate(vm, module)))? {
        Ok(evaluation) => evaluation,
        Err(error) => return promise::deliver(vm, target, Err(error)),
    };
    let on_fulfilled = closure(vm, &GET_NAMESPACE, [module.into()]);
    evaluation.subscribe(vm, Reaction { on_fulfilled, ..Reaction::forward_to(target) });
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-meta-properties-runtime-semantics-evaluation>
pub(crate) fn import_meta(vm: &mut Vm, unit: Gc<CodeUnit>) -> JsResult<Value> {
    let module: Gc<Module> = unit.module.get().and_then(Value::downcast).expect("only modules can ask");
    if let Some(meta) = module.meta.get() {
        return Ok(meta);
    }
    let (meta, name) = (vm.new_object_with_prototype(None), module.name.get().to_rust_string(vm));
    for (key, text) in load::loader(vm).map(|loader| loader.meta(&name)).unwrap_or_default() {
        let value = vm.string(&text);
        meta.create_data_property_or_throw(vm, key, value)?;
    }
    module.meta.set(vm, Some(meta.into()));
    Ok(meta.into())
}
