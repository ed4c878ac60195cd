//! The node table: each operation with its inputs and effects.

use carnot_asm::{Condition, FloatCondition, NegativeZero, Rounding};

use crate::effects::*;
use crate::types::{Repr, Type};

macro_rules! nodes {
    ($($(#[$meta:meta])* $name:ident $([$($field:ident: $type:ty),*])? ($($input:ident: $repr:ident),* $(; $rest:tt)?) = $effects:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$meta])* $name $(($($type),*))?,)*
        }

        impl Op {
            #[inline]
            #[allow(unused_variables, reason = "only some effects depend on the fields")]
            pub fn effects(self) -> Effects {
                match self {
                    $(Op::$name $(($($field),*))? => $effects,)*
                }
            }

            /// What the leading inputs must be, and whether others may follow.
            #[allow(unused_variables, reason = "no signature depends on the fields")]
            pub(crate) fn signature(self) -> (&'static [Accepts], bool) {
                match self {
                    $(Op::$name $(($($field),*))? => (&[$(Accepts::$repr),*], stringify!($($rest)?) == ".."),)*
                }
            }
        }
    };
}

nodes! {
    /// A tagged constant is never a number or a boolean: those are boxes of constants.
    Constant[bits: u64]() = floats();
    /// The address of the engine.
    Engine() = floats();
    /// As an input of `Allocate`: the address this many bytes into the new cell.
    OwnAddress[offset: u16]() = floats();
    /// What this machine register held on entry.
    Parameter[register: u8]() = unique();
    Phi(; ..) = unique();

    /// With `canonical`, a whole double takes the int32 form.
    Box[canonical: bool](value: Unboxed) = floats();
    /// Yields a `Bool`.
    Test[predicate: Predicate](value: Any; ..) = floats();
    Not(value: Bool) = floats();
    /// A condition that is computed here, for an allocation to hold: one that never runs could not evaluate it.
    Pin(value: Bool) = pure();
    Select(condition: Bool, if_true: General, if_false: General) = pure();

    /// Wraps around. The caller rules out division by zero and of the minimum by -1.
    Int[operator: IntOperator](lhs: General, rhs: General) = pure();
    CountLeadingZeros(value: Int32) = pure();
    SignExtend(value: Int32) = pure();
    ZeroExtend(value: Int32) = pure();
    /// The low half, which of a tagged int32 is its value.
    Low(value: General) = pure();
    Float[operator: FloatOperator](lhs: Float64, rhs: Float64) = pure();
    FloatUnary[operator: FloatUnary](value: Float64) = pure();
    IntToFloat(value: General) = pure();
    /// ToInt32
    Truncate(value: Float64) = pure();
    CodeUnit(data: General, index: Int32, is_wide: Int32) = pure();
    TypeOf(value: Tagged) = pure();

    /// Leaves unless the condition equals `expected`.
    Guard[expected: bool](condition: Bool) = deopts();
    /// Leaves on overflow, and on a product that would be -0.
    Checked[operator: IntOperator](lhs: Int32, rhs: Int32) = deopts();
    CheckInt32(value: Tagged) = deopts();
    CheckNumber(value: Tagged) = deopts();
    /// ToInt32 of a number.
    CheckTruncate(value: Tagged) = deopts();
    /// Leaves unless the double or `Int64` is an int32.
    CheckExact[zero: NegativeZero](value: Unboxed) = deopts();
    /// Whether `prototype` is among the prototypes of a value. Leaves at a proxy.
    Inherits(value: Tagged, prototype: Tagged) = deopts() | reads(Alias::SHAPE);

    /// The index follows if the place has a scale.
    Load[place: Place](base: General; ..) = reads(place.alias);
    /// The owner that the barrier needs, if it is not the base, comes last.
    Store[place: Place, barrier: Barrier](value: Any, base: General; ..) = writes(place.alias);
    /// A cell of this size. The inputs are its first words; the others are zero.
    Allocate[size: u16](header: General; ..) = unique();
    /// Makes the string no rope. Nothing undoes that, so only the loads that follow must not be reused.
    Flatten(string: Tagged) = writes(Alias::STRING).repeatable();
    /// Inputs go to the registers of the convention, in order.
    Call[call: Call](; ..) = match call.convention {
        Convention::Math => pure(),
        Convention::Query => unique() | reads(Alias::OTHER),
        Convention::Simple => writes(Alias::STRING),
        Convention::Sample => writes(Alias::ENGINE),
        Convention::Grow => writes(Alias::ARRAY_LENGTH) | writes(Alias::ARRAY_STORAGE) | writes(Alias::ELEMENT),
        Convention::Operation | Convention::JavaScript { .. } => anything(),
    };
    /// Stops the script if an interrupt asks for it.
    Poll() = must_run();

    Jump() = must_run();
    /// To the first successor if the condition holds.
    Branch(condition: Bool) = must_run();
    /// To the successor with this index, or past their number to the last.
    Switch(index: Int32) = must_run();
    /// A zero returns with the pending exception.
    Return(value: General) = must_run();
    Deoptimize() = must_run();

    /// `Guard` and `Branch` after scheduling, which gives them the inputs of their condition. A `Place` is
    /// that of a load which stands for the first.
    GuardOn[predicate: Predicate, expected: bool, load: Option<Place>](value: Any; ..) = deopts();
    BranchOn[predicate: Predicate, expected: bool, load: Option<Place>](value: Any; ..) = must_run();
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Jump | Op::Branch | Op::BranchOn(..) | Op::Switch | Op::Return | Op::Deoptimize)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Accepts {
    Any,
    /// Whatever lies in a general-purpose register.
    General,
    Unboxed,
    Tagged,
    Bool,
    Int32,
    Float64,
}

impl Accepts {
    pub fn allows(self, repr: Repr) -> bool {
        match self {
            Accepts::Any => repr != Repr::None,
            Accepts::General => !matches!(repr, Repr::None | Repr::Float64),
            Accepts::Unboxed => !matches!(repr, Repr::None | Repr::Tagged | Repr::Word),
            Accepts::Tagged => repr == Repr::Tagged,
            Accepts::Bool => repr == Repr::Bool,
            Accepts::Int32 => matches!(repr, Repr::Int32 | Repr::Bool),
            Accepts::Float64 => repr == Repr::Float64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// Two integers or words, as wide as the first.
    Compare(Condition),
    CompareFloat(FloatCondition),
    /// Whether two integers have a bit in common.
    Intersects,
    /// Whether a tagged value has the type.
    Is(Type),
    Truthy,
    StrictlyEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    RotateRight,
}

impl IntOperator {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply | Self::And | Self::Or | Self::Xor)
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder | Self::RemainderUnsigned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// As in JavaScript: NaN wins, and -0 is below 0.
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatUnary {
    Negate,
    Abs,
    Sqrt,
    Round(Rounding),
    /// `Math.round`
    RoundHalfUp,
    ToFloat32,
    /// Replaces a NaN from outside with one that can be boxed.
    Canonicalize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    U8,
    I8,
    U16,
    I16,
    I32,
    Word,
    F32,
    F64,
}

impl Format {
    pub fn size(self) -> usize {
        match self {
            Format::U8 | Format::I8 => 1,
            Format::U16 | Format::I16 => 2,
            Format::I32 | Format::F32 => 4,
            Format::Word | Format::F64 => 8,
        }
    }
}

/// The bytes at `base + offset`, plus `index` times their size if the place is indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub offset: i32,
    pub format: Format,
    pub indexed: bool,
    pub alias: Alias,
}

impl Place {
    pub const fn new(offset: usize, format: Format, alias: Alias) -> Self {
        Place { offset: offset as i32, format, indexed: false, alias }
    }

    pub const fn word(offset: usize, alias: Alias) -> Self {
        Self::new(offset, Format::Word, alias)
    }

    pub const fn element(format: Format, alias: Alias) -> Self {
        Place { offset: 0, format, indexed: true, alias }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    None,
    /// The base is the owner. The type is what the value is known to be.
    Field(Type),
    /// The owner is an array, whose kind must also be widened.
    Element(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// For JavaScript: the address of the entry's field, or its offset in the callee's record if `indirect`.
    pub target: usize,
    pub convention: Convention,
    pub on_throw: OnThrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    /// A C function of doubles.
    Math,
    /// A C function that takes the engine first, and changes nothing that the graph reads.
    Query,
    /// An operation that runs no script, though it may throw.
    Simple,
    /// An operation that only looks at the stack, and lowers the flag of the profiler.
    Sample,
    /// A simple operation that changes the size of an array.
    Grow,
    Operation,
    /// The inputs are the callee, `this` and up to four of the `count` arguments.
    JavaScript {
        count: u16,
        indirect: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnThrow {
    /// The graph looks at the result itself, or the call cannot throw.
    Continue,
    Return,
    Deoptimize,
}
