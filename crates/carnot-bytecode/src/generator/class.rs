//! Classes: their definition, their constructors and their field initializers.
//!
//! The fields of instances are set by one hidden method, and static fields and blocks by another.

use carnot_syntax::Atom;
use carnot_syntax::ast::{Body, Class, ClassElement, ClassElementKind, Function, Id, Key};
use carnot_syntax::scope::VariableKind;

use super::function::{Naming, function_info};
use super::private::{BRAND_SLOTS, brand_address};
use super::reference::PropertyKey;
use super::scopes::ScopeOptions;
use super::surroundings::{MethodSlots, SlotAddress};
use super::variables::{Check, Storage};
use super::{Generator, Job, Origin, Recipe};
use crate::Instruction::{CreateRest, LoadEmpty, Return};
use crate::{Count, Fault, FunctionInfo, FunctionKind, Read, Register, Runtime, Test, Text};

/// The hidden method that initializes either a class or its instances.
#[derive(Clone, Copy)]
pub(crate) struct Initializer {
    class: Id<Class>,
    is_static: bool,
    layout: Layout,
}

/// The nameless slots of a class's scope. Pairs are indexed by whether they are for static elements.
#[derive(Clone, Copy, Default)]
struct Layout {
    level: u32,
    slot_count: u32,
    has_brand: [bool; 2],
    needs_initializer: [bool; 2],
    home_objects: [Option<SlotAddress>; 2],
    instance_initializer: Option<SlotAddress>,
    /// The computed keys of fields follow here, in source order.
    first_key: u32,
}

impl Layout {
    fn reserve(&mut self, is_needed: bool) -> Option<SlotAddress> {
        self.slot_count += u32::from(is_needed);
        is_needed.then(|| SlotAddress { level: self.level, slot: self.slot_count - 1 })
    }

    fn method_slots(&self, is_static: bool) -> MethodSlots {
        MethodSlots { home_object: self.home_objects[usize::from(is_static)], initializer: None }
    }

    fn key_slots(&self) -> impl Iterator<Item = SlotAddress> + use<> {
        let level = self.level;
        (self.first_key..self.slot_count).map(move |slot| SlotAddress { level, slot })
    }
}

impl Generator<'_> {
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>
    pub(super) fn class(&mut self, id: Id<Class>, dst: Register, naming: Naming) {
        if self.must_stop() {
            return;
        }
        let (class, height) = (self.ast[id], self.registers.len());
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        let constructor = self.scratch_for(dst);
        self.enter_scope(class.scope);
        let prototype = match class.heritage {
            Some(heritage) => self.fresh_operand(heritage),
            None => self.produce(|dst| LoadEmpty { dst }),
        };
        let layout = self.class_layout(&class);
        self.enter_scope_with(class.body_scope, ScopeOptions { hidden_slots: layout.slot_count, ..Default::default() });

        let naming = class.name.map_or(naming, |name| Naming::Atom(name.atom));
        let name = self.static_name(naming.clone());
        self.create_private_names(&class, layout, &name);
        self.constructor_closure(&class, layout, name, constructor);
        if let Naming::Key(key) = naming {
            self.runtime(Runtime::SetFunctionName, &[constructor, key]);
        }
        self.builder.position = class.heritage.map_or(class.span, |heritage| self.ast[heritage].span).start;
        self.runtime_into(prototype, Runtime::CreateClass, &[constructor, prototype]);
        self.define_elements(&class, layout, [prototype, constructor]);
        if let Some(name) = class.name {
            self.initialize(name.atom, constructor);
        }
        self.create_initializers(id, layout, constructor);

        self.leave_scope();
        self.leave_scope();
        self.is_strict = was_strict;
        self.move_to(dst, constructor);
        self.release(height);
    }

    fn class_layout(&self, class: &Class) -> Layout {
        let mut layout = Layout { level: self.scope_level() + 1, ..Layout::default() };
        let (mut needs_home, mut key_count) = ([false; 2], 0);
        for element in &self.ast[class.elements] {
            let side = usize::from(element.is_static);
            let (function, is_initialized) = match element.kind {
                ClassElementKind::Constructor(function) => (Some(function), false),
                ClassElementKind::Method { key, function, .. } => {
                    layout.has_brand[side] |= matches!(key, Key::Private(_));
                    (Some(function), matches!(key, Key::Private(_)))
                }
                ClassElementKind::Field { key, initializer } => {
                    key_count += u32::from(matches!(key, Key::Computed(_)));
                    (initializer, true)
                }
                ClassElementKind::StaticBlock(function) => (Some(function), true),
            };
            needs_home[side] |= function.is_some_and(|function| self.uses_home_object(function));
            layout.needs_initializer[side] |= is_initialized;
        }
        layout.slot_count = if layout.has_brand.contains(&true) { BRAND_SLOTS } else { 0 };
        layout.home_objects = needs_home.map(|is_needed| layout.reserve(is_needed));
        layout.instance_initializer = layout.reserve(layout.needs_initializer[0]);
        layout.first_key = layout.slot_count;
        layout.slot_count += key_count;
        layout
    }

    fn create_private_names(&mut self, class: &Class, layout: Layout, class_name: &Text) {
        let create = |this: &mut Self, description: Text, address| {
            this.with_temporaries(|this| {
                let name = this.temporary();
                this.load_string(description, name);
                this.runtime_into(name, Runtime::NewPrivateName, &[name]);
                this.initialize_slot(address, name);
            });
        };
        for is_static in [false, true].into_iter().filter(|&is_static| layout.has_brand[usize::from(is_static)]) {
            create(self, class_name.clone(), brand_address(layout.level, is_static));
        }
        for field in self.ast.variables(class.body_scope).filter(|variable| variable.kind == VariableKind::PrivateField)
        {
            let (description, address) = (self.name(field.name).into(), self.private_name(field.name).key());
            create(self, description, address);
        }
    }

    fn constructor_closure(&mut self, class: &Class, layout: Layout, name: Text, dst: Register) {
        let slots = MethodSlots { initializer: layout.instance_initializer, ..layout.method_slots(false) };
        let explicit = self.ast[class.elements].iter().find_map(|element| match element.kind {
            ClassElementKind::Constructor(function) => Some(function),
            _ => None,
        });
        let (info, job) = match explicit {
            Some(function) => (
                function_info(self.unit, self.ast[function].summary, name, self.surroundings(slots)),
                self.job_for(function),
            ),
            None => {
                let kind = if class.heritage.is_some() {
                    FunctionKind::DerivedConstructor
                } else {
                    FunctionKind::BaseConstructor
                };
                let info = self.hidden_function(class, kind, name, slots, Recipe::DefaultConstructor);
                (info, (!self.options.lazy).then_some(Job::DefaultConstructor))
            }
        };
        self.new_closure(dst, FunctionInfo { span: class.span.start..class.span.end, ..info }, job);
    }

    fn hidden_function(
        &self,
        class: &Class,
        kind: FunctionKind,
        name: Text,
        slots: MethodSlots,
        recipe: Recipe,
    ) -> FunctionInfo {
        FunctionInfo {
            source: self.unit.source.clone(),
            span: class.span.start..class.span.end,
            name,
            length: 0,
            kind,
            strict: true,
            origin: Origin { unit: self.unit.clone(), surroundings: self.surroundings(slots), recipe },
            code: Default::default(),
        }
    }

    /// Defines the methods on `homes`, which are the prototype and the constructor, and computes the keys of fields.
    fn define_elements(&mut self, class: &Class, layout: Layout, homes: [Register; 2]) {
        for (address, home) in layout.home_objects.into_iter().zip(homes) {
            address.into_iter().for_each(|address| self.initialize_slot(address, home));
        }
        let mut key_slots = layout.key_slots();
        for element in &self.ast[class.elements] {
            self.builder.position = element.span.start;
            let (home, slots) = (homes[usize::from(element.is_static)], layout.method_slots(element.is_static));
            self.with_temporaries(|this| match element.kind {
                ClassElementKind::Method { key: key @ Key::Private(name), kind, function } => {
                    let closure = this.method_closure(key, kind, function, slots);
                    let address = this.private_name(name.atom).function(kind).expect("the parser declared this kind");
                    this.initialize_slot(address, closure);
                }
                ClassElementKind::Method { key, kind, function } => {
                    this.define_method(home, key, kind, function, slots, false)
                }
                ClassElementKind::Field { key: key @ Key::Computed(_), .. } => {
                    let key = this.property_key(key);
                    let key = this.key_operand(key);
                    this.initialize_slot(key_slots.next().expect("each computed key has a slot"), key);
                }
                _ => {}
            });
        }
    }

    fn create_initializers(&mut self, class: Id<Class>, layout: Layout, constructor: Register) {
        let closure = |this: &mut Self, is_static, name: &str| {
            let slots = layout.method_slots(is_static);
            let info =
                this.hidden_function(&this.ast[class], FunctionKind::Method, name.into(), slots, Recipe::Immediate);
            let dst = this.temporary();
            this.new_closure(dst, info, Some(Job::Initializer(Initializer { class, is_static, layout })));
            dst
        };
        if let Some(address) = layout.instance_initializer {
            let initializer = closure(self, false, "<instance_members_initializer>");
            self.initialize_slot(address, initializer);
        }
        if layout.needs_initializer[1] {
            let initializer = closure(self, true, "<static_initializer>");
            self.call_method(initializer, initializer, constructor, &[]);
        }
    }

    /// <https://tc39.es/ecma262/#sec-initializeinstanceelements>
    pub(super) fn class_initializer(&mut self, Initializer { class, is_static, layout }: Initializer) {
        self.prepare_outer_scope();
        if layout.has_brand[usize::from(is_static)] {
            self.with_temporaries(|this| {
                let mark = this.boolean(true);
                this.define_private(Register::THIS, brand_address(layout.level, is_static), mark);
            });
        }
        let mut key_slots = layout.key_slots();
        for element in &self.ast[self.ast[class].elements] {
            let is_computed = matches!(element.kind, ClassElementKind::Field { key: Key::Computed(_), .. });
            let key_slot = if is_computed { key_slots.next() } else { None };
            if element.is_static == is_static {
                self.with_temporaries(|this| this.initialize_element(element, key_slot));
            }
        }
        self.return_undefined();
    }

    fn initialize_element(&mut self, element: &ClassElement, key_slot: Option<SlotAddress>) {
        match element.kind {
            ClassElementKind::Field { key, initializer } => {
                let evaluated = match key_slot {
                    Some(address) => PropertyKey::Computed(self.slot_operand(address)),
                    None => self.property_key(key),
                };
                let value = match initializer {
                    Some(function) => self.inline_initializer(function, self.key_naming(key, evaluated)),
                    None => self.undefined(),
                };
                self.builder.position = element.span.start;
                match key {
                    Key::Private(name) => {
                        self.define_private(Register::THIS, self.private_name(name.atom).key(), value)
                    }
                    _ => self.define(Register::THIS, evaluated, value),
                }
            }
            ClassElementKind::StaticBlock(function) => _ = self.inline_initializer(function, Naming::None),
            ClassElementKind::Constructor(_) | ClassElementKind::Method { .. } => {}
        }
    }

    /// An initializer can neither return nor see its arguments, so its code needs no frame of its own.
    fn inline_initializer(&mut self, function: Id<Function>, naming: Naming) -> Register {
        let (definition, value) = (self.definition(function), self.temporary());
        self.prologue(self.summary(function), definition);
        match definition.body {
            Body::Expression(expression) => self.named_expression(expression, value, naming),
            Body::Statements(body) => self.scope_statements(definition.scope, &self.ast[body]),
        }
        self.leave_scope();
        value
    }

    /// Gives a new instance the fields of the class whose constructor this code is in.
    pub(super) fn initialize_instance(&mut self, instance: Register) {
        if let Some(address) = self.info.origin.surroundings.method.initializer {
            self.with_temporaries(|this| {
                let initializer = this.slot_operand(address);
                this.call_method(initializer, initializer, instance, &[]);
            });
        }
    }

    pub(super) fn require_new_target(&mut self, new_target: Register) {
        self.only_if_is(Test::Undefined, true, new_target, |this| {
            let name = this.temporary();
            this.load_string(this.info.name.clone(), name);
            this.throw_fault(Fault::ClassCalledWithoutNew, Some(name));
        });
    }

    pub(super) fn default_constructor(&mut self) {
        let new_target = self.take_new_target();
        self.require_new_target(new_target);
        self.prepare_outer_scope();
        if self.info.kind == FunctionKind::DerivedConstructor {
            self.keeps_arguments = true;
            let arguments = self.produce(|dst| CreateRest { dst, skip: Count(0) });
            self.construct_parent(new_target, arguments, Register::THIS);
        }
        self.initialize_instance(Register::THIS);
        self.emit(Return { value: Read(Register::THIS) });
    }

    /// <https://tc39.es/ecma262/#sec-bindthisvalue>
    pub(super) fn bind_this(&mut self, instance: Register) {
        let variable = self.resolve(Atom::THIS);
        let current = match variable.storage {
            Storage::Slot(address) => self.slot_operand(address),
            _ => Register::THIS,
        };
        self.only_if_is(Test::Empty, false, current, |this| this.throw_fault(Fault::SuperCalledTwice, None));
        match variable.storage {
            Storage::Slot(address) => self.store_slot(address, instance),
            _ => self.move_to(Register::THIS, instance),
        }
        if let Check::Unless(fact) = variable.check {
            self.builder.learn(fact);
        }
    }

    /// The result is checked outside the body, where no `catch` of the constructor's own can see the error.
    pub(super) fn derived_constructor_body(&mut self, body: impl FnOnce(&mut Self)) {
        let return_this = |this: &mut Self| {
            let value = Read(this.hidden_operand(Atom::THIS));
            this.emit(Return { value });
        };
        let region = self.protect(body);
        return_this(self);
        for &(_, label) in &region.exits {
            self.builder.bind(label);
            self.only_if_is(Test::Object, true, region.value, |this| this.emit(Return { value: Read(region.value) }));
            self.only_if_is(Test::Undefined, false, region.value, |this| {
                this.throw_fault(Fault::DerivedConstructorResult, None)
            });
            return_this(self);
        }
    }
}
