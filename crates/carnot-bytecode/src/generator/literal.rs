//! Array, object and template literals.

use carnot_syntax::ast::{
    ExpressionId, ExpressionKind, Function, Id, Key, MethodKind, Property, PropertyKind, TemplatePart,
};

use super::Generator;
use super::function::Naming;
use super::reference::PropertyKey;
use super::surroundings::MethodSlots;
use crate::Instruction::{
    Add, AppendElements, DefineKeyed, DefineNamed, LoadEmpty, NewArray, NewConstantArray, NewObject, ToKey, ToString,
};
use crate::{Constant, LITERAL_CHUNK, Range, Read, Register, Runtime, Text, Write, method};

impl Generator<'_> {
    pub(super) fn array_literal(&mut self, elements: &[ExpressionId], dst: Register) {
        let constants: Option<Box<[_]>> = elements.iter().map(|&element| self.constant_element(element)).collect();
        if let Some(constants) = constants.filter(|constants| !constants.is_empty()) {
            let constant = self.constants.add(Constant::Array(constants));
            return self.emit(NewConstantArray { dst: Write(dst), constant });
        }
        let ast = self.ast;
        let is_spread = |&element: &ExpressionId| matches!(ast[element].kind, ExpressionKind::Spread(_));
        let is_plain =
            |element: &&ExpressionId| !is_spread(element) && !matches!(ast[**element].kind, ExpressionKind::Elision);
        let (leading, rest) = elements.split_at(elements.iter().take(LITERAL_CHUNK).take_while(is_plain).count());
        let array = if rest.is_empty() { dst } else { self.scratch_for(dst) };
        self.with_temporaries(|this| {
            let (values, site) = (this.element_range(leading), this.sites.allocation());
            this.emit(NewArray { dst: Write(array), values, site });
        });
        let runs = rest.chunk_by(|left, right| !is_spread(left) && !is_spread(right));
        for chunk in runs.flat_map(|run| run.chunks(LITERAL_CHUNK)) {
            self.with_temporaries(|this| this.append_elements(array, chunk));
        }
        self.move_to(dst, array);
    }

    fn constant_element(&self, element: ExpressionId) -> Option<Constant> {
        match self.ast[element].kind {
            ExpressionKind::String => Some(Constant::String(self.string_value(self.ast[element].span))),
            _ => self.folded(element)?.as_number().map(Constant::Number),
        }
    }

    fn append_elements(&mut self, array: Register, elements: &[ExpressionId]) {
        if let ExpressionKind::Spread(iterable) = self.ast[elements[0]].kind {
            let value = self.operand(iterable);
            self.blame(iterable);
            self.runtime(Runtime::AppendSpread, &[array, value]);
        } else {
            let values = self.element_range(elements);
            self.emit(AppendElements { array: Read(array), values });
        }
    }

    fn element_range(&mut self, elements: &[ExpressionId]) -> Range {
        let height = self.registers.len();
        for &element in elements {
            match self.ast[element].kind {
                ExpressionKind::Elision => self.produce(|dst| LoadEmpty { dst }),
                _ if elements.len() == 1 => return Range { first: self.operand(element), count: 1 },
                _ => self.fresh_operand(element),
            };
        }
        self.range_from(height)
    }

    pub(super) fn object_literal(&mut self, properties: &[Property], dst: Register) {
        let needs_home =
            properties.iter().filter_map(|each| self.method_of(each)).any(|each| self.uses_home_object(each));
        let keys = self.leading_keys(properties);
        let (leading, rest) = properties.split_at(keys.len());
        let object = if rest.is_empty() && !needs_home { dst } else { self.scratch_for(dst) };
        let slots = MethodSlots { home_object: needs_home.then(|| self.enter_hidden_scope()), initializer: None };

        let height = self.registers.len();
        for (property, key) in leading.iter().zip(&keys) {
            let value = self.temporary();
            match self.method_of(property) {
                Some(function) => self.closure(function, value, key.clone(), slots),
                None if self.takes_name(property.value) => {
                    self.named_expression(property.value, value, Naming::Text(key.clone()))
                }
                None => self.expression(property.value, value),
            }
        }
        let (values, keys) = (self.range_from(height), self.constants.add(Constant::Keys(keys.into())));
        let site = self.sites.allocation();
        self.emit(NewObject { dst: Write(object), keys, values, site });
        self.release(height);

        slots.home_object.into_iter().for_each(|home| self.initialize_slot(home, object));
        for property in rest {
            self.with_temporaries(|this| this.add_property(object, property, slots));
        }
        if needs_home {
            self.leave_scope();
        }
        self.move_to(dst, object);
    }

    fn method_of(&self, property: &Property) -> Option<Id<Function>> {
        match (property.kind, self.ast[property.value].kind) {
            (PropertyKind::Method(..), ExpressionKind::Function(function)) => Some(function),
            _ => None,
        }
    }

    /// The keys of the properties that the object can be born with.
    fn leading_keys(&self, properties: &[Property]) -> Vec<Text> {
        let mut keys = Vec::new();
        for property in properties.iter().take(LITERAL_CHUNK) {
            let key = match property.kind {
                PropertyKind::Value(key) | PropertyKind::Method(key, MethodKind::Method) => self.key_name(key),
                PropertyKind::Shorthand(name) => self.key_name(Key::Name(name)),
                _ => None,
            };
            match key {
                Some(key) if !keys.contains(&key) => keys.push(key),
                _ => break,
            }
        }
        keys
    }

    /// The text of a key that is neither computed nor like an index.
    pub(super) fn key_name(&self, key: Key) -> Option<Text> {
        match key {
            Key::Name(name) | Key::Private(name) => Some(self.name(name.atom).into()),
            Key::Literal(literal) => self.string_name(literal),
            Key::Computed(_) => None,
        }
    }

    /// Evaluates and converts a key, into a temporary if it has no name.
    pub(super) fn property_key(&mut self, key: Key) -> PropertyKey {
        match key {
            Key::Name(name) | Key::Private(name) => PropertyKey::Named(self.name_constant(name.atom)),
            _ if let Some(name) = self.key_name(key) => PropertyKey::Named(self.constants.string(name)),
            Key::Literal(expression) | Key::Computed(expression) if self.is_primitive(expression) => {
                PropertyKey::Computed(self.fresh_operand(expression))
            }
            Key::Literal(expression) | Key::Computed(expression) => {
                let dst = self.temporary();
                let src = Read(self.operand_or(expression, dst));
                self.emit(ToKey { dst: Write(dst), src });
                PropertyKey::Computed(dst)
            }
        }
    }

    pub(super) fn key_naming(&self, key: Key, evaluated: PropertyKey) -> Naming {
        match (key, evaluated) {
            (_, PropertyKey::Computed(register)) => Naming::Key(register),
            (Key::Name(name) | Key::Private(name), _) => Naming::Atom(name.atom),
            _ => self.key_name(key).map_or(Naming::None, Naming::Text),
        }
    }

    fn add_property(&mut self, object: Register, property: &Property, slots: MethodSlots) {
        self.builder.position = property.span.start;
        let key = match property.kind {
            PropertyKind::Value(key) => key,
            PropertyKind::Shorthand(name) => Key::Name(name),
            PropertyKind::Method(key, kind) => {
                let function = self.method_of(property).expect("a method's value is a function");
                return self.define_method(object, key, kind, function, slots, true);
            }
            PropertyKind::Prototype(_) | PropertyKind::Spread => {
                let is_spread = matches!(property.kind, PropertyKind::Spread);
                let operation = if is_spread { Runtime::CopyDataProperties } else { Runtime::SetLiteralPrototype };
                let value = self.operand(property.value);
                return self.runtime(operation, &[object, value]);
            }
        };
        let evaluated = self.property_key(key);
        let value = self.named_operand(property.value, self.key_naming(key, evaluated));
        self.define(object, evaluated, value);
    }

    pub(super) fn define(&mut self, object: Register, key: PropertyKey, value: Register) {
        let (object, value) = (Read(object), Read(value));
        let instruction = match key {
            PropertyKey::Named(name) => DefineNamed { object, value, site: self.sites.named(name, true) },
            PropertyKey::Computed(key) => DefineKeyed { object, key: Read(key), value, site: self.sites.keyed(true) },
        };
        self.emit(instruction);
    }

    pub(super) fn method_closure(
        &mut self,
        key: Key,
        kind: MethodKind,
        function: Id<Function>,
        slots: MethodSlots,
    ) -> Register {
        let name = match (self.key_name(key), kind) {
            (None, _) => "".into(),
            (Some(name), MethodKind::Method) => name,
            (Some(name), MethodKind::Getter) => name.with_prefix("get "),
            (Some(name), MethodKind::Setter) => name.with_prefix("set "),
        };
        let dst = self.temporary();
        self.closure(function, dst, name, slots);
        dst
    }

    pub(super) fn define_method(
        &mut self,
        object: Register,
        key: Key,
        kind: MethodKind,
        function: Id<Function>,
        slots: MethodSlots,
        is_enumerable: bool,
    ) {
        let evaluated = self.property_key(key);
        let closure = self.method_closure(key, kind, function, slots);
        let flags = [
            (is_enumerable, method::ENUMERABLE),
            (kind == MethodKind::Getter, method::GETTER),
            (kind == MethodKind::Setter, method::SETTER),
            (matches!(evaluated, PropertyKey::Computed(_)), method::SET_NAME),
        ];
        let flags = flags.iter().filter(|(applies, _)| *applies).map(|(_, flag)| flag).sum();
        if flags == method::ENUMERABLE {
            return self.define(object, evaluated, closure);
        }
        let (key, flags) = (self.key_operand(evaluated), self.integer(flags));
        self.runtime(Runtime::DefineMethod, &[object, key, closure, flags]);
    }

    pub(super) fn template(&mut self, parts: &[TemplatePart], dst: Register) {
        if let [only] = parts {
            return self.load_string(Text::cooked(self.text(only.text)), dst);
        }
        let (result, piece) = (self.scratch_for(dst), self.temporary());
        let mut target = result;
        let append = |this: &mut Self, target: &mut Register| {
            if std::mem::replace(target, piece) == piece {
                let site = this.sites.flags();
                this.emit(Add { dst: Write(result), lhs: Read(result), rhs: Read(piece), site });
            }
        };
        for part in parts {
            if part.text.start != part.text.end {
                self.load_string(Text::cooked(self.text(part.text)), target);
                append(self, &mut target);
            }
            if let Some(substitution) = part.substitution {
                self.with_temporaries(|this| {
                    let (src, site) = (Read(this.operand_or(substitution, target)), this.sites.flags());
                    this.emit(ToString { dst: Write(target), src, site });
                });
                append(self, &mut target);
            }
        }
        self.move_to(dst, result);
    }
}
