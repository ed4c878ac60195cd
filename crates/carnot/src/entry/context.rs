//! An engine while this thread is inside it.

use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use carnot_vm::{Gc, JsResult, Realm, RootId, Termination, Vm};

use super::{Handle, Shared, State};
use crate::{Error, Result};

/// A value that only the stack keeps alive. None reaches the code of a user, who cannot name these types.
pub type Raw = carnot_vm::Value;

/// Holds the machine by a pointer, because host code may enter again between two uses.
pub struct Context<'a> {
    pub(crate) shared: &'a Arc<Shared>,
    state: &'a State,
    vm: NonNull<Vm>,
    outer_vm: Option<NonNull<Vm>>,
    outer_realm: Gc<Realm>,
    /// The bytes that conversions have copied out of the heap.
    copied: usize,
}

impl Drop for Context<'_> {
    #[inline]
    fn drop(&mut self) {
        let realm = self.outer_realm;
        self.vm().set_realm(realm);
        self.state.vm.set(self.outer_vm);
    }
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn new(shared: &'a Arc<Shared>, state: &'a State, vm: &'a mut Vm) -> Self {
        let (outer_realm, vm) = (vm.realm(), NonNull::from(vm));
        Context { shared, state, vm, outer_vm: state.vm.replace(Some(vm)), outer_realm, copied: 0 }
    }

    #[inline]
    pub(super) fn in_realm(mut self, realm: Option<RootId>) -> Result<Self> {
        let root = realm.or(self.state.main_realm.get()).expect("the first entry roots the first realm");
        let realm = self.vm().root(root).downcast().ok_or(Error::Collected)?;
        self.vm().set_realm(realm);
        Ok(self)
    }

    /// Runs host code for the machine. An error becomes an exception; a panic stops the script, and goes on once
    /// the outermost use of the engine has ended.
    #[inline]
    pub(crate) fn call_host<T>(
        shared: &Arc<Shared>,
        vm: &mut Vm,
        action: impl FnOnce(&mut Context) -> Result<T>,
    ) -> JsResult<T> {
        let state = shared.state.lock();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut context = Context::new(shared, &state, vm);
            context.sweep();
            action(&mut context).map_err(|error| context.throw(error))
        }));
        outcome.unwrap_or_else(|payload| {
            state.panic.set(state.panic.take().or(Some(payload)));
            Err(vm.terminate(Termination::Requested))
        })
    }

    /// No host code may run while the result is in use, except through [`Context::call_host`].
    #[inline]
    pub(crate) fn vm(&mut self) -> &mut Vm {
        // SAFETY: `new` took the only borrow, and every inner context has ended by the time this one is used.
        unsafe { self.vm.as_mut() }
    }

    #[inline]
    pub(crate) fn run<T>(&mut self, action: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        action(self.vm()).map_err(|throw| self.catch(throw))
    }

    /// A root for the current realm, unless it is the first.
    pub(super) fn root_realm(&mut self) -> Option<RootId> {
        let (main, vm) = (self.state.main_realm.get(), self.vm());
        let realm = vm.realm().into();
        (main.map(|main| vm.root(main)) != Some(realm)).then(|| vm.add_root(realm))
    }

    pub(crate) fn realm(&mut self) -> crate::Realm {
        crate::Realm(Handle::new(self, Raw::UNDEFINED))
    }

    /// Finishes letting go of handles and host data.
    #[inline]
    pub(crate) fn sweep(&mut self) {
        if self.shared.has_litter.load(Ordering::Acquire) {
            self.sweep_litter();
        }
    }

    fn sweep_litter(&mut self) {
        let mut litter = self.shared.litter.lock();
        self.shared.has_litter.store(false, Ordering::Relaxed);
        litter.roots.drain(..).for_each(|root| self.vm().remove_root(root));
        let data = std::mem::take(&mut litter.data);
        drop(litter);
        drop(data);
    }

    /// Runs all jobs, and reports the rejections that nothing has handled by then.
    pub(super) fn finish_jobs(&mut self) -> Result<()> {
        loop {
            self.run(Vm::run_jobs)?;
            let rejected = carnot_builtins::take_unhandled_rejections(self.vm());
            let Some(handler) = &self.shared.settings.on_unhandled_rejection else { return Ok(()) };
            for reason in rejected.filter_map(|promise| carnot_builtins::promise_outcome(promise)?.err()) {
                handler(self.error_of(reason));
            }
            if !self.vm().has_jobs() {
                return Ok(());
            }
        }
    }
}

impl Context<'_> {
    /// A script can refer to one large value many times, and the host would get a copy for each.
    #[inline]
    pub(crate) fn charge_copy(&mut self, bytes: usize) -> Result<()> {
        self.copied = self.copied.saturating_add(bytes);
        if self.copied > self.vm().heap().limit() { Err(Error::MemoryLimit) } else { Ok(()) }
    }
}
