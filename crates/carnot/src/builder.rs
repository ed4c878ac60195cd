//! The options of an engine.

use std::sync::Arc;

use carnot_vm::{Compiler, Diagnostics, Extension, Options, Setting, Tier, Vm};

use crate::{Engine, Error, ModuleLoader};

/// The compilers of this build.
#[cfg(feature = "jit")]
const COMPILER: Option<&dyn Compiler> = Some(&carnot_jit::Jit);
#[cfg(not(feature = "jit"))]
const COMPILER: Option<&dyn Compiler> = None;

/// The optional parts of the library that this build has.
static EXTENSIONS: &[Extension] = &[];

#[derive(Clone)]
#[must_use]
pub struct Builder {
    options: Options,
    stack_size: Option<usize>,
    loader: Option<Arc<dyn ModuleLoader>>,
    exposes_gc: bool,
    exposes_test262: bool,
}

impl Default for Builder {
    fn default() -> Self {
        let max_tier = if carnot_system::COMPILES_BY_DEFAULT { Tier::Top } else { Tier::Interpreter };
        let options = Options { compiler: COMPILER, extensions: EXTENSIONS, max_tier, ..Options::default() };
        Builder { options, stack_size: None, loader: None, exposes_gc: false, exposes_test262: false }
    }
}

impl Builder {
    pub fn build(self) -> Result<Engine, Error> {
        let vm = Vm::new(&carnot_builtins::LIBRARY, self.options)?;
        let mut engine = Engine { vm, stack_size: self.stack_size, ignores_rejections: self.exposes_test262 };
        engine.enter(|vm| {
            self.loader.into_iter().for_each(|loader| carnot_builtins::set_module_loader(vm, loader));
            if vm.options.allows_natives {
                carnot_builtins::expose_natives(vm);
            }
            if self.exposes_gc {
                carnot_builtins::expose_gc(vm);
            }
            if self.exposes_test262 {
                carnot_builtins::expose_test262(vm);
            }
            Ok(())
        })?;
        Ok(engine)
    }

    /// The most memory that scripts may keep, in bytes.
    pub fn heap_limit(mut self, bytes: usize) -> Self {
        self.options.heap_limit = bytes;
        self
    }

    /// The bytes of native stack that scripts may use, which every calling thread must have left. By default
    /// the engine asks the system, which is slow for the main thread.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.stack_size = Some(bytes);
        self
    }

    pub fn max_tier(mut self, tier: Tier) -> Self {
        self.options.max_tier = tier;
        self
    }

    pub fn time_zone(mut self, zone: Setting) -> Self {
        self.options.environment.time_zone = zone;
        self
    }

    pub fn locale(mut self, locale: Setting) -> Self {
        self.options.environment.locale = locale;
        self
    }

    /// Without one, every import fails.
    pub fn module_loader(mut self, loader: impl ModuleLoader + 'static) -> Self {
        self.loader = Some(Arc::new(loader));
        self
    }

    /// Whether a function waits for its first call to be compiled, as it does by default.
    pub fn lazy(mut self, lazy: bool) -> Self {
        self.options.lazy = lazy;
        self
    }

    /// Collects very often, to find faults.
    pub fn stress_gc(mut self, stress: bool) -> Self {
        self.options.stress_gc = stress;
        self
    }

    /// Compiles very early, to find faults.
    pub fn stress_jit(mut self, stress: bool) -> Self {
        self.options.stress_jit = stress;
        self
    }

    /// Leaves optimized code very often, to find faults.
    pub fn stress_deopt(mut self, stress: bool) -> Self {
        self.options.stress_deopt = stress;
        self
    }

    /// What the compilers report as they work.
    pub fn diagnostics(mut self, diagnostics: Diagnostics) -> Self {
        self.options.diagnostics = diagnostics;
        self
    }

    /// Accepts calls of V8's best-known `%` functions, such as `%HaveSameMap(a, b)`.
    pub fn allow_natives_syntax(mut self, allow: bool) -> Self {
        self.options.allows_natives = allow;
        self
    }

    /// Defines `gc()`.
    pub fn expose_gc(mut self, expose: bool) -> Self {
        self.exposes_gc = expose;
        self
    }

    /// Defines `print` and `$262`, and makes an unhandled rejection no error.
    pub fn expose_test262(mut self, expose: bool) -> Self {
        self.exposes_test262 = expose;
        self
    }

    /// Calls `observer` with the name and the bytecode listing of each function, before it first runs.
    pub fn on_bytecode(mut self, observer: impl Fn(&str, &str) + Send + Sync + 'static) -> Self {
        self.options.on_bytecode = Some(Arc::new(move |info| observer(&info.name.to_string(), &info.listing())));
        self
    }
}
