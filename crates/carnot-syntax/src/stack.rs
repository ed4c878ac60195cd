//! The check that turns deep recursion into an error, and lets another thread stop the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug, Default)]
pub struct StackLimit {
    /// The lowest address that the native stack may reach. The caller leaves some room below it for the frames
    /// between two checks; 32 KB are enough.
    pub lowest: usize,
    /// While this is set, the limit counts as exceeded.
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl StackLimit {
    /// A limit that lies `bytes` below the caller's frame.
    pub fn after(bytes: usize) -> Self {
        Self { lowest: stack_position().saturating_sub(bytes), interrupt: None }
    }

    #[inline(always)]
    pub fn is_exceeded(&self) -> bool {
        stack_position() < self.lowest || self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

#[inline(always)]
fn stack_position() -> usize {
    // WebAssembly keeps most of a frame on a second, hidden stack. A large marker charges the visible one for that.
    const MARKER_BYTES: usize = if cfg!(target_family = "wasm") { 512 } else { 1 };
    let marker = std::mem::MaybeUninit::<[u8; MARKER_BYTES]>::uninit();
    (&raw const marker).addr()
}
