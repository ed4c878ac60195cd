//! Expressions as branches.

use carnot_syntax::Span;
use carnot_syntax::ast::{BinaryOperator, ExpressionId, ExpressionKind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::folding::Folded;
use crate::Instruction::{Jump, JumpIfCompare, JumpIfCompareInt, JumpIfFalse, JumpIfIs, JumpIfTrue};
use crate::{Comparison, Int, Label, Read, Register, Test};

/// A comparison that only asks what kind of value its one operand is.
#[derive(Clone, Copy)]
pub(super) struct KindTest {
    pub test: Test,
    pub when: bool,
    subject: ExpressionId,
    is_typeof: bool,
}

impl Generator<'_> {
    /// Jumps to `target` if the expression's truthiness is `when`, and otherwise falls through.
    pub(super) fn branch(&mut self, expression: ExpressionId, when: bool, target: Label) {
        if self.must_stop() {
            return;
        }
        match self.folded(expression) {
            Some(value) if value.is_truthy() == when => self.jump(target),
            Some(_) => {}
            None => self.with_temporaries(|this| this.branch_on_kind(expression, when, target)),
        }
    }

    fn branch_on_kind(&mut self, expression: ExpressionId, when: bool, target: Label) {
        match self.ast[expression].kind {
            ExpressionKind::Unary { operator: UnaryOperator::Not, argument } => self.branch(argument, !when, target),
            ExpressionKind::Logical { operator, .. } if operator != LogicalOperator::Coalesce => {
                let (others, last) = self.logical_operands(expression, operator);
                let (decisive, end) = (operator == LogicalOperator::Or, self.builder.label());
                for operand in others {
                    self.branch(operand, decisive, if decisive == when { target } else { end });
                }
                self.branch(last, when, target);
                self.builder.bind(end);
            }
            ExpressionKind::Conditional { test, consequent, alternate } => {
                self.if_else(
                    test,
                    |this| this.branch(consequent, when, target),
                    |this| this.branch(alternate, when, target),
                );
            }
            ExpressionKind::Sequence(list) => {
                let last = self.all_but_last(&self.ast[list]);
                self.branch(last, when, target);
            }
            ExpressionKind::Binary { .. } if let Some(test) = self.as_test(expression) => {
                let value = self.test_operand(test);
                self.jump_if_is(test.test, test.when == when, value, target);
            }
            ExpressionKind::Binary { operator, left, right } if let Some(comparison) = comparison_of(operator) => {
                let position = self.operator_position(left);
                let (comparison, left, right) = match self.folded_int(left) {
                    Some(_) => (mirrored(comparison), right, left),
                    None => (comparison, left, right),
                };
                let lhs = self.operand_before(left, self.ast[right].span);
                self.jump_if_compares(
                    if when { comparison } else { comparison.negated() },
                    lhs,
                    right,
                    position,
                    target,
                );
            }
            _ => {
                let value = self.operand(expression);
                self.jump_if(value, when, target);
            }
        }
    }

    pub(super) fn jump_if_compares(
        &mut self,
        comparison: Comparison,
        lhs: Register,
        right: ExpressionId,
        position: u32,
        target: Label,
    ) {
        let (lhs, site) = (Read(lhs), self.sites.flags());
        let instruction = match self.folded_int(right) {
            Some(rhs) => JumpIfCompareInt { comparison, lhs, rhs: Int(rhs), target, site },
            None => JumpIfCompare { comparison, lhs, rhs: Read(self.operand(right)), target, site },
        };
        self.builder.position = position;
        self.emit(instruction);
    }

    pub(super) fn as_test(&self, expression: ExpressionId) -> Option<KindTest> {
        let ExpressionKind::Binary { operator, left, right } = self.ast[expression].kind else { return None };
        let comparison = comparison_of(operator).filter(|comparison| !comparison.is_relational())?;
        self.test_against(left, right, comparison).or_else(|| self.test_against(right, left, comparison))
    }

    fn test_against(&self, subject: ExpressionId, constant: ExpressionId, comparison: Comparison) -> Option<KindTest> {
        let when = !comparison.is_negated();
        if let ExpressionKind::Unary { operator: UnaryOperator::Typeof, argument } = self.ast[subject].kind
            && let ExpressionKind::String = self.ast[constant].kind
        {
            let Span { start, end } = self.ast[constant].span;
            let test = typeof_test(self.text(Span::new(start + 1, end - 1)))?;
            return Some(KindTest { test, when, subject: argument, is_typeof: true });
        }
        let test = match self.folded(constant)? {
            Folded::Undefined | Folded::Null if !comparison.is_strict_equality() => Test::Nullish,
            Folded::Undefined => Test::Undefined,
            Folded::Null => Test::Null,
            _ => return None,
        };
        Some(KindTest { test, when, subject, is_typeof: false })
    }

    pub(super) fn test_operand(&mut self, test: KindTest) -> Register {
        if test.is_typeof { self.typeof_operand(test.subject) } else { self.operand(test.subject) }
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit(Jump { target });
    }

    pub(super) fn jump_if(&mut self, value: Register, when: bool, target: Label) {
        let condition = Read(value);
        self.emit(if when { JumpIfTrue { condition, target } } else { JumpIfFalse { condition, target } });
    }

    pub(super) fn jump_if_is(&mut self, test: Test, when: bool, value: Register, target: Label) {
        self.emit(JumpIfIs { test, when, src: Read(value), target });
    }

    pub(super) fn jump_unless_equal(&mut self, value: Register, integer: i32, target: Label) {
        let (comparison, site) = (Comparison::NotStrictEqual, self.sites.flags());
        self.emit(JumpIfCompareInt { comparison, lhs: Read(value), rhs: Int(integer), target, site });
    }

    pub(super) fn if_else(
        &mut self,
        test: ExpressionId,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.either(|this, target| this.branch(test, false, target), then, otherwise);
    }

    pub(super) fn if_is(
        &mut self,
        test: Test,
        value: Register,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.either(|this, target| this.jump_if_is(test, false, value, target), then, otherwise);
    }

    /// Compiles two alternatives, of which `choose` jumps to the second or falls into the first.
    pub(super) fn either(
        &mut self,
        choose: impl FnOnce(&mut Self, Label),
        first: impl FnOnce(&mut Self),
        second: impl FnOnce(&mut Self),
    ) {
        let (other, end) = (self.builder.label(), self.builder.label());
        choose(self, other);
        self.with_temporaries(first);
        self.jump(end);
        self.builder.bind(other);
        self.with_temporaries(second);
        self.builder.bind(end);
    }

    /// Compiles code that runs only if `test(value) == when`.
    pub(super) fn only_if_is(&mut self, test: Test, when: bool, value: Register, then: impl FnOnce(&mut Self)) {
        let end = self.builder.label();
        self.jump_if_is(test, !when, value, end);
        self.with_temporaries(then);
        self.builder.bind(end);
    }

    /// Compiles code that runs only if the truthiness of `value` is `when`.
    pub(super) fn only_if(&mut self, value: Register, when: bool, then: impl FnOnce(&mut Self)) {
        let end = self.builder.label();
        self.jump_if(value, !when, end);
        self.with_temporaries(then);
        self.builder.bind(end);
    }
}

pub(super) fn comparison_of(operator: BinaryOperator) -> Option<Comparison> {
    Some(match operator {
        BinaryOperator::Less => Comparison::Less,
        BinaryOperator::LessEqual => Comparison::LessOrEqual,
        BinaryOperator::Greater => Comparison::Greater,
        BinaryOperator::GreaterEqual => Comparison::GreaterOrEqual,
        BinaryOperator::Equal => Comparison::Equal,
        BinaryOperator::NotEqual => Comparison::NotEqual,
        BinaryOperator::StrictEqual => Comparison::StrictEqual,
        BinaryOperator::StrictNotEqual => Comparison::NotStrictEqual,
        _ => return None,
    })
}

/// The same operator with its operands exchanged.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        equality => equality,
    }
}

fn typeof_test(name: &[u8]) -> Option<Test> {
    Some(match name {
        b"undefined" => Test::Undefined,
        b"object" => Test::TypeOfObject,
        b"function" => Test::TypeOfFunction,
        b"string" => Test::TypeOfString,
        b"number" => Test::TypeOfNumber,
        b"boolean" => Test::TypeOfBoolean,
        b"symbol" => Test::TypeOfSymbol,
        b"bigint" => Test::TypeOfBigInt,
        _ => return None,
    })
}
