//! Equality, ordering and `instanceof`.

use std::cell::Cell;
use std::cmp::Ordering;

use carnot_bytecode::Comparison;

use super::arithmetic::{kind_of, note};
use crate::cache::{CallCache, seen};
use crate::*;

impl Value {
    /// `===`
    #[inline(always)]
    pub fn strict_equals(self, vm: &mut Vm, other: Value) -> bool {
        match (self.as_cell(), other.as_cell()) {
            (Some(left), Some(right)) => {
                left == right || (!left.kind().is_object() && have_same_contents(vm, left, right))
            }
            _ => self.as_number().zip(other.as_number()).map_or(self == other, |(left, right)| left == right),
        }
    }

    #[inline]
    pub fn same_value_zero(self, vm: &mut Vm, other: Value) -> bool {
        self.strict_equals(vm, other) || [self, other].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    #[inline]
    pub fn same_value(self, vm: &mut Vm, other: Value) -> bool {
        let is_negative_zero = |value: Value| value == Value::double(-0.0);
        self.same_value_zero(vm, other) && is_negative_zero(self) == is_negative_zero(other)
    }

    /// `==`
    pub fn loosely_equals(self, vm: &mut Vm, other: Value) -> JsResult<bool> {
        if self.is_nullish() || other.is_nullish() {
            return Ok(self.is_nullish() && other.is_nullish());
        }
        if self.is_object() != other.is_object() {
            return self.to_primitive(vm, Hint::Default)?.loosely_equals_primitive(vm, other);
        }
        match (self.unpack(), other.unpack()) {
            (Unpacked::Object(_) | Unpacked::Symbol(_), _) | (_, Unpacked::Symbol(_)) => Ok(self == other),
            (Unpacked::String(left), Unpacked::String(right)) => Ok(left.equals(vm, right)),
            _ => Ok(order_primitives(vm, self, other)? == Some(Ordering::Equal)),
        }
    }

    fn loosely_equals_primitive(self, vm: &mut Vm, other: Value) -> JsResult<bool> {
        let other = other.to_primitive(vm, Hint::Default)?;
        self.loosely_equals(vm, other)
    }
}

#[inline]
fn have_same_contents(vm: &mut Vm, left: Gc<AnyCell>, right: Gc<AnyCell>) -> bool {
    match left.downcast::<StringCell>().zip(right.downcast()) {
        Some((left, right)) => left.equals(vm, right),
        None => {
            left.downcast::<BigInt>().zip(right.downcast()).is_some_and(|(left, right)| left.compare(right).is_eq())
        }
    }
}

/// The ordering of <https://tc39.es/ecma262/#sec-islessthan>; `None` is its `undefined`.
fn order_primitives(vm: &mut Vm, left: Value, right: Value) -> JsResult<Option<Ordering>> {
    Ok(match (left.unpack(), right.unpack()) {
        (Unpacked::String(left), Unpacked::String(right)) => Some(left.compare(vm, right)),
        (Unpacked::BigInt(left), Unpacked::BigInt(right)) => Some(left.compare(right)),
        (Unpacked::BigInt(left), Unpacked::String(right)) => {
            let units = right.units(vm);
            BigInt::parse(vm, units)?.map(|right| left.to_ibig().cmp(&right))
        }
        (Unpacked::BigInt(left), _) => left.compare_with_number(right.to_number(vm)?),
        (_, Unpacked::BigInt(_)) => order_primitives(vm, right, left)?.map(Ordering::reverse),
        _ => left.to_number(vm)?.partial_cmp(&right.to_number(vm)?),
    })
}

/// Applies a comparison, and records in `site` what it met.
#[inline(always)]
pub fn compare(vm: &mut Vm, comparison: Comparison, left: Value, right: Value, site: &Cell<u8>) -> JsResult<bool> {
    match left.as_int().zip(right.as_int()) {
        Some((left, right)) => Ok(comparison.holds_for(left.cmp(&right))),
        None => compare_slowly(vm, comparison, left, right, site),
    }
}

#[inline(never)]
fn compare_slowly(vm: &mut Vm, comparison: Comparison, left: Value, right: Value, site: &Cell<u8>) -> JsResult<bool> {
    let holds_for = |ordering: Option<Ordering>| {
        ordering.map_or(comparison.is_negated(), |ordering| comparison.holds_for(ordering))
    };
    if let Some((left, right)) = left.as_number().zip(right.as_number()) {
        note(site, seen::DOUBLE);
        return Ok(holds_for(left.partial_cmp(&right)));
    }
    note(site, kind_of(left) | kind_of(right));
    if comparison.is_relational() {
        let (left, right) = (left.to_primitive(vm, Hint::Number)?, right.to_primitive(vm, Hint::Number)?);
        return order_primitives(vm, left, right).map(holds_for);
    }
    let are_equal =
        if comparison.is_strict_equality() { left.strict_equals(vm, right) } else { left.loosely_equals(vm, right)? };
    Ok(are_equal != comparison.is_negated())
}

/// `instanceof`, which records its constructor in `site`.
#[inline]
pub fn observed_instance_of(vm: &mut Vm, value: Value, constructor: Value, site: &CallCache) -> JsResult<bool> {
    constructor.as_object().into_iter().for_each(|constructor| site.observe(vm, constructor));
    instance_of(vm, value, constructor)
}

/// <https://tc39.es/ecma262/#sec-instanceofoperator>
pub fn instance_of(vm: &mut Vm, value: Value, constructor: Value) -> JsResult<bool> {
    if !constructor.is_object() {
        return Err(vm.raise(message::INSTANCEOF_NOT_OBJECT, ()));
    }
    match constructor.get_method(vm, WellKnown::HasInstance)? {
        Some(method)
            if matches!(method.as_native().and_then(|native| native.leaf), Some(Leaf::FunctionHasInstance)) => {}
        Some(method) => return Ok(vm.call(method, constructor, &[value])?.to_boolean()),
        None if constructor.is_callable() => {}
        None => return Err(vm.raise(message::INSTANCEOF_NOT_CALLABLE, ())),
    }
    ordinary_has_instance(vm, constructor, value)
}

/// <https://tc39.es/ecma262/#sec-ordinaryhasinstance>
#[inline]
pub fn ordinary_has_instance(vm: &mut Vm, constructor: Value, value: Value) -> JsResult<bool> {
    if let Some(bound) = constructor.downcast::<BoundFunction>() {
        vm.poll_interrupt()?;
        return instance_of(vm, value, bound.target.get().into());
    }
    let Some(mut object) = value.as_object().filter(|_| constructor.is_callable()) else { return Ok(false) };
    let prototype = match constructor.downcast::<Constructor>() {
        Some(constructor) => constructor.prototype_property(vm),
        None => constructor.get(vm, Name::Prototype)?,
    };
    let prototype = prototype.as_object().ok_or_else(|| vm.raise(message::INSTANCEOF_PROTOTYPE, prototype))?;
    while let Some(next) = object.get_prototype_of(vm)? {
        if next == prototype {
            return Ok(true);
        }
        object = next;
    }
    Ok(false)
}
