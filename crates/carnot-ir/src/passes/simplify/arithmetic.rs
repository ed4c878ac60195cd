//! Folding arithmetic and conversions. Sums of integers that overflow int32 become `Int64`, and go back
//! to wrapping int32 where only their low half is wanted, as in `(a + b) | 0`.

use carnot_asm::NegativeZero;

use super::Simplifier;
use super::ranges::{combine, fits};
use crate::{FloatOperator, FloatUnary, IntOperator, NodeId, Op, Repr, Type};

impl Simplifier<'_> {
    pub(super) fn boxed(&mut self, value: NodeId, canonical: bool) -> NodeId {
        let value = if self.graph[value].op == Op::IntToFloat { self.graph.inputs(value)[0] } else { value };
        self.graph.boxed(value, canonical)
    }

    /// The contents of a tagged value, if they are at hand.
    pub(super) fn unboxed(&self, value: NodeId) -> Option<NodeId> {
        self.graph.unboxed(value).or_else(|| self.available(Op::CheckInt32, Repr::Int32, value))
    }

    /// The integer that a double is known to be.
    pub(super) fn integer_in(&mut self, number: NodeId) -> Option<NodeId> {
        let Some(value) = self.graph.as_float(number) else {
            return (self.graph[number].op == Op::IntToFloat).then(|| self.graph.inputs(number)[0]);
        };
        let is_whole = (value as i64 as f64).to_bits() == value.to_bits() && value.abs() < 2f64.powi(52);
        is_whole.then(|| {
            self.graph.constant(
                if i32::try_from(value as i64).is_ok() { Repr::Int32 } else { Repr::Int64 },
                value as i64 as u64,
            )
        })
    }

    pub(super) fn widen(&mut self, integer: NodeId) -> NodeId {
        if self.graph[integer].repr.is_wide() { integer } else { self.make(Op::SignExtend, Repr::Int64, &[integer]) }
    }

    pub(super) fn as_double(&mut self, number: NodeId) -> NodeId {
        if self.graph[number].repr == Repr::Float64 {
            number
        } else {
            self.make(Op::IntToFloat, Repr::Float64, &[number])
        }
    }

    fn low(&mut self, integer: NodeId) -> NodeId {
        if self.graph[integer].repr.is_wide() { self.make(Op::Low, Repr::Int32, &[integer]) } else { integer }
    }

    pub(super) fn fold_arithmetic(&mut self, node: NodeId) -> Option<NodeId> {
        self.graph.inputs(node).first()?;
        let [first, second] = self.graph.leading_inputs(node);
        let (integer, source) = (self.graph.as_integer(first), self.graph[first].op);
        match self.graph[node].op {
            Op::Int(operator) => self.fold_int(node, operator, first, second),
            Op::Checked(operator) => self.fold_checked(node, operator, first, second),
            Op::Float(operator) => self.fold_float(operator, first, second),
            Op::FloatUnary(FloatUnary::Round(_) | FloatUnary::RoundHalfUp | FloatUnary::Canonicalize)
                if source == Op::IntToFloat =>
            {
                Some(first)
            }
            Op::FloatUnary(FloatUnary::Negate) => self.graph.as_float(first).map(|value| self.graph.float64(-value)),
            Op::SignExtend => integer.map(|value| self.graph.constant(Repr::Int64, value as u64)),
            Op::ZeroExtend if self.is_not_negative(first) && self.graph[node].repr == Repr::Int64 => {
                Some(self.widen(first))
            }
            Op::ZeroExtend => integer.map(|value| self.graph.constant(self.graph[node].repr, value as u32 as u64)),
            Op::IntToFloat if source == Op::SignExtend => Some(self.as_double(self.graph.inputs(first)[0])),
            Op::IntToFloat => integer.map(|value| self.graph.float64(value as f64)),
            Op::Pin => integer.map(|_| first),
            Op::Low => self.fold_low(first),
            Op::Truncate => self.integer_in(first).map(|integer| self.low(integer)),
            Op::CheckExact(_) if source == Op::SignExtend => Some(self.graph.inputs(first)[0]),
            Op::CheckExact(_) if self.graph[first].repr == Repr::Float64 => {
                self.integer_in(first).and_then(|integer| self.exactly(node, integer))
            }
            Op::CheckInt32 | Op::CheckNumber | Op::CheckTruncate => self.fold_check(node, first),
            _ => None,
        }
    }

    fn exactly(&mut self, check: NodeId, number: NodeId) -> Option<NodeId> {
        let zero = if let Op::CheckExact(zero) = self.graph[check].op { zero } else { NegativeZero::Reject };
        if self.graph[number].repr.is_wide() {
            self.remake(check, Op::CheckExact(zero), &[number])
        } else {
            Some(number)
        }
    }

    fn fold_check(&mut self, check: NodeId, value: NodeId) -> Option<NodeId> {
        let op = self.graph[check].op;
        let known = self.unboxed(value).or_else(|| self.type_of(value).is(Type::INT32).then(|| self.low(value)));
        let number =
            known.or_else(|| self.available(Op::CheckNumber, Repr::Float64, value).filter(|_| op == Op::CheckTruncate));
        let number = number.filter(|&number| self.graph[number].repr != Repr::Bool)?;
        match op {
            Op::CheckNumber => Some(self.as_double(number)),
            Op::CheckTruncate if self.graph[number].repr == Repr::Float64 => {
                Some(self.make(Op::Truncate, Repr::Int32, &[number]))
            }
            Op::CheckTruncate => Some(self.low(number)),
            _ => self.exactly(check, number),
        }
    }

    fn fold_low(&mut self, wide: NodeId) -> Option<NodeId> {
        match self.graph[wide].op {
            Op::Constant(bits) => Some(self.graph.constant(Repr::Int32, bits)),
            Op::SignExtend | Op::ZeroExtend => Some(self.graph.inputs(wide)[0]),
            Op::Box(_) => self.graph.unboxed(wide).filter(|&value| self.graph[value].repr == Repr::Int32),
            op @ Op::Int(IntOperator::Add | IntOperator::Subtract | IntOperator::Multiply)
                if self.graph[wide].repr == Repr::Int64 =>
            {
                let halves = self
                    .graph
                    .leading_inputs(wide)
                    .map(|input| self.available(Op::Low, Repr::Int32, input).unwrap_or_else(|| self.low(input)));
                Some(self.make(op, Repr::Int32, &halves))
            }
            _ => None,
        }
    }

    fn fold_float(&mut self, operator: FloatOperator, left: NodeId, right: NodeId) -> Option<NodeId> {
        let constant = self.graph.as_float(right);
        let value = match (operator, self.graph.as_float(left).zip(constant)) {
            (FloatOperator::Add, Some((left, right))) => left + right,
            (FloatOperator::Subtract, Some((left, right))) => left - right,
            (FloatOperator::Multiply, Some((left, right))) => left * right,
            (FloatOperator::Divide, Some((left, right))) => left / right,
            (FloatOperator::Divide, None) => {
                // Only a power of two has an exact reciprocal.
                let divisor = constant.filter(|divisor| {
                    divisor.to_bits() << 12 == 0 && divisor.is_normal() && divisor.recip().is_normal()
                })?;
                let reciprocal = self.graph.float64(divisor.recip());
                return Some(self.make(Op::Float(FloatOperator::Multiply), Repr::Float64, &[left, reciprocal]));
            }
            _ => return self.narrow(operator, left, right),
        };
        Some(self.graph.float64(value))
    }

    /// Does the work in integers where the result is certain to be exact, and not -0.
    fn narrow(&mut self, operator: FloatOperator, left: NodeId, right: NodeId) -> Option<NodeId> {
        let (left, right) = self.integer_in(left).zip(self.integer_in(right))?;
        let [left_bits, right_bits] = [left, right].map(|operand| self.graph.significant_bits(operand));
        let is_positive = |operand| self.graph.as_integer(operand).is_some_and(|value| value > 0);
        let (operator, bits) = match operator {
            FloatOperator::Add => (IntOperator::Add, left_bits.max(right_bits) + 1),
            FloatOperator::Subtract => (IntOperator::Subtract, left_bits.max(right_bits) + 1),
            FloatOperator::Multiply if is_positive(left) || is_positive(right) => {
                (IntOperator::Multiply, left_bits + right_bits - 1)
            }
            _ => return None,
        };
        if bits > 54 {
            return None;
        }
        let operands = [self.widen(left), self.widen(right)];
        let result = self.graph.add(Op::Int(operator), Repr::Int64, &operands);
        self.graph[result].bits = bits as u8;
        self.process(result).map(|result| self.as_double(result))
    }

    fn fold_checked(&mut self, node: NodeId, operator: IntOperator, left: NodeId, right: NodeId) -> Option<NodeId> {
        if operator.commutes() && self.graph.is_constant(left) && !self.graph.is_constant(right) {
            return self.remake(node, Op::Checked(operator), &[right, left]);
        }
        let (first, second) = (self.range(left), self.range(right));
        let may_be_negative_zero =
            operator == IntOperator::Multiply && first.0.min(second.0) < 0 && first.0.max(second.0) <= 0;
        if may_be_negative_zero || !combine(operator, first, second).is_some_and(fits) {
            return None;
        }
        let unchecked = self.graph.add(Op::Int(operator), Repr::Int32, &[left, right]);
        self.graph[unchecked].never_wraps = true;
        self.process(unchecked)
    }

    fn fold_int(&mut self, node: NodeId, operator: IntOperator, left: NodeId, right: NodeId) -> Option<NodeId> {
        use IntOperator::*;
        let repr = self.graph[node].repr;
        match (self.graph.as_integer(left), self.graph.as_integer(right)) {
            (Some(left), Some(right)) if repr == Repr::Int32 => {
                evaluate(operator, left as i32, right as i32).map(|value| self.graph.int32(value))
            }
            (Some(_), None) if operator.commutes() => self.remake(node, Op::Int(operator), &[right, left]),
            (_, Some(_)) if self.graph[left].repr != repr => None,
            (_, Some(0))
                if matches!(operator, Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned) =>
            {
                Some(left)
            }
            (_, Some(-1)) if operator == And => Some(left),
            (_, Some(1)) if matches!(operator, Multiply | Divide) => Some(left),
            (_, Some(factor @ 2..))
                if repr == Repr::Int32
                    && factor.count_ones() == 1
                    && matches!(operator, Multiply | RemainderUnsigned) =>
            {
                let (operator, operand) =
                    if operator == Multiply { (ShiftLeft, factor.ilog2() as i32) } else { (And, factor as i32 - 1) };
                let operand = self.graph.int32(operand);
                Some(self.make(Op::Int(operator), repr, &[left, operand]))
            }
            (None, None) if repr == Repr::Int32 && matches!(operator, Or | Xor) => {
                self.rotation(left, right).or_else(|| self.rotation(right, left))
            }
            _ => None,
        }
    }

    /// `x >>> n | x << 32 - n`
    fn rotation(&mut self, down: NodeId, up: NodeId) -> Option<NodeId> {
        let shift = |node: NodeId, operator| {
            let [value, amount] =
                (self.graph[node].op == Op::Int(operator)).then(|| self.graph.leading_inputs(node))?;
            Some((value, amount, self.graph.as_integer(amount)? & 31))
        };
        let ((value, amount, right), (other, _, left)) =
            shift(down, IntOperator::ShiftRightUnsigned).zip(shift(up, IntOperator::ShiftLeft))?;
        (value == other && left + right == 32)
            .then(|| self.make(Op::Int(IntOperator::RotateRight), Repr::Int32, &[value, amount]))
    }
}

fn evaluate(operator: IntOperator, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        IntOperator::Add => left.wrapping_add(right),
        IntOperator::Subtract => left.wrapping_sub(right),
        IntOperator::Multiply => left.wrapping_mul(right),
        IntOperator::Divide => left.checked_div(right)?,
        IntOperator::Remainder => left.checked_rem(right)?,
        IntOperator::RemainderUnsigned => (left as u32).checked_rem(right as u32)? as i32,
        IntOperator::And => left & right,
        IntOperator::Or => left | right,
        IntOperator::Xor => left ^ right,
        IntOperator::ShiftLeft => left.wrapping_shl(right as u32),
        IntOperator::ShiftRight => left.wrapping_shr(right as u32),
        IntOperator::ShiftRightUnsigned => (left as u32).wrapping_shr(right as u32) as i32,
        IntOperator::RotateRight => left.rotate_right(right as u32),
    })
}
