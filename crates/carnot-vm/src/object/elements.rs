//! The indexed properties of ordinary objects and arrays: dense where possible, else dictionary entries.

use super::{Array, Attributes, Object, ObjectBase, Property, PropertyDescriptor};
use crate::heap::{Field, Gc};
use crate::recorder::Incident;
use crate::{JsResult, PropertyKey, Vm, message};

/// Dense elements may have this many holes, and fifteen more for each element.
const LARGEST_GAP: usize = 1024;

impl Array {
    /// The attributes that all dense elements have.
    #[inline]
    pub(super) fn element_attributes(&self) -> Attributes {
        Attributes::DEFAULT
            .with(Attributes::CONFIGURABLE, !self.is(Array::SEALED))
            .with(Attributes::WRITABLE, !self.is(Array::FROZEN))
    }

    pub(super) fn length_property(&self) -> Property {
        Property::new(self.length.get(), Attributes::NONE.with(Attributes::WRITABLE, !self.is(Array::FIXED_LENGTH)))
    }
}

impl Object {
    /// The object itself, if it holds its elements as an array does.
    #[inline(always)]
    pub fn own_array(self) -> Option<Gc<Array>> {
        // SAFETY: these kinds have that layout.
        self.kind().has_array_layout().then(|| unsafe { self.cast() })
    }

    #[inline(always)]
    pub(super) fn elements_holder(self) -> Option<Gc<Array>> {
        // SAFETY: the first word of both kinds of storage is a holder or `None`.
        unsafe { &*self.storage.get()?.at::<Field<Option<Gc<Array>>>>(8) }.get()
    }

    /// Where the dense elements are, if there have been any. The caller deals with exotic objects first.
    #[inline(always)]
    pub fn dense_elements(self) -> Option<Gc<Array>> {
        self.own_array().or_else(|| self.elements_holder())
    }

    pub fn has_sparse_elements(self) -> bool {
        self.has_flag(ObjectBase::SPARSE)
    }

    /// Whether an index could be found on the object itself.
    #[inline]
    pub fn may_have_elements(self) -> bool {
        self.kind().is_exotic()
            || self.has_flag(ObjectBase::SPARSE)
            || self.dense_elements().is_some_and(|array| !array.is_empty())
    }

    /// Whether the prototypes are certain to have no indexed properties.
    #[inline]
    pub fn inherits_no_elements(self, vm: &Vm) -> bool {
        std::iter::successors(self.prototype(vm), |object| object.prototype(vm))
            .all(|object| !object.may_have_elements())
    }

    #[inline]
    pub(super) fn find_element(self, vm: &mut Vm, index: u32) -> Option<Property> {
        if self.has_flag(ObjectBase::SPARSE) {
            return self.find_named(vm, PropertyKey::index(index));
        }
        let array = self.dense_elements()?;
        Some(Property::new(array.get_dense(index as usize)?, array.element_attributes()))
    }

    /// Adds an element that the object lacks, and extends the length of an array to cover it.
    pub(crate) fn add_element(self, vm: &mut Vm, index: u32, property: Property) -> JsResult<()> {
        if self.has_flag(ObjectBase::BEHIND_ARRAYS) {
            vm.expose_holes();
        }
        if property.attributes == Attributes::DEFAULT && self.fits_densely(index as usize) {
            let array = self.dense_elements().unwrap_or_else(|| self.create_holder(vm));
            array.reserve(vm, index as usize + 1)?;
            array.extend_to(index as usize);
            array.set_dense(vm, index as usize, property.value);
            return Ok(());
        }
        self.make_sparse(vm);
        self.add_entry(vm, PropertyKey::index(index), property);
        if let Some(array) = self.downcast::<Array>() {
            array.length.set(array.length.get().max(index + 1));
        }
        if self.table().is_some_and(|table| table.is_full()) {
            self.try_to_make_dense(vm)?;
        }
        Ok(())
    }

    fn fits_densely(self, index: usize) -> bool {
        if self.has_flag(ObjectBase::SPARSE) {
            return false;
        }
        let Some(array) = self.dense_elements() else { return index < LARGEST_GAP };
        let used = array.dense().len();
        // Counting is paid for by the copy that growing makes anyway.
        let is_well_filled =
            || index < LARGEST_GAP + 16 * array.dense().iter().filter(|slot| slot.get().is_some()).count();
        index < array.capacity.get() as usize || (index < Array::MOST_DENSE && (index <= used + 8 || is_well_filled()))
    }

    fn create_holder(self, vm: &mut Vm) -> Gc<Array> {
        let holder = Array::holder(vm, Array::EMPTY_CAPACITY);
        match self.table() {
            Some(table) => table.link.set(vm, Some(holder.into())),
            None => self.reserve_overflow(vm, 0).slots()[0].set(vm, Some(holder.into())),
        }
        holder
    }

    pub(super) fn replace_element(self, vm: &mut Vm, index: u32, property: Property) {
        match self.dense_elements().filter(|_| !self.has_flag(ObjectBase::SPARSE)) {
            Some(array) if array.element_attributes() == property.attributes => {
                array.set_dense(vm, index as usize, property.value)
            }
            _ => {
                self.make_sparse(vm);
                self.replace_named(vm, PropertyKey::index(index), property);
            }
        }
    }

    pub(super) fn remove_element(self, vm: &mut Vm, index: u32) {
        match self.dense_elements().filter(|_| !self.has_flag(ObjectBase::SPARSE)) {
            Some(array) => {
                vm.record_here(Incident::MadeHoley, Some(self));
                array.make_hole(index as usize);
            }
            None => self.remove_named(vm, PropertyKey::index(index)),
        }
    }

    fn make_sparse(self, vm: &mut Vm) {
        if self.has_flag(ObjectBase::SPARSE) {
            return;
        }
        vm.record_here(Incident::MadeSparse, Some(self));
        self.make_dictionary(vm, 1);
        if let Some(array) = self.dense_elements() {
            for index in 0..array.dense().len() {
                if let Some(value) = array.get_dense(index) {
                    self.add_entry(
                        vm,
                        PropertyKey::index(index as u32),
                        Property::new(value, array.element_attributes()),
                    );
                }
            }
            array.drop_dense();
        }
        self.set_flag(ObjectBase::SPARSE);
    }

    /// Goes back to dense storage once that would be no larger, as when an array is filled from its end.
    fn try_to_make_dense(self, vm: &mut Vm) -> JsResult<()> {
        let Some(table) = self.table().filter(|table| table.len() >= 64) else { return Ok(()) };
        let elements = || table.iter().filter_map(|(key, entry)| Some((key.as_int()? as u32 as usize, entry)));
        let (count, end) = elements().fold((0, 0), |(count, end), (index, _)| (count + 1, end.max(index + 1)));
        if end > (count * 8).min(Array::MOST_DENSE)
            || elements().any(|(_, entry)| entry.attributes() != Attributes::DEFAULT)
        {
            return Ok(());
        }
        let array = self.dense_elements().unwrap_or_else(|| self.create_holder(vm));
        array.reserve(vm, end)?;
        array.widen(Array::HOLEY);
        array.length.set(array.length.get().max(end as u32));
        for (index, entry) in elements() {
            array.set_dense(vm, index, entry.value.get());
            table.remove_identical(PropertyKey::index(index as u32).raw());
        }
        self.clear_flag(ObjectBase::SPARSE);
        Ok(())
    }

    /// The indices of the object's elements, in ascending order.
    pub(super) fn element_indices(self) -> Vec<u32> {
        if let Some(table) = self.table().filter(|_| self.has_flag(ObjectBase::SPARSE)) {
            let mut indices: Vec<_> =
                table.iter().filter_map(|(key, _)| PropertyKey::from_raw(key).as_index()).collect();
            indices.sort_unstable();
            return indices;
        }
        let Some(array) = self.dense_elements() else { return Vec::new() };
        (0..).zip(array.dense()).filter_map(|(index, slot)| slot.get().map(|_| index)).collect()
    }
}

impl Gc<Array> {
    /// <https://tc39.es/ecma262/#sec-arraysetlength>
    pub(super) fn define_length(self, vm: &mut Vm, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let mut length = self.length.get();
        if let Some(value) = descriptor.value {
            length = value.to_uint32(vm)?;
            if f64::from(length) != value.to_number(vm)? {
                return Err(vm.raise(message::INVALID_ARRAY_LENGTH, ()));
            }
        }
        let descriptor = PropertyDescriptor { value: descriptor.value.map(|_| length.into()), ..*descriptor };
        if !descriptor.is_compatible_with(vm, true, Some(self.length_property())) {
            return Ok(false);
        }
        let reached = if descriptor.value.is_some() { self.remove_from(vm, length) } else { self.length.get() };
        self.set_dense_length(vm, reached);
        if descriptor.writable == Some(false) {
            self.widen(Array::FIXED_LENGTH | Array::IRREGULAR);
        }
        Ok(descriptor.value.is_none() || reached == length)
    }

    /// Removes the sparse elements from `length` on, last first, and returns the length that the others allow.
    fn remove_from(self, vm: &mut Vm, length: u32) -> u32 {
        let object = self.object();
        if length >= self.length.get() || !(object.has_flag(ObjectBase::SPARSE) || self.is(Array::SEALED)) {
            return length;
        }
        let is_short = self.length.get() - length <= 64;
        let indices = if is_short { (length..self.length.get()).collect() } else { object.element_indices() };
        for index in indices.into_iter().rev().take_while(|&index| index >= length) {
            match object.find_element(vm, index) {
                Some(property) if !property.attributes.is_configurable() => return index + 1,
                Some(_) => object.remove_element(vm, index),
                None => {}
            }
        }
        length
    }
}
