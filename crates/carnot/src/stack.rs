//! The bounds of the running thread's stack.

use std::cell::OnceCell;
use std::io;
use std::mem::MaybeUninit;

/// The bytes of stack below the caller.
pub(crate) fn remaining() -> io::Result<usize> {
    thread_local!(static LOWEST: OnceCell<usize> = const { OnceCell::new() });
    let lowest = LOWEST.with(|known| {
        known.get().copied().map_or_else(|| lowest_address().map(|lowest| *known.get_or_init(|| lowest)), Ok)
    })?;
    Ok(carnot_heap::stack_pointer().saturating_sub(lowest))
}

fn lowest_address() -> io::Result<usize> {
    let check = |code| if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) };
    let (mut attributes, mut lowest, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the first call initializes `attributes`, and the others run only if it succeeds.
    unsafe {
        check(libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()))?;
        let code = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut lowest, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        check(code).map(|()| lowest.addr())
    }
}
