//! Why code could not be installed.

use std::{fmt, io};

/// A failure to install code. The caller can always go on by interpreting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The system refused to map executable memory.
    Map(io::ErrorKind),
    /// The region reserved for code is full.
    OutOfMemory,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map(kind) => write!(formatter, "cannot map executable memory: {kind}"),
            Self::OutOfMemory => formatter.write_str("out of executable memory"),
        }
    }
}

impl std::error::Error for Error {}
