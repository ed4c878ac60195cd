//! Destructuring, in declarations and in assignments.

use carnot_syntax::Atom;
use carnot_syntax::ast::{ExpressionId, ExpressionKind, Key, Property, PropertyKind};

use super::Generator;
use super::iteration::OpenedIterator;
use super::reference::PropertyKey;
use super::variables::Storage;
use crate::Instruction::{AppendElements, LoadBoolean, LoadUndefined, Loop, NewArray, NewObject};
use crate::{Constant, Label, Range, Read, Register, Runtime, Test, Write};

/// What happens to the names in a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// They are variables of the innermost scope, which get their first values.
    Initialize,
    /// They are looked up and assigned, which is also how `var` works.
    Assign,
}

impl Generator<'_> {
    pub(super) fn is_pattern(&self, target: ExpressionId) -> bool {
        matches!(self.ast[target].kind, ExpressionKind::ArrayPattern(_) | ExpressionKind::ObjectPattern(_))
    }

    /// Destructures the value of `source`, and returns its register.
    pub(super) fn destructure_expression(
        &mut self,
        pattern: ExpressionId,
        source: ExpressionId,
        mode: Mode,
    ) -> Register {
        let value = self.operand_before(source, self.ast[pattern].span);
        self.with_temporaries(|this| this.destructure(pattern, value, Some(source), mode));
        value
    }

    /// A register in which to build the value for a target: the variable's own, if the program cannot see it yet.
    pub(super) fn pattern_register(&mut self, element: ExpressionId, mode: Mode) -> Register {
        match self.target_name(element) {
            Some(name) if mode == Mode::Initialize => {
                let target = self.initialization_target(name);
                self.scratch_for(target)
            }
            _ => self.temporary(),
        }
    }

    pub(super) fn bind_value(&mut self, target: ExpressionId, value: Register, mode: Mode) {
        self.bind_element(target, mode, value, |_| {});
    }

    /// Binds a target that may have a default. `fetch` puts the value into `value`, after the target's own operands
    /// are evaluated.
    pub(super) fn bind_element(
        &mut self,
        element: ExpressionId,
        mode: Mode,
        value: Register,
        fetch: impl FnOnce(&mut Self),
    ) {
        if self.must_stop() {
            return;
        }
        let (target, default) = match self.ast[element].kind {
            ExpressionKind::AssignmentPattern { target, default } => (target, Some(default)),
            _ => (element, None),
        };
        let is_reference = mode == Mode::Assign && !self.is_pattern(target);
        let reference = is_reference.then(|| self.reference(target, self.ast[element].span.end));
        fetch(self);
        if let Some(default) = default {
            self.only_if_is(Test::Undefined, true, value, |this| {
                this.named_expression(default, value, this.naming_after(target))
            });
        }
        match (reference, self.ast[target].kind) {
            (Some(reference), _) => self.store(reference, value),
            (None, ExpressionKind::Identifier(name)) => self.initialize(name, value),
            (None, _) => self.destructure(target, value, None, mode),
        }
    }

    fn destructure(&mut self, pattern: ExpressionId, value: Register, source: Option<ExpressionId>, mode: Mode) {
        self.builder.position = self.ast[pattern].span.start;
        match self.ast[pattern].kind {
            ExpressionKind::ObjectPattern(properties) => {
                self.only_if_is(Test::Nullish, true, value, |this| {
                    source.into_iter().for_each(|source| this.blame(source));
                    this.runtime(Runtime::RequireObjectCoercible, &[value]);
                });
                self.object_pattern(&self.ast[properties], value, mode);
            }
            ExpressionKind::ArrayPattern(elements) => {
                let (iterator, elements) = (self.open_iterator(value, source), &self.ast[elements]);
                if elements.iter().all(|&element| self.binds_quietly(element, mode)) {
                    self.quiet_array_pattern(elements, iterator, mode);
                } else {
                    self.array_pattern(elements, iterator, mode);
                }
            }
            _ => unreachable!("the caller matched a pattern"),
        }
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-propertydestructuringassignmentevaluation>
    fn object_pattern(&mut self, properties: &[Property], object: Register, mode: Mode) {
        let has_rest = properties.last().is_some_and(|last| matches!(last.kind, PropertyKind::Spread));
        let mut seen_keys = Vec::new();
        for property in properties {
            let key = match property.kind {
                PropertyKind::Value(key) | PropertyKind::Prototype(key) | PropertyKind::Method(key, _) => key,
                PropertyKind::Shorthand(name) => Key::Name(name),
                PropertyKind::Spread => return self.object_rest(property.value, object, &seen_keys, mode),
            };
            let height = self.registers.len();
            let key = self.property_key(key);
            self.with_temporaries(|this| {
                let value = this.pattern_register(property.value, mode);
                this.bind_element(property.value, mode, value, |this| {
                    this.builder.position = property.span.start;
                    this.get(object, key, value);
                });
            });
            if has_rest { seen_keys.push(key) } else { self.release(height) }
        }
    }

    fn object_rest(&mut self, target: ExpressionId, object: Register, excluded: &[PropertyKey], mode: Mode) {
        let rest = self.pattern_register(target, mode);
        self.bind_element(target, mode, rest, |this| {
            let (keys, site) = (this.constants.add(Constant::Keys(Box::default())), this.sites.allocation());
            this.emit(NewObject { dst: Write(rest), keys, values: this.range_from(this.registers.len()), site });
            let mut arguments = vec![rest, object];
            arguments.extend(excluded.iter().map(|&key| this.key_operand(key)));
            this.runtime(Runtime::CopyDataProperties, &arguments);
        });
    }

    /// Whether binding this element can neither throw nor run any code.
    fn binds_quietly(&self, element: ExpressionId, mode: Mode) -> bool {
        match self.ast[element].kind {
            ExpressionKind::Elision => true,
            ExpressionKind::Identifier(name) if mode == Mode::Initialize => self.is_initialized_in_register(name),
            _ => self.register_variable(element).is_some(),
        }
    }

    /// Whether the variable lives only in a register, which each of several paths can fill.
    fn is_initialized_in_register(&self, name: Atom) -> bool {
        matches!(self.scopes.bindings[self.scopes.innermost[&name]].storage, Storage::Register(_))
    }

    /// Needs neither a handler nor a flag: where the iterator ends, a jump goes to set the remaining variables.
    fn quiet_array_pattern(&mut self, elements: &[ExpressionId], iterator: OpenedIterator, mode: Mode) {
        let (scratch, end) = (self.temporary(), self.builder.label());
        let mut tails: Vec<(Label, Option<Register>)> = Vec::new();
        for &element in elements {
            let variable = match self.ast[element].kind {
                ExpressionKind::Identifier(name) if mode == Mode::Initialize => Some(self.initialization_target(name)),
                _ => self.register_variable(element),
            };
            let (value, exhausted) =
                (variable.filter(|&each| self.is_temporary(each)).unwrap_or(scratch), self.builder.label());
            self.step_iterator(iterator, value, exhausted);
            variable.into_iter().for_each(|variable| self.move_to(variable, value));
            tails.push((exhausted, variable));
        }
        self.close_iterator(iterator);
        self.jump(end);
        for &(exhausted, variable) in &tails {
            self.builder.bind(exhausted);
            variable.into_iter().for_each(|variable| self.emit(LoadUndefined { dst: Write(variable) }));
        }
        self.builder.bind(end);
        for (&element, (_, variable)) in elements.iter().zip(tails).filter(|_| mode == Mode::Initialize) {
            variable.into_iter().for_each(|variable| self.bind_value(element, variable, mode));
        }
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-iteratordestructuringassignmentevaluation>
    fn array_pattern(&mut self, elements: &[ExpressionId], iterator: OpenedIterator, mode: Mode) {
        let is_done = self.boolean(false);
        let region = self.protect(|this| {
            for &element in elements {
                this.with_temporaries(|this| this.array_element(element, iterator, is_done, mode));
            }
        });
        let close = |this: &mut Self| this.only_if(is_done, false, |this| this.close_iterator(iterator));
        close(self);
        let end = self.builder.label();
        self.jump(end);
        self.clean_up(region, close, |this| this.only_if(is_done, false, |this| this.abort_iterator(iterator)));
        self.builder.bind(end);
    }

    fn array_element(&mut self, element: ExpressionId, iterator: OpenedIterator, is_done: Register, mode: Mode) {
        match self.ast[element].kind {
            ExpressionKind::Elision => {
                let value = self.temporary();
                self.next_or_undefined(iterator, is_done, value);
            }
            ExpressionKind::Rest(target) => {
                let array = self.pattern_register(target, mode);
                self.bind_element(target, mode, array, |this| this.collect_rest(iterator, is_done, array));
            }
            _ => {
                let value = self.pattern_register(element, mode);
                self.bind_element(element, mode, value, |this| this.next_or_undefined(iterator, is_done, value));
            }
        }
    }

    /// `is_done` is true during each step, because an iterator that throws is not closed.
    fn next_or_undefined(&mut self, iterator: OpenedIterator, is_done: Register, dst: Register) {
        let step = |this: &mut Self, exhausted| {
            this.jump_if(is_done, true, exhausted);
            this.emit(LoadBoolean { dst: Write(is_done), value: true });
            this.step_iterator(iterator, dst, exhausted);
        };
        self.either(
            step,
            |this| this.emit(LoadBoolean { dst: Write(is_done), value: false }),
            |this| {
                this.emit(LoadUndefined { dst: Write(dst) });
            },
        );
    }

    fn collect_rest(&mut self, iterator: OpenedIterator, is_done: Register, array: Register) {
        let (values, site) = (self.range_from(self.registers.len()), self.sites.allocation());
        self.emit(NewArray { dst: Write(array), values, site });
        let (value, end) = (self.temporary(), self.builder.label());
        self.jump_if(is_done, true, end);
        self.emit(LoadBoolean { dst: Write(is_done), value: true });
        let header = self.builder.loop_header();
        self.step_iterator(iterator, value, end);
        self.emit(AppendElements { array: Read(array), values: Range { first: value, count: 1 } });
        self.emit(Loop { target: header });
        self.builder.bind(end);
    }
}
