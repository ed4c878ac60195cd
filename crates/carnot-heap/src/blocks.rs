//! The heap's address range, cut into blocks, with the side tables that describe them.
//!
//! A block holds cells of one size class, or part of one large cell. The lowest free block is always
//! taken first, so the same warm pages serve again and again.

use std::io;
use std::ops::Range;

use carnot_system::Mapping;

use crate::size_class::{GRANULE, SizeClass};

pub(crate) const BLOCK: usize = 16 << 10;
pub(crate) const MARK_WORDS: usize = BLOCK / GRANULE / 64;
const HUGE_PAGE: usize = 2 << 20;
/// A heap this small stays in ordinary pages, so that an idle engine touches little.
const FIRST_COMMIT: usize = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// Reads as zero.
    Untouched,
    /// `idle` once a full collection has passed without the block being used.
    Free {
        idle: bool,
    },
    Small(SizeClass),
    LargeStart {
        blocks: u32,
    },
    LargeTail {
        start: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub usage: Usage,
    /// Whether it was allocated into since the last collection, which makes its unmarked cells live.
    pub young: bool,
    pub cell_size: u16,
    /// The bytes in small cells that were marked at the last collection.
    pub old_bytes: u16,
    /// `2^32 / cell_size`, rounded up: divides by multiplying.
    reciprocal: u32,
}

pub(crate) struct Blocks {
    mapping: Mapping,
    base: usize,
    limit: usize,
    pub table: Vec<Block>,
    pub marks: Vec<u64>,
    /// One bit for each block.
    free: Vec<u64>,
    /// No word of `free` before this one has a bit set.
    first_free_word: usize,
}

impl Blocks {
    pub fn reserve(capacity: usize) -> io::Result<Self> {
        let capacity = capacity.next_multiple_of(HUGE_PAGE);
        let mapping = Mapping::reserved(capacity + 2 * HUGE_PAGE)?;
        let huge_start = (mapping.addresses().start + FIRST_COMMIT).next_multiple_of(HUGE_PAGE);
        let (base, limit) = (huge_start - FIRST_COMMIT, huge_start + capacity);
        Ok(Blocks { mapping, base, limit, table: Vec::new(), marks: Vec::new(), free: Vec::new(), first_free_word: 0 })
    }

    #[inline]
    pub fn address(&self, block: usize) -> usize {
        self.base + block * BLOCK
    }

    #[inline]
    pub fn index_of(&self, address: usize) -> usize {
        address.wrapping_sub(self.base) / BLOCK
    }

    /// The word and the bit that mark the cell at `address`.
    #[inline]
    pub fn mark_bit(&self, address: usize) -> (usize, u64) {
        let granule = address.wrapping_sub(self.base) / GRANULE;
        (granule / 64, 1 << (granule % 64))
    }

    pub fn marks_of(&self, block: usize) -> &[u64] {
        &self.marks[block * MARK_WORDS..][..MARK_WORDS]
    }

    /// The addresses of the cell, live or not, that contains `address`.
    #[inline]
    pub fn cell_around(&self, address: usize) -> Option<Range<usize>> {
        let index = self.index_of(address);
        let block = self.table.get(index)?;
        if block.cell_size == 0 {
            return self.large_cell(index);
        }
        let size = usize::from(block.cell_size);
        let offset = (((address % BLOCK) as u64 * u64::from(block.reciprocal)) >> 32) as usize * size;
        let start = address - address % BLOCK + offset;
        (offset + size <= BLOCK).then_some(start..start + size)
    }

    fn large_cell(&self, index: usize) -> Option<Range<usize>> {
        match self.table[index].usage {
            Usage::LargeStart { blocks } => Some(self.address(index)..self.address(index + blocks as usize)),
            Usage::LargeTail { start } => self.large_cell(start as usize),
            Usage::Untouched | Usage::Free { .. } | Usage::Small(_) => None,
        }
    }

    /// Takes a zeroed block for cells of one class.
    pub fn take_small(&mut self, class: SizeClass) -> Option<usize> {
        let index = self.take(1)?;
        let reciprocal = (1u64 << 32).div_ceil(class.size() as u64) as u32;
        self.table[index] =
            Block { usage: Usage::Small(class), young: true, cell_size: class.size() as u16, old_bytes: 0, reciprocal };
        Some(index)
    }

    /// Takes consecutive zeroed blocks for one cell.
    pub fn take_large(&mut self, count: usize) -> Option<usize> {
        let start = self.take(count)?;
        self.table[start..start + count].fill(Block::without_cells(Usage::LargeTail { start: start as u32 }));
        self.table[start] = Block { young: true, ..Block::without_cells(Usage::LargeStart { blocks: count as u32 }) };
        Some(start)
    }

    pub fn release(&mut self, blocks: Range<usize>) {
        self.table[blocks.clone()].fill(Block::without_cells(Usage::Free { idle: false }));
        self.list_as_free(blocks);
    }

    fn list_as_free(&mut self, blocks: Range<usize>) {
        self.first_free_word = self.first_free_word.min(blocks.start / 64);
        blocks.for_each(|index| self.free[index / 64] |= 1 << (index % 64));
    }

    fn take(&mut self, count: usize) -> Option<usize> {
        let start = match self.find_free_run(count) {
            Some(start) => start,
            None => {
                self.grow(count * BLOCK)?;
                self.find_free_run(count)?
            }
        };
        for index in start..start + count {
            self.free[index / 64] &= !(1 << (index % 64));
            if self.table[index].usage != Usage::Untouched {
                // SAFETY: the block is committed, and it was free.
                unsafe { fill(self.address(index)..self.address(index + 1), 0) };
            }
        }
        Some(start)
    }

    fn find_free_run(&mut self, count: usize) -> Option<usize> {
        self.first_free_word += self.free[self.first_free_word..].iter().position(|&word| word != 0)?;
        let mut start = self.first_free_word * 64;
        loop {
            start = next_bit(&self.free, start, true)?;
            let searched = &self.free[..(start + count).div_ceil(64).min(self.free.len())];
            let end = next_bit(searched, start, false).unwrap_or(searched.len() * 64);
            if end - start >= count {
                return Some(start);
            }
            start = end;
        }
    }

    fn grow(&mut self, needed: usize) -> Option<()> {
        let (known, start) = (self.table.len(), self.address(self.table.len()));
        let huge_start = self.base + FIRST_COMMIT;
        let end = start.checked_add(needed.max(known * BLOCK / 4))?.next_multiple_of(HUGE_PAGE).min(self.limit);
        if end - start < needed {
            return None;
        }
        if start <= huge_start && end > huge_start {
            self.mapping.prefer_huge_pages(huge_start..self.limit);
        }
        // SAFETY: no block lies this far up yet.
        unsafe { self.mapping.commit(start..end) }.ok()?;
        let count = self.index_of(end);
        self.table.resize(count, Block::without_cells(Usage::Untouched));
        self.marks.resize(count * MARK_WORDS, 0);
        self.free.resize(count.div_ceil(64), 0);
        self.list_as_free(known..count);
        Some(())
    }

    /// Gives back each huge page that has lain free since the previous call.
    pub fn discard_idle(&mut self) {
        const PAGE: usize = HUGE_PAGE / BLOCK;
        let is_idle = |block: &Block| block.usage == Usage::Free { idle: true };
        for first in (FIRST_COMMIT / BLOCK..self.table.len()).step_by(PAGE) {
            let addresses = self.address(first)..self.address(first + PAGE);
            let page = &mut self.table[first..first + PAGE];
            let unused = page.iter().all(|block| is_idle(block) || block.usage == Usage::Untouched);
            // SAFETY: every block of the page is free.
            if unused && page.iter().any(is_idle) && unsafe { self.mapping.discard(addresses) }.is_ok() {
                page.fill(Block::without_cells(Usage::Untouched));
            }
        }
        for block in &mut self.table {
            if let Usage::Free { idle } = &mut block.usage {
                *idle = true;
            }
        }
    }
}

impl Block {
    fn without_cells(usage: Usage) -> Self {
        Block { usage, young: false, cell_size: 0, old_bytes: 0, reciprocal: 0 }
    }
}

/// The index of the first bit at or after `from` that equals `wanted`.
#[inline]
pub(crate) fn next_bit(words: &[u64], from: usize, wanted: bool) -> Option<usize> {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut index = from / 64;
    let mut word = (words.get(index)? ^ flip) & (u64::MAX << (from % 64));
    while word == 0 {
        index += 1;
        word = words.get(index)? ^ flip;
    }
    Some(index * 64 + word.trailing_zeros() as usize)
}

/// # Safety
/// The addresses must be committed, and hold no live cell.
#[inline]
pub(crate) unsafe fn fill(addresses: Range<usize>, byte: u8) {
    // SAFETY: upheld by the caller.
    unsafe { std::ptr::with_exposed_provenance_mut::<u8>(addresses.start).write_bytes(byte, addresses.len()) }
}
