//! Objects with internal slots that the library or the host defines, through [`crate::instance!`].

use super::{Object, ObjectBase, ObjectLayout};
use crate::Vm;
use crate::heap::{AnyCell, Gc, Kind};

/// Identifies a layout by its address.
#[derive(Debug)]
pub struct Class {
    pub name: &'static str,
}

#[repr(C)]
pub struct InstanceBase {
    base: ObjectBase,
    class: &'static Class,
}

/// # Safety
/// The layout must be `repr(C)`: an [`InstanceBase`], then only [`crate::Field`]s. No other layout has its class.
pub unsafe trait Instance: ObjectLayout + Sized {
    fn class() -> &'static Class;
}

impl Gc<AnyCell> {
    #[inline(always)]
    pub fn class(self) -> Option<&'static Class> {
        // SAFETY: that kind has this layout.
        (self.kind() == Kind::Instance).then(|| unsafe { self.cast::<InstanceBase>() }.class)
    }
}

impl Vm {
    /// `create` wraps the base in the whole layout: `|base| Date { base, time: Field::new(time) }`.
    #[inline]
    pub fn new_instance<T: Instance>(
        &mut self,
        prototype: Option<Object>,
        create: impl FnOnce(InstanceBase) -> T,
    ) -> Gc<T> {
        self.allocate_object(Kind::Instance, prototype, 0, |base| create(InstanceBase { base, class: T::class() }))
    }

    /// As [`Vm::new_instance`], for objects that are made often or that start with properties. The shape
    /// comes from [`Vm::instance_shape`], and `values` has one value for each of its properties.
    #[inline]
    pub fn new_instance_with_shape<T: Instance>(
        &mut self,
        shape: Gc<super::Shape>,
        values: &[crate::Value],
        create: impl FnOnce(InstanceBase) -> T,
    ) -> Gc<T> {
        let layout = shape.layout;
        assert!(layout.kind == Kind::Instance && usize::from(layout.fixed_words) * 8 == size_of::<T>());
        assert!(values.len() == shape.inline_count() && values.len() == shape.len());
        let base = InstanceBase { base: ObjectBase::new(shape), class: T::class() };
        let instance = self.allocate_with_tail(create(base), shape.inline_capacity() * 8);
        // SAFETY: the object has at least that many inline slots, and is too new to need the barrier.
        unsafe { instance.tail::<crate::Value>().copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        instance
    }

    pub fn instance_shape<T: Instance>(
        &mut self,
        prototype: Object,
        properties: &[(crate::PropertyKey, super::Attributes)],
    ) -> Gc<super::Shape> {
        let root = self.root_shape(Some(prototype), super::Layout::of::<T>(Kind::Instance, properties.len() as u8));
        properties.iter().fold(root, |shape, &(key, attributes)| shape.with_property(self, key, attributes))
    }
}

impl<T: Instance> Gc<T> {
    /// The first own property's value, if the object has this shape from [`Vm::instance_shape`].
    #[inline]
    pub fn first_property<'a>(self, shape: Gc<super::Shape>) -> Option<&'a crate::Field<crate::Value>> {
        // SAFETY: with that shape, the first inline slot follows the fixed fields and holds a value.
        (self.object().shape_id() == shape.id() && shape.inline_count() > 0).then(|| unsafe { &*self.tail() })
    }
}

/// Defines an object with internal slots. Each field gets the type `Field<…>`, after a field named `base`.
///
/// ```
/// carnot_vm::instance! {
///     /// <https://tc39.es/ecma262/#sec-properties-of-date-instances>
///     pub struct Date { pub time: f64 }
/// }
/// ```
#[macro_export]
macro_rules! instance {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)? }) => {
        $(#[$meta])*
        #[repr(C)]
        $visibility struct $name {
            $visibility base: $crate::InstanceBase,
            $($(#[$field_meta])* $field_visibility $field: $crate::Field<$type>,)*
        }

        // SAFETY: the layout above starts with an object's base.
        unsafe impl $crate::ObjectLayout for $name {}

        // SAFETY: the layout above has only fields after its base, and the class is its own.
        unsafe impl $crate::Instance for $name {
            #[inline(always)]
            fn class() -> &'static $crate::Class {
                static CLASS: $crate::Class = $crate::Class { name: stringify!($name) };
                &CLASS
            }
        }

        // SAFETY: only this layout is allocated with this class.
        unsafe impl $crate::CellType for $name {
            #[inline(always)]
            fn matches(cell: $crate::Gc<$crate::AnyCell>) -> bool {
                cell.class().is_some_and(|class| std::ptr::eq(class, <Self as $crate::Instance>::class()))
            }
        }
    };
}
