//! Modules and their records.
//!
//! Each realm keeps its modules in a registry for good, so a `Vec` or `HashSet` may hold them.

pub(crate) mod evaluate;
mod import;
mod link;
mod load;
pub(crate) mod namespace;
mod synthetic;

use std::collections::HashMap;

use carnot_bytecode::{ModuleCode, ModuleRequest, Text};
pub(crate) use import::import_meta;
pub use import::{check_module, import_module, require_module, run_module};
pub use load::{Loaded, ModuleHost, ModuleType, provide_module, set_module_host};

use crate::prelude::*;
use crate::promise::Promise;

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
        /// Of a deferred module that has yet to run.
        producer: Option<Value>,
        /// What that gave.
        object: Option<Object>,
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

/// What a module's text says. A synthetic module has neither code nor a list of exports.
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
            producer: Field::default(),
            object: Field::default(),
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
