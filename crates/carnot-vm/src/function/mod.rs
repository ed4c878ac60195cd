//! Functions of all kinds, their scopes, and calling them.
//!
//! Every callable object holds a [`Record`] at the same offset, so that compiled code calls them all alike.

mod bound;
mod call;
mod closure;
mod coroutine;
mod native;
mod record;
mod scope;

pub use bound::BoundFunction;
pub use closure::{Closure, Constructor};
pub use coroutine::{Coroutine, CoroutineState};
pub use native::{Args, Leaf, Native, NativeFn, NativeFunction, StepFn};
pub use record::{Code, CodeUnit, Record};
pub use scope::{Scope, ScopeRecord};

use crate::heap::{Field, Gc};
use crate::{Name, Object, PropertyKey, Value, Vm};

impl Object {
    #[inline(always)]
    pub fn record(self) -> Option<Gc<Record>> {
        // SAFETY: every callable layout has its record there.
        self.is_callable().then(|| unsafe { &*self.at::<Field<Gc<Record>>>(Closure::RECORD_OFFSET) }.get())
    }

    /// The value of a function's `length`, `name` or `prototype`, while that has no slot.
    pub(crate) fn computed_property(self, vm: &mut Vm, key: PropertyKey) -> Value {
        if let Some(constructor) = self.downcast::<Constructor>().filter(|_| key == vm.key(Name::Prototype)) {
            return constructor.prototype_property(vm);
        }
        let is_length = key == vm.key(Name::Length);
        match (self.downcast::<Closure>(), self.downcast::<NativeFunction>(), self.downcast::<BoundFunction>()) {
            (Some(closure), ..) if is_length => closure.record().info().length.into(),
            (Some(closure), ..) => closure.record().name(vm).into(),
            (_, Some(function), _) if is_length => function.native.length.into(),
            (_, Some(function), _) if function.native.name == Native::CAPTURED_NAME => function.captures[1].get(),
            (_, Some(function), _) => vm.string(function.native.name).into(),
            (.., Some(bound)) if is_length => bound.length.get(),
            (.., Some(bound)) => bound.name(vm).into(),
            _ => unreachable!("only functions have computed properties"),
        }
    }

    pub(crate) fn set_prototype_property(self, vm: &mut Vm, value: Value) {
        self.downcast::<Constructor>().expect("only these have a computed prototype").set_prototype(vm, value);
    }
}
