//! What many built-ins do alike.

use carnot_vm::rows::*;
use carnot_vm::*;

use crate::message;

/// The `[Symbol.species]` row of a constructor.
pub(crate) const SPECIES: Builtin = getter("get [Symbol.species]", return_this).key(WellKnown::Species);

pub fn return_this(_: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(this)
}

/// `this`, if it has the internal slots that `method` needs.
#[inline]
pub fn receiver<T: CellType>(vm: &mut Vm, this: Value, method: &str) -> JsResult<Gc<T>> {
    this.downcast().ok_or_else(|| vm.raise(message::INCOMPATIBLE_RECEIVER, (method, this)))
}

/// The new target of a constructor that cannot be called.
pub fn require_new(vm: &mut Vm, args: Args) -> JsResult<Object> {
    args.new_target().ok_or_else(|| vm.raise(message::REQUIRES_NEW, callee_name(args)))
}

/// GetPrototypeFromConstructor of the new target, or in a plain call of the callee, whose prototype is `own`.
#[inline]
pub fn instance_prototype(vm: &mut Vm, args: Args, own: impl IntrinsicName) -> JsResult<Object> {
    match args.new_target().filter(|&target| target != args.callee()) {
        Some(target) => target.prototype_for_instance(vm, own),
        None => Ok(vm.intrinsic(own)),
    }
}

/// As [`instance_prototype`], for a constructor that cannot be called.
#[inline]
pub fn constructed_prototype(vm: &mut Vm, args: Args, own: impl IntrinsicName) -> JsResult<Object> {
    require_new(vm, args)?;
    instance_prototype(vm, args, own)
}

/// The `next` method of an iterator that `step` advances.
#[inline]
pub fn next_result(vm: &mut Vm, this: Value, step: StepFn) -> JsResult<Value> {
    let value = step(vm, this)?;
    Ok(vm.iterator_result(value.unwrap_or(Value::UNDEFINED), value.is_none()))
}

/// A cell that the current realm keeps in one of its library slots, made on first use.
#[inline(always)]
pub(crate) fn realm_cache<T: CellType>(vm: &mut Vm, slot: usize, create: impl FnOnce(&mut Vm) -> Gc<T>) -> Gc<T> {
    let realm = vm.realm();
    realm.library_slots[slot].get().and_then(Value::downcast).unwrap_or_else(
        #[cold]
        #[inline(never)]
        || {
            let cell = create(vm);
            realm.library_slots[slot].set(vm, Some(cell.into()));
            cell
        },
    )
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

pub fn callee_name(args: Args) -> &'static str {
    Value::from(args.callee()).as_native().map_or("", |native| native.name)
}

/// The error for a `this` that the running method of `owner` cannot work on.
#[cold]
pub fn incompatible_receiver(vm: &mut Vm, this: Value, args: Args, owner: &str) -> Throw {
    let method = match callee_name(args).strip_prefix("get ") {
        Some(name) => format!("get {owner}.prototype.{name}"),
        None => format!("{owner}.prototype.{}", callee_name(args)),
    };
    vm.raise(message::INCOMPATIBLE_RECEIVER, (method, this))
}

/// A value that the running function of `owner` needs to be an object.
#[inline]
pub(crate) fn object_operand(vm: &mut Vm, value: Value, owner: &str, args: Args) -> JsResult<Object> {
    value.as_object().ok_or_else(|| vm.raise(message::CALLED_ON_NON_OBJECT, (owner, callee_name(args))))
}

pub fn require_object(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value.as_object().ok_or_else(|| vm.raise(message::NOT_AN_OBJECT, Quoted(value)))
}

/// A position or size that a script chose. One too large for 32-bit addresses stays out of all bounds, and two
/// can still be added.
#[inline(always)]
pub(crate) fn narrow(number: u64) -> usize {
    if usize::BITS < 64 { number.min(isize::MAX as u64) as usize } else { number as usize }
}

/// Get, as one turn of a loop.
#[inline]
pub(crate) fn get_index(vm: &mut Vm, object: Object, index: u64) -> JsResult<Value> {
    vm.poll_interrupt()?;
    object.own_array().and_then(|array| array.get_dense(narrow(index))).map_or_else(|| object.get(vm, index), Ok)
}

/// A native function that holds up to two values.
pub fn closure<const N: usize>(vm: &mut Vm, native: &'static Native, values: [Value; N]) -> Value {
    let mut captures = [Value::UNDEFINED; 2];
    captures[..N].copy_from_slice(&values);
    NativeFunction::new(vm, native, captures).into()
}

/// The cell that the running [`closure`] holds first.
pub fn captured<T: CellType>(args: Args) -> Gc<T> {
    args.captures()[0].downcast().expect("the closure was made with this type")
}

/// A plain object with these properties.
pub fn object_with(vm: &mut Vm, properties: &[(&str, Value)]) -> Value {
    let object = vm.new_object();
    properties.iter().for_each(|&(key, value)| object.put(vm, key, value, Attributes::DEFAULT));
    object.into()
}

/// Adds or replaces an entry of a table whose keys are compared by identity.
pub(crate) fn put_identical(vm: &mut Vm, owner: &Field<Gc<Table>>, key: Value, value: Value) -> JsResult<()> {
    match owner.get().find_identical(key) {
        Some(entry) => entry.value.set(vm, value),
        None if owner.get().len() >= Table::LIMIT => return Err(vm.raise(message::COLLECTION_TOO_LARGE, ())),
        None => _ = owner.get().add_identical(vm, |vm, grown| owner.set(vm, grown), key, value, 0),
    }
    Ok(())
}

/// IteratorClose after a throw completion, which it passes on.
pub(crate) fn abort_iterator(vm: &mut Vm, iterator: Object, throw: Throw) -> Throw {
    Iteration::with_next(iterator, Value::UNDEFINED).abort(vm, throw)
}
