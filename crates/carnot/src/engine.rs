//! Running scripts, modules and jobs.

use carnot_builtins as builtins;
use carnot_vm::{JsResult, Termination, Throw, Vm};

use crate::{Builder, Error, Source, Syntax, stack};

/// A heap and one realm.
pub struct Engine {
    pub(crate) vm: Box<Vm>,
    pub(crate) stack_size: Option<usize>,
    pub(crate) ignores_rejections: bool,
}

impl Engine {
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs a classic script. The jobs that it queues wait for [`Engine::run_jobs`].
    pub fn run_script(&mut self, source: &Source) -> Result<(), Error> {
        self.enter(|vm| vm.run_script(&source.0).map(drop))
    }

    /// As [`Engine::run_script`], and gives the completion value as `console.log` would show it.
    pub fn evaluate(&mut self, source: &Source) -> Result<String, Error> {
        self.enter(|vm| vm.run_script(&source.0).and_then(|value| builtins::format_values(vm, &[value])))
    }

    /// Runs a module, what it imports, and all jobs.
    pub fn run_module(&mut self, source: &Source) -> Result<(), Error> {
        let has_settled = self.enter(|vm| {
            let evaluation = builtins::run_module(vm, &source.0)?;
            let check =
                |vm: &mut Vm| builtins::promise_outcome(evaluation).transpose().map_err(|error| vm.throw(error));
            check(vm)?;
            builtins::run_until_idle(vm)?;
            Ok(check(vm)?.is_some())
        })?;
        self.run_jobs()?;
        if has_settled { Ok(()) } else { Err(Error::UnsettledAwait) }
    }

    /// Runs jobs until none is left. A promise that is then rejected and has no handler is an error.
    pub fn run_jobs(&mut self) -> Result<(), Error> {
        let ignores_rejections = self.ignores_rejections;
        self.enter(|vm| {
            builtins::run_until_idle(vm)?;
            let rejection = builtins::take_unhandled_rejection(vm).filter(|_| !ignores_rejections);
            rejection.map_or(Ok(()), |error| Err(vm.throw(error)))
        })
    }

    /// Reports the early errors of a script, and runs nothing.
    pub fn check_script(&mut self, source: &Source) -> Result<(), Error> {
        self.enter(|vm| vm.compile_script(&source.0).map(drop))
    }

    /// Reports the early errors of a module, and neither loads nor runs anything.
    pub fn check_module(&mut self, source: &Source) -> Result<(), Error> {
        self.enter(|vm| builtins::check_module(vm, &source.0))
    }

    /// Shows a stage of parsing a script or a module, and runs nothing.
    pub fn show_syntax(&mut self, source: &Source, is_module: bool, stage: Syntax) -> Result<String, Error> {
        self.enter(|vm| {
            let shown = carnot_bytecode::show_syntax(&source.0, is_module, stage, &vm.compile_options());
            shown.map_err(|error| vm.raise_compile_error(Some(&source.0), error))
        })
    }

    pub(crate) fn enter<T>(&mut self, action: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T, Error> {
        let stack_size = self.stack_size.map_or_else(stack::remaining, Ok)?;
        self.vm.enter(stack_size, |vm| action(vm).map_err(|throw| explain(vm, throw)))
    }
}

fn explain(vm: &mut Vm, throw: Throw) -> Error {
    match (builtins::report_exception(vm, throw), vm.termination()) {
        (_, Some(Termination::OutOfMemory)) => Error::OutOfMemory,
        (Ok(report), None) => Error::Exception(report),
        (_, Some(_)) | (Err(_), None) => Error::Terminated,
    }
}
