//! `serde` straight to and from values, in the forms that `serde_json` uses.

mod deserialize;
mod serialize;

use std::fmt::Display;

use carnot_vm::{IntoKey, PropertyKey, Vm};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::into_js_by_raw;
use crate::entry::{Context, Raw};
use crate::{Error, FromJs, IntoJs, Result, Value};

/// Converts through `Serialize` or `Deserialize`, with no text in between. `None` and `()` are `null`, bytes are a
/// `Uint8Array`, and an integer past 2<sup>53</sup> is a BigInt. From JavaScript, a property that is `undefined`
/// counts as missing, and a `Map` or a `Set` is accepted too.
///
/// ```
/// use carnot::{Engine, Function, Serde};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Point {
///     x: i32,
///     y: i32,
/// }
///
/// let engine = Engine::new();
/// let flip: Function = engine.eval("({ x, y }) => ({ x: y, y: x })")?;
/// let Serde(Point { x, y }) = flip.call((Serde(&Point { x: 1, y: 2 }),))?;
/// assert_eq!((x, y), (2, 1));
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoJs for Serde<T> {
    into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        Ok(self.0.serialize(&mut Converter::new(context))?)
    }
}

impl<T: DeserializeOwned> FromJs for Serde<T> {
    fn from_js(value: Value) -> Result<Self> {
        value.with_raw(
            |context, value| Self::from_raw(value, context).map(Ok),
            |value| Ok(Serde(deserialize::constant(value)?)),
        )?
    }

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        Ok(Serde(T::deserialize(deserialize::Deserializer { converter: &mut Converter::new(context), value })?))
    }
}

const REMEMBERED_KEYS: usize = 64;

/// It lies on the stack, where the collector sees its keys.
struct Converter<'a, 'b> {
    context: &'a mut Context<'b>,
    /// The keys of the names of fields, by the address of the name.
    keys: [Option<(&'static str, PropertyKey)>; REMEMBERED_KEYS],
}

impl<'a, 'b> Converter<'a, 'b> {
    fn new(context: &'a mut Context<'b>) -> Self {
        Converter { context, keys: [None; REMEMBERED_KEYS] }
    }

    #[inline]
    fn key(&mut self, name: &'static str) -> PropertyKey {
        let slot = &mut self.keys[name.as_ptr().addr() % REMEMBERED_KEYS];
        match *slot {
            Some((known, key)) if std::ptr::eq(known, name) => key,
            _ => slot.insert((name, IntoKey::into_key(name, self.context.vm()))).1,
        }
    }

    #[inline]
    fn run<T>(&mut self, action: impl FnOnce(&mut Vm) -> carnot_vm::JsResult<T>) -> Result<T, Failure> {
        Ok(self.context.run(action)?)
    }
}

/// An error in a box, so that results stay small.
#[derive(Debug)]
struct Failure(Box<Error>);

impl Failure {
    /// Adds a step to the path that the message starts with.
    #[cold]
    fn within(mut self, step: impl Display) -> Self {
        if let Error::Conversion(message) = &mut *self.0 {
            *message = format!("{step}{}{message}", if message.starts_with(['.', '[']) { "" } else { ": " });
        }
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure(Box::new(error))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        *failure.0
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Error::Conversion(message.to_string()).into()
    }
}

impl serde::de::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Error::Conversion(message.to_string()).into()
    }
}
