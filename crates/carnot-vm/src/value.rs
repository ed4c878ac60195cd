//! Values: every JavaScript value in 64 bits.
//!
//! | Top 15 bits | Meaning |
//! |---|---|
//! | all zero | a pointer to a cell as it is, or, with bit 1 set, a constant such as `undefined` |
//! | all one | an int32 in the low half |
//! | others | a double plus 2^49 |
//!
//! No value is zero, so `Option<Value>` and `JsResult<Value>` fit in one register, and zeroed memory holds holes.

use std::num::NonZeroU64;

use crate::heap::{AnyCell, CellType, Gc};
use crate::{BigInt, JsString, Object, Symbol};

/// `==` compares bits: identity for cells, and neither `===` nor SameValue for numbers and strings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// A value taken apart, for matching.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Gc<Symbol>),
    BigInt(Gc<BigInt>),
    Object(Object),
}

impl Value {
    pub const NUMBER_TAG: u64 = 0xFFFE_0000_0000_0000;
    pub const NOT_CELL_MASK: u64 = Self::NUMBER_TAG | 2;
    /// The bit in which `undefined` and `null` differ.
    pub const UNDEFINED_BIT: u64 = 8;

    pub const NULL: Value = Value::constant(2);
    pub const UNDEFINED: Value = Value::constant(2 | Self::UNDEFINED_BIT);
    pub const FALSE: Value = Value::constant(6);
    pub const TRUE: Value = Value::constant(7);
    /// Marks a binding in its dead zone, or the end of an iteration. Scripts never see it.
    pub const EMPTY: Value = Value::constant(0x12);
    pub const NAN: Value = Value::double(f64::NAN);

    pub(crate) const fn constant(bits: u64) -> Self {
        Value(NonZeroU64::new(bits).unwrap())
    }

    /// # Safety
    /// The bits must be those of a value whose cell, if any, is live.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        // SAFETY: no value is zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub const fn int(value: i32) -> Self {
        Value::constant(Self::NUMBER_TAG | value as u32 as u64)
    }

    /// Keeps the double form even for a whole number.
    #[inline(always)]
    pub const fn double(value: f64) -> Self {
        Value::computed_double(if value.is_nan() { f64::NAN } else { value })
    }

    /// For the results of arithmetic on values, whose NaNs never carry a payload that looks like a tag.
    #[inline(always)]
    pub(crate) const fn computed_double(value: f64) -> Self {
        // SAFETY: only a NaN with such a payload could wrap around to zero.
        unsafe { Value::from_bits(value.to_bits().wrapping_sub(Self::NUMBER_TAG)) }
    }

    /// Picks the int32 form where the number has one.
    #[inline(always)]
    pub const fn number(value: f64) -> Self {
        let integer = value as i32;
        if (integer as f64).to_bits() == value.to_bits() { Value::int(integer) } else { Value::double(value) }
    }

    #[inline(always)]
    pub const fn boolean(value: bool) -> Self {
        Value::constant(Self::FALSE.bits() | value as u64)
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.bits() & !Self::UNDEFINED_BIT == Self::NULL.bits()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.bits() >= Self::NUMBER_TAG
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.bits() & Self::NUMBER_TAG != 0
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.as_object().is_some()
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.as_string().is_some()
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_cell().is_some_and(|cell| cell.kind().is_callable())
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        self.as_object().is_some_and(Object::is_constructor)
    }

    /// The number, if it is held as an int32. A whole number may also be held as a double.
    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        self.is_int().then_some(self.bits() as i32)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        match self.as_int() {
            Some(integer) => Some(f64::from(integer)),
            None => self.is_number().then(|| f64::from_bits(self.bits().wrapping_add(Self::NUMBER_TAG))),
        }
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.bits() & !1 == Self::FALSE.bits()).then_some(self == Self::TRUE)
    }

    #[inline(always)]
    pub fn as_cell(self) -> Option<Gc<AnyCell>> {
        // SAFETY: a value without these bits is a pointer to a live cell.
        (self.bits() & Self::NOT_CELL_MASK == 0).then(|| unsafe { Gc::from_address(self.bits() as usize) })
    }

    #[inline(always)]
    pub fn downcast<T: CellType>(self) -> Option<Gc<T>> {
        self.as_cell()?.downcast()
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<JsString> {
        self.downcast()
    }

    /// `None` for `undefined`: the usual test of an optional argument.
    #[inline(always)]
    pub fn defined(self) -> Option<Value> {
        (!self.is_undefined()).then_some(self)
    }

    /// `None` for [`Value::EMPTY`].
    #[inline(always)]
    pub fn present(self) -> Option<Value> {
        (!self.is_empty()).then_some(self)
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        let unpacked = (self.as_object().map(Unpacked::Object))
            .or_else(|| self.as_string().map(Unpacked::String))
            .or_else(|| self.as_number().map(Unpacked::Number))
            .or_else(|| self.as_boolean().map(Unpacked::Boolean))
            .or_else(|| self.downcast().map(Unpacked::Symbol))
            .or_else(|| self.downcast().map(Unpacked::BigInt));
        unpacked.unwrap_or(if self.is_null() { Unpacked::Null } else { Unpacked::Undefined })
    }
}

impl<T> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(cell: Gc<T>) -> Self {
        // SAFETY: a `Gc` points to a live cell.
        unsafe { Value::from_bits(cell.address() as u64) }
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Value::boolean(value)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Value::number(value)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline(always)]
            fn from(value: $integer) -> Self {
                i32::try_from(value).map_or_else(#[cold] #[inline(never)] |_| Value::computed_double(value as f64), Value::int)
            }
        }
    )*};
}

from_integers!(i8, u8, i16, u16, i32, u32, i64, u64, usize);
