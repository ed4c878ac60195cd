//! Address space for data.

use std::io;
use std::ops::Range;
use std::ptr::NonNull;

use crate::system::pages;

/// A private range of addresses that reads as zero until written.
///
/// The parts given to its methods start and end on multiples of 64 KB, which suits every page size.
#[derive(Debug)]
pub struct Mapping {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: a mapping is plain memory with one owner.
unsafe impl Send for Mapping {}

impl Mapping {
    /// Maps memory that can be used at once. Where there is virtual memory, untouched pages cost nothing.
    pub fn usable(len: usize) -> io::Result<Self> {
        let mut mapping = Self::reserved(len)?;
        // SAFETY: nothing has been committed yet.
        unsafe { mapping.commit(mapping.addresses()) }?;
        Ok(mapping)
    }

    /// Reserves addresses, which count against no memory limit until they are committed.
    pub fn reserved(len: usize) -> io::Result<Self> {
        Ok(Mapping { start: NonNull::new(pages::reserve(len)?).ok_or(io::ErrorKind::OutOfMemory)?, len })
    }

    pub fn addresses(&self) -> Range<usize> {
        let start = self.start.as_ptr().expose_provenance();
        start..start + self.len
    }

    /// Makes reserved addresses usable.
    ///
    /// # Safety
    /// None of them may be in use already.
    pub unsafe fn commit(&mut self, addresses: Range<usize>) -> io::Result<()> {
        // SAFETY: `part` checks that the range is ours, and the caller that it is unused.
        unsafe { pages::commit(self.part(addresses)) }
    }

    /// A huge page costs a fraction of the faults that it replaces. The advice may be ignored.
    pub fn prefer_huge_pages(&mut self, addresses: Range<usize>) {
        let _part = self.part(addresses);
        #[cfg(target_os = "linux")]
        // SAFETY: `part` checked that the range is ours, and this advice changes no contents.
        let _ = unsafe { rustix::mm::madvise(_part.cast(), _part.len(), rustix::mm::Advice::LinuxHugepage) };
    }

    /// Gives pages back to the system; they read as zero afterwards.
    ///
    /// # Safety
    /// They must be committed, and nothing may still use their contents.
    pub unsafe fn discard(&mut self, addresses: Range<usize>) -> io::Result<()> {
        // SAFETY: `part` checks that the range is ours, and the caller that it is unused.
        unsafe { pages::discard(self.part(addresses)) }
    }

    fn part(&self, addresses: Range<usize>) -> *mut [u8] {
        let whole = self.addresses();
        assert!(whole.start <= addresses.start && addresses.end <= whole.end);
        std::ptr::slice_from_raw_parts_mut(self.start.as_ptr().with_addr(addresses.start), addresses.len())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range came from `reserve` and has no other owner.
        unsafe { pages::release(self.part(self.addresses())) };
    }
}

#[cfg(test)]
mod tests {
    use super::Mapping;

    #[test]
    fn discarded_pages_read_as_zero_and_their_neighbours_stay() {
        const PART: usize = 64 << 10;
        let mut mapping = Mapping::reserved(4 * PART).unwrap();
        let start = mapping.addresses().start.next_multiple_of(PART);
        let [first, second] = [start, start + PART].map(std::ptr::with_exposed_provenance_mut::<u8>);
        // SAFETY: both bytes lie in the committed range, and nothing else uses it.
        unsafe {
            mapping.commit(start..start + 2 * PART).unwrap();
            assert_eq!((first.replace(1), second.replace(2)), (0, 0));
            mapping.discard(start..start + PART).unwrap();
            assert_eq!((first.replace(3), second.read()), (0, 2));
        }
    }
}
