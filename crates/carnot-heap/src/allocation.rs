//! Allocation: each size class bumps a pointer through the runs of unmarked cells in its blocks.
//!
//! That is also the sweep. A run is zeroed when an allocator reaches it, and not before.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::ptr::NonNull;

use crate::blocks::{BLOCK, Blocks, Usage, fill, next_bit};
use crate::collection::Finalizer;
use crate::header::CellPointer;
use crate::policy::Policy;
use crate::size_class::{GRANULE, SizeClass};

/// The run of free cells that one size class is using up. Compiled code bumps it too.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Allocator {
    pub cursor: usize,
    pub limit: usize,
}

#[repr(C)]
pub struct Heap {
    pub(crate) allocators: [Allocator; SizeClass::COUNT],
    pub(crate) blocks: Blocks,
    /// For each class, the blocks that have free runs.
    pub(crate) recyclable: [Vec<u32>; SizeClass::COUNT],
    /// The blocks that were allocated into since the last collection.
    pub(crate) young_blocks: Vec<u32>,
    pub(crate) remembered_cells: Vec<CellPointer>,
    pub(crate) remembered_slots: Vec<usize>,
    pub(crate) work_list: Vec<CellPointer>,
    pub(crate) prefetched: VecDeque<CellPointer>,
    pub(crate) young_finalizers: Vec<Finalizer>,
    pub(crate) old_finalizers: Vec<Finalizer>,
    pub(crate) policy: Policy,
}

impl Heap {
    /// A heap that keeps about `limit` bytes at most. Under `stress` it asks for collections very often,
    /// and poisons what they free.
    pub fn new(limit: usize, stress: bool) -> io::Result<Self> {
        Ok(Heap {
            allocators: [Allocator::default(); SizeClass::COUNT],
            blocks: Blocks::reserve(addresses_for(limit).ok_or(io::ErrorKind::OutOfMemory)?)?,
            recyclable: [const { Vec::new() }; SizeClass::COUNT],
            young_blocks: Vec::new(),
            remembered_cells: Vec::new(),
            remembered_slots: Vec::new(),
            work_list: Vec::new(),
            prefetched: VecDeque::new(),
            young_finalizers: Vec::new(),
            old_finalizers: Vec::new(),
            policy: Policy::new(limit, stress),
        })
    }

    /// Where the allocator of a class lies within a `Heap`.
    pub const fn allocator_offset(class: SizeClass) -> usize {
        std::mem::offset_of!(Heap, allocators) + class.index() * size_of::<Allocator>()
    }

    /// The size that a cell gets when `size` bytes are asked for.
    #[inline]
    pub const fn rounded_size(size: usize) -> usize {
        match SizeClass::of(size) {
            Some(class) => class.size(),
            None => size.next_multiple_of(BLOCK),
        }
    }

    /// A zeroed cell from the current run, if that has one.
    #[inline(always)]
    pub fn allocate_quickly(&mut self, size: usize) -> Option<CellPointer> {
        let class = SizeClass::of(size)?;
        let allocator = &mut self.allocators[class.index()];
        let cell = allocator.cursor;
        if cell == allocator.limit {
            return None;
        }
        allocator.cursor += class.size();
        Some(cell_at(cell))
    }

    /// A zeroed cell, unless the address range is used up. The caller first checks [`Heap::due_collection`].
    pub fn allocate(&mut self, size: usize) -> Option<CellPointer> {
        let Some(class) = SizeClass::of(size) else { return self.allocate_large(size) };
        self.allocate_quickly(size).or_else(|| {
            let run = self.next_run(class)?;
            self.policy.allocated += run.len();
            self.allocators[class.index()] = Allocator { cursor: run.start, limit: run.end };
            self.allocate_quickly(size)
        })
    }

    /// Undoes the last allocation of a small cell that is still zeroed.
    pub fn give_back(&mut self, cell: CellPointer, size: usize) {
        let class = SizeClass::of(size).expect("the cell is small");
        let allocator = &mut self.allocators[class.index()];
        assert_eq!(allocator.cursor, cell.addr().get() + class.size());
        allocator.cursor -= class.size();
    }

    fn allocate_large(&mut self, size: usize) -> Option<CellPointer> {
        let count = size.div_ceil(BLOCK);
        let start = self.blocks.take_large(count)?;
        self.young_blocks.push(start as u32);
        self.policy.allocated += count * BLOCK;
        Some(cell_at(self.blocks.address(start)))
    }

    fn next_run(&mut self, class: SizeClass) -> Option<Range<usize>> {
        let reached = self.allocators[class.index()].limit;
        if !reached.is_multiple_of(BLOCK)
            && let Some(run) = self.claim_run(reached, class)
        {
            return Some(run);
        }
        if let Some(block) = self.recyclable[class.index()].pop() {
            self.blocks.table[block as usize].young = true;
            self.young_blocks.push(block);
            return self.claim_run(self.blocks.address(block as usize), class);
        }
        let block = self.blocks.take_small(class)?;
        self.young_blocks.push(block as u32);
        let start = self.blocks.address(block);
        Some(start..start + self.policy.run_limit(class.bytes_per_block(), class.size()))
    }

    /// Zeroes and returns the first free run at or after `from` in its block.
    fn claim_run(&mut self, from: usize, class: SizeClass) -> Option<Range<usize>> {
        let marks = self.blocks.marks_of(self.blocks.index_of(from));
        let (block_start, size) = (from - from % BLOCK, class.size());
        let mut start = from % BLOCK;
        let end = loop {
            if start + size > BLOCK {
                return None;
            }
            match next_bit(marks, start / GRANULE, true) {
                Some(granule) if granule * GRANULE == start => start += size,
                next_marked => break next_marked.map_or(class.bytes_per_block(), |granule| granule * GRANULE),
            }
        };
        self.policy.short_runs += 1;
        let run = block_start + start..block_start + start + self.policy.run_limit(end - start, size);
        // SAFETY: the cells are unmarked, and the allocator has not passed them since the last collection.
        unsafe { fill(run.clone(), 0) };
        Some(run)
    }

    /// The live cell that contains `address`, which may be any word at all.
    #[inline]
    pub fn find_cell(&self, address: usize) -> Option<CellPointer> {
        let start = self.blocks.cell_around(address)?.start;
        (self.is_marked(cell_at(start)) || self.is_young(start)).then(|| cell_at(start))
    }

    /// The cell that contains `address`, without asking whether it is live.
    #[inline]
    pub fn find_cell_unchecked(&self, address: usize) -> Option<CellPointer> {
        Some(cell_at(self.blocks.cell_around(address)?.start))
    }

    fn is_young(&self, start: usize) -> bool {
        let index = self.blocks.index_of(start);
        let block = &self.blocks.table[index];
        let Usage::Small(class) = block.usage else { return block.young };
        let allocator = self.allocators[class.index()];
        let in_current_block = self.blocks.index_of(allocator.limit.wrapping_sub(1)) == index;
        block.young && (!in_current_block || start < allocator.cursor)
    }

    /// The cell that contains `address`, and its size.
    ///
    /// # Panics
    /// If the address is in no cell.
    #[inline]
    pub fn cell_containing(&self, address: usize) -> (CellPointer, usize) {
        let cell = self.blocks.cell_around(address).expect("the address lies in a cell");
        (cell_at(cell.start), cell.len())
    }

    #[inline]
    pub fn size_of(&self, cell: CellPointer) -> usize {
        match self.blocks.table[self.blocks.index_of(cell.addr().get())].cell_size {
            0 => self.cell_containing(cell.addr().get()).1,
            size => usize::from(size),
        }
    }
}

#[inline(always)]
pub(crate) fn cell_at(address: usize) -> CellPointer {
    // SAFETY: callers pass addresses inside the heap's mapping, which does not contain zero.
    unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)) }
}

/// The slack absorbs fragmentation, and what a script allocates before it is stopped.
fn addresses_for(limit: usize) -> Option<usize> {
    let (factor, slack) = if usize::BITS > 32 { (2, 2 << 30) } else { (4, 16 << 20) };
    limit.checked_mul(factor)?.checked_add(slack).filter(|&bytes| isize::try_from(bytes).is_ok())
}
