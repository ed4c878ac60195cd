//! What optimized code may assume of a shape, until the first object proves it wrong.

use super::{Attributes, Object, Shape};
use crate::{Gc, Kind, PropertyKey, Subject, Value, Vm};

// In the flags of a shape's header.
const LEFT: u8 = 1;
const OVERWRITTEN: u8 = 2;

impl Gc<Shape> {
    /// Whether every object that has had this shape still has it. [`Subject::departure`] reports the first to leave.
    pub fn is_stable(self) -> bool {
        !self.has_flag(LEFT)
    }

    pub(crate) fn note_departure(self, vm: &mut Vm) {
        if self.is_stable() {
            self.set_flag(LEFT);
            vm.notify(Subject::departure(self));
        }
    }

    /// Must come before any store into this shape's property but the first, and before a cache that does such stores.
    pub(crate) fn note_overwrite(self, vm: &mut Vm) {
        if !self.has_flag(OVERWRITTEN) {
            self.set_flag(OVERWRITTEN);
            vm.notify_watchers(self);
        }
    }
}

impl Object {
    /// The value of an own property that no object with it has ever overwritten. It holds for as long as the
    /// object keeps its shape, unless [`Subject::of`] the returned property reports otherwise.
    pub fn constant_field(self, vm: &mut Vm, key: PropertyKey) -> Option<(Gc<Shape>, Value)> {
        let property = self.shape(vm).find(vm, key).filter(|property| !property.has_flag(OVERWRITTEN))?;
        let is_plain = !property.attributes.is_accessor() && !property.attributes.has(Attributes::COMPUTED);
        // The library writes some slots of other kinds directly.
        (is_plain && matches!(self.kind(), Kind::Object | Kind::Closure))
            .then(|| Some((property, self.find_named(vm, key)?.value)))?
    }
}
