//! `Promise.all`, `allSettled`, `any` and `race`.

use super::capability::Resolvers;
use super::state::Outcome;
use crate::error;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

word_enum!(Combinator { All, AllSettled, Any, Race });

instance! {
    struct Tally {
        combinator: Combinator,
        resolvers: Gc<Resolvers>,
        /// Empty where a promise has not answered yet.
        results: Gc<List>,
        /// The answers still to come, and one more until the iteration ends.
        remaining: usize,
    }
}

/// <https://tc39.es/ecma262/#sec-promise.all>
pub(super) fn combine(vm: &mut Vm, constructor: Value, iterable: Value, combinator: Combinator) -> JsResult<Value> {
    let (resolvers, results) = (Resolvers::new(vm, constructor)?, List::new(vm));
    let tally = vm.new_instance(None, |base| Tally {
        base,
        combinator: Field::new(combinator),
        resolvers: Field::new(resolvers),
        results: Field::new(results),
        remaining: Field::new(1),
    });
    if let Err(error) = vm.attempt(|vm| subscribe_to_each(vm, tally, constructor, iterable))? {
        resolvers.call(vm, Err(error))?;
    }
    Ok(resolvers.promise.get())
}

fn subscribe_to_each(vm: &mut Vm, tally: Gc<Tally>, constructor: Value, iterable: Value) -> JsResult<()> {
    let resolve = constructor.get(vm, Name::Resolve)?.require_callable(vm)?;
    Iteration::open(vm, iterable)?.for_each(vm, |vm, value| {
        let promise = vm.call(resolve, constructor, &[value])?;
        let handlers = add_handlers(vm, tally);
        promise.invoke(vm, Name::Then, &handlers).map(drop)
    })?;
    match count_down(vm, tally)? {
        Some(Err(error)) => Err(vm.throw(error)),
        Some(outcome) => tally.resolvers.get().call(vm, outcome).map(drop),
        None => Ok(()),
    }
}

/// Makes room for one more answer, and gives the arguments of `then` that will bring it.
fn add_handlers(vm: &mut Vm, tally: Gc<Tally>) -> [Value; 2] {
    static FULFILLED: Native = Native::new("", 1, |vm, _, args| answer(vm, args, ("fulfilled", "value")));
    static REJECTED: Native = Native::new("", 1, |vm, _, args| answer(vm, args, ("rejected", "reason")));
    let (resolvers, results) = (tally.resolvers.get(), tally.results.get());
    let captures = [tally.into(), results.len().into()];
    results.push(vm, Value::EMPTY);
    tally.remaining.set(vm, tally.remaining.get() + 1);
    match tally.combinator.get() {
        Combinator::All => [closure(vm, &FULFILLED, captures), resolvers.reject.get()],
        Combinator::AllSettled => [closure(vm, &FULFILLED, captures), closure(vm, &REJECTED, captures)],
        Combinator::Any => [resolvers.resolve.get(), closure(vm, &REJECTED, captures)],
        Combinator::Race => [resolvers.resolve.get(), resolvers.reject.get()],
    }
}

fn answer(vm: &mut Vm, args: Args, (status, key): (&str, &str)) -> JsResult<Value> {
    let (tally, index) = (captured::<Tally>(args), args.captures()[1].to_length(vm)? as usize);
    if !tally.results.get().get(index).is_empty() {
        return Ok(Value::UNDEFINED);
    }
    let mut result = args.get(0);
    if tally.combinator.get() == Combinator::AllSettled {
        let status = vm.string(status).into();
        result = object_with(vm, &[("status", status), (key, result)]);
    }
    tally.results.get().set(vm, index, result);
    count_down(vm, tally)?.map_or(Ok(Value::UNDEFINED), |outcome| tally.resolvers.get().call(vm, outcome))
}

/// The outcome of the whole, if this was the last thing to wait for.
fn count_down(vm: &mut Vm, tally: Gc<Tally>) -> JsResult<Option<Outcome>> {
    tally.remaining.set(vm, tally.remaining.get() - 1);
    if tally.remaining.get() > 0 || tally.combinator.get() == Combinator::Race {
        return Ok(None);
    }
    let results = Array::with_capacity(vm, tally.results.get().len());
    tally.results.get().iter().try_for_each(|result| results.push(vm, result))?;
    Ok(Some(if tally.combinator.get() == Combinator::Any {
        Err(error::create_aggregate(vm, results).into())
    } else {
        Ok(results.into())
    }))
}
