//! Properties and their descriptors.

use std::ops::BitOr;

use crate::heap::{Field, Gc, Header, Kind, cell_type};
use crate::{JsResult, Name, Object, Value, Vm, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attributes(pub(crate) u8);

impl Attributes {
    pub const NONE: Self = Attributes(0);
    pub const WRITABLE: Self = Attributes(1);
    pub const ENUMERABLE: Self = Attributes(2);
    pub const CONFIGURABLE: Self = Attributes(4);
    /// What assignment creates.
    pub const DEFAULT: Self = Attributes(7);
    /// Writable and configurable, as methods are.
    pub const HIDDEN: Self = Attributes(5);
    /// The value is an [`Accessor`].
    pub const ACCESSOR: Self = Attributes(8);
    /// A function's `length`, `name` or `prototype`: the function holds or derives it, and it has no slot.
    pub(crate) const COMPUTED: Self = Attributes(16);
    /// In a dictionary: the value is the address of a [`crate::Builtin`] that nothing has touched yet.
    pub(crate) const LAZY: Self = Attributes(32);
    /// In a dictionary: the value is a [`crate::PropertyCell`].
    pub(crate) const BOXED: Self = Attributes(64);
    /// In a dictionary: the property is as the library defined it.
    pub(crate) const ORIGINAL: Self = Attributes(128);

    /// Whether any of `other` is set.
    #[inline(always)]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn with(self, other: Self, set: bool) -> Self {
        Attributes(if set { self.0 | other.0 } else { self.0 & !other.0 })
    }

    /// Without the bits that only say how the value is stored.
    #[inline(always)]
    pub(crate) const fn visible(self) -> Self {
        Attributes(self.0 & 15)
    }

    #[inline(always)]
    pub const fn is_writable(self) -> bool {
        self.has(Self::WRITABLE)
    }

    #[inline(always)]
    pub const fn is_enumerable(self) -> bool {
        self.has(Self::ENUMERABLE)
    }

    #[inline(always)]
    pub const fn is_configurable(self) -> bool {
        self.has(Self::CONFIGURABLE)
    }

    #[inline(always)]
    pub const fn is_accessor(self) -> bool {
        self.has(Self::ACCESSOR)
    }
}

impl BitOr for Attributes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

/// A getter and a setter, each a function or `undefined`. Never changes.
#[repr(C)]
pub struct Accessor {
    header: Header,
    pub getter: Field<Value>,
    pub setter: Field<Value>,
}

cell_type!(Accessor, Kind::Accessor);

impl Accessor {
    pub fn new(vm: &mut Vm, getter: Value, setter: Value) -> Gc<Accessor> {
        vm.allocate(Accessor {
            header: Kind::Accessor.header(),
            getter: Field::new(getter),
            setter: Field::new(setter),
        })
    }
}

/// A complete property.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    /// For an accessor property, the [`Accessor`].
    pub value: Value,
    pub attributes: Attributes,
}

impl Property {
    #[inline]
    pub fn new(value: impl Into<Value>, attributes: Attributes) -> Self {
        Property { value: value.into(), attributes }
    }

    #[inline]
    pub fn accessor(self) -> Option<Gc<Accessor>> {
        self.attributes.is_accessor().then(|| self.value.downcast())?
    }

    /// The value, or the result of the getter.
    #[inline]
    pub fn read(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        match self.accessor().map(|accessor| accessor.getter.get()) {
            None => Ok(self.value),
            Some(Value::UNDEFINED) => Ok(Value::UNDEFINED),
            Some(getter) => vm.call(getter, receiver, &[]),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PropertyDescriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<Property> for PropertyDescriptor {
    #[inline]
    fn from(property: Property) -> Self {
        let (accessor, attributes) = (property.accessor(), property.attributes);
        PropertyDescriptor {
            value: accessor.is_none().then_some(property.value),
            get: accessor.map(|accessor| accessor.getter.get()),
            set: accessor.map(|accessor| accessor.setter.get()),
            writable: accessor.is_none().then_some(attributes.is_writable()),
            enumerable: Some(attributes.is_enumerable()),
            configurable: Some(attributes.is_configurable()),
        }
    }
}

impl PropertyDescriptor {
    #[inline]
    pub fn data(value: impl Into<Value>, attributes: Attributes) -> Self {
        Property::new(value, attributes).into()
    }

    /// `{ value }` and nothing else.
    pub fn only_value(value: Value) -> Self {
        PropertyDescriptor { value: Some(value), ..Self::default() }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The checks of <https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor>
    pub fn is_compatible_with(&self, vm: &mut Vm, extensible: bool, current: Option<Property>) -> bool {
        let Some(current) = current else { return extensible };
        let attributes = current.attributes;
        if attributes.is_configurable() {
            return true;
        }
        if self.configurable == Some(true) || self.enumerable == Some(!attributes.is_enumerable()) {
            return false;
        }
        match current.accessor() {
            Some(accessor) => {
                !self.is_data()
                    && self.get.is_none_or(|getter| getter == accessor.getter.get())
                    && self.set.is_none_or(|setter| setter == accessor.setter.get())
            }
            None if self.is_accessor() => false,
            None if attributes.is_writable() => true,
            None => self.writable != Some(true) && self.value.is_none_or(|value| value.same_value(vm, current.value)),
        }
    }

    /// The property that results from applying this to `current`, or to nothing.
    pub fn applied_to(&self, vm: &mut Vm, current: Option<Property>) -> Property {
        let old = current.map(PropertyDescriptor::from).unwrap_or_default();
        let attributes = Attributes::NONE
            .with(Attributes::ENUMERABLE, self.enumerable.or(old.enumerable) == Some(true))
            .with(Attributes::CONFIGURABLE, self.configurable.or(old.configurable) == Some(true));
        if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            let [getter, setter] =
                [self.get.or(old.get), self.set.or(old.set)].map(|half| half.unwrap_or(Value::UNDEFINED));
            return Property::new(Accessor::new(vm, getter, setter), attributes | Attributes::ACCESSOR);
        }
        let attributes = attributes.with(Attributes::WRITABLE, self.writable.or(old.writable) == Some(true));
        Property::new(self.value.or(old.value).unwrap_or(Value::UNDEFINED), attributes)
    }

    /// <https://tc39.es/ecma262/#sec-topropertydescriptor>
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let object = value.as_object().ok_or_else(|| vm.raise(message::DESCRIPTOR_NOT_OBJECT, value))?;
        let field = |vm: &mut Vm, name: Name| object.has_property(vm, name)?.then(|| object.get(vm, name)).transpose();
        let function = |vm: &mut Vm, name: Name, message| match field(vm, name)? {
            Some(value) if !value.is_callable() && !value.is_undefined() => Err(vm.raise(message, value)),
            value => Ok(value),
        };
        let descriptor = PropertyDescriptor {
            enumerable: field(vm, Name::Enumerable)?.map(Value::to_boolean),
            configurable: field(vm, Name::Configurable)?.map(Value::to_boolean),
            value: field(vm, Name::Value)?,
            writable: field(vm, Name::Writable)?.map(Value::to_boolean),
            get: function(vm, Name::Get, message::GETTER_NOT_FUNCTION)?,
            set: function(vm, Name::Set, message::SETTER_NOT_FUNCTION)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(vm.raise(message::ACCESSOR_WITH_VALUE, ()));
        }
        Ok(descriptor)
    }

    /// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
    pub fn to_object(&self, vm: &mut Vm) -> Object {
        let object = vm.new_object();
        let fields = [
            (Name::Value, self.value),
            (Name::Writable, self.writable.map(Value::from)),
            (Name::Get, self.get),
            (Name::Set, self.set),
            (Name::Enumerable, self.enumerable.map(Value::from)),
            (Name::Configurable, self.configurable.map(Value::from)),
        ];
        for (name, value) in fields {
            value.into_iter().for_each(|value| object.put(vm, name, value, Attributes::DEFAULT));
        }
        object
    }
}
