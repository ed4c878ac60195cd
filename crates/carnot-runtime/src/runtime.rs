//! Putting a runtime together, and running a program to its end.

use std::path::Path;
use std::sync::Arc;

use carnot::{Engine, Error, Object, Promise, Result, Source, Value};

use crate::host::{Host, Parts};
use crate::modules::{self, Format};
use crate::{globals, library};

/// Chooses the parts of a [`Runtime`]. It starts with none.
#[derive(Clone, Default)]
#[must_use]
pub struct Builder(Parts);

impl Builder {
    /// `console`, which writes to the standard streams.
    pub fn console(mut self) -> Self {
        self.0.console = true;
        self
    }

    /// `setTimeout`, `setInterval`, `setImmediate` and `queueMicrotask`.
    pub fn timers(mut self) -> Self {
        self.0.timers = true;
        self
    }

    /// `URL`, `TextEncoder`, `structuredClone`, `EventTarget` and their kin, none of which reaches outside.
    pub fn web(mut self) -> Self {
        self.0.web = true;
        self
    }

    /// All other parts, and Node's modules: scripts can then do all that the process can. `arguments` become
    /// `process.argv` after the executable, and `engine_options` become `process.execArgv`.
    pub fn node(mut self, arguments: Vec<String>, engine_options: Vec<String>) -> Self {
        (self.0.node, self.0.arguments, self.0.engine_options) = (true, arguments, engine_options);
        self.console().timers().web()
    }

    /// By default an unhandled rejection is an error.
    pub fn ignore_rejections(mut self, ignore: bool) -> Self {
        self.0.ignores_rejections = ignore;
        self
    }

    /// Makes a file that is imported an ES module if it declares no format and is outside `node_modules`.
    pub fn prefer_modules(mut self, prefer: bool) -> Self {
        self.0.prefers_modules = prefer;
        self
    }

    /// With [`Builder::node`], this replaces the engine's module loader.
    pub fn build(self, engine: carnot::Builder) -> Result<Runtime> {
        let host = Arc::new(Host { parts: self.0, ..Host::default() });
        let engine = if host.parts.node { engine.module_loader(modules::Loader(host.clone())) } else { engine }.build();
        host.stop.get_or_init(|| engine.stop_handle());
        engine.batch(|| globals::install(&host, &engine))?;
        Ok(Runtime { engine, host })
    }
}

/// An engine with an event loop.
pub struct Runtime {
    engine: Engine,
    host: Arc<Host>,
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.host.event_loop.clear();
    }
}

/// The status of a program whose top-level `await` never settled.
const UNSETTLED_AWAIT: i32 = 13;

impl Runtime {
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The exports of one of Node's modules.
    pub fn builtin(&self, name: &str) -> Result<Object> {
        library::require(&self.host, &self.engine, name)
    }

    /// Runs `steps` as one callback of the loop: the queue of `process.nextTick` follows, and then promise jobs. An
    /// exception goes to the `uncaughtException` listeners, if there are any, and the result is then `None`.
    pub fn turn<T>(&self, steps: impl FnOnce(&Engine) -> Result<T>) -> Result<Option<T>> {
        self.host.turn(&self.engine, || steps(&self.engine))
    }

    /// Runs the loop until nothing keeps it alive.
    pub fn run_until_idle(&self) -> Result<()> {
        self.host.run_loop(&self.engine, None::<std::future::Pending<()>>).map(drop)
    }

    /// Runs the loop until a future is ready.
    pub fn run_until<T>(&self, future: impl Future<Output = T>) -> Result<T> {
        Ok(self.host.run_loop(&self.engine, Some(future))?.expect("the loop waits for its future"))
    }

    /// Starts a file as the main module. Unless a format is given, Node's rules choose one. For an ES module,
    /// gives the promise of its end.
    pub fn start_file(&self, path: &Path, format: Option<Format>) -> Result<Option<Promise>> {
        Ok(self.turn(|engine| modules::start_main(&self.host, engine, path, format))?.flatten())
    }

    /// Defines `require`, `module` and each of Node's modules as globals, for code that is in no file.
    pub fn expose_modules(&self, name: &str) -> Result<()> {
        self.builtin("#commonjs")?.call_method("exposeGlobals", (name,))
    }

    /// Loads a module as `require` in the current folder would.
    pub fn require(&self, specifier: &str) -> Result<()> {
        self.turn(|_| self.builtin("#commonjs")?.call_method::<()>("preload", (specifier,))).map(drop)
    }

    /// Reports the early errors of a file, and runs nothing.
    pub fn check_file(&self, path: &Path, format: Option<Format>) -> Result<()> {
        modules::check(&self.host, &self.engine, path, format)
    }

    /// Prints a value as `console.log` does.
    pub fn print(&self, value: &Value) -> Result<()> {
        self.builtin("console")?.call_method("log", (value,))
    }

    /// The code of a file as it will run: for TypeScript, without its types.
    pub fn source_of(&self, path: &Path) -> Result<Source> {
        modules::load_source(path)
    }

    /// Takes the terminal out of the raw mode that a script has put it in. For a host that exits from another thread.
    pub fn terminal_restorer(&self) -> impl Fn() + Send + 'static {
        let host = self.host.clone();
        move || host.descriptors.restore_terminal()
    }

    /// The status that the program has asked to exit with.
    pub fn exit_code(&self) -> Option<i32> {
        self.host.exit_code.get().copied()
    }

    /// Takes a program from how its start went to its exit status, as Node does: runs the loop with `beforeExit`
    /// in between, reports an uncaught error to standard error, and emits `exit`.
    pub fn finish(&self, started: Result<Option<Promise>>) -> i32 {
        let status = started.and_then(|main| self.run_to_end(main)).unwrap_or_else(|error| Some(self.fail(&error)));
        let code = self.host.exit_code.get().copied().unwrap_or_else(|| self.emit_exit(status));
        self.host.descriptors.restore_terminal();
        code
    }

    fn emit_exit(&self, status: Option<i32>) -> i32 {
        let emit = || {
            self.host.loaded("#lifecycle")?.map(|lifecycle| lifecycle.call_method("emitExit", (status,))).transpose()
        };
        let code = self
            .engine
            .batch(|| (emit(), self.engine.discard_jobs()).0)
            .unwrap_or_else(|error| Some(self.fail(&error)));
        self.host.exit_code.get().copied().or(code).or(status).unwrap_or(0)
    }

    fn run_to_end(&self, main: Option<Promise>) -> Result<Option<i32>> {
        // The failure of the main module is a rejection too, and must not be ignored with the others.
        let check_main = || {
            main.iter()
                .filter(|_| self.host.parts.ignores_rejections)
                .try_for_each(|main| main.result::<()>().map(drop))
        };
        loop {
            check_main().and_then(|()| self.run_until_idle()).and_then(|()| check_main())?;
            if let Some(lifecycle) = self.host.loaded("#lifecycle")? {
                self.turn(|_| lifecycle.call_method::<()>("emitBeforeExit", ()))?;
            }
            if !self.host.event_loop.is_alive() && !self.engine.has_tasks() {
                break;
            }
        }
        let is_stuck = main.is_some_and(|main| matches!(main.result::<()>(), Ok(None)));
        is_stuck.then(|| self.complain("Warning: a top-level await never settled"));
        Ok(is_stuck.then_some(UNSETTLED_AWAIT))
    }

    fn fail(&self, error: &Error) -> i32 {
        if self.host.exit_code.get().is_none() {
            self.complain(&error.report());
        }
        1
    }

    fn complain(&self, message: &str) {
        // With standard error closed, the status is all that can be said.
        let _ = self.host.descriptors.write_all(2, format!("{message}\n").as_bytes());
    }
}
