//! Iterators over arrays, typed arrays and array-likes.

use carnot_vm::rows::*;
use carnot_vm::*;

use crate::message;
use crate::support::*;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step)).step(step),
    to_string_tag("Array Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

instance! {
    struct ArrayIterator {
        /// `None` after the end.
        iterated: Option<Object>,
        index: u64,
        yields: IterationKind,
    }
}

/// <https://tc39.es/ecma262/#sec-createarrayiterator>
pub(crate) fn create(vm: &mut Vm, iterated: Object, kind: IterationKind) -> Object {
    create_at(vm, iterated, kind, 0)
}

pub(crate) fn create_at(vm: &mut Vm, iterated: Object, kind: IterationKind, index: u32) -> Object {
    let (iterated, index, yields) = (Field::new(Some(iterated)), Field::new(index.into()), Field::new(kind));
    let create = |base| ArrayIterator { base, iterated, index, yields };
    new_common_instance(vm, Slot::ArrayIteratorShape as usize, Intrinsic::ArrayIteratorPrototype, create).object()
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    const METHOD: &str = "Array Iterator.prototype.next";
    let iterator = receiver::<ArrayIterator>(vm, this, METHOD)?;
    let Some(iterated) = iterator.iterated.get() else { return Ok(None) };
    let (index, kind, typed) = (iterator.index.get(), iterator.yields.get(), iterated.downcast::<TypedArray>());
    let len = match typed {
        Some(typed) => typed.length().ok_or_else(|| vm.raise(message::DETACHED, METHOD))? as u64,
        None => iterated.length_of_array_like(vm)?,
    };
    if index >= len {
        iterator.iterated.take();
        return Ok(None);
    }
    iterator.index.set(vm, index + 1);
    let stored = match typed {
        _ if kind == IterationKind::Keys => return Ok(Some(index.into())),
        Some(typed) => typed.get_element(vm, index as usize),
        None => iterated.own_array().and_then(|array| array.get_dense(narrow(index))),
    };
    let value = stored.map_or_else(|| iterated.get(vm, index), Ok)?;
    Ok(Some(kind.select(vm, index.into(), value)))
}
