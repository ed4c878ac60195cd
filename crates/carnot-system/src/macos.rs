//! macOS, on both processors.

use std::io;

pub(crate) use crate::unix_pages as pages;

pub fn lowest_stack_address() -> io::Result<usize> {
    // SAFETY: both only read the record of the running thread.
    unsafe {
        let thread = libc::pthread_self();
        Ok(libc::pthread_get_stackaddr_np(thread).addr() - libc::pthread_get_stacksize_np(thread))
    }
}

/// One `MAP_JIT` view. On Apple's processors each thread sees it as writable or as executable, never as both.
pub mod code {
    use std::ffi::c_void;
    use std::io;

    unsafe extern "C" {
        fn sys_icache_invalidate(start: *const c_void, len: usize);
    }

    pub fn map(len: usize) -> io::Result<(*mut u8, *mut u8)> {
        let protection = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
        // SAFETY: with no address given, the system picks a range that nothing else uses.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), len, protection, flags, -1, 0) };
        if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok((start.cast(), start.cast())) }
    }

    /// # Safety
    /// `code` must be mapped, and `fill` may run no compiled code.
    pub unsafe fn write(code: *const [u8], fill: impl FnOnce()) -> io::Result<()> {
        // SAFETY: upheld by the caller. The switch affects only this thread.
        unsafe {
            #[cfg(target_arch = "aarch64")]
            libc::pthread_jit_write_protect_np(0);
            fill();
            #[cfg(target_arch = "aarch64")]
            libc::pthread_jit_write_protect_np(1);
            sys_icache_invalidate(code.cast(), code.len());
        }
        Ok(())
    }
}
