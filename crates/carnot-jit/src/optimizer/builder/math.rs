//! The functions of `Math`. Having no feedback of their own, they first guess that arguments and results are
//! int32 where that is usual, then that they are numbers, and then are called.

use carnot_asm::{Condition, NegativeZero, Rounding};
use carnot_ir::{Call, Convention, FloatOperator, FloatUnary, IntOperator, NodeId, OnThrow, Op, Repr, Type};
use carnot_vm::{Leaf, operations};

use super::Builder;

impl Builder<'_> {
    pub(super) fn math(&mut self, leaf: Leaf, arguments: &[NodeId]) -> Option<NodeId> {
        if self.failures() >= 2 || arguments.iter().any(|&argument| !self.type_of(argument).maybe(Type::NUMBER)) {
            return None;
        }
        let is_double = |&argument: &NodeId| {
            self.graph.unboxed(argument).is_some_and(|inner| self.graph[inner].repr != Repr::Int32)
        };
        let are_ints = arguments.iter().all(|&argument| self.type_of(argument).is(Type::INT32))
            || (self.may_guess() && !arguments.iter().any(is_double));
        let result = match (leaf, arguments) {
            (Leaf::MathFloor, &[value]) => self.rounded(FloatUnary::Round(Rounding::Floor), value),
            (Leaf::MathCeil, &[value]) => self.rounded(FloatUnary::Round(Rounding::Ceil), value),
            (Leaf::MathTrunc, &[value]) => self.rounded(FloatUnary::Round(Rounding::Truncate), value),
            (Leaf::MathRound, &[value]) => self.rounded(FloatUnary::RoundHalfUp, value),
            (Leaf::MathSqrt, &[value]) => self.float_unary(FloatUnary::Sqrt, value),
            (Leaf::MathFround, &[value]) => self.float_unary(FloatUnary::ToFloat32, value),
            (Leaf::MathAbs, &[value]) if are_ints => {
                let (value, zero) = (self.int32(value), self.graph.int32(0));
                let negated = self.checked(Op::Checked(IntOperator::Subtract), Repr::Int32, &[zero, value]);
                self.int_extreme(Condition::Greater, value, negated)
            }
            (Leaf::MathAbs, &[value]) => self.float_unary(FloatUnary::Abs, value),
            (Leaf::MathMin | Leaf::MathMax, &[_, _, ..]) => {
                self.extreme(matches!(leaf, Leaf::MathMax), arguments, are_ints)?
            }
            (Leaf::MathClz32, &[value]) => {
                let value = self.truncated(value);
                self.emit(Op::CountLeadingZeros, Repr::Int32, &[value])
            }
            (Leaf::MathImul, &[left, right]) => {
                let (left, right) = (self.truncated(left), self.truncated(right));
                self.int(IntOperator::Multiply, left, right)
            }
            (Leaf::MathUnary(function), &[value]) => {
                let value = self.float64(value);
                self.math_call(function as usize, &[value])
            }
            (Leaf::MathBinary(function), &[left, right]) => {
                let operands = [self.float64(left), self.float64(right)];
                if function as usize == operations::exponentiate as *const () as usize {
                    self.power(operands)
                } else {
                    self.math_call(function as usize, &operands)
                }
            }
            _ => return None,
        };
        Some(self.graph.boxed(result, true))
    }

    pub(super) fn math_call(&mut self, target: usize, operands: &[NodeId]) -> NodeId {
        self.emit(
            Op::Call(Call { target, convention: Convention::Math, on_throw: OnThrow::Continue }),
            Repr::Float64,
            operands,
        )
    }

    fn float_unary(&mut self, operator: FloatUnary, value: NodeId) -> NodeId {
        let number = self.float64(value);
        self.emit(Op::FloatUnary(operator), Repr::Float64, &[number])
    }

    fn rounded(&mut self, operator: FloatUnary, value: NodeId) -> NodeId {
        let whole = self.float_unary(operator, value);
        if self.may_guess() { self.checked(Op::CheckExact(NegativeZero::Reject), Repr::Int32, &[whole]) } else { whole }
    }

    fn int_extreme(&mut self, wins_if: Condition, left: NodeId, right: NodeId) -> NodeId {
        let wins = self.compare(wins_if, left, right);
        self.select(wins, left, right)
    }

    fn extreme(&mut self, is_max: bool, arguments: &[NodeId], are_ints: bool) -> Option<NodeId> {
        let numbers: Vec<_> = arguments
            .iter()
            .map(|&argument| if are_ints { self.int32(argument) } else { self.float64(argument) })
            .collect();
        numbers.into_iter().reduce(|left, right| match are_ints {
            true => self.int_extreme(if is_max { Condition::Greater } else { Condition::Less }, left, right),
            false => self.emit(
                Op::Float(if is_max { FloatOperator::Max } else { FloatOperator::Min }),
                Repr::Float64,
                &[left, right],
            ),
        })
    }

    /// What a store into a Uint8ClampedArray writes.
    pub(super) fn clamp_to_byte(&mut self, value: NodeId) -> NodeId {
        let (number, low, high) = (self.float64(value), self.graph.float64(0.0), self.graph.float64(255.0));
        let above = self.emit(Op::Float(FloatOperator::Max), Repr::Float64, &[number, low]);
        let clamped = self.emit(Op::Float(FloatOperator::Min), Repr::Float64, &[above, high]);
        let whole = self.emit(Op::FloatUnary(FloatUnary::Round(Rounding::TiesToEven)), Repr::Float64, &[clamped]);
        self.emit(Op::Truncate, Repr::Int32, &[whole])
    }
}
