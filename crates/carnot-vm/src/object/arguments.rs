//! Arguments objects.
//!
//! One that is not mapped has the layout of an array, but its `length` is an ordinary property.

use super::{
    Array, Attributes, Exotic, Layout, Location, Object, ObjectBase, Property, PropertyDescriptor, Shape, object_type,
};
use crate::function::Scope;
use crate::heap::{Field, Gc, Kind, Values};
use crate::{Accessor, Intrinsic, JsResult, Name, PropertyKey, RealmShape, Value, Vm, WellKnown};

impl Vm {
    pub(crate) fn arguments_shape(&mut self, kind: Kind, restricted: bool) -> Gc<Shape> {
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        let root = self.root_shape(Some(prototype), Layout::of::<Array>(kind, 0));
        root.with_property(self, self.key(Name::Length), Attributes::HIDDEN)
            .with_property(
                self,
                self.key(Name::Callee),
                if restricted { Attributes::ACCESSOR } else { Attributes::HIDDEN },
            )
            .with_property(self, PropertyKey::from_raw(self.symbol(WellKnown::Iterator).into()), Attributes::HIDDEN)
    }

    /// `callee` is `None` where reading it must throw.
    pub fn create_arguments(&mut self, callee: Option<Value>, values: &[Value]) -> Object {
        let shape =
            self.realm_shape(if callee.is_some() { RealmShape::Arguments } else { RealmShape::RestrictedArguments });
        let callee = callee.unwrap_or_else(|| {
            self.realm_value(crate::realm::RealmValue::CalleeThrower, |vm| {
                let thrower = vm.intrinsic(Intrinsic::ThrowTypeError).into();
                Accessor::new(vm, thrower, thrower).into()
            })
        });
        let named = [values.len().into(), callee, self.intrinsic(Intrinsic::ArrayValues).into()];
        let array = Array::create(self, ObjectBase::new(shape), values.len());
        array.fill_new(self, values);
        array.widen(Array::IRREGULAR);
        let storage = Values::new(self, 5);
        storage.slots()[1..].iter().zip(named).for_each(|(slot, value)| slot.set_unbarriered(Some(value)));
        array.object().storage.set_in(self, array, Some(storage.erase()));
        array.object()
    }

    /// The elements of an array or arguments object, if reading `0..length` is sure to give just those.
    #[inline]
    pub fn as_argument_list(&self, value: Value) -> Option<Gc<Array>> {
        let array = value.as_object()?.own_array().filter(|array| !array.is(Array::HOLEY))?;
        if array.kind() == Kind::Array {
            return Some(array);
        }
        let shapes = [RealmShape::Arguments, RealmShape::RestrictedArguments];
        let is_fresh = shapes
            .into_iter()
            .any(|which| self.realm().known_shape(which).is_some_and(|shape| shape.id() == array.object().shape_id()));
        // SAFETY: in both shapes, `length` is the first overflow slot.
        (is_fresh && unsafe { array.object().read_slot(Location::Overflow(16)) } == array.len().into()).then_some(array)
    }
}

/// <https://tc39.es/ecma262/#sec-arguments-exotic-objects>. Its elements are stored in the ordinary way,
/// but a mapped one's true value is in the scope.
#[repr(C)]
pub struct MappedArguments {
    base: ObjectBase,
    scope: Field<Gc<Scope>>,
    /// For each argument that is still mapped, its slot.
    slots: Field<Gc<Values>>,
}

object_type!(MappedArguments, Kind::MappedArguments);

impl MappedArguments {
    /// Turns an arguments object that no script has seen into a mapped one.
    pub(crate) fn map(vm: &mut Vm, arguments: Gc<Array>, scope: Gc<Scope>, parameters: &[Option<u32>]) -> JsResult<()> {
        let count = arguments.len().min(parameters.len());
        if parameters[..count].iter().all(Option::is_none) {
            return Ok(());
        }
        let slots = Values::new(vm, count);
        slots.slots().iter().zip(parameters).for_each(|(field, slot)| field.set_unbarriered(slot.map(Value::from)));
        let holder = Array::holder(vm, arguments.len());
        holder.extend_from(vm, arguments, 0..arguments.len())?;
        let shape = vm.realm_shape(RealmShape::MappedArguments);

        let object = arguments.object();
        object.reserve_overflow(vm, 0).slots()[0].set(vm, Some(holder.into()));
        arguments.drop_dense();
        object.header.kind.set(Kind::MappedArguments as u8);
        object.set_shape(vm, shape);
        // SAFETY: the two layouts have the same size, and both new fields are written before any collection.
        let mapped = unsafe { object.cast::<MappedArguments>() };
        mapped.scope.set(vm, scope);
        mapped.slots.set(vm, slots);
        Ok(())
    }

    fn mapping(&self, key: PropertyKey) -> Option<&Field<Option<Value>>> {
        self.slots.get().slots().get(key.as_index()? as usize)
    }

    #[inline]
    fn slot(&self, key: PropertyKey) -> Option<usize> {
        Some(self.mapping(key)?.get()?.as_int()? as usize)
    }

    /// An element that is plain data.
    #[inline]
    pub(crate) fn element(this: Gc<Self>, index: u32) -> Option<Value> {
        match this.slot(PropertyKey::index(index)) {
            Some(slot) => Some(this.scope.get().slots()[slot].get()),
            None => this.object().elements_holder()?.get_dense(index as usize),
        }
    }
}

const _: () = assert!(size_of::<MappedArguments>() == size_of::<Array>());

pub(super) struct Methods;

fn mapped(object: Object) -> Gc<MappedArguments> {
    object.downcast().expect("these methods serve only that kind")
}

impl Exotic for Methods {
    fn get_own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        let this = mapped(object);
        let current = this.slot(key).map(|slot| this.scope.get().slots()[slot].get());
        Ok(object
            .ordinary_get_own_property(vm, key)
            .map(|property| Property { value: current.unwrap_or(property.value), ..property }))
    }

    fn define_own_property(
        &self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        let this = mapped(object);
        let Some(slot) = this.slot(key) else { return object.ordinary_define_own_property(vm, key, descriptor) };
        let (scope, mut stored) = (this.scope.get(), *descriptor);
        if descriptor.writable == Some(false) {
            stored.value = descriptor.value.or(Some(scope.slots()[slot].get()));
        }
        if !object.ordinary_define_own_property(vm, key, &stored)? {
            return Ok(false);
        }
        descriptor.value.into_iter().for_each(|value| _ = scope.assign(vm, slot, value));
        if descriptor.is_accessor() || descriptor.writable == Some(false) {
            this.mapping(key).and_then(Field::take);
        }
        Ok(true)
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        let deleted = object.ordinary_delete(vm, key)?;
        mapped(object).mapping(key).filter(|_| deleted).and_then(Field::take);
        Ok(deleted)
    }
}
