//! The one word that running code polls: the native stack limit, which also delivers interrupts.

use std::sync::atomic::Ordering;

use crate::{JsResult, Throw, Value, Vm, message};

/// The stack that must be left for building an error, for a collection, and for code that does not poll.
const STACK_RESERVE: usize = 64 << 10;

/// Why a script is stopped in a way that it cannot catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    OutOfMemory,
    /// The host asked for it.
    Requested,
}

impl Vm {
    pub(crate) fn set_stack_limit(&mut self, lowest_address: usize) {
        self.real_stack_limit = lowest_address + STACK_RESERVE;
        self.stack_limit.store(self.real_stack_limit, Ordering::Relaxed);
        self.termination = None;
    }

    /// The lowest stack address that recursion in other crates may reach.
    pub fn stack_limit(&self) -> usize {
        self.real_stack_limit
    }

    /// Throws if the native stack is nearly full or the script must stop. Every recursion and every loop
    /// whose length a script controls calls this.
    #[inline(always)]
    pub fn poll_interrupt(&mut self) -> JsResult<()> {
        if carnot_heap::stack_pointer() < self.stack_limit.load(Ordering::Relaxed) {
            self.handle_interrupt()
        } else {
            Ok(())
        }
    }

    /// Throws unless this much native stack is left, for a library that does not poll.
    #[inline]
    pub fn require_stack(&mut self, bytes: usize) -> JsResult<()> {
        let lowest = self.real_stack_limit - STACK_RESERVE;
        if carnot_heap::stack_pointer().saturating_sub(bytes) < lowest { Err(self.stack_overflow()) } else { Ok(()) }
    }

    /// The slow half of a poll. The stack counts as full unless an interrupt explains the call.
    #[cold]
    pub fn handle_interrupt(&mut self) -> JsResult<()> {
        if self.termination.is_none() {
            return Err(self.stack_overflow());
        }
        self.new_target = Value::UNDEFINED;
        self.exception = Value::EMPTY;
        Err(Throw::pending())
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        self.new_target = Value::UNDEFINED;
        // Building the error may itself poll.
        let limit = self.stack_limit.swap(self.real_stack_limit - STACK_RESERVE / 2, Ordering::Relaxed);
        let nested = limit < self.real_stack_limit;
        let throw = if nested { self.throw(Value::UNDEFINED) } else { self.raise(message::STACK_OVERFLOW, ()) };
        self.stack_limit.store(if self.termination.is_some() { usize::MAX } else { limit }, Ordering::Relaxed);
        throw
    }

    /// Makes every poll fail until the outermost [`Vm::enter`] has returned.
    pub fn request_termination(&mut self, reason: Termination) {
        self.termination.get_or_insert(reason);
        self.stack_limit.store(usize::MAX, Ordering::Relaxed);
    }

    pub fn termination(&self) -> Option<Termination> {
        self.termination
    }
}
