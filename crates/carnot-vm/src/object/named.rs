//! The storage of named properties: finding, adding, changing and removing them in each mode.
//!
//! Nothing here checks whether the change is allowed.

use super::{Attributes, Layout, Location, Mode, Object, ObjectBase, Property, Shape};
use crate::heap::{AnyCell, Entry, Field, Gc, Table, Values};
use crate::recorder::Incident;
use crate::{PropertyKey, Value, Vm};

/// Changing the attributes of a larger object makes it a dictionary, because its shape would be rebuilt.
const LARGEST_REBUILT: usize = 32;

impl Entry {
    #[inline(always)]
    pub(crate) fn attributes(&self) -> Attributes {
        Attributes(self.tag.get() as u8)
    }

    #[inline(always)]
    pub(crate) fn set_attributes(&self, attributes: Attributes) {
        self.tag.set(attributes.0.into());
    }
}

impl Object {
    /// The cell that holds a slot, and the slot.
    ///
    /// # Safety
    /// The location must come from this object's shape, or from the child that it is about to get.
    #[inline(always)]
    unsafe fn slot<'a>(self, location: Location) -> (Gc<AnyCell>, &'a Field<Value>) {
        // SAFETY: the shape says that the slot exists.
        unsafe {
            let (owner, offset) = match location {
                Location::Inline(offset) => (self.erase(), offset),
                Location::Overflow(offset) => (self.storage.get().unwrap_unchecked(), offset),
            };
            (owner, &*owner.at(offset.into()))
        }
    }

    /// # Safety
    /// The location must come from this object's shape.
    #[inline(always)]
    pub(crate) unsafe fn read_slot(self, location: Location) -> Value {
        // SAFETY: upheld by the caller.
        unsafe { self.slot(location) }.1.get()
    }

    /// # Safety
    /// As for `read_slot`.
    #[inline(always)]
    pub(crate) unsafe fn write_slot(self, vm: &mut Vm, location: Location, value: Value) {
        // SAFETY: upheld by the caller.
        let (owner, slot) = unsafe { self.slot(location) };
        slot.set_in(vm, owner, value);
    }

    /// Gives the object one more property.
    ///
    /// # Safety
    /// `child` must be a child of its shape, for a property that has a slot.
    #[inline(always)]
    pub(crate) unsafe fn transition(self, vm: &mut Vm, child: Gc<Shape>, value: Value) {
        if child.overflow_count() > 0 {
            self.reserve_overflow(vm, child.overflow_count());
        }
        self.write_shape(child);
        // SAFETY: the slot exists now.
        unsafe { self.write_slot(vm, child.location, value) };
    }

    /// The overflow storage of a shaped object, grown to hold `count` properties.
    #[inline]
    pub(crate) fn reserve_overflow(self, vm: &mut Vm, count: usize) -> Gc<Values> {
        let storage = match self.storage.get().and_then(Gc::downcast::<Values>) {
            Some(storage) if storage.slots().len() > count => return storage,
            Some(storage) => storage.grown(vm, count * 2),
            None => Values::with_room_for(vm, if count == 0 { 1 } else { count + 3 }),
        };
        self.storage.set_in(vm, self, Some(storage.erase()));
        storage
    }

    /// The table, if this is a dictionary.
    #[inline(always)]
    pub(crate) fn table(self) -> Option<Gc<Table>> {
        // SAFETY: the storage of a dictionary is its table.
        self.is_dictionary().then(|| unsafe { self.storage.get().unwrap_unchecked().cast() })
    }

    #[inline]
    pub(crate) fn find_named(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        if let Some(table) = self.table() {
            return Some(self.read_entry(vm, key, table.find_identical(key.raw())?));
        }
        let property = self.shape(vm).find(vm, key)?;
        if property.attributes.has(Attributes::COMPUTED) {
            return Some(Property::new(self.computed_property(vm, key), property.attributes.visible()));
        }
        // SAFETY: the property is in this object's shape.
        Some(Property::new(unsafe { self.read_slot(property.location) }, property.attributes))
    }

    /// The attributes of a property, without creating its value.
    #[inline]
    pub(crate) fn named_attributes(self, vm: &mut Vm, key: PropertyKey) -> Option<Attributes> {
        match self.table() {
            Some(table) => Some(table.find_identical(key.raw())?.attributes()),
            None => Some(self.shape(vm).find(vm, key)?.attributes),
        }
    }

    #[inline]
    pub(crate) fn read_entry(self, vm: &mut Vm, key: PropertyKey, entry: &Entry) -> Property {
        let attributes = entry.attributes();
        let value = if attributes.has(Attributes::COMPUTED) {
            self.computed_property(vm, key)
        } else if attributes.has(Attributes::LAZY) {
            self.materialize(vm, key)
        } else {
            entry.cell().map_or(entry.value.get(), |cell| cell.value.get())
        };
        Property::new(value, attributes.visible())
    }

    /// Adds a property that the object lacks.
    pub(crate) fn add_named(self, vm: &mut Vm, key: PropertyKey, property: Property) {
        let shape = self.shape(vm);
        if self.is_dictionary() || shape.len() >= Shape::MOST_PROPERTIES || key.as_index().is_some() {
            return self.add_entry(vm, key, property);
        }
        let child = shape.with_property(vm, key, property.attributes);
        // SAFETY: that is a child of the shape, and callers add no computed properties.
        unsafe { self.transition(vm, child, property.value) };
    }

    pub(crate) fn add_entry(self, vm: &mut Vm, key: PropertyKey, property: Property) {
        let table = self.make_dictionary(vm, 1);
        if self.is_watched() {
            self.forget_inherited(vm, key);
        }
        if property.attributes.is_enumerable() {
            self.set_flag(ObjectBase::HAS_ENUMERABLE);
        }
        let replace = |vm: &mut Vm, grown: Gc<Table>| self.storage.set(vm, Some(grown.erase()));
        table.add_identical(vm, replace, key.raw(), property.value, property.attributes.0.into());
    }

    /// Replaces a property that the object has, and keeps its place in the order.
    pub(crate) fn replace_named(self, vm: &mut Vm, key: PropertyKey, new: Property) {
        let shape = self.shape(vm);
        if let Some(old) = shape.find(vm, key) {
            let is_computed = old.attributes.has(Attributes::COMPUTED);
            if is_computed && old.attributes.visible() == new.attributes && key == vm.key(crate::Name::Prototype) {
                return self.set_prototype_property(vm, new.value);
            }
            if !is_computed && (old.attributes == new.attributes || shape.len() <= LARGEST_REBUILT) {
                if old.attributes != new.attributes {
                    let change = |other, attributes| if other == key { new.attributes } else { attributes };
                    let rebuilt = shape.rebuilt(vm, shape.prototype.get(), shape.layout.extensible, change);
                    self.set_shape(vm, rebuilt);
                }
                old.note_overwrite(vm);
                // SAFETY: a rebuilt shape has the same locations.
                return unsafe { self.write_slot(vm, old.location, new.value) };
            }
        }
        let table = self.make_dictionary(vm, 0);
        if let Some(entry) = table.find_identical(key.raw()) {
            self.replace_entry(vm, key, entry, new);
        }
    }

    pub(crate) fn replace_entry(self, vm: &mut Vm, key: PropertyKey, entry: &Entry, new: Property) {
        if entry.attributes().has(Attributes::COMPUTED) && key == vm.key(crate::Name::Prototype) {
            entry.set_attributes(new.attributes | Attributes::COMPUTED);
            return self.set_prototype_property(vm, new.value);
        }
        match entry.cell() {
            Some(cell) if entry.attributes().visible() == new.attributes && !new.attributes.is_accessor() => {
                return cell.write(vm, new.value);
            }
            Some(cell) => cell.kill(vm),
            None => {}
        }
        if new.attributes.is_enumerable() {
            self.set_flag(ObjectBase::HAS_ENUMERABLE);
        }
        entry.set_attributes(new.attributes);
        entry.value.set(vm, new.value);
    }

    /// Removes a property that the object has.
    pub(crate) fn remove_named(self, vm: &mut Vm, key: PropertyKey) {
        let shape = self.shape(vm);
        if let Some(parent) =
            shape.parent.get().filter(|_| shape.key() == key && !shape.attributes.has(Attributes::COMPUTED))
        {
            // SAFETY: the property is in this object's shape.
            unsafe { self.write_slot(vm, shape.location, Value::UNDEFINED) };
            shape.note_overwrite(vm);
            return self.set_shape(vm, parent);
        }
        if vm.recorder().is_some() && !self.is_dictionary() {
            let property = vm.describe_key(key);
            vm.record_here(Incident::Deleted { property }, Some(self));
        }
        let table = self.make_dictionary(vm, 0);
        if self.is_watched()
            && let Some(cell) = table.find_identical(key.raw()).and_then(Entry::cell)
        {
            cell.kill(vm);
        }
        table.remove_identical(key.raw());
        if table.is_mostly_gaps() {
            let compacted = table.compacted(vm, |key, _| Table::hash_identity(key));
            self.storage.set(vm, Some(compacted.erase()));
        }
    }

    /// The table, after turning the object into a dictionary with room for `spare` more entries if it is none.
    #[inline]
    pub(crate) fn make_dictionary(self, vm: &mut Vm, spare: usize) -> Gc<Table> {
        self.table().unwrap_or_else(|| self.convert_to_dictionary(vm, Mode::Dictionary, spare))
    }

    pub(super) fn convert_to_dictionary(self, vm: &mut Vm, mode: Mode, spare: usize) -> Gc<Table> {
        let shape = self.shape(vm);
        let new_shape = vm.root_shape(shape.prototype.get(), shape.layout.for_table(mode));
        let table = Table::new(vm, shape.len() + spare);
        table.link.set(vm, self.elements_holder().map(Value::from));
        for property in shape.properties() {
            let mut value = Value::UNDEFINED;
            if !property.attributes.has(Attributes::COMPUTED) {
                // SAFETY: the property is in this object's shape.
                let slot = unsafe { self.slot(property.location) }.1;
                value = slot.get();
                slot.set_unbarriered(Value::UNDEFINED);
            }
            self.set_flag(if property.attributes.is_enumerable() { ObjectBase::HAS_ENUMERABLE } else { 0 });
            let key = property.key().raw();
            table.append(vm, Table::hash_identity(key), key, value, property.attributes.0.into());
        }
        self.storage.set(vm, Some(table.erase()));
        self.set_shape(vm, new_shape);
        self.set_flag(ObjectBase::DICTIONARY);
        table
    }

    /// Calls `visit` with the key and attributes of each named property, in the order of their creation.
    pub(crate) fn for_each_named(self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, PropertyKey, Attributes)) {
        match self.table() {
            Some(table) => {
                table.iter().for_each(|(key, entry)| visit(vm, PropertyKey::from_raw(key), entry.attributes()))
            }
            None => self.shape(vm).properties().for_each(|property| visit(vm, property.key(), property.attributes)),
        }
    }
}

impl Layout {
    pub(super) fn for_table(self, mode: Mode) -> Layout {
        Layout { mode, capacity: 0, extensible: true, ..self }
    }
}
