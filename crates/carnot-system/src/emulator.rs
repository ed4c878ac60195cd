//! Memory for code under an emulator of AArch64 Linux, such as QEMU, which can map only a file twice.

use std::ffi::c_void;
use std::io;

use rustix::fs::{MemfdFlags, ftruncate, memfd_create};
use rustix::mm::{self, MapFlags, ProtFlags};

/// The writable and the executable view. Fails if the emulator would go on running code that has been replaced.
pub fn map(len: usize) -> io::Result<(*mut c_void, *mut c_void)> {
    let file = memfd_create(c"carnot-code", MemfdFlags::CLOEXEC)?;
    ftruncate(&file, len as u64)?;
    // SAFETY: the system picks ranges that nothing else uses, and neither has gone anywhere when it is released.
    unsafe {
        let view = |access| mm::mmap(std::ptr::null_mut(), len, ProtFlags::READ | access, MapFlags::SHARED, &file, 0);
        let release = |view| _ = mm::munmap(view, len);
        let executable = view(ProtFlags::EXEC)?;
        let writable = view(ProtFlags::WRITE).inspect_err(|_| release(executable))?;
        check_replacing(writable, executable).inspect_err(|_| [executable, writable].into_iter().for_each(release))?;
        Ok((writable, executable))
    }
}

/// # Safety
/// The two must be views of the same unused page.
unsafe fn check_replacing(writable: *mut c_void, executable: *mut c_void) -> io::Result<()> {
    const MOVE_TO_RESULT: u32 = 0x5280_0000;
    const RETURN: u32 = 0xD65F_03C0;
    for number in [1, 2] {
        // SAFETY: the page is ours, and the two instructions make a C function of this signature.
        let result = unsafe {
            writable.cast::<[u32; 2]>().write([MOVE_TO_RESULT | number << 5, RETURN].map(u32::to_le));
            crate::instruction_cache::synchronize(std::ptr::slice_from_raw_parts(executable.cast(), 8))?;
            std::mem::transmute::<*mut c_void, extern "C" fn() -> u32>(executable)()
        };
        if result != number {
            return Err(io::ErrorKind::Unsupported.into());
        }
    }
    Ok(())
}
