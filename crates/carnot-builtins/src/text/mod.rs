//! Strings and regular expressions.

mod find;
pub(crate) mod regexp;
pub(crate) mod string;
mod substitution;
pub(crate) mod uri;

mod message {
    pub(super) use crate::message::*;

    carnot_vm::messages! {
        BAD_CODE_POINT: Range = "Invalid code point %";
        BAD_COUNT: Range = "Invalid count value: %";
        BAD_EXEC_RESULT: Type = "% is not an object or null";
        BAD_FLAGS: Syntax = "Invalid flags supplied to RegExp constructor '%'";
        BAD_NORMAL_FORM: Range = "The normalization form should be one of NFC, NFD, NFKC, NFKD.";
        BAD_PATTERN: Syntax = "Invalid regular expression: /%/%: %";
        FLAGS_BESIDE_REGEXP: Type = "Cannot supply flags when constructing one RegExp from another";
        MALFORMED_URI: Uri = "URI malformed";
        MATCH_TOO_LARGE: Range = "Regular expression needs too much memory to match";
        NOT_A_STRING: Type = "Input argument must be a string";
        NOT_GLOBAL: Type = "String.prototype.% called with a non-global RegExp argument";
        REGEXP_AS_SEARCH: Type = "First argument to String.prototype.% must not be a regular expression";
        STRING_METHOD_ON_NULLISH: Type = "String.prototype.% called on null or undefined";
    }
}

/// The library slots of this module.
#[derive(Clone, Copy)]
enum TextSlot {
    RegExpState = 24,
    Patterns,
    StringIteratorShape,
}
