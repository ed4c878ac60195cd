//! Watched objects: those that hand out [`PropertyCell`]s, and so must report their changes.

use super::{Attributes, Mode, Object, ObjectBase, Property, PropertyCell};
use crate::heap::{Entry, Gc, Kind, Table};
use crate::{Name, PropertyKey, Vm};

/// Lookups through a longer chain of prototypes are not cached.
const DEEPEST_CHAIN: u32 = 64;
/// Computed keys can be endless, so an object keeps cells for only so many that it does not own.
const MOST_INHERITED: usize = 8000;

impl Entry {
    #[inline(always)]
    pub(crate) fn cell(&self) -> Option<Gc<PropertyCell>> {
        self.attributes().has(Attributes::BOXED).then(|| self.value.get().downcast())?
    }
}

impl Object {
    #[inline]
    pub(crate) fn watch(self, vm: &mut Vm) {
        if !self.is_watched() {
            self.start_watching(vm, 2);
        }
    }

    /// `spare` is the number of properties that are about to be added.
    pub(crate) fn start_watching(self, vm: &mut Vm, spare: usize) {
        if self.is_dictionary() {
            let shape = self.shape(vm);
            let watched = vm.root_shape(shape.prototype.get(), shape.layout.for_table(Mode::Watched));
            self.set_shape(vm, watched);
        } else {
            self.convert_to_dictionary(vm, Mode::Watched, spare);
        }
        self.set_flag(ObjectBase::WATCHED);
    }

    /// Whether the kind of the object, and not only its named properties, has a say about this key.
    #[inline]
    pub(crate) fn intercepts(self, vm: &mut Vm, key: PropertyKey) -> bool {
        match self.kind() {
            Kind::Array | Kind::StringWrapper => key == vm.key(Name::Length),
            Kind::Proxy | Kind::CallableProxy | Kind::Namespace => true,
            kind => kind.is_typed_array() && super::typed_array::is_numeric_key(vm, key),
        }
    }

    /// The cell that answers a lookup of a key, which is no index, from this watched object.
    pub fn property_cell(self, vm: &mut Vm, key: PropertyKey) -> Option<Gc<PropertyCell>> {
        self.cell_within(vm, key, DEEPEST_CHAIN)
    }

    fn cell_within(self, vm: &mut Vm, key: PropertyKey, depth: u32) -> Option<Gc<PropertyCell>> {
        if depth == 0 || !self.is_watched() || self.intercepts(vm, key) {
            return None;
        }
        let table = self.table()?;
        if let Some(entry) = table.find_identical(key.raw()) {
            return entry.cell().or_else(|| self.box_property(vm, key));
        }
        let inherited = table.inherited.get().unwrap_or_else(|| Table::new(vm, 0));
        table.inherited.set(vm, Some(inherited));
        let known = inherited.find_identical(key.raw());
        match known.and_then(|entry| entry.value.get().downcast::<PropertyCell>()) {
            Some(cell) if !cell.is_dead() => return Some(cell),
            None if inherited.len() >= MOST_INHERITED => return None,
            _ => {}
        }
        let cell = match self.prototype(vm) {
            Some(prototype) => prototype.cell_within(vm, key, depth - 1)?.inherit(vm),
            None => PropertyCell::absent(vm),
        };
        self.store_inherited(vm, key, cell)
    }

    /// Reads the tables afresh, because making a built-in on the way may have replaced them.
    fn store_inherited(self, vm: &mut Vm, key: PropertyKey, cell: Gc<PropertyCell>) -> Option<Gc<PropertyCell>> {
        let table = self.table()?;
        let inherited = table.inherited.get()?;
        match inherited.find_identical(key.raw()) {
            Some(entry) => entry.value.set(vm, cell.into()),
            None => {
                _ = inherited.add_identical(
                    vm,
                    |vm, grown| table.inherited.set(vm, Some(grown)),
                    key.raw(),
                    cell.into(),
                    0,
                )
            }
        }
        Some(cell)
    }

    fn box_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Gc<PropertyCell>> {
        if self.named_attributes(vm, key)?.has(Attributes::COMPUTED) {
            return None;
        }
        let property: Property = self.find_named(vm, key)?;
        let cell = PropertyCell::new(vm, property);
        let entry = self.table()?.find_identical(key.raw())?;
        entry.set_attributes(entry.attributes() | Attributes::BOXED);
        entry.value.set(vm, cell.into());
        Some(cell)
    }

    /// Called before the object gets a key of its own.
    pub(super) fn forget_inherited(self, vm: &mut Vm, key: PropertyKey) {
        let inherited = self.table().and_then(|table| table.inherited.get());
        if let Some(cell) =
            inherited.and_then(|cells| cells.find_identical(key.raw())?.value.get().downcast::<PropertyCell>())
        {
            cell.kill(vm);
        }
    }

    /// Called before the prototype of the object changes.
    pub(super) fn forget_all_inherited(self, vm: &mut Vm) {
        let inherited = self.table().and_then(|table| table.inherited.take());
        for (_, entry) in inherited.into_iter().flat_map(Gc::<Table>::iter) {
            entry.value.get().downcast::<PropertyCell>().into_iter().for_each(|cell| cell.kill(vm));
        }
    }

    /// Makes caches look this key up again, because something outside the object now hides it.
    pub(crate) fn retire_cell(self, vm: &mut Vm, key: PropertyKey) {
        self.forget_inherited(vm, key);
        if let Some(entry) = self.table().and_then(|table| table.find_identical(key.raw()))
            && let Some(cell) = entry.cell()
        {
            entry.value.set(vm, cell.value.get());
            entry.set_attributes(entry.attributes().visible());
            cell.kill(vm);
        }
    }
}
