//! Shapes: the prototype and property layout that objects built the same way share.
//!
//! A shape is its parent plus one property, so it also serves as the record of that property. A shared
//! shape never changes, so a cache that has compared the shape id needs no other check to use an own slot.

use std::cell::Cell;
use std::mem::offset_of;

use carnot_heap::{Heap, SizeClass};

use super::{Attributes, KeyList, Object, ObjectBase, PropertyCell};
use crate::heap::{Field, Gc, Header, Kind, Table, cell_type};
use crate::{PropertyKey, Value, Vm};

/// What the header of an object holds. Primitives have ids too, so that caches treat them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// Matches no value.
    pub const NONE: Self = ShapeId(0);
    pub const STRING: Self = ShapeId(1);
    pub const SYMBOL: Self = ShapeId(2);
    pub const BIGINT: Self = ShapeId(3);
    pub const NUMBER: Self = ShapeId(4);
    pub const BOOLEAN: Self = ShapeId(5);
    pub const NULLISH: Self = ShapeId(6);
    pub const FIRST_OBJECT: Self = ShapeId(7);

    #[inline(always)]
    pub fn of(value: Value) -> Self {
        match value.as_cell() {
            Some(cell) => ShapeId(cell.header().shape.get()),
            None if value.is_number() => Self::NUMBER,
            None if value.is_nullish() => Self::NULLISH,
            None => Self::BOOLEAN,
        }
    }
}

/// Where a property's value lies: a byte offset into the object, or into its overflow storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Inline(u16),
    Overflow(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Shaped,
    /// Shaped and made by a constructor, whose first objects show how many inline slots are needed.
    Constructed,
    Dictionary,
    Watched,
}

/// What all the shapes of one tree have in common, besides the prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub kind: Kind,
    pub mode: Mode,
    /// The words before the first inline slot.
    pub(crate) fixed_words: u8,
    pub(crate) capacity: u8,
    pub(crate) extensible: bool,
}

impl Layout {
    /// The inline slots of `{}`.
    pub const DEFAULT_CAPACITY: u8 = 4;
    /// The inline slots of a constructor's first objects.
    pub(crate) const GENEROUS_CAPACITY: u8 = 30;

    pub(crate) const fn plain(capacity: u8) -> Self {
        Self::of::<ObjectBase>(Kind::Object, capacity)
    }

    /// Adds a slot where the cell would otherwise end in padding.
    pub(crate) const fn of<T>(kind: Kind, capacity: u8) -> Self {
        let fixed_words = (size_of::<T>() / 8) as u8;
        Layout {
            kind,
            mode: Mode::Shaped,
            fixed_words,
            capacity: capacity + (fixed_words + capacity) % 2,
            extensible: true,
        }
    }
}

#[repr(C)]
pub struct Shape {
    /// The shape field holds this shape's own id.
    pub(super) header: Header,
    /// The transition that was last taken from here. A hint, which may be stale.
    pub(super) last_transition: Cell<ShapeId>,
    /// For a root whose capacity is settled: the size of its objects, and where their allocator lies in the `Vm`.
    pub(super) object_size: Cell<u16>,
    pub(super) allocator: Cell<u16>,
    pub location: Location,
    pub(super) count: u16,
    pub(super) overflow_count: u16,
    pub layout: Layout,
    pub attributes: Attributes,
    pub(super) inline_count: u8,
    pub(super) transition_count: Cell<u8>,
    /// For a root: the inline slots of new objects, the most that any shape uses, and the objects still
    /// to be made before the first is cut down to the second.
    pub(super) capacity: Cell<u8>,
    pub(super) most_used: Cell<u8>,
    pub(super) trial_objects: Cell<u8>,

    pub prototype: Field<Option<Object>>,
    pub parent: Field<Option<Gc<Shape>>>,
    pub(super) root: Field<Option<Gc<Shape>>>,
    pub(super) key: Field<Option<PropertyKey>>,
    /// From keys to the shapes that added them. Shared along a chain, so it may list later properties too.
    pub(super) index: Field<Option<Gc<Table>>>,
    /// While this cell lives, the prototypes let an assignment add this shape's property.
    pub guard: Field<Option<Gc<PropertyCell>>>,
    pub(super) key_list: Field<Option<Gc<KeyList>>>,
}

cell_type!(Shape, Kind::Shape);

/// Up to this many properties, walking the parents is as quick as hashing.
const LONGEST_WALK: u16 = 8;

impl Shape {
    pub(crate) const FIRST_TRACED: usize = offset_of!(Shape, prototype);
    pub const OBJECT_SIZE_OFFSET: usize = offset_of!(Shape, object_size);
    pub const ALLOCATOR_OFFSET: usize = offset_of!(Shape, allocator);
    /// An object with more properties becomes a dictionary.
    pub(crate) const MOST_PROPERTIES: usize = 1020;

    #[inline(always)]
    pub fn id(&self) -> ShapeId {
        ShapeId(self.header.shape.get())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count.into()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn inline_count(&self) -> usize {
        self.inline_count.into()
    }

    #[inline(always)]
    pub fn overflow_count(&self) -> usize {
        self.overflow_count.into()
    }

    /// The key of the property that this shape added.
    ///
    /// # Panics
    /// For a root.
    #[inline]
    pub fn key(&self) -> PropertyKey {
        self.key.get().expect("only a root has no property")
    }
}

impl Gc<Shape> {
    #[inline(always)]
    pub fn root(self) -> Gc<Shape> {
        self.root.get().unwrap_or(self)
    }

    #[inline(always)]
    pub fn inline_capacity(self) -> usize {
        self.root().capacity.get().into()
    }

    /// The bytes that a new object of this shape takes.
    pub fn object_size(self) -> usize {
        (usize::from(self.layout.fixed_words) + self.inline_capacity()) * 8
    }

    /// Counts one more object of a constructor, and settles the capacity after the last trial.
    #[inline]
    pub(crate) fn count_construction(self) {
        match self.trial_objects.get() {
            0 => {}
            1 => self.settle_capacity(),
            left => self.trial_objects.set(left - 1),
        }
    }

    /// Ends the trial of a root. The objects made so far just have slots to spare.
    pub fn settle_capacity(self) {
        if self.trial_objects.replace(0) > 0 {
            self.capacity.set(self.most_used.get().max(1).next_multiple_of(2));
        }
        if let Some(class) = SizeClass::of(self.object_size()) {
            self.object_size.set(class.size() as u16);
            self.allocator.set((Vm::HEAP_OFFSET + Heap::allocator_offset(class)) as u16);
        }
    }

    /// This shape and its ancestors but the root: the properties, last first.
    #[inline]
    fn chain(self) -> impl Iterator<Item = Gc<Shape>> {
        std::iter::successors(Some(self), |shape| shape.parent.get()).take(self.len())
    }

    /// The properties in the order in which they were added. The iterator keeps them alive.
    pub fn properties(self) -> impl Iterator<Item = Gc<Shape>> {
        let chain: Vec<_> = self.chain().collect();
        chain.into_iter().rev().inspect(move |_| self.keep_alive())
    }

    #[inline]
    pub fn find(self, vm: &mut Vm, key: PropertyKey) -> Option<Gc<Shape>> {
        if self.count <= LONGEST_WALK {
            return self.chain().find(|property| property.key.get() == Some(key));
        }
        let index = self.index.get().unwrap_or_else(|| self.build_index(vm));
        let property = index.find_identical(key.raw())?.value.get().downcast::<Shape>()?;
        (property.count <= self.count).then_some(property)
    }

    /// Extends an ancestor's index if no other branch has, so that a growing object takes linear time.
    #[cold]
    fn build_index(self, vm: &mut Vm) -> Gc<Table> {
        let ancestor = self.chain().find_map(|shape| Some((shape.index.get()?, shape.len())));
        let (mut index, known) = match ancestor {
            Some((index, len)) if index.len() == len => (index, len),
            _ => (Table::new(vm, self.len()), 0),
        };
        let missing: Vec<_> = self.chain().take(self.len() - known).collect();
        for property in missing.into_iter().rev() {
            index.add_identical(vm, |_, grown| index = grown, property.key().raw(), property.into(), 0);
        }
        self.index.set(vm, Some(index));
        index
    }
}
