//! How a node's value is held, and what a tagged one can be.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repr {
    None,
    Tagged,
    /// An address, or other raw bits.
    Word,
    /// Zero or one.
    Bool,
    /// The upper half of its register is zero.
    Int32,
    /// An integer that a double could hold exactly: a uint32, or a sum of a few int32.
    Int64,
    Float64,
}

impl Repr {
    pub fn is_wide(self) -> bool {
        !matches!(self, Repr::Bool | Repr::Int32)
    }
}

/// A set of kinds of tagged values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u16);

impl Type {
    pub const NONE: Type = Type(0);
    /// A number in the int32 form. One in the double form may be whole too.
    pub const INT32: Type = Type(1);
    pub const DOUBLE: Type = Type(2);
    pub const UNDEFINED: Type = Type(4);
    pub const NULL: Type = Type(8);
    pub const BOOLEAN: Type = Type(16);
    /// The marker of a dead zone or of the end of an iteration.
    pub const EMPTY: Type = Type(32);
    pub const STRING: Type = Type(64);
    pub const SYMBOL: Type = Type(128);
    pub const BIGINT: Type = Type(256);
    pub const PLAIN_OBJECT: Type = Type(512);
    pub const CALLABLE: Type = Type(1024);
    /// A cell that scripts never see, such as a scope.
    pub const INTERNAL: Type = Type(2048);

    pub const NUMBER: Type = Self::INT32.or(Self::DOUBLE);
    pub const NULLISH: Type = Self::UNDEFINED.or(Self::NULL);
    pub const OBJECT: Type = Self::PLAIN_OBJECT.or(Self::CALLABLE);
    pub const CELL: Type = Self::OBJECT.or(Self::STRING).or(Self::SYMBOL).or(Self::BIGINT).or(Self::INTERNAL);
    /// Whatever a script can see.
    pub const VALUE: Type = Type(Self::ANY.0 & !Self::EMPTY.0 & !Self::INTERNAL.0);
    pub const ANY: Type = Type(4095);
    /// Values that are strictly equal to nothing but the same bits.
    pub const UNIQUE: Type = Type(Self::ANY.0 & !Self::NUMBER.0 & !Self::STRING.0 & !Self::BIGINT.0);

    pub const fn or(self, other: Type) -> Type {
        Type(self.0 | other.0)
    }

    pub const fn is(self, other: Type) -> bool {
        self.0 & !other.0 == 0
    }

    pub const fn maybe(self, other: Type) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        const NAMES: [&str; 12] = [
            "int32",
            "double",
            "undefined",
            "null",
            "boolean",
            "empty",
            "string",
            "symbol",
            "bigint",
            "object",
            "callable",
            "internal",
        ];
        NAMES.into_iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }
}

impl BitOr for Type {
    type Output = Type;

    fn bitor(self, other: Type) -> Type {
        self.or(other)
    }
}

impl BitAnd for Type {
    type Output = Type;

    fn bitand(self, other: Type) -> Type {
        Type(self.0 & other.0)
    }
}

impl Not for Type {
    type Output = Type;

    fn not(self) -> Type {
        Type(Type::ANY.0 & !self.0)
    }
}
