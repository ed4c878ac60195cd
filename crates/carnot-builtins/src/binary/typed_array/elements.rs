//! Work on many elements at once, done on their bytes. None of it converts an object, unless it says so.

use std::ops::Range;

use crate::prelude::*;

/// Evaluates `$body` with the constant `$size` as the size of an element, so that its loops are specialized.
macro_rules! with_size {
    ($element_type:expr, |$size:ident| $body:expr) => {
        with_size!(@match $element_type, $size, $body, 1 => 1, 2 => 2, 4 => 4, _ => 8)
    };
    (@match $element_type:expr, $size:ident, $body:expr, $($pattern:pat => $bytes:literal),*) => {
        match $element_type.size() {
            $($pattern => {
                const $size: usize = $bytes;
                $body
            })*
        }
    };
}
pub(super) use with_size;

// The low bytes of an element's bits are its bytes in memory.
const _: () = assert!(cfg!(target_endian = "little"));

#[inline(always)]
pub(super) fn to_bytes<const SIZE: usize>(Element(bits): Element) -> [u8; SIZE] {
    std::array::from_fn(|index| bits.to_le_bytes()[index])
}

#[inline(always)]
pub(super) fn from_bytes<const SIZE: usize>(bytes: [u8; SIZE]) -> Element {
    let mut padded = [0; 8];
    padded[..SIZE].copy_from_slice(&bytes);
    Element(u64::from_le_bytes(padded))
}

#[inline]
pub(super) fn chunks<const SIZE: usize>(vm: &Vm, array: Gc<TypedArray>) -> &[[u8; SIZE]] {
    array.bytes(vm).as_chunks().0
}

#[inline]
pub(super) fn chunks_mut<const SIZE: usize>(vm: &mut Vm, array: Gc<TypedArray>) -> &mut [[u8; SIZE]] {
    array.bytes_mut(vm).as_chunks_mut().0
}

/// The part of a range that lies below `len`.
#[inline]
pub(super) fn clamp(range: Range<usize>, len: usize) -> Range<usize> {
    range.start.min(len)..range.end.min(len)
}

pub(super) fn reverse(vm: &mut Vm, array: Gc<TypedArray>) {
    with_size!(array.element_type(), |SIZE| chunks_mut::<SIZE>(vm, array).reverse());
}

pub(super) fn require_same_content(vm: &mut Vm, left: ElementType, right: ElementType) -> JsResult<()> {
    if left.is_bigint() == right.is_bigint() { Ok(()) } else { Err(vm.raise(message::BIGINT_MIXED, ())) }
}

/// Where an element lies in the buffer.
#[inline]
pub(super) fn byte_index(array: Gc<TypedArray>, index: usize) -> usize {
    array.byte_offset() + index * array.element_type().size()
}

/// Whether the same memory may lie behind both.
pub(super) fn may_overlap(left: Gc<TypedArray>, right: Gc<TypedArray>) -> bool {
    left.buffer() == right.buffer() || (left.buffer().is_shared() && right.buffer().is_shared())
}

/// Whether converting between the types changes no bit.
fn keeps_bits(from: ElementType, to: ElementType) -> bool {
    let both_integers = !from.is_float() && !to.is_float();
    from == to
        || (both_integers && from.size() == to.size() && (from, to) != (ElementType::Int8, ElementType::Uint8Clamped))
}

/// Copies a range of `source`, as it is before the first write. Both ranges are in bounds, and both
/// arrays hold numbers or both BigInts.
pub(super) fn copy(vm: &mut Vm, target: Gc<TypedArray>, offset: usize, source: Gc<TypedArray>, range: Range<usize>) {
    let (from, to) = (source.element_type(), target.element_type());
    if range.is_empty() {
        return;
    }
    if keeps_bits(from, to) {
        let bytes = byte_index(source, range.start)..byte_index(source, range.end);
        return target.buffer().copy_from(vm, byte_index(target, offset), &source.buffer(), bytes);
    }
    let decode = |element| from.decode_number(element);
    if may_overlap(target, source) {
        let saved = source.bytes(vm)[range.start * from.size()..range.end * from.size()].to_vec();
        with_size!(from, |SIZE| write_numbers(
            vm,
            target,
            offset,
            saved.as_chunks::<SIZE>().0.iter().map(|&bytes| decode(from_bytes(bytes)))
        ));
    } else {
        write_numbers(vm, target, offset, range.map_while(|index| source.load(index)).map(decode));
    }
}

/// Stores numbers until they or the array end, and says how many.
#[inline]
fn write_numbers(vm: &mut Vm, target: Gc<TypedArray>, offset: usize, numbers: impl Iterator<Item = f64>) -> usize {
    let element_type = target.element_type();
    with_size!(element_type, |SIZE| {
        let slots = chunks_mut::<SIZE>(vm, target).iter_mut().skip(offset);
        slots.zip(numbers).fold(0, |count, (slot, number)| {
            *slot = to_bytes(element_type.encode_number(number));
            count + 1
        })
    })
}

/// Gets, converts and stores `len` elements of any object, which may run scripts.
pub(super) fn copy_array_like(
    vm: &mut Vm,
    target: Gc<TypedArray>,
    offset: usize,
    source: Object,
    len: usize,
) -> JsResult<()> {
    let dense = source.downcast::<Array>().filter(|_| !target.element_type().is_bigint());
    let done = dense.map_or(0, |array| {
        write_numbers(vm, target, offset, (0..len).map_while(|index| array.get_dense(index)?.as_number()))
    });
    (done..len).try_for_each(|index| {
        let value = get_index(vm, source, index as u64)?;
        target.set_element(vm, offset + index, value)
    })
}
