//! Handlers: what reading or writing one key does for objects of one shape.

use std::cell::Cell;

use crate::heap::{Tracer, cell_type};
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Also `in`.
    Load,
    Store,
    /// CreateDataProperty, and adding a private field.
    Define,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum HandlerKind {
    /// The site has not run.
    Unused = 0,
    /// An own data property at `offset` in the object.
    Inline,
    /// The same, in its overflow storage.
    Overflow,
    /// `data` is the [`PropertyCell`] of a data property, or of an absent one.
    Cell,
    /// `data` is the [`PropertyCell`] of an accessor.
    CellAccessor,
    InlineAccessor,
    OverflowAccessor,
    /// `data` is the shape with the new property, which goes at `offset`. A store needs that shape's guard alive.
    AddInline,
    AddOverflow,
    ArrayLength,
    StringLength,
    /// `data` is the [`PropertyCell`] of the original getter.
    TypedArrayLength,
    FunctionPrototype,
    /// Look in the object's table first.
    Dictionary,
    /// Nothing can be cached.
    Generic,
    /// In a site, with no shape: `data` is its [`Handlers`].
    Polymorphic,
    /// In a site, with no shape.
    Megamorphic,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Handler {
    pub shape: ShapeId,
    pub kind: HandlerKind,
    /// In a site's own handler: whether a failed store throws.
    pub(super) strict: bool,
    pub offset: u16,
    pub data: Option<Gc<AnyCell>>,
}

impl Handler {
    pub(super) const UNUSED: Handler = Handler::new(ShapeId::NONE, HandlerKind::Unused);

    pub(super) const fn new(shape: ShapeId, kind: HandlerKind) -> Self {
        Handler { shape, kind, strict: false, offset: 0, data: None }
    }

    pub(super) fn with_data<T>(self, data: Gc<T>) -> Self {
        Handler { data: Some(data.erase()), ..self }
    }

    pub fn cell(self) -> Option<Gc<PropertyCell>> {
        self.data?.downcast()
    }

    pub fn new_shape(self) -> Option<Gc<Shape>> {
        self.data?.downcast()
    }

    /// For the kinds that have a slot.
    #[inline(always)]
    pub fn location(self) -> Location {
        match self.kind {
            HandlerKind::Inline | HandlerKind::InlineAccessor | HandlerKind::AddInline => Location::Inline(self.offset),
            _ => Location::Overflow(self.offset),
        }
    }

    /// # Safety
    /// The kind must say that `data` is a `T`.
    #[inline(always)]
    unsafe fn data_as<T>(self) -> Gc<T> {
        // SAFETY: upheld by the caller.
        unsafe { self.data.unwrap_unchecked().cast() }
    }

    /// The value, where getting it takes no call and no allocation.
    ///
    /// # Safety
    /// `holder` must have this load handler's shape.
    #[inline(always)]
    pub(crate) unsafe fn load_quickly(self, holder: Value) -> Option<Value> {
        // SAFETY: the shape implies the layout that each kind reads.
        unsafe {
            let object = || holder.as_cell().unwrap_unchecked().cast::<ObjectBase>();
            match self.kind {
                HandlerKind::Inline => Some(object().read_slot(Location::Inline(self.offset))),
                HandlerKind::Cell => self.data_as::<PropertyCell>().value.get().present(),
                HandlerKind::Overflow => Some(object().read_slot(Location::Overflow(self.offset))),
                HandlerKind::ArrayLength => Some(object().cast::<Array>().len().into()),
                HandlerKind::StringLength => Some(object().cast::<StringCell>().len().into()),
                _ => None,
            }
        }
    }

    /// Gets the property, unless the handler has gone stale.
    ///
    /// # Safety
    /// As for `load_quickly`.
    #[inline(always)]
    pub(super) unsafe fn load(
        self,
        vm: &mut Vm,
        holder: Value,
        key: PropertyKey,
        receiver: Value,
    ) -> Option<JsResult<Value>> {
        // SAFETY: upheld by the caller.
        unsafe { self.load_quickly(holder).map(Ok).or_else(|| self.load_slowly(vm, holder, key, receiver)) }
    }

    #[inline(never)]
    unsafe fn load_slowly(
        self,
        vm: &mut Vm,
        holder: Value,
        key: PropertyKey,
        receiver: Value,
    ) -> Option<JsResult<Value>> {
        Some(match self.kind {
            HandlerKind::Dictionary => holder.as_object()?.load_from_dictionary(vm, key, receiver),
            HandlerKind::FunctionPrototype => Ok(holder.downcast::<Constructor>()?.prototype_property(vm)),
            HandlerKind::Generic => vm.get_uncached(holder, key, receiver),
            HandlerKind::TypedArrayLength if holder == receiver && !self.cell()?.is_dead() => {
                Ok(holder.downcast::<TypedArray>()?.length().unwrap_or(0).into())
            }
            // SAFETY: upheld by the caller.
            _ => Property::new(unsafe { self.accessor(holder) }?, Attributes::ACCESSOR).read(vm, receiver),
        })
    }

    unsafe fn accessor(self, holder: Value) -> Option<Gc<Accessor>> {
        match self.kind {
            HandlerKind::InlineAccessor | HandlerKind::OverflowAccessor => {
                // SAFETY: the caller vouches for the shape.
                unsafe { holder.as_object()?.read_slot(self.location()) }.downcast()
            }
            _ => self.cell()?.value.get().downcast(),
        }
    }

    /// Stores, and says whether it did, where that takes no call.
    ///
    /// # Safety
    /// `object` must have the shape of this handler, which must have been resolved for `access`.
    #[inline(always)]
    pub(crate) unsafe fn store_quickly(self, vm: &mut Vm, object: Object, value: Value, access: Access) -> bool {
        // SAFETY: the shape implies the layout that each kind writes.
        unsafe {
            match self.kind {
                HandlerKind::Inline => object.write_slot(vm, Location::Inline(self.offset), value),
                HandlerKind::AddInline | HandlerKind::AddOverflow => {
                    let shape = self.data_as::<Shape>();
                    if access == Access::Store && shape.guard.get().unwrap_unchecked().is_dead() {
                        return false;
                    }
                    object.transition(vm, shape, value);
                }
                HandlerKind::Overflow => object.write_slot(vm, Location::Overflow(self.offset), value),
                HandlerKind::Cell if !self.data_as::<PropertyCell>().is_dead() => {
                    self.data_as::<PropertyCell>().write(vm, value)
                }
                _ => return false,
            }
        }
        true
    }

    /// Runs a store that `store_quickly` left, unless the handler has gone stale. The result says if it succeeded.
    ///
    /// # Safety
    /// As for `store_quickly`.
    pub(super) unsafe fn store_slowly(
        self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        value: Value,
    ) -> Option<JsResult<bool>> {
        Some(match self.kind {
            HandlerKind::Dictionary if object.store_in_dictionary(vm, key, value) => Ok(true),
            HandlerKind::ArrayLength if object.own_array()?.try_to_truncate(vm, value) => Ok(true),
            HandlerKind::Dictionary | HandlerKind::ArrayLength | HandlerKind::Generic => {
                object.set_with_receiver(vm, key, value, object.into())
            }
            HandlerKind::CellAccessor | HandlerKind::InlineAccessor | HandlerKind::OverflowAccessor => {
                // SAFETY: upheld by the caller.
                let setter = unsafe { self.accessor(object.into()) }?.setter.get().defined();
                setter.map_or(Ok(false), |setter| vm.call(setter, object, &[value]).map(|_| true))
            }
            _ => return None,
        })
    }

    pub(super) fn trace(self, tracer: &mut Tracer) {
        tracer.mark_shape(self.shape);
        tracer.mark(self.data);
    }
}

impl Object {
    #[inline]
    pub(super) fn load_from_dictionary(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match (self.table().and_then(|table| table.find_identical(key.raw())), self.prototype(vm)) {
            (Some(entry), _) => self.read_entry(vm, key, entry).read(vm, receiver),
            (None, Some(prototype)) => prototype.get_with_receiver(vm, key, receiver),
            (None, None) => Ok(Value::UNDEFINED),
        }
    }

    /// Overwrites a plain entry, and says whether there was one.
    #[inline]
    fn store_in_dictionary(self, vm: &mut Vm, key: PropertyKey, value: Value) -> bool {
        let Some(table) = self.table() else { return false };
        let entry = table.find_identical(key.raw()).filter(|entry| entry.attributes() == Attributes::DEFAULT);
        entry.map(|entry| entry.value.set_in(vm, table, value)).is_some()
    }
}

impl Gc<Array> {
    fn try_to_truncate(self, vm: &mut Vm, length: Value) -> bool {
        let length =
            length.as_int().and_then(|length| u32::try_from(length).ok()).filter(|_| !self.is(Array::IRREGULAR));
        // A length that is set ahead of filling the array says how much room it needs.
        let has_room = |vm: &mut Vm, length: u32| length > 1 << 20 || self.reserve(vm, length as usize).is_ok();
        length.filter(|&length| has_room(vm, length)).map(|length| self.set_dense_length(vm, length)).is_some()
    }
}

/// The handlers of a polymorphic site. Unused ones come last.
#[repr(C)]
pub struct Handlers {
    header: Header,
    pub entries: [Cell<Handler>; Handlers::COUNT],
}

cell_type!(Handlers, Kind::Handlers);

impl Handlers {
    pub const COUNT: usize = 4;

    pub(super) fn new(vm: &mut Vm, first: Handler) -> Gc<Handlers> {
        let entries = std::array::from_fn(|index| Cell::new(if index == 0 { first } else { Handler::UNUSED }));
        vm.allocate(Handlers { header: Kind::Handlers.header(), entries })
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        self.entries.iter().for_each(|handler| handler.get().trace(tracer));
    }
}
