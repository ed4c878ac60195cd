//! The two views of the memory that holds code. They stay mapped until the process ends.

use std::io;

pub(super) struct Region {
    writable: usize,
    executable: usize,
}

impl Region {
    #[cfg(target_os = "linux")]
    pub fn map(size: usize) -> io::Result<Self> {
        use rustix::mm::{MapFlags, MprotectFlags, MremapFlags, ProtFlags, mmap_anonymous, mprotect, mremap, munmap};

        // Just below the program, calls into the runtime are direct.
        let below_program = (Self::map as *const () as usize).saturating_sub(2 * size) / size * size;
        // Anonymous memory and not a file, because only there does `perf` consult a map of names.
        let (protection, flags) = (ProtFlags::READ | ProtFlags::EXEC, MapFlags::SHARED | MapFlags::NORESERVE);
        // SAFETY: without `MAP_FIXED` the address is only a hint, so no mapping is replaced.
        let executable = unsafe { mmap_anonymous(below_program as *mut _, size, protection, flags) }?;
        // SAFETY: with an old size of zero, `mremap` adds a second view of shared pages and leaves the first.
        // Neither address has gone anywhere else.
        unsafe {
            let release = |view| _ = munmap(view, size);
            let writable = mremap(executable, 0, size, MremapFlags::MAYMOVE).inspect_err(|_| release(executable))?;
            mprotect(writable, size, MprotectFlags::READ | MprotectFlags::WRITE)
                .inspect_err(|_| [executable, writable].into_iter().for_each(release))?;
            Ok(Self { writable: writable as usize, executable: executable as usize })
        }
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
