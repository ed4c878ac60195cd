//! The state of one engine.

use std::any::{Any, TypeId};
use std::io;
use std::sync::atomic::AtomicUsize;

use carnot_heap::Heap;

use crate::cache::Megamorphic;
use crate::compiler::Tiering;
use crate::interpreter::{Activation, Exit, Stack};
use crate::jobs::Jobs;
use crate::object::{ExtraViews, Shapes};
use crate::string::Atoms;
use crate::*;

type BytecodeObserver = dyn Fn(&carnot_bytecode::FunctionInfo) + Send + Sync;

#[derive(Clone)]
pub struct Options {
    /// In bytes.
    pub heap_limit: usize,
    pub compiler: Option<&'static dyn Compiler>,
    pub extensions: &'static [Extension],
    pub environment: Environment,
    pub max_tier: Tier,
    /// Whether inner functions wait for their first call to be compiled.
    pub lazy: bool,
    /// Whether `%Name` is the name of a global variable.
    pub allows_natives: bool,
    pub stress_gc: bool,
    pub stress_jit: bool,
    pub diagnostics: Diagnostics,
    pub stress_deopt: bool,
    /// Called with each function as it first gets ready to run.
    pub on_bytecode: Option<std::sync::Arc<BytecodeObserver>>,
}

impl Default for Options {
    fn default() -> Self {
        let (compiler, max_tier, on_bytecode) = (None, Tier::Interpreter, None);
        Options {
            heap_limit: if usize::BITS > 32 { Vm::LARGEST_ALLOCATION } else { 128 << 20 },
            compiler,
            extensions: &[],
            environment: Environment::default(),
            max_tier,
            lazy: true,
            allows_natives: false,
            stress_gc: false,
            stress_jit: false,
            diagnostics: Diagnostics::default(),
            stress_deopt: false,
            on_bytecode,
        }
    }
}

/// The fields that compiled code uses come first, so that their offsets are short.
#[repr(C)]
pub struct Vm {
    /// The lowest native stack address that may be used, or the highest of all while an interrupt waits.
    pub(crate) stack_limit: AtomicUsize,
    not_cell_mask: u64,
    /// The innermost running JavaScript frame.
    pub(crate) exit: Exit,
    /// The current realm whenever Rust runs. Compiled code sets it only when it calls out.
    pub(crate) realm: Option<Gc<Realm>>,
    /// On its way from a construction to `TakeNewTarget`; otherwise `undefined`.
    pub(crate) new_target: Value,
    /// Whether no realm's `Array.prototype` or `Object.prototype` has had an element.
    pub(crate) holes_are_undefined: bool,
    pub(crate) stack: Stack,
    pub(crate) megamorphic: Megamorphic,
    pub(crate) shapes: Shapes,
    pub(crate) heap: Heap,

    /// What the last [`Throw`] threw; empty for a termination.
    pub(crate) exception: Value,
    pub(crate) throw_site: Option<StackFrame>,
    pub(crate) activation: *const Activation,
    pub(crate) stack_base: usize,
    pub(crate) real_stack_limit: usize,
    pub(crate) interrupter: std::sync::Arc<Interrupter>,
    pub(crate) library: &'static Library,
    pub options: Options,
    pub(crate) tiering: Tiering,
    pub(crate) jobs: Jobs,
    pub(crate) safe_points: SafePoints,
    pub(crate) atoms: Atoms,
    pub(crate) extra_views: ExtraViews,
    /// New cells that must survive minor collections, because tables that only full ones clear point to them.
    pub(crate) promoted: Vec<Gc<AnyCell>>,
    pub(crate) realm_count: usize,
    pub(crate) names: [Option<JsString>; Name::ALL.len()],
    pub(crate) symbols: [Option<Gc<Symbol>>; WellKnown::ALL.len()],
    pub(crate) characters: [Option<JsString>; 256],
    pub(crate) number_strings: Option<Gc<Values>>,
    pub(crate) symbol_registry: Option<Gc<Table>>,
    pub(crate) kept_objects: Option<Gc<Table>>,
    pub(crate) dead_cell: Option<Gc<PropertyCell>>,
    pub(crate) roots: roots::Roots,
    extensions: Vec<(TypeId, Box<dyn Any + Send>)>,
}

// SAFETY: an engine owns its heap and stacks, uses no thread-local state, and requires `Send` of all
// Rust data that it holds. Pointers into the native stack are used only inside `enter`.
unsafe impl Send for Vm {}

impl Drop for Vm {
    fn drop(&mut self) {
        self.interrupter.aim(None);
    }
}

/// Where compiled code finds the fields of a [`Vm`].
pub mod offsets {
    use std::mem::offset_of;

    use super::Vm;

    pub const STACK_LIMIT: usize = offset_of!(Vm, stack_limit);
    pub const NOT_CELL_MASK: usize = offset_of!(Vm, not_cell_mask);
    pub const EXIT_FRAME: usize = offset_of!(Vm, exit.frame);
    pub const EXIT_ADDRESS: usize = offset_of!(Vm, exit.return_address);
    pub const EXCEPTION: usize = offset_of!(Vm, exception);
    pub const REALM: usize = offset_of!(Vm, realm);
    pub const NEW_TARGET: usize = offset_of!(Vm, new_target);
    pub const HOLES_ARE_UNDEFINED: usize = offset_of!(Vm, holes_are_undefined);
    pub const TOP: usize = offset_of!(Vm, stack.top);
    pub const TOP_LIMIT: usize = offset_of!(Vm, stack.limit);
    pub const LOADS: usize = offset_of!(Vm, megamorphic.loads);
    pub const STORES: usize = offset_of!(Vm, megamorphic.stores);
    pub const SHAPES: usize = offset_of!(Vm, shapes.first);
    pub const HEAP: usize = offset_of!(Vm, heap);
    pub const CHARACTERS: usize = offset_of!(Vm, characters);
}

impl Vm {
    pub(crate) const HEAP_OFFSET: usize = offsets::HEAP;

    /// An engine that gets its first realm on the first [`Vm::enter`].
    pub fn new(library: &'static Library, options: Options) -> io::Result<Box<Vm>> {
        let vm = Box::new(Vm {
            stack_limit: AtomicUsize::new(0),
            not_cell_mask: Value::NOT_CELL_MASK,
            exit: Exit::NONE,
            realm: None,
            new_target: Value::UNDEFINED,
            holes_are_undefined: true,
            stack: Stack::new()?,
            megamorphic: Megamorphic::new(),
            shapes: Shapes::new(),
            heap: Heap::new(options.heap_limit, options.stress_gc)?,
            exception: Value::UNDEFINED,
            throw_site: None,
            activation: std::ptr::null(),
            stack_base: 0,
            real_stack_limit: 0,
            interrupter: Default::default(),
            library,
            options,
            tiering: Tiering::default(),
            jobs: Jobs::default(),
            safe_points: SafePoints::default(),
            atoms: Atoms::with_capacity(200),
            extra_views: ExtraViews::default(),
            promoted: Vec::new(),
            realm_count: 0,
            names: [None; Name::ALL.len()],
            symbols: [None; WellKnown::ALL.len()],
            characters: [None; 256],
            number_strings: None,
            symbol_registry: None,
            kept_objects: None,
            dead_cell: None,
            roots: Default::default(),
            extensions: Vec::new(),
        });
        vm.interrupter.aim(Some(&vm.stack_limit));
        Ok(vm)
    }

    /// Runs `action`, which may use `stack_size` bytes of this thread's stack. No value or cell pointer
    /// may outlive the outermost call, except through a [`RootId`].
    #[inline(never)]
    pub fn enter<R>(&mut self, stack_size: usize, action: impl FnOnce(&mut Vm) -> R) -> R {
        #[inline(never)]
        fn below_base<R>(vm: &mut Vm, action: impl FnOnce(&mut Vm) -> R) -> R {
            if vm.realm.is_none() {
                vm.create_names();
                vm.dead_cell = Some(PropertyCell::dead(vm));
                vm.realm = Some(vm.create_realm());
            }
            vm.pass_outermost_entry();
            action(vm)
        }
        if self.stack_base != 0 {
            return action(self);
        }
        self.stack_base = carnot_heap::stack_pointer();
        self.set_stack_limit(self.stack_base.saturating_sub(stack_size));
        self.recorder().into_iter().for_each(|recorder| recorder.resume());
        let result = below_base(self, action);
        self.recorder().into_iter().for_each(|recorder| recorder.pause());
        self.stack_base = 0;
        result
    }

    /// The engine's one instance of `T`: where the library and the host keep Rust state. It must hold no
    /// value or cell pointer, except through a [`RootId`].
    #[inline]
    pub fn extension<T: Any + Send + Default>(&mut self) -> &mut T {
        let index = self.extensions.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.extensions.push((TypeId::of::<T>(), Box::<T>::default()));
            self.extensions.len() - 1
        });
        // SAFETY: the type was just compared, without the virtual call that a downcast makes.
        unsafe { &mut *(&raw mut *self.extensions[index].1).cast() }
    }

    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    /// Lists the precise roots. A minor collection may skip those that an earlier one has seen.
    pub(crate) fn list_roots(&mut self, roots: &mut Vec<Value>, all: bool) {
        roots.extend([self.exception, self.new_target]);
        roots.extend(self.names.iter().chain(&self.characters).flatten().map(|&string| Value::from(string)));
        roots.extend(self.symbols.iter().flatten().map(|&symbol| Value::from(symbol)));
        roots.extend([self.symbol_registry, self.kept_objects].into_iter().flatten().map(Value::from));
        let others = [
            self.realm.map(Gc::erase),
            self.number_strings.map(Gc::erase),
            self.dead_cell.map(Gc::erase),
            self.roots.values.map(Gc::erase),
        ];
        roots.extend(others.into_iter().flatten().map(Value::from));
        roots.extend(self.tiering.records_without_entry.map(Value::from));
        if let Some(frame) = &self.throw_site {
            roots.extend([frame.record.into(), frame.this].into_iter().chain(frame.function.map(Value::from)));
        }
        self.jobs.list_roots(roots, all);
    }
}
