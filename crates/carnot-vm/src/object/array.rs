//! Arrays, and the dense storage that all objects use for their elements.
//!
//! Element `i` is `elements[i]` if `i < capacity`; `None` is a hole, and so is every slot from `length` on.
//! `elements` points into the array's own cell or into a [`Values`] cell, and moves forward on `shift`.
//! The barrier of an element store tests the array, which is therefore never younger than its storage.

use std::cell::Cell;
use std::ops::Range;

use carnot_heap::{Age, Heap};

use super::{Layout, Object, ObjectBase, Shape, object_type};
use crate::heap::{Field, Gc, Header, Kind, Values, is_young_cell};
use crate::{Intrinsic, JsResult, RealmShape, Value, Vm, message};

type Slot = Field<Option<Value>>;

#[repr(C)]
pub struct Array {
    base: ObjectBase,
    pub(crate) elements: Cell<*const Slot>,
    pub(super) length: Cell<u32>,
    pub(crate) capacity: Cell<u32>,
}

// Arguments objects share the layout, but `downcast` is also the test for an Array exotic object.
object_type!(Array, Kind::Array);

impl Array {
    pub const ELEMENTS_OFFSET: usize = std::mem::offset_of!(Array, elements);
    pub const LENGTH_OFFSET: usize = std::mem::offset_of!(Array, length);
    pub const CAPACITY_OFFSET: usize = std::mem::offset_of!(Array, capacity);
    /// Up to this many elements lie in the array's own cell.
    pub const MOST_INLINE: usize = 28;
    /// The room that `[]` starts with.
    pub const EMPTY_CAPACITY: usize = 4;
    /// The most elements that can be dense.
    pub const MOST_DENSE: usize = 1 << 27;

    // The element kind, in the header's detail byte. Elements are values whatever the kind, so it widens
    // by setting a bit. With neither of the first two, all elements are int32.
    pub const DOUBLES: u8 = 1;
    pub const OTHERS: u8 = 2;
    pub const HOLEY: u8 = 4;
    /// Filling a hole or appending needs a closer look: this is no extensible, dense array with a writable
    /// length that inherits from `Array.prototype`.
    pub const IRREGULAR: u8 = 8;
    pub(crate) const SEALED: u8 = 16;
    pub const FROZEN: u8 = 32;
    pub(crate) const FIXED_LENGTH: u8 = 64;

    /// The kind bits that storing `value` needs.
    #[inline(always)]
    pub fn kind_of(value: Value) -> u8 {
        match (value.is_int(), value.is_number()) {
            (true, _) => 0,
            (false, true) => Self::DOUBLES,
            (false, false) => Self::OTHERS,
        }
    }

    #[inline(always)]
    pub(crate) fn create(vm: &mut Vm, base: ObjectBase, capacity: usize) -> Gc<Array> {
        let inline = if capacity <= Self::MOST_INLINE { capacity.next_multiple_of(2) } else { 0 };
        let fields = Array {
            base,
            elements: Cell::new(std::ptr::null()),
            length: Cell::new(0),
            capacity: Cell::new(inline as u32),
        };
        let array = vm.allocate_with_tail(fields, inline * 8);
        array.elements.set(array.tail());
        if capacity > inline {
            array.reallocate(vm, 0, capacity.min(Self::MOST_DENSE));
        }
        array
    }

    /// An empty array with room for `capacity` elements.
    #[inline]
    pub fn with_capacity(vm: &mut Vm, capacity: usize) -> Gc<Array> {
        let shape = vm.realm_shape(RealmShape::Array);
        Self::create(vm, ObjectBase::new(shape), capacity)
    }

    #[inline]
    pub fn new(vm: &mut Vm) -> Gc<Array> {
        Self::with_capacity(vm, Self::EMPTY_CAPACITY)
    }

    #[inline]
    pub fn from_slice(vm: &mut Vm, values: &[Value]) -> Gc<Array> {
        let array = Self::with_capacity(vm, if values.is_empty() { Self::EMPTY_CAPACITY } else { values.len() });
        array.fill_new(vm, values);
        array
    }

    /// <https://tc39.es/ecma262/#sec-arraycreate>; `None` stands for this realm's `Array.prototype`.
    pub fn with_length(vm: &mut Vm, length: u64, prototype: Option<Object>) -> JsResult<Gc<Array>> {
        let length = u32::try_from(length).map_err(|_| vm.raise(message::INVALID_ARRAY_LENGTH, ()))?;
        let capacity = if length <= 1 << 25 { (length as usize).max(Self::EMPTY_CAPACITY) } else { 0 };
        vm.ensure_room(capacity * 8)?;
        let array = Self::with_capacity(vm, capacity);
        if let Some(prototype) = prototype.filter(|&prototype| prototype != vm.intrinsic(Intrinsic::ArrayPrototype)) {
            array.object().write_shape(vm.root_shape(Some(prototype), Self::LAYOUT));
            array.widen(Self::IRREGULAR);
        }
        array.set_dense_length(vm, length);
        Ok(array)
    }

    pub(crate) const LAYOUT: Layout = Layout::of::<Array>(Kind::Array, 0);

    /// Holds the elements of an object that is no array. Scripts never see it.
    pub(super) fn holder(vm: &mut Vm, capacity: usize) -> Gc<Array> {
        let header = Header::new(0, Kind::Array as u8, 0, Self::IRREGULAR);
        Self::create(vm, ObjectBase { header, storage: Field::default() }, capacity)
    }

    /// An array that also has the named properties of a shape from [`Vm::array_shape_with`].
    pub fn with_properties(vm: &mut Vm, shape: Gc<Shape>, elements: &[Value], values: &[Value]) -> Gc<Array> {
        assert!(shape.layout.kind == Kind::Array && shape.overflow_count() == values.len());
        let array = Self::create(vm, ObjectBase::new(shape), elements.len());
        array.fill_new(vm, elements);
        let storage = Values::with_room_for(vm, values.len() + 1);
        storage.slots()[1..].iter().zip(values).for_each(|(slot, &value)| slot.set_unbarriered(Some(value)));
        array.base.storage.set_in(vm, array, Some(storage.erase()));
        array
    }

    /// The `length` property.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether any of these kind bits is set.
    #[inline(always)]
    pub fn is(&self, bits: u8) -> bool {
        self.base.header.detail.get() & bits != 0
    }

    #[inline(always)]
    pub(crate) fn widen(&self, bits: u8) {
        self.base.header.detail.set(self.base.header.detail.get() | bits);
    }

    /// The slots are valid only until the array next changes its capacity.
    #[inline(always)]
    fn slots(&self) -> &[Slot] {
        // SAFETY: `elements` points to that many slots.
        unsafe { std::slice::from_raw_parts(self.elements.get(), self.capacity.get() as usize) }
    }

    #[inline(always)]
    pub(crate) fn dense(&self) -> &[Slot] {
        &self.slots()[..self.len().min(self.slots().len())]
    }

    /// The element, unless it is a hole or is not stored densely.
    #[inline(always)]
    pub fn get_dense(&self, index: usize) -> Option<Value> {
        self.slots().get(index)?.get()
    }

    /// Whether the elements are all there is to know: each one below the length is dense, a hole inherits
    /// nothing, and all can be written, added and removed. The methods that change an array need this.
    #[inline(always)]
    pub fn is_plain(&self, vm: &Vm) -> bool {
        !self.is(Self::IRREGULAR) && self.length.get() <= self.capacity.get() && vm.holes_are_undefined
    }

    /// All elements, with `None` for holes, if the array is plain or has no holes.
    #[inline]
    pub fn elements<'vm>(&self, vm: &'vm Vm) -> Option<&'vm [Option<Value>]> {
        // SAFETY: the slots have this layout, and cannot change while the engine is borrowed.
        (self.is_plain(vm) || !self.is(Self::HOLEY))
            .then(|| unsafe { std::slice::from_raw_parts(self.elements.get().cast(), self.len()) })
    }

    /// All elements, if none is a hole.
    #[inline]
    pub fn packed<'vm>(&self, _vm: &'vm Vm) -> Option<&'vm [Value]> {
        // SAFETY: as in `elements`; without holes, every slot holds a value.
        (!self.is(Self::HOLEY)).then(|| unsafe { std::slice::from_raw_parts(self.elements.get().cast(), self.len()) })
    }
}

impl Gc<Array> {
    /// Fills an array that is empty and has room.
    #[inline(always)]
    pub(crate) fn fill_new(self, vm: &mut Vm, values: &[Value]) {
        let mut kind = 0;
        for (slot, &value) in self.slots()[..values.len()].iter().zip(values) {
            slot.set_unbarriered(Some(value));
            kind |= Array::kind_of(value);
        }
        self.widen(kind);
        self.length.set(values.len() as u32);
        vm.remember(self);
    }

    /// Writes a slot.
    ///
    /// # Panics
    /// Unless the index is below the length and dense.
    #[inline(always)]
    pub fn set_dense(self, vm: &mut Vm, index: usize, value: Value) {
        let slot = &self.dense()[index];
        slot.set_unbarriered(Some(value));
        if !value.is_int() {
            self.widen(Array::kind_of(value));
            if self.header().age() == Age::Old && is_young_cell(value.bits()) {
                vm.heap.remember_store(self.header(), self.dense().len() * 8, slot.address());
            }
        }
    }

    /// Makes the length cover `index`.
    #[inline(always)]
    pub(crate) fn extend_to(self, index: usize) {
        if index >= self.len() {
            self.widen(if index > self.len() { Array::HOLEY } else { 0 });
            self.length.set(index as u32 + 1);
        }
    }

    pub fn make_hole(self, index: usize) {
        self.dense()[index].take();
        self.widen(Array::HOLEY);
    }

    /// Appends to an array that is plain, or that no script has seen yet.
    #[inline(always)]
    pub fn push(self, vm: &mut Vm, value: Value) -> JsResult<()> {
        let index = self.len();
        self.reserve(vm, index + 1)?;
        self.length.set(index as u32 + 1);
        self.set_dense(vm, index, value);
        Ok(())
    }

    /// Writes one value to a range of a plain array.
    pub fn fill(self, vm: &mut Vm, range: Range<usize>, value: Value) {
        if range.len() == self.len() {
            // No other element is left, and no hole: `new Array(n).fill(0)` is a packed array of int32.
            self.header().detail.set(self.header().detail.get() & !(Array::DOUBLES | Array::OTHERS | Array::HOLEY));
        }
        range.for_each(|index| self.set_dense(vm, index, value));
    }

    /// Reverses a plain array, holes included.
    pub fn reverse(self, vm: &mut Vm) {
        let (front, back) = self.dense().split_at(self.len() / 2);
        for (low, high) in front.iter().zip(back.iter().rev()) {
            let value = low.get();
            low.set_unbarriered(high.get());
            high.set_unbarriered(value);
        }
        // A remembered slot may have moved.
        vm.remember(self);
    }

    /// Removes the last slot of a plain array. `None` if there is none, or it is a hole.
    #[inline]
    pub fn pop(self) -> Option<Value> {
        let last = self.dense().last()?.take();
        self.length.set(self.length.get() - 1);
        last
    }

    /// Makes room for `len` dense elements.
    #[inline(always)]
    pub fn reserve(self, vm: &mut Vm, len: usize) -> JsResult<()> {
        if len <= self.slots().len() { Ok(()) } else { self.grow(vm, 0, len) }
    }

    #[inline(never)]
    fn grow(self, vm: &mut Vm, before: usize, len: usize) -> JsResult<()> {
        if len > Array::MOST_DENSE {
            return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
        }
        let used = self.dense().len();
        let capacity = len.max(if used < 1024 { used * 2 + 8 } else { used + used / 2 }).min(Array::MOST_DENSE);
        vm.ensure_room((before + capacity) * 8)?;
        self.reallocate(vm, before, capacity);
        Ok(())
    }

    /// Moves the elements to new storage, with `before` unused slots in front.
    fn reallocate(self, vm: &mut Vm, before: usize, capacity: usize) {
        let slots = &Values::with_room_for(vm, before + capacity).slots()[before..];
        let old = self.dense();
        let moved = old.len().min(slots.len());
        // SAFETY: both ranges are in bounds and lie in different cells.
        unsafe { slots.as_ptr().cast_mut().copy_from_nonoverlapping(old.as_ptr(), moved) };
        if old.len() <= Array::MOST_INLINE {
            // Inline slots are traced for as long as the array lives.
            old.iter().for_each(|slot| _ = slot.take());
        }
        self.elements.set(slots.as_ptr());
        self.capacity.set(slots.len() as u32);
        vm.remember(self);
    }

    /// Truncates or extends with holes, as assigning to the length of a plain array does.
    pub fn set_dense_length(self, vm: &mut Vm, length: u32) {
        if length > self.length.get() {
            self.widen(Array::HOLEY);
        }
        self.dense().iter().skip(length as usize).for_each(|slot| _ = slot.take());
        self.length.set(length);
        if self.slots().len() > 1024 && (length as usize) < self.slots().len() / 4 {
            self.reallocate(vm, 0, length as usize * 2);
        }
    }

    /// Forgets the dense storage, after its elements have moved to a dictionary.
    pub(super) fn drop_dense(self) {
        self.dense().iter().for_each(|slot| _ = slot.take());
        self.capacity.set(0);
        self.widen(Array::HOLEY | Array::IRREGULAR);
    }

    /// Appends a range of the dense slots of `source`, holes included, as `push` would.
    pub fn extend_from(self, vm: &mut Vm, source: Gc<Array>, range: Range<usize>) -> JsResult<()> {
        let start = self.len();
        self.reserve(vm, start + range.len())?;
        let (from, to) = (&source.dense()[range.clone()], &self.slots()[start..start + range.len()]);
        self.length.set((start + range.len()) as u32);
        self.widen(source.header().detail.get() & (Array::DOUBLES | Array::OTHERS | Array::HOLEY));
        if self.header().age() == Age::Old && start > from.len() {
            // Tracing all of a long array again would cost more than the few stores.
            from.iter().enumerate().for_each(|(index, slot)| {
                slot.get().into_iter().for_each(|value| self.set_dense(vm, start + index, value))
            });
        } else {
            // SAFETY: both ranges are in bounds, and the new slots lie past the old ones of the same array.
            unsafe { to.as_ptr().cast_mut().copy_from_nonoverlapping(from.as_ptr(), from.len()) };
            vm.remember(self);
        }
        Ok(())
    }

    /// Replaces a range of a plain array with `items`. At either end this takes constant amortized time per item.
    pub fn splice(self, vm: &mut Vm, range: Range<usize>, items: &[Value]) -> JsResult<()> {
        let (len, removed) = (self.len(), range.len());
        assert!(range.end <= self.dense().len() && len == self.dense().len());
        if removed != items.len() && range.start < len - range.end {
            self.resize_front(vm, range.start, removed, items.len())?;
        } else if removed != items.len() {
            let new_len = len - removed + items.len();
            self.reserve(vm, new_len)?;
            self.move_slots(vm, range.end..len, range.start + items.len());
            self.slots()[new_len.min(len)..len].iter().for_each(|slot| _ = slot.take());
        }
        self.length.set((len - removed + items.len()) as u32);
        items.iter().enumerate().for_each(|(index, &item)| self.set_dense(vm, range.start + index, item));
        Ok(())
    }

    /// Changes the size of the gap after the first `kept` slots by moving those, and with them the start.
    fn resize_front(self, vm: &mut Vm, kept: usize, old_gap: usize, new_gap: usize) -> JsResult<()> {
        if let Some(dropped) = old_gap.checked_sub(new_gap) {
            self.move_slots(vm, 0..kept, dropped);
            self.slots()[..dropped].iter().for_each(|slot| _ = slot.take());
            self.elements.set(self.elements.get().wrapping_add(dropped));
            self.capacity.set(self.capacity.get() - dropped as u32);
            return Ok(());
        }
        let added = new_gap - old_gap;
        if self.room_before(vm) < added {
            self.grow(vm, added + self.len() / 2, self.len() + added)?;
        }
        self.elements.set(self.elements.get().wrapping_sub(added));
        self.capacity.set(self.capacity.get() + added as u32);
        self.move_slots(vm, added..added + kept, 0);
        Ok(())
    }

    fn room_before(self, vm: &Vm) -> usize {
        let (cell, _) = vm.heap.cell_containing(self.elements.get().addr());
        let fixed = if cell.addr().get() == self.address() { size_of::<Array>() } else { size_of::<Values>() };
        (self.elements.get().addr() - cell.addr().get() - fixed) / 8
    }

    fn move_slots(self, vm: &mut Vm, from: Range<usize>, to: usize) {
        if !from.is_empty() {
            let (from, to) = (&self.slots()[from.clone()], &self.slots()[to..to + from.len()]);
            // SAFETY: both ranges are in bounds.
            unsafe { to.as_ptr().cast_mut().copy_from(from.as_ptr(), from.len()) };
            // A remembered slot may have moved.
            vm.remember(self);
        }
    }
}

impl Vm {
    /// The shape of arrays with these named properties, for [`Array::with_properties`].
    pub fn array_shape_with(&mut self, keys: &[crate::PropertyKey]) -> Gc<Shape> {
        let root = self.realm_shape(RealmShape::Array);
        keys.iter().fold(root, |shape, &key| shape.with_property(self, key, super::Attributes::DEFAULT))
    }
}

const _: () = assert!(Heap::rounded_size(size_of::<Array>() + Array::MOST_INLINE * 8) == 256);
