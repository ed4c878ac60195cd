//! Conversions of booleans, numbers and text, and of `Option` and `Result`.

use std::borrow::Cow;

use carnot_vm::{BigInt, IntoKey, PropertyKey, Units};

use super::{from_js_by_raw, into_js_by_raw, mismatch};
use crate::entry::{Context, Raw};
use crate::{Error, FromJs, IntoJs, Result, Value};

/// Past this, a number cannot tell neighbouring integers apart.
const LARGEST_SAFE_INTEGER: i128 = (1 << 53) - 1;

/// A `bool`, `f64` or `String`, converted as `Boolean(value)`, `Number(value)` and a template would.
#[derive(Clone, Debug, PartialEq)]
pub struct Coerced<T>(pub T);

/// A string as its code units, lone surrogates included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Utf16(pub Vec<u16>);

/// A string with one byte for each code unit. From JavaScript, the high bytes are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Latin1(pub Vec<u8>);

macro_rules! into_js {
    ($($kind:ty: |$this:pat_param, $context:pat_param| $raw:expr;)*) => {$(
        impl IntoJs for $kind {
            into_js_by_raw!();

            #[inline]
            fn into_raw(self, $context: &mut Context) -> Result<Raw> {
                let $this = self;
                $raw
            }
        }
    )*};
}

into_js! {
    (): |(), _| Ok(Raw::UNDEFINED);
    bool: |truth, _| Ok(truth.into());
    f64: |number, _| Ok(number.into());
    f32: |number, _| Ok(f64::from(number).into());
    char: |character, context| character.encode_utf8(&mut [0; 4]).into_raw(context);
    String: |text, context| text.as_str().into_raw(context);
    &String: |text, context| text.as_str().into_raw(context);
    Cow<'_, str>: |text, context| (*text).into_raw(context);
    Utf16: |Utf16(units), context| string_of(context, Units::Utf16(&units));
    Latin1: |Latin1(units), context| string_of(context, Units::Latin1(&units));
}

#[inline]
fn string_of(context: &mut Context, units: Units) -> Result<Raw> {
    context.run(|vm| vm.check_string_length(units.len()).map(|()| vm.string_from(units).into()))
}

impl IntoJs for &str {
    into_js_by_raw!();

    #[inline]
    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        Units::with_str(self, |units| string_of(context, units))
    }

    fn into_key(self, context: &mut Context) -> Result<PropertyKey> {
        context.run(|vm| vm.check_string_length(self.len()).map(|()| IntoKey::into_key(self, vm)))
    }
}

impl FromJs for () {
    fn from_js(_: Value) -> Result<()> {
        Ok(())
    }

    fn from_raw(_: Raw, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

impl FromJs for bool {
    fn from_js(value: Value) -> Result<bool> {
        if let Value::Boolean(truth) = value { Ok(truth) } else { Err(mismatch("a boolean", &value)) }
    }
}

impl FromJs for f64 {
    fn from_js(value: Value) -> Result<f64> {
        if let Value::Number(number) = value { Ok(number) } else { Err(mismatch("a number", &value)) }
    }

    #[inline]
    fn from_raw(value: Raw, context: &mut Context) -> Result<f64> {
        value.as_number().ok_or_else(|| context.mismatch("a number", value))
    }
}

impl FromJs for f32 {
    fn from_js(value: Value) -> Result<f32> {
        f64::from_js(value).map(|number| number as f32)
    }
}

/// The integer that a number or a BigInt is.
fn integer_of(value: &Value) -> Option<i128> {
    match value {
        Value::Number(number) => (number.fract() == 0.0).then_some(*number as i128),
        Value::BigInt(bigint) => bigint.to_i128(),
        _ => None,
    }
}

macro_rules! integers {
    ($($kind:ty)*) => {$(
        into_js! {
            $kind: |integer, context| Ok(match integer as i128 {
                safe if safe.unsigned_abs() <= LARGEST_SAFE_INTEGER as u128 => (safe as i64).into(),
                large => BigInt::from_i128(context.vm(), large).into(),
            });
        }

        impl FromJs for $kind {
            fn from_js(value: Value) -> Result<Self> {
                let integer = integer_of(&value).and_then(|integer| integer.try_into().ok());
                integer.ok_or_else(|| mismatch(concat!("a whole number that fits ", stringify!($kind)), &value))
            }

            #[inline]
            fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
                let small = value.as_int().and_then(|small| i128::from(small).try_into().ok());
                small.map_or_else(|| Self::from_js(Value::from_raw(value, context)?), Ok)
            }
        }
    )*};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 isize usize);

macro_rules! texts {
    ($($kind:ty: |$string:ident, $vm:ident| $text:expr;)*) => {$(
        impl FromJs for $kind {
            from_js_by_raw!("a string");

            #[inline]
            fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
                let $string = value.as_string().ok_or_else(|| context.mismatch("a string", value))?;
                context.charge_copy($string.len())?;
                let $vm = context.vm();
                Ok($text)
            }
        }
    )*};
}

texts! {
    String: |string, vm| string.to_rust_string(vm);
    Utf16: |string, vm| Utf16(string.units(vm).iter().collect());
    Latin1: |string, vm| Latin1(carnot_vm::with_units!(string.units(vm), |units| units.iter().map(|&unit| u32::from(unit) as u8).collect()));
}

impl FromJs for Coerced<bool> {
    fn from_js(value: Value) -> Result<Self> {
        value.with_raw(|_, value| Ok(Coerced(value.to_boolean())), |value| Coerced(value.to_boolean()))
    }
}

impl FromJs for Coerced<f64> {
    fn from_js(value: Value) -> Result<Self> {
        let of_constant = |value: Raw| {
            value.as_number().unwrap_or(if value.is_undefined() {
                f64::NAN
            } else {
                u8::from(value.to_boolean()).into()
            })
        };
        value.with_raw(|context, value| context.run(|vm| value.to_number(vm)), of_constant).map(Coerced)
    }
}

impl FromJs for Coerced<String> {
    fn from_js(value: Value) -> Result<Self> {
        value.with_raw(
            |context, value| Self::from_raw(value, context),
            |value| Coerced(crate::handles::constant_text(value)),
        )
    }

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        let string = context.run(|vm| value.to_string(vm))?;
        String::from_raw(string.into(), context).map(Coerced)
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        self.map_or(Ok(Raw::UNDEFINED), |value| value.into_raw(context))
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: Value) -> Result<Self> {
        (!matches!(value, Value::Undefined | Value::Null)).then(|| T::from_js(value)).transpose()
    }

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        (!value.is_nullish()).then(|| T::from_raw(value, context)).transpose()
    }
}

impl<T: IntoJs, E: Into<Box<dyn std::error::Error + Send + Sync>>> IntoJs for Result<T, E> {
    into_js_by_raw!();

    #[inline]
    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        self.map_err(Error::host)?.into_raw(context)
    }
}
