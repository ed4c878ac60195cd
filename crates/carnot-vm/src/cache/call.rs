//! What a call site has called. Full collections do not let it keep a closure alive.

use std::cell::Cell;

use crate::heap::Tracer;
use crate::{Field, Gc, Kind, Object, Record, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CallState {
    Unused = 0,
    OneCallee,
    /// Several closures of one function.
    OneFunction,
    Many,
}

#[repr(C)]
pub struct CallCache {
    /// In the state `OneCallee`.
    pub callee: Field<Option<Object>>,
    /// In the state `OneFunction`.
    pub record: Field<Option<Gc<Record>>>,
    /// Wraps around.
    pub count: Cell<u32>,
    pub state: Cell<CallState>,
}

impl CallCache {
    #[inline(always)]
    pub fn observe(&self, vm: &mut Vm, callee: Object) {
        self.count.set(self.count.get().wrapping_add(1));
        if self.callee.get() != Some(callee) && self.state.get() != CallState::Many {
            self.widen(vm, callee);
        }
    }

    #[inline(never)]
    pub fn widen(&self, vm: &mut Vm, callee: Object) {
        if self.state.get() == CallState::Unused {
            self.state.set(CallState::OneCallee);
            return self.callee.set(vm, Some(callee));
        }
        let known = self.callee.take().and_then(Object::record).or(self.record.get());
        let shared = known.filter(|_| callee.kind() == Kind::Closure && known == callee.record());
        self.record.set(vm, shared);
        self.state.set(if shared.is_some() { CallState::OneFunction } else { CallState::Many });
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        if tracer.weak.is_none() {
            tracer.mark(self.callee.get());
            tracer.mark(self.record.get());
        }
    }

    pub(super) fn forget_dead_target(&self, vm: &Vm) {
        let is_dead = self.callee.get().is_some_and(|callee| !vm.is_marked(callee))
            || self.record.get().is_some_and(|record| !vm.is_marked(record));
        if is_dead {
            let callee = self.callee.take().filter(|callee| callee.kind() == Kind::Closure);
            let record = callee.and_then(Object::record).filter(|&record| vm.is_marked(record));
            self.record.set_unbarriered(record);
            self.state.set(if record.is_some() { CallState::OneFunction } else { CallState::Many });
        }
    }
}
