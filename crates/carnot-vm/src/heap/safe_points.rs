//! Collecting where the locals of Rust functions cannot be seen, as in WebAssembly.
//!
//! There a collection waits until no such function holds a cell: for the next entry from the host, or for a
//! loop or call in a script that the host itself is running. On other platforms none of this is compiled.

use carnot_heap::SEES_ALL_ROOTS;

use super::Collection;
use crate::{Termination, Vm};

#[derive(Default)]
pub(crate) struct SafePoints {
    postponed: Option<Collection>,
    is_reached: bool,
    /// The Rust functions outside the outermost activation hold no cell that is not rooted.
    host_holds_nothing: bool,
    /// The host has entered the engine from within the outermost entry, whose functions may hold cells.
    was_reentered: bool,
}

impl Vm {
    /// Whether `collection` has to wait. A script that meanwhile fills the heap once more is stopped.
    #[inline(always)]
    pub(super) fn postpones(&mut self, collection: Collection) -> bool {
        if SEES_ALL_ROOTS || self.safe_points.is_reached {
            return false;
        }
        if self.safe_points.postponed != Some(Collection::Full) {
            self.safe_points.postponed = Some(collection);
        }
        if self.heap.allocated() > self.heap.limit() {
            self.interrupter.interrupt(Termination::OutOfMemory);
        }
        true
    }

    /// Runs a script for a caller that needs no cell afterwards, unless a function that is running called it.
    #[inline(always)]
    pub(crate) fn with_safe_points<R>(&mut self, run: impl FnOnce(&mut Vm) -> R) -> R {
        if SEES_ALL_ROOTS || self.safe_points.was_reentered || !self.stack.used().is_empty() {
            return run(self);
        }
        self.safe_points.host_holds_nothing = true;
        let result = run(self);
        self.safe_points.host_holds_nothing = false;
        result
    }

    /// For the interpreter, when all that it needs lies in its frames.
    #[inline(always)]
    pub(crate) fn pass_safe_point(&mut self) {
        let SafePoints { postponed, host_holds_nothing, .. } = self.safe_points;
        // One exit is that of the running activation, and the other the empty one from before it.
        if !SEES_ALL_ROOTS && postponed.is_some() && host_holds_nothing && self.exits().nth(2).is_none() {
            self.collect_if_postponed();
        }
    }

    #[inline(always)]
    pub(crate) fn pass_outermost_entry(&mut self) {
        if !SEES_ALL_ROOTS {
            self.safe_points.was_reentered = false;
            self.collect_if_postponed();
        }
    }

    /// The host calls this whenever it enters an engine that it has entered already.
    #[inline(always)]
    pub fn note_reentry(&mut self) {
        if !SEES_ALL_ROOTS {
            self.safe_points.was_reentered = true;
        }
    }

    /// No Rust function may hold a cell that is not rooted.
    #[inline(always)]
    fn collect_if_postponed(&mut self) {
        if !SEES_ALL_ROOTS && let Some(collection) = self.safe_points.postponed.take() {
            self.safe_points.is_reached = true;
            self.collect(collection);
            self.safe_points.is_reached = false;
            if collection == Collection::Full && self.heap.retained() > self.heap.limit() {
                self.interrupter.interrupt(Termination::OutOfMemory);
            }
        }
    }
}
