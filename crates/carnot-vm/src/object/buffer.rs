//! Array buffers, and the fields that typed arrays and DataViews share.
//!
//! A view caches its data pointer and length, so that an access checks one bound and nothing else.
//! Detaching or resizing a buffer updates all its views.

use std::cell::Cell;
use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::{ElementType, Object, ObjectBase, object_type};
use crate::heap::{Boxed, Bytes, Collection, Field, Gc, Kind};
use crate::{JsResult, Value, Vm};

/// The memory of a SharedArrayBuffer, which several engines may hold.
#[derive(Debug)]
pub struct SharedMemory {
    words: Box<[AtomicU64]>,
    /// Only grows, and at most to the capacity.
    pub length: AtomicUsize,
    pub max_length: Option<usize>,
}

impl SharedMemory {
    /// The caller checks the size with [`Vm::ensure_room`].
    pub fn new(length: usize, max_length: Option<usize>) -> Arc<Self> {
        // SAFETY: zero is a valid atomic.
        let words = unsafe { Box::new_zeroed_slice(max_length.unwrap_or(0).max(length).div_ceil(8)).assume_init() };
        Arc::new(SharedMemory { words, length: AtomicUsize::new(length), max_length })
    }
}

#[repr(C)]
pub struct ArrayBuffer {
    base: ObjectBase,
    data: Cell<*mut u8>,
    length: Cell<usize>,
    max_length: Option<usize>,
    /// A `Bytes` cell, or a box with shared or external memory. `None` once detached.
    owner: Field<Option<Value>>,
    first_view: Field<Option<Gc<View>>>,
}

object_type!(ArrayBuffer, Kind::ArrayBuffer);

// In the header's detail byte.
const SHARED: u8 = 1;
const HAS_EXTRA_VIEWS: u8 = 2;

impl ArrayBuffer {
    pub(crate) const FIRST_TRACED: usize = offset_of!(ArrayBuffer, owner);

    fn create(
        vm: &mut Vm,
        prototype: Object,
        owner: Value,
        data: *mut u8,
        length: usize,
        max_length: Option<usize>,
    ) -> Gc<Self> {
        vm.allocate_object(Kind::ArrayBuffer, Some(prototype), 0, |base| ArrayBuffer {
            base,
            data: Cell::new(data),
            length: Cell::new(length),
            max_length,
            owner: Field::new(Some(owner)),
            first_view: Field::default(),
        })
    }

    /// A zeroed buffer, resizable if it has a maximum.
    pub fn new(vm: &mut Vm, prototype: Object, length: usize, max_length: Option<usize>) -> JsResult<Gc<Self>> {
        vm.ensure_room(max_length.unwrap_or(length))?;
        let bytes = Bytes::new(vm, length);
        Ok(Self::create(vm, prototype, bytes.into(), bytes.tail(), length, max_length))
    }

    /// A buffer over memory that lies outside the heap, and that `owner` keeps alive.
    ///
    /// # Safety
    /// The bytes must be aligned to eight, and stay valid for as long as `owner` lives and the buffer is not
    /// detached. Nothing else may use them while a script runs.
    pub unsafe fn external<T>(vm: &mut Vm, owner: Gc<Boxed<T>>, bytes: *mut [u8]) -> Gc<Self> {
        let prototype = vm.intrinsic(crate::Intrinsic::ArrayBufferPrototype);
        Self::create(vm, prototype, owner.into(), bytes.cast(), bytes.len(), None)
    }

    /// Takes the bytes over, and copies them only if they are few or not aligned for every kind of view.
    pub fn from_vec(vm: &mut Vm, mut bytes: Vec<u8>) -> JsResult<Gc<Self>> {
        const FEW: usize = 256;
        if bytes.len() <= FEW || !bytes.as_ptr().addr().is_multiple_of(8) {
            let prototype = vm.intrinsic(crate::Intrinsic::ArrayBufferPrototype);
            let buffer = Self::new(vm, prototype, bytes.len(), None)?;
            buffer.bytes_mut(vm).copy_from_slice(&bytes);
            return Ok(buffer);
        }
        vm.ensure_room(bytes.capacity())?;
        let (memory, capacity) =
            (std::ptr::slice_from_raw_parts_mut(bytes.as_mut_ptr(), bytes.len()), bytes.capacity());
        let owner = Boxed::new(vm, bytes, capacity);
        // SAFETY: moving a vector leaves its bytes where they are, and nothing reads the box.
        Ok(unsafe { Self::external(vm, owner, memory) })
    }

    pub fn new_shared(vm: &mut Vm, prototype: Object, memory: Arc<SharedMemory>) -> Gc<Self> {
        let (data, max_length, bytes) =
            (memory.words.as_ptr().cast_mut().cast(), memory.max_length, memory.words.len() * 8);
        let owner = Boxed::new(vm, memory, bytes);
        let buffer = Self::create(vm, prototype, owner.into(), data, 0, max_length);
        buffer.header().detail.set(SHARED);
        buffer
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        self.base.header.detail.get() & SHARED != 0
    }

    pub fn shared_memory(&self) -> Option<Gc<Boxed<Arc<SharedMemory>>>> {
        // SAFETY: the owner of a shared buffer is such a box.
        self.owner.get()?.as_cell().filter(|_| self.is_shared()).map(|owner| unsafe { owner.cast() })
    }

    #[inline]
    pub fn is_detached(&self) -> bool {
        self.owner.get().is_none()
    }

    #[inline]
    pub fn max_length(&self) -> Option<usize> {
        self.max_length
    }

    #[inline]
    pub fn byte_length(&self) -> usize {
        let shared_length =
            |memory: Gc<Boxed<Arc<SharedMemory>>>| memory.length.load(Ordering::SeqCst).min(memory.words.len() * 8);
        self.shared_memory().map_or(self.length.get(), shared_length)
    }

    /// The bytes. Those of a shared buffer may change meanwhile, as the memory model allows.
    #[inline]
    pub fn bytes<'vm>(&self, _vm: &'vm Vm) -> &'vm [u8] {
        // SAFETY: `data` points to that many bytes, which only a call that borrows the engine can free.
        unsafe { std::slice::from_raw_parts(self.data.get(), self.byte_length()) }
    }

    #[inline]
    pub fn bytes_mut<'vm>(&self, _vm: &'vm mut Vm) -> &'vm mut [u8] {
        // SAFETY: as for `bytes`; the borrow of the engine excludes any other slice.
        unsafe { std::slice::from_raw_parts_mut(self.data.get(), self.byte_length()) }
    }

    /// Copies bytes from another buffer or from this one, as `memmove` does.
    ///
    /// # Panics
    /// If a range is out of bounds.
    pub fn copy_from(&self, vm: &mut Vm, to: usize, source: &ArrayBuffer, from: std::ops::Range<usize>) {
        let (count, from) = (from.len(), source.bytes(vm)[from].as_ptr());
        assert!(to.checked_add(count).is_some_and(|end| end <= self.byte_length()));
        // SAFETY: both ranges are in bounds.
        unsafe { self.data.get().add(to).copy_from(from, count) };
    }
}

impl Gc<ArrayBuffer> {
    /// Does nothing to a shared buffer.
    pub fn detach(self, vm: &mut Vm) {
        if !self.is_shared() {
            self.owner.take();
            self.length.set(0);
            self.refresh_views(vm);
        }
    }

    /// Moves the bytes into a new buffer of the given size, and detaches this one, which must not be shared.
    pub fn transfer(self, vm: &mut Vm, prototype: Object, length: usize, max_length: Option<usize>) -> JsResult<Self> {
        let owner = self.owner.get().filter(|_| !self.is_shared()).expect("the caller checked the buffer");
        vm.ensure_room(length)?;
        let moved = ArrayBuffer::create(vm, prototype, owner, self.data.get(), self.length.get(), max_length);
        self.detach(vm);
        moved.resize(vm, length)?;
        Ok(moved)
    }

    /// Changes the length of a buffer that is neither shared nor detached. New bytes are zero.
    pub fn resize(self, vm: &mut Vm, length: usize) -> JsResult<()> {
        let owner = self
            .owner
            .get()
            .and_then(Value::as_cell)
            .filter(|_| !self.is_shared())
            .expect("the caller checked the buffer");
        let room = if owner.kind() == Kind::Bytes {
            vm.heap.size_of(owner.header().into()) - size_of::<Bytes>()
        } else {
            self.length.get()
        };
        if length > room {
            let capacity = length.max(self.max_length.unwrap_or(0).min(self.length.get() * 2));
            vm.ensure_room(capacity)?;
            let bytes = Bytes::new(vm, capacity);
            // SAFETY: the new cell is larger than the old contents.
            unsafe { bytes.tail::<u8>().copy_from_nonoverlapping(self.data.get(), self.length.get()) };
            self.owner.set(vm, Some(bytes.into()));
            self.data.set(bytes.tail());
        }
        self.bytes_mut(vm).iter_mut().skip(length).for_each(|byte| *byte = 0);
        self.length.set(length);
        self.refresh_views(vm);
        Ok(())
    }

    fn refresh_views(self, vm: &mut Vm) {
        self.first_view.get().into_iter().for_each(|view| view.refresh());
        if self.header().detail.get() & HAS_EXTRA_VIEWS != 0 {
            vm.extra_views.views.iter().filter(|view| view.buffer() == self).for_each(|view| view.refresh());
        }
        vm.buffers_changed();
    }
}

/// The views that are not the first of their buffer, held weakly.
#[derive(Default)]
pub(crate) struct ExtraViews {
    views: Vec<Gc<View>>,
    /// This many have survived a collection.
    old: usize,
}

impl Vm {
    pub(crate) fn forget_dead_views(&mut self, collection: Collection) {
        let Vm { extra_views: ExtraViews { views, old }, heap, .. } = self;
        let start = if collection == Collection::Full { 0 } else { *old };
        views.extract_if(start.., |view| !heap.is_marked(view.header().into())).for_each(drop);
        *old = views.len();
    }
}

/// A typed array or a DataView, whose elements are bytes.
#[repr(C)]
pub struct View {
    base: ObjectBase,
    pub(super) data: Cell<*mut u8>,
    /// In elements; zero if out of bounds. Another thread may have grown a shared buffer past it.
    pub(super) known_length: Cell<usize>,
    byte_offset: usize,
    /// `None` if the view follows the length of its buffer.
    fixed_length: Option<usize>,
    buffer: Field<Gc<ArrayBuffer>>,
}

object_type!(View, kind if kind == Kind::DataView || kind.is_typed_array());

impl View {
    pub(crate) const FIRST_TRACED: usize = offset_of!(View, buffer);
    /// In the header's detail byte: another thread can make the view longer than it knows.
    pub const MAY_GROW: u8 = 1;
    pub const DATA_OFFSET: usize = offset_of!(View, data);
    pub const LENGTH_OFFSET: usize = offset_of!(View, known_length);

    /// A typed array of this type, or else a DataView.
    ///
    /// # Panics
    /// If the offset is not aligned to the elements.
    pub fn new(
        vm: &mut Vm,
        element_type: Option<ElementType>,
        prototype: Object,
        buffer: Gc<ArrayBuffer>,
        byte_offset: usize,
        fixed_length: Option<usize>,
    ) -> Gc<View> {
        assert!(byte_offset.is_multiple_of(element_type.map_or(1, ElementType::size)));
        let view =
            vm.allocate_object(element_type.map_or(Kind::DataView, ElementType::kind), Some(prototype), 0, |base| {
                View {
                    base,
                    data: Cell::new(std::ptr::null_mut()),
                    known_length: Cell::new(0),
                    byte_offset,
                    fixed_length,
                    buffer: Field::new(buffer),
                }
            });
        view.header().detail.set(if buffer.is_shared() && buffer.max_length.is_some() { View::MAY_GROW } else { 0 });
        view.refresh();
        if buffer.first_view.get().is_none() {
            buffer.first_view.set(vm, Some(view));
        } else if !buffer.is_shared() {
            buffer.header().detail.set(HAS_EXTRA_VIEWS);
            vm.extra_views.views.push(view);
        }
        view
    }

    #[inline]
    pub fn buffer(&self) -> Gc<ArrayBuffer> {
        self.buffer.get()
    }

    #[inline]
    pub fn byte_offset(&self) -> usize {
        self.byte_offset
    }

    pub fn tracks_length(&self) -> bool {
        self.fixed_length.is_none()
    }

    #[inline]
    pub fn element_size(&self) -> usize {
        ElementType::of(Kind::of(&self.base.header)).map_or(1, ElementType::size)
    }

    /// The number of elements, or `None` if the view is out of bounds or its buffer is detached.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        if self.known_length.get() > 0 && self.fixed_length.is_some() {
            self.fixed_length
        } else {
            self.refresh_length()
        }
    }

    fn refresh(&self) {
        self.data.set(self.buffer().data.get().wrapping_add(self.byte_offset));
        self.refresh_length();
    }

    fn refresh_length(&self) -> Option<usize> {
        let buffer = self.buffer();
        let available = buffer.byte_length().checked_sub(self.byte_offset).filter(|_| !buffer.is_detached());
        let length = available
            .map(|bytes| bytes / self.element_size())
            .and_then(|room| Some(self.fixed_length.unwrap_or(room)).filter(|&length| length <= room));
        self.known_length.set(length.unwrap_or(0));
        length
    }

    /// The bytes in view: none if it is out of bounds.
    #[inline]
    pub fn bytes<'vm>(&self, vm: &'vm Vm) -> &'vm [u8] {
        self.length().map_or(&[], |length| &self.buffer().bytes(vm)[self.byte_offset..][..length * self.element_size()])
    }

    #[inline]
    pub fn bytes_mut<'vm>(&self, vm: &'vm mut Vm) -> &'vm mut [u8] {
        self.length().map_or(&mut [], |length| {
            &mut self.buffer().bytes_mut(vm)[self.byte_offset..][..length * self.element_size()]
        })
    }
}
