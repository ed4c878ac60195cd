//! Executable memory: one region for the whole process, mapped once to write and once to run.
//!
//! Code is written before its address is known to anyone and never changes afterwards, so no page
//! is both writable and executable and no protection is ever switched.

mod free_list;
mod region;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use self::free_list::FreeList;
use self::region::Region;
use crate::{Assembler, Error};

/// Small enough that 32-bit distances span the region and the program beside it.
const REGION_SIZE: usize = 512 << 20;

static ALLOCATOR: OnceLock<Result<Allocator, Error>> = OnceLock::new();

struct Allocator {
    region: Region,
    free: Mutex<FreeList>,
}

impl Allocator {
    fn get() -> Result<&'static Self, Error> {
        let create = || {
            let region = Region::map(REGION_SIZE).map_err(|error| Error::Map(error.kind()))?;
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
        // SAFETY: the free list gave this range of the region to `code` alone, and nobody else has
        // seen `code` yet.
        let bytes = unsafe { std::slice::from_raw_parts_mut(allocator.region.writable().add(offset), len) };
        fill(bytes, code.address());
        Ok(code)
    }

    /// The first instruction of the hot section.
    #[inline]
    pub fn start(&self) -> *const u8 {
        self.allocator.region.executable().wrapping_add(self.offset)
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
        if address.wrapping_sub(allocator.region.executable() as usize) < REGION_SIZE)
}

/// Whether a 32-bit distance reaches `address` from anywhere in the region.
#[inline]
pub(crate) fn is_within_reach(address: usize) -> bool {
    Allocator::get().is_ok_and(|allocator| {
        address.abs_diff(allocator.region.executable() as usize) < i32::MAX as usize - REGION_SIZE
    })
}
