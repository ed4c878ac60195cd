//! `WeakRef` and `FinalizationRegistry`.

use crate::collection::weak::can_be_held_weakly;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("WeakRef", 1, construct), &[prototype(Intrinsic::WeakRefPrototype)]);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::WeakRef),
    method("deref", 0, deref),
    to_string_tag("WeakRef"),
]);

pub(crate) static REGISTRY: Blueprint = Blueprint::function(
    Native::constructor("FinalizationRegistry", 1, construct_registry),
    &[prototype(Intrinsic::FinalizationRegistryPrototype)],
);

pub(crate) static REGISTRY_PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::FinalizationRegistry),
    method("register", 2, register),
    method("unregister", 1, unregister),
    to_string_tag("FinalizationRegistry"),
]);

instance! {
    struct WeakRef { cell: Gc<WeakCell> }
}

instance! {
    struct Registry {
        callback: Value,
        /// The set of weak cells, which must live to be reported.
        cells: Gc<Table>,
        /// Weakly from each token to its [`Group`].
        groups: Gc<Table>,
    }
}

instance! {
    /// The set of weak cells that one token unregisters.
    struct Group { cells: Gc<Table> }
}

instance! {
    /// The holdings of a weak cell.
    struct Registration { registry: Gc<Registry>, held: Value, group: Option<Gc<Group>> }
}

fn require_weak(vm: &mut Vm, value: Value, role: &str) -> JsResult<Value> {
    if can_be_held_weakly(value) { Ok(value) } else { Err(vm.raise(message::CANNOT_HOLD_WEAKLY, (role, value))) }
}

/// <https://tc39.es/ecma262/#sec-weak-ref-target>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_new(vm, args)?;
    let target = require_weak(vm, args.get(0), "WeakRef target")?;
    let prototype = instance_prototype(vm, args, Intrinsic::WeakRefPrototype)?;
    vm.keep_during_job(target);
    let cell = Field::new(WeakCell::new(vm, target, None));
    Ok(vm.new_instance(Some(prototype), |base| WeakRef { base, cell }).into())
}

/// <https://tc39.es/ecma262/#sec-weak-ref.prototype.deref>
fn deref(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let target = receiver::<WeakRef>(vm, this, "WeakRef.prototype.deref")?.cell.get().target.get();
    Ok(target.inspect(|&target| vm.keep_during_job(target)).unwrap_or(Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback>
fn construct_registry(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_new(vm, args)?;
    let callback = Field::new(args.get(0).require_callable(vm)?);
    let prototype = instance_prototype(vm, args, Intrinsic::FinalizationRegistryPrototype)?;
    let (cells, groups) = (Field::new(Table::new(vm, 0)), Field::new(WeakTable::create(vm)));
    Ok(vm.new_instance(Some(prototype), |base| Registry { base, callback, cells, groups }).into())
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.register>
fn register(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let registry = receiver::<Registry>(vm, this, "FinalizationRegistry.prototype.register")?;
    let (target, held) = (require_weak(vm, args.get(0), "target")?, args.get(1));
    if target == held {
        return Err(vm.raise(message::TARGET_IS_HELD, ()));
    }
    let group = args.get(2).defined().map(|token| group_of(vm, registry, token)).transpose()?;
    let registration = vm.new_instance(None, |base| Registration {
        base,
        registry: Field::new(registry),
        held: Field::new(held),
        group: Field::new(group),
    });
    let cell = WeakCell::new(vm, target, Some(registration.into())).into();
    put_identical(vm, &registry.cells, cell, Value::TRUE)?;
    group.map_or(Ok(()), |group| put_identical(vm, &group.cells, cell, Value::TRUE))?;
    Ok(Value::UNDEFINED)
}

fn find_group(vm: &mut Vm, registry: Gc<Registry>, token: Value) -> JsResult<Option<Gc<Group>>> {
    require_weak(vm, token, "unregisterToken")?;
    Ok(registry.groups.get().find_identical(token).and_then(|entry| entry.value.get().downcast()))
}

fn group_of(vm: &mut Vm, registry: Gc<Registry>, token: Value) -> JsResult<Gc<Group>> {
    if let Some(group) = find_group(vm, registry, token)? {
        return Ok(group);
    }
    let cells = Field::new(Table::new(vm, 0));
    let group = vm.new_instance(None, |base| Group { base, cells });
    put_identical(vm, &registry.groups, token, group.into()).map(|()| group)
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister>
fn unregister(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let registry = receiver::<Registry>(vm, this, "FinalizationRegistry.prototype.unregister")?;
    let Some(group) = find_group(vm, registry, args.get(0))? else { return Ok(Value::FALSE) };
    registry.groups.get().remove_identical(args.get(0));
    Ok((group.cells.get().iter().filter_map(|(cell, _)| withdraw(cell)).count() > 0).into())
}

/// Ends the registration of a weak cell, unless that has happened.
fn withdraw(cell: Value) -> Option<Gc<Registration>> {
    let registration = cell.downcast::<WeakCell>()?.holdings.take()?.downcast::<Registration>()?;
    registration.registry.get().cells.get().remove_identical(cell);
    if let Some(group) = registration.group.get() {
        group.cells.get().remove_identical(cell);
    }
    Some(registration)
}

/// <https://tc39.es/ecma262/#sec-cleanup-finalization-registry>, for one cell.
pub(crate) fn finalize(vm: &mut Vm, [cell, ..]: [Value; 3]) -> JsResult<()> {
    let Some(registration) = withdraw(cell) else { return Ok(()) };
    vm.call(registration.registry.get().callback.get(), Value::UNDEFINED, &[registration.held.get()]).map(drop)
}
