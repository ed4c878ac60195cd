//! Allocating cells, and the slow half of the write barrier.

use carnot_heap::{Age, CellPointer};

use super::{Collection, Gc, Header, Kind};
use crate::{JsResult, ShapeId, Termination, Vm, message};

impl Vm {
    /// Moves `cell`, which starts with its header, into the heap. May collect first.
    #[inline(always)]
    pub(crate) fn allocate<T>(&mut self, cell: T) -> Gc<T> {
        self.allocate_with_tail(cell, 0)
    }

    /// As [`Vm::allocate`], with `tail` zeroed bytes after the fixed fields.
    #[inline(always)]
    pub(crate) fn allocate_with_tail<T>(&mut self, cell: T, tail: usize) -> Gc<T> {
        let size = size_of::<T>() + tail;
        // SAFETY: every cell starts with its header.
        let header = unsafe { &*(&raw const cell).cast::<Header>() };
        let shape = if Kind::of(header).is_object() { ShapeId(header.shape.get()) } else { ShapeId::NONE };
        let memory = self.heap.allocate_quickly(size).unwrap_or_else(|| self.allocate_keeping(shape, size));
        // SAFETY: the memory is fresh, aligned and large enough, and holds a `T` from here on.
        unsafe {
            memory.cast::<T>().write(cell);
            Gc::from_address(memory.addr().get())
        }
    }

    /// An object that is not in the heap yet may be all that refers to its shape, and only by id.
    #[cold]
    #[inline(never)]
    fn allocate_keeping(&mut self, shape: ShapeId, size: usize) -> CellPointer {
        let shape = self.shape_by_id(shape);
        let memory = self.allocate_slowly(size);
        shape.into_iter().for_each(Gc::keep_alive);
        memory
    }

    #[cold]
    #[inline(never)]
    fn allocate_slowly(&mut self, size: usize) -> CellPointer {
        if let Some(collection) = self.heap.due_collection(size).filter(|&due| !self.postpones(due)) {
            self.collect(collection);
            if collection == Collection::Full && self.heap.retained() + size > self.heap.limit() {
                // The heap has slack for what is allocated until the script next polls.
                self.interrupter.interrupt(Termination::OutOfMemory);
            }
        }
        let before = self.heap.young_bytes();
        let cell = self.heap.allocate(size);
        self.recorder().into_iter().for_each(|recorder| recorder.note_allocation(self.heap.young_bytes() - before));
        cell.unwrap_or_else(|| {
            self.collect(Collection::Full);
            let layout = std::alloc::Layout::from_size_align(size, 16).unwrap_or(std::alloc::Layout::new::<u8>());
            self.heap.allocate(size).unwrap_or_else(|| std::alloc::handle_alloc_error(layout))
        })
    }

    /// More than this at once is a script's mistake, and throws an error that it can catch.
    pub const LARGEST_ALLOCATION: usize = if usize::BITS > 32 { (4u64 << 30) as usize } else { 1 << 29 };

    /// Call before allocating an amount that a script chose: stops the script unless it fits the limit.
    #[inline]
    pub fn ensure_room(&mut self, bytes: usize) -> JsResult<()> {
        if self.heap.has_room_for(bytes) { Ok(()) } else { self.make_room(bytes) }
    }

    #[cold]
    fn make_room(&mut self, bytes: usize) -> JsResult<()> {
        if bytes >= self.heap.limit().max(Self::LARGEST_ALLOCATION) {
            return Err(self.raise(message::ALLOCATION_FAILED, ()));
        }
        self.collect(Collection::Full);
        if self.heap.has_room_for(bytes) { Ok(()) } else { Err(self.terminate(Termination::OutOfMemory)) }
    }

    /// As [`Vm::ensure_room`], for a caller that can do without.
    pub fn find_room(&mut self, bytes: usize) -> bool {
        if !self.heap.has_room_for(bytes) && bytes < self.heap.limit() {
            self.collect(Collection::Full);
        }
        self.heap.has_room_for(bytes)
    }

    /// Counts outside memory that lasts as long as the engine against the limit, unless it does not fit.
    pub fn try_charge(&mut self, bytes: usize) -> bool {
        self.find_room(bytes).then(|| self.heap.charge(bytes)).is_some()
    }

    /// Drops `cell` in place when it dies.
    pub(crate) fn drop_when_dead<T>(&mut self, cell: Gc<T>) {
        unsafe fn finalize<T>(cell: CellPointer) -> usize {
            // SAFETY: the cell holds a `T` that nothing uses any more.
            let charged = unsafe { cell.as_ref() }.shape.get();
            // SAFETY: as above.
            unsafe { cell.cast::<T>().drop_in_place() };
            charged as usize
        }
        self.heap.charge(cell.header().shape.get() as usize);
        // SAFETY: fields that point to cells have no destructor, so dropping reads no other cell.
        unsafe { self.heap.add_finalizer(cell.header().into(), finalize::<T>) }
    }

    /// The barrier for any number of stores into a cell.
    #[inline(always)]
    pub(crate) fn remember<T>(&mut self, owner: Gc<T>) {
        self.heap.remember(owner.header());
    }

    /// The barrier of compiled code, for a young cell stored at `slot` of the old `owner` or of its elements.
    pub fn remember_compiled_store(&mut self, owner: Gc<super::AnyCell>, slot: usize) {
        let elements = owner.downcast().and_then(crate::Object::own_array).map_or(0, |array| array.dense().len() * 8);
        self.heap.remember_store(owner.header(), self.heap.size_of(owner.header().into()).max(elements), slot);
    }

    /// Makes a cell that optimized code did not. `words` gets its address, and gives its first words.
    ///
    /// # Safety
    /// The words must make a valid cell of that size, and working them out must not allocate.
    pub unsafe fn allocate_from_words<I: Iterator<Item = u64>>(
        &mut self,
        size: usize,
        words: impl FnOnce(usize) -> I,
    ) -> Gc<super::AnyCell> {
        let cell = self.allocate_with_tail(Kind::Bytes.header(), size - size_of::<Header>());
        // SAFETY: upheld by the caller.
        words(cell.address()).enumerate().for_each(|(index, word)| unsafe { cell.at::<u64>(index * 8).write(word) });
        cell.erase()
    }

    /// Makes the allocator for cells of this size have a free one, for compiled code to take.
    pub fn refill_allocator(&mut self, size: usize) {
        let cell = self.allocate_slowly(size);
        self.heap.give_back(cell, size);
    }

    /// The barrier for a store of a young cell at `slot`.
    #[inline(never)]
    pub(crate) fn remember_slot(&mut self, slot: usize) {
        let (owner, size) = self.heap.cell_containing(slot);
        // SAFETY: the caller has just stored into this cell.
        let owner = unsafe { owner.as_ref() };
        if owner.age() == Age::Old {
            self.heap.remember_store(owner, size, slot);
        }
    }
}
