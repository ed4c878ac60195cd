//! The ways to ask for an expression's value, and the dispatch on its kind.
//!
//! A destination may be a variable that the expression itself reads, or that a handler reads if the expression
//! throws. So a destination is written once, last; earlier steps use [`Generator::scratch_for`].

use carnot_syntax::ast::{ExpressionId, ExpressionKind, LogicalOperator, UnaryOperator};
use carnot_syntax::{Atom, Span, literal};

use super::Generator;
use super::function::Naming;
use super::variables::Storage;
use crate::Instruction::{LoadConstant, LoadUndefined, NewRegExp};
use crate::{Constant, Register, Runtime, Test, Text, Write};

impl Generator<'_> {
    pub(super) fn expression(&mut self, expression: ExpressionId, dst: Register) {
        if self.must_stop() {
            return;
        }
        match self.folded(expression) {
            Some(value) => self.load_folded(value, dst),
            None => self.with_temporaries(|this| this.evaluate(expression, dst)),
        }
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-namedevaluation>
    pub(super) fn named_expression(&mut self, expression: ExpressionId, dst: Register, naming: Naming) {
        match self.ast[expression].kind {
            ExpressionKind::Function(function) => self.function_value(function, dst, naming),
            ExpressionKind::Class(class) => self.class(class, dst, naming),
            _ => self.expression(expression, dst),
        }
    }

    pub(super) fn named_operand(&mut self, expression: ExpressionId, naming: Naming) -> Register {
        if !self.takes_name(expression) {
            return self.operand(expression);
        }
        let dst = self.temporary();
        self.named_expression(expression, dst, naming);
        dst
    }

    pub(super) fn takes_name(&self, expression: ExpressionId) -> bool {
        matches!(self.ast[expression].kind, ExpressionKind::Function(_) | ExpressionKind::Class(_))
    }

    /// A register that holds the value: a variable's own if possible, which the caller must not write.
    pub(super) fn operand(&mut self, expression: ExpressionId) -> Register {
        self.operand_in_place(expression).unwrap_or_else(|| self.fresh_operand(expression))
    }

    /// The same, but with the temporary that the caller offers.
    pub(super) fn operand_or(&mut self, expression: ExpressionId, scratch: Register) -> Register {
        self.operand_in_place(expression).unwrap_or_else(|| {
            self.expression(expression, scratch);
            scratch
        })
    }

    /// An operand that keeps its value while the code in `later` runs.
    pub(super) fn operand_before(&mut self, expression: ExpressionId, later: Span) -> Register {
        let register = self.operand(expression);
        self.guard(register, later)
    }

    /// The value in a new temporary, directly above the previous one.
    pub(super) fn fresh_operand(&mut self, expression: ExpressionId) -> Register {
        let dst = self.temporary();
        self.expression(expression, dst);
        dst
    }

    fn operand_in_place(&mut self, expression: ExpressionId) -> Option<Register> {
        let node = &self.ast[expression];
        let variable = match node.kind {
            ExpressionKind::Identifier(name) => self.resolve_static(name)?,
            ExpressionKind::This => self.resolve(Atom::THIS),
            ExpressionKind::NewTarget => self.resolve(Atom::NEW_TARGET),
            ExpressionKind::Assignment { operator, target, value } if !self.must_stop() => {
                return Some(self.assignment(operator, target, value));
            }
            ExpressionKind::Update { is_increment, is_prefix: true, target } if !self.must_stop() => {
                return Some(self.update(target, is_increment, None));
            }
            _ => return None,
        };
        self.builder.position = node.span.start;
        matches!(variable.storage, Storage::Register(_)).then(|| self.variable_operand(variable))
    }

    /// Evaluates an expression whose value nobody needs.
    pub(super) fn effect(&mut self, expression: ExpressionId) {
        if self.must_stop() || self.folded(expression).is_some() {
            return;
        }
        self.with_temporaries(|this| match this.ast[expression].kind {
            ExpressionKind::String => {}
            ExpressionKind::Update { is_increment, target, .. } => _ = this.update(target, is_increment, None),
            ExpressionKind::Sequence(list) => this.ast[list].iter().for_each(|&each| this.effect(each)),
            ExpressionKind::Unary { operator: UnaryOperator::Void | UnaryOperator::Not, argument } => {
                this.effect(argument)
            }
            ExpressionKind::Logical { operator, left, right } => {
                let end = this.builder.label();
                if operator == LogicalOperator::Coalesce {
                    let value = this.operand(left);
                    this.jump_if_is(Test::Nullish, false, value, end);
                } else {
                    this.branch(left, operator == LogicalOperator::Or, end);
                }
                this.effect(right);
                this.builder.bind(end);
            }
            ExpressionKind::Conditional { test, consequent, alternate } => {
                this.if_else(test, |this| this.effect(consequent), |this| this.effect(alternate));
            }
            _ => _ = this.operand(expression),
        });
    }

    fn evaluate(&mut self, expression: ExpressionId, dst: Register) {
        use ExpressionKind as Kind;
        let span = self.ast[expression].span;
        self.builder.position = span.start;
        match self.ast[expression].kind {
            Kind::String => self.load_string(self.string_value(span), dst),
            Kind::BigInt => self.big_int(span, dst),
            Kind::RegExp { flags_start } => self.regexp(span, flags_start, dst),
            Kind::Template(parts) => self.template(&self.ast[parts], dst),
            Kind::Array(elements) => self.array_literal(&self.ast[elements], dst),
            Kind::Object(properties) => self.object_literal(&self.ast[properties], dst),
            Kind::Function(function) => self.function_value(function, dst, Naming::None),
            Kind::Class(class) => self.class(class, dst, Naming::None),

            Kind::Identifier(name) => self.load_identifier(name, dst, false),
            Kind::This => self.load_variable(self.resolve(Atom::THIS), dst, false),
            Kind::NewTarget => self.load_variable(self.resolve(Atom::NEW_TARGET), dst, false),
            Kind::ImportMeta => self.runtime_into(dst, Runtime::ImportMeta, &[]),

            Kind::Member { .. } | Kind::PrivateMember { .. } | Kind::ComputedMember { .. } => {
                self.member(expression, dst)
            }
            Kind::Call { .. } | Kind::EvalCall { .. } | Kind::TaggedTemplate { .. } | Kind::New { .. } => {
                self.invocation(expression, dst);
            }
            Kind::ImportCall { specifier, options } => self.import_call(specifier, options, dst),
            Kind::Chain(link) => self.optional_chain(
                |this| this.expression(link, dst),
                |this| {
                    this.emit(LoadUndefined { dst: Write(dst) });
                },
            ),

            Kind::Unary { operator, argument } => self.unary(operator, argument, span.start, dst),
            Kind::Update { is_increment, is_prefix: false, target } => {
                let old_value = self.scratch_for(dst);
                self.update(target, is_increment, Some(old_value));
                self.move_to(dst, old_value);
            }
            Kind::Update { .. } | Kind::Assignment { .. } => {
                let value = self.operand(expression);
                self.move_to(dst, value);
            }
            Kind::Binary { .. } => self.binary_chain(expression, dst),
            Kind::PrivateIn { name, object } => self.private_in(name, object, dst),
            Kind::Logical { operator, .. } => self.logical_chain(expression, operator, dst),
            Kind::Conditional { test, consequent, alternate } => {
                self.if_else(test, |this| this.expression(consequent, dst), |this| this.expression(alternate, dst));
            }
            Kind::Sequence(list) => {
                let last = self.all_but_last(&self.ast[list]);
                self.expression(last, dst);
            }
            Kind::Yield(argument) => self.yield_expression(argument, dst),
            Kind::YieldStar(argument) => self.delegate(argument, dst),
            Kind::Await(argument) => {
                let value = self.operand(argument);
                self.builder.position = span.start;
                self.await_value(value, dst);
            }

            Kind::Null | Kind::Boolean(_) | Kind::Number => unreachable!("constants are folded"),
            Kind::Super
            | Kind::Elision
            | Kind::Spread(_)
            | Kind::ArrayPattern(_)
            | Kind::ObjectPattern(_)
            | Kind::AssignmentPattern { .. }
            | Kind::Rest(_) => unreachable!("the parent of this node handles it"),
        }
    }

    /// Evaluates a comma expression up to its last operand, and returns that.
    pub(super) fn all_but_last(&mut self, sequence: &[ExpressionId]) -> ExpressionId {
        let (&last, others) = sequence.split_last().expect("a sequence has two operands or more");
        others.iter().for_each(|&each| self.effect(each));
        last
    }

    /// Compiles `links`, whose optional ones go to `cut_short` instead of on.
    pub(super) fn optional_chain(&mut self, links: impl FnOnce(&mut Self), cut_short: impl FnOnce(&mut Self)) {
        let (exit, end) = (self.builder.label(), self.builder.label());
        let outer = self.chain_exit.replace(exit);
        links(self);
        self.chain_exit = outer;
        self.jump(end);
        self.builder.bind(exit);
        cut_short(self);
        self.builder.bind(end);
    }

    pub(super) fn leave_chain_if_nullish(&mut self, is_optional: bool, value: Register) {
        if let Some(exit) = self.chain_exit.filter(|_| is_optional) {
            self.jump_if_is(Test::Nullish, true, value, exit);
        }
    }

    pub(super) fn load_string(&mut self, text: Text, dst: Register) {
        let constant = self.constants.string(text);
        self.emit(LoadConstant { dst: Write(dst), constant });
    }

    fn big_int(&mut self, span: Span, dst: Register) {
        let (radix, digits) = literal::big_int_digits(self.text(span));
        let constant = self.constants.add(Constant::BigInt { digits: digits.into(), radix });
        self.emit(LoadConstant { dst: Write(dst), constant });
    }

    fn regexp(&mut self, span: Span, flags_start: u32, dst: Register) {
        let pattern = Text::raw(self.text(Span::new(span.start + 1, flags_start - 1)));
        let flags = Text::raw(self.text(Span::new(flags_start, span.end)));
        let constant = self.constants.add(Constant::RegExp { pattern, flags });
        self.emit(NewRegExp { dst: Write(dst), constant });
    }

    fn import_call(&mut self, specifier: ExpressionId, options: Option<ExpressionId>, dst: Register) {
        let specifier = self.fresh_operand(specifier);
        let options = match options {
            Some(options) => self.operand(options),
            None => self.undefined(),
        };
        self.runtime_into(dst, Runtime::DynamicImport, &[specifier, options]);
    }
}
