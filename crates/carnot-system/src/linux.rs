//! Linux, with the GNU C library or musl.

use std::io;
use std::mem::MaybeUninit;

pub(crate) use crate::unix_pages as pages;

pub fn lowest_stack_address() -> io::Result<usize> {
    let check = |code| if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) };
    let (mut attributes, mut lowest, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the first call initializes `attributes`, and the others run only if it succeeds.
    unsafe {
        check(libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()))?;
        let code = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut lowest, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        check(code)?;
    }
    // For the main thread, musl reports only what is mapped so far.
    if cfg!(target_env = "musl") && rustix::thread::gettid() == rustix::process::getpid() {
        return Ok((lowest.addr() + size).saturating_sub(main_stack_size().max(size)));
    }
    Ok(lowest.addr())
}

/// What is certain to be left of the limit, a quarter of which arguments and environment may fill.
fn main_stack_size() -> usize {
    const WITHOUT_LIMIT: u64 = 8 << 20;
    let limit = rustix::process::getrlimit(rustix::process::Resource::Stack).current.unwrap_or(WITHOUT_LIMIT);
    usize::try_from(limit - limit / 4).unwrap_or(usize::MAX)
}

/// The same pages are mapped twice, so none is both writable and executable and no protection is ever switched.
pub mod code {
    use std::ffi::c_void;
    use std::io;

    use rustix::mm::{self, MapFlags, MprotectFlags, MremapFlags, ProtFlags};

    const SHARED: MapFlags = MapFlags::SHARED.union(MapFlags::NORESERVE);
    const EXECUTABLE: ProtFlags = ProtFlags::READ.union(ProtFlags::EXEC);

    pub fn map(len: usize) -> io::Result<(*mut u8, *mut u8)> {
        #[cfg(target_arch = "aarch64")]
        crate::instruction_cache::prepare()?;
        // Just below the program, calls into the runtime can be direct.
        let hint = ((map as *const () as usize).saturating_sub(2 * len) / len * len) as *mut c_void;
        let views = map_anonymous(hint, len);
        #[cfg(target_arch = "aarch64")]
        let views = views.or_else(|_| crate::emulator::map(len));
        views.map(|(writable, executable)| (writable.cast(), executable.cast()))
    }

    /// Anonymous memory and not a file, because only there does `perf` consult a map of names.
    fn map_anonymous(hint: *mut c_void, len: usize) -> io::Result<(*mut c_void, *mut c_void)> {
        // SAFETY: without `MAP_FIXED` the address is only a hint, so no mapping is replaced. With an old size
        // of zero, `mremap` adds a second view of shared pages. Neither address has gone anywhere else.
        unsafe {
            let release = |view| _ = mm::munmap(view, len);
            let executable = mm::mmap_anonymous(hint, len, EXECUTABLE, SHARED)?;
            let writable = mm::mremap(executable, 0, len, MremapFlags::MAYMOVE).inspect_err(|_| release(executable))?;
            mm::mprotect(writable, len, MprotectFlags::READ | MprotectFlags::WRITE)
                .inspect_err(|_| [executable, writable].into_iter().for_each(release))?;
            Ok((writable, executable))
        }
    }

    /// # Safety
    /// `_code` must be mapped.
    pub unsafe fn write(_code: *const [u8], fill: impl FnOnce()) -> io::Result<()> {
        fill();
        #[cfg(target_arch = "aarch64")]
        // SAFETY: upheld by the caller.
        unsafe { crate::instruction_cache::synchronize(_code) }?;
        Ok(())
    }
}
