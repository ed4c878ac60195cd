//! The operands and conditions of instructions, the same on every target.

use crate::Register;

/// The width of an integer operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    W32,
    W64,
}

/// The size of an integer in memory. A [`Width`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    S8 = 0,
    S16 = 1,
    S32 = 2,
    S64 = 3,
}

impl From<Width> for Size {
    #[inline]
    fn from(width: Width) -> Self {
        match width {
            Width::W32 => Self::S32,
            Width::W64 => Self::S64,
        }
    }
}

/// The factor of an index register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scale {
    X1 = 0,
    X2 = 1,
    X4 = 2,
    X8 = 3,
}

/// The location `base + index * scale + offset`. All 64 bits of both registers count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Register,
    /// Never [`Register::STACK`].
    pub index: Option<(Register, Scale)>,
    pub offset: i32,
}

impl Address {
    #[inline]
    pub const fn new(base: Register, offset: i32) -> Self {
        Self { base, index: None, offset }
    }

    #[inline]
    pub const fn indexed(base: Register, index: Register, scale: Scale, offset: i32) -> Self {
        Self { base, index: Some((index, scale)), offset }
    }

    /// The address `bytes` further on.
    #[inline]
    pub const fn plus(self, bytes: i32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// An integer source. An immediate is sign-extended to the width of the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    Immediate(i32),
    Memory(Address),
}

impl Operand {
    /// Whether writing `register` would change this operand's value.
    #[inline]
    pub fn uses(self, register: Register) -> bool {
        match self {
            Self::Register(own) => own == register,
            Self::Immediate(_) => false,
            Self::Memory(Address { base, index, .. }) => {
                base == register || index.is_some_and(|(index, _)| index == register)
            }
        }
    }
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<i32> for Operand {
    #[inline]
    fn from(value: i32) -> Self {
        Self::Immediate(value)
    }
}

impl From<Address> for Operand {
    #[inline]
    fn from(address: Address) -> Self {
        Self::Memory(address)
    }
}

/// A comparison of integers. `Less` and `Greater` are signed, `Below` and `Above` unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    #[inline]
    pub const fn negate(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Below => Self::AboveOrEqual,
            Self::BelowOrEqual => Self::Above,
            Self::Above => Self::BelowOrEqual,
            Self::AboveOrEqual => Self::Below,
        }
    }

    /// The condition that gives the same answer with its operands exchanged.
    #[inline]
    pub const fn commute(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Below => Self::Above,
            Self::BelowOrEqual => Self::AboveOrEqual,
            Self::Above => Self::Below,
            Self::AboveOrEqual => Self::BelowOrEqual,
        }
    }
}

/// What is asked of `value & mask`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Zero,
    NonZero,
}

impl Test {
    #[inline]
    pub const fn negate(self) -> Self {
        match self {
            Self::Zero => Self::NonZero,
            Self::NonZero => Self::Zero,
        }
    }
}

/// A comparison of doubles. With a NaN, just those that say `Unordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatCondition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Ordered,
    EqualOrUnordered,
    NotEqualOrUnordered,
    LessOrUnordered,
    LessOrEqualOrUnordered,
    GreaterOrUnordered,
    GreaterOrEqualOrUnordered,
    Unordered,
}

impl FloatCondition {
    /// The condition that holds exactly when this one does not.
    pub const fn negate(self) -> Self {
        match self {
            Self::Equal => Self::NotEqualOrUnordered,
            Self::NotEqual => Self::EqualOrUnordered,
            Self::Less => Self::GreaterOrEqualOrUnordered,
            Self::LessOrEqual => Self::GreaterOrUnordered,
            Self::Greater => Self::LessOrEqualOrUnordered,
            Self::GreaterOrEqual => Self::LessOrUnordered,
            Self::Ordered => Self::Unordered,
            Self::EqualOrUnordered => Self::NotEqual,
            Self::NotEqualOrUnordered => Self::Equal,
            Self::LessOrUnordered => Self::GreaterOrEqual,
            Self::LessOrEqualOrUnordered => Self::Greater,
            Self::GreaterOrUnordered => Self::LessOrEqual,
            Self::GreaterOrEqualOrUnordered => Self::Less,
            Self::Unordered => Self::Ordered,
        }
    }
}

/// How a double is rounded to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    TiesToEven,
    Floor,
    Ceil,
    Truncate,
}

/// Whether an exact conversion to an integer takes `-0.0` for 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NegativeZero {
    Accept,
    Reject,
}
