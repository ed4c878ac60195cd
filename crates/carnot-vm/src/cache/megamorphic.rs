//! The engine's tables from a shape and a key to a handler. They serve sites that have met many shapes,
//! computed keys, and all property access from Rust.
//!
//! The collector does not trace them. Whatever a live handler points to outlives minor collections, and
//! full ones clear the tables. An entry may outlast its key only if its handler does not depend on the key.

use super::{Access, Handler, HandlerKind};
use crate::*;

const SMALLEST: usize = 64;
const LARGEST: usize = 1 << 14;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct MegamorphicEntry {
    pub handler: Handler,
    pub key: Option<PropertyKey>,
}

/// Direct-mapped. It grows as entries are replaced, so that a small program touches little memory.
#[repr(C)]
pub struct MegamorphicTable {
    pub first: *const MegamorphicEntry,
    /// Turns a hash into the byte offset of an entry.
    pub mask: usize,
    entries: Vec<MegamorphicEntry>,
    replaced: usize,
}

impl MegamorphicTable {
    /// The hash is the low half of the key's address plus this multiple of the shape id, doubled.
    pub const SHAPE_MULTIPLIER: u32 = 0x9E37_79B0;

    fn new(len: usize) -> Self {
        let entries = vec![MegamorphicEntry { handler: Handler::UNUSED, key: None }; len];
        MegamorphicTable {
            first: entries.as_ptr(),
            mask: (len - 1) * size_of::<MegamorphicEntry>(),
            entries,
            replaced: 0,
        }
    }

    #[inline(always)]
    fn index(&self, shape: ShapeId, key: PropertyKey) -> usize {
        let hash = shape.0.wrapping_mul(Self::SHAPE_MULTIPLIER).wrapping_add(key.raw().bits() as u32).wrapping_mul(2);
        (hash as usize & self.mask) / size_of::<MegamorphicEntry>()
    }

    #[inline(always)]
    pub(super) fn find(&self, shape: ShapeId, key: PropertyKey) -> Option<Handler> {
        // SAFETY: the mask keeps the index below the length.
        let entry = unsafe { self.entries.get_unchecked(self.index(shape, key)) };
        (entry.key == Some(key) && entry.handler.shape == shape).then_some(entry.handler)
    }

    fn insert(&mut self, key: PropertyKey, handler: Handler) {
        let index = self.index(handler.shape, key);
        let old = std::mem::replace(&mut self.entries[index], MegamorphicEntry { handler, key: Some(key) });
        self.replaced += usize::from(old.key.is_some());
        if self.replaced > self.entries.len() / 2 && self.entries.len() < LARGEST {
            *self = Self::new(self.entries.len() * 4);
        }
    }
}

#[repr(C)]
pub(crate) struct Megamorphic {
    pub loads: MegamorphicTable,
    pub stores: MegamorphicTable,
}

impl Megamorphic {
    pub fn new() -> Self {
        Megamorphic { loads: MegamorphicTable::new(SMALLEST), stores: MegamorphicTable::new(SMALLEST) }
    }

    pub fn clear(&mut self) {
        self.loads.entries.iter_mut().chain(&mut self.stores.entries).for_each(|entry| entry.key = None);
    }
}

impl Vm {
    /// Resolves an access and enters it in the tables.
    #[inline(never)]
    pub(super) fn resolve_shared(&mut self, value: Value, key: PropertyKey, access: Access, computed: bool) -> Handler {
        let handler = self.resolve(value, key, access, computed);
        // A primitive's handler belongs to one realm. An absent cell on no prototype does not keep its key
        // alive, and neither does a handler that caches nothing.
        let is_shared = (value.is_object() || self.realm_count == 1)
            && !matches!(handler.kind, HandlerKind::Generic | HandlerKind::Dictionary);
        if is_shared && access != Access::Define {
            if handler.cell().is_some_and(|cell| cell.is_absent()) {
                self.promoted.extend(key.raw().as_cell());
            }
            let table = if access == Access::Load { &mut self.megamorphic.loads } else { &mut self.megamorphic.stores };
            table.insert(key, handler);
        }
        handler
    }

    /// The handler for reading a key that is no index. Runs no script.
    pub fn load_handler_of(&mut self, value: Value, key: PropertyKey) -> Handler {
        self.resolve(value, key, Access::Load, false)
    }

    /// GetV, for any key.
    #[inline]
    pub fn get_property(&mut self, value: Value, key: PropertyKey) -> JsResult<Value> {
        match key.as_index() {
            Some(index) => self.get_element(value, index, &mut 0),
            None => self.get_shared(value, key, value),
        }
    }

    #[inline]
    pub(super) fn get_shared(&mut self, holder: Value, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let cached = self.megamorphic.loads.find(ShapeId::of(holder), key);
        // SAFETY: the handler is for the holder's shape.
        cached
            .and_then(|handler| unsafe { handler.load(self, holder, key, receiver) })
            .unwrap_or_else(|| self.get_after_miss(holder, key, receiver))
    }

    #[inline(never)]
    fn get_after_miss(&mut self, holder: Value, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        if let Some(object) = holder.as_object().filter(|&object| object.is_plain_dictionary()) {
            return object.load_from_dictionary(self, key, receiver);
        }
        let handler = self.resolve_shared(holder, key, Access::Load, true);
        self.load_through(handler, holder, key, receiver)
    }

    /// Loads with a handler that was just resolved.
    pub(super) fn load_through(
        &mut self,
        handler: Handler,
        holder: Value,
        key: PropertyKey,
        receiver: Value,
    ) -> JsResult<Value> {
        // SAFETY: the handler is for the holder's shape.
        let loaded =
            (handler.shape == ShapeId::of(holder)).then(|| unsafe { handler.load(self, holder, key, receiver) });
        loaded.flatten().unwrap_or_else(|| self.get_uncached(holder, key, receiver))
    }

    pub(super) fn get_uncached(&mut self, holder: Value, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        if let Some(property) = holder.as_string().and_then(|string| string.own_property(self, key)) {
            return Ok(property.value);
        }
        match holder.as_object().or_else(|| self.primitive_prototype(holder)) {
            Some(object) => object.get_with_receiver(self, key, receiver),
            None => Err(self.raise(message::CANNOT_READ, (holder, key))),
        }
    }

    /// PutValue, for any key.
    #[inline]
    pub fn set_property(&mut self, target: Value, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        match key.as_index() {
            Some(index) => self.set_element(target, index, value, strict, &mut 0),
            None => self.set_shared(target, key, value, strict, true),
        }
    }

    #[inline]
    pub(super) fn set_shared(
        &mut self,
        target: Value,
        key: PropertyKey,
        value: Value,
        strict: bool,
        computed: bool,
    ) -> JsResult<()> {
        let cached = match target.as_object() {
            Some(object) if object.is_plain_dictionary() => {
                Some(Handler::new(object.shape_id(), HandlerKind::Dictionary))
            }
            _ => self.megamorphic.stores.find(ShapeId::of(target), key),
        };
        cached.and_then(|handler| self.store_through(handler, target, key, value, strict)).unwrap_or_else(|| {
            let handler = self.resolve_shared(target, key, Access::Store, computed);
            self.store_through(handler, target, key, value, strict)
                .unwrap_or_else(|| self.set_uncached(target, key, value, strict))
        })
    }

    /// Stores with a handler, unless it is stale or for another shape.
    #[inline]
    pub(super) fn store_through(
        &mut self,
        handler: Handler,
        target: Value,
        key: PropertyKey,
        value: Value,
        strict: bool,
    ) -> Option<JsResult<()>> {
        let object = target.as_object().filter(|object| object.shape_id() == handler.shape)?;
        // SAFETY: the handler is for the object's shape.
        let stored = unsafe {
            if handler.store_quickly(self, object, value, Access::Store) {
                return Some(Ok(()));
            }
            handler.store_slowly(self, object, key, value)?
        };
        Some(stored.and_then(|stored| if stored || !strict { Ok(()) } else { Err(self.store_refused(target, key)) }))
    }

    pub(super) fn set_uncached(&mut self, target: Value, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        if target.is_nullish() {
            return Err(self.raise(message::CANNOT_SET, (target, key)));
        }
        let stored = target.to_object(self)?.set_with_receiver(self, key, value, target)?;
        if stored || !strict { Ok(()) } else { Err(self.store_refused(target, key)) }
    }

    /// Works out why [[Set]] returned false.
    #[cold]
    pub(crate) fn store_refused(&mut self, target: Value, key: PropertyKey) -> Throw {
        let mut holder = target.to_object(self).ok();
        while let Some(object) = holder {
            if object.kind().is_proxy() {
                return self.raise(message::TRAP_RETURNED_FALSE, ("set", key));
            }
            match object.own_attributes(self, key).ok().flatten() {
                Some(attributes) if attributes.is_accessor() => return self.raise(message::GETTER_ONLY, (key, target)),
                Some(attributes) if attributes.is_writable() && object.kind() != Kind::Namespace => break,
                Some(_) => return self.raise(message::READ_ONLY, (key, target.type_of().text(), target)),
                None => holder = object.prototype(self),
            }
        }
        match target.is_object() {
            true => self.raise(message::ADD_NOT_EXTENSIBLE, key),
            false => self.raise(message::CANNOT_SET_ON_PRIMITIVE, (key, target.type_of().text(), target)),
        }
    }

    /// Does CreateDataProperty if that is a simple matter, and says whether it was.
    #[inline]
    pub(crate) fn try_to_define(&mut self, object: Object, key: PropertyKey, value: Value) -> bool {
        if let Some(index) = key.as_index() {
            return object
                .downcast::<Array>()
                .is_some_and(|array| array.try_to_store(self, index as usize, value, &mut 0));
        }
        if object.is_dictionary() {
            return false;
        }
        let known = object.shape(self).existing_transition(self, key, Attributes::DEFAULT);
        if let Some(child) =
            known.filter(|_| object.kind() == Kind::Object && !object.has_flag(ObjectBase::NOT_EXTENSIBLE))
        {
            // SAFETY: that is a child of the object's shape, for a data property.
            unsafe { object.transition(self, child, value) };
            return true;
        }
        let handler = self.resolve(object.into(), key, Access::Define, true);
        // SAFETY: the handler was just resolved for this object.
        unsafe { handler.store_quickly(self, object, value, Access::Define) }
    }

    #[inline]
    fn load_handler(&mut self, object: Object, key: PropertyKey) -> Option<Handler> {
        if key.as_index().is_some() || object.is_plain_dictionary() {
            return None;
        }
        let is_fresh = |handler: &Handler| handler.cell().is_none_or(|cell| !cell.is_dead());
        let cached = self.megamorphic.loads.find(object.shape_id(), key).filter(is_fresh);
        Some(cached.unwrap_or_else(|| self.resolve_shared(object.into(), key, Access::Load, true)))
    }

    /// HasProperty, if a handler can tell.
    #[inline]
    pub(crate) fn has_cached(&mut self, object: Object, key: PropertyKey) -> Option<bool> {
        self.load_handler(object, key)?.finds(false)
    }

    #[inline]
    pub(crate) fn has_own_cached(&mut self, object: Object, key: PropertyKey) -> Option<bool> {
        // The cell that a shaped object inherits may be its prototype's own.
        self.load_handler(object, key).filter(|_| !object.is_watched())?.finds(true)
    }
}

impl Handler {
    /// Whether the key exists, or is an own one of a shaped object, if this load handler can tell.
    #[inline]
    pub fn finds(self, only_own: bool) -> Option<bool> {
        match (self.kind, self.cell()) {
            (HandlerKind::Generic | HandlerKind::Dictionary, _) => None,
            (_, Some(cell)) => (!cell.is_dead()).then(|| !only_own && !cell.is_absent()),
            (_, None) => Some(true),
        }
    }
}

impl Object {
    /// A dictionary that is not watched, and whose kind has no say about any key.
    #[inline(always)]
    fn is_plain_dictionary(self) -> bool {
        self.header().flags.get() & (ObjectBase::DICTIONARY | ObjectBase::WATCHED) == ObjectBase::DICTIONARY
            && self.kind() == Kind::Object
    }
}
