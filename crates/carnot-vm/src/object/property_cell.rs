//! Property cells: a variable that caches can point to, and that dies when the lookup behind it changes.
//!
//! A cell holds a global or module binding, or the answer to looking up one key from one watched object.
//! If that object inherits or lacks the key, the cell is a copy that depends on the cell of the next
//! prototype. So a hit on a prototype of any depth is one load and one test, and a change to a prototype
//! disturbs only the lookups of that key.

use super::{Attributes, Property};
use crate::heap::{Field, Gc, Header, Kind, Tracer, cell_type};
use crate::{Value, Vm};

#[repr(C)]
pub struct PropertyCell {
    /// The flags are the attributes, the detail is the state, and the shape field is the `Origin`.
    header: Header,
    /// Empty if the cell is dead, or is a binding in its dead zone. `undefined` if the key is absent.
    pub value: Field<Value>,
    source: Field<Option<Gc<PropertyCell>>>,
    /// The list of dependents is weak.
    first_dependent: Field<Option<Gc<PropertyCell>>>,
    next_sibling: Field<Option<Gc<PropertyCell>>>,
}

cell_type!(PropertyCell, Kind::PropertyCell);

/// Optimized code may watch a cell, and is invalidated when the state changes from anything but `Unset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CellState {
    /// Declared, and still waiting for its first value.
    Unset,
    Constant,
    Mutable,
    /// Mutable, writable and without dependents: a plain store is all that an assignment needs.
    Direct,
    Dead,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Own,
    Inherited,
    Absent,
    /// Holds the cell of a watchpoint, and kills it on any change of its source.
    Relay,
}

impl PropertyCell {
    fn create(vm: &mut Vm, property: Property, origin: Origin, state: CellState) -> Gc<PropertyCell> {
        vm.allocate(PropertyCell {
            header: Header::new(origin as u32, Kind::PropertyCell as u8, property.attributes.0, state as u8),
            value: Field::new(property.value),
            source: Field::default(),
            first_dependent: Field::default(),
            next_sibling: Field::default(),
        })
    }

    /// A binding, which is in its dead zone if the value is empty.
    pub fn new(vm: &mut Vm, property: Property) -> Gc<PropertyCell> {
        let unset = property.value.is_empty() || (property.value.is_undefined() && property.attributes.is_writable());
        Self::create(vm, property, Origin::Own, if unset { CellState::Unset } else { CellState::Constant })
    }

    pub(crate) fn absent(vm: &mut Vm) -> Gc<PropertyCell> {
        Self::create(vm, Property::new(Value::UNDEFINED, Attributes::WRITABLE), Origin::Absent, CellState::Constant)
    }

    pub(crate) fn dead(vm: &mut Vm) -> Gc<PropertyCell> {
        Self::create(vm, Property::new(Value::EMPTY, Attributes::NONE), Origin::Absent, CellState::Dead)
    }

    #[inline(always)]
    pub fn state(&self) -> CellState {
        // SAFETY: the byte was written from a `CellState`.
        unsafe { std::mem::transmute(self.header.detail.get()) }
    }

    #[inline(always)]
    pub fn attributes(&self) -> Attributes {
        Attributes(self.header.flags.get())
    }

    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.state() == CellState::Dead
    }

    #[inline(always)]
    pub fn is_own(&self) -> bool {
        self.header.shape.get() == Origin::Own as u32
    }

    #[inline(always)]
    pub fn is_absent(&self) -> bool {
        self.header.shape.get() == Origin::Absent as u32
    }

    fn is_relay(&self) -> bool {
        self.header.shape.get() == Origin::Relay as u32
    }
}

impl Gc<PropertyCell> {
    /// A copy for an object that inherits from this cell's.
    pub(super) fn inherit(self, vm: &mut Vm) -> Gc<PropertyCell> {
        if self.state() == CellState::Direct {
            self.change_state(vm, CellState::Mutable);
        }
        let origin = if self.is_absent() { Origin::Absent } else { Origin::Inherited };
        let copy = PropertyCell::create(vm, Property::new(self.value.get(), self.attributes()), origin, self.state());
        self.adopt(vm, copy)
    }

    /// Makes `watchpoint` die on any change to this cell, for as long as the result is kept alive.
    pub(crate) fn relay_to(self, vm: &mut Vm, watchpoint: Gc<PropertyCell>) -> Gc<PropertyCell> {
        let relay =
            PropertyCell::create(vm, Property::new(watchpoint, Attributes::NONE), Origin::Relay, CellState::Constant);
        self.adopt(vm, relay)
    }

    fn adopt(self, vm: &mut Vm, dependent: Gc<PropertyCell>) -> Gc<PropertyCell> {
        dependent.source.set(vm, Some(self));
        dependent.next_sibling.set(vm, self.first_dependent.get());
        self.first_dependent.set(vm, Some(dependent));
        dependent
    }

    fn dependents(self) -> impl Iterator<Item = Gc<PropertyCell>> {
        std::iter::successors(self.first_dependent.get(), |dependent| dependent.next_sibling.get())
    }

    fn change_state(self, vm: &mut Vm, state: CellState) {
        if self.header.detail.replace(state as u8) != state as u8 {
            vm.notify_watchers(self);
        }
    }

    /// Assigns, whatever the attributes say.
    #[inline]
    pub fn write(self, vm: &mut Vm, value: Value) {
        if self.state() == CellState::Direct {
            self.value.set_in(vm, self, value)
        } else {
            self.write_slowly(vm, value)
        }
    }

    fn write_slowly(self, vm: &mut Vm, value: Value) {
        if self.is_relay() {
            return self.kill(vm);
        }
        if self.is_dead() || self.value.get() == value {
            return;
        }
        let was_unset = self.state() == CellState::Unset;
        let is_direct = self.is_own() && self.attributes().is_writable() && self.first_dependent.get().is_none();
        let state = match (was_unset, is_direct) {
            (true, _) if value.is_undefined() && self.attributes().is_writable() => CellState::Unset,
            (true, _) => CellState::Constant,
            (false, true) => CellState::Direct,
            (false, false) => CellState::Mutable,
        };
        self.value.set(vm, value);
        self.change_state(vm, state);
        self.dependents().for_each(|dependent| dependent.write_slowly(vm, value));
    }

    /// Makes every cache that points here, or to a dependent, miss.
    pub(crate) fn kill(self, vm: &mut Vm) {
        if self.is_relay()
            && let Some(watchpoint) = self.value.get().downcast::<PropertyCell>()
        {
            watchpoint.kill(vm);
        }
        self.value.set_unbarriered(Value::EMPTY);
        self.change_state(vm, CellState::Dead);
        self.dependents().for_each(|dependent| dependent.kill(vm));
        self.first_dependent.take();
        // The megamorphic tables may still point here, and only full collections clear those.
        vm.promoted.push(self.erase());
    }

    pub(crate) fn trace(self, tracer: &mut Tracer) {
        tracer.mark(self.value.get());
        tracer.mark(self.source.get());
        match &mut tracer.weak {
            Some(weak) => weak.parents.push(self),
            None => {
                tracer.mark(self.first_dependent.get());
                tracer.mark(self.next_sibling.get());
            }
        }
    }

    /// Unlinks the dependents that a full collection did not mark.
    pub(crate) fn retain_dependents(self, is_live: impl Fn(Gc<PropertyCell>) -> bool) {
        // A dead cell has dropped its list, whose links would otherwise dangle.
        if self.source.get().is_some_and(|source| source.is_dead()) {
            self.next_sibling.take();
        }
        let mut link = &self.first_dependent;
        for dependent in self.dependents().filter(|&dependent| is_live(dependent)) {
            link.set_unbarriered(Some(dependent));
            // SAFETY: the dependent is marked, so it outlives this loop.
            link = unsafe { &*std::ptr::from_ref(&dependent.next_sibling) };
        }
        link.take();
    }
}
