//! The one way into an engine, and what its handles share.
//!
//! Each use of an engine holds its re-entrant lock. The outermost use also sets the stack bounds, starts the
//! clock, runs the jobs that are left, and raises a host's panic again once no script is running.

mod context;
mod handle;

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use carnot_vm::{Interrupter, RootId, Vm};
pub use context::{Context, Raw};
pub(crate) use handle::Handle;
use parking_lot::{Mutex, ReentrantMutex};

use crate::tasks::Tasks;
use crate::watchdog::Watch;
use crate::{Error, Result};

pub(crate) type RejectionHandler = Arc<dyn Fn(Error) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub stack_size: Option<usize>,
    pub time_limit: Option<std::time::Duration>,
    pub on_unhandled_rejection: Option<RejectionHandler>,
    pub exposes_gc: bool,
    pub exposes_test262: bool,
}

pub(crate) struct Shared {
    state: ReentrantMutex<State>,
    /// What was let go of where the engine could not be used: on another thread, or during a collection.
    litter: Mutex<Litter>,
    has_litter: AtomicBool,
    watch: Option<Arc<Watch>>,
    /// Why there is no machine, if there is none.
    absence: Error,
    pub interrupter: Arc<Interrupter>,
    pub settings: Settings,
    pub tasks: Tasks,
}

#[derive(Default)]
struct Litter {
    roots: Vec<RootId>,
    data: Vec<Box<dyn Send>>,
}

#[derive(Default)]
struct State {
    /// Comes from the innermost borrow of the machine, so that using it leaves the outer ones valid.
    vm: Cell<Option<NonNull<Vm>>>,
    main_realm: Cell<Option<RootId>>,
    is_running: Cell<bool>,
    /// Whether the host has a slice of the heap, or is called by the collector, and so must not enter.
    is_lent: Cell<bool>,
    /// Whether the machine is to be dropped when the outermost use ends.
    is_closing: Cell<bool>,
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

// SAFETY: the pointer owns a `Vm`, which is `Send`.
unsafe impl Send for State {}

impl Shared {
    pub fn new(vm: Result<Box<Vm>>, settings: Settings) -> Arc<Self> {
        let interrupter = vm.as_ref().map(|vm| vm.interrupter().clone()).unwrap_or_default();
        let absence = vm.as_ref().err().cloned().unwrap_or(Error::EngineDropped);
        let state = State { vm: Cell::new(vm.ok().map(|vm| NonNull::from(Box::leak(vm)))), ..State::default() };
        Arc::new(Shared {
            state: ReentrantMutex::new(state),
            litter: Mutex::default(),
            has_litter: AtomicBool::new(false),
            watch: settings.time_limit.map(|limit| Watch::new(limit, interrupter.clone())),
            absence,
            interrupter,
            settings,
            tasks: Tasks::default(),
        })
    }

    /// Runs `action` in a realm; `None` is the engine's first.
    #[inline]
    pub fn enter<T>(
        self: &Arc<Self>,
        realm: Option<RootId>,
        action: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        let (mut action, mut result) = (Some(action), None);
        self.enter_erased(realm, &mut |context| result = action.take().map(|action| action(context)))?;
        result.expect("the action has run")
    }

    fn enter_erased(self: &Arc<Self>, realm: Option<RootId>, action: &mut dyn FnMut(&mut Context)) -> Result<()> {
        let state = self.state.lock();
        if state.is_lent.get() {
            return Err(Error::Busy);
        }
        // SAFETY: this thread holds the lock, and any borrow further up its stack has lent out this pointer.
        let vm = unsafe { state.vm.get().ok_or_else(|| self.absence.clone())?.as_mut() };
        if state.is_running.get() {
            vm.note_reentry();
            return Context::new(self, &state, vm).in_realm(realm).map(|mut context| action(&mut context));
        }
        let stack_size = self.settings.stack_size.map_or_else(crate::stack::remaining, Ok).map_err(Error::system)?;
        state.is_running.set(true);
        let outcome = vm.enter(stack_size, |vm| {
            panic::catch_unwind(AssertUnwindSafe(|| self.run_outermost(&state, vm, realm, action)))
        });
        state.is_running.set(false);
        let from_host = state.panic.take();
        if state.is_closing.get() {
            self.close();
        }
        match (outcome, from_host) {
            (_, Some(payload)) | (Err(payload), None) => panic::resume_unwind(payload),
            (Ok(result), None) => result,
        }
    }

    fn run_outermost(
        self: &Arc<Self>,
        state: &State,
        vm: &mut Vm,
        realm: Option<RootId>,
        action: &mut dyn FnMut(&mut Context),
    ) -> Result<()> {
        if state.main_realm.get().is_none() {
            state.main_realm.set(Some(vm.add_root(vm.realm().into())));
        }
        let _timing = self.watch.as_ref().map(Watch::start).transpose().map_err(Error::system)?;
        let mut context = Context::new(self, state, vm).in_realm(realm)?;
        context.sweep();
        action(&mut context);
        let result = context.finish_jobs();
        if let Some(termination) = context.vm().termination() {
            context.vm().discard_jobs();
            self.tasks.fail(context.vm().realm().address(), termination.into());
            return Err(termination.into());
        }
        result
    }

    /// Whether this thread is inside the engine.
    pub fn is_entered(&self) -> bool {
        self.state.is_owned_by_current_thread()
    }

    /// Runs host code that must not use the engine.
    pub fn lend<T>(&self, action: impl FnOnce() -> T) -> T {
        struct Loan<'a>(&'a Cell<bool>, bool);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let state = self.state.lock();
        let _loan = Loan(&state.is_lent, state.is_lent.replace(true));
        action()
    }

    /// Drops host data later, where its destructor may use the engine or panic.
    pub fn discard(&self, data: Box<dyn Send>) {
        self.litter.lock().data.push(data);
        self.has_litter.store(true, Ordering::Release);
    }

    fn release(&self, roots: impl Iterator<Item = RootId>) {
        self.litter.lock().roots.extend(roots);
        self.has_litter.store(true, Ordering::Release);
    }

    /// Drops the machine, now or as soon as nothing runs in it.
    pub fn close(&self) {
        let state = self.state.lock();
        state.is_closing.set(state.is_running.get());
        if state.is_running.get() {
            return;
        }
        // SAFETY: nothing runs, so this is the pointer that was leaked from the box.
        drop(state.vm.take().map(|vm| unsafe { Box::from_raw(vm.as_ptr()) }));
        drop(state);
        let litter = std::mem::take(&mut *self.litter.lock());
        drop(litter);
        self.tasks.cancel();
    }
}
