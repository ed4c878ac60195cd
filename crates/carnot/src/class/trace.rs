//! Telling the collector which handles a Rust value holds.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use carnot_vm::RootId;

use crate::Instance;
use crate::entry::{Handle, Shared};

/// A type that can be a traced field of a [`Class`](crate::Class). It lists the handles that it alone owns.
///
/// A mistake is never unsafe. A handle that is left out, or of which a clone exists, keeps its value alive as
/// usual. One that is listed but outlives the object gives [`Error::Collected`](crate::Error::Collected).
///
/// ```
/// struct Subscription {
///     topic: String,
///     listener: carnot::Function,
/// }
///
/// impl carnot::Trace for Subscription {
///     fn trace(&self, tracer: &mut carnot::Tracer) {
///         self.listener.trace(tracer);
///     }
/// }
/// ```
pub trait Trace {
    fn trace(&self, tracer: &mut Tracer);
}

/// What [`Trace::trace`] passes on.
pub struct Tracer<'a> {
    pub(crate) engine: &'a Arc<Shared>,
    pub(crate) visit: &'a mut dyn FnMut(RootId),
}

impl Tracer<'_> {
    pub(crate) fn visit_handle(&mut self, handle: &Handle) {
        handle.sole_roots(self.engine).for_each(&mut self.visit);
    }
}

macro_rules! containers {
    ($([$($generics:tt)*] $kind:ty: |$this:ident| $items:expr;)*) => {$(
        impl<$($generics)*> Trace for $kind {
            fn trace(&self, tracer: &mut Tracer) {
                let $this = self;
                $items.into_iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

containers! {
    [T] Instance<T>: |instance| [&**instance];
    [T: Trace] Option<T>: |option| option;
    [T: Trace] Box<T>: |boxed| [&**boxed];
    [T: Trace] RefCell<T>: |cell| cell.try_borrow();
    [T: Trace] Vec<T>: |items| items;
    [T: Trace] VecDeque<T>: |items| items;
    [K, T: Trace, S] HashMap<K, T, S>: |map| map.values();
    [K, T: Trace] BTreeMap<K, T>: |map| map.values();
}
