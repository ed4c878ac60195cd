//! Iterators over maps and sets.

use super::Collection;
use crate::prelude::*;

pub(crate) static MAP_PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step::<true>)).step(step::<true>),
    to_string_tag("Map Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

pub(crate) static SET_PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step::<false>)).step(step::<false>),
    to_string_tag("Set Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

instance! {
    struct CollectionIterator {
        /// `None` after the end.
        table: Option<Gc<Table>>,
        index: u32,
        yields: IterationKind,
        is_map: bool,
    }
}

/// <https://tc39.es/ecma262/#sec-createmapiterator>
pub(super) fn create(vm: &mut Vm, collection: Collection, kind: IterationKind) -> Value {
    let (MapCursor { table, index }, is_map) = (collection.cursor(), collection.kind() == Kind::Map);
    let (slot, prototype) = if is_map {
        (Slot::MapIteratorShape, Intrinsic::MapIteratorPrototype)
    } else {
        (Slot::SetIteratorShape, Intrinsic::SetIteratorPrototype)
    };
    let create = |base| CollectionIterator {
        base,
        table: Field::new(Some(table)),
        index: Field::new(index),
        yields: Field::new(kind),
        is_map: Field::new(is_map),
    };
    new_common_instance(vm, slot as usize, prototype, create).into()
}

fn step<const IS_MAP: bool>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let method = if IS_MAP { "Map Iterator.prototype.next" } else { "Set Iterator.prototype.next" };
    let iterator = this.downcast::<CollectionIterator>().filter(|iterator| iterator.is_map.get() == IS_MAP);
    let iterator = iterator.ok_or_else(|| vm.raise(message::INCOMPATIBLE_RECEIVER, (method, this)))?;
    let Some(table) = iterator.table.get() else { return Ok(None) };
    let mut cursor = MapCursor { table, index: iterator.index.get() };
    let Some((key, value)) = cursor.next() else {
        iterator.table.take();
        return Ok(None);
    };
    if cursor.table != table {
        iterator.table.set(vm, Some(cursor.table));
    }
    iterator.index.set(vm, cursor.index);
    Ok(Some(iterator.yields.get().select(vm, key, value)))
}

/// What a console calls such an iterator.
pub(crate) fn description(object: Object) -> Option<String> {
    let iterator = object.downcast::<CollectionIterator>()?;
    let kind = if iterator.yields.get() == IterationKind::Entries { "Entries" } else { "Iterator" };
    Some(format!("{} {kind}", if iterator.is_map.get() { "Map" } else { "Set" }))
}

/// What such an iterator has yet to yield.
pub(crate) fn remaining(vm: &mut Vm, object: Object) -> Option<Gc<List>> {
    let (iterator, items) = (object.downcast::<CollectionIterator>()?, List::new(vm));
    for (key, value) in
        iterator.table.get().into_iter().flat_map(|table| MapCursor { table, index: iterator.index.get() })
    {
        let item = iterator.yields.get().select(vm, key, if iterator.is_map.get() { value } else { key });
        items.push(vm, item);
    }
    Some(items)
}
