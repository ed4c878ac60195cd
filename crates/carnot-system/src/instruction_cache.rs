//! Making new code visible on AArch64 Linux, where instruction fetches do not follow stores by themselves.

use std::arch::asm;
use std::io;

use rustix::thread::{MembarrierCommand, membarrier};

/// In the cache type register: the processor needs no cleaning of data lines, or no invalidating of code lines.
const DATA_IS_COHERENT: usize = 1 << 28;
const CODE_IS_COHERENT: usize = 1 << 29;

/// Fails before Linux 4.16.
pub fn prepare() -> io::Result<()> {
    Ok(membarrier(MembarrierCommand::RegisterPrivateExpeditedSyncCore)?)
}

/// # Safety
/// `code` must be mapped.
pub unsafe fn synchronize(code: *const [u8]) -> io::Result<()> {
    let cache_type: usize;
    // SAFETY: Linux lets programs read this register, and gives the smallest lines of all cores.
    unsafe { asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags)) };
    let lines = |size_field: usize| {
        let size = 4 << (size_field & 15);
        (code.addr() / size * size..code.addr() + code.len()).step_by(size)
    };
    // SAFETY: the lines are mapped, and none of these instructions changes what memory holds.
    unsafe {
        if cache_type & DATA_IS_COHERENT == 0 {
            lines(cache_type >> 16).for_each(|line| asm!("dc cvau, {}", in(reg) line, options(nostack)));
        }
        asm!("dsb ish", options(nostack));
        if cache_type & CODE_IS_COHERENT == 0 {
            lines(cache_type).for_each(|line| asm!("ic ivau, {}", in(reg) line, options(nostack)));
            asm!("dsb ish", options(nostack));
        }
        asm!("isb", options(nostack));
    }
    // Another core may already have fetched what lay here before.
    Ok(membarrier(MembarrierCommand::PrivateExpeditedSyncCore)?)
}
