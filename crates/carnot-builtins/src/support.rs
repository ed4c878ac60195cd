//! What many built-ins do alike.

use carnot_vm::rows::*;
use carnot_vm::*;

use crate::message;

/// The `[Symbol.species]` row of a constructor.
pub(crate) const SPECIES: Builtin = getter("get [Symbol.species]", return_this).key(WellKnown::Species);

pub(crate) fn return_this(_: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(this)
}

/// `this`, if it has the internal slots that `method` needs.
#[inline]
pub(crate) fn receiver<T: CellType>(vm: &mut Vm, this: Value, method: &str) -> JsResult<Gc<T>> {
    this.downcast().ok_or_else(|| vm.raise(message::INCOMPATIBLE_RECEIVER, (method, this)))
}

/// The new target of a constructor that cannot be called.
pub(crate) fn require_new(vm: &mut Vm, args: Args) -> JsResult<Object> {
    let name = || Value::from(args.callee()).as_native().map_or("", |native| native.name);
    args.new_target().ok_or_else(|| vm.raise(message::REQUIRES_NEW, name()))
}

/// GetPrototypeFromConstructor of the new target, or in a plain call of the callee, whose prototype is `own`.
#[inline]
pub(crate) fn instance_prototype(vm: &mut Vm, args: Args, own: Intrinsic) -> JsResult<Object> {
    match args.new_target().filter(|&target| target != args.callee()) {
        Some(target) => target.prototype_for_instance(vm, own),
        None => Ok(vm.intrinsic(own)),
    }
}

/// As [`instance_prototype`], for a constructor that cannot be called.
#[inline]
pub(crate) fn constructed_prototype(vm: &mut Vm, args: Args, own: Intrinsic) -> JsResult<Object> {
    require_new(vm, args)?;
    instance_prototype(vm, args, own)
}

/// The `next` method of an iterator that `step` advances.
#[inline]
pub(crate) fn next_result(vm: &mut Vm, this: Value, step: StepFn) -> JsResult<Value> {
    let value = step(vm, this)?;
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()))
}

/// A cell that the current realm keeps in one of its library slots, made on first use.
#[inline]
pub(crate) fn realm_cache<T: CellType>(vm: &mut Vm, slot: usize, create: impl FnOnce(&mut Vm) -> Gc<T>) -> Gc<T> {
    let realm = vm.realm();
    realm.library_slots[slot].get().and_then(Value::downcast).unwrap_or_else(|| {
        let cell = create(vm);
        realm.library_slots[slot].set(vm, Some(cell.into()));
        cell
    })
}

/// The library slots below 16. The others belong to text, numbers, dates and binary data.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    ArrayIteratorShape,
    MapIteratorShape,
    SetIteratorShape,
    PromiseShape,
    StackAccessor,
    ArraysBeingJoined,
    Modules,
    UnhandledRejections,
    ObjectTag,
    ArrayTag,
    DataDescriptorShape,
}

/// An instance of an intrinsic prototype that is made often enough for its shape to have a slot.
#[inline]
pub(crate) fn new_common_instance<T: Instance>(
    vm: &mut Vm,
    slot: usize,
    prototype: Intrinsic,
    create: impl FnOnce(InstanceBase) -> T,
) -> Gc<T> {
    let shape = realm_cache(vm, slot, |vm| {
        let prototype = vm.intrinsic(prototype);
        vm.instance_shape::<T>(prototype, &[])
    });
    vm.new_instance_with_shape(shape, &[], create)
}

/// What an iterator over keys and values yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IterationKind {
    Keys,
    Values,
    Entries,
}

word_enum!(IterationKind { Keys, Values, Entries });

impl IterationKind {
    #[inline]
    pub fn select(self, vm: &mut Vm, key: Value, value: Value) -> Value {
        match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Entries => Array::from_slice(vm, &[key, value]).into(),
        }
    }
}
