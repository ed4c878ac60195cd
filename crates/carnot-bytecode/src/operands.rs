//! The types of operands. Each knows its role, and has alignment 1 so that instructions pack.

use crate::runtime::Runtime;
use crate::sites::{AllocationSite, CallSite, FlagSite, GlobalSite, KeyedSite, NamedSite};

/// A slot of a frame. On entry `r0` holds `this` and the parameters follow it, padded with `undefined`;
/// every other register holds garbage, and must be written before it is read on every path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed)]
pub struct Register(pub u16);

impl Register {
    pub const THIS: Register = Register(0);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an operand means to liveness and control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reads(Register),
    Writes(Register),
    JumpsBy(Label),
}

pub trait Operand: Copy {
    #[inline]
    fn roles(self, _visit: &mut impl FnMut(Role)) {}
}

macro_rules! packed_operands {
    ($($(#[$meta:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C, packed)]
        pub struct $name(pub $inner);
    )*};
}

packed_operands! {
    /// A register that is read.
    Read(Register);
    /// A register that is written, after all reads and only if nothing is thrown. It may also be an input.
    Write(Register);
    /// A register that is read and then written.
    Update(Register);
    /// A distance in bytes from the start of the instruction. Only `Loop` jumps backwards.
    Label(i32);
    Int(i32);
    Count(u16);
    /// A slot of a scope.
    Slot(u32);
    /// An index into [`crate::FunctionCode::constants`].
    ConstantId(u32);
    /// An index into [`crate::FunctionCode::jump_tables`].
    TableId(u32);
}

impl Operand for Read {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        visit(Role::Reads(self.0));
    }
}

impl Operand for Write {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        visit(Role::Writes(self.0));
    }
}

impl Operand for Update {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        visit(Role::Reads(self.0));
        visit(Role::Writes(self.0));
    }
}

impl Operand for Label {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        visit(Role::JumpsBy(self));
    }
}

/// Consecutive registers that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed)]
pub struct Range {
    pub first: Register,
    pub count: u16,
}

impl Range {
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> {
        (self.first.0..self.first.0 + self.count).map(Register)
    }
}

impl Operand for Range {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        self.iter().for_each(|register| visit(Role::Reads(register)));
    }
}

/// The arguments of a call. The first three lie anywhere and the others follow `rest`, so that a call
/// with up to four arguments needs no moves. Unused entries are `r0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed)]
pub struct Arguments {
    pub count: u16,
    pub leading: [Register; 3],
    pub rest: Register,
}

impl Arguments {
    #[inline]
    pub fn get(self, index: usize) -> Register {
        if index < 3 { self.leading[index] } else { Register(self.rest.0 + (index - 3) as u16) }
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> + DoubleEndedIterator {
        (0..usize::from(self.count)).map(move |index| self.get(index))
    }
}

impl Operand for Arguments {
    #[inline]
    fn roles(self, visit: &mut impl FnMut(Role)) {
        self.iter().for_each(|register| visit(Role::Reads(register)));
    }
}

/// A comparison operator or its negation. The low three bits say whether it holds for two integers that
/// are less, equal or greater, so that the interpreter needs no second dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Comparison {
    Less = 0b00_0001,
    LessOrEqual = 0b00_0011,
    Greater = 0b00_0100,
    GreaterOrEqual = 0b00_0110,
    Equal = 0b01_0010,
    StrictEqual = 0b10_0010,
    /// `!(a < b)`, which differs from `a >= b` for NaN.
    NotLess = 0b00_1110,
    NotLessOrEqual = 0b00_1100,
    NotGreater = 0b00_1011,
    NotGreaterOrEqual = 0b00_1001,
    NotEqual = 0b01_1101,
    NotStrictEqual = 0b10_1101,
}

impl Comparison {
    #[inline]
    pub fn holds_for(self, ordering: std::cmp::Ordering) -> bool {
        (self as u8 >> (ordering as i8 + 1)) & 1 != 0
    }

    /// Whether this is one of the `Not` forms, which are the ones that hold for NaN.
    #[inline]
    pub fn is_negated(self) -> bool {
        self as u8 & 0b1000 != 0
    }

    #[inline]
    pub fn is_relational(self) -> bool {
        self as u8 >> 4 == 0
    }

    #[inline]
    pub fn is_strict_equality(self) -> bool {
        self as u8 >> 4 == 2
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::NotLess,
            Self::LessOrEqual => Self::NotLessOrEqual,
            Self::Greater => Self::NotGreater,
            Self::GreaterOrEqual => Self::NotGreaterOrEqual,
            Self::Equal => Self::NotEqual,
            Self::StrictEqual => Self::NotStrictEqual,
            Self::NotLess => Self::Less,
            Self::NotLessOrEqual => Self::LessOrEqual,
            Self::NotGreater => Self::Greater,
            Self::NotGreaterOrEqual => Self::GreaterOrEqual,
            Self::NotEqual => Self::Equal,
            Self::NotStrictEqual => Self::StrictEqual,
        }
    }
}

/// A question about one value that runs no code and cannot throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Test {
    Undefined,
    Null,
    /// `undefined` or `null`: `??`, `?.` and `== null`.
    Nullish,
    /// The marker that `LoadEmpty` loads.
    Empty,
    /// Any object, callable or not.
    Object,
    TypeOfObject,
    TypeOfFunction,
    TypeOfString,
    TypeOfNumber,
    TypeOfBoolean,
    TypeOfSymbol,
    TypeOfBigInt,
}

/// Why a coroutine stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Suspension {
    /// A generator has bound its parameters, or a module has created its hoisted functions.
    Start,
    Yield,
    /// `yield*` in a synchronous generator: the value is the inner iterator's result object.
    YieldResult,
    /// Follows [`Runtime::Await`].
    Await,
}

/// How a coroutine goes on: the int32 that `Suspend` leaves in `mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Resumption {
    Next = 0,
    Throw = 1,
    Return = 2,
}

macro_rules! operands_without_role {
    ($($name:ty),*) => {$(impl Operand for $name {})*};
}

operands_without_role!(bool, Int, Count, Slot, ConstantId, TableId, Comparison, Test, Suspension, Runtime);
operands_without_role!(FlagSite, NamedSite, KeyedSite, CallSite, GlobalSite, AllocationSite);
