//! All that the engine needs of the operating system: address space, memory for code, and the stack's bounds.
//!
//! Each system has one module, with the same three parts: `pages`, `code` and `lowest_stack_address`.

mod code_region;
#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
mod emulator;
#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
mod instruction_cache;
mod mapping;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos", windows)), path = "portable.rs")]
mod system;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod no_code;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix_pages;

use std::cell::Cell;
use std::io;

pub use code_region::CodeRegion;
pub use mapping::Mapping;

/// Whether compiled code has run in the tests on this platform. Elsewhere it runs only when asked for.
pub const COMPILES_BY_DEFAULT: bool =
    cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));

/// The lowest address that the running thread's stack may grow to.
pub fn lowest_stack_address() -> io::Result<usize> {
    // For a main thread, the C library reads a file to find out.
    thread_local!(static KNOWN: Cell<Option<usize>> = const { Cell::new(None) });
    KNOWN.get().map_or_else(system::lowest_stack_address, Ok).inspect(|&lowest| KNOWN.set(Some(lowest)))
}
