//! Access by name: a dispatch on the shapes that the site has met, with each handler's work in line.

use std::mem::offset_of;

use carnot_asm::Condition;
use carnot_bytecode::{CallSite, KeyedSite, NamedSite, Write};
use carnot_ir::{Alias, Format, NodeId, Op, Place, Repr, ShapeFacts, Type};
use carnot_vm::cache::{Access, CallState, Handler, HandlerKind, NamedCache};
use carnot_vm::*;

use super::values::{KIND_PLACE, SHAPE_PLACE};
use super::{Build, Builder, Join};
use crate::operations::Operation;
use crate::stubs::Stub;

/// The handlers of one access that can be done in line, and whether others are expected.
pub(super) struct Plan {
    pub key: PropertyKey,
    handlers: Vec<Handler>,
    is_complete: bool,
}

fn is_inlinable(handler: &Handler, access: Access) -> bool {
    let has_cell_shape = handler.shape >= ShapeId::FIRST_OBJECT || handler.shape == ShapeId::STRING;
    let is_alive = handler.cell().is_none_or(|cell| !cell.value.get().is_empty());
    let is_supported = match (handler.kind, access) {
        (HandlerKind::Inline | HandlerKind::Overflow | HandlerKind::CellAccessor, _) => true,
        (
            HandlerKind::Cell | HandlerKind::ArrayLength | HandlerKind::StringLength | HandlerKind::TypedArrayLength,
            Access::Load,
        ) => true,
        (
            HandlerKind::FunctionPrototype | HandlerKind::InlineAccessor | HandlerKind::OverflowAccessor,
            Access::Load,
        ) => true,
        (HandlerKind::Cell, _) => handler.cell().is_some_and(|cell| cell.state() == CellState::Direct),
        (HandlerKind::AddInline, Access::Store) => {
            handler.new_shape().and_then(|shape| shape.guard.get()).is_some_and(|guard| !guard.is_dead())
        }
        (HandlerKind::AddInline, _) => true,
        _ => false,
    };
    let has_setter = || {
        handler
            .cell()
            .and_then(|cell| cell.value.get().downcast::<Accessor>())
            .is_none_or(|accessor| accessor.setter.get().is_object())
    };
    has_cell_shape && is_alive && is_supported && (access == Access::Load || has_setter())
}

/// Whether two shapes can share the code of one handler.
fn are_alike(first: &Handler, second: &Handler) -> bool {
    let constant = |handler: &Handler| {
        handler.cell().filter(|cell| cell.state() == CellState::Constant).map(|cell| cell.value.get())
    };
    (first.kind, first.offset) == (second.kind, second.offset)
        && (first.data == second.data || constant(first).is_some_and(|value| constant(second) == Some(value)))
        && first.finds(false) == second.finds(false)
}

impl Builder<'_> {
    pub(super) fn plan(&mut self, object: NodeId, cache: &NamedCache, access: Access) -> Build<Plan> {
        let key = cache.name.get().expect("the site has a name");
        if cache.handler.get().kind == HandlerKind::Unused {
            self.skip_unused()?;
        }
        let constant = self
            .value_of(object)
            .or_else(|| self.stand_in(object))
            .filter(|_| access == Access::Load)
            .map(|value| self.vm.load_handler_of(value, key));
        let mut handlers: Vec<_> = constant.map_or_else(|| cache.handlers().collect(), |handler| vec![handler]);
        let met = handlers.len();
        handlers.retain(|handler| is_inlinable(handler, access));
        Ok(Plan { key, is_complete: met > 0 && handlers.len() == met && self.trusts_feedback(), handlers })
    }

    /// An object like the `this` that was made just now. Constructors that share their code meet many shapes,
    /// but this one is known.
    fn stand_in(&mut self, object: NodeId) -> Option<Value> {
        let (_, shape) = self.last_this.filter(|&(node, _)| node == object && self.may_guess())?;
        let mut since =
            self.graph[self.block?].nodes.iter().rev().take_while(|&&node| self.graph[node].op.effects().writes == 0);
        since.any(|&node| node == object).then(|| self.vm.new_object_from(shape, &[]).into())
    }

    pub(super) fn guard_shape(&mut self, object: NodeId, shape: ShapeId) -> Build<()> {
        self.guard_type(object, Type::CELL)?;
        let has_shape = self.has_shape(object, shape);
        self.guard(has_shape)
    }

    /// Tells the passes what follows from a shape. Says whether the code relies on no object ever leaving it.
    fn describe_shape(&mut self, id: ShapeId) -> bool {
        let Some(shape) = self.vm.shape_by_id(id) else { return false };
        let (constant, kind) = (self.graph.int32(id.0 as i32), shape.layout.kind);
        if !self.graph.shapes.contains_key(&constant) {
            self.keep_alive(shape.into());
            let is_stable =
                (shape.is_stable() && !self.is_thorough).then(|| self.watch(Subject::departure(shape))).is_some();
            let field = (KIND_PLACE, self.graph.int32(kind as i32));
            let kind = if kind.is_callable() { Type::CALLABLE } else { Type::PLAIN_OBJECT };
            self.graph.shapes.insert(constant, ShapeFacts { kind, field, is_stable });
        }
        self.graph.shapes[&constant].is_stable
    }

    /// The value of a property of a constant object that has been guarded to keep its shape.
    fn constant_field(&mut self, object: NodeId, handler: Handler, key: PropertyKey) -> Option<NodeId> {
        let object = self
            .cell_of::<ObjectBase>(object)
            .filter(|object| object.shape_id() == handler.shape && !self.is_thorough)?;
        let (property, value) = object.constant_field(self.vm, key)?;
        self.watch_cell(property);
        Some(self.constant(value))
    }

    fn has_shape(&mut self, cell: NodeId, shape: ShapeId) -> NodeId {
        if shape == ShapeId::STRING {
            return self.is(cell, Type::STRING);
        }
        if self.describe_shape(shape)
            && self.cell_of::<ObjectBase>(cell).is_some_and(|object| object.shape_id() == shape)
        {
            return self.graph.boolean(true);
        }
        let actual = self.load(SHAPE_PLACE, Repr::Int32, &[cell]);
        self.compare_with(Condition::Equal, actual, shape.0.into())
    }

    /// Builds `body` for each handler of the plan, and `generic` for all else unless the plan is complete.
    pub(super) fn by_shape(
        &mut self,
        object: NodeId,
        plan: &Plan,
        body: impl FnMut(&mut Self, Handler) -> Build,
        generic: impl FnOnce(&mut Self) -> Build,
    ) -> Build {
        let paths = self.paths_by_shape(object, plan, body, generic);
        self.meet(paths)
    }

    fn paths_by_shape(
        &mut self,
        object: NodeId,
        plan: &Plan,
        mut body: impl FnMut(&mut Self, Handler) -> Build,
        generic: impl FnOnce(&mut Self) -> Build,
    ) -> Join {
        let (mut done, mut missed, mut rest) = (Join::default(), Join::default(), plan.handlers.clone());
        plan.handlers.iter().filter_map(|handler| handler.data).for_each(|data| self.keep_alive(data.into()));
        let is_cell = self.is(object, Type::CELL);
        let is_other = self.not(is_cell);
        let mut reached = if plan.is_complete {
            self.guard(is_cell)
        } else if rest.is_empty() {
            Ok(())
        } else {
            self.when(is_other, &mut missed, |_| Ok(object))
        };
        while let Some(&first) = rest.first().filter(|_| reached.is_ok()) {
            let group: Vec<_> = rest.extract_if(.., |other| are_alike(&first, other)).collect();
            let (matched, otherwise) = self.match_shapes(object, &group, plan.is_complete && rest.is_empty());
            let value = self.meet(matched).and_then(|_| body(self, first));
            self.arrive(&mut done, value);
            reached = self.meet(otherwise).map(|_| ());
        }
        self.arrive(&mut missed, reached.map(|()| object));
        let value = self.meet(missed).and_then(|_| generic(self));
        self.arrive(&mut done, value);
        done
    }

    /// The paths on which the object has one of the shapes, and the one on which it has none.
    fn match_shapes(&mut self, object: NodeId, group: &[Handler], is_last: bool) -> (Join, Join) {
        let (mut matched, mut otherwise) = (Join::default(), Join::default());
        // What a watched object owns or inherits, its cells report.
        let is_watched = self
            .value_of(object)
            .and_then(Value::as_object)
            .is_some_and(|object| object.is_watched() && object.shape_id() == group[0].shape);
        let reached = group.iter().enumerate().try_for_each(|(index, handler)| {
            handler
                .cell()
                .filter(|cell| cell.state() == CellState::Constant)
                .into_iter()
                .for_each(|cell| self.watch_cell(cell));
            let has_shape = if is_watched && handler.cell().is_some() {
                self.graph.boolean(true)
            } else {
                self.has_shape(object, handler.shape)
            };
            if is_last && index + 1 == group.len() {
                self.guard(has_shape)
            } else {
                self.when(has_shape, &mut matched, |_| Ok(object))
            }
        });
        self.arrive(if is_last { &mut matched } else { &mut otherwise }, reached.map(|()| object));
        (matched, otherwise)
    }

    /// The cell that holds a handler's slot, and the slot.
    fn slot(&mut self, object: NodeId, handler: Handler, key: PropertyKey) -> (NodeId, Place) {
        let place = Place::word(handler.offset.into(), Alias::named(key.raw().bits()));
        match handler.location() {
            Location::Inline(_) => (object, place),
            Location::Overflow(_) => (
                self.load_value(Place::word(ObjectBase::STORAGE_OFFSET, Alias::STORAGE), &[object], Type::INTERNAL),
                place,
            ),
        }
    }

    pub(super) fn array_length(&mut self, array: NodeId) -> NodeId {
        self.load(Place::new(Array::LENGTH_OFFSET, Format::I32, Alias::ARRAY_LENGTH), Repr::Int32, &[array])
    }

    pub(super) fn load_with(&mut self, object: NodeId, receiver: NodeId, handler: Handler, key: PropertyKey) -> Build {
        let length = match (handler.kind, handler.cell()) {
            (HandlerKind::ArrayLength, _) => self.array_length(object),
            (HandlerKind::StringLength, _) => {
                let length = self.string_length(object);
                return Ok(self.boxed(length));
            }
            (HandlerKind::TypedArrayLength, _) if receiver == object => {
                let length = self.view(object).1;
                self.checked(Op::CheckExact(carnot_asm::NegativeZero::Accept), Repr::Int32, &[length])
            }
            (HandlerKind::FunctionPrototype, _) => return self.function_prototype(object),
            (HandlerKind::Cell, Some(cell)) => return self.cell_value(cell),
            (_, Some(cell)) => {
                let getter = self.accessor_in(cell).getter.get();
                let getter = self.constant(getter);
                return if self.type_of(getter) == Type::UNDEFINED {
                    Ok(getter)
                } else {
                    self.call(getter, receiver, &[], None)
                };
            }
            (_, None) if let Some(value) = self.constant_field(object, handler, key) => return Ok(value),
            (kind, None) => {
                let (owner, place) = self.slot(object, handler, key);
                let value = self.load_value(
                    place,
                    &[owner],
                    if matches!(kind, HandlerKind::Inline | HandlerKind::Overflow) {
                        Type::VALUE
                    } else {
                        Type::INTERNAL
                    },
                );
                return if self.type_of(value) == Type::VALUE {
                    Ok(value)
                } else {
                    self.call_own_getter(value, receiver)
                };
            }
        };
        self.guard_compare(Condition::GreaterOrEqual, length, 0)?;
        Ok(self.boxed(length))
    }

    fn accessor_in(&mut self, cell: Gc<PropertyCell>) -> Gc<Accessor> {
        self.watch_cell(cell);
        cell.value.get().downcast().expect("the cell of an accessor is alive")
    }

    fn call_own_getter(&mut self, accessor: NodeId, receiver: NodeId) -> Build {
        let getter = self.load_value(
            Place::word(offset_of!(Accessor, getter), Alias::CONSTANT),
            &[accessor],
            Type::CALLABLE | Type::UNDEFINED,
        );
        self.guard_type(getter, Type::CALLABLE)?;
        self.call(getter, receiver, &[], None)
    }

    fn function_prototype(&mut self, function: NodeId) -> Build {
        if let Some(constructor) = self.cell_of::<Constructor>(function) {
            let prototype = constructor.prototype_property(self.vm);
            self.watch_cell(constructor);
            return Ok(self.constant(prototype));
        }
        let prototype =
            self.load_value(Place::word(offset_of!(Constructor, prototype), Alias::OTHER), &[function], Type::VALUE);
        self.guard_compare(Condition::NotEqual, prototype, 0).map(|()| prototype)
    }

    pub(super) fn store_with(
        &mut self,
        object: NodeId,
        value: NodeId,
        handler: Handler,
        key: PropertyKey,
        access: Access,
    ) -> Build {
        match (handler.kind, handler.cell()) {
            (HandlerKind::Cell, Some(cell)) => self.store_in_cell(cell, value),
            (_, Some(cell)) => {
                let setter = self.accessor_in(cell).setter.get();
                let setter = self.constant(setter);
                self.call(setter, object, &[value], None)?;
            }
            (_, None) => {
                let (owner, place) = self.slot(object, handler, key);
                self.store_field(place, owner, value);
                if let Some(shape) = handler.new_shape() {
                    shape
                        .guard
                        .get()
                        .filter(|_| access == Access::Store)
                        .into_iter()
                        .for_each(|guard| self.watch_cell(guard));
                    let id = self.graph.int32(shape.id().0 as i32);
                    self.store(SHAPE_PLACE, object, id);
                }
            }
        }
        Ok(object)
    }

    fn named<'a>(&self, site: NamedSite) -> &'a NamedCache {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback().named(site) }
    }

    pub(super) fn get_named(&mut self, dst: Write, object: NodeId, site: NamedSite) -> Build<()> {
        let cache = self.named(site);
        let plan = self.plan(object, cache, Access::Load)?;
        let generic = |this: &mut Self| {
            let address = this.site_address(site.0);
            Ok(this
                .stub(if cache.is_megamorphic() { Stub::GetMegamorphic } else { Stub::GetNamed }, &[object, address]))
        };
        let paths = self.paths_by_shape(
            object,
            &plan,
            |this, handler| this.load_with(object, object, handler, plan.key),
            generic,
        );
        self.finish_load(dst, paths)
    }

    pub(super) fn set_named(&mut self, object: NodeId, value: NodeId, site: NamedSite, access: Access) -> Build<()> {
        let plan = self.plan(object, self.named(site), access)?;
        let generic = |this: &mut Self| {
            let inputs = [object, value, this.site_address(site.0)];
            if access == Access::Store {
                this.stub(Stub::SetNamed, &inputs)
            } else {
                this.operation(Operation::DefineNamed, &inputs)
            };
            Ok(object)
        };
        self.by_shape(object, &plan, |this, handler| this.store_with(object, value, handler, plan.key, access), generic)
            .map(|_| ())
    }

    /// Builds a complete plan, or else has the VM run the instruction.
    fn complete_or_execute(
        &mut self,
        object: NodeId,
        plan: Option<Plan>,
        dst: Option<Write>,
        mut body: impl FnMut(&mut Self, Handler, PropertyKey) -> Build,
    ) -> Build<()> {
        let Some(plan) = plan.filter(|plan| plan.is_complete) else { return self.execute() };
        let value =
            self.by_shape(object, &plan, |this, handler| body(this, handler, plan.key), |this| Err(this.deoptimize()))?;
        dst.into_iter().for_each(|dst| self.set(dst, value));
        Ok(())
    }

    pub(super) fn get_super(&mut self, dst: Write, base: NodeId, receiver: NodeId, site: NamedSite) -> Build<()> {
        let plan = self.plan(base, self.named(site), Access::Load)?;
        self.complete_or_execute(base, Some(plan), Some(dst), |this, handler, key| {
            this.load_with(base, receiver, handler, key)
        })
    }

    /// The plan of a keyed site that has met one name, after a guard that this is it.
    pub(super) fn plan_for_key(
        &mut self,
        object: NodeId,
        key: NodeId,
        site: KeyedSite,
        access: Access,
    ) -> Build<Option<Plan>> {
        let cache = &self.keyed(site).named;
        let Some(name) = cache.name.get().filter(|_| !cache.is_megamorphic() && self.failures() < 2) else {
            return Ok(None);
        };
        self.guard_equals(key, name.raw())?;
        self.plan(object, cache, access).map(Some)
    }

    pub(super) fn get_private(&mut self, dst: Write, object: NodeId, key: NodeId, site: KeyedSite) -> Build<()> {
        let plan = self.plan_for_key(object, key, site, Access::Load)?;
        self.complete_or_execute(object, plan, Some(dst), |this, handler, key| {
            this.load_with(object, object, handler, key)
        })
    }

    pub(super) fn set_private(&mut self, object: NodeId, key: NodeId, value: NodeId, site: KeyedSite) -> Build<()> {
        let plan = self.plan_for_key(object, key, site, Access::Define)?;
        self.complete_or_execute(object, plan, None, |this, handler, key| {
            this.store_with(object, value, handler, key, Access::Define)
        })
    }

    pub(super) fn get_prototype(&mut self, dst: Write, object: NodeId) -> Build<()> {
        let Some(constant) = self.cell_of::<ObjectBase>(object).filter(|_| self.trusts_feedback()) else {
            return self.execute();
        };
        self.guard_shape(object, constant.shape_id())?;
        let prototype = self.constant(constant.prototype(self.vm).map_or(Value::NULL, Value::from));
        self.set(dst, prototype);
        Ok(())
    }

    pub(super) fn instance_of(&mut self, value: NodeId, constructor: NodeId, site: CallSite) -> Build {
        let cache = self.call_cache(site);
        let met = cache.callee.get().filter(|_| cache.state.get() == CallState::OneCallee);
        let known = self.cell_of::<ObjectBase>(constructor).or(met).filter(|_| self.failures() < 2);
        let Some((known, cell, prototype)) = known.and_then(|known| self.ordinary_instance_test(known)) else {
            let inputs = [value, constructor, self.site_address(site.0)];
            let result = self.operation(Operation::InstanceOf, &inputs);
            return Ok(self.typed(result, Type::BOOLEAN));
        };
        let constructor = self.guard_equals(constructor, known.into())?;
        if !known.is_watched() {
            self.guard_shape(constructor, known.shape_id())?;
        }
        self.watch_cell(cell);
        self.watch_cell(known);
        let prototype = self.constant(prototype.into());
        let inherits = self.checked(Op::Inherits, Repr::Bool, &[value, prototype]);
        Ok(self.boxed(inherits))
    }

    /// The cell of a constructor's `Symbol.hasInstance` if that is the original, and its prototype.
    fn ordinary_instance_test(&mut self, constructor: Object) -> Option<(Object, Gc<PropertyCell>, Object)> {
        let key = WellKnown::HasInstance.into_key(self.vm);
        let cell = self
            .vm
            .load_handler_of(constructor.into(), key)
            .cell()
            .filter(|cell| cell.state() == CellState::Constant)?;
        cell.value.get().as_native().filter(|native| matches!(native.leaf, Some(Leaf::FunctionHasInstance)))?;
        let prototype = match constructor.downcast::<Constructor>() {
            Some(closure) => closure.prototype_property(self.vm),
            None => {
                let own = constructor
                    .downcast::<NativeFunction>()?
                    .object()
                    .ordinary_get_own_property(self.vm, self.vm.key(Name::Prototype))?;
                (own.attributes == Attributes::NONE).then_some(own.value)?
            }
        };
        Some((constructor, cell, prototype.as_object()?))
    }
}
