//! The two views of the memory that holds code. They stay mapped until the process ends.

use std::io;

pub(super) struct Region {
    writable: usize,
    executable: usize,
}

impl Region {
    #[cfg(target_os = "linux")]
    pub fn map(size: usize) -> io::Result<Self> {
        use rustix::fs::{MemfdFlags, ftruncate, memfd_create};
        use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

        let file = memfd_create("carnot-code", MemfdFlags::CLOEXEC)?;
        ftruncate(&file, size as u64)?;
        let view = |hint: usize, protection| {
            // SAFETY: without `MAP_FIXED` the address is only a hint, so no mapping is replaced.
            unsafe { mmap(hint as *mut _, size, ProtFlags::READ | protection, MapFlags::SHARED, &file, 0) }
        };
        // Just below the program, calls into the runtime are direct.
        let below_program = (Self::map as *const () as usize).saturating_sub(2 * size) / size * size;
        let executable = view(below_program, ProtFlags::EXEC)?;
        let writable = view(0, ProtFlags::WRITE).inspect_err(|_| {
            // SAFETY: this view was mapped just above, and its address has gone nowhere else.
            let _ = unsafe { munmap(executable, size) };
        })?;
        Ok(Self { writable: writable as usize, executable: executable as usize })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn map(_size: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[inline]
    pub fn writable(&self) -> *mut u8 {
        self.writable as *mut u8
    }

    #[inline]
    pub fn executable(&self) -> *const u8 {
        self.executable as *const u8
    }
}
