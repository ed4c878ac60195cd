//! The memory and settings that matching needs, kept between calls so that a match allocates nothing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::interpreter;

const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;
/// A stack that has grown past this is freed after the match.
const RETAINED_BYTES: usize = 1 << 20;
const INITIAL_ENTRIES: usize = 64;

/// How patterns are run. Every choice gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiering {
    /// Interpreted until that has cost about as much as compiling would.
    #[default]
    Adaptive,
    /// Never compiled, so no executable memory is mapped.
    Interpreted,
    /// Compiled at first use, where the build and the machine allow.
    Native,
    /// Memoized from the first step, where the pattern allows. For testing.
    Memoized,
}

/// Working memory for matching. One serves all the patterns of an engine.
pub struct Scratch {
    pub(crate) registers: Vec<u32>,
    pub(crate) stack: Vec<interpreter::Entry>,
    /// Only its capacity is used.
    pub(crate) native_stack: Vec<[u64; 2]>,
    pub(crate) interrupt: Arc<AtomicBool>,
    pub(crate) memory_limit: usize,
    pub(crate) tiering: Tiering,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            registers: Vec::new(),
            stack: Vec::new(),
            native_stack: Vec::new(),
            interrupt: Arc::default(),
            memory_limit: DEFAULT_MEMORY_LIMIT,
            tiering: Tiering::default(),
        }
    }

    pub fn set_tiering(&mut self, tiering: Tiering) {
        self.tiering = tiering;
    }

    /// While `flag` is set, a match that takes any time ends in [`Interrupted`](crate::MatchError::Interrupted).
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = flag;
    }

    /// Bounds the backtracking stack, and separately the memo. The default is 256 MiB.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        // Stack heights are kept in 32-bit registers.
        self.memory_limit = bytes.min(i32::MAX as usize);
    }

    #[inline(always)]
    pub(crate) fn release_excess(&mut self) {
        release_if_large(&mut self.stack);
        release_if_large(&mut self.native_stack);
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

/// Doubles the capacity of a stack, if the limit and the system allow.
#[cold]
pub(crate) fn grow<T>(stack: &mut Vec<T>, memory_limit: usize) -> bool {
    let capacity = (stack.capacity() * 2).min(memory_limit / size_of::<T>()).max(INITIAL_ENTRIES);
    capacity > stack.capacity() && stack.try_reserve_exact(capacity - stack.len()).is_ok()
}

#[inline]
fn release_if_large<T>(stack: &mut Vec<T>) {
    if stack.capacity() > RETAINED_BYTES / size_of::<T>() {
        *stack = Vec::new();
    }
}
