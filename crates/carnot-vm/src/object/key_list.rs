//! The enumerable string keys of a shape, with their locations: for `for-in`, spread, `Object.keys` and JSON.

use super::{Attributes, Enumerate, Location, Object, Shape};
use crate::heap::{Field, Gc, Header, Kind, cell_type};
use crate::{PropertyKey, Value, Vm};

/// Pairs of a key and a location follow.
#[repr(C)]
pub struct KeyList {
    /// The shape field is the shape that the locations belong to, or none.
    header: Header,
    len: Field<u32>,
}

cell_type!(KeyList, Kind::KeyList);

#[repr(C)]
pub(crate) struct ListedKey {
    key: Field<PropertyKey>,
    /// The byte offset of an inline slot, the negated offset of an overflow slot, or zero for neither.
    location: Field<i32>,
}

/// The shape has a symbol key.
const HAS_SYMBOLS: u8 = 1;
/// The shape has a string key that is not listed.
const HAS_HIDDEN: u8 = 2;
/// The shape is no literal's: a property is not inline, or has other than the default attributes.
const UNUSUAL: u8 = 4;

impl KeyList {
    pub const LEN_OFFSET: usize = std::mem::offset_of!(KeyList, len);

    /// A list of keys that belongs to no shape.
    pub(crate) fn new(vm: &mut Vm, keys: impl ExactSizeIterator<Item = PropertyKey>) -> Gc<KeyList> {
        let fields = KeyList { header: Kind::KeyList.header(), len: Field::new(keys.len() as u32) };
        let list = vm.allocate_with_tail(fields, keys.len() * size_of::<ListedKey>());
        for (listed, key) in list.entries().iter().zip(keys) {
            listed.key.set_unbarriered(key);
            listed.location.set_unbarriered(0);
        }
        list
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Gc<KeyList> {
    #[inline(always)]
    fn entries<'a>(self) -> &'a [ListedKey] {
        // SAFETY: that many entries follow, and the slice is itself a root.
        unsafe { std::slice::from_raw_parts(self.tail(), self.len()) }
    }

    #[inline(always)]
    pub fn key(self, index: usize) -> PropertyKey {
        self.entries()[index].key.get()
    }

    /// Whether the object has the shape that this list was made from.
    #[inline(always)]
    pub fn describes(self, object: Object) -> bool {
        object.shape_id().0 == self.header.shape.get()
    }

    /// The value under a key, if it is a data property and the object still has the list's shape.
    #[inline(always)]
    pub fn read(self, object: Object, index: usize) -> Option<Value> {
        let location = match self.entries()[index].location.get() {
            0 => return None,
            offset @ 1.. => Location::Inline(offset as u16),
            negated => Location::Overflow(-negated as u16),
        };
        // SAFETY: the location comes from the object's shape.
        self.describes(object).then(|| unsafe { object.read_slot(location) })
    }

    /// Whether a visit of these keys misses none, even if a getter makes another property enumerable.
    #[inline]
    pub fn is_complete_for(self, which: Enumerate) -> bool {
        !self.has_flag(HAS_HIDDEN | if which == Enumerate::Strings { 0 } else { HAS_SYMBOLS })
    }

    /// Whether the shape's properties are exactly these keys, as plain inline data.
    #[inline]
    pub(crate) fn is_like_literal(self) -> bool {
        !self.has_flag(HAS_HIDDEN | HAS_SYMBOLS | UNUSUAL)
    }
}

impl Object {
    /// All enumerable own string keys in order, if the object is shaped and has no elements.
    #[inline]
    pub fn key_list(self, vm: &mut Vm) -> Option<Gc<KeyList>> {
        let shape = self.shape(vm);
        (!self.is_dictionary() && !self.may_have_elements())
            .then(|| shape.key_list.get().unwrap_or_else(|| shape.build_key_list(vm)))
    }
}

impl Gc<Shape> {
    #[cold]
    fn build_key_list(self, vm: &mut Vm) -> Gc<KeyList> {
        let is_listed =
            |property: &Gc<Shape>| property.key().as_symbol().is_none() && property.attributes.is_enumerable();
        let (listed, others): (Vec<_>, Vec<_>) = self.properties().partition(is_listed);
        let list = KeyList::new(vm, listed.iter().map(|property| property.key()));
        list.header.shape.set(self.id().0);
        for (entry, property) in list.entries().iter().zip(&listed) {
            entry.location.set_unbarriered(match property.location {
                _ if property.attributes.has(Attributes::ACCESSOR | Attributes::COMPUTED) => 0,
                Location::Inline(offset) => offset.into(),
                Location::Overflow(offset) => -i32::from(offset),
            });
            list.set_flag(if property.attributes == Attributes::DEFAULT && property.overflow_count() == 0 {
                0
            } else {
                UNUSUAL
            });
        }
        others
            .iter()
            .for_each(|other| list.set_flag(if other.key().as_symbol().is_some() { HAS_SYMBOLS } else { HAS_HIDDEN }));
        self.key_list.set(vm, Some(list));
        list
    }
}
