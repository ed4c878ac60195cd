//! Expressions and patterns. They share a node type because a pattern is often first parsed as an expression.

use super::{Class, Function, Id, List, Name};
use crate::{Atom, Context, Span};

pub type ExpressionId = Id<Expression>;

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
    pub is_parenthesized: bool,
}

const _: () = assert!(size_of::<Expression>() == 28);

#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    Null,
    Boolean(bool),
    Number,
    BigInt,
    String,
    RegExp { flags_start: u32 },
    Template(List<TemplatePart>),
    Array(List<ExpressionId>),
    Object(List<Property>),
    Function(Id<Function>),
    Class(Id<Class>),

    Identifier(Atom),
    This,
    NewTarget,
    ImportMeta,
    /// Only as the object of a member or as a callee.
    Super,

    Member { object: ExpressionId, name: Atom, is_optional: bool },
    PrivateMember { object: ExpressionId, name: Atom, is_optional: bool },
    ComputedMember { object: ExpressionId, key: ExpressionId, is_optional: bool },
    Call { callee: ExpressionId, arguments: List<ExpressionId>, is_optional: bool },
    /// A call of the identifier `eval`, with the context in which its code is to be parsed.
    EvalCall { callee: ExpressionId, arguments: List<ExpressionId>, context: Context },
    TaggedTemplate { tag: ExpressionId, parts: List<TemplatePart> },
    New { callee: ExpressionId, arguments: List<ExpressionId> },
    ImportCall { specifier: ExpressionId, options: Option<ExpressionId> },
    /// The extent that the optional links inside it cut short.
    Chain(ExpressionId),

    Unary { operator: UnaryOperator, argument: ExpressionId },
    Update { is_increment: bool, is_prefix: bool, target: ExpressionId },
    Binary { operator: BinaryOperator, left: ExpressionId, right: ExpressionId },
    PrivateIn { name: Atom, object: ExpressionId },
    Logical { operator: LogicalOperator, left: ExpressionId, right: ExpressionId },
    Conditional { test: ExpressionId, consequent: ExpressionId, alternate: ExpressionId },
    Assignment { operator: AssignmentOperator, target: ExpressionId, value: ExpressionId },
    Sequence(List<ExpressionId>),
    Yield(Option<ExpressionId>),
    YieldStar(ExpressionId),
    Await(ExpressionId),

    /// Only as an element of an array or array pattern.
    Elision,
    /// Only as an element or argument.
    Spread(ExpressionId),

    ArrayPattern(List<ExpressionId>),
    ObjectPattern(List<Property>),
    AssignmentPattern { target: ExpressionId, default: ExpressionId },
    Rest(ExpressionId),
}

/// A run of template text and the substitution after it.
#[derive(Clone, Copy, Debug)]
pub struct TemplatePart {
    pub text: Span,
    /// False if the text has a malformed escape, which only a tagged template may.
    pub can_be_cooked: bool,
    pub substitution: Option<ExpressionId>,
}

/// An entry of an object literal or object pattern.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub span: Span,
    pub kind: PropertyKind,
    pub value: ExpressionId,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKind {
    Value(Key),
    Shorthand(Name),
    Method(Key, MethodKind),
    /// `__proto__: value`, which is an ordinary property in a pattern.
    Prototype(Key),
    /// `...value`: a spread in a literal, the rest in a pattern.
    Spread,
}

#[derive(Clone, Copy, Debug)]
pub enum Key {
    Name(Name),
    Private(Name),
    /// A string, number or BigInt.
    Literal(ExpressionId),
    Computed(ExpressionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Method,
    Getter,
    Setter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add, Subtract, Multiply, Divide, Remainder, Exponent,
    ShiftLeft, ShiftRight, ShiftRightUnsigned, BitAnd, BitOr, BitXor,
    Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, StrictEqual, StrictNotEqual,
    In, Instanceof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignmentOperator {
    Assign,
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}
