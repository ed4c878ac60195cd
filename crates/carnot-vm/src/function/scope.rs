//! Scopes: the variables that closures capture.

use std::cell::Cell;

use carnot_bytecode::ScopeLayout;

use crate::heap::cell_type;
use crate::*;

/// The slots follow; the header's shape field holds their number.
#[repr(C)]
pub struct Scope {
    header: Header,
    /// A scope, or `undefined`.
    pub parent: Field<Value>,
    pub record: Field<Gc<ScopeRecord>>,
}

cell_type!(Scope, Kind::Scope);

/// What the scopes of one block share. A byte for each slot follows, which counts its assignments up to two.
///
/// Until then no such scope has had a value in that slot overwritten, so optimized code can treat any
/// value but `undefined` that it finds there as a constant.
#[repr(C)]
pub struct ScopeRecord {
    header: Header,
    pub layout: ScopeLayout,
}

cell_type!(ScopeRecord, Kind::ScopeRecord);

const MUTABLE: u8 = 2;

impl ScopeRecord {
    pub(crate) fn new(vm: &mut Vm, layout: ScopeLayout) -> Gc<ScopeRecord> {
        vm.allocate_with_tail(ScopeRecord { header: Kind::ScopeRecord.header(), layout }, layout.slot_count as usize)
    }
}

impl Gc<ScopeRecord> {
    fn assignments<'a>(self) -> &'a [Cell<u8>] {
        // SAFETY: that many bytes follow, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.layout.slot_count as usize) }
    }

    pub fn is_mutable(self, slot: usize) -> bool {
        self.assignments()[slot].get() == MUTABLE
    }

    /// Gives up on the slot being constant, so that it can be written without a look at its old value.
    pub fn make_mutable(self, vm: &mut Vm, slot: usize) {
        if self.assignments()[slot].replace(MUTABLE) != MUTABLE {
            vm.notify(Subject::slot(self, slot));
        }
    }
}

impl Scope {
    #[inline]
    pub fn new(vm: &mut Vm, record: Gc<ScopeRecord>, parent: Value) -> Gc<Scope> {
        let ScopeLayout { slot_count, variable_count } = record.layout;
        let header = Header::new(slot_count, Kind::Scope as u8, 0, 0);
        let scope = vm.allocate_with_tail(
            Scope { header, parent: Field::new(parent), record: Field::new(record) },
            slot_count as usize * 8,
        );
        for (index, slot) in scope.slots().iter().enumerate() {
            slot.set_unbarriered(if index < variable_count as usize { Value::UNDEFINED } else { Value::EMPTY });
        }
        scope
    }
}

impl Gc<Scope> {
    #[inline(always)]
    pub fn slots<'a>(self) -> &'a [Field<Value>] {
        // SAFETY: that many slots follow, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.header.shape.get() as usize) }
    }

    pub fn duplicate(self, vm: &mut Vm) -> Gc<Scope> {
        let copy = Scope::new(vm, self.record.get(), self.parent.get());
        copy.slots().iter().zip(self.slots()).for_each(|(to, from)| to.set_unbarriered(from.get()));
        copy
    }

    /// Writes a slot and counts the write. Returns whether later writes need not be counted.
    pub fn assign(self, vm: &mut Vm, slot: usize, value: Value) -> bool {
        let (record, old) = (self.record.get(), self.slots()[slot].get());
        self.slots()[slot].set_in(vm, self, value);
        let is_first = record.assignments()[slot].get() == 0 && (old.is_undefined() || old.is_empty());
        if is_first {
            record.assignments()[slot].set(1);
        } else {
            record.make_mutable(vm, slot);
        }
        !is_first
    }
}
