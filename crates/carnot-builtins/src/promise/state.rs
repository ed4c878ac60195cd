//! The state of a promise, its reactions, and the jobs that run them.
//!
//! A reaction is two handlers and a target for their outcome. The target is a promise, [`Resolvers`],
//! `undefined`, or a coroutine to resume, so neither `then` nor `await` makes any function.

use carnot_bytecode::{FunctionKind, Resumption};

use super::capability::{Resolvers, run_executor};
use super::unhandled;
use crate::generator::async_generator;
use crate::module;
use crate::prelude::*;

/// A value, or what was thrown instead.
pub(crate) type Outcome = Result<Value, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Pending,
    Fulfilled,
    Rejected,
    /// Rejected, and so far without a reaction.
    Unhandled,
}

word_enum!(State { Pending, Fulfilled, Rejected, Unhandled });

instance! {
    pub(crate) struct Promise {
        state: State,
        /// While pending, the list of all reactions but the first.
        result: Option<Value>,
        first_on_fulfilled: Option<Value>,
        first_on_rejected: Option<Value>,
        first_target: Option<Value>,
    }
}

/// What to do once a promise settles. An `undefined` handler passes the outcome on.
#[derive(Clone, Copy)]
pub(crate) struct Reaction {
    pub on_fulfilled: Value,
    pub on_rejected: Value,
    pub target: Value,
}

impl Reaction {
    pub fn forward_to(target: impl Into<Value>) -> Self {
        Reaction { on_fulfilled: Value::UNDEFINED, on_rejected: Value::UNDEFINED, target: target.into() }
    }

    fn enqueue(self, vm: &mut Vm, outcome: Outcome) {
        match outcome {
            Ok(value) => vm.enqueue_job(
                |vm, [handler, value, target]| react(vm, handler, Ok(value), target),
                [self.on_fulfilled, value, self.target],
            ),
            Err(error) => vm.enqueue_job(
                |vm, [handler, error, target]| react(vm, handler, Err(error), target),
                [self.on_rejected, error, self.target],
            ),
        }
    }
}

impl Promise {
    fn pending(base: InstanceBase) -> Self {
        Promise {
            base,
            state: Field::new(State::Pending),
            result: Field::default(),
            first_on_fulfilled: Field::default(),
            first_on_rejected: Field::default(),
            first_target: Field::default(),
        }
    }

    fn shape(vm: &mut Vm) -> Gc<Shape> {
        realm_cache(vm, Slot::PromiseShape as usize, |vm| {
            let prototype = vm.intrinsic(Intrinsic::PromisePrototype);
            vm.instance_shape::<Promise>(prototype, &[])
        })
    }

    pub fn new(vm: &mut Vm) -> Gc<Promise> {
        let shape = Self::shape(vm);
        vm.new_instance_with_shape(shape, &[], Self::pending)
    }

    pub fn with_prototype(vm: &mut Vm, prototype: Object) -> Gc<Promise> {
        if prototype == vm.intrinsic(Intrinsic::PromisePrototype) {
            Self::new(vm)
        } else {
            vm.new_instance(Some(prototype), Self::pending)
        }
    }

    /// The promise, if its `then`, `constructor` and species are the original ones of this realm.
    #[inline]
    pub fn as_pristine(vm: &mut Vm, value: Value) -> Option<Gc<Promise>> {
        let promise = value.downcast::<Promise>()?;
        (promise.object().shape_id() == Self::shape(vm).id() && vm.is_intact(Watchpoint::Promise)).then_some(promise)
    }

    /// <https://tc39.es/ecma262/#sec-promise-resolve>, for `%Promise%`.
    pub fn of(vm: &mut Vm, value: Value) -> JsResult<Gc<Promise>> {
        if let Some(promise) = value.downcast::<Promise>()
            && (Self::as_pristine(vm, value).is_some()
                || value.get(vm, Name::Constructor)? == vm.intrinsic(Intrinsic::Promise).into())
        {
            return Ok(promise);
        }
        let promise = Self::new(vm);
        resolve(vm, promise, Ok(value)).map(|()| promise)
    }

    /// `None` while pending.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.state.get() {
            State::Pending => None,
            State::Fulfilled => self.result.get().map(Ok),
            State::Rejected | State::Unhandled => self.result.get().map(Err),
        }
    }

    pub fn is_unhandled(&self) -> bool {
        self.state.get() == State::Unhandled
    }

    /// For a rejection that the caller deals with itself.
    pub fn mark_handled(&self, vm: &mut Vm) {
        if self.is_unhandled() {
            self.state.set(vm, State::Rejected);
            unhandled::forget_handled(vm);
        }
    }

    /// <https://tc39.es/ecma262/#sec-performpromisethen>
    pub fn subscribe(&self, vm: &mut Vm, reaction: Reaction) {
        if let Some(outcome) = self.outcome() {
            self.mark_handled(vm);
            return reaction.enqueue(vm, outcome);
        }
        let Reaction { on_fulfilled, on_rejected, target } = reaction;
        if self.first_target.get().is_none() {
            self.first_on_fulfilled.set(vm, on_fulfilled.defined());
            self.first_on_rejected.set(vm, on_rejected.defined());
            return self.first_target.set(vm, Some(target));
        }
        let others: Gc<List> = self.result.get().and_then(Value::downcast).unwrap_or_else(|| List::new(vm));
        self.result.set(vm, Some(others.into()));
        [on_fulfilled, on_rejected, target].into_iter().for_each(|word| others.push(vm, word));
    }
}

/// Fulfills or rejects a pending promise.
pub(crate) fn settle(vm: &mut Vm, promise: Gc<Promise>, outcome: Outcome) {
    let (first_target, others) = (promise.first_target.take(), promise.result.get().and_then(Value::downcast::<List>));
    let (state, result) = match outcome {
        Ok(value) => (State::Fulfilled, value),
        Err(error) => (if first_target.is_some() { State::Rejected } else { State::Unhandled }, error),
    };
    promise.state.set(vm, state);
    promise.result.set(vm, Some(result));
    if let Some(target) = first_target {
        let [on_fulfilled, on_rejected] = [&promise.first_on_fulfilled, &promise.first_on_rejected]
            .map(|handler| handler.take().unwrap_or(Value::UNDEFINED));
        Reaction { on_fulfilled, on_rejected, target }.enqueue(vm, outcome);
    } else if state == State::Unhandled {
        unhandled::remember(vm, promise);
    }
    for &[on_fulfilled, on_rejected, target] in others.iter().flat_map(|others| others.as_slice().as_chunks().0) {
        Reaction { on_fulfilled, on_rejected, target }.enqueue(vm, outcome);
    }
}

/// <https://tc39.es/ecma262/#sec-promise-resolve-functions>, or a rejection. Fails only by termination.
pub(crate) fn resolve(vm: &mut Vm, promise: Gc<Promise>, outcome: Outcome) -> JsResult<()> {
    let outcome = match outcome {
        Ok(value) if value == promise.into() => Err(vm.new_error(message::PROMISE_CYCLE, ()).into()),
        Ok(value) if value.is_object() => match vm.attempt(|vm| value.get(vm, Name::Then))? {
            Ok(then) if then.is_callable() => {
                vm.enqueue_job(follow_thenable, [promise.into(), value, then]);
                return Ok(());
            }
            then => then.map(|_| value),
        },
        outcome => outcome,
    };
    settle(vm, promise, outcome);
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob>
fn follow_thenable(vm: &mut Vm, [promise, thenable, then]: [Value; 3]) -> JsResult<()> {
    match Promise::as_pristine(vm, thenable) {
        Some(source) if thenable.get(vm, Name::Then)? == then => source.subscribe(vm, Reaction::forward_to(promise)),
        _ => run_executor(vm, promise.downcast().expect("the job was given a promise"), then, thenable)?,
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-newpromisereactionjob>
#[inline]
fn react(vm: &mut Vm, handler: Value, outcome: Outcome, target: Value) -> JsResult<()> {
    let (Ok(argument) | Err(argument)) = outcome;
    let outcome = if handler.is_undefined() {
        outcome
    } else {
        vm.attempt(|vm| vm.call(handler, Value::UNDEFINED, &[argument]))?
    };
    deliver(vm, target, outcome)
}

/// Passes an outcome to the target of a reaction.
pub(crate) fn deliver(vm: &mut Vm, target: Value, outcome: Outcome) -> JsResult<()> {
    if let Some(coroutine) = target.downcast::<Coroutine>() {
        return match coroutine.function_kind() {
            FunctionKind::AsyncGenerator => async_generator::continue_after_await(vm, coroutine, outcome),
            FunctionKind::Module => module::evaluate::continue_body(vm, coroutine, outcome),
            _ => resume_with(vm, coroutine, outcome).map(drop),
        };
    }
    match (target.downcast::<Promise>(), target.downcast::<Resolvers>()) {
        (Some(promise), _) => resolve(vm, promise, outcome),
        (_, Some(resolvers)) => resolvers.call(vm, outcome).map(drop),
        (None, None) => Ok(()),
    }
}

pub(crate) fn resume_with(vm: &mut Vm, coroutine: Gc<Coroutine>, outcome: Outcome) -> JsResult<Value> {
    match outcome {
        Ok(value) => coroutine.resume(vm, value, Resumption::Next),
        Err(error) => coroutine.resume(vm, error, Resumption::Throw),
    }
}

/// <https://tc39.es/ecma262/#await>
pub(crate) fn await_value(vm: &mut Vm, coroutine: Gc<Coroutine>, value: Value) -> JsResult<()> {
    let reaction = Reaction::forward_to(coroutine);
    if value.is_object() {
        Promise::of(vm, value)?.subscribe(vm, reaction);
    } else {
        reaction.enqueue(vm, Ok(value));
    }
    Ok(())
}
