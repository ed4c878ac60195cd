//! Tracing: which words of each kind of cell point to other cells.
//!
//! Marking ignores every word that is no address in the heap: numbers, constants, zero, and pointers to
//! Rust's memory or to code. So most cells are traced word by word, and a kind is special only if it has
//! raw integers, interior pointers, shape ids or weak references.

use super::{AnyCell, Gc, Kind, Table, WeakCell, WeakLists, Word};
use crate::cache::{Feedback, Handlers};
use crate::object::{ArrayBuffer, Shape, ShapeId, View};
use crate::string::StringCell;
use crate::{Array, Object, PropertyCell, Value, Vm};

pub(crate) struct Tracer<'a> {
    pub vm: &'a mut Vm,
    /// Present in a full collection.
    pub weak: Option<WeakLists>,
}

/// Where addresses have 32 bits, the low half of a number must not pass for one.
#[inline(always)]
fn address_in(word: u64) -> usize {
    usize::try_from(word).unwrap_or(0)
}

impl Tracer<'_> {
    #[inline(always)]
    pub fn mark(&mut self, word: impl Word) {
        // SAFETY: a `Word` that is an address is that of a live cell.
        unsafe { self.vm.heap.mark(address_in(word.to_word())) }
    }

    /// Marks the cell around `address`, if there is one.
    #[inline]
    pub fn mark_interior(&mut self, address: usize) {
        if let Some(cell) = self.vm.heap.find_cell_unchecked(address) {
            // SAFETY: callers pass pointers that their live owner keeps into a live cell.
            unsafe { self.vm.heap.mark(cell.addr().get()) }
        }
    }

    /// Shapes die only in full collections.
    #[inline(always)]
    pub fn mark_shape(&mut self, id: ShapeId) {
        if self.weak.is_some() {
            self.mark(self.vm.shapes.try_get(id));
        }
    }

    /// Marks the words of `cell` from byte `start` on.
    #[inline(always)]
    fn mark_words(&mut self, cell: Gc<AnyCell>, start: usize) {
        let size = self.vm.heap.size_of(cell.header().into());
        self.mark_range(cell.at(start), (size - start) / 8);
    }

    #[inline(always)]
    fn mark_range(&mut self, first: *const u64, count: usize) {
        for index in 0..count {
            // SAFETY: callers pass words of a live cell, each of which is a cell's address or none in the heap.
            unsafe { self.vm.heap.mark(address_in(first.add(index).read())) }
        }
    }

    pub fn drain(&mut self) {
        while let Some(cell) = self.vm.heap.next_marked() {
            // SAFETY: only live cells are marked.
            let cell = unsafe { Gc::from_address(cell.addr().get()) };
            self.trace(cell);
            if let Some(weak) = &mut self.weak
                && !weak.waiting.is_empty()
                && let Some(values) = weak.waiting.remove(&cell)
            {
                values.into_iter().for_each(|value| self.mark(value));
            }
        }
    }

    /// Traces an old cell that was stored into.
    pub fn retrace(&mut self, cell: Gc<AnyCell>) {
        self.trace(cell);
        // The barrier of an element store tests the array, though the elements may lie in another cell.
        if let Some(array) = cell.downcast().and_then(Object::own_array) {
            self.mark_range(array.elements.get().cast(), array.dense().len());
        }
    }

    #[inline(always)]
    fn trace(&mut self, cell: Gc<AnyCell>) {
        // SAFETY: each arm casts to the layout of the kinds that it matches.
        unsafe {
            match cell.kind() {
                Kind::Bytes | Kind::Boxed | Kind::BigInt => {}
                Kind::Values | Kind::List | Kind::Symbol | Kind::Accessor | Kind::Scope | Kind::Record => {
                    self.mark_words(cell, 8)
                }
                Kind::Unit | Kind::Realm | Kind::Code => self.mark_words(cell, 8),
                Kind::ScopeRecord => {}
                Kind::String => cell.cast::<StringCell>().trace(self),
                Kind::Table => self.trace_table(cell.cast()),
                Kind::WeakTable => self.trace_weak_table(cell.cast()),
                Kind::WeakCell => self.trace_weak_cell(cell.cast()),
                Kind::Shape => self.mark_words(cell, Shape::FIRST_TRACED),
                Kind::PropertyCell => cell.cast::<PropertyCell>().trace(self),
                Kind::Handlers => cell.cast::<Handlers>().trace(self),
                Kind::Feedback => cell.cast::<Feedback>().trace(self),

                Kind::KeyList => {
                    self.mark_shape(ShapeId(cell.header().shape.get()));
                    self.mark_words(cell, 8);
                }
                Kind::Array | Kind::Arguments => {
                    let array = cell.cast::<Array>();
                    self.trace_object(cell, size_of::<Array>());
                    if array.capacity.get() > 0 {
                        self.mark_interior(array.elements.get().addr());
                    }
                }
                Kind::ArrayBuffer => self.trace_object(cell, ArrayBuffer::FIRST_TRACED),
                kind if kind == Kind::DataView || kind.is_typed_array() => self.trace_object(cell, View::FIRST_TRACED),
                _ => self.trace_object(cell, 16),
            }
        }
    }

    /// Every object starts with its shape and its storage; raw fields come next, up to `first_traced`.
    #[inline(always)]
    fn trace_object(&mut self, object: Gc<AnyCell>, first_traced: usize) {
        self.mark_shape(ShapeId(object.header().shape.get()));
        self.mark_range(object.at(8), 1);
        self.mark_words(object, first_traced);
    }

    fn trace_table(&mut self, table: Gc<Table>) {
        self.mark(table.link.get());
        self.mark(table.inherited.get());
        self.mark(table.realm.get());
        for entry in table.entries() {
            self.mark(entry.key.get());
            self.mark(entry.value.get());
        }
    }

    fn trace_weak_table(&mut self, table: Gc<Table>) {
        let Some(weak) = &mut self.weak else { return self.trace_table(table) };
        weak.tables.push(table);
        for (key, entry) in table.iter() {
            let value: Value = entry.value.get();
            match (key.as_cell().filter(|&key| !self.vm.is_marked(key)), &mut self.weak) {
                (Some(key), Some(weak)) if value.as_cell().is_some() => {
                    weak.waiting.entry(key).or_default().push(value)
                }
                _ => self.mark(value),
            }
        }
    }

    fn trace_weak_cell(&mut self, cell: Gc<WeakCell>) {
        self.mark(cell.holdings.get());
        match &mut self.weak {
            Some(weak) => weak.cells.push(cell),
            None => self.mark(cell.target.get()),
        }
    }
}
