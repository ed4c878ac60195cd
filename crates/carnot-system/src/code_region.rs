//! Memory for machine code. It stays mapped until the process ends.

use std::io;
use std::ops::Range;

use crate::system::code;

/// A range of addresses that code runs from, and the view through which it is written.
#[derive(Debug)]
pub struct CodeRegion {
    writable: usize,
    executable: usize,
    len: usize,
}

impl CodeRegion {
    /// Fails where the system refuses executable memory.
    pub fn map(len: usize) -> io::Result<Self> {
        let (writable, executable) = code::map(len)?;
        Ok(Self { writable: writable.expose_provenance(), executable: executable.expose_provenance(), len })
    }

    #[inline]
    pub fn start(&self) -> *const u8 {
        std::ptr::with_exposed_provenance(self.executable)
    }

    /// Lets `fill` write the bytes at these offsets. Afterwards any thread may run them.
    ///
    /// # Safety
    /// Nothing else may read, write or run those bytes meanwhile, and `fill` may run no code in the region.
    pub unsafe fn write(&self, offsets: Range<usize>, fill: impl FnOnce(&mut [u8])) -> io::Result<()> {
        assert!(offsets.start <= offsets.end && offsets.end <= self.len);
        let writable = std::ptr::with_exposed_provenance_mut(self.writable + offsets.start);
        let executable = std::ptr::slice_from_raw_parts(self.start().wrapping_add(offsets.start), offsets.len());
        // SAFETY: the range lies in the region, and the caller has it to itself.
        unsafe { code::write(executable, || fill(std::slice::from_raw_parts_mut(writable, offsets.len()))) }
    }
}
