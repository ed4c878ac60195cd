//! Expressions whose values are known at compile time.

use carnot_syntax::ast::{BinaryOperator, ExpressionId, ExpressionKind, UnaryOperator};
use carnot_syntax::{Atom, literal};

use super::Generator;
use super::variables::Storage;
use crate::Instruction::{LoadBoolean, LoadConstant, LoadInt, LoadNull, LoadUndefined};
use crate::{FunctionKind, Int, Register, Write};

/// Each operator asks about its operands again, so an unbounded search would be quadratic in a long chain.
const DEPTH_LIMIT: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Folded {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
}

impl Folded {
    pub fn is_truthy(self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Boolean(value) => value,
            Self::Number(value) => value != 0.0 && !value.is_nan(),
        }
    }

    pub fn as_int(self) -> Option<i32> {
        let integer = self.as_number()? as i32;
        (f64::from(integer).to_bits() == self.as_number()?.to_bits()).then_some(integer)
    }

    pub fn as_number(self) -> Option<f64> {
        if let Self::Number(value) = self { Some(value) } else { None }
    }

    /// The sign of a NaN that the processor computes varies, and the VM allows only one NaN.
    fn number(value: f64) -> Self {
        Self::Number(if value.is_nan() { f64::NAN } else { value })
    }
}

impl Generator<'_> {
    #[inline]
    pub(super) fn folded(&self, expression: ExpressionId) -> Option<Folded> {
        self.fold(expression, DEPTH_LIMIT)
    }

    pub(super) fn folded_int(&self, expression: ExpressionId) -> Option<i32> {
        self.folded(expression)?.as_int()
    }

    fn fold(&self, expression: ExpressionId, depth: u32) -> Option<Folded> {
        let node = &self.ast[expression];
        match node.kind {
            ExpressionKind::Null => Some(Folded::Null),
            ExpressionKind::Boolean(value) => Some(Folded::Boolean(value)),
            ExpressionKind::Number => Some(Folded::Number(literal::number_value(self.text(node.span)))),
            ExpressionKind::Identifier(name @ (Atom::UNDEFINED | Atom::NAN | Atom::INFINITY)) => self.fold_global(name),
            ExpressionKind::Unary { operator, argument } => {
                fold_unary(operator, self.fold(argument, depth.checked_sub(1)?)?)
            }
            ExpressionKind::Binary { operator, left, right } => {
                let operand = |operand| self.fold(operand, depth.checked_sub(1)?)?.as_number();
                fold_binary(operator, operand(left)?, operand(right)?).map(Folded::number)
            }
            _ => None,
        }
    }

    /// These globals can be neither changed nor shadowed by a script. A module's own names also resolve by name.
    fn fold_global(&self, name: Atom) -> Option<Folded> {
        let is_own = self.info.kind == FunctionKind::Module && self.scopes.innermost.contains_key(&name);
        let is_outer = self.info.origin.surroundings.links().any(|link| link.scope.find(name, self.unit).is_some());
        let is_global = self.resolve_static(name)?.storage == Storage::Global && !is_own && !is_outer;
        is_global.then_some(match name {
            Atom::UNDEFINED => Folded::Undefined,
            Atom::NAN => Folded::Number(f64::NAN),
            _ => Folded::Number(f64::INFINITY),
        })
    }

    pub(super) fn load_folded(&mut self, value: Folded, dst: Register) {
        let dst = Write(dst);
        let instruction = match (value, value.as_int()) {
            (_, Some(value)) => LoadInt { dst, value: Int(value) },
            (Folded::Number(value), None) => LoadConstant { dst, constant: self.constants.number(value) },
            (Folded::Boolean(value), _) => LoadBoolean { dst, value },
            (Folded::Null, _) => LoadNull { dst },
            (Folded::Undefined, _) => LoadUndefined { dst },
        };
        self.emit(instruction);
    }
}

fn fold_unary(operator: UnaryOperator, value: Folded) -> Option<Folded> {
    match operator {
        UnaryOperator::Not => Some(Folded::Boolean(!value.is_truthy())),
        UnaryOperator::Void => Some(Folded::Undefined),
        UnaryOperator::Plus => value.as_number().map(Folded::number),
        UnaryOperator::Minus => Some(Folded::number(-value.as_number()?)),
        UnaryOperator::BitNot => Some(Folded::Number(f64::from(!to_int32(value.as_number()?)))),
        UnaryOperator::Typeof | UnaryOperator::Delete => None,
    }
}

fn fold_binary(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let shift = || to_int32(right).cast_unsigned();
    Some(match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        BinaryOperator::Remainder => left % right,
        BinaryOperator::BitAnd => (to_int32(left) & to_int32(right)).into(),
        BinaryOperator::BitOr => (to_int32(left) | to_int32(right)).into(),
        BinaryOperator::BitXor => (to_int32(left) ^ to_int32(right)).into(),
        BinaryOperator::ShiftLeft => to_int32(left).wrapping_shl(shift()).into(),
        BinaryOperator::ShiftRight => to_int32(left).wrapping_shr(shift()).into(),
        BinaryOperator::ShiftRightUnsigned => to_int32(left).cast_unsigned().wrapping_shr(shift()).into(),
        _ => return None,
    })
}

/// <https://tc39.es/ecma262/#sec-toint32>
fn to_int32(value: f64) -> i32 {
    (value % 4_294_967_296.0) as i64 as i32
}
