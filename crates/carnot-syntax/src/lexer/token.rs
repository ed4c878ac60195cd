//! Tokens: sixteen bytes that own nothing.

use crate::{Atom, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub span: Span,
    /// The name of an identifier, keyword or private name; otherwise `Atom::EMPTY`.
    pub atom: Atom,
    pub kind: TokenKind,
    pub follows_newline: bool,
    /// A name with an escape; a number or string that strict code refuses; a template part with no cooked value.
    pub is_irregular: bool,
}

impl Token {
    /// Whether this is the given contextual keyword, which must be written without escapes.
    #[inline]
    pub fn is_word(&self, word: Atom) -> bool {
        self.atom == word && !self.is_irregular
    }

    /// Whether this is an *IdentifierName*: an identifier or a reserved word.
    #[inline]
    pub fn is_name(&self) -> bool {
        self.atom != Atom::EMPTY && self.kind != TokenKind::PrivateName
    }
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    End,
    /// Text that is no token. The lexer holds the reason.
    Illegal,
    Identifier, PrivateName, EscapedKeyword, Number, BigInt, String, RegExp,
    /// Template text that ends with `${`.
    TemplatePart,
    /// Template text that ends with a backtick.
    TemplateTail,

    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
    Dot, Ellipsis, Semicolon, Comma, Colon, Question, QuestionDot, Arrow,
    Bang, Tilde, PlusPlus, MinusMinus,

    Plus, Minus, Star, Slash, Percent, StarStar, ShiftLeft, ShiftRight, ShiftRightUnsigned,
    Ampersand, Bar, Caret, AmpersandAmpersand, BarBar, QuestionQuestion,
    Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual, StrictEqual, StrictNotEqual,

    Assign, PlusAssign, MinusAssign, StarAssign, SlashAssign, PercentAssign, StarStarAssign,
    ShiftLeftAssign, ShiftRightAssign, ShiftRightUnsignedAssign, AmpersandAssign, BarAssign, CaretAssign,
    AmpersandAmpersandAssign, BarBarAssign, QuestionQuestionAssign,

    Break, Case, Catch, Class, Const, Continue, Debugger, Default, Delete, Do, Else, Enum, Export, Extends,
    False, Finally, For, Function, If, Import, In, Instanceof, New, Null, Return, Super, Switch, This, Throw,
    True, Try, Typeof, Var, Void, While, With,
}
