//! Running a reviver over a parsed value.

use crate::prelude::*;

instance! {
    /// A JSON Parse Record: what the text said, before the reviver changed anything.
    pub(super) struct Snapshot { value: Value, text: JsString, members: Gc<Table> }
}

impl Snapshot {
    /// Takes those of its members off `pending`, from `first` on. An array has no keys.
    pub(super) fn take(
        vm: &mut Vm,
        value: Value,
        text: JsString,
        keys: impl Iterator<Item = PropertyKey>,
        pending: Gc<List<Gc<Snapshot>>>,
        first: usize,
    ) -> Gc<Snapshot> {
        let members = Table::new(vm, pending.len() - first);
        for (key, index) in keys.chain((0..).map(PropertyKey::index)).zip(first..pending.len()) {
            members.remove_identical(key.raw());
            members.append(vm, Table::hash_identity(key.raw()), key.raw(), pending.get(index).into(), 0);
        }
        pending.truncate(first);
        vm.new_instance(None, |base| Snapshot {
            base,
            value: Field::new(value),
            text: Field::new(text),
            members: Field::new(members),
        })
    }
}

pub(super) fn revive(vm: &mut Vm, reviver: Value, value: Value, snapshot: Gc<Snapshot>) -> JsResult<Value> {
    let holder = object_with(vm, &[("", value)]).to_object(vm)?;
    internalize(vm, reviver, holder, vm.key(Name::Empty), Some(snapshot))
}

/// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
fn internalize(
    vm: &mut Vm,
    reviver: Value,
    holder: Object,
    key: PropertyKey,
    snapshot: Option<Gc<Snapshot>>,
) -> JsResult<Value> {
    vm.poll_interrupt()?;
    let (value, context) = (holder.get(vm, key)?, vm.new_object());
    let snapshot = snapshot.filter(|snapshot| snapshot.value.get().same_value(vm, value));
    let visit = |vm: &mut Vm, object: Object, key: PropertyKey| {
        let member =
            snapshot.and_then(|snapshot| snapshot.members.get().find_identical(key.raw())?.value.get().downcast());
        match internalize(vm, reviver, object, key, member)?.defined() {
            Some(revived) => object.create_data_property(vm, key, revived).map(drop),
            None => object.delete(vm, key).map(drop),
        }
    };
    match value.as_object() {
        Some(array) if value.is_array(vm)? => (0..array.length_of_array_like(vm)?).try_for_each(|index| {
            let key = index.into_key(vm);
            visit(vm, array, key)
        })?,
        Some(object) => object.enumerable_keys(vm)?.iter().try_for_each(|key| visit(vm, object, key))?,
        None => snapshot
            .into_iter()
            .for_each(|snapshot| context.put(vm, "source", snapshot.text.get(), Attributes::DEFAULT)),
    }
    let name = key.to_value(vm);
    vm.call(reviver, holder, &[name, value, context.into()])
}
