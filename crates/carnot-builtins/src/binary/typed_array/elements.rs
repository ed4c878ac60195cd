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

/// How many elements are converted at a time.
const BATCH_SIZE: usize = 1024;

// The low bytes of an element's bits are its bytes in memory.
const _: () = assert!(cfg!(target_endian = "little"));

#[inline(always)]
pub(super) fn to_bytes<const SIZE: usize>(Element(bits): Element) -> [u8; SIZE] {
    *bits.to_le_bytes().first_chunk().expect("no element is larger than its bits")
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
    // Going through a copy serves arrays that overlap, and keeps both loops simple.
    let batch_size = if may_overlap(target, source) { range.len() } else { BATCH_SIZE };
    let mut numbers = Vec::new();
    for start in range.clone().step_by(batch_size) {
        let batch = start..range.end.min(start + batch_size);
        numbers.clear();
        with_size!(from, |SIZE| numbers
            .extend(chunks::<SIZE>(vm, source)[batch].iter().map(|&bytes| from.decode_number(from_bytes(bytes)))));
        write_numbers(vm, target, offset + start - range.start, numbers.iter().copied());
    }
}

/// Stores numbers until they or the array end, and says how many: none, if it holds BigInts.
#[inline]
fn write_numbers(vm: &mut Vm, target: Gc<TypedArray>, offset: usize, numbers: impl Iterator<Item = f64>) -> usize {
    use ElementType::*;
    let element_type = target.element_type();
    let bytes = target.bytes_mut(vm).get_mut(offset * element_type.size()..).unwrap_or_default();
    match element_type {
        Int8 | Uint8 => encode_all::<1>(bytes, Int8, numbers),
        Uint8Clamped => encode_all::<1>(bytes, Uint8Clamped, numbers),
        Int16 | Uint16 => encode_all::<2>(bytes, Int16, numbers),
        Int32 | Uint32 => encode_all::<4>(bytes, Int32, numbers),
        Float16 => encode_all::<2>(bytes, Float16, numbers),
        Float32 => encode_all::<4>(bytes, Float32, numbers),
        Float64 => encode_all::<8>(bytes, Float64, numbers),
        BigInt64 | BigUint64 => 0,
    }
}

/// Inlined, so that each loop has only the conversion for its type.
#[inline(always)]
fn encode_all<const SIZE: usize>(
    bytes: &mut [u8],
    element_type: ElementType,
    numbers: impl Iterator<Item = f64>,
) -> usize {
    let mut count = 0;
    for (slot, number) in bytes.as_chunks_mut::<SIZE>().0.iter_mut().zip(numbers) {
        *slot = to_bytes(element_type.encode_number(number));
        count += 1;
    }
    count
}

/// Gets, converts and stores `len` elements of any object, which may run scripts.
pub(super) fn copy_array_like(
    vm: &mut Vm,
    target: Gc<TypedArray>,
    offset: usize,
    source: Object,
    len: usize,
) -> JsResult<()> {
    let dense = source.downcast::<Array>();
    let done = dense.map_or(0, |array| {
        write_numbers(vm, target, offset, (0..len).map_while(|index| array.get_dense(index)?.as_number()))
    });
    (done..len).try_for_each(|index| {
        let value = get_index(vm, source, index as u64)?;
        target.set_element(vm, offset + index, value)
    })
}
