//! The iterator protocol, with shortcuts for arrays and built-in iterators that scripts cannot observe.

use crate::cache::seen;
use crate::*;

/// An Iterator Record. What `next` holds says how to step:
///
/// - an int32: `iterator` is an array, and this is the next index;
/// - a double: the address of the [`Native`] that is its `next` method, which has a `step`;
/// - anything else: the `next` method, or `undefined` for one that is no object.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Iteration {
    iterator: Value,
    next: Value,
}

impl Iteration {
    /// # Safety
    /// The values must come from [`Iteration::parts`].
    #[inline(always)]
    pub unsafe fn from_parts(iterator: Value, next: Value) -> Self {
        Iteration { iterator, next }
    }

    #[inline(always)]
    pub fn parts(self) -> (Value, Value) {
        (self.iterator, self.next)
    }

    /// GetIterator
    #[inline]
    pub fn open(vm: &mut Vm, iterable: Value) -> JsResult<Self> {
        if vm.as_pristine_array(iterable).is_some() {
            return Ok(Iteration { iterator: iterable, next: Value::int(0) });
        }
        let iterator = vm.get_iterator(iterable)?;
        Self::direct(vm, iterator)
    }

    /// GetIteratorFromMethod
    pub fn from_method(vm: &mut Vm, iterable: Value, method: Value) -> JsResult<Self> {
        let iterator =
            vm.call(method, iterable, &[])?.as_object().ok_or_else(|| vm.raise(message::ITERATOR_NOT_OBJECT, ()))?;
        Self::direct(vm, iterator)
    }

    /// GetIteratorDirect
    pub fn direct(vm: &mut Vm, iterator: Object) -> JsResult<Self> {
        let next = iterator.get(vm, Name::Next)?;
        Ok(Self::with_next(iterator, next))
    }

    /// From an iterator and its `next` method, which may have been read long before.
    #[inline]
    pub fn with_next(iterator: Object, next: Value) -> Self {
        let next = match next.as_native().filter(|native| native.step.is_some()) {
            Some(native) => Value::double(std::ptr::from_ref(native).expose_provenance() as f64),
            None if next.is_object() => next,
            None => Value::UNDEFINED,
        };
        Iteration { iterator: iterator.into(), next }
    }

    /// The bits of [`seen`] for this way of stepping.
    #[inline]
    pub fn kind(self) -> u8 {
        if self.next.is_int() { seen::ARRAY } else { seen::OTHER_ITERATOR }
    }

    /// The next element of an array that has one there.
    #[inline(always)]
    pub(crate) fn step_quickly(&mut self) -> Option<Value> {
        let index = self.next.as_int()?;
        let value = self.iterator.downcast::<Array>()?.get_dense(index as usize)?;
        self.next = Value::int(index + 1);
        Some(value)
    }

    /// IteratorStepValue. After `None` or an error, the iteration must be neither stepped nor closed.
    #[inline]
    pub fn step(&mut self, vm: &mut Vm) -> JsResult<Option<Value>> {
        self.step_quickly().map_or_else(|| self.step_slowly(vm, &mut 0), |value| Ok(Some(value)))
    }

    pub fn step_slowly(&mut self, vm: &mut Vm, seen: &mut u8) -> JsResult<Option<Value>> {
        *seen |= self.kind();
        if let Some((index, array)) = self.next.as_int().zip(self.iterator.downcast::<Array>()) {
            if index as u32 as usize >= array.len() {
                return Ok(None);
            }
            *seen |= if array.get_dense(index as usize).is_none() { seen::HOLE } else { 0 };
            vm.poll_interrupt()?;
            self.next = Value::int(index.wrapping_add(1));
            return self.iterator.get(vm, index as u32).map(Some);
        }
        if let Some(address) = self.next.as_number() {
            // SAFETY: `with_next` stored the address of a static.
            let native: &Native = unsafe { &*std::ptr::with_exposed_provenance(address as usize) };
            vm.poll_interrupt()?;
            return native.step.map_or(Ok(None), |step| step(vm, self.iterator));
        }
        let result = vm.call(self.next, self.iterator, &[])?;
        vm.unwrap_iterator_result(result)
    }

    /// IteratorClose after a normal completion.
    #[inline]
    pub fn close(self, vm: &mut Vm) -> JsResult<()> {
        match (self.next.as_int(), self.iterator.as_object()) {
            (Some(_), _) if vm.is_intact(Watchpoint::ArrayIteration) => Ok(()),
            (Some(index), Some(array)) => {
                (vm.library.create_array_iterator)(vm, array, index as u32).close_iterator(vm)
            }
            (_, iterator) => iterator.map_or(Ok(()), |iterator| iterator.close_iterator(vm)),
        }
    }

    /// IteratorClose after a throw completion, which it passes on.
    #[cold]
    pub fn abort(self, vm: &mut Vm, throw: Throw) -> Throw {
        let site = vm.throw_site;
        match vm.catch(throw).and_then(|error| vm.attempt(|vm| self.close(vm)).map(|_| error)) {
            Ok(error) => {
                (vm.exception, vm.throw_site) = (error, site);
                Throw::pending()
            }
            Err(termination) => termination,
        }
    }

    /// Calls `visit` with each value, and closes the iterator if that throws.
    #[inline]
    pub fn for_each(mut self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>) -> JsResult<()> {
        while let Some(value) = self.step(vm)? {
            visit(vm, value).map_err(|throw| self.abort(vm, throw))?;
        }
        Ok(())
    }
}

impl Object {
    /// IteratorClose after a normal completion.
    pub fn close_iterator(self, vm: &mut Vm) -> JsResult<()> {
        let Some(method) = Value::from(self).get_method(vm, Name::Return)? else { return Ok(()) };
        let result = vm.call(method, self, &[])?;
        if result.is_object() { Ok(()) } else { Err(vm.raise(message::ITERATOR_RESULT_NOT_OBJECT, result)) }
    }
}

impl Vm {
    /// The array, if iterating over the value just reads its elements.
    #[inline]
    pub fn as_pristine_array(&mut self, value: Value) -> Option<Gc<Array>> {
        let array = value.downcast::<Array>().filter(|_| self.is_intact(Watchpoint::ArrayIteration))?;
        let is_pristine = array.object().shape_id() == self.realm_shape(RealmShape::Array).id() || {
            let key = WellKnown::Iterator.into_key(self);
            array.object().prototype(self) == Some(self.intrinsic(Intrinsic::ArrayPrototype))
                && array.object().named_attributes(self, key).is_none()
        };
        is_pristine.then_some(array)
    }

    /// The result of `iterable[Symbol.iterator]()`.
    pub fn get_iterator(&mut self, iterable: Value) -> JsResult<Object> {
        let method = if iterable.is_nullish() { iterable } else { iterable.get(self, WellKnown::Iterator)? };
        if !method.is_callable() {
            let culprit = self.culprit(iterable);
            return Err(self.raise(message::NOT_ITERABLE, culprit));
        }
        self.call(method, iterable, &[])?.as_object().ok_or_else(|| self.raise(message::ITERATOR_NOT_OBJECT, ()))
    }

    /// The iterator of GetIterator(iterable, async).
    pub fn get_async_iterator(&mut self, iterable: Value) -> JsResult<Object> {
        let lookup = |vm: &mut Vm, key| if iterable.is_nullish() { Ok(None) } else { iterable.get_method(vm, key) };
        if let Some(method) = lookup(self, WellKnown::AsyncIterator)? {
            return self
                .call(method, iterable, &[])?
                .as_object()
                .ok_or_else(|| self.raise(message::ASYNC_ITERATOR_NOT_OBJECT, ()));
        }
        let Some(method) = lookup(self, WellKnown::Iterator)? else {
            let culprit = self.culprit(iterable);
            return Err(self.raise(message::NOT_ASYNC_ITERABLE, culprit));
        };
        let iterator = self
            .call(method, iterable, &[])?
            .as_object()
            .ok_or_else(|| self.raise(message::ITERATOR_NOT_OBJECT, ()))?;
        let next = iterator.get(self, Name::Next)?;
        Ok((self.library.create_async_from_sync_iterator)(self, iterator, next))
    }

    /// CreateIteratorResultObject
    #[inline]
    pub fn iterator_result(&mut self, value: Value, done: bool) -> Value {
        let shape = self.realm_shape(RealmShape::IteratorResult);
        self.new_object_from(shape, &[value, done.into()]).into()
    }

    /// The value of what an iterator's method returned, or `None` if it is done.
    pub fn unwrap_iterator_result(&mut self, result: Value) -> JsResult<Option<Value>> {
        if !result.is_object() {
            return Err(self.raise(message::ITERATOR_RESULT_NOT_OBJECT, result));
        }
        if result.get(self, Name::Done)?.to_boolean() { Ok(None) } else { result.get(self, Name::Value).map(Some) }
    }
}
