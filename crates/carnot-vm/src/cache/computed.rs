//! Access by a computed key: elements, names that turn out not to vary, and private names.

use std::cell::Cell;

use super::{Access, NamedCache};
use crate::*;

/// The bits of [`KeyedCache::seen`].
pub mod keyed {
    use crate::ElementType;

    /// An element of an array or of an arguments object that is not mapped.
    pub const ARRAY: u32 = 1;
    /// A dense element of another object.
    pub const OBJECT: u32 = 2;
    pub const STRING: u32 = 4;
    /// An index that found nothing; for a store, one that filled a hole or appended.
    pub const MISSING: u32 = 8;
    /// An index that came as a double.
    pub const DOUBLE_INDEX: u32 = 16;
    pub const NAME: u32 = 32;
    pub const OTHER: u32 = 64;
    /// A typed array was given, or gave, a number that is no int32.
    pub const DOUBLE_VALUE: u32 = 128;

    pub const fn typed(element_type: ElementType) -> u32 {
        256 << element_type as u32
    }
}

#[repr(C)]
pub struct KeyedCache {
    /// Serves the site for as long as it has met only one name.
    pub named: NamedCache,
    pub seen: Cell<u32>,
}

impl KeyedCache {
    /// Converts a key. An object is converted only if the base is not nullish.
    #[inline(always)]
    fn key_of(&self, vm: &mut Vm, key: Value) -> JsResult<PropertyKey> {
        PropertyKey::try_from_value(key).map_or_else(|| self.convert(vm, key), Ok)
    }

    #[inline(never)]
    fn convert(&self, vm: &mut Vm, value: Value) -> JsResult<PropertyKey> {
        let key = value.to_property_key(vm)?;
        self.note(match (key.as_index(), value.is_number()) {
            (Some(0..=0x7FFF_FFFF), true) => keyed::DOUBLE_INDEX,
            (None, _) if value.is_string() => 0,
            _ => keyed::OTHER,
        });
        Ok(key)
    }

    #[inline(always)]
    fn note(&self, bits: u32) {
        self.seen.set(self.seen.get() | bits);
    }

    /// Records a name, and says whether it is the only one so far.
    #[inline(always)]
    fn is_only_name(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        self.named.name.get() == Some(key) || (!self.named.is_megamorphic() && self.meet_name(vm, key))
    }

    #[inline(never)]
    fn meet_name(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        let is_first = self.named.name.take().is_none();
        self.note(keyed::NAME);
        if is_first {
            self.named.name.set(vm, Some(key))
        } else {
            self.named.give_up(vm)
        }
        is_first
    }

    /// Whether to use the named cache for this key.
    #[inline(always)]
    fn caches(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        if self.named.is_megamorphic() {
            self.named.name.take();
            return false;
        }
        self.is_only_name(vm, key)
    }

    /// The commonest load, for the interpreter to inline.
    #[inline(always)]
    pub(crate) fn load_quickly(&self, base: Value, key: Value) -> Option<Value> {
        let value = base.downcast::<Array>()?.get_dense(key.as_int()? as usize)?;
        self.note(keyed::ARRAY);
        Some(value)
    }

    #[inline(never)]
    pub fn load(&self, vm: &mut Vm, base: Value, key: Value) -> JsResult<Value> {
        if base.is_nullish() && key.is_object() {
            return Err(vm.raise(message::CANNOT_READ_ANY, base));
        }
        let key = self.key_of(vm, key)?;
        match key.as_index() {
            Some(index) => self.noting_element(vm, (base, index), false, |vm, seen| vm.get_element(base, index, seen)),
            None if self.caches(vm, key) => self.named.load(vm, base, base),
            None => vm.get_shared(base, key, base),
        }
    }

    #[inline(always)]
    fn noting<R>(&self, action: impl FnOnce(&mut u32) -> R) -> R {
        let mut seen = 0;
        let result = action(&mut seen);
        self.note(seen);
        result
    }

    fn noting_element<R>(
        &self,
        vm: &mut Vm,
        (base, index): (Value, u32),
        is_store: bool,
        action: impl FnOnce(&mut Vm, &mut u32) -> R,
    ) -> R {
        let (before, result) = (self.seen.get(), self.noting(|seen| action(vm, seen)));
        if self.seen.get() != before && vm.recorder().is_some() {
            vm.record_element_access(base, index, self.seen.get() & !before, is_store);
        }
        result
    }

    #[inline(always)]
    pub(crate) fn store_quickly(&self, vm: &mut Vm, base: Value, key: Value, value: Value) -> bool {
        let element = base.downcast::<Array>().zip(key.as_int());
        element.is_some_and(|(array, index)| self.noting(|seen| array.try_to_store(vm, index as usize, value, seen)))
    }

    #[inline(never)]
    pub fn store(&self, vm: &mut Vm, base: Value, key: Value, value: Value) -> JsResult<()> {
        if base.is_nullish() && key.is_object() {
            return Err(vm.raise(message::CANNOT_SET_ANY, base));
        }
        let (key, strict) = (self.key_of(vm, key)?, self.named.is_strict());
        match key.as_index() {
            Some(index) => self
                .noting_element(vm, (base, index), true, |vm, seen| vm.set_element(base, index, value, strict, seen)),
            // A name that is not in the source is not worth a shape of its own, unless it is a symbol.
            None if self.caches(vm, key) && (key.as_symbol().is_some() || !adds_to_map(vm, base)) => {
                self.named.store(vm, base, value)
            }
            None => vm.set_shared(base, key, value, strict, true),
        }
    }

    pub fn define(&self, vm: &mut Vm, base: Value, key: Value, value: Value) -> JsResult<()> {
        let key = self.key_of(vm, key)?;
        if key.as_index().is_none() && self.caches(vm, key) {
            return self.named.define(vm, base, value);
        }
        self.note(keyed::OTHER);
        base.to_object(vm)?.create_data_property_or_throw(vm, key, value)
    }

    /// `key in base`
    pub fn has(&self, vm: &mut Vm, base: Value, key: Value) -> JsResult<bool> {
        let object = base.as_object().ok_or_else(|| vm.raise(message::IN_NOT_OBJECT, (key, base)))?;
        let key = self.key_of(vm, key)?;
        match key.as_index() {
            Some(index) => {
                let is_dense = object.own_array().is_some_and(|array| array.get_dense(index as usize).is_some());
                self.note(if is_dense { keyed::ARRAY } else { keyed::OTHER });
                Ok(is_dense || object.has_property(vm, key)?)
            }
            None if self.caches(vm, key) => self.named.has(vm, object),
            None => object.has_property(vm, key),
        }
    }

    pub fn load_private(&self, vm: &mut Vm, base: Value, key: Value) -> JsResult<Value> {
        let key = PropertyKey::from_raw(key);
        let found = base.as_object().and_then(|object| {
            let cached = self.caches(vm, key).then(|| self.named.load_private(vm, object));
            cached.flatten().or_else(|| object.get_private(vm, key))
        });
        found.ok_or_else(|| {
            let description = key.as_symbol().and_then(|name| name.description());
            let is_brand = description.is_some_and(|text| text.units(vm).get(0) != Some(b'#'.into()));
            vm.raise(if is_brand { message::PRIVATE_BRAND } else { message::PRIVATE_READ }, key)
        })
    }

    /// Writes a private field that exists, or with `Access::Define` adds one that does not.
    pub fn store_private(&self, vm: &mut Vm, base: Value, key: Value, value: Value, access: Access) -> JsResult<()> {
        let key = PropertyKey::from_raw(key);
        let object = base.as_object().ok_or_else(|| vm.raise(message::PRIVATE_WRITE, key))?;
        if self.caches(vm, key) && self.named.try_to_store(vm, object, value, access) {
            return Ok(());
        }
        match (object.get_private(vm, key), access) {
            (Some(_), Access::Define) => return Err(vm.raise(message::PRIVATE_TWICE, key)),
            (None, Access::Store) => return Err(vm.raise(message::PRIVATE_WRITE, key)),
            _ => object.put(vm, key, value, Attributes::DEFAULT),
        }
        Ok(())
    }
}

fn adds_to_map(vm: &Vm, base: Value) -> bool {
    base.as_object().is_some_and(|object| object.shape(vm).looks_like_map())
}

impl Gc<Array> {
    /// Overwrites an element, or fills a hole within the capacity of a regular array. Says whether it did.
    #[inline(always)]
    pub(crate) fn try_to_store(self, vm: &mut Vm, index: usize, value: Value, seen: &mut u32) -> bool {
        if self.get_dense(index).is_some() {
            if self.is(Array::SEALED) {
                return false;
            }
        } else if index < self.capacity.get() as usize && !self.is(Array::IRREGULAR) && vm.holes_are_undefined {
            if index > self.len() && vm.recorder().is_some() {
                vm.record_here(recorder::Incident::MadeHoley, Some(self.object()));
            }
            self.extend_to(index);
            *seen |= keyed::MISSING;
        } else {
            return false;
        }
        self.set_dense(vm, index, value);
        *seen |= keyed::ARRAY;
        true
    }
}

impl Vm {
    #[inline]
    pub(super) fn get_element(&mut self, base: Value, index: u32, seen: &mut u32) -> JsResult<Value> {
        let (found, bits) = self.find_element_quickly(base, index);
        *seen |= bits;
        found.map_or_else(|| self.get_uncached(base, PropertyKey::index(index), base), Ok)
    }

    #[inline(always)]
    fn find_element_quickly(&mut self, base: Value, index: u32) -> (Option<Value>, u32) {
        let Some(object) = base.as_object() else {
            let unit = base.as_string().and_then(|string| string.units(self).get(index as usize));
            let bits = if base.is_string() { keyed::STRING } else { keyed::OTHER };
            return unit.map_or((None, bits | keyed::MISSING), |unit| (Some(self.character(unit).into()), bits));
        };
        if let Some(array) = object.downcast::<TypedArray>() {
            let bits = keyed::typed(array.element_type());
            return match array.get_element(self, index as usize) {
                Some(value) => (Some(value), bits | if value.is_int() { 0 } else { keyed::DOUBLE_VALUE }),
                None => (Some(Value::UNDEFINED), bits | keyed::MISSING),
            };
        }
        if object.kind().is_exotic() {
            return (object.downcast().and_then(|arguments| MappedArguments::element(arguments, index)), keyed::OTHER);
        }
        let bits = if object.own_array().is_some() { keyed::ARRAY } else { keyed::OBJECT };
        match object.dense_elements().and_then(|array| array.get_dense(index as usize)) {
            Some(value) => (Some(value), bits),
            None if object.downcast::<Array>().is_some_and(|array| !array.is(Array::IRREGULAR))
                && self.holes_are_undefined =>
            {
                (Some(Value::UNDEFINED), bits | keyed::MISSING)
            }
            None => (None, keyed::OTHER),
        }
    }

    #[inline]
    pub(super) fn set_element(
        &mut self,
        base: Value,
        index: u32,
        value: Value,
        strict: bool,
        seen: &mut u32,
    ) -> JsResult<()> {
        if let Some(array) = base.downcast::<TypedArray>() {
            *seen |= keyed::typed(array.element_type())
                | if array.load(index as usize).is_some() { 0 } else { keyed::MISSING }
                | [0, keyed::DOUBLE_VALUE, keyed::OTHER][usize::from(Array::kind_of(value))];
            return array.set_element(self, index as usize, value);
        }
        let object = base.as_object().filter(|object| !object.kind().is_exotic());
        if let Some((object, array)) = object.and_then(|object| Some((object, object.dense_elements()?))) {
            let mut bits = 0;
            if array.try_to_store(self, index as usize, value, &mut bits) {
                *seen |= if object.own_array().is_some() { bits } else { keyed::OBJECT };
                return Ok(());
            }
            if !array.is(Array::IRREGULAR) && self.holes_are_undefined {
                *seen |= keyed::ARRAY | keyed::MISSING;
                return object.add_element(self, index, Property::new(value, Attributes::DEFAULT));
            }
        }
        *seen |= keyed::OTHER;
        self.set_uncached(base, PropertyKey::index(index), value, strict)
    }
}
