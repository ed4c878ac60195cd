//! The internal methods of ordinary objects and arrays.
//!
//! <https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots>

use super::{Array, Attributes, Mode, Object, ObjectBase, Property, PropertyDescriptor};
use crate::heap::{Gc, Kind, List};
use crate::{JsResult, Name, PropertyKey, Value, Vm};

impl Object {
    /// The array, if this is one and the key is its `length`.
    #[inline(always)]
    fn with_length_key(self, vm: &Vm, key: PropertyKey) -> Option<Gc<Array>> {
        self.downcast().filter(|_| key == vm.key(Name::Length))
    }

    #[inline]
    pub fn ordinary_get_own_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        match (key.as_index(), self.with_length_key(vm, key)) {
            (Some(index), _) => self.find_element(vm, index),
            (None, Some(array)) => Some(array.length_property()),
            (None, None) => self.find_named(vm, key),
        }
    }

    pub fn ordinary_define_own_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        if let Some(array) = self.with_length_key(vm, key) {
            return array.define_length(vm, descriptor);
        }
        let current = self.ordinary_get_own_property(vm, key);
        if !descriptor.is_compatible_with(vm, true, current) {
            return Ok(false);
        }
        let property = descriptor.applied_to(vm, current);
        if current.is_none() {
            return self.add_if_allowed(vm, key, property);
        }
        self.replace_own(vm, key, property);
        Ok(true)
    }

    #[inline]
    fn replace_own(self, vm: &mut Vm, key: PropertyKey, property: Property) {
        match key.as_index() {
            Some(index) => self.replace_element(vm, index, property),
            None => self.replace_named(vm, key, property),
        }
    }

    /// Adds a property that the object lacks, unless it is not extensible or its length cannot grow.
    #[inline]
    pub(crate) fn add_if_allowed(self, vm: &mut Vm, key: PropertyKey, property: Property) -> JsResult<bool> {
        if self.has_flag(ObjectBase::NOT_EXTENSIBLE) {
            return Ok(false);
        }
        match (key.as_index(), self.downcast::<Array>()) {
            (Some(index), Some(array)) if array.is(Array::FIXED_LENGTH) && index as usize >= array.len() => {
                return Ok(false);
            }
            (Some(index), _) => self.add_element(vm, index, property)?,
            (None, _) => self.add_named(vm, key, property),
        }
        Ok(true)
    }

    /// Walks the prototypes as far as the first that has the key, or the first that is exotic.
    #[inline]
    fn search(mut self, vm: &mut Vm, key: PropertyKey) -> Found {
        loop {
            if let Some(property) = self.ordinary_get_own_property(vm, key) {
                return Found::Property(self, property);
            }
            match self.prototype(vm) {
                None => return Found::Nothing,
                Some(prototype) if prototype.kind().is_exotic() => return Found::Exotic(prototype),
                Some(prototype) => self = prototype,
            }
        }
    }

    /// As `search`, but asks an exotic object for its own property first.
    #[inline]
    fn lookup(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Found> {
        if self.kind().is_exotic()
            && let Some(property) = self.get_own_property(vm, key)?
        {
            return Ok(Found::Property(self, property));
        }
        Ok(self.search(vm, key))
    }

    pub fn ordinary_has_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match self.lookup(vm, key)? {
            Found::Property(..) => Ok(true),
            Found::Exotic(object) => object.has_property(vm, key),
            Found::Nothing => Ok(false),
        }
    }

    pub fn ordinary_get(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.lookup(vm, key)? {
            Found::Property(_, property) => property.read(vm, receiver),
            Found::Exotic(object) => object.get_with_receiver(vm, key, receiver),
            Found::Nothing => Ok(Value::UNDEFINED),
        }
    }

    pub fn ordinary_set(self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let found = match self.lookup(vm, key)? {
            Found::Exotic(object) => return object.set_with_receiver(vm, key, value, receiver),
            Found::Property(holder, property) => Some((holder, property)),
            Found::Nothing => None,
        };
        if let Some((_, property)) = found.filter(|(_, property)| !property.attributes.is_writable()) {
            return match property.accessor().and_then(|accessor| accessor.setter.get().defined()) {
                Some(setter) => vm.call(setter, receiver, &[value]).map(|_| true),
                None => Ok(false),
            };
        }
        let Some(receiver) = receiver.as_object() else { return Ok(false) };
        if receiver != self || self.kind().is_exotic() || self.with_length_key(vm, key).is_some() {
            return receiver.receive(vm, key, value);
        }
        match found.filter(|&(holder, _)| holder == self) {
            Some((_, property)) => self.replace_own(vm, key, Property { value, ..property }),
            None => return self.add_if_allowed(vm, key, Property::new(value, Attributes::DEFAULT)),
        }
        Ok(true)
    }

    /// The last steps of OrdinarySet, which put a value on the receiver.
    fn receive(self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        match self.get_own_property(vm, key)? {
            Some(existing) if !existing.attributes.is_writable() => Ok(false),
            Some(_) => self.define_own_property(vm, key, &PropertyDescriptor::only_value(value)),
            None => self.create_data_property(vm, key, value),
        }
    }

    pub fn ordinary_delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match (self.own_attributes(vm, key)?, key.as_index()) {
            (None, _) => {}
            (Some(attributes), _) if !attributes.is_configurable() => return Ok(false),
            (Some(_), Some(index)) => self.remove_element(vm, index),
            (Some(_), None) => self.remove_named(vm, key),
        }
        Ok(true)
    }

    pub fn ordinary_own_keys(self, vm: &mut Vm) -> Gc<List<PropertyKey>> {
        let keys = List::with_capacity(vm, self.shape(vm).len());
        self.append_indices(vm, keys);
        if self.kind() == Kind::Array {
            keys.push(vm, vm.key(Name::Length));
        }
        self.append_names(vm, keys);
        keys
    }

    pub(super) fn append_indices(self, vm: &mut Vm, keys: Gc<List<PropertyKey>>) {
        self.element_indices().into_iter().for_each(|index| keys.push(vm, PropertyKey::index(index)));
    }

    /// Appends the strings and then the symbols.
    pub(super) fn append_names(self, vm: &mut Vm, keys: Gc<List<PropertyKey>>) {
        let mut has_symbols = false;
        self.for_each_named(vm, |vm, key, _| match key.as_string() {
            Some(_) => keys.push(vm, key),
            None => has_symbols |= key.as_symbol().is_some(),
        });
        if has_symbols {
            self.for_each_named(vm, |vm, key, _| {
                if key.as_symbol().is_some_and(|symbol| !symbol.is_private()) {
                    keys.push(vm, key);
                }
            });
        }
    }

    pub fn ordinary_set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> bool {
        if prototype == self.prototype(vm) {
            return true;
        }
        let is_object_prototype = self.has_flag(ObjectBase::BEHIND_ARRAYS) && self.kind() == Kind::Object;
        let mut chain = std::iter::successors(prototype, |object| object.prototype(vm));
        if self.has_flag(ObjectBase::NOT_EXTENSIBLE) || is_object_prototype || chain.any(|object| object == self) {
            return false;
        }
        if self.has_flag(ObjectBase::BEHIND_ARRAYS) {
            vm.expose_holes();
        }
        self.own_array().into_iter().for_each(|array| array.widen(Array::IRREGULAR));
        self.forget_all_inherited(vm);
        let shape = self.shape(vm);
        let changed = match shape.layout.mode {
            Mode::Shaped | Mode::Constructed => shape.rebuilt(vm, prototype, true, |_, attributes| attributes),
            Mode::Dictionary | Mode::Watched => vm.root_shape(prototype, shape.layout),
        };
        self.set_shape(vm, changed);
        true
    }
}

enum Found {
    /// With the object that has it.
    Property(Object, Property),
    Exotic(Object),
    Nothing,
}
