//! `sort` and `toSorted`.

use super::copy::duplicate;
use super::elements::{chunks, chunks_mut, from_bytes, to_bytes, with_size};
use super::validate;
use crate::array::merge_sort::merge_sort;
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort>
pub(super) fn sort(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let comparator = comparator(vm, args.get(0))?;
    let (array, _) = validate(vm, this, args)?;
    sort_in_place(vm, array, comparator)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tosorted>
pub(super) fn to_sorted(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let comparator = comparator(vm, args.get(0))?;
    let array = duplicate(vm, this, args)?;
    sort_in_place(vm, array, comparator)
}

fn comparator(vm: &mut Vm, value: Value) -> JsResult<Option<Value>> {
    if value.is_undefined() || value.is_callable() {
        Ok(value.defined())
    } else {
        Err(vm.raise(message::BAD_COMPARATOR, value))
    }
}

fn sort_in_place(vm: &mut Vm, array: Gc<TypedArray>, comparator: Option<Value>) -> JsResult<Value> {
    match comparator {
        Some(comparator) => sort_by_script(vm, array, comparator)?,
        None => with_size!(array.element_type(), |SIZE| sort_numerically::<SIZE>(vm, array)),
    }
    Ok(array.into())
}

fn sort_by_script(vm: &mut Vm, array: Gc<TypedArray>, comparator: Value) -> JsResult<()> {
    let len = array.length().unwrap_or(0);
    if len > Array::MOST_DENSE {
        return Err(vm.raise(message::TOO_LONG_FOR_COMPARATOR, ()));
    }
    vm.ensure_room(len.saturating_mul(2 * size_of::<Value>()))?;
    let items = List::with_capacity(vm, len);
    for index in 0..len {
        vm.poll_interrupt()?;
        let item = array.get_element(vm, index).unwrap_or(Value::UNDEFINED);
        items.push(vm, item);
    }
    merge_sort(vm, items, |vm, later, earlier| {
        Ok(vm.call(comparator, Value::UNDEFINED, &[later, earlier])?.to_number(vm)? < 0.0)
    })?;
    items.iter().enumerate().try_for_each(|(index, item)| array.set_element(vm, index, item))
}

fn sort_numerically<const SIZE: usize>(vm: &mut Vm, array: Gc<TypedArray>) {
    if !array.buffer().is_shared() {
        return sort_elements::<SIZE>(chunks_mut(vm, array), array.element_type());
    }
    // The sort needs an order that no other thread changes meanwhile.
    let mut items = chunks::<SIZE>(vm, array).to_vec();
    sort_elements(&mut items, array.element_type());
    chunks_mut(vm, array)[..items.len()].copy_from_slice(&items);
}

/// Rewrites each element as an unsigned integer with the same rank, sorts those, and changes them back.
fn sort_elements<const SIZE: usize>(items: &mut [[u8; SIZE]], element_type: ElementType) {
    use ElementType::{BigInt64, Int8, Int16, Int32};
    let sign = 1 << (SIZE * 8 - 1);
    let (flip_positive, flip_negative) = match element_type {
        _ if element_type.is_float() => (sign, u64::MAX),
        Int8 | Int16 | Int32 | BigInt64 => (sign, sign),
        _ => (0, 0),
    };
    for item in items.iter_mut() {
        let Element(bits) = from_bytes(*item);
        // A NaN of either sign goes last.
        let is_nan = element_type.is_float() && element_type.decode_number(Element(bits)).is_nan();
        let bits = if is_nan { bits & !sign } else { bits };
        *item = to_bytes(Element(bits ^ if bits & sign == 0 { flip_positive } else { flip_negative }));
    }
    items.sort_unstable_by_key(|&item| from_bytes(item).0);
    for item in items {
        let Element(rank) = from_bytes(*item);
        *item = to_bytes(Element(rank ^ if rank & sign == 0 { flip_negative } else { flip_positive }));
    }
}
