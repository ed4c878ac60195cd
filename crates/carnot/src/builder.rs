//! The options of an engine.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use carnot_vm::{Compiler, Diagnostics, Extension, Options, Setting, Tier, Vm};

use crate::entry::{Context, Settings, Shared};
use crate::{Engine, Error, ModuleLoader, Result};

/// The compilers of this build.
#[cfg(feature = "jit")]
const COMPILER: Option<&dyn Compiler> = Some(&carnot_jit::Jit);
#[cfg(not(feature = "jit"))]
const COMPILER: Option<&dyn Compiler> = None;

/// The optional parts of the library that this build has.
static EXTENSIONS: &[Extension] = &[
    #[cfg(feature = "temporal")]
    carnot_temporal::EXTENSION,
    #[cfg(feature = "intl")]
    carnot_intl::EXTENSION,
    #[cfg(feature = "wasm")]
    carnot_wasm::EXTENSION,
];

/// The options of an [`Engine`].
///
/// ```
/// use std::time::{Duration, UNIX_EPOCH};
/// use carnot::{Engine, Error, Setting};
///
/// let engine = Engine::builder()
///     .time_limit(Duration::from_millis(50))
///     .clock(|| UNIX_EPOCH)
///     .time_zone(Setting::Named("Asia/Tokyo".into()))
///     .build();
/// assert!(matches!(engine.eval::<()>("for (;;);"), Err(Error::TimeLimit)));
/// assert_eq!(engine.eval::<u32>("new Date().getHours()")?, 9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    options: Options,
    settings: Settings,
    loader: Option<Arc<dyn ModuleLoader>>,
}

impl Default for Builder {
    fn default() -> Self {
        let max_tier = if carnot_system::COMPILES_BY_DEFAULT { Tier::Top } else { Tier::Interpreter };
        let options = Options { compiler: COMPILER, extensions: EXTENSIONS, max_tier, ..Options::default() };
        Builder { options, settings: Settings::default(), loader: None }
    }
}

/// Defines in the current realm the functions for testing that the engine was asked for.
pub(crate) fn expose_hooks(context: &mut Context) {
    let (settings, vm) = (&context.shared.settings, context.vm());
    if vm.options.allows_natives {
        carnot_builtins::expose_natives(vm);
    }
    if settings.exposes_gc {
        carnot_builtins::expose_gc(vm);
    }
    if settings.exposes_test262 {
        carnot_builtins::expose_test262(vm);
    }
}

fn create_machine(options: Options) -> Result<Box<Vm>> {
    match &options.environment.time_zone {
        Setting::Named(name) if !carnot_builtins::toolkit::is_time_zone(name) => {
            Err(io::Error::new(io::ErrorKind::InvalidInput, format!("unknown time zone {name}")))
        }
        _ => Vm::new(&carnot_builtins::LIBRARY, options),
    }
    .map_err(Error::system)
}

impl Builder {
    /// If the system has no memory for an engine, or no such time zone, each use of it fails with [`Error::System`].
    pub fn build(self) -> Engine {
        let shared = Shared::new(create_machine(self.options), self.settings);
        let host = self.loader.map(|loader| Arc::new(crate::module::Host { loader, engine: Arc::downgrade(&shared) }));
        // Whatever fails here fails again at the first use, where it can be reported.
        let _ = shared.enter(None, |context| {
            host.into_iter().for_each(|host| carnot_builtins::set_module_host(context.vm(), host));
            expose_hooks(context);
            Ok(())
        });
        Engine::from_shared(shared)
    }

    /// The most memory that scripts may keep, in bytes, with buffers and code. The default is 4 GB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.options.heap_limit = bytes;
        self
    }

    /// The longest that one use of the engine may take, with the jobs that follow it. Time spent in a host function
    /// counts, though that is never interrupted; time spent awaiting does not.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Replaces the system's clock for `Date` and `Temporal`. If it panics, the time is the epoch.
    pub fn clock(mut self, now: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        let guarded =
            move || std::panic::catch_unwind(std::panic::AssertUnwindSafe(&now)).unwrap_or(SystemTime::UNIX_EPOCH);
        self.options.environment.clock = Some(Arc::new(guarded));
        self
    }

    /// Makes `Math.random` repeatable.
    pub fn random_seed(mut self, seed: u64) -> Self {
        self.options.environment.random_seed = Some(seed);
        self
    }

    /// Called for each promise that is rejected and has no handler once all jobs have run. By default nothing is.
    pub fn on_unhandled_rejection(mut self, handler: impl Fn(Error) + Send + Sync + 'static) -> Self {
        self.settings.on_unhandled_rejection = Some(Arc::new(handler));
        self
    }

    /// The bytes of native stack that scripts may use, which every calling thread must have left. By default
    /// the engine asks the system, which is slow for the main thread.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.settings.stack_size = Some(bytes);
        self
    }

    pub fn max_tier(mut self, tier: Tier) -> Self {
        self.options.max_tier = tier;
        self
    }

    /// UTC by default.
    pub fn time_zone(mut self, zone: Setting) -> Self {
        self.options.environment.time_zone = zone;
        self
    }

    /// For `Intl`; `en-US` by default.
    pub fn locale(mut self, locale: Setting) -> Self {
        self.options.environment.locale = locale;
        self
    }

    /// Keeps compiled code between runs, in a subfolder that only this user can use. By default nothing is kept.
    pub fn cache_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.environment.cache_folder = Some(folder.into());
        self
    }

    /// Without one, every import fails.
    pub fn module_loader(mut self, loader: impl ModuleLoader) -> Self {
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
        self.options.diagnostics = Diagnostics { recorder: self.options.diagnostics.recorder.take(), ..diagnostics };
        self
    }

    /// Has a profiler sample this engine, which then runs a little slower. A profiler serves one engine.
    #[cfg(feature = "explain")]
    pub fn profiler(mut self, profiler: &crate::explain::Profiler) -> Self {
        self.options.diagnostics.recorder = Some(profiler.recorder());
        self
    }

    /// Accepts calls of V8's best-known `%` functions, such as `%HaveSameMap(a, b)`.
    pub fn allow_natives_syntax(mut self, allow: bool) -> Self {
        self.options.allows_natives = allow;
        self
    }

    /// Defines `gc()`.
    pub fn expose_gc(mut self, expose: bool) -> Self {
        self.settings.exposes_gc = expose;
        self
    }

    /// Defines `print` and `$262`.
    pub fn expose_test262(mut self, expose: bool) -> Self {
        self.settings.exposes_test262 = expose;
        self
    }

    /// Calls `observer` with the name and the bytecode listing of each function, before it first runs.
    pub fn on_bytecode(mut self, observer: impl Fn(&str, &str) + Send + Sync + 'static) -> Self {
        self.options.on_bytecode = Some(Arc::new(move |info| observer(&info.name.to_string(), &info.full_listing())));
        self
    }
}
