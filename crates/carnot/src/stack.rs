//! The bounds of the running thread's stack.

use std::io;

/// The bytes of stack below the caller.
pub(crate) fn remaining() -> io::Result<usize> {
    Ok(carnot_heap::stack_pointer().saturating_sub(carnot_system::lowest_stack_address()?))
}
