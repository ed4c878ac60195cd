//! Concatenation, and flattening of the ropes that it makes.
//!
//! A loop that appends and then reads would copy its whole string on every turn. So a rope whose leftmost
//! part was itself flattened gets a buffer with room to spare, and the next flattening appends in place.

use super::{JsString, StringCell, Unit};
use crate::heap::{Bytes, Gc};
use crate::{JsResult, Vm};

/// A shorter result is copied: it then takes little more room than a rope.
const SHORTEST_ROPE: usize = 25;

impl StringCell {
    pub const SHORTEST_ROPE: usize = SHORTEST_ROPE;
}

impl JsString {
    #[inline]
    pub fn concat(self, vm: &mut Vm, right: JsString) -> JsResult<JsString> {
        if self.is_empty() || right.is_empty() {
            return Ok(if self.is_empty() { right } else { self });
        }
        let length = self.len() + right.len();
        let wide = self.is_wide() || right.is_wide();
        if length < SHORTEST_ROPE {
            return Ok(if wide { self.concat_flat::<u16>(vm, right) } else { self.concat_flat::<u8>(vm, right) });
        }
        vm.check_string_length(length)?;
        let flags = StringCell::ROPE | if wide { StringCell::WIDE } else { 0 };
        let rope = vm.allocate_with_tail(StringCell::new(length, flags, self.address()), 8);
        // SAFETY: the tail has room for one pointer.
        unsafe { rope.tail::<JsString>().write(right) };
        Ok(rope)
    }

    #[inline]
    fn concat_flat<U: Unit>(self, vm: &mut Vm, right: JsString) -> JsString {
        vm.string_with::<U>(self.len() + right.len(), |to| {
            let (head, tail) = to.split_at_mut(self.len());
            self.flat_units().copy_to(head);
            right.flat_units().copy_to(tail);
        })
    }

    #[inline(always)]
    pub(super) fn halves(self) -> (JsString, JsString) {
        debug_assert!(self.has_flag(StringCell::ROPE));
        // SAFETY: a rope holds its left half in `data`, and its right half after that.
        unsafe { (Gc::from_address(self.data.get()), self.tail::<JsString>().read()) }
    }

    #[inline(never)]
    pub(super) fn flatten(self, vm: &mut Vm) {
        if self.is_wide() { self.flatten_as::<u16>(vm) } else { self.flatten_as::<u8>(vm) }
    }

    fn flatten_as<U: Unit>(self, vm: &mut Vm) {
        let mut leftmost = self;
        while leftmost.has_flag(StringCell::ROPE) {
            leftmost = leftmost.halves().0;
        }
        let bytes = self.len() * size_of::<U>();
        let (buffer, kept) = match leftmost.extensible_buffer::<U>(vm, bytes) {
            Some(buffer) => (buffer, leftmost.len()),
            None if leftmost.has_flag(StringCell::BUFFERED) && leftmost.len() > self.len() / 2 => {
                (Bytes::new(vm, bytes * 2), 0)
            }
            None => (Bytes::new(vm, bytes), 0),
        };
        // SAFETY: the buffer has room for the whole string, and no other string uses more than `kept` units.
        let unused = unsafe { std::slice::from_raw_parts_mut(buffer.tail::<U>().add(kept), self.len() - kept) };
        self.copy_suffix(unused);
        buffer.header().shape.set(bytes as u32);
        self.data.set(buffer.tail::<U>().expose_provenance());
        self.clear_flag(StringCell::ROPE);
        self.set_flag(StringCell::BUFFERED);
        vm.remember(self);
    }

    /// The buffer of this string, if it can grow to `bytes` in place. A buffer's shape field holds its used bytes.
    fn extensible_buffer<U: Unit>(self, vm: &Vm, bytes: usize) -> Option<Gc<Bytes>> {
        if !self.has_flag(StringCell::BUFFERED) || self.is_wide() != U::IS_WIDE {
            return None;
        }
        // SAFETY: a buffered string starts at the beginning of its buffer.
        let buffer = unsafe { Gc::<Bytes>::from_address(self.data.get() - size_of::<Bytes>()) };
        let is_last = buffer.header().shape.get() as usize == self.len() * size_of::<U>();
        (is_last && size_of::<Bytes>() + bytes <= vm.heap.size_of(buffer.header().into())).then_some(buffer)
    }

    /// Fills `to` with the last characters of this rope. It must start at the boundary of a leaf.
    fn copy_suffix<U: Unit>(self, mut to: &mut [U]) {
        // Nothing is allocated in the heap meanwhile, so the collector need not see this list.
        let mut pending = Vec::new();
        let mut node = self;
        while !to.is_empty() {
            let (leaf, next) = if node.has_flag(StringCell::ROPE) {
                let (left, right) = node.halves();
                if right.has_flag(StringCell::ROPE) {
                    pending.push(left);
                    node = right;
                    continue;
                }
                (right, left)
            } else {
                (node, pending.pop().unwrap_or(node))
            };
            let (rest, end) = to.split_at_mut(to.len() - leaf.len());
            leaf.flat_units().copy_to(end);
            (to, node) = (rest, next);
        }
    }
}
