//! What the constructors of `Intl` and their instances do alike.

use std::any::Any;
use std::sync::Arc;

use carnot_vm::{Boxed, Builtin, Field, Gc, PropertyDescriptor, PropertyKey, Symbol, instance, operations};

use crate::locale::negotiate;
use crate::prelude::*;

/// The internal slots of one kind of object.
pub trait Slots: Any + Send + Sync {
    /// Names the kind in error messages.
    const NAME: &'static str;
}

/// A kind of object that is made from locales and options.
pub trait Service: Slots + Sized {
    fn prototype() -> &'static Blueprint;

    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self>;

    /// Fills in the result of `resolvedOptions`.
    fn describe(&self, record: &mut Record) -> JsResult<()>;
}

instance! {
    struct Holder {
        slots: Gc<Boxed<Arc<dyn Any + Send + Sync>>>,
        /// The function that the `format` or `compare` getter gives.
        bound: Option<Value>,
    }
}

pub const SUPPORTED_LOCALES_OF: Builtin = method("supportedLocalesOf", 1, negotiate::supported_locales_of);

/// What a formatter typically owns beyond its own size, for the collector's accounts.
const OWNED_BYTES: usize = 1024;

pub fn wrap<T: Slots>(vm: &mut Vm, prototype: Object, slots: T) -> Value {
    let slots = Boxed::new(vm, Arc::new(slots) as Arc<dyn Any + Send + Sync>, size_of::<T>() + OWNED_BYTES);
    vm.new_instance(Some(prototype), |base| Holder { base, slots: Field::new(slots), bound: Field::new(None) }).into()
}

pub fn slots_of<T: Slots>(value: Value) -> Option<Arc<T>> {
    Arc::clone(&value.downcast::<Holder>()?.slots.get()).downcast().ok()
}

pub fn receiver<T: Slots>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Arc<T>> {
    slots_of(this).ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, T::NAME))
}

pub fn construct<T: Service>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    toolkit::require_new(vm, args)?;
    call_or_construct::<T>(vm, this, args)
}

pub fn call_or_construct<T: Service>(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::instance_prototype(vm, args, T::prototype())?;
    let service = T::new(vm, args.get(0), args.get(1))?;
    Ok(wrap(vm, prototype, service))
}

pub fn resolved_options<T: Service>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let service = receiver::<T>(vm, this, args)?;
    let mut record = Record::new(vm);
    service.describe(&mut record)?;
    Ok(record.finish())
}

/// The getter of a function that is bound to `this`, and which finds it again with [`with_bound`].
pub fn bind<T: Slots>(vm: &mut Vm, this: Value, args: Args, native: &'static Native) -> JsResult<Value> {
    receiver::<T>(vm, this, args)?;
    let holder: Gc<Holder> = this.downcast().expect("only a holder has slots");
    let function = holder.bound.get().unwrap_or_else(|| toolkit::closure(vm, native, [this]));
    holder.bound.set(vm, Some(function));
    Ok(function)
}

/// The running function holds the object, so its slots can be borrowed.
#[inline]
pub fn with_bound<T: Slots, R>(args: Args, action: impl FnOnce(&T) -> R) -> R {
    let slots = toolkit::captured::<Holder>(args).slots.get();
    let result = action(slots.downcast_ref().expect("the getter checked its receiver"));
    slots.keep_alive();
    result
}

/// Holds each realm's %Intl%.[[FallbackSymbol]], out of the reach of scripts.
static HIDDEN: Blueprint = Blueprint::object(&[computed("fallback", |vm| {
    let description = vm.string("IntlLegacyConstructedSymbol");
    Symbol::new(vm, Some(description)).into()
})]);

fn fallback_key(vm: &mut Vm) -> JsResult<PropertyKey> {
    vm.intrinsic(&HIDDEN).get(vm, "fallback")?.to_property_key(vm)
}

/// <https://tc39.es/ecma402/#sec-chainnumberformat>: a plain call on an object that inherits from the prototype.
pub fn construct_legacy<T: Service>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let service = call_or_construct::<T>(vm, this, args)?;
    if args.new_target().is_some() || !operations::ordinary_has_instance(vm, args.callee().into(), this)? {
        return Ok(service);
    }
    let (object, key) = (this.to_object(vm)?, fallback_key(vm)?);
    object.define_property_or_throw(vm, key, &PropertyDescriptor::data(service, Attributes::NONE))?;
    Ok(this)
}

/// <https://tc39.es/ecma402/#sec-unwrapnumberformat>
pub fn unwrap_legacy<T: Slots>(vm: &mut Vm, this: Value, constructor: &'static Blueprint) -> JsResult<Value> {
    let constructor = vm.intrinsic(constructor).into();
    if slots_of::<T>(this).is_some() || !operations::ordinary_has_instance(vm, constructor, this)? {
        return Ok(this);
    }
    let key = fallback_key(vm)?;
    this.get(vm, key)
}
