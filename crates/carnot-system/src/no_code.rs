//! For the systems that get no memory for code, and so interpret.

use std::io;

pub fn map(_len: usize) -> io::Result<(*mut u8, *mut u8)> {
    Err(io::ErrorKind::Unsupported.into())
}

pub unsafe fn write(_code: *const [u8], _fill: impl FnOnce()) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
