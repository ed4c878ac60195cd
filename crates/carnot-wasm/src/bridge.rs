//! Access to the engine and to its Wasmtime store, each of which calls into the other.
//!
//! A bridge borrows both, and lends out one at a time. A script that runs on the lent engine and comes back to
//! WebAssembly borrows the store from that bridge, so the borrows nest as the calls do.

use std::cell::{Cell, UnsafeCell};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use carnot_vm::ArrayBuffer;
use wasmtime::{AsContextMut, Caller, Memory, RootScope, Store, StoreContextMut};

use crate::limits::Limits;
use crate::prelude::*;
use crate::registry::Registry;
use crate::{classes, compile, managed, reference};

/// The data of the store.
pub(crate) struct State {
    pub limits: Limits,
    pub registry: Registry,
    pub host_values: reference::HostValues,
    pub managed: managed::Wrappers,
    pub exposed_memories: Vec<RootId>,
    pub javascript_tag: Option<wasmtime::Tag>,
    /// Those of the innermost bridge.
    owners: Option<Owners>,
}

impl State {
    /// Counts memory against the engine's limit, if it fits.
    pub fn try_charge(&mut self, bytes: usize) -> bool {
        // SAFETY: the state is reached only through the innermost bridge's store, so its engine is not lent out.
        // Charging runs no script, and so does not come back to the store.
        self.owners.is_some_and(|mut owners| unsafe { owners.vm.as_mut() }.try_charge(bytes))
    }
}

#[derive(Clone, Copy)]
struct Owners {
    vm: NonNull<Vm>,
    shared: NonNull<Shared>,
}

// SAFETY: the pointers are set only during a bridge, which stays on its thread.
unsafe impl Send for Owners {}

struct Shared {
    store: UnsafeCell<Store<State>>,
    /// The store of the bridge that has lent out the engine, or null outside all bridges.
    lender: Cell<*mut StoreContextMut<'static, State>>,
}

// SAFETY: the store may move between threads, and the pointer is null whenever the engine does.
unsafe impl Send for Shared {}
// SAFETY: only the holder of `&mut Vm` uses it.
unsafe impl Sync for Shared {}

/// An `Arc`, since a `Box` would claim sole access each time the engine hands it out.
#[derive(Default)]
struct Installed(Option<Arc<Shared>>);

pub(crate) struct Bridge<'a> {
    store: StoreContextMut<'a, State>,
    owners: Owners,
}

/// Gives the store back to the bridge outside, also when a panic unwinds.
struct Handover<'a> {
    bridge: Bridge<'a>,
    outer_lender: *mut StoreContextMut<'static, State>,
    outer_owners: Option<Owners>,
}

impl Drop for Handover<'_> {
    #[inline]
    fn drop(&mut self) {
        self.bridge.shared().lender.set(self.outer_lender);
        self.bridge.state().owners = self.outer_owners;
    }
}

impl Bridge<'_> {
    /// References into Wasmtime's heap that `action` makes are rooted until it returns.
    #[inline]
    pub fn enter<R>(vm: &mut Vm, action: impl FnOnce(&mut Bridge) -> JsResult<R>) -> JsResult<R> {
        let installed = vm.extension::<Installed>().0.as_deref().map(NonNull::from);
        let shared = installed.map_or_else(|| install(vm), Ok)?;
        // SAFETY: the engine keeps it until it is dropped.
        let Shared { store, lender } = unsafe { shared.as_ref() };
        // SAFETY: a lender's store is idle while `vm` is borrowed from its bridge, and without a lender no bridge
        // exists.
        let mut scope = RootScope::new(unsafe {
            match lender.get().as_mut() {
                Some(lender) => lender.as_context_mut(),
                None => (*store.get()).as_context_mut(),
            }
        });
        Bridge { store: scope.as_context_mut(), owners: Owners { vm: vm.into(), shared } }.run(action)
    }

    /// The bridge of an import that Wasm has called.
    #[inline]
    pub fn resume<R>(caller: &mut Caller<State>, action: impl FnOnce(&mut Bridge) -> R) -> R {
        let owners = caller.data().owners.expect("Wasm runs only within a bridge");
        Bridge { store: caller.as_context_mut(), owners }.run(action)
    }

    #[inline]
    fn run<R>(mut self, action: impl FnOnce(&mut Bridge) -> R) -> R {
        let outer_owners = self.store.data_mut().owners.replace(self.owners);
        let mut handover = Handover { outer_lender: self.shared().lender.get(), outer_owners, bridge: self };
        action(&mut handover.bridge)
    }

    #[inline]
    fn shared(&self) -> &Shared {
        // SAFETY: the engine keeps it until it is dropped.
        unsafe { self.owners.shared.as_ref() }
    }

    #[inline]
    pub fn vm(&mut self) -> &mut Vm {
        let store = (&raw mut self.store).cast();
        self.shared().lender.set(store);
        // SAFETY: the innermost bridge has the only live borrow of the engine, and the result borrows the bridge.
        unsafe { self.owners.vm.as_mut() }
    }

    #[inline]
    pub fn store(&mut self) -> StoreContextMut<'_, State> {
        self.store.as_context_mut()
    }

    #[inline]
    pub fn state(&mut self) -> &mut State {
        self.store.data_mut()
    }

    pub fn engine(&self) -> wasmtime::Engine {
        self.store.engine().clone()
    }

    /// Whether scripts may now see a stale `buffer`, and if so detaches it. Runs whenever Wasm hands over control.
    #[inline]
    pub fn notice_growth(&mut self) {
        if self.state().limits.has_grown {
            classes::memory::detach_outgrown_buffers(self);
        }
    }

    /// A buffer over the memory at its present size.
    pub fn buffer_over(&mut self, memory: Memory) -> Gc<ArrayBuffer> {
        let bytes = ptr::slice_from_raw_parts_mut(memory.data_ptr(self.store()), memory.data_size(self.store()));
        let owner = Boxed::new(self.vm(), (), 0);
        // SAFETY: a memory is page-aligned, never shrinks, is configured never to move, and lasts as long as the
        // engine. Wasm and scripts take turns on one thread.
        let buffer = unsafe { ArrayBuffer::external(self.vm(), owner, bytes) };
        buffer.pin();
        buffer
    }
}

#[cold]
fn install(vm: &mut Vm) -> JsResult<NonNull<Shared>> {
    let limits = Limits::new(vm)?;
    let engine = compile::new_engine(limits.stack_size).map_err(|error| crate::failure::exhausted(vm, &error))?;
    let state = State {
        limits,
        registry: Registry::default(),
        host_values: Default::default(),
        managed: Default::default(),
        exposed_memories: Vec::new(),
        javascript_tag: None,
        owners: None,
    };
    let mut store = Store::new(&engine, state);
    store.limiter(|state| state);
    let engine = engine.weak();
    vm.interrupter().on_interrupt(move || engine.upgrade().iter().for_each(wasmtime::Engine::increment_epoch));
    let shared = Arc::new(Shared { store: UnsafeCell::new(store), lender: Cell::new(ptr::null_mut()) });
    Ok(NonNull::from(&**vm.extension::<Installed>().0.insert(shared)))
}
