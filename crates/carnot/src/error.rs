//! Why a script did not run to its end.

use std::{fmt, io};

#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A syntax error, uncaught exception or unhandled rejection, as a report with its source line and stack.
    Exception(String),
    /// A module's top-level `await` waits for something that can no longer happen.
    UnsettledAwait,
    OutOfMemory,
    Terminated,
    /// The system refused something that the engine needs.
    System(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Exception(report) => formatter.write_str(report),
            Error::UnsettledAwait => formatter.write_str("Error: a top-level await never settled"),
            Error::OutOfMemory => formatter.write_str("Error: out of memory: the heap has reached its limit"),
            Error::Terminated => formatter.write_str("Error: the script was stopped"),
            Error::System(error) => write!(formatter, "Error: {error}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::System(error)
    }
}
