//! Operators and comparisons.

use carnot_asm::{Condition, NegativeZero};
use carnot_bytecode::{Comparison, FlagSite, Read};
use carnot_ir::{FloatOperator, FloatUnary, IntOperator, NodeId, Op, Predicate, Repr, Type};
use carnot_vm::Value;
use carnot_vm::cache::seen;
use carnot_vm::operations::{self, BinaryOperator, UnaryOperator};

use super::{Build, Builder, Join};
use crate::baseline::arithmetic::{Rhs, conditions};
use crate::operations::Operation;

/// What a site has met besides numbers.
const NOT_NUMBERS: u8 = seen::STRING | seen::BIGINT | seen::CONSTANT | seen::OBJECT;

impl Builder<'_> {
    fn operands(&mut self, lhs: Read, rhs: Rhs) -> [NodeId; 2] {
        let right = match rhs {
            Rhs::Register(register) => self.get(register),
            Rhs::Int(value) => self.int_value(value),
        };
        [self.get(lhs), right]
    }

    /// The feedback, widened by what is known of the operands, and by exits that it did not explain.
    fn flags_for(&self, site: FlagSite, operands: &[NodeId]) -> u8 {
        let is_double = operands
            .iter()
            .any(|&operand| !self.type_of(operand).maybe(Type::INT32) && self.type_of(operand).maybe(Type::DOUBLE));
        let widened = if is_double || self.failures() >= 2 { seen::DOUBLE | seen::OVERFLOW } else { 0 };
        let is_other = operands.iter().any(|&operand| !self.type_of(operand).maybe(Type::NUMBER));
        let flags = self.flags(site);
        flags
            | widened
            | if !self.trusts_feedback() || (is_other && flags & NOT_NUMBERS == 0) { NOT_NUMBERS } else { 0 }
    }

    /// ToNumber of a number, or where the site has met them also of `undefined`, `null` or a boolean.
    fn number_operand(&mut self, value: NodeId, flags: u8) -> Build {
        if flags & seen::CONSTANT == 0 || self.type_of(value).is(Type::NUMBER) {
            return Ok(value);
        }
        self.cases(|this, join| {
            let (is_number, is_undefined) = (this.is(value, Type::NUMBER), this.is(value, Type::UNDEFINED));
            this.when(is_number, join, |this| {
                let number = this.unboxed_number(value, flags);
                Ok(this.graph.boxed(number, true))
            })?;
            let nan = this.constant(Value::NAN);
            this.when(is_undefined, join, |_| Ok(nan))?;
            let (is_null, zero) = (this.is(value, Type::NULL), this.int_value(0));
            this.when(is_null, join, |_| Ok(zero))?;
            this.guard_type(value, Type::BOOLEAN)?;
            let truth = this.truthy(value);
            let bit = this.int_with(IntOperator::And, truth, 1);
            Ok(this.boxed(bit))
        })
    }

    fn unboxed_number(&mut self, value: NodeId, flags: u8) -> NodeId {
        if flags & seen::DOUBLE == 0 { self.int32(value) } else { self.float64(value) }
    }

    /// A double for an operand. One that has only been an int32 is checked as such, for the passes to narrow.
    fn double_operand(&mut self, value: NodeId, flags: u8) -> NodeId {
        if flags & (seen::DOUBLE | seen::CONSTANT) != 0 || self.graph.unboxed(value).is_some() {
            return self.float64(value);
        }
        let integer = self.int32(value);
        self.emit(Op::IntToFloat, Repr::Float64, &[integer])
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, lhs: Read, rhs: Rhs, site: FlagSite) -> Build {
        let operands = self.operands(lhs, rhs);
        let flags = self.flags_for(site, &operands);
        if flags & NOT_NUMBERS & !seen::CONSTANT == 0 {
            return self.numeric(operator, operands, flags);
        }
        let site = self.site_address(site.0);
        if operator == BinaryOperator::Add {
            return self.add_other(operands, flags, site);
        }
        let operator = self.word(operator as usize);
        let result = self.operation(Operation::Binary, &[operands[0], operands[1], site, operator]);
        Ok(self.typed(result, Type::NUMBER | Type::BIGINT))
    }

    fn add_other(&mut self, [left, right]: [NodeId; 2], flags: u8, site: NodeId) -> Build {
        let are_strings = [left, right].iter().all(|&operand| self.type_of(operand).is(Type::STRING));
        if are_strings || (flags & !seen::UNINTERNED_STRING == seen::STRING && self.may_guess()) {
            self.guard_type(left, Type::STRING)?;
            self.guard_type(right, Type::STRING)?;
            return Ok(self.simple_operation(Operation::Concatenate, &[left, right], Type::STRING));
        }
        let result = self.operation(Operation::Add, &[left, right, site]);
        let has_string = [left, right].iter().any(|&operand| self.type_of(operand).is(Type::STRING));
        Ok(self.typed(result, if has_string { Type::STRING } else { Type::STRING | Type::NUMBER | Type::BIGINT }))
    }

    fn numeric(&mut self, operator: BinaryOperator, operands: [NodeId; 2], flags: u8) -> Build {
        let operands = [self.number_operand(operands[0], flags)?, self.number_operand(operands[1], flags)?];
        if operator.is_bitwise() {
            return self.bitwise(operator, operands, flags);
        }
        let is_sum = matches!(operator, BinaryOperator::Add | BinaryOperator::Subtract);
        let has_wide = operands
            .iter()
            .any(|&operand| self.graph.unboxed(operand).is_some_and(|inner| self.graph[inner].repr.is_wide()));
        if is_sum
            && flags & (seen::DOUBLE | seen::CONSTANT) == 0
            && !has_wide
            && self.allows("truncate")
            && self.is_only_truncated()
        {
            let [left, right] = operands.map(|operand| self.int32(operand));
            let sum = self.int(
                if operator == BinaryOperator::Add { IntOperator::Add } else { IntOperator::Subtract },
                left,
                right,
            );
            return Ok(self.boxed(sum));
        }
        if flags & (seen::DOUBLE | seen::OVERFLOW | seen::CONSTANT) == 0 && operator != BinaryOperator::Exponentiate {
            let [left, right] = operands.map(|operand| self.int32(operand));
            return self.int_arithmetic(operator, left, right).map(|result| self.boxed(result));
        }
        let operands = operands.map(|operand| self.double_operand(operand, flags));
        let result = match operator {
            BinaryOperator::Add => self.emit(Op::Float(FloatOperator::Add), Repr::Float64, &operands),
            BinaryOperator::Subtract => self.emit(Op::Float(FloatOperator::Subtract), Repr::Float64, &operands),
            BinaryOperator::Multiply => self.emit(Op::Float(FloatOperator::Multiply), Repr::Float64, &operands),
            BinaryOperator::Divide => self.emit(Op::Float(FloatOperator::Divide), Repr::Float64, &operands),
            BinaryOperator::Remainder => self.math_call(operations::remainder as *const () as usize, &operands),
            _ => self.power(operands),
        };
        let is_like_baseline =
            matches!(operator, BinaryOperator::Add | BinaryOperator::Subtract | BinaryOperator::Multiply);
        // Where this site gives int32 on the lower tiers, its consumers count on that form.
        Ok(self.graph.boxed(
            result,
            !is_like_baseline || flags & (seen::DOUBLE | seen::CONSTANT) != seen::DOUBLE || self.may_be_whole(operands),
        ))
    }

    /// Whether both operands could have been int32, for all that their nodes say.
    fn may_be_whole(&self, operands: [NodeId; 2]) -> bool {
        operands.iter().all(|&operand| match self.graph[operand].op {
            Op::Float(FloatOperator::Add | FloatOperator::Subtract | FloatOperator::Multiply)
            | Op::FloatUnary(FloatUnary::Sqrt | FloatUnary::Canonicalize) => false,
            Op::Constant(_) => self.graph.as_float(operand).is_none_or(|value| value.fract() == 0.0),
            _ => true,
        })
    }

    pub(super) fn power(&mut self, [base, exponent]: [NodeId; 2]) -> NodeId {
        let source =
            self.graph.inputs(exponent).first().map_or(exponent, |&input| self.graph.unboxed(input).unwrap_or(input));
        if self.graph.as_integer(source) == Some(2)
            && matches!(self.graph[exponent].op, Op::CheckNumber | Op::IntToFloat)
        {
            return self.emit(Op::Float(FloatOperator::Multiply), Repr::Float64, &[base, base]);
        }
        self.math_call(operations::exponentiate as *const () as usize, &[base, exponent])
    }

    fn int_arithmetic(&mut self, operator: BinaryOperator, left: NodeId, right: NodeId) -> Build {
        let checked = match operator {
            BinaryOperator::Add => IntOperator::Add,
            BinaryOperator::Subtract => IntOperator::Subtract,
            BinaryOperator::Multiply => IntOperator::Multiply,
            _ => return self.int_division(operator == BinaryOperator::Remainder, left, right),
        };
        Ok(self.checked(Op::Checked(checked), Repr::Int32, &[left, right]))
    }

    /// Leaves on a divisor that is not positive, a quotient that is not whole, and a remainder of -0.
    fn int_division(&mut self, is_remainder: bool, left: NodeId, right: NodeId) -> Build {
        self.guard_compare(Condition::Greater, right, 0)?;
        if is_remainder && self.may_guess() {
            self.guard_compare(Condition::GreaterOrEqual, left, 0)?;
            return Ok(self.int(IntOperator::RemainderUnsigned, left, right));
        }
        let quotient = self.int(IntOperator::Divide, left, right);
        let product = self.int(IntOperator::Multiply, quotient, right);
        if !is_remainder {
            let is_exact = self.compare(Condition::Equal, product, left);
            return self.guard(is_exact).map(|()| quotient);
        }
        let remainder = self.int(IntOperator::Subtract, left, product);
        let (is_zero, zero) = (self.compare_with(Condition::Equal, remainder, 0), self.graph.int32(0));
        let sign = self.select(is_zero, left, zero);
        self.guard_compare(Condition::GreaterOrEqual, sign, 0).map(|()| remainder)
    }

    fn bitwise(&mut self, operator: BinaryOperator, operands: [NodeId; 2], flags: u8) -> Build {
        let is_plain = |this: &Self, operand| {
            flags & (seen::DOUBLE | seen::CONSTANT) == 0 && this.graph.unboxed(operand).is_none()
        };
        let [left, right] =
            operands.map(|operand| if is_plain(self, operand) { self.int32(operand) } else { self.truncated(operand) });
        let int_operator = match operator {
            BinaryOperator::BitAnd => IntOperator::And,
            BinaryOperator::BitOr => IntOperator::Or,
            BinaryOperator::BitXor => IntOperator::Xor,
            BinaryOperator::ShiftLeft => IntOperator::ShiftLeft,
            BinaryOperator::ShiftRight => IntOperator::ShiftRight,
            _ => IntOperator::ShiftRightUnsigned,
        };
        let mut result = self.int(int_operator, left, right);
        if operator == BinaryOperator::ShiftRightUnsigned
            && self.graph.as_integer(right).is_none_or(|shift| shift & 31 == 0)
        {
            match flags & seen::OVERFLOW {
                0 => self.guard_compare(Condition::GreaterOrEqual, result, 0)?,
                _ => result = self.emit(Op::ZeroExtend, Repr::Int64, &[result]),
            }
        }
        Ok(self.boxed(result))
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, value: NodeId, site: FlagSite) -> Build {
        let flags = self.flags_for(site, &[value]);
        let with = |this: &mut Self, operator, operand| {
            let operand = this.int_value(operand);
            this.numeric(operator, [value, operand], flags)
        };
        match operator {
            UnaryOperator::ToString if self.type_of(value).is(Type::STRING) => Ok(value),
            UnaryOperator::ToString
                if self.flags(site) & !seen::UNINTERNED_STRING == seen::STRING && self.may_guess() =>
            {
                self.guard_type(value, Type::STRING).map(|()| value)
            }
            _ if operator == UnaryOperator::ToString || flags & NOT_NUMBERS & !seen::CONSTANT != 0 => {
                let inputs = [value, self.site_address(site.0), self.word(operator as usize)];
                let result = self.operation(Operation::Unary, &inputs);
                Ok(self.typed(
                    result,
                    if operator == UnaryOperator::ToString { Type::STRING } else { Type::NUMBER | Type::BIGINT },
                ))
            }
            UnaryOperator::Increment => with(self, BinaryOperator::Add, 1),
            UnaryOperator::Decrement => with(self, BinaryOperator::Subtract, 1),
            UnaryOperator::BitNot => with(self, BinaryOperator::BitXor, -1),
            UnaryOperator::Negate if flags & seen::DOUBLE == 0 => with(self, BinaryOperator::Multiply, -1),
            _ => {
                let number = self.number_operand(value, flags)?;
                if operator != UnaryOperator::Negate && self.type_of(number).is(Type::NUMBER) {
                    return Ok(number);
                }
                let mut result = self.unboxed_number(number, flags);
                if operator == UnaryOperator::Negate {
                    result = self.emit(Op::FloatUnary(FloatUnary::Negate), Repr::Float64, &[result]);
                }
                Ok(self.graph.boxed(result, true))
            }
        }
    }

    pub(super) fn comparison(&mut self, comparison: Comparison, lhs: Read, rhs: Rhs, site: FlagSite) -> Build {
        let operands = self.operands(lhs, rhs);
        let (flags, (on_ints, on_doubles)) = (self.flags_for(site, &operands), conditions(comparison));
        let is_boxed_wide =
            |this: &Self, operand| this.graph.unboxed(operand).is_some_and(|inner| this.graph[inner].repr.is_wide());
        if flags & (NOT_NUMBERS | seen::DOUBLE) == 0 && !operands.iter().any(|&operand| is_boxed_wide(self, operand)) {
            let [left, right] = operands.map(|operand| self.int32(operand));
            return Ok(self.compare(on_ints, left, right));
        }
        if flags & NOT_NUMBERS & !if comparison.is_relational() { seen::CONSTANT } else { 0 } == 0 {
            let numbers = [self.number_operand(operands[0], flags)?, self.number_operand(operands[1], flags)?]
                .map(|operand| self.double_operand(operand, flags));
            return Ok(self.test(Predicate::CompareFloat(on_doubles), &numbers));
        }
        if !comparison.is_relational()
            && (comparison.is_strict_equality() || self.guard_same_type(operands, self.flags(site))?)
        {
            let are_equal = self.strictly_equal(operands, self.flags(site))?;
            return Ok(self.equal_to(are_equal, !comparison.is_negated()));
        }
        let result = self.cases(|this, join| {
            if !comparison.is_relational() && flags & seen::OBJECT != 0 {
                this.loose_equality_of_objects(operands, comparison.is_negated(), join)?;
            }
            let inputs = [operands[0], operands[1], this.site_address(site.0), this.word(comparison as usize)];
            let result = this.operation(Operation::Compare, &inputs);
            Ok(this.typed(result, Type::BOOLEAN))
        })?;
        Ok(self.truthy(result))
    }

    /// Sends to `join` the cases of `==` that convert nothing: two objects, or an operand that is nullish.
    fn loose_equality_of_objects(
        &mut self,
        [left, right]: [NodeId; 2],
        is_negated: bool,
        join: &mut Join,
    ) -> Build<()> {
        for (first, second) in [(left, right), (right, left)] {
            let (is_nullish, is_too) = (self.is(first, Type::NULLISH), self.is(second, Type::NULLISH));
            self.when(is_nullish, join, |this| Ok(this.boxed_condition(is_too, !is_negated)))?;
        }
        let mut primitives = Join::default();
        let reached = [left, right].into_iter().try_for_each(|operand| {
            let is_object = self.is(operand, Type::OBJECT);
            let is_primitive = self.not(is_object);
            self.when(is_primitive, &mut primitives, |_| Ok(left))
        });
        let are_same = self.compare(Condition::Equal, left, right);
        let result = reached.map(|()| self.boxed_condition(are_same, !is_negated));
        self.arrive(join, result);
        self.meet(primitives).map(drop)
    }

    /// Makes `==` the same as `===`, if the site has met only objects, or only strings.
    fn guard_same_type(&mut self, operands: [NodeId; 2], flags: u8) -> Build<bool> {
        let kind = match flags & !seen::UNINTERNED_STRING {
            _ if !self.may_guess() => return Ok(false),
            seen::STRING => Type::STRING,
            seen::OBJECT => Type::OBJECT,
            _ => return Ok(false),
        };
        operands.into_iter().try_for_each(|operand| self.guard_type(operand, kind)).map(|()| true)
    }

    fn strictly_equal(&mut self, [left, right]: [NodeId; 2], flags: u8) -> Build {
        if let Some((left, right)) = self.value_of(left).zip(self.value_of(right)) {
            let are_equal = left.strict_equals(self.vm, right);
            return Ok(self.graph.boolean(are_equal));
        }
        if flags == seen::OBJECT && self.may_guess() && !(self.type_of(left) & self.type_of(right)).is(Type::UNIQUE) {
            self.guard_type(right, Type::OBJECT)?;
        }
        let are_equal = self.test(Predicate::StrictlyEqual, &[left, right]);
        let is_stored = |operand| self.graph.unboxed(operand).is_none();
        let is_plain = [(left, right), (right, left)]
            .iter()
            .any(|&(first, second)| self.graph.is_constant(first) && is_stored(second));
        // A floating condition is worked out at each use, so conditions of conditions would multiply.
        let is_nested = [left, right].iter().any(|&operand| self.type_of(operand).is(Type::BOOLEAN));

        Ok(if is_nested && !is_plain { self.emit(Op::Pin, Repr::Bool, &[are_equal]) } else { are_equal })
    }

    /// The int32 of a value that feedback says is an index.
    pub(super) fn index(&mut self, key: NodeId, may_be_double: bool) -> NodeId {
        if !may_be_double {
            return self.int32(key);
        }
        let number = self.float64(key);
        self.checked(Op::CheckExact(NegativeZero::Accept), Repr::Int32, &[number])
    }
}
