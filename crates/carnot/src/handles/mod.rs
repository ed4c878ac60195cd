//! Values that Rust holds.

mod buffer;
mod function;
mod object;
mod promise;
mod value;

pub use buffer::Buffer;
pub(crate) use buffer::bytes_of;
pub use function::Function;
pub use object::{Array, Object};
pub use promise::{Promise, Resolver, Settling};
pub(crate) use value::constant_text;
pub use value::{BigInt, JsString, Symbol, Value};

/// Gives a kind of handle its conversions. `$wrap` makes one from a `Handle`, and `$handle` gets that back.
macro_rules! handle_type {
    ($kind:ident, $expected:expr, |$value:ident| $accepts:expr, |$inner:ident| $wrap:expr, |$this:ident| $handle:expr) => {
        impl $crate::FromJs for $kind {
            $crate::convert::from_js_by_raw!($expected);

            fn from_raw($value: $crate::entry::Raw, context: &mut $crate::entry::Context) -> $crate::Result<Self> {
                let $inner = $accepts.then(|| $crate::entry::Handle::new(context, $value));
                $inner.map(|$inner| $wrap).ok_or_else(|| context.mismatch($expected, $value))
            }
        }

        impl $crate::IntoJs for &$kind {
            $crate::convert::into_js_by_raw!();

            #[inline]
            fn into_raw(self, context: &mut $crate::entry::Context) -> $crate::Result<$crate::entry::Raw> {
                let $this = self;
                $handle.raw(context)
            }
        }

        impl $crate::IntoJs for $kind {
            $crate::convert::into_js_by_raw!();

            #[inline]
            fn into_raw(self, context: &mut $crate::entry::Context) -> $crate::Result<$crate::entry::Raw> {
                (&self).into_raw(context)
            }
        }

        impl $crate::Trace for $kind {
            fn trace(&self, tracer: &mut $crate::Tracer) {
                let $this = self;
                tracer.visit_handle(&$handle);
            }
        }
    };
}

/// As `handle_type`, for a kind of object, which also has the methods of [`Object`].
macro_rules! object_type {
    ($kind:ident, $expected:expr, |$value:ident| $accepts:expr) => {
        $crate::handles::handle_type!(
            $kind,
            $expected,
            |$value| $accepts,
            |handle| $kind($crate::Object(handle)),
            |this| this.0.0
        );

        impl std::ops::Deref for $kind {
            type Target = $crate::Object;

            fn deref(&self) -> &$crate::Object {
                &self.0
            }
        }

        impl From<$kind> for $crate::Value {
            fn from(object: $kind) -> Self {
                $crate::Value::Object(object.0)
            }
        }
    };
}

pub(crate) use {handle_type, object_type};
