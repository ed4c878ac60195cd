//! Objects.
//!
//! An object is a header with a shape id, a pointer to storage, the fixed fields of its kind, and inline
//! slots. Its named properties are in one of three modes:
//!
//! - **Shaped**: the [`Shape`] says where each value lies, inline or in overflow storage.
//! - **Dictionary**: the storage is a hash table. For objects used as maps.
//! - **Watched**: a dictionary with a shape of its own, whose properties caches reach through
//!   [`PropertyCell`]s. For prototypes, built-in objects and the global object.
//!
//! Elements are dense, in an [`Array`], until they become sparse; then they are dictionary entries.

mod arguments;
mod array;
mod buffer;
mod descriptor;
mod elements;
mod exotic;
mod instance;
mod integrity;
mod internal_methods;
mod key_list;
mod map;
mod named;
mod operations;
mod ordinary;
mod property_cell;
mod shape;
mod stability;
mod transitions;
mod typed_array;
mod watched;
mod wrapper;

pub use arguments::MappedArguments;
pub use array::Array;
pub(crate) use buffer::ExtraViews;
pub use buffer::{ArrayBuffer, SharedMemory, View};
pub use descriptor::{Accessor, Attributes, Property, PropertyDescriptor};
pub use exotic::{Exotic, Namespace, Proxy};
pub use instance::{Class, Instance, InstanceBase};
pub use integrity::IntegrityLevel;
pub use key_list::KeyList;
pub use map::{KeyedCollection, MapCursor};
pub use operations::Enumerate;
pub use property_cell::{CellState, PropertyCell};
pub use shape::{Layout, Location, Mode, Shape, ShapeId};
pub(crate) use transitions::Shapes;
pub use typed_array::{Element, ElementType, TypedArray};
pub use wrapper::Wrapper;

use crate::heap::{AnyCell, CellType, Field, Gc, Header, Kind};
use crate::{RealmShape, Value, Vm};

pub type Object = Gc<ObjectBase>;

/// The start of every object.
#[repr(C)]
pub struct ObjectBase {
    header: Header,
    /// Overflow slots, or a dictionary's table. The first word of either leads to the elements.
    pub(crate) storage: Field<Option<Gc<AnyCell>>>,
}

// SAFETY: every object kind has a layout that starts with `ObjectBase`.
unsafe impl CellType for ObjectBase {
    #[inline(always)]
    fn matches(cell: Gc<AnyCell>) -> bool {
        cell.kind().is_object()
    }
}

/// A cell layout whose first field is an [`ObjectBase`].
///
/// # Safety
/// It must be `repr(C)` and start so.
pub unsafe trait ObjectLayout {}

/// States which object kinds have a layout.
macro_rules! object_type {
    ($layout:ty, $kinds:pat $(if $guard:expr)?) => {
        $crate::heap::cell_type!($layout, $kinds $(if $guard)?);
        // SAFETY: the layout is defined beside this, with its base first.
        unsafe impl $crate::object::ObjectLayout for $layout {}
    };
}
pub(crate) use object_type;

impl<T: ObjectLayout> Gc<T> {
    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the layout starts with an `ObjectBase`.
        unsafe { self.cast() }
    }
}

impl ObjectBase {
    pub const STORAGE_OFFSET: usize = std::mem::offset_of!(ObjectBase, storage);

    pub const NOT_EXTENSIBLE: u8 = 1;
    pub const DICTIONARY: u8 = 2;
    pub const WATCHED: u8 = 4;
    /// The prototype of objects, arrays or strings: a hole reads as `undefined` only while these have no elements.
    pub(crate) const BEHIND_ARRAYS: u8 = 8;
    /// A dictionary that has had an enumerable property.
    pub(crate) const HAS_ENUMERABLE: u8 = 16;
    pub const CONSTRUCTOR: u8 = 32;
    /// The elements are dictionary entries.
    pub(crate) const SPARSE: u8 = 64;

    #[inline(always)]
    pub(crate) fn new(shape: Gc<Shape>) -> Self {
        ObjectBase { header: Header::new(shape.id().0, shape.layout.kind as u8, 0, 0), storage: Field::default() }
    }
}

impl Vm {
    /// `{}`
    #[inline]
    pub fn new_object(&mut self) -> Object {
        let shape = self.realm_shape(RealmShape::Object);
        self.new_object_with_shape(shape)
    }

    /// <https://tc39.es/ecma262/#sec-ordinaryobjectcreate>
    pub fn new_object_with_prototype(&mut self, prototype: Option<Object>) -> Object {
        let shape = self.root_shape(prototype, Layout::plain(Layout::DEFAULT_CAPACITY));
        self.new_object_with_shape(shape)
    }

    /// `{}`, with room for this many properties in its own cell.
    pub fn new_object_with_capacity(&mut self, capacity: usize) -> Object {
        let prototype = self.intrinsic(crate::Intrinsic::ObjectPrototype);
        let shape =
            self.root_shape(Some(prototype), Layout::plain(capacity.clamp(1, Layout::GENEROUS_CAPACITY.into()) as u8));
        self.new_object_with_shape(shape)
    }

    /// The shape must be a root, or else the caller fills the inline slots before it allocates again.
    #[inline(always)]
    pub(crate) fn new_object_with_shape(&mut self, shape: Gc<Shape>) -> Object {
        self.allocate_with_tail(ObjectBase::new(shape), shape.inline_capacity() * 8)
    }

    /// An object with these values for the properties of a shape from [`Vm::literal_shape`].
    #[inline(always)]
    pub fn new_object_from(&mut self, shape: Gc<Shape>, values: &[Value]) -> Object {
        assert!(
            shape.layout.kind == Kind::Object && values.len() == shape.inline_count() && values.len() == shape.len()
        );
        let object = self.new_object_with_shape(shape);
        // SAFETY: the object has at least that many inline slots, and is too new to need the barrier.
        values.iter().enumerate().for_each(|(index, &value)| unsafe { object.tail::<Value>().add(index).write(value) });
        object
    }

    /// An object with more fields than the base, and `capacity` inline slots after them.
    #[inline]
    pub(crate) fn allocate_object<T: ObjectLayout>(
        &mut self,
        kind: Kind,
        prototype: Option<Object>,
        capacity: u8,
        create: impl FnOnce(ObjectBase) -> T,
    ) -> Gc<T> {
        let shape = self.root_shape(prototype, Layout::of::<T>(kind, capacity));
        self.allocate_with_tail(create(ObjectBase::new(shape)), shape.inline_capacity() * 8)
    }
}

impl Object {
    #[inline(always)]
    pub fn shape_id(self) -> ShapeId {
        ShapeId(self.header.shape.get())
    }

    #[inline(always)]
    pub fn shape(self, vm: &Vm) -> Gc<Shape> {
        // SAFETY: an object keeps its shape alive.
        unsafe { vm.shapes.get(self.shape_id()) }
    }

    pub(crate) fn set_shape(self, vm: &mut Vm, shape: Gc<Shape>) {
        self.shape(vm).note_departure(vm);
        self.write_shape(shape);
    }

    /// For an object that is still being made, or that takes a child of its shape. Needs no barrier, because every
    /// shape survives minor collections.
    #[inline]
    pub(crate) fn write_shape(self, shape: Gc<Shape>) {
        self.header.shape.set(shape.id().0);
    }

    /// The [[Prototype]] slot. Only a proxy answers [[GetPrototypeOf]] differently.
    #[inline(always)]
    pub fn prototype(self, vm: &Vm) -> Option<Object> {
        self.shape(vm).prototype.get()
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.kind().is_callable()
    }

    #[inline(always)]
    pub fn is_constructor(self) -> bool {
        self.has_flag(ObjectBase::CONSTRUCTOR)
    }

    #[inline(always)]
    pub fn is_dictionary(self) -> bool {
        self.has_flag(ObjectBase::DICTIONARY)
    }

    #[inline(always)]
    pub fn is_watched(self) -> bool {
        self.has_flag(ObjectBase::WATCHED)
    }
}
