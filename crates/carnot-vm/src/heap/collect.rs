//! A collection from start to end: roots, marking, and the tables that hold cells weakly.

use carnot_heap::CellPointer;

use super::Tracer;
use super::{Collection, Gc, WeakLists};
use crate::Vm;

impl Vm {
    #[inline(never)]
    pub fn collect(&mut self, collection: Collection) {
        if !self.postpones(collection) {
            self.observe_collection(collection, |vm| vm.mark_and_clear(collection));
        }
    }

    #[inline(never)]
    fn mark_and_clear(&mut self, collection: Collection) {
        let (ambiguous, root_bytes) = self.scan_stacks();
        let (cells, slots) = self.heap.begin_collection(collection);
        // A remembered slot may lie in storage that has been given up since, so its word is ambiguous too.
        // SAFETY: no memory was freed after these slots were written.
        let stored = slots.iter().filter_map(|&slot| self.heap.find_cell(unsafe { read_word(slot) }));
        let ambiguous: Vec<_> = ambiguous.into_iter().chain(stored).collect();

        let mut weak = (collection == Collection::Full).then(WeakLists::default);
        let lent = weak.as_mut().map(|weak| self.lend_held_roots(weak));
        let mut tracer = Tracer { vm: self, weak };
        // SAFETY: `find_cell` returns live cells only, and remembered cells are old.
        let cell_of = |cell: CellPointer| unsafe { Gc::<super::AnyCell>::from_address(cell.addr().get()) };
        ambiguous.into_iter().for_each(|cell| tracer.mark(cell_of(cell)));
        cells.into_iter().for_each(|cell| tracer.retrace(cell_of(cell)));
        tracer.mark_roots();
        tracer.drain();

        if let Some(weak) = tracer.weak {
            self.restore_held_roots(lent.unwrap_or_default());
            self.clear_weak_references(weak);
            self.forget_dead_shapes();
            self.megamorphic.clear();
            self.forget_dead_watchers();
        }
        self.forget_dead_atoms(collection);
        self.forget_dead_views(collection);
        // SAFETY: every root was marked, and every weak reference to an unmarked cell was cleared.
        unsafe { self.heap.finish_collection(collection, root_bytes) };
    }

    /// The cells that the stacks and registers may point to, and the bytes that were read.
    fn scan_stacks(&self) -> (Vec<CellPointer>, usize) {
        let mut found = Vec::new();
        let visit = |word: usize| {
            found.extend(self.heap.find_cell(word));
            // A loop over a slice may keep only the address of its end.
            if word.is_multiple_of(carnot_heap::GRANULE) {
                found.extend(self.heap.find_cell(word.wrapping_sub(1)).filter(|&cell| may_be_sliced(cell)));
            }
        };
        // SAFETY: `stack_base` lies in the frame of the outermost entry, which is still running.
        let native_bytes = unsafe { carnot_heap::visit_native_stack(self.stack_base, visit) };
        let used = self.stack.used();
        // SAFETY: the used part of the JavaScript stack is mapped.
        let words = used.clone().step_by(size_of::<usize>()).map(|slot| unsafe { read_word(slot) });
        found.extend(words.filter_map(|word| self.heap.find_cell(word)));
        (found, native_bytes + used.len())
    }
}

fn may_be_sliced(cell: CellPointer) -> bool {
    use super::Kind;
    // SAFETY: the cell is live.
    matches!(Kind::of(unsafe { cell.as_ref() }), Kind::Bytes | Kind::Values | Kind::String | Kind::BigInt | Kind::Array)
}

/// # Safety
/// The address must be mapped and aligned.
unsafe fn read_word(address: usize) -> usize {
    // SAFETY: upheld by the caller.
    unsafe { std::ptr::with_exposed_provenance::<usize>(address).read() }
}

impl Tracer<'_> {
    fn mark_roots(&mut self) {
        let promoted = std::mem::take(&mut self.vm.promoted);
        if self.weak.is_none() {
            promoted.into_iter().for_each(|cell| self.mark(cell));
        }
        let mut roots = Vec::new();
        self.vm.list_roots(&mut roots, self.weak.is_some());
        roots.into_iter().for_each(|root| self.mark(root));
    }
}
