//! Preventing extensions, sealing and freezing.

use super::{Array, Attributes, Object, ObjectBase, Property, PropertyDescriptor};
use crate::heap::Kind;
use crate::{JsResult, PropertyKey, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegrityLevel {
    NotExtensible,
    Sealed,
    Frozen,
}

impl IntegrityLevel {
    pub(super) fn restrict(self, attributes: Attributes) -> Attributes {
        match self {
            Self::NotExtensible => attributes,
            Self::Sealed => attributes.with(Attributes::CONFIGURABLE, false),
            Self::Frozen => attributes.with(Attributes::CONFIGURABLE | Attributes::WRITABLE, false),
        }
    }

    fn element_bits(self) -> u8 {
        match self {
            Self::NotExtensible => Array::IRREGULAR,
            Self::Sealed => Array::IRREGULAR | Array::SEALED,
            Self::Frozen => Array::IRREGULAR | Array::SEALED | Array::FROZEN | Array::FIXED_LENGTH,
        }
    }
}

impl Object {
    /// Restricts the properties that are stored in the ordinary way.
    pub(crate) fn restrict(self, vm: &mut Vm, level: IntegrityLevel) {
        self.set_flag(ObjectBase::NOT_EXTENSIBLE);
        self.dense_elements().into_iter().for_each(|array| array.widen(level.element_bits()));
        let Some(table) = self.table() else {
            let shape = self.shape(vm).restricted(vm, level);
            return self.set_shape(vm, shape);
        };
        for (key, entry) in table.iter() {
            let (key, restricted) = (PropertyKey::from_raw(key), level.restrict(entry.attributes()));
            match entry.cell() {
                _ if key.is_private() || restricted == entry.attributes() => {}
                Some(cell) => self.replace_entry(vm, key, entry, Property::new(cell.value.get(), restricted.visible())),
                None => entry.set_attributes(restricted),
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-setintegritylevel>
    pub fn set_integrity_level(self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if !self.kind().is_exotic() {
            self.restrict(vm, level);
            return Ok(true);
        }
        if !self.prevent_extensions(vm)? {
            return Ok(false);
        }
        for key in self.own_keys(vm)?.iter() {
            let mut descriptor = PropertyDescriptor { configurable: Some(false), ..PropertyDescriptor::default() };
            if level == IntegrityLevel::Frozen {
                let Some(attributes) = self.own_attributes(vm, key)? else { continue };
                descriptor.writable = (!attributes.is_accessor()).then_some(false);
            }
            self.define_property_or_throw(vm, key, &descriptor)?;
        }
        Ok(true)
    }

    /// <https://tc39.es/ecma262/#sec-testintegritylevel>
    pub fn has_integrity_level(self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if self.is_extensible(vm)? {
            return Ok(false);
        }
        let has_frozen_elements =
            self.dense_elements().map_or(self.kind() == Kind::Object, |array| array.is(Array::FROZEN));
        if has_frozen_elements && !self.is_dictionary() && !self.kind().is_exotic() {
            let shape = self.shape(vm);
            return Ok(shape.restricted(vm, level) == shape);
        }
        for key in self.own_keys(vm)?.iter() {
            if self.own_attributes(vm, key)?.is_some_and(|attributes| level.restrict(attributes) != attributes) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
