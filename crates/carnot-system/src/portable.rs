//! Every other system, WebAssembly included, through the standard library alone.

use std::io;

pub(crate) use crate::no_code as code;

/// Nothing tells the size of the stack, so this much is taken to lie below a thread's first question.
const ASSUMED_STACK: usize = 512 << 10;

pub fn lowest_stack_address() -> io::Result<usize> {
    let marker = 0u8;
    Ok(std::hint::black_box(&raw const marker).addr().saturating_sub(ASSUMED_STACK))
}

/// Each function is sound under the conditions of the `Mapping` method that calls it.
pub mod pages {
    use std::alloc::Layout;
    use std::io;

    fn layout(len: usize) -> io::Result<Layout> {
        Ok(Layout::from_size_align(len.max(1), 16).map_err(|_| io::ErrorKind::OutOfMemory)?)
    }

    /// Null if the allocator has no room. The bytes stay untouched until they are committed.
    pub fn reserve(len: usize) -> io::Result<*mut u8> {
        // SAFETY: the size is not zero.
        Ok(unsafe { std::alloc::alloc(layout(len)?) })
    }

    pub unsafe fn commit(part: *mut [u8]) -> io::Result<()> {
        // SAFETY: the caller owns the range, and needs none of its contents.
        unsafe { part.cast::<u8>().write_bytes(0, part.len()) };
        Ok(())
    }

    pub unsafe fn discard(_part: *mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub unsafe fn release(whole: *mut [u8]) {
        // SAFETY: the range came from `reserve`, with this layout.
        unsafe { std::alloc::dealloc(whole.cast(), layout(whole.len()).unwrap_unchecked()) };
    }
}
