//! The hash table behind dictionaries, Map, Set and WeakMap. It keeps the order of insertion.
//!
//! Entries lie in order and are chained from buckets. Removal leaves a gap until the table is replaced by
//! a compacted one; a cursor into the old table can then follow, because the old one keeps its gaps.

use std::cell::Cell;

use super::{Field, Gc, Header, Kind, cell_type};
use crate::{Value, Vm};

#[repr(C)]
pub struct Table {
    /// The shape field holds the capacity, a power of two.
    header: Header,
    /// In a dictionary, the object's elements. In a replaced Map or Set table, the successor.
    pub(crate) link: Field<Option<Value>>,
    /// In the dictionary of a watched object, the cells of the keys that it inherits or lacks.
    pub(crate) inherited: Field<Option<Gc<Table>>>,
    /// In the dictionary of a built-in object, the realm of its lazy properties.
    pub(crate) realm: Field<Option<Gc<crate::Realm>>>,
    used: Cell<u32>,
    live: Cell<u32>,
}

cell_type!(Table, Kind::Table);

#[repr(C)]
pub struct Entry {
    /// `None` in a gap.
    pub key: Field<Option<Value>>,
    pub value: Field<Value>,
    /// The owner's to use: attributes in a dictionary, the hash in a Map.
    pub tag: Cell<u32>,
    /// One more than the index of the next entry in the bucket.
    next: Cell<u32>,
}

/// Set on a table whose successor starts empty, so that cursors restart.
const CLEARED: u8 = 1;

impl Table {
    pub const LIVE_OFFSET: usize = std::mem::offset_of!(Table, live);
    pub const USED_OFFSET: usize = std::mem::offset_of!(Table, used);
    pub const NEXT_OFFSET: usize = std::mem::offset_of!(Entry, next);
    /// The most entries that a table can hold.
    pub const LIMIT: usize = 1 << 24;

    pub fn new(vm: &mut Vm, capacity: usize) -> Gc<Table> {
        let capacity = capacity.max(4).next_power_of_two();
        let header = Header::new(capacity as u32, Kind::Table as u8, 0, 0);
        let table = Table {
            header,
            link: Field::default(),
            inherited: Field::default(),
            realm: Field::default(),
            used: Cell::new(0),
            live: Cell::new(0),
        };
        vm.allocate_with_tail(table, capacity * (size_of::<Entry>() + size_of::<u32>()))
    }

    /// The hash of a key that is compared by identity.
    #[inline(always)]
    pub fn hash_identity(key: Value) -> u32 {
        (key.bits().wrapping_mul(Self::HASH_MULTIPLIER) >> 32) as u32
    }

    pub const HASH_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

    #[inline]
    pub fn len(&self) -> usize {
        self.live.get() as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        self.header.shape.get() as usize
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.used.get() as usize == self.capacity()
    }

    /// Whether so much was removed that a compacted table would be far smaller.
    #[inline]
    pub fn is_mostly_gaps(&self) -> bool {
        self.used.get() > 32 && self.live.get() < self.used.get() / 4
    }
}

impl Gc<Table> {
    /// The entries in order, gaps included.
    #[inline(always)]
    pub fn entries<'a>(self) -> &'a [Entry] {
        // SAFETY: that many entries are initialized, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.used.get() as usize) }
    }

    /// The keys with their entries, in order.
    pub fn iter<'a>(self) -> impl Iterator<Item = (Value, &'a Entry)> {
        self.entries().iter().filter_map(|entry| Some((entry.key.get()?, entry)))
    }

    #[inline(always)]
    fn bucket<'a>(self, hash: u32) -> &'a Cell<u32> {
        // SAFETY: `capacity` buckets follow `capacity` entries.
        unsafe {
            &*self.tail::<Entry>().add(self.capacity()).cast::<Cell<u32>>().add(hash as usize & (self.capacity() - 1))
        }
    }

    /// The link that leads to the entry that `matches` accepts, and that entry.
    #[inline(always)]
    fn search<'a>(self, hash: u32, mut matches: impl FnMut(&Entry) -> bool) -> Option<(&'a Cell<u32>, &'a Entry)> {
        let mut link = self.bucket(hash);
        loop {
            // SAFETY: a link is zero, or one more than the index of an initialized entry.
            let entry = unsafe { &*self.tail::<Entry>().add(link.get().checked_sub(1)? as usize) };
            if matches(entry) {
                return Some((link, entry));
            }
            link = &entry.next;
        }
    }

    #[inline(always)]
    pub fn find<'a>(self, hash: u32, matches: impl FnMut(&Entry) -> bool) -> Option<&'a Entry> {
        Some(self.search(hash, matches)?.1)
    }

    #[inline(always)]
    pub fn find_identical<'a>(self, key: Value) -> Option<&'a Entry> {
        self.find(Table::hash_identity(key), |entry| entry.key.get() == Some(key))
    }

    /// Adds an entry for a key that is absent.
    ///
    /// # Panics
    /// If the table is full.
    #[inline]
    pub fn append<'a>(self, vm: &mut Vm, hash: u32, key: Value, value: Value, tag: u32) -> &'a Entry {
        let entry = self.link_next(hash, tag);
        entry.key.set_in(vm, self, Some(key));
        entry.value.set_in(vm, self, value);
        entry
    }

    #[inline(always)]
    fn link_next<'a>(self, hash: u32, tag: u32) -> &'a Entry {
        assert!(!self.is_full());
        let index = self.used.get();
        self.used.set(index + 1);
        self.live.set(self.live.get() + 1);
        let entry = &self.entries()[index as usize];
        entry.tag.set(tag);
        entry.next.set(self.bucket(hash).replace(index + 1));
        entry
    }

    /// Returns whether there was such an entry.
    pub fn remove(self, hash: u32, matches: impl FnMut(&Entry) -> bool) -> bool {
        let Some((link, entry)) = self.search(hash, matches) else { return false };
        link.set(entry.next.get());
        entry.key.take();
        entry.value.set_unbarriered(Value::UNDEFINED);
        self.live.set(self.live.get() - 1);
        true
    }

    pub fn remove_identical(self, key: Value) -> bool {
        self.remove(Table::hash_identity(key), |entry| entry.key.get() == Some(key))
    }

    /// A copy without gaps that has room to spare.
    pub fn compacted(self, vm: &mut Vm, hash_of: impl Fn(Value, &Entry) -> u32) -> Gc<Table> {
        let copy = Table::new(vm, self.len() + self.len() / 2 + 1);
        copy.header.kind.set(self.header.kind.get());
        copy.link.set_unbarriered(self.link.get());
        copy.realm.set_unbarriered(self.realm.get());
        copy.inherited.set_unbarriered(self.inherited.get());
        for (key, entry) in self.iter() {
            let copied = copy.link_next(hash_of(key, entry), entry.tag.get());
            copied.key.set_unbarriered(Some(key));
            copied.value.set_unbarriered(entry.value.get());
        }
        copy
    }

    /// Adds an absent key to the table in `owner`, whose keys are compared by identity, and grows it if need be.
    pub fn add_identical<'a>(
        self,
        vm: &mut Vm,
        owner: impl FnOnce(&mut Vm, Self),
        key: Value,
        value: Value,
        tag: u32,
    ) -> &'a Entry {
        let mut table = self;
        if table.is_full() {
            table = table.compacted(vm, |key, _| Table::hash_identity(key));
            owner(vm, table);
        }
        table.append(vm, Table::hash_identity(key), key, value, tag)
    }

    /// Sends cursors on to `successor`: a compacted copy, or if `cleared` an empty table.
    pub fn forward_to(self, vm: &mut Vm, successor: Gc<Table>, cleared: bool) {
        self.link.set(vm, Some(successor.into()));
        self.set_flag(if cleared { CLEARED } else { 0 });
    }

    /// The first entry at or after a cursor, in this table or its successors, and the cursor that follows it.
    #[inline]
    pub fn advance<'a>(mut self, mut index: u32) -> Option<(&'a Entry, Gc<Table>, u32)> {
        while let Some(successor) = self.link.get().and_then(Value::downcast) {
            let passed = if self.has_flag(CLEARED) { &[] } else { &self.entries()[..index as usize] };
            index = passed.iter().filter(|entry| entry.key.get().is_some()).count() as u32;
            self = successor;
        }
        let rest = &self.entries()[index as usize..];
        let skipped = rest.iter().position(|entry| entry.key.get().is_some())?;
        Some((&rest[skipped], self, index + skipped as u32 + 1))
    }
}
