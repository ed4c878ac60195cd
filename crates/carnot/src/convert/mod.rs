//! Converting between Rust and JavaScript values.
//!
//! Each trait has a method on handles, which users write, and a hidden one on raw values, which the conversions
//! here write so that they need no handle.

mod collections;
mod primitives;

use carnot_vm::{List, PropertyKey};
pub use collections::Bytes;
pub use primitives::{Coerced, Latin1, Utf16};

use crate::entry::{Context, Raw};
use crate::{Error, Realm, Rest, Result, Value};

/// | Rust | JavaScript |
/// | --- | --- |
/// | `()`, `None` | `undefined` |
/// | `bool`, numbers, `&str`, `String`, `char` | the primitive; an integer past 2<sup>53</sup> is a BigInt |
/// | `Vec`, slices, arrays, tuples | an array |
/// | `HashMap`, `BTreeMap` | an object |
/// | [`Bytes`] | a `Uint8Array`, without a copy |
/// | `Result` | the value, or an exception |
/// | [`Serde`](crate::Serde) | whatever `Serialize` describes |
///
/// ```
/// struct Celsius(f64);
///
/// impl carnot::IntoJs for Celsius {
///     fn into_js(self, realm: &carnot::Realm) -> carnot::Result<carnot::Value> {
///         realm.value(format!("{}°C", self.0))
///     }
/// }
///
/// let engine = carnot::Engine::new();
/// engine.set_global("warmth", Celsius(21.5))?;
/// assert_eq!(engine.eval::<String>("warmth")?, "21.5°C");
/// # Ok::<(), carnot::Error>(())
/// ```
pub trait IntoJs: Sized {
    fn into_js(self, realm: &Realm) -> Result<Value>;

    #[doc(hidden)]
    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        self.into_js(&context.realm())?.into_raw(context)
    }

    #[doc(hidden)]
    fn into_key(self, context: &mut Context) -> Result<PropertyKey> {
        let value = self.into_raw(context)?;
        context.run(|vm| value.to_property_key(vm))
    }
}

/// The reverse of [`IntoJs`]. Nothing is coerced: a `String` needs a string, and an integer a whole number in
/// its range. [`Coerced`] converts as JavaScript does. `()` accepts anything, and `Option` also `null`.
///
/// ```
/// let engine = carnot::Engine::new();
/// let (name, scores): (String, Vec<Option<u8>>) = engine.eval("['Ada', [1, null]]")?;
/// assert_eq!((name.as_str(), scores), ("Ada", vec![Some(1), None]));
/// assert_eq!(engine.eval::<u8>("1.5").unwrap_err().to_string(), "expected a whole number that fits u8, found 1.5");
/// # Ok::<(), carnot::Error>(())
/// ```
pub trait FromJs: Sized {
    fn from_js(value: Value) -> Result<Self>;

    #[doc(hidden)]
    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        Self::from_js(Value::from_raw(value, context)?)
    }
}

/// The `into_js` of a type that has its own `into_raw`.
macro_rules! into_js_by_raw {
    () => {
        fn into_js(self, realm: &$crate::Realm) -> $crate::Result<$crate::Value> {
            realm.enter(|context| <$crate::Value as $crate::FromJs>::from_raw(self.into_raw(context)?, context))
        }
    };
}

/// The `from_js` of a type that has its own `from_raw`, and that no value without a handle converts to.
macro_rules! from_js_by_raw {
    ($expected:expr) => {
        fn from_js(value: $crate::Value) -> $crate::Result<Self> {
            let handle = value.handle().ok_or_else(|| $crate::convert::mismatch($expected, &value))?;
            handle.enter(|context, value| Self::from_raw(value, context))
        }
    };
}

/// Calls a macro with a name and a type for each item of every length of tuple.
macro_rules! for_each_arity {
    ($apply:ident) => {
        $apply! {
            () (a A) (a A b B) (a A b B c C) (a A b B c C d D) (a A b B c C d D e E) (a A b B c C d D e E g G)
            (a A b B c C d D e E g G h H) (a A b B c C d D e E g G h H i I)
        }
    };
}

pub(crate) use {for_each_arity, from_js_by_raw, into_js_by_raw};

#[cold]
pub(crate) fn mismatch(expected: &str, found: &Value) -> Error {
    let found = match found {
        Value::Number(number) => number.to_string(),
        Value::Undefined | Value::Null => found.type_name().to_owned(),
        Value::Object(_) => "an object".to_owned(),
        other => format!("a {}", other.type_name()),
    };
    Error::Conversion(format!("expected {expected}, found {found}"))
}

impl Context<'_> {
    #[cold]
    pub(crate) fn mismatch(&mut self, expected: &str, found: Raw) -> Error {
        Value::from_raw(found, self).map_or_else(|error| error, |found| mismatch(expected, &found))
    }
}

/// The arguments of a call: a tuple of up to eight values, such as `()` or `(1,)`, or a [`Rest`].
pub trait Arguments {
    #[doc(hidden)]
    fn pass<T>(self, context: &mut Context, call: impl FnOnce(&mut Context, &[Raw]) -> Result<T>) -> Result<T>;
}

impl<V: IntoJs> Arguments for Rest<V> {
    fn pass<T>(self, context: &mut Context, call: impl FnOnce(&mut Context, &[Raw]) -> Result<T>) -> Result<T> {
        let list = List::new(context.vm());
        for argument in self.0 {
            let value = argument.into_raw(context)?;
            list.push(context.vm(), value);
        }
        call(context, list.as_slice())
    }
}

macro_rules! arguments {
    ($(($($name:ident $kind:ident)*))*) => {$(
        impl<$($kind: IntoJs),*> Arguments for ($($kind,)*) {
            #[inline]
            fn pass<T>(self, context: &mut Context, call: impl FnOnce(&mut Context, &[Raw]) -> Result<T>) -> Result<T> {
                let ($($name,)*) = self;
                let values = [$($name.into_raw(context)?),*];
                call(context, &values)
            }
        }
    )*};
}

for_each_arity!(arguments);
