//! The cells that compiled code allocates itself.

use carnot_vm::*;

use crate::convention::header_word;

/// Where the inline slots of a plain object start.
pub const FIRST_SLOT: usize = size_of::<ObjectBase>();
/// A larger scope is left to Rust, which fills it with a loop.
const MOST_SCOPE_SLOTS: u32 = 24;

#[derive(Clone, Copy)]
pub struct CellLayout {
    pub header: u64,
    pub size: usize,
}

/// The caller keeps the shape alive.
pub fn object(shape: Gc<Shape>) -> CellLayout {
    CellLayout { header: header_word(shape.id().0, Kind::Object, 0, 0), size: shape.object_size() }
}

/// An array whose elements lie in its own cell, with the word that holds its length and capacity.
pub fn array(vm: &mut Vm, realm: Gc<Realm>, length: usize, kind: u8) -> (CellLayout, u64) {
    const { assert!(Array::CAPACITY_OFFSET == Array::LENGTH_OFFSET + 4) };
    let shape = vm.in_realm(realm, |vm| vm.realm_shape(RealmShape::Array));
    let capacity = if length == 0 { Array::EMPTY_CAPACITY } else { length.next_multiple_of(2) };
    let layout =
        CellLayout { header: header_word(shape.id().0, Kind::Array, 0, kind), size: size_of::<Array>() + capacity * 8 };
    (layout, length as u64 | (capacity as u64) << 32)
}

/// `None` while the record still counts its closures.
pub fn closure(record: Gc<Record>) -> Option<CellLayout> {
    let (shape, (flags, detail)) = (record.closure_shape.get()?, Closure::header_bytes(record.info().kind));
    let size = if detail == Closure::HAS_PROTOTYPE { size_of::<Constructor>() } else { size_of::<Closure>() };
    record
        .has_many_closures()
        .then_some(CellLayout { header: header_word(shape.id().0, Kind::Closure, flags, detail), size })
}

pub fn scope(record: Gc<ScopeRecord>) -> Option<CellLayout> {
    let slots = record.layout.slot_count;
    (slots <= MOST_SCOPE_SLOTS).then_some(CellLayout {
        header: header_word(slots, Kind::Scope, 0, 0),
        size: size_of::<Scope>() + slots as usize * 8,
    })
}

pub fn initial_slots(record: Gc<ScopeRecord>) -> impl Iterator<Item = Value> {
    let layout = record.layout;
    (0..layout.slot_count).map(move |slot| if slot < layout.variable_count { Value::UNDEFINED } else { Value::EMPTY })
}
