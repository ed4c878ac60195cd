//! Unary, binary and logical operators as values.

use carnot_syntax::ast::{BinaryOperator, ExpressionId, ExpressionKind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::condition::comparison_of;
use crate::Instruction::{self, BitNot, Is, LoadUndefined, Negate, Not, ToNumber, TypeOf};
use crate::{Int, Label, Read, Register, Test, Write};

impl Generator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, argument: ExpressionId, position: u32, dst: Register) {
        let src = Read(match operator {
            UnaryOperator::Delete => return self.delete(argument, dst),
            UnaryOperator::Void => {
                self.effect(argument);
                return self.emit(LoadUndefined { dst: Write(dst) });
            }
            UnaryOperator::Typeof => self.typeof_operand(argument),
            _ => self.operand_towards(argument, dst),
        });
        self.builder.position = position;
        let dst = Write(dst);
        let instruction = match operator {
            UnaryOperator::Minus => Negate { dst, src, site: self.sites.flags() },
            UnaryOperator::Plus => ToNumber { dst, src, site: self.sites.flags() },
            UnaryOperator::BitNot => BitNot { dst, src, site: self.sites.flags() },
            UnaryOperator::Not => Not { dst, src },
            _ => TypeOf { dst, src },
        };
        self.emit(instruction);
    }

    /// The first operand of something that is due in `dst`, which is reused if it is a temporary.
    pub(super) fn operand_towards(&mut self, expression: ExpressionId, dst: Register) -> Register {
        if self.is_temporary(dst) { self.operand_or(expression, dst) } else { self.operand(expression) }
    }

    /// An operand of `typeof`, for which an unknown name is no error.
    pub(super) fn typeof_operand(&mut self, argument: ExpressionId) -> Register {
        match self.ast[argument].kind {
            ExpressionKind::Identifier(name)
                if self.resolve_static(name).and_then(|each| each.plain_register()).is_none() =>
            {
                let dst = self.temporary();
                self.builder.position = self.ast[argument].span.start;
                self.load_identifier(name, dst, true);
                dst
            }
            _ => self.operand(argument),
        }
    }

    /// Compiles `a + b - c …`, which nests to the left, in a loop.
    pub(super) fn binary_chain(&mut self, expression: ExpressionId, dst: Register) {
        if let Some(test) = self.as_test(expression) {
            let src = Read(self.test_operand(test));
            return self.emit(Is { dst: Write(dst), test: test.test, when: test.when, src });
        }
        let mut outer_steps = Vec::new();
        let mut step = self.binary_parts(expression).expect("the caller matched a binary operator");
        while let Some(inner) = self.binary_parts(step.1).filter(|_| self.folded(step.1).is_none())
            && self.as_test(step.1).is_none()
        {
            outer_steps.push(std::mem::replace(&mut step, inner));
        }
        let accumulator = if outer_steps.is_empty() { dst } else { self.scratch_for(dst) };
        self.with_temporaries(|this| this.first_binary_step(step, accumulator));
        while let Some((operator, left, right)) = outer_steps.pop() {
            let target = if outer_steps.is_empty() { dst } else { accumulator };
            let position = self.operator_position(left);
            self.with_temporaries(|this| this.apply_binary(operator, accumulator, right, position, target));
        }
    }

    fn binary_parts(&self, expression: ExpressionId) -> Option<(BinaryOperator, ExpressionId, ExpressionId)> {
        match self.ast[expression].kind {
            ExpressionKind::Binary { operator, left, right } => Some((operator, left, right)),
            _ => None,
        }
    }

    fn first_binary_step(&mut self, step: (BinaryOperator, ExpressionId, ExpressionId), dst: Register) {
        let (operator, mut left, mut right) = step;
        let position = self.operator_position(left);
        let commutes = matches!(operator, BinaryOperator::Multiply | BinaryOperator::BitAnd | BinaryOperator::BitOr);
        if commutes && self.folded_int(left).is_some() {
            (left, right) = (right, left);
        }
        let lhs = self.operand_towards(left, dst);
        let lhs = self.guard(lhs, self.ast[right].span);
        self.apply_binary(operator, lhs, right, position, dst);
    }

    /// The position of the operator after `left`, unless a comment is in between.
    pub(super) fn operator_position(&self, left: ExpressionId) -> u32 {
        let end = self.ast[left].span.end;
        let gap = self.unit.source.text[end as usize..].iter();
        end + gap.take(64).take_while(|&&byte| byte == b')' || byte.is_ascii_whitespace()).count() as u32
    }

    /// `dst = lhs operator right`, where `lhs` is safe from `right` already.
    pub(super) fn apply_binary(
        &mut self,
        operator: BinaryOperator,
        lhs: Register,
        right: ExpressionId,
        position: u32,
        dst: Register,
    ) {
        let (dst, lhs) = (Write(dst), Read(lhs));
        let with_constant = self.folded_int(right).and_then(|rhs| self.binary_with_int(operator, dst, lhs, Int(rhs)));
        let instruction = with_constant.unwrap_or_else(|| {
            let rhs = Read(self.operand(right));
            self.binary_instruction(operator, dst, lhs, rhs)
        });
        self.builder.position = position;
        self.emit(instruction);
    }

    fn binary_with_int(&mut self, operator: BinaryOperator, dst: Write, lhs: Read, rhs: Int) -> Option<Instruction> {
        use {BinaryOperator as Operator, Instruction::*};
        let mut site = || self.sites.flags();
        Some(match operator {
            Operator::Add => AddInt { dst, lhs, rhs, site: site() },
            Operator::Subtract => SubtractInt { dst, lhs, rhs, site: site() },
            Operator::Multiply => MultiplyInt { dst, lhs, rhs, site: site() },
            Operator::BitAnd => BitAndInt { dst, lhs, rhs, site: site() },
            Operator::BitOr => BitOrInt { dst, lhs, rhs, site: site() },
            Operator::ShiftLeft => ShiftLeftInt { dst, lhs, rhs, site: site() },
            Operator::ShiftRight => ShiftRightInt { dst, lhs, rhs, site: site() },
            Operator::ShiftRightUnsigned => ShiftRightUnsignedInt { dst, lhs, rhs, site: site() },
            _ => return None,
        })
    }

    fn binary_instruction(&mut self, operator: BinaryOperator, dst: Write, lhs: Read, rhs: Read) -> Instruction {
        use {BinaryOperator as Operator, Instruction::*};
        let sites = &mut self.sites;
        match operator {
            Operator::Add => Add { dst, lhs, rhs, site: sites.flags() },
            Operator::Subtract => Subtract { dst, lhs, rhs, site: sites.flags() },
            Operator::Multiply => Multiply { dst, lhs, rhs, site: sites.flags() },
            Operator::Divide => Divide { dst, lhs, rhs, site: sites.flags() },
            Operator::Remainder => Remainder { dst, lhs, rhs, site: sites.flags() },
            Operator::Exponent => Exponentiate { dst, lhs, rhs, site: sites.flags() },
            Operator::BitAnd => BitAnd { dst, lhs, rhs, site: sites.flags() },
            Operator::BitOr => BitOr { dst, lhs, rhs, site: sites.flags() },
            Operator::BitXor => BitXor { dst, lhs, rhs, site: sites.flags() },
            Operator::ShiftLeft => ShiftLeft { dst, lhs, rhs, site: sites.flags() },
            Operator::ShiftRight => ShiftRight { dst, lhs, rhs, site: sites.flags() },
            Operator::ShiftRightUnsigned => ShiftRightUnsigned { dst, lhs, rhs, site: sites.flags() },
            Operator::In => In { dst, key: lhs, object: rhs, site: sites.keyed(false) },
            Operator::Instanceof => InstanceOf { dst, value: lhs, constructor: rhs, site: sites.call() },
            _ => {
                let comparison = comparison_of(operator).expect("all other operators compare");
                Compare { dst, comparison, lhs, rhs, site: sites.flags() }
            }
        }
    }

    /// Splits `a && b && c …` into its leading operands and its last.
    pub(super) fn logical_operands(
        &self,
        mut expression: ExpressionId,
        chained: LogicalOperator,
    ) -> (Vec<ExpressionId>, ExpressionId) {
        let mut operands = Vec::new();
        while let ExpressionKind::Logical { operator, left, right } = self.ast[expression].kind
            && operator == chained
        {
            operands.push(right);
            expression = left;
        }
        operands.push(expression);
        operands.reverse();
        let last = operands.pop().expect("one operand was just added");
        (operands, last)
    }

    pub(super) fn logical_chain(&mut self, expression: ExpressionId, operator: LogicalOperator, dst: Register) {
        let (others, last) = self.logical_operands(expression, operator);
        let end = self.builder.label();
        let value = self.scratch_for(dst);
        let decided = if value == dst { end } else { self.builder.label() };
        for operand in others {
            // In `x = x || y` the value is where it belongs already.
            if self.register_variable(operand) == Some(dst) {
                self.jump_if_decisive(operator, dst, end);
            } else {
                self.expression(operand, value);
                self.jump_if_decisive(operator, value, decided);
            }
        }
        self.expression(last, dst);
        if decided != end {
            self.jump(end);
            self.builder.bind(decided);
            self.move_to(dst, value);
        }
        self.builder.bind(end);
    }

    /// Jumps if this left operand is the operator's result.
    pub(super) fn jump_if_decisive(&mut self, operator: LogicalOperator, value: Register, target: Label) {
        match operator {
            LogicalOperator::Coalesce => self.jump_if_is(Test::Nullish, false, value, target),
            _ => self.jump_if(value, operator == LogicalOperator::Or, target),
        }
    }
}
