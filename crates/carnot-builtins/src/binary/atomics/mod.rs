//! `Atomics`.

mod wait;
mod waiters;

pub(crate) use wait::settle_next_waiter;
pub use wait::watch_between_jobs;

use super::to_size;
use crate::prelude::*;

pub(crate) static ATOMICS: Blueprint = Blueprint::object(&[
    method("load", 2, load),
    method("store", 3, store),
    method("add", 3, |vm, _, args| modify(vm, args, u64::wrapping_add)),
    method("sub", 3, |vm, _, args| modify(vm, args, u64::wrapping_sub)),
    method("and", 3, |vm, _, args| modify(vm, args, |old, operand| old & operand)),
    method("or", 3, |vm, _, args| modify(vm, args, |old, operand| old | operand)),
    method("xor", 3, |vm, _, args| modify(vm, args, |old, operand| old ^ operand)),
    method("exchange", 3, |vm, _, args| modify(vm, args, |_, operand| operand)),
    method("compareExchange", 4, compare_exchange),
    method("isLockFree", 1, |vm, _, args| Ok(matches!(args.get(0).to_i64(vm)?, 1 | 2 | 4 | 8).into())),
    method("wait", 4, wait::wait),
    method("waitAsync", 4, wait::wait_async),
    method("notify", 3, wait::notify),
    method("pause", 0, pause),
    to_string_tag("Atomics"),
]);

/// The element that the first two arguments name.
#[derive(Clone, Copy)]
struct Place {
    array: Gc<TypedArray>,
    index: usize,
}

impl Place {
    /// <https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray>
    fn of_integer(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let is_integer = |array: &Gc<TypedArray>| {
            !array.element_type().is_float() && array.element_type() != ElementType::Uint8Clamped
        };
        let array = args
            .get(0)
            .downcast()
            .filter(is_integer)
            .ok_or_else(|| vm.raise(message::NOT_AN_INTEGER_ARRAY, args.get(0)))?;
        Self::within(vm, array, args)
    }

    /// <https://tc39.es/ecma262/#sec-validateatomicaccess>
    fn within(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> JsResult<Self> {
        let length = array.length().ok_or_else(|| out_of_bounds(vm, array, args))?;
        let index = to_size(vm, args.get(1), message::INVALID_ATOMIC_INDEX)?;
        if index < length { Ok(Place { array, index }) } else { Err(out_of_bounds(vm, array, args)) }
    }

    /// The bits that the element would have with this value, and zeros above them.
    fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        let element_type = self.array.element_type();
        Ok(element_type.encode(vm, value)?.0 & u64::MAX >> (64 - 8 * element_type.size()))
    }

    /// Replaces the element, unless `change` gives `None`, and returns the old one.
    #[inline]
    fn update(self, vm: &mut Vm, args: Args, change: impl Fn(u64) -> Option<u64>) -> JsResult<Value> {
        let old =
            self.array.update_atomically(vm, self.index, change).ok_or_else(|| out_of_bounds(vm, self.array, args))?;
        Ok(self.array.element_type().decode(vm, old))
    }
}

#[cold]
fn out_of_bounds(vm: &mut Vm, array: Gc<TypedArray>, args: Args) -> Throw {
    match array.length() {
        Some(_) => vm.raise(message::INVALID_ATOMIC_INDEX, ()),
        None => vm.raise(message::DETACHED, format!("Atomics.{}", callee_name(args))),
    }
}

/// <https://tc39.es/ecma262/#sec-atomics.load>
fn load(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    Place::of_integer(vm, args)?.update(vm, args, |_| None)
}

/// <https://tc39.es/ecma262/#sec-atomics.store>
fn store(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let place = Place::of_integer(vm, args)?;
    let value = if place.array.element_type().is_bigint() {
        args.get(2).to_bigint(vm)?.into()
    } else {
        args.get(2).to_integer(vm)?.into()
    };
    let bits = place.encode(vm, value)?;
    place.update(vm, args, |_| Some(bits)).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
fn modify(vm: &mut Vm, args: Args, combine: fn(u64, u64) -> u64) -> JsResult<Value> {
    let place = Place::of_integer(vm, args)?;
    let operand = place.encode(vm, args.get(2))?;
    place.update(vm, args, |old| Some(combine(old, operand)))
}

/// <https://tc39.es/ecma262/#sec-atomics.compareexchange>
fn compare_exchange(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let place = Place::of_integer(vm, args)?;
    let (expected, replacement) = (place.encode(vm, args.get(2))?, place.encode(vm, args.get(3))?);
    place.update(vm, args, |old| (old == expected).then_some(replacement))
}

/// <https://tc39.es/ecma262/#sec-atomics.pause>
fn pause(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let is_integral = |hint: Value| hint.as_number().is_some_and(|number| number.fract() == 0.0);
    if !args.get(0).defined().is_none_or(is_integral) {
        return Err(vm.raise(message::NOT_AN_INTEGRAL_NUMBER, args.get(0)));
    }
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}
