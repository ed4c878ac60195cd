//! Why a pattern is refused, and why a match is abandoned.

use std::fmt;

/// What is wrong with a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    DuplicateGroupName,
    EscapeAtEnd,
    IncompleteQuantifier,
    InvalidCharacterInClass,
    InvalidClass,
    InvalidClassPropertyName,
    InvalidDecimalEscape,
    InvalidEscape,
    InvalidFlagGroup,
    InvalidGroup,
    InvalidGroupName,
    InvalidNamedReference,
    InvalidPropertyName,
    InvalidQuantifier,
    InvalidSetOperation,
    InvalidUnicodeEscape,
    LoneQuantifierBrackets,
    MultipleFlagDashes,
    NegatedClassWithStrings,
    NothingToRepeat,
    QuantifierOutOfOrder,
    RangeOutOfOrder,
    RepeatedFlag,
    TooDeep,
    TooLarge,
    TooManyCaptures,
    UnknownGroupName,
    UnmatchedParenthesis,
    UnterminatedClass,
    UnterminatedGroup,
}

impl SyntaxError {
    /// The text that follows `Invalid regular expression: /source/flags: `.
    pub fn message(self) -> &'static str {
        match self {
            Self::DuplicateGroupName => "Duplicate capture group name",
            Self::EscapeAtEnd => "\\ at end of pattern",
            Self::IncompleteQuantifier => "Incomplete quantifier",
            Self::InvalidCharacterInClass => "Invalid character in character class",
            Self::InvalidClass => "Invalid character class",
            Self::InvalidClassPropertyName => "Invalid property name in character class",
            Self::InvalidDecimalEscape => "Invalid decimal escape",
            Self::InvalidEscape => "Invalid escape",
            Self::InvalidFlagGroup => "Invalid flag group",
            Self::InvalidGroup => "Invalid group",
            Self::InvalidGroupName => "Invalid capture group name",
            Self::InvalidNamedReference => "Invalid named reference",
            Self::InvalidPropertyName => "Invalid property name",
            Self::InvalidQuantifier => "Invalid quantifier",
            Self::InvalidSetOperation => "Invalid set operation in character class",
            Self::InvalidUnicodeEscape => "Invalid Unicode escape",
            Self::LoneQuantifierBrackets => "Lone quantifier brackets",
            Self::MultipleFlagDashes => "Multiple dashes in flag group",
            Self::NegatedClassWithStrings => "Negated character class may contain strings",
            Self::NothingToRepeat => "Nothing to repeat",
            Self::QuantifierOutOfOrder => "numbers out of order in {} quantifier",
            Self::RangeOutOfOrder => "Range out of order in character class",
            Self::RepeatedFlag => "Repeated flag in flag group",
            Self::TooDeep => "Regular expression nested too deeply",
            Self::TooLarge => "Regular expression too large",
            Self::TooManyCaptures => "Too many captures",
            Self::UnknownGroupName => "Invalid named capture referenced",
            Self::UnmatchedParenthesis => "Unmatched ')'",
            Self::UnterminatedClass => "Unterminated character class",
            Self::UnterminatedGroup => "Unterminated group",
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for SyntaxError {}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchError {
    /// The interrupt flag was set.
    Interrupted,
    /// Backtracking needed more memory than the limit.
    OutOfMemory,
}

impl fmt::Display for MatchError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Interrupted => "Regular expression interrupted",
            Self::OutOfMemory => "Regular expression needs too much memory",
        })
    }
}

impl std::error::Error for MatchError {}
