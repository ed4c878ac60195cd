//! Strings in the form in which the heap stores them.

use std::fmt::{self, Write};

/// A string as the heap stores it: Latin-1 whenever its characters allow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Latin1(Box<[u8]>),
    Utf16(Box<[u16]>),
}

impl Text {
    /// The value of a string literal or template part, given the text between its delimiters.
    pub(crate) fn cooked(text: &[u8]) -> Self {
        let is_plain = text.iter().all(|&byte| byte.is_ascii() && byte != b'\\' && byte != b'\r');
        if is_plain { Self::Latin1(text.into()) } else { carnot_syntax::literal::cooked_value(text).into() }
    }

    pub(crate) fn raw(text: &[u8]) -> Self {
        carnot_syntax::literal::raw_value(text).into()
    }

    pub(crate) fn with_prefix(&self, prefix: &str) -> Self {
        prefix.encode_utf16().chain(self.to_utf16()).collect::<Vec<_>>().into()
    }

    /// True of every array index, and of some other strings of digits.
    pub(crate) fn may_be_index(&self) -> bool {
        matches!(self, Self::Latin1(bytes) if !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit))
    }

    pub fn to_utf16(&self) -> Vec<u16> {
        match self {
            Self::Latin1(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            Self::Utf16(units) => units.to_vec(),
        }
    }
}

impl From<Vec<u16>> for Text {
    fn from(units: Vec<u16>) -> Self {
        let narrow: Result<_, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        narrow.map_or_else(|_| Self::Utf16(units.into()), Self::Latin1)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_ascii() { Self::Latin1(text.as_bytes().into()) } else { Vec::from_iter(text.encode_utf16()).into() }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Latin1(bytes) => bytes.iter().try_for_each(|&byte| formatter.write_char(byte.into())),
            Self::Utf16(units) => formatter.write_str(&String::from_utf16_lossy(units)),
        }
    }
}
