//! The eight bytes that start every cell.

use std::cell::Cell;
use std::ptr::NonNull;

pub type CellPointer = NonNull<Header>;

/// Only `age` belongs to the collector; the VM gives the other fields their meaning.
#[derive(Debug)]
#[repr(C, align(8))]
pub struct Header {
    pub shape: Cell<u32>,
    pub kind: Cell<u8>,
    pub flags: Cell<u8>,
    pub detail: Cell<u8>,
    pub(crate) age: Cell<Age>,
}

const _: () = assert!(size_of::<Header>() == 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Age {
    /// Allocated since the last collection.
    Young = 0,
    /// Points to no young cell that the collector has not been told of. Stores must take the barrier.
    Old = 1,
    /// Old, and queued to be traced again by the next collection.
    Remembered = 2,
}

impl Header {
    pub const AGE_OFFSET: usize = std::mem::offset_of!(Header, age);

    #[inline]
    pub const fn new(shape: u32, kind: u8, flags: u8, detail: u8) -> Self {
        Header {
            shape: Cell::new(shape),
            kind: Cell::new(kind),
            flags: Cell::new(flags),
            detail: Cell::new(detail),
            age: Cell::new(Age::Young),
        }
    }

    #[inline]
    pub fn age(&self) -> Age {
        self.age.get()
    }
}
