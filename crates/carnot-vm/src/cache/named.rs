//! The cache of a site whose key does not vary.

use std::cell::Cell;

use super::{Access, Handler, HandlerKind, Handlers};
use crate::heap::Tracer;
use crate::*;

#[repr(C)]
pub struct NamedCache {
    pub handler: Cell<Handler>,
    /// `None` only in a keyed site that has not settled on one name.
    pub name: Field<Option<PropertyKey>>,
}

impl NamedCache {
    pub(super) fn initialize(&self, name: Option<PropertyKey>, strict: bool) {
        self.handler.set(Handler { strict, ..Handler::UNUSED });
        self.name.set_unbarriered(name);
    }

    #[inline(always)]
    fn key(&self) -> PropertyKey {
        self.name.get().expect("the site has a name")
    }

    #[inline(always)]
    pub fn is_strict(&self) -> bool {
        self.handler.get().strict
    }

    #[inline(always)]
    pub fn is_megamorphic(&self) -> bool {
        self.handler.get().kind == HandlerKind::Megamorphic
    }

    /// The handlers that the site holds itself.
    pub fn handlers(&self) -> impl Iterator<Item = Handler> + use<> {
        let own = self.handler.get();
        let list = own.data.and_then(Gc::downcast::<Handlers>).map(|list| list.entries.each_ref().map(Cell::get));
        list.into_iter().flatten().chain([own]).filter(|handler| handler.shape != ShapeId::NONE)
    }

    #[inline(always)]
    fn find(&self, shape: ShapeId) -> Option<Handler> {
        let own = self.handler.get();
        if own.kind != HandlerKind::Polymorphic {
            return (own.shape == shape).then_some(own);
        }
        own.data?.downcast::<Handlers>()?.entries.iter().map(Cell::get).find(|handler| handler.shape == shape)
    }

    fn replace(&self, vm: &mut Vm, handler: Handler) {
        self.handler.set(Handler { strict: self.is_strict(), ..handler });
        if handler.data.is_some_and(|data| is_young_cell(Value::from(data).bits())) {
            vm.remember_slot(self.handler.as_ptr().addr() + std::mem::offset_of!(Handler, data));
        }
    }

    pub(super) fn give_up(&self, vm: &mut Vm) {
        self.replace(vm, Handler::new(ShapeId::NONE, HandlerKind::Megamorphic));
    }

    /// Resolves an access that missed, and adds its handler.
    #[inline(never)]
    fn learn(&self, vm: &mut Vm, value: Value, access: Access) -> Handler {
        let (handler, own) = (vm.resolve(value, self.key(), access, false), self.handler.get());
        if vm.observes_caches() && !self.is_megamorphic() {
            vm.observe_cache(self.key(), value, &self.handlers().collect::<Vec<_>>(), handler);
        }
        if own.kind == HandlerKind::Unused || own.shape == handler.shape {
            self.replace(vm, handler);
        } else if !self.is_megamorphic() {
            let list = own.data.and_then(Gc::downcast).unwrap_or_else(|| Handlers::new(vm, own));
            match list.entries.iter().find(|entry| [handler.shape, ShapeId::NONE].contains(&entry.get().shape)) {
                Some(entry) => {
                    entry.set(handler);
                    vm.remember(list);
                    self.replace(vm, Handler::new(ShapeId::NONE, HandlerKind::Polymorphic).with_data(list));
                }
                None => self.give_up(vm),
            }
        }
        handler
    }

    /// The monomorphic case of a load, for the interpreter to inline.
    #[inline(always)]
    pub(crate) fn load_quickly(&self, value: Value) -> Option<Value> {
        let handler = self.handler.get();
        // SAFETY: the value has the handler's shape.
        (value.as_cell()?.header().shape.get() == handler.shape.0).then(|| unsafe { handler.load_quickly(value) })?
    }

    /// `holder.[[Get]](name, receiver)`
    #[inline(never)]
    pub fn load(&self, vm: &mut Vm, holder: Value, receiver: Value) -> JsResult<Value> {
        let key = self.key();
        if self.is_megamorphic() {
            return vm.get_shared(holder, key, receiver);
        }
        // SAFETY: the handler is for the holder's shape.
        self.find(ShapeId::of(holder))
            .and_then(|handler| unsafe { handler.load(vm, holder, key, receiver) })
            .unwrap_or_else(|| {
                let handler = self.learn(vm, holder, Access::Load);
                vm.load_through(handler, holder, key, receiver)
            })
    }

    /// The monomorphic case of a store or definition, for the interpreter to inline.
    #[inline(always)]
    pub(crate) fn store_quickly(&self, vm: &mut Vm, target: Value, value: Value, access: Access) -> bool {
        let handler = self.handler.get();
        let cell = target.as_cell().filter(|cell| cell.header().shape.get() == handler.shape.0);
        // SAFETY: the value has the handler's shape, and only an object's handler has a kind that stores.
        cell.is_some_and(|cell| unsafe { handler.store_quickly(vm, cell.cast(), value, access) })
    }

    #[inline(never)]
    pub fn store(&self, vm: &mut Vm, target: Value, value: Value) -> JsResult<()> {
        let (key, strict) = (self.key(), self.is_strict());
        if self.is_megamorphic() {
            return vm.set_shared(target, key, value, strict, false);
        }
        self.find(ShapeId::of(target))
            .and_then(|handler| vm.store_through(handler, target, key, value, strict))
            .unwrap_or_else(|| {
                let handler = self.learn(vm, target, Access::Store);
                vm.store_through(handler, target, key, value, strict)
                    .unwrap_or_else(|| vm.set_uncached(target, key, value, strict))
            })
    }

    /// The handler for a value's shape, learned if need be.
    #[inline]
    fn handler_for(&self, vm: &mut Vm, value: Value, access: Access) -> Handler {
        let is_fresh = |handler: &Handler| handler.cell().is_none_or(|cell| !cell.is_dead());
        self.find(ShapeId::of(value)).filter(is_fresh).unwrap_or_else(|| self.learn(vm, value, access))
    }

    /// Runs a store of a private field, or a definition, if a handler can. Says whether one did.
    #[inline]
    pub(super) fn try_to_store(&self, vm: &mut Vm, object: Object, value: Value, access: Access) -> bool {
        let handler = self.handler_for(vm, object.into(), access);
        // SAFETY: the handler is for the object's shape and this access.
        unsafe { handler.store_quickly(vm, object, value, access) }
    }

    #[inline(never)]
    pub fn define(&self, vm: &mut Vm, target: Value, value: Value) -> JsResult<()> {
        let object = target.to_object(vm)?;
        if !self.is_megamorphic() && self.try_to_store(vm, object, value, Access::Define) {
            return Ok(());
        }
        object.create_data_property_or_throw(vm, self.key(), value)
    }

    pub(super) fn has(&self, vm: &mut Vm, object: Object) -> JsResult<bool> {
        let answer = (!self.is_megamorphic()).then(|| self.handler_for(vm, object.into(), Access::Load).finds(false));
        answer.flatten().map_or_else(|| object.has_property(vm, self.key()), Ok)
    }

    pub(super) fn load_private(&self, vm: &mut Vm, object: Object) -> Option<Value> {
        // SAFETY: the handler is for the object's shape.
        unsafe { self.handler_for(vm, object.into(), Access::Load).load_quickly(object.into()) }
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        self.handler.get().trace(tracer);
        tracer.mark(self.name.get());
    }
}
