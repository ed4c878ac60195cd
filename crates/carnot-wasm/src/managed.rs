//! The one JavaScript object of each struct, array and exception in Wasmtime's heap.
//!
//! They are found by address, and held weakly. Wasmtime's collector moves objects and tells nobody, so a piece of
//! garbage is left for it: once that is dropped, the addresses are read anew.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use carnot_vm::WeakCell;
use wasmtime::{AnyRef, AsContextMut, ExnRef, ExternRef, RootScope, Rooted};

use crate::classes::exception::Exception;
use crate::prelude::*;
use crate::reference::Opaque;

/// Roughly what a wrapper keeps alive outside the engine's heap.
pub(crate) const BYTES_PER_WRAPPER: usize = 128;

#[derive(Default)]
pub(crate) struct Wrappers {
    /// Each root is a [`WeakCell`].
    by_address: HashMap<u32, RootId>,
    garbage: Weak<()>,
}

#[derive(Clone, Copy)]
pub(crate) enum Managed {
    Object(Rooted<AnyRef>),
    Exception(Rooted<ExnRef>),
}

impl Managed {
    fn of(bridge: &mut Bridge, wrapper: Value) -> Option<Self> {
        Some(match wrapper.downcast::<Opaque>() {
            Some(opaque) => Self::Object(opaque.reference.get().to_rooted(bridge.store())),
            None => Self::Exception(wrapper.downcast::<Exception>()?.reference(bridge)),
        })
    }

    fn address(self, bridge: &mut Bridge) -> JsResult<u32> {
        match self {
            Self::Object(object) => object.to_raw(bridge.store()),
            Self::Exception(exception) => exception.to_raw(bridge.store()),
        }
        .or_throw(bridge)
    }
}

/// The wrapper that is still alive, or else one from `create`, which must not allocate in Wasmtime's heap.
pub(crate) fn wrap(
    bridge: &mut Bridge,
    managed: Managed,
    create: impl FnOnce(&mut Bridge) -> JsResult<Value>,
) -> JsResult<Value> {
    if bridge.state().managed.garbage.strong_count() == 0 {
        follow_moves(bridge)?;
    }
    let address = managed.address(bridge)?;
    let known = bridge.state().managed.by_address.get(&address).copied();
    if let Some(wrapper) = known.and_then(|root| target(bridge.vm(), root)) {
        return Ok(wrapper);
    }
    let wrapper = create(bridge)?;
    let cell = WeakCell::new(bridge.vm(), wrapper, None);
    let root = bridge.vm().add_root(cell.into());
    if let Some(dead) = bridge.state().managed.by_address.insert(address, root) {
        bridge.vm().remove_root(dead);
    }
    Ok(wrapper)
}

fn target(vm: &Vm, root: RootId) -> Option<Value> {
    vm.root(root).downcast::<WeakCell>()?.target.get()
}

fn follow_moves(bridge: &mut Bridge) -> JsResult<()> {
    // First, since allocating it may move everything again. It has a scope of its own, so that nothing roots it.
    let garbage = Arc::new(());
    let watcher = Arc::downgrade(&garbage);
    let left = ExternRef::new(RootScope::new(bridge.store()).as_context_mut(), garbage);
    left.or_throw(bridge)?;
    bridge.state().managed.garbage = watcher;
    for root in std::mem::take(&mut bridge.state().managed.by_address).into_values() {
        match target(bridge.vm(), root).and_then(|wrapper| Managed::of(bridge, wrapper)) {
            Some(managed) => {
                let address = managed.address(bridge)?;
                bridge.state().managed.by_address.insert(address, root);
            }
            None => bridge.vm().remove_root(root),
        }
    }
    Ok(())
}
