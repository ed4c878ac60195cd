//! Address space from the operating system.

use std::io;
use std::ops::Range;
use std::ptr::{self, NonNull};

use rustix::mm::{self, Advice, MapFlags, MprotectFlags, ProtFlags};

/// A private range of addresses that reads as zero until written.
#[derive(Debug)]
pub struct Mapping {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: a mapping is plain memory with one owner.
unsafe impl Send for Mapping {}

impl Mapping {
    /// Maps memory that can be used at once. Pages cost nothing until they are touched.
    pub fn usable(len: usize) -> io::Result<Self> {
        Self::new(len, ProtFlags::READ | ProtFlags::WRITE)
    }

    /// Reserves addresses, which count against no memory limit until they are committed.
    pub(crate) fn reserved(len: usize) -> io::Result<Self> {
        Self::new(len, ProtFlags::empty())
    }

    fn new(len: usize, protection: ProtFlags) -> io::Result<Self> {
        let flags = MapFlags::PRIVATE | MapFlags::NORESERVE;
        // SAFETY: with no address given, the system picks a range that nothing else uses.
        let start = unsafe { mm::mmap_anonymous(ptr::null_mut(), len, protection, flags) }?;
        Ok(Mapping { start: NonNull::new(start.cast()).ok_or(io::ErrorKind::OutOfMemory)?, len })
    }

    pub fn addresses(&self) -> Range<usize> {
        let start = self.start.as_ptr().expose_provenance();
        start..start + self.len
    }

    pub(crate) fn commit(&mut self, addresses: Range<usize>) -> io::Result<()> {
        let (start, len) = self.part(addresses);
        // SAFETY: `part` checked that the range is ours, and granting access invalidates nothing.
        Ok(unsafe { mm::mprotect(start, len, MprotectFlags::READ | MprotectFlags::WRITE) }?)
    }

    /// A huge page costs a fraction of the faults that it replaces. The advice may be ignored.
    pub(crate) fn prefer_huge_pages(&mut self, addresses: Range<usize>) {
        let (start, len) = self.part(addresses);
        // SAFETY: `part` checked that the range is ours, and this advice changes no contents.
        let _ = unsafe { mm::madvise(start, len, Advice::LinuxHugepage) };
    }

    /// Gives pages back to the system; they read as zero afterwards.
    ///
    /// # Safety
    /// Nothing may still use their contents.
    pub(crate) unsafe fn discard(&mut self, addresses: Range<usize>) -> io::Result<()> {
        let (start, len) = self.part(addresses);
        // SAFETY: `part` checked that the range is ours, and the caller that it is unused.
        Ok(unsafe { mm::madvise(start, len, Advice::LinuxDontNeed) }?)
    }

    fn part(&self, addresses: Range<usize>) -> (*mut std::ffi::c_void, usize) {
        let whole = self.addresses();
        assert!(whole.start <= addresses.start && addresses.end <= whole.end);
        (self.start.as_ptr().with_addr(addresses.start).cast(), addresses.len())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range came from `mmap` and has no other owner.
        let _ = unsafe { mm::munmap(self.start.as_ptr().cast(), self.len) };
    }
}
