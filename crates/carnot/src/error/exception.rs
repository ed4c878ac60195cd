//! An exception as data.

use std::fmt;

use carnot_builtins::Place;

use crate::{Error, InspectOptions, Location, Value};

/// What a script threw, or what a host function is to throw.
///
/// ```
/// let engine = carnot::Engine::new();
/// let error = engine.eval::<()>("function check() { throw new RangeError('too big', { cause: 7 }) } check()").unwrap_err();
/// let exception = error.as_exception().unwrap();
/// assert_eq!((exception.name(), exception.message()), ("RangeError", "too big"));
/// assert_eq!(exception.cause().unwrap().to_string(), "7");
/// assert_eq!(exception.frames()[0].function(), Some("check"));
///
/// engine.set_global("open", || Err::<(), _>(carnot::Exception::new("TypeError", "no path").with("code", "EINVAL")))?;
/// assert!(engine.eval::<bool>("try { open() } catch (error) { error instanceof TypeError && error.code == 'EINVAL' }")?);
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Exception {
    pub(super) name: String,
    pub(super) message: String,
    pub(super) cause: Option<Error>,
    pub(super) frames: Vec<Frame>,
    pub(super) place: Option<Place>,
    pub(super) value: Option<Value>,
    pub(super) properties: Vec<(&'static str, Detail)>,
}

#[derive(Clone, Debug)]
pub enum Detail {
    Text(String),
    Number(f64),
}

impl From<&str> for Detail {
    fn from(text: &str) -> Self {
        Detail::Text(text.to_owned())
    }
}

impl From<i32> for Detail {
    fn from(number: i32) -> Self {
        Detail::Number(number.into())
    }
}

/// A function that was running when an error was made.
#[derive(Clone)]
pub struct Frame {
    pub(super) function: Option<String>,
    pub(super) place: Option<Place>,
}

impl Frame {
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }

    /// `None` in a built-in.
    pub fn location(&self) -> Option<Location> {
        self.place.as_ref().map(Place::location)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({:?})", self.function().unwrap_or("<anonymous>"), self.place)
    }
}

impl Exception {
    /// An error for a host function to throw. The name of a standard class, such as `TypeError`, makes an instance
    /// of that class; any other makes an `Error` with this name.
    pub fn new(name: impl Into<String>, message: impl Into<String>) -> Self {
        Exception { name: name.into(), message: message.into(), ..Self::default() }
    }

    /// A `SyntaxError` at a byte of a source, for a host that translates other languages.
    pub fn syntax(message: impl Into<String>, source: &crate::Source, position: usize) -> Self {
        let place = Place { source: source.0.clone(), position: position.min(source.0.text.len()) as u32 };
        Exception { place: Some(place), ..Self::new("SyntaxError", message) }
    }

    /// Gives a new error one more property: a `&str` or an `i32`.
    #[must_use]
    pub fn with(mut self, property: &'static str, value: impl Into<Detail>) -> Self {
        self.properties.push((property, value.into()));
        self
    }

    pub(super) fn of_value(value: Value) -> Self {
        Exception { value: Some(value), ..Self::default() }
    }

    /// Empty if a primitive was thrown.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn cause(&self) -> Option<&Error> {
        self.cause.as_ref()
    }

    /// Innermost first, and at most `Error.stackTraceLimit`.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Where it was thrown, or the text of a syntax error.
    pub fn location(&self) -> Option<Location> {
        self.place.as_ref().map(Place::location)
    }

    /// `None` for one from [`Exception::new`].
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    pub(super) fn report(&self) -> String {
        let place = self.place.as_ref().map_or(String::new(), |place| place.excerpt() + "\n");
        let shown = self.value.as_ref().and_then(|value| value.inspect(InspectOptions::default(), None).ok());
        let is_primitive = self.value.as_ref().is_some_and(|value| value.as_object().is_none());
        let mut text = shown.unwrap_or_else(|| self.to_string());
        // An error without frames is shown in brackets, but a report starts with the name.
        if !self.name.is_empty() && text.starts_with(&format!("[{self}]")) {
            text.replace_range(..self.to_string().len() + 2, &self.to_string());
        }
        format!("{place}{}{text}", if is_primitive { "Uncaught " } else { "" })
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let separator = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", self.name, self.message)
    }
}

impl std::error::Error for Exception {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_ref().map(|cause| cause as _)
    }
}
