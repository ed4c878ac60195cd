//! Why a use of an engine failed.

mod crossing;
mod exception;

use std::sync::Arc;
use std::{fmt, io};

use carnot_vm::Termination;
pub use exception::{Exception, Frame};

use crate::Value;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A script cannot catch a limit or a stop, and the engine works as usual afterwards.
///
/// ```
/// use std::num::ParseIntError;
///
/// let engine = carnot::Engine::new();
/// engine.set_global("parse", |text: String| text.parse::<i32>())?;
/// assert_eq!(engine.eval::<String>("try { parse('x') } catch (error) { error.message }")?, "invalid digit found in string");
///
/// let error = engine.eval::<i32>("parse('x')").unwrap_err();
/// assert!(error.downcast_ref::<ParseIntError>().is_some());
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A syntax error, or something that a script threw.
    Exception(Box<Exception>),
    /// What a host function failed with. A script sees an `Error` with its message.
    Host(Arc<dyn std::error::Error + Send + Sync>),
    /// A value of the wrong type or range. A script sees a `TypeError`.
    Conversion(String),
    TimeLimit,
    MemoryLimit,
    /// By a [`StopHandle`](crate::StopHandle).
    Stopped,
    /// A promise is pending, and nothing is running that could settle it.
    Stalled,
    /// The engine was used where it cannot be: while a buffer is borrowed, or for a wait inside a host function.
    Busy,
    /// A handle was given to another engine than its own.
    WrongEngine,
    EngineDropped,
    /// A handle was moved out of a traced field of an object that had died.
    Collected,
    /// The system refused something that the engine needs.
    System(Arc<io::Error>),
}

impl Error {
    /// Wraps any error, so that `?` can pass it on from a host function.
    pub fn host(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        match error.into().downcast::<Error>().map_err(|other| other.downcast::<Exception>()) {
            Ok(own) => *own,
            Err(Ok(exception)) => Error::Exception(exception),
            Err(Err(other)) => Error::Host(other.into()),
        }
    }

    /// Throws this very value, when a host function returns it.
    pub fn throw(value: impl Into<Value>) -> Self {
        Exception::of_value(value.into()).into()
    }

    pub(crate) fn system(error: io::Error) -> Self {
        Error::System(Arc::new(error))
    }

    pub fn as_exception(&self) -> Option<&Exception> {
        if let Error::Exception(exception) = self { Some(exception) } else { None }
    }

    /// The error of a host function, if it has this type.
    pub fn downcast_ref<T: std::error::Error + 'static>(&self) -> Option<&T> {
        if let Error::Host(error) = self { error.downcast_ref() } else { None }
    }

    /// What a terminal should show: for an exception, its line of source with a caret, and its stack.
    pub fn report(&self) -> String {
        self.as_exception().map_or_else(|| format!("Error: {self}"), Exception::report)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Error::Exception(exception) => return exception.fmt(formatter),
            Error::Host(error) => return error.fmt(formatter),
            Error::System(error) => return error.fmt(formatter),
            Error::Conversion(message) => message,
            Error::TimeLimit => "the script ran past its time limit",
            Error::MemoryLimit => "out of memory: the heap has reached its limit",
            Error::Stopped => "the script was stopped",
            Error::Stalled => "a promise is pending, and nothing is left that could settle it",
            Error::Busy => "the engine cannot be used at this point",
            Error::WrongEngine => "the value belongs to another engine",
            Error::EngineDropped => "the engine has been dropped",
            Error::Collected => "the value died with the object that held it",
        })
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::Exception(exception) => exception.source(),
            Error::Host(error) => error.source(),
            _ => None,
        }
    }
}

impl From<Exception> for Error {
    fn from(exception: Exception) -> Self {
        Error::Exception(Box::new(exception))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Host(Arc::new(error))
    }
}

impl From<Termination> for Error {
    fn from(termination: Termination) -> Self {
        match termination {
            Termination::OutOfMemory => Error::MemoryLimit,
            Termination::OutOfTime => Error::TimeLimit,
            Termination::Requested => Error::Stopped,
        }
    }
}
