//! Executable memory: one region for the whole process.
//!
//! Code is written before its address is known to anyone, and never changes afterwards.

mod free_list;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use carnot_system::CodeRegion;

use self::free_list::FreeList;
use crate::target::{ABSOLUTE_REACH, REGION_SIZE};
use crate::{Assembler, Error};

static ALLOCATOR: OnceLock<Result<Allocator, Error>> = OnceLock::new();

struct Allocator {
    region: CodeRegion,
    free: Mutex<FreeList>,
}

impl Allocator {
    fn get() -> Result<&'static Self, Error> {
        let create = || {
            let region = CodeRegion::map(REGION_SIZE).map_err(|error| Error::Map(error.kind()))?;
            Ok(Self { region, free: Mutex::new(FreeList::new(REGION_SIZE)) })
        };
        ALLOCATOR.get_or_init(create).as_ref().map_err(|error| *error)
    }

    fn free_list(&self) -> MutexGuard<'_, FreeList> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Installed machine code. Dropping it frees the memory, so it must outlive every frame that runs
/// it and all code that jumps to it.
pub struct Code {
    allocator: &'static Allocator,
    offset: usize,
    len: usize,
}

impl Code {
    /// Allocates `len` bytes, for `fill` to write given the address that they will run at.
    pub(crate) fn install(len: usize, fill: impl FnOnce(&mut [u8], usize)) -> Result<Self, Error> {
        let allocator = Allocator::get()?;
        let offset = allocator.free_list().allocate(Self::footprint(len)).ok_or(Error::OutOfMemory)?;
        let code = Self { allocator, offset, len };
        // SAFETY: the free list gave this range of the region to `code` alone, nobody else has seen `code`
        // yet, and the assembler runs no compiled code.
        unsafe { allocator.region.write(offset..offset + len, |bytes| fill(bytes, code.address())) }
            .map_err(|error| Error::Map(error.kind()))?;
        Ok(code)
    }

    /// The first instruction of the hot section.
    #[inline]
    pub fn start(&self) -> *const u8 {
        self.allocator.region.start().wrapping_add(self.offset)
    }

    /// [`start`](Self::start) as a number.
    #[inline]
    pub fn address(&self) -> usize {
        self.start() as usize
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.address()..self.address() + self.len
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: `self` owns this readable range, and installed code is never written.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }

    fn footprint(len: usize) -> usize {
        len.max(1).next_multiple_of(Assembler::MAX_ALIGNMENT)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        self.allocator.free_list().release(self.offset, Self::footprint(self.len));
    }
}

impl std::fmt::Debug for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Code({:#x?})", self.range())
    }
}

/// Whether `address` lies in the region that all [`Code`] comes from. Maps nothing.
#[inline]
pub fn is_code_address(address: usize) -> bool {
    matches!(ALLOCATOR.get(), Some(Ok(allocator))
        if address.wrapping_sub(allocator.region.start() as usize) < REGION_SIZE)
}

/// Whether a direct call reaches `address` from anywhere in the region.
#[inline]
pub(crate) fn is_within_reach(address: usize) -> bool {
    Allocator::get().is_ok_and(|allocator| {
        let first = allocator.region.start().addr();
        address.abs_diff(first).max(address.abs_diff(first + REGION_SIZE - 1)) < ABSOLUTE_REACH
    })
}
