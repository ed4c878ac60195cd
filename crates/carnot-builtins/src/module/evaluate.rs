//! Evaluating a graph of modules, with its cycles and its top-level awaits.

use carnot_bytecode::Resumption;

use super::{Module, Status};
use crate::prelude::*;
use crate::promise::{Outcome, Promise, resume_with, settle};

/// How many modules have had to wait.
#[derive(Default)]
struct AsyncCount(u64);

impl Module {
    pub(super) fn is_running(&self) -> bool {
        self.status.get() == Status::Evaluating
    }

    pub(super) fn awaits(&self) -> bool {
        self.definition.get().code.as_ref().is_some_and(|code| code.has_top_level_await)
    }

    fn coroutine(&self) -> Gc<Coroutine> {
        self.body.get().expect("the module is linked")
    }

    fn execute(&self, vm: &mut Vm) -> JsResult<Value> {
        self.coroutine().resume(vm, Value::UNDEFINED, Resumption::Next)
    }

    fn finish(&self, vm: &mut Vm, outcome: Outcome) {
        self.status.set(vm, Status::Evaluated);
        self.error.set(vm, outcome.err());
        self.async_order.take();
        if let Some(promise) = self.evaluation.get().filter(|promise| promise.outcome().is_none()) {
            settle(vm, promise, outcome);
        }
    }
}

fn cycle_root(module: Gc<Module>) -> Gc<Module> {
    module.cycle_root.get().unwrap_or(module)
}

/// <https://tc39.es/ecma262/#sec-moduleevaluation>
pub(super) fn evaluate(vm: &mut Vm, module: Gc<Module>) -> JsResult<Gc<Promise>> {
    let module = cycle_root(module);
    if let Some(promise) = module.evaluation.get() {
        return Ok(promise);
    }
    let (promise, mut stack) = (Promise::new(vm), Vec::new());
    module.evaluation.set(vm, Some(promise));
    match vm.attempt(|vm| evaluate_inner(vm, module, &mut stack))? {
        Ok(()) if module.status.get() == Status::Evaluated => module.finish(vm, Ok(Value::UNDEFINED)),
        Ok(()) => {}
        Err(error) => stack.into_iter().chain([module]).for_each(|member| member.finish(vm, Err(error))),
    }
    Ok(promise)
}

/// <https://tc39.es/ecma262/#sec-innermoduleevaluation>. A module's place on the stack serves as its index.
fn evaluate_inner(vm: &mut Vm, module: Gc<Module>, stack: &mut Vec<Gc<Module>>) -> JsResult<()> {
    vm.poll_interrupt()?;
    if module.status.get() != Status::Linked {
        return rethrow(vm, module);
    }
    let index = stack.len();
    module.status.set(vm, Status::Evaluating);
    module.ancestor_index.set(vm, index);
    stack.push(module);
    for dependency in module.requested.get().iter() {
        evaluate_inner(vm, dependency, stack)?;
        depend_on(vm, module, dependency)?;
    }
    start(vm, module)?;
    if module.ancestor_index.get() == index {
        for member in stack.drain(index..) {
            member
                .status
                .set(vm, if member.async_order.get().is_some() { Status::EvaluatingAsync } else { Status::Evaluated });
            member.cycle_root.set(vm, Some(module));
        }
    }
    Ok(())
}

fn rethrow(vm: &mut Vm, module: Gc<Module>) -> JsResult<()> {
    module.error.get().map_or(Ok(()), |error| Err(vm.throw(error)))
}

fn depend_on(vm: &mut Vm, module: Gc<Module>, dependency: Gc<Module>) -> JsResult<()> {
    if dependency.status.get() == Status::Evaluating {
        module.ancestor_index.set(vm, module.ancestor_index.get().min(dependency.ancestor_index.get()));
    }
    let dependency = cycle_root(dependency);
    if dependency.async_order.get().is_some() {
        module.pending_dependencies.set(vm, module.pending_dependencies.get() + 1);
        dependency.async_parents.get().push(vm, module);
    }
    rethrow(vm, dependency)
}

/// Runs a module's body, unless it must wait for its dependencies.
fn start(vm: &mut Vm, module: Gc<Module>) -> JsResult<()> {
    if module.definition.get().code.is_none() {
        return super::synthetic::produce(vm, module);
    }
    let is_blocked = module.pending_dependencies.get() > 0;
    if !is_blocked && !module.awaits() {
        return module.execute(vm).map(drop);
    }
    let count = vm.extension::<AsyncCount>();
    count.0 += 1;
    let order = count.0;
    module.async_order.set(vm, Some(order));
    if is_blocked { Ok(()) } else { run_async(vm, module.coroutine(), |vm| module.execute(vm)) }
}

pub(crate) fn continue_body(vm: &mut Vm, body: Gc<Coroutine>, awaited: Outcome) -> JsResult<()> {
    run_async(vm, body, |vm| resume_with(vm, body, awaited))
}

/// <https://tc39.es/ecma262/#sec-execute-async-module>, with a job in place of a promise and its reaction.
fn run_async(vm: &mut Vm, body: Gc<Coroutine>, resume: impl FnOnce(&mut Vm) -> JsResult<Value>) -> JsResult<()> {
    let error = vm.attempt(resume)?.err();
    if error.is_some() || body.state() == CoroutineState::Finished {
        vm.enqueue_job(end_async, [body.driver.get(), error.unwrap_or(Value::EMPTY), Value::UNDEFINED]);
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-async-module-execution-fulfilled>, unless there is an error.
fn end_async(vm: &mut Vm, [module, error, _]: [Value; 3]) -> JsResult<()> {
    let module: Gc<Module> = module.downcast().expect("the job was given a module");
    if error.present().is_some() || module.status.get() == Status::Evaluated {
        reject(vm, module, error);
        return Ok(());
    }
    module.finish(vm, Ok(Value::UNDEFINED));
    for ready in available_ancestors(vm, module).into_iter().filter(|ready| ready.status.get() != Status::Evaluated) {
        if ready.awaits() {
            run_async(vm, ready.coroutine(), |vm| ready.execute(vm))?;
            continue;
        }
        match vm.attempt(|vm| ready.execute(vm))? {
            Ok(_) => ready.finish(vm, Ok(Value::UNDEFINED)),
            Err(error) => reject(vm, ready, error),
        }
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-gather-available-ancestors>, in the order in which they must run.
fn available_ancestors(vm: &mut Vm, module: Gc<Module>) -> Vec<Gc<Module>> {
    let (mut ready, mut finished) = (Vec::new(), vec![module]);
    while let Some(module) = finished.pop() {
        for parent in module.async_parents.get().iter().filter(|&parent| cycle_root(parent).error.get().is_none()) {
            parent.pending_dependencies.set(vm, parent.pending_dependencies.get() - 1);
            if parent.pending_dependencies.get() == 0 {
                ready.push(parent);
                finished.extend((!parent.awaits()).then_some(parent));
            }
        }
    }
    ready.sort_by_key(|module| module.async_order.get());
    ready
}

/// <https://tc39.es/ecma262/#sec-async-module-execution-rejected>
fn reject(vm: &mut Vm, module: Gc<Module>, error: Value) {
    let mut pending = vec![module];
    while let Some(module) = pending.pop() {
        if module.status.get() != Status::Evaluated {
            module.finish(vm, Err(error));
            let parents = module.async_parents.get();
            pending.extend((0..parents.len()).rev().map(|index| parents.get(index)));
        }
    }
}
