//! Iterator helper objects. However one ends, it closes the sources that are still open.

use super::sources::Sources;
use super::transform::{Operation, advance};
use crate::prelude::*;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step)).step(step),
    method("return", 0, close),
    to_string_tag("Iterator Helper"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unstarted,
    Suspended,
    Running,
    Finished,
}

word_enum!(State { Unstarted, Suspended, Running, Finished });

instance! {
    pub(super) struct Helper {
        pub operation: Operation,
        state: State,
        sources: Gc<List>,
        /// Each [`Operation`] says what these two hold.
        pub argument: Value,
        pub memory: Value,
        count: u64,
    }
}

impl Helper {
    pub fn create(vm: &mut Vm, operation: Operation, sources: Sources, argument: Value, memory: Value) -> Value {
        let prototype = vm.intrinsic(Intrinsic::IteratorHelperPrototype);
        let create = |base| Helper {
            base,
            operation: Field::new(operation),
            state: Field::new(State::Unstarted),
            sources: Field::new(sources.0),
            argument: Field::new(argument),
            memory: Field::new(memory),
            count: Field::new(0),
        };
        vm.new_instance(Some(prototype), create).into()
    }

    pub fn sources(&self) -> Sources {
        Sources(self.sources.get())
    }

    /// Gives 0, then 1, and so on.
    pub fn next_index(&self, vm: &mut Vm) -> u64 {
        let index = self.count.get();
        self.count.set(vm, index + 1);
        index
    }
}

fn idle_helper(vm: &mut Vm, this: Value, method: &str) -> JsResult<Gc<Helper>> {
    let helper = receiver::<Helper>(vm, this, method)?;
    if helper.state.get() == State::Running { Err(vm.raise(message::GENERATOR_RUNNING, ())) } else { Ok(helper) }
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let helper = idle_helper(vm, this, "Iterator Helper.prototype.next")?;
    if helper.state.get() == State::Finished {
        return Ok(None);
    }
    helper.state.set(vm, State::Running);
    let (result, state) = match advance(vm, helper) {
        Ok(Some(value)) => (Ok(Some(value)), State::Suspended),
        end => (helper.sources().close(vm, end), State::Finished),
    };
    helper.state.set(vm, state);
    result
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return>
fn close(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let helper = idle_helper(vm, this, "Iterator Helper.prototype.return")?;
    helper.state.set(vm, if helper.state.get() == State::Suspended { State::Running } else { State::Finished });
    // A `return` method may call this one again, which must then find nothing to close.
    let (open, none) = (helper.sources(), Sources::new(vm));
    helper.sources.set(vm, none.0);
    let result = open.close(vm, Ok(()));
    helper.state.set(vm, State::Finished);
    result.map(|()| vm.iterator_result(Value::UNDEFINED, true))
}
