//! The write barrier, marking, and what follows marking.

use crate::allocation::{Allocator, Heap, cell_at};
use crate::blocks::{BLOCK, Usage, fill};
use crate::header::{Age, CellPointer, Header};
use crate::size_class::SizeClass;

/// A store into a larger cell remembers the one slot, so that a minor collection does not read it all.
const LARGEST_RETRACED: usize = 2048;
/// How many cells are traced while the next one arrives in the cache.
const PREFETCH_DISTANCE: usize = 8;
/// Every word of this is a pointer that faults, and every header has a kind that does not exist.
const POISON: u64 = 0x0000_00FF_DEAD_DEA0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Frees young cells only.
    Minor,
    Full,
}

pub(crate) struct Finalizer {
    cell: CellPointer,
    /// Drops what the cell owns, and returns the outside bytes that were charged for it.
    run: unsafe fn(CellPointer) -> usize,
}

impl Heap {
    /// The barrier for any number of stores into `owner`.
    #[inline]
    pub fn remember(&mut self, owner: &Header) {
        if owner.age() == Age::Old {
            owner.age.set(Age::Remembered);
            self.remembered_cells.push(owner.into());
        }
    }

    /// The barrier for one store of a young cell into `slot`, among `traced_bytes` that the old `owner` traces.
    #[inline]
    pub fn remember_store(&mut self, owner: &Header, traced_bytes: usize, slot: usize) {
        if traced_bytes <= LARGEST_RETRACED {
            self.remember(owner);
        } else if self.remembered_slots.last() != Some(&slot) {
            self.remembered_slots.push(slot);
            self.policy.allocated += size_of::<usize>();
        }
    }

    /// Calls `run` once `cell` is dead, or when the heap is dropped.
    ///
    /// # Safety
    /// `run` must be sound to call on the cell then, when the cells that it points to may be dead too.
    pub unsafe fn add_finalizer(&mut self, cell: CellPointer, run: unsafe fn(CellPointer) -> usize) {
        self.young_finalizers.push(Finalizer { cell, run });
    }

    /// Counts memory that a cell owns outside the heap.
    pub fn charge(&mut self, bytes: usize) {
        self.policy.outside += bytes;
        self.policy.allocated += bytes;
    }

    pub fn refund(&mut self, bytes: usize) {
        self.policy.outside -= bytes;
    }

    /// The collection that should come before `request` more bytes are allocated.
    pub fn due_collection(&self, request: usize) -> Option<Collection> {
        self.policy.due(request)
    }

    /// The bytes that survived the last collection, with those outside.
    pub fn retained(&self) -> usize {
        self.policy.retained()
    }

    /// The bytes that were allocated since the last collection.
    pub fn allocated(&self) -> usize {
        self.policy.allocated
    }

    /// Whether this many more bytes stay within the limit. Small cells that are still young are not counted.
    #[inline]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let young = if bytes > BLOCK { self.policy.allocated } else { 0 };
        bytes <= self.policy.limit.saturating_sub(self.retained() + young)
    }

    /// The bytes that allocators have been given since the last collection.
    pub fn young_bytes(&self) -> usize {
        self.policy.allocated
    }

    pub fn limit(&self) -> usize {
        self.policy.limit
    }

    pub fn collection_count(&self) -> u64 {
        self.policy.collections
    }

    /// Starts marking. For a minor collection, returns the old cells and the addresses of the slots that
    /// may point to young cells.
    pub fn begin_collection(&mut self, collection: Collection) -> (Vec<CellPointer>, Vec<usize>) {
        let remembered = (std::mem::take(&mut self.remembered_cells), std::mem::take(&mut self.remembered_slots));
        if collection == Collection::Full {
            self.blocks.marks.fill(0);
            return Default::default();
        }
        // SAFETY: a remembered cell is old, so nothing has freed it.
        remembered.0.iter().for_each(|cell| unsafe { cell.as_ref() }.age.set(Age::Old));
        remembered
    }

    #[inline]
    pub fn is_marked(&self, cell: CellPointer) -> bool {
        let (word, bit) = self.blocks.mark_bit(cell.addr().get());
        self.blocks.marks[word] & bit != 0
    }

    /// Marks the cell at `address`. Any word that is no address in this heap is ignored.
    ///
    /// # Safety
    /// If the address lies in this heap, a live cell must start there.
    #[inline(always)]
    pub unsafe fn mark(&mut self, address: usize) {
        let (word, bit) = self.blocks.mark_bit(address);
        if let Some(word) = self.blocks.marks.get_mut(word)
            && *word & bit == 0
        {
            *word |= bit;

            self.work_list.push(cell_at(address));
        }
    }

    /// A marked cell that has yet to be traced.
    #[inline(always)]
    pub fn next_marked(&mut self) -> Option<CellPointer> {
        while self.prefetched.len() < PREFETCH_DISTANCE
            && let Some(cell) = self.work_list.pop()
        {
            prefetch(cell);
            self.prefetched.push_back(cell);
        }
        let cell = self.prefetched.pop_front()?;
        // SAFETY: the caller of `mark` vouched for the cell.
        unsafe { cell.as_ref() }.age.set(Age::Old);
        Some(cell)
    }

    /// Frees every unmarked cell. `root_bytes` is the size of the stacks that were scanned.
    ///
    /// # Safety
    /// Nothing may use an unmarked cell again.
    pub unsafe fn finish_collection(&mut self, collection: Collection, root_bytes: usize) {
        self.run_finalizers(collection);
        self.allocators.fill(Allocator::default());
        let mut young = std::mem::take(&mut self.young_blocks);
        let old = if collection == Collection::Full {
            self.blocks.discard_idle();
            self.recyclable.iter_mut().for_each(Vec::clear);
            (0..self.blocks.table.len()).rev().map(|block| self.sort_block(block)).sum()
        } else {
            self.policy.old + young.iter().rev().map(|&block| self.sort_young_block(block as usize)).sum::<usize>()
        };
        young.clear();
        self.young_blocks = young;
        self.policy.collected(collection, old, root_bytes);
    }

    fn run_finalizers(&mut self, collection: Collection) {
        let mut candidates = std::mem::take(&mut self.young_finalizers);
        if collection == Collection::Full {
            candidates.append(&mut self.old_finalizers);
        }
        for finalizer in candidates {
            if self.is_marked(finalizer.cell) {
                self.old_finalizers.push(finalizer);
            } else {
                // SAFETY: the cell is dead, and its memory is not yet reused.
                self.policy.outside -= unsafe { (finalizer.run)(finalizer.cell) };
            }
        }
    }

    /// As `sort_block`, but returns only the bytes that have become old in this collection.
    fn sort_young_block(&mut self, index: usize) -> usize {
        let before = self.blocks.table[index].old_bytes;
        self.sort_block(index) - usize::from(before)
    }

    /// Files a block as free, recyclable or full, and returns the bytes that are live in it.
    fn sort_block(&mut self, index: usize) -> usize {
        let marked = self.blocks.marks_of(index).iter().map(|word| word.count_ones() as usize).sum::<usize>();
        self.blocks.table[index].young = false;
        match self.blocks.table[index].usage {
            Usage::Untouched | Usage::Free { .. } | Usage::LargeTail { .. } => 0,
            Usage::LargeStart { blocks } if marked == 0 => self.free_blocks(index, blocks as usize),
            Usage::LargeStart { blocks } => blocks as usize * BLOCK,
            Usage::Small(_) if marked == 0 => self.free_blocks(index, 1),
            Usage::Small(class) => {
                let live = marked * class.size();
                self.blocks.table[index].old_bytes = live as u16;
                // Hopping between the short runs of a crowded block costs more than their memory is worth.
                if live + class.size().max(BLOCK / 4) <= BLOCK {
                    self.recyclable[class.index()].push(index as u32);
                }
                if self.policy.stress {
                    self.poison_unmarked(index, class);
                }
                live
            }
        }
    }

    fn free_blocks(&mut self, start: usize, count: usize) -> usize {
        if self.policy.stress {
            // SAFETY: no cell in these blocks is marked.
            unsafe { fill(self.blocks.address(start)..self.blocks.address(start + 1), 0xDE) };
        }
        self.blocks.release(start..start + count);
        0
    }

    fn poison_unmarked(&mut self, index: usize, class: SizeClass) {
        for cell in 0..BLOCK / class.size() {
            let address = self.blocks.address(index) + cell * class.size();
            let (word, bit) = self.blocks.mark_bit(address);
            if self.blocks.marks[word] & bit == 0 {
                let words = std::ptr::with_exposed_provenance_mut::<u64>(address);
                // SAFETY: the cell is committed, aligned and dead.
                unsafe { std::slice::from_raw_parts_mut(words, class.size().min(64) / 8) }.fill(POISON);
            }
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for finalizer in self.young_finalizers.drain(..).chain(self.old_finalizers.drain(..)) {
            // SAFETY: every cell dies with the heap, whose memory is unmapped only after this.
            unsafe { (finalizer.run)(finalizer.cell) };
        }
    }
}

#[inline(always)]
fn prefetch(_cell: CellPointer) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_cell.as_ptr().cast());
    }
}
