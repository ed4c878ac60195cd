//! The iterators that a helper draws from.

use crate::prelude::*;

/// Each iterator, and then its `next`. One that has ended, thrown or been closed is `null`.
#[derive(Clone, Copy)]
pub(super) struct Sources(pub Gc<List>);

impl Sources {
    pub fn new(vm: &mut Vm) -> Self {
        Sources(List::new(vm))
    }

    pub fn len(self) -> usize {
        self.0.len() / 2
    }

    /// GetIteratorDirect
    pub fn add(self, vm: &mut Vm, iterator: Object) -> JsResult<()> {
        let next = iterator.get(vm, Name::Next)?;
        self.0.push(vm, iterator.into());
        self.0.push(vm, next);
        Ok(())
    }

    pub fn truncate(self, len: usize) {
        self.0.truncate(len * 2);
    }

    pub fn any_is_open(self) -> bool {
        self.0.iter().step_by(2).any(Value::is_object)
    }

    /// IteratorStepValue
    pub fn step(self, vm: &mut Vm, index: usize) -> JsResult<Option<Value>> {
        self.advance(vm, index, |vm, iterator, next| Iteration::with_next(iterator, next).step(vm))
    }

    /// IteratorStep, which does not read the value. Returns whether there was one.
    pub fn skip(self, vm: &mut Vm, index: usize) -> JsResult<bool> {
        let skipped = self.advance(vm, index, |vm, iterator, next| {
            let result = vm.call(next, iterator, &[])?;
            if !result.is_object() {
                return Err(vm.raise(message::ITERATOR_RESULT_NOT_OBJECT, result));
            }
            Ok((!result.get(vm, Name::Done)?.to_boolean()).then_some(result))
        })?;
        Ok(skipped.is_some())
    }

    fn advance(
        self,
        vm: &mut Vm,
        index: usize,
        step: impl FnOnce(&mut Vm, Object, Value) -> JsResult<Option<Value>>,
    ) -> JsResult<Option<Value>> {
        let Some(iterator) = self.0.get(index * 2).as_object() else { return Ok(None) };
        let result = step(vm, iterator, self.0.get(index * 2 + 1));
        if !matches!(result, Ok(Some(_))) {
            self.0.set(vm, index * 2, Value::NULL);
        }
        result
    }

    /// <https://tc39.es/ecma262/#sec-iteratorcloseall>
    pub fn close<T>(self, vm: &mut Vm, mut completion: JsResult<T>) -> JsResult<T> {
        while let Some((_, iterator)) = self.0.pop().zip(self.0.pop()) {
            completion = match (iterator.as_object(), completion) {
                (None, completion) => completion,
                (Some(iterator), Ok(value)) => iterator.close_iterator(vm).map(|()| value),
                (Some(iterator), Err(throw)) => Err(abort_iterator(vm, iterator, throw)),
            };
        }
        completion
    }

    /// Closes them all if `result` is an error.
    pub fn close_on_error<T>(self, vm: &mut Vm, result: JsResult<T>) -> JsResult<T> {
        if result.is_ok() { result } else { self.close(vm, result) }
    }
}
