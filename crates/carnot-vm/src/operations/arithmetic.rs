//! Arithmetic and bitwise operators, for any operands.

use std::cell::Cell;

use super::number_to_int32;
use crate::cache::seen;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum UnaryOperator {
    Increment,
    Decrement,
    Negate,
    BitNot,
    ToNumber,
    ToNumeric,
    ToString,
}

impl BinaryOperator {
    pub fn is_bitwise(self) -> bool {
        self as u8 >= Self::BitAnd as u8
    }

    /// The result for two int32, if it is one.
    #[inline(always)]
    pub fn on_ints(self, left: i32, right: i32) -> Option<i32> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right).filter(|&product| product != 0 || (left | right) >= 0),
            Self::Remainder => (left >= 0 && right > 0).then(|| left % right),
            Self::Divide | Self::Exponentiate => None,
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
            Self::BitXor => Some(left ^ right),
            Self::ShiftLeft => Some(left.wrapping_shl(right as u32)),
            Self::ShiftRight => Some(left.wrapping_shr(right as u32)),
            Self::ShiftRightUnsigned => i32::try_from((left as u32).wrapping_shr(right as u32)).ok(),
        }
    }

    #[inline(always)]
    pub fn on_numbers(self, left: f64, right: f64) -> Value {
        match self {
            Self::Add => Value::computed_double(left + right),
            Self::Subtract => Value::computed_double(left - right),
            Self::Multiply => Value::computed_double(left * right),
            Self::Divide => Value::number(left / right),
            Self::Remainder => Value::number(remainder(left, right)),
            Self::Exponentiate => Value::number(exponentiate(left, right)),
            _ => {
                let (left, right) = (number_to_int32(left), number_to_int32(right));
                self.on_ints(left, right).map_or_else(|| (left as u32).wrapping_shr(right as u32).into(), Value::int)
            }
        }
    }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-remainder>
pub extern "C" fn remainder(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as u64, right as u64);
    let are_whole = dividend as f64 == left && divisor as f64 == right && dividend.max(divisor) < 1 << 53;
    if are_whole && dividend > 0 && divisor > 0 { (dividend % divisor) as f64 } else { left % right }
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
pub extern "C" fn exponentiate(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => base.powf(exponent),
    }
}

/// The bit of [`seen`] for an operand beside one that is no number.
#[inline(always)]
pub(super) fn kind_of(value: Value) -> u8 {
    match value.as_cell() {
        Some(cell) if cell.kind() == Kind::String => {
            seen::STRING | if cell.has_flag(StringCell::INTERNED) { 0 } else { seen::UNINTERNED_STRING }
        }
        Some(cell) if cell.kind() == Kind::BigInt => seen::BIGINT,
        Some(_) => seen::OBJECT,
        None if value.is_int() => seen::INT,
        None if value.is_number() => seen::DOUBLE,
        None => seen::CONSTANT,
    }
}

#[inline(always)]
pub(super) fn note(site: &Cell<u8>, bits: u8) {
    site.set(site.get() | bits);
}

/// Applies an operator, and records in `site` what it met.
#[inline(always)]
pub fn binary(vm: &mut Vm, operator: BinaryOperator, left: Value, right: Value, site: &Cell<u8>) -> JsResult<Value> {
    let are_ints = left.is_int() && right.is_int();
    if are_ints && let Some(result) = operator.on_ints(left.bits() as i32, right.bits() as i32) {
        return Ok(Value::int(result));
    }
    let Some((left, right)) = left.as_number().zip(right.as_number()) else {
        return binary_slowly(vm, operator, left, right, site);
    };
    let result = operator.on_numbers(left, right);
    note(site, if are_ints { 0 } else { seen::DOUBLE } | if result.is_int() { 0 } else { seen::OVERFLOW });
    Ok(result)
}

#[inline(never)]
fn binary_slowly(
    vm: &mut Vm,
    operator: BinaryOperator,
    mut left: Value,
    mut right: Value,
    site: &Cell<u8>,
) -> JsResult<Value> {
    note(site, kind_of(left) | kind_of(right));
    if operator == BinaryOperator::Add {
        (left, right) = (left.to_primitive(vm, Hint::Default)?, right.to_primitive(vm, Hint::Default)?);
        if left.is_string() || right.is_string() {
            let (left, right) = (left.to_string(vm)?, right.to_string(vm)?);
            return left.concat(vm, right).map(Value::from);
        }
    }
    match (left.to_numeric(vm)?.unpack(), right.to_numeric(vm)?.unpack()) {
        (Unpacked::Number(left), Unpacked::Number(right)) => {
            let result = operator.on_numbers(left, right).as_number().map_or(Value::NAN, Value::number);
            note(site, if result.is_int() { 0 } else { seen::OVERFLOW });
            Ok(result)
        }
        (Unpacked::BigInt(left), Unpacked::BigInt(right)) => left.apply(vm, operator, right).map(Value::from),
        _ => Err(vm.raise(message::BIGINT_MIXED, ())),
    }
}

#[inline(always)]
pub fn unary(vm: &mut Vm, operator: UnaryOperator, value: Value, site: &Cell<u8>) -> JsResult<Value> {
    let result = value.as_int().and_then(|integer| match operator {
        UnaryOperator::Increment => integer.checked_add(1),
        UnaryOperator::Decrement => integer.checked_sub(1),
        UnaryOperator::Negate => integer.checked_neg().filter(|_| integer != 0),
        UnaryOperator::BitNot => Some(!integer),
        UnaryOperator::ToNumber | UnaryOperator::ToNumeric => Some(integer),
        UnaryOperator::ToString => None,
    });
    result.map_or_else(|| unary_slowly(vm, operator, value, site), |result| Ok(Value::int(result)))
}

#[inline(never)]
fn unary_slowly(vm: &mut Vm, operator: UnaryOperator, value: Value, site: &Cell<u8>) -> JsResult<Value> {
    note(site, if value.is_int() && operator != UnaryOperator::ToString { seen::OVERFLOW } else { kind_of(value) });
    let (binary, operand) = match operator {
        UnaryOperator::ToString => return value.to_string(vm).map(Value::from),
        UnaryOperator::ToNumber => return value.to_number(vm).map(Value::from),
        UnaryOperator::ToNumeric => return value.to_numeric(vm),
        UnaryOperator::Increment => (BinaryOperator::Add, 1),
        UnaryOperator::Decrement => (BinaryOperator::Subtract, 1),
        UnaryOperator::Negate => (BinaryOperator::Multiply, -1),
        UnaryOperator::BitNot => (BinaryOperator::BitXor, -1),
    };
    let numeric = value.to_numeric(vm)?;
    match numeric.downcast::<BigInt>() {
        Some(bigint) => {
            let operand = BigInt::from_i128(vm, operand.into());
            bigint.apply(vm, binary, operand).map(Value::from)
        }
        None => Ok(binary.on_numbers(numeric.to_number(vm)?, f64::from(operand)).to_number(vm)?.into()),
    }
}
