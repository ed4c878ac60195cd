//! General-purpose cells: arrays of words, arrays of bytes, growable lists, and boxes for Rust data.

use std::cell::Cell;
use std::ops::Deref;

use carnot_heap::Heap;

use super::{Field, Gc, Header, Kind, Word, cell_type};
use crate::{Value, Vm};

/// A fixed number of slots, which start as `None`. The header's shape field holds the number.
#[repr(C)]
pub struct Values {
    header: Header,
}

cell_type!(Values, Kind::Values);

impl Values {
    /// Has at least `len` slots: as many as its size class has room for.
    #[inline]
    pub fn with_room_for(vm: &mut Vm, len: usize) -> Gc<Values> {
        Self::new(vm, Heap::rounded_size(size_of::<Values>() + len * 8) / 8 - 1)
    }

    #[inline]
    pub fn new(vm: &mut Vm, len: usize) -> Gc<Values> {
        let count = u32::try_from(len).expect("callers limit their sizes");
        vm.allocate_with_tail(Values { header: Header::new(count, Kind::Values as u8, 0, 0) }, len * 8)
    }
}

impl Gc<Values> {
    #[inline(always)]
    pub fn slots<'a>(self) -> &'a [Field<Option<Value>>] {
        // SAFETY: the cell has that many words after its header, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.header.shape.get() as usize) }
    }

    /// A copy with room for at least `len` slots, which must be no fewer than now.
    pub(crate) fn grown(self, vm: &mut Vm, len: usize) -> Gc<Values> {
        let grown = Values::with_room_for(vm, len);
        grown.slots().iter().zip(self.slots()).for_each(|(to, from)| to.set_unbarriered(from.get()));
        grown
    }
}

/// Zeroed bytes that the collector does not read, aligned to eight.
#[repr(C)]
pub struct Bytes {
    header: Header,
}

impl Bytes {
    pub fn new(vm: &mut Vm, len: usize) -> Gc<Bytes> {
        vm.allocate_with_tail(Bytes { header: Kind::Bytes.header() }, len)
    }
}

/// A growable list that the collector sees: the replacement for `Vec` wherever items are values or cells.
#[repr(C)]
pub struct List<T = Value> {
    header: Header,
    storage: Field<Gc<Values>>,
    item: std::marker::PhantomData<T>,
}

// Any word can be read as a value, but not every value as a `T`: only lists of values are stored as values.
cell_type!(List<Value>, Kind::List);

impl<T: Word> List<T> {
    pub fn new(vm: &mut Vm) -> Gc<Self> {
        Self::with_capacity(vm, 3)
    }

    pub fn with_capacity(vm: &mut Vm, capacity: usize) -> Gc<Self> {
        let storage = Field::new(Values::with_room_for(vm, capacity));
        vm.allocate(List { header: Kind::List.header(), storage, item: std::marker::PhantomData })
    }

    pub fn from_slice(vm: &mut Vm, items: &[T]) -> Gc<Self> {
        let list = Self::with_capacity(vm, items.len());
        items.iter().for_each(|&item| list.push(vm, item));
        list
    }

    #[inline]
    fn length(&self) -> &Cell<u32> {
        &self.header.shape
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length().get() as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn fields(&self) -> &[Field<T>] {
        // SAFETY: the first `len` slots hold words of `T`.
        unsafe { std::slice::from_raw_parts(self.storage.get().tail(), self.len()) }
    }

    /// # Panics
    /// If `index` is out of bounds, as `set` does.
    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.fields()[index].get()
    }

    #[inline]
    pub fn set(&self, vm: &mut Vm, index: usize, item: T) {
        self.fields()[index].set_in(vm, self.storage.get(), item);
    }

    #[inline]
    pub fn push(&self, vm: &mut Vm, item: T) {
        let index = self.len();
        if index == self.storage.get().slots().len() {
            let grown = self.storage.get().grown(vm, index * 2 + 1);
            self.storage.set(vm, grown);
        }
        self.length().set(index as u32 + 1);
        self.set(vm, index, item);
    }

    pub fn pop(&self) -> Option<T> {
        let item = self.fields().last()?.get();
        self.truncate(self.len() - 1);
        Some(item)
    }

    pub fn truncate(&self, len: usize) {
        for slot in self.storage.get().slots()[..self.len()].iter().skip(len) {
            slot.take();
        }
        self.length().set(self.len().min(len) as u32);
    }
}

impl<T: Word> Gc<List<T>> {
    /// Also yields what is pushed while it runs.
    pub fn iter(self) -> impl Iterator<Item = T> {
        (0..).map_while(move |index| self.fields().get(index).map(Field::get))
    }
}

impl List<Value> {
    /// The items, to pass as arguments. The list must not change while the slice is in use.
    #[inline]
    pub fn as_slice(&self) -> &[Value] {
        // SAFETY: a field of `Value` has its layout.
        unsafe { std::slice::from_raw_parts(self.fields().as_ptr().cast(), self.len()) }
    }
}

/// Rust data that is dropped when the cell dies. It must hold no [`Gc`] or [`Value`].
///
/// A borrow of memory that `T` owns elsewhere does not keep the cell alive: call [`Gc::keep_alive`]
/// after its last use if anything is allocated in between.
#[repr(C)]
pub struct Boxed<T> {
    /// The shape field holds the bytes that are charged for `T`.
    header: Header,
    value: T,
}

impl<T: Send + 'static> Boxed<T> {
    /// `outside_bytes` estimates the memory that `value` owns.
    pub fn new(vm: &mut Vm, value: T, outside_bytes: usize) -> Gc<Self> {
        const { assert!(align_of::<T>() <= 16) };
        let header = Header::new(u32::try_from(outside_bytes).unwrap_or(u32::MAX), Kind::Boxed as u8, 0, 0);
        let boxed = vm.allocate(Boxed { header, value });
        vm.drop_when_dead(boxed);
        boxed
    }
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Gc<T> {
    /// Keeps the cell alive up to this point.
    #[inline(always)]
    pub fn keep_alive(self) {
        std::hint::black_box(self);
    }
}
