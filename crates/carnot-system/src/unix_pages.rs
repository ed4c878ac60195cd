//! Address space through `mmap`. Each function is sound under the conditions of the `Mapping` method that calls it.

use std::io;

use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};

const FLAGS: MapFlags = MapFlags::PRIVATE.union(MapFlags::NORESERVE);

pub fn reserve(len: usize) -> io::Result<*mut u8> {
    // SAFETY: with no address given, the system picks a range that nothing else uses.
    Ok(unsafe { mm::mmap_anonymous(std::ptr::null_mut(), len, ProtFlags::empty(), FLAGS) }?.cast())
}

pub unsafe fn commit(part: *mut [u8]) -> io::Result<()> {
    // SAFETY: the caller owns the range.
    Ok(unsafe { mm::mprotect(part.cast(), part.len(), MprotectFlags::READ | MprotectFlags::WRITE) }?)
}

#[cfg(target_os = "linux")]
pub unsafe fn discard(part: *mut [u8]) -> io::Result<()> {
    // SAFETY: the caller owns the range, and needs none of its contents.
    Ok(unsafe { mm::madvise(part.cast(), part.len(), mm::Advice::LinuxDontNeed) }?)
}

/// Only Linux promises zeros after advice, so fresh pages are mapped over the old ones.
#[cfg(not(target_os = "linux"))]
pub unsafe fn discard(part: *mut [u8]) -> io::Result<()> {
    let protection = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the caller owns the range, and needs none of its contents.
    unsafe { mm::mmap_anonymous(part.cast(), part.len(), protection, FLAGS | MapFlags::FIXED) }?;
    Ok(())
}

pub unsafe fn release(whole: *mut [u8]) {
    // SAFETY: the caller owns the range, and gives it up.
    let _ = unsafe { mm::munmap(whole.cast(), whole.len()) };
}
