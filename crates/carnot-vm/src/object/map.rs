//! The storage of Map and Set.

use super::{Object, ObjectBase, object_type};
use crate::heap::{Entry, Field, Gc, Kind, Table};
use crate::{BigInt, JsResult, Value, Vm, message};

/// A Map or a Set, by its kind. A Set's entries have their key as their value.
#[repr(C)]
pub struct KeyedCollection {
    base: ObjectBase,
    table: Field<Gc<Table>>,
}

object_type!(KeyedCollection, Kind::Map | Kind::Set);

/// A place in a collection, which stays valid while entries are added and removed.
#[derive(Clone, Copy)]
pub struct MapCursor {
    pub table: Gc<Table>,
    pub index: u32,
}

impl Iterator for MapCursor {
    /// A key and its value.
    type Item = (Value, Value);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (entry, table, index) = self.table.advance(self.index)?;
        *self = MapCursor { table, index };
        Some((entry.key.get()?, entry.value.get()))
    }
}

/// A key in the one form that equal keys share, apart from strings and BigInts, with its hash.
#[inline(always)]
fn canonical(vm: &mut Vm, key: Value) -> (Value, u32) {
    let key = match key.as_cell().map(Gc::kind) {
        Some(Kind::String) => return (key, key.as_string().map_or(0, |string| string.hash_code(vm))),
        Some(Kind::BigInt) => return (key, key.downcast::<BigInt>().map_or(0, hash_bigint)),
        None if !key.is_int() => key.as_number().map_or(key, |number| Value::number(number + 0.0)),
        _ => key,
    };
    // The bits of a double that vary most are the high ones, which the multiplication would lose.
    (
        key,
        Table::hash_identity(if key.is_number() && !key.is_int() {
            Value::int((key.bits() ^ key.bits() >> 32) as i32)
        } else {
            key
        }),
    )
}

fn hash_bigint(bigint: Gc<BigInt>) -> u32 {
    use std::hash::BuildHasher;
    foldhash::fast::FixedState::default().hash_one(bigint.magnitude()) as u32
}

#[inline(always)]
fn matches(entry: &Entry, key: Value, hash: u32) -> bool {
    entry.key.get() == Some(key)
        || (entry.tag.get() == hash && entry.key.get().is_some_and(|other| has_same_contents(key, other)))
}

/// Hashing has flattened any strings.
fn has_same_contents(left: Value, right: Value) -> bool {
    match (left.as_string().zip(right.as_string()), left.downcast::<BigInt>().zip(right.downcast())) {
        (Some((left, right)), _) => left.try_units() == right.try_units(),
        (_, Some((left, right))) => left.compare(right).is_eq(),
        _ => false,
    }
}

impl KeyedCollection {
    pub const TABLE_OFFSET: usize = std::mem::offset_of!(KeyedCollection, table);

    /// # Panics
    /// Unless the kind is `Map` or `Set`.
    pub fn new(vm: &mut Vm, kind: Kind, prototype: Object) -> Gc<KeyedCollection> {
        assert!(matches!(kind, Kind::Map | Kind::Set));
        let table = Field::new(Table::new(vm, 0));
        vm.allocate_object(kind, Some(prototype), 0, |base| KeyedCollection { base, table })
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.table.get().len()
    }

    pub fn cursor(&self) -> MapCursor {
        MapCursor { table: self.table.get(), index: 0 }
    }

    #[inline]
    pub fn lookup(&self, vm: &mut Vm, key: Value) -> Option<Value> {
        let (key, hash) = canonical(vm, key);
        Some(self.table.get().find(hash, |entry| matches(entry, key, hash))?.value.get())
    }

    /// A Set ignores `value`.
    #[inline]
    pub fn insert(&self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let (key, hash) = canonical(vm, key);
        let value = if Kind::of(&self.base.header) == Kind::Set { key } else { value };
        let table = self.table.get();
        if let Some(entry) = table.find(hash, |entry| matches(entry, key, hash)) {
            entry.value.set_in(vm, table, value);
            return Ok(());
        }
        if table.is_full() {
            if table.len() >= Table::LIMIT {
                return Err(vm.raise(message::COLLECTION_TOO_LARGE, ()));
            }
            self.compact(vm);
        }
        self.table.get().append(vm, hash, key, value, hash);
        Ok(())
    }

    pub fn remove(&self, vm: &mut Vm, key: Value) -> bool {
        let (key, hash) = canonical(vm, key);
        let removed = self.table.get().remove(hash, |entry| matches(entry, key, hash));
        if self.table.get().is_mostly_gaps() {
            self.compact(vm);
        }
        removed
    }

    pub fn clear(&self, vm: &mut Vm) {
        if !self.table.get().entries().is_empty() {
            let empty = Table::new(vm, 0);
            self.replace_table(vm, empty, true);
        }
    }

    /// Fills an empty collection with the entries of another of its kind.
    pub fn copy_from(&self, vm: &mut Vm, other: Gc<KeyedCollection>) {
        let copy = other.table.get().compacted(vm, |_, entry| entry.tag.get());
        self.replace_table(vm, copy, true);
    }

    #[inline(never)]
    fn compact(&self, vm: &mut Vm) {
        let compacted = self.table.get().compacted(vm, |_, entry| entry.tag.get());
        self.replace_table(vm, compacted, false);
    }

    fn replace_table(&self, vm: &mut Vm, table: Gc<Table>, cleared: bool) {
        self.table.get().forward_to(vm, table, cleared);
        self.table.set(vm, table);
    }
}
