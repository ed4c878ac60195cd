//! The one word that running code polls: the native stack limit, which also delivers interrupts.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{JsResult, Throw, Value, Vm, message};

/// The stack that must be left for building an error, for a collection, and for code that does not poll.
const STACK_RESERVE: usize = 64 << 10;

/// Why a script is stopped in a way that it cannot catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    OutOfMemory,
    OutOfTime,
    /// The host asked for it.
    Requested,
}

/// Stops an engine's script from any thread.
#[derive(Default)]
pub struct Interrupter {
    target: Mutex<Target>,
    /// Set along with the limit, for code that cannot see the engine.
    flag: Arc<AtomicBool>,
}

#[derive(Default)]
struct Target {
    /// The address of the engine's stack limit, or zero once the engine is gone.
    limit: usize,
    reason: Option<Termination>,
    hooks: Vec<Box<dyn Fn() + Send>>,
}

impl Interrupter {
    fn target(&self) -> MutexGuard<'_, Target> {
        self.target.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes every poll fail, until the engine is next entered from outside.
    pub fn interrupt(&self, reason: Termination) {
        let mut target = self.target();
        target.reason.get_or_insert(reason);
        self.flag.store(true, Ordering::SeqCst);
        if target.limit != 0 {
            // SAFETY: an engine never moves, and clears this address under the lock before it is freed.
            unsafe { &*std::ptr::with_exposed_provenance::<AtomicUsize>(target.limit) }
                .store(usize::MAX, Ordering::SeqCst);
        }
        target.hooks.iter().for_each(|hook| hook());
    }

    /// Calls `hook` at each interrupt, once polls fail, to stop code that does not poll. It runs under a lock.
    pub fn on_interrupt(&self, hook: impl Fn() + Send + 'static) {
        self.target().hooks.push(Box::new(hook));
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.flag.clone()
    }

    fn is_raised(&self) -> bool {
        self.flag.load(Ordering::SeqCst)
    }

    pub(crate) fn aim(&self, limit: Option<&AtomicUsize>) {
        self.target().limit = limit.map_or(0, |limit| std::ptr::from_ref(limit).expose_provenance());
    }
}

impl Vm {
    #[inline]
    pub(crate) fn set_stack_limit(&mut self, lowest_address: usize) {
        self.real_stack_limit = lowest_address + STACK_RESERVE;
        self.stack_limit.store(self.real_stack_limit, Ordering::Relaxed);
        if self.interrupter.is_raised() {
            self.forget_interrupt();
        }
    }

    #[cold]
    fn forget_interrupt(&mut self) {
        let mut target = self.interrupter.target();
        target.reason = None;
        self.interrupter.flag.store(false, Ordering::SeqCst);
        self.stack_limit.store(self.real_stack_limit, Ordering::SeqCst);
    }

    pub fn interrupter(&self) -> &Arc<Interrupter> {
        &self.interrupter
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
            Err(self.interrupted())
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
    pub fn interrupted(&mut self) -> Throw {
        if !self.interrupter.is_raised() {
            return self.stack_overflow();
        }
        self.new_target = Value::UNDEFINED;
        self.exception = Value::EMPTY;
        Throw::pending()
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        self.new_target = Value::UNDEFINED;
        // Building the error may itself poll.
        let limit = self.stack_limit.swap(self.real_stack_limit - STACK_RESERVE / 2, Ordering::SeqCst);
        let nested = limit < self.real_stack_limit;
        let throw = if nested { self.throw(Value::UNDEFINED) } else { self.raise(message::STACK_OVERFLOW, ()) };
        self.stack_limit.store(limit, Ordering::SeqCst);
        if self.interrupter.is_raised() {
            self.stack_limit.store(usize::MAX, Ordering::SeqCst);
        }
        throw
    }

    /// Stops the script at once.
    #[cold]
    pub fn terminate(&mut self, reason: Termination) -> Throw {
        self.interrupter.interrupt(reason);
        self.interrupted()
    }

    pub fn termination(&self) -> Option<Termination> {
        self.interrupter.is_raised().then(|| self.interrupter.target().reason)?
    }
}
