//! Rust data that an object owns.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use carnot_vm::{Boxed, Field, Gc, Holder, Object, RootId};

use crate::Tracer;
use crate::entry::{Context, Raw, Shared};

/// About what the boxes around the data take.
const OVERHEAD: usize = 96;

carnot_vm::instance! {
    pub(crate) struct HostData { holder: Gc<Boxed<Box<dyn Holder>>> }
}

pub(crate) struct Hosted<T: Send + 'static> {
    pub shared: Arc<Shared>,
    /// `None` only while it is dropped.
    value: Option<Box<T>>,
    trace: Option<fn(&T, &mut Tracer)>,
}

impl<T: Send> Drop for Hosted<T> {
    fn drop(&mut self) {
        self.value.take().into_iter().for_each(|value| self.shared.discard(value));
    }
}

impl<T: Send> Holder for Hosted<T> {
    fn list_roots(&self, visit: &mut dyn FnMut(RootId)) {
        let (Some(trace), Some(value)) = (self.trace, &self.value) else { return };
        // A panic cannot leave the collector. The fields that it skips stay roots, which is safe.
        let _ = self.shared.lend(|| {
            panic::catch_unwind(AssertUnwindSafe(|| trace(value, &mut Tracer { engine: &self.shared, visit })))
        });
    }
}

/// Borrows the data of an object, and keeps that object alive meanwhile.
pub(crate) struct Borrowed<T> {
    holder: Gc<Boxed<Box<dyn Holder>>>,
    kind: std::marker::PhantomData<T>,
}

impl<T> Drop for Borrowed<T> {
    #[inline]
    fn drop(&mut self) {
        self.holder.keep_alive();
    }
}

impl<T: Send + 'static> Borrowed<T> {
    #[inline]
    pub fn hosted(&self) -> &Hosted<T> {
        // SAFETY: `HostData::get` has checked the type, and the box is never replaced.
        unsafe { &*std::ptr::from_ref::<dyn Holder>(&***self.holder).cast() }
    }

    #[inline]
    pub fn value(&self) -> &T {
        self.hosted().value.as_ref().expect("the data lives as long as its object")
    }
}

impl HostData {
    pub fn create<T: Send + 'static>(
        context: &mut Context,
        prototype: Option<Object>,
        value: T,
        trace: Option<fn(&T, &mut Tracer)>,
    ) -> Raw {
        let hosted: Box<dyn Holder> =
            Box::new(Hosted { shared: context.shared.clone(), value: Some(Box::new(value)), trace });
        let vm = context.vm();
        let holder = Boxed::new(vm, hosted, size_of::<T>() + OVERHEAD);
        if trace.is_some() {
            vm.add_holder(holder);
        }
        vm.new_instance(prototype, |base| HostData { base, holder: Field::new(holder) }).into()
    }

    #[inline]
    pub fn get<T: Send + 'static>(object: Raw) -> Option<Borrowed<T>> {
        let holder = object.downcast::<HostData>()?.holder.get();
        (&***holder as &dyn Any).is::<Hosted<T>>().then(|| Borrowed { holder, kind: std::marker::PhantomData })
    }
}
