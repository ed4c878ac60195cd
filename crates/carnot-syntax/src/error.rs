//! Why a source was refused.

use std::fmt;

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An early error, worded as V8 words it.
    Syntax(String),
    /// The source nests deeper than the native stack allows.
    TooDeep,
    /// The source does not fit 32-bit offsets.
    TooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match &self.kind {
            ErrorKind::Syntax(message) => message,
            ErrorKind::TooDeep => "Maximum call stack size exceeded",
            ErrorKind::TooLong => "Source text is longer than 2 GB",
        })
    }
}

impl std::error::Error for Error {}
