//! Cells: pointers to them, their fields, and the general-purpose kinds.
//!
//! A [`Gc`] or [`Value`] in a local variable is a root, because the collector scans the native stack. One
//! in a `Vec`, `Box` or `HashMap` is not: use a [`List`]. No `&mut` to a cell is ever formed.

mod allocate;
mod collect;
mod field;
mod kind;
mod safe_points;
mod storage;
mod table;
mod trace;
mod weak;

use std::ops::Deref;
use std::ptr::NonNull;

pub use carnot_heap::{Collection, Header};
pub(crate) use field::is_young_cell;
pub use field::{Field, Word};
pub(crate) use kind::cell_type;
pub use kind::{CellType, Kind};
pub(crate) use safe_points::SafePoints;
pub use storage::{Boxed, Bytes, List, Values};
pub use table::{Entry, Table};
pub(crate) use trace::Tracer;
pub(crate) use weak::WeakLists;
pub use weak::{WeakCell, WeakTable};

/// A pointer to a live cell. Cells never move, so `==` and hashing go by address.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

/// A cell of any kind.
#[repr(C)]
pub struct AnyCell(Header);

impl<T> Gc<T> {
    /// # Safety
    /// A live cell with the layout of `T` must start at `address`.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: no cell lies at zero.
        Gc(unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(address)) })
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn header<'a>(self) -> &'a Header {
        // SAFETY: every cell starts with a header, and the reference is itself a root.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::of(self.header())
    }

    #[inline(always)]
    pub fn downcast<U: CellType>(self) -> Option<Gc<U>> {
        U::matches(self.erase()).then_some(Gc(self.0.cast()))
    }

    #[inline(always)]
    pub fn erase(self) -> Gc<AnyCell> {
        Gc(self.0.cast())
    }

    /// # Safety
    /// The cell must have the layout of `U`.
    #[inline(always)]
    pub unsafe fn cast<U>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    #[inline(always)]
    pub fn has_flag(self, flag: u8) -> bool {
        self.header().flags.get() & flag != 0
    }

    #[inline(always)]
    pub(crate) fn set_flag(self, flag: u8) {
        self.header().flags.set(self.header().flags.get() | flag);
    }

    #[inline(always)]
    pub(crate) fn clear_flag(self, flag: u8) {
        self.header().flags.set(self.header().flags.get() & !flag);
    }

    /// The address `offset` bytes into the cell, as a pointer to `U`.
    #[inline(always)]
    pub(crate) fn at<U>(self, offset: usize) -> *mut U {
        self.0.as_ptr().wrapping_byte_add(offset).cast()
    }

    /// The memory that follows the fixed fields.
    #[inline(always)]
    pub(crate) fn tail<U>(self) -> *mut U {
        self.at(size_of::<T>())
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the cell is live, and changes only through `Cell`s.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> std::hash::Hash for Gc<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> std::fmt::Debug for Gc<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}@{:x}", self.kind(), self.address())
    }
}
