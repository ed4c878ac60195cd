//! Assignment operators, `++` and `--`. Each returns the register that holds its value.

use carnot_syntax::ast::{AssignmentOperator, BinaryOperator, ExpressionId, ExpressionKind, LogicalOperator};

use super::Generator;
use super::function::Naming;
use super::pattern::Mode;
use crate::Instruction::{Decrement, Increment, ToNumeric};
use crate::{Read, Register, Write};

impl Generator<'_> {
    pub(super) fn assignment(
        &mut self,
        operator: AssignmentOperator,
        target: ExpressionId,
        value: ExpressionId,
    ) -> Register {
        match operator {
            AssignmentOperator::Assign => self.assign(target, value),
            AssignmentOperator::Binary(operator) => self.compound_assignment(operator, target, value),
            AssignmentOperator::Logical(operator) => self.logical_assignment(operator, target, value),
        }
    }

    /// The name that a target gives to an anonymous function.
    pub(super) fn naming_after(&self, target: ExpressionId) -> Naming {
        match self.ast[target].kind {
            ExpressionKind::Identifier(name) if !self.ast[target].is_parenthesized => Naming::Atom(name),
            _ => Naming::None,
        }
    }

    pub(super) fn assign(&mut self, target: ExpressionId, value: ExpressionId) -> Register {
        if self.is_pattern(target) {
            return self.destructure_expression(target, value, Mode::Assign);
        }
        if let Some(variable) = self.register_variable(target) {
            self.named_expression(value, variable, self.naming_after(target));
            return variable;
        }
        let reference = self.reference(target, self.ast[value].span.end);
        let result = self.named_operand(value, self.naming_after(target));
        self.builder.position = self.operator_position(target);
        self.store(reference, result);
        result
    }

    fn compound_assignment(&mut self, operator: BinaryOperator, target: ExpressionId, value: ExpressionId) -> Register {
        let (later, position) = (self.ast[value].span, self.operator_position(target));
        if let Some(variable) = self.register_variable(target) {
            let old_value = self.guard(variable, later);
            self.apply_binary(operator, old_value, value, position, variable);
            return variable;
        }
        let reference = self.updatable_reference(target, later.end);
        let result = self.temporary();
        self.load(reference, result);
        self.apply_binary(operator, result, value, position, result);
        self.store(reference, result);
        result
    }

    fn logical_assignment(&mut self, operator: LogicalOperator, target: ExpressionId, value: ExpressionId) -> Register {
        let end = self.builder.label();
        let variable = self.register_variable(target);
        let reference = self.updatable_reference(target, self.ast[value].span.end);
        let result = variable.unwrap_or_else(|| self.temporary());
        self.load(reference, result);
        self.jump_if_decisive(operator, result, end);
        self.named_expression(value, result, self.naming_after(target));
        self.store(reference, result);
        self.builder.bind(end);
        result
    }

    /// Returns the register of the new value, and leaves the old one, as a number, in the temporary `old_value`.
    pub(super) fn update(&mut self, target: ExpressionId, is_increment: bool, old_value: Option<Register>) -> Register {
        let variable = self.register_variable(target);
        let reference = self.updatable_reference(target, self.ast[target].span.end);
        let result = variable.unwrap_or_else(|| self.temporary());
        self.load(reference, result);
        if let Some(old_value) = old_value {
            let site = self.sites.flags();
            self.emit(ToNumeric { dst: Write(old_value), src: Read(result), site });
        }
        let (dst, src, site) = (Write(result), Read(old_value.unwrap_or(result)), self.sites.flags());
        self.emit(if is_increment { Increment { dst, src, site } } else { Decrement { dst, src, site } });
        self.store(reference, result);
        result
    }
}
