//! Windows. The back ends keep neither its calling convention nor its rules for growing the stack.

use std::io;

use windows_sys::Win32::System::Threading::GetCurrentThreadStackLimits;

pub(crate) use crate::no_code as code;

/// The guard pages, and the room that Rust keeps for reporting an overflow.
const UNUSABLE_STACK: usize = 64 << 10;

pub fn lowest_stack_address() -> io::Result<usize> {
    let (mut lowest, mut highest) = (0, 0);
    // SAFETY: writes only the two words that it is given.
    unsafe { GetCurrentThreadStackLimits(&raw mut lowest, &raw mut highest) };
    Ok(lowest + UNUSABLE_STACK)
}

/// Each function is sound under the conditions of the `Mapping` method that calls it.
pub mod pages {
    use std::io;

    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    };

    pub fn reserve(len: usize) -> io::Result<*mut u8> {
        // SAFETY: with no address given, the system picks a range that nothing else uses.
        let start = unsafe { VirtualAlloc(std::ptr::null(), len, MEM_RESERVE, PAGE_NOACCESS) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(start.cast()) }
    }

    pub unsafe fn commit(part: *mut [u8]) -> io::Result<()> {
        // SAFETY: the caller owns the range.
        let start = unsafe { VirtualAlloc(part.cast(), part.len(), MEM_COMMIT, PAGE_READWRITE) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub unsafe fn discard(part: *mut [u8]) -> io::Result<()> {
        // SAFETY: the caller owns the range, and needs none of its contents.
        unsafe {
            if VirtualFree(part.cast(), part.len(), MEM_DECOMMIT) == 0 {
                return Err(io::Error::last_os_error());
            }
            // The caller counts on the pages whatever the outcome, so their loss cannot be reported.
            commit(part).expect("another process took the memory that was just given back");
        }
        Ok(())
    }

    pub unsafe fn release(whole: *mut [u8]) {
        // SAFETY: the caller owns the range, and gives it up.
        unsafe { VirtualFree(whole.cast(), 0, MEM_RELEASE) };
    }
}
