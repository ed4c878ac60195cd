//! Reads the `options` argument.

use std::ops::RangeInclusive;

use crate::locale::tag;
use crate::prelude::*;

/// An option whose value is one of a few strings.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name() == name)
    }
}

macro_rules! choices {
    ($($(#[$meta:meta])* $type:ident { $($variant:ident = $name:literal),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $type { $($variant),* }

        impl Choice for $type {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    )*};
}

pub(crate) use choices;

choices! {
    Width { Long = "long", Short = "short", Narrow = "narrow" }
    Matcher { Lookup = "lookup", BestFit = "best fit" }
}

#[derive(Clone, Copy)]
pub struct Options(Option<Object>);

impl Options {
    /// <https://tc39.es/ecma402/#sec-getoptionsobject>
    pub fn strict(vm: &mut Vm, value: Value) -> JsResult<Self> {
        value.defined().map(|value| toolkit::require_object(vm, value)).transpose().map(Self)
    }

    /// <https://tc39.es/ecma402/#sec-coerceoptionstoobject>
    pub fn coerced(vm: &mut Vm, value: Value) -> JsResult<Self> {
        value.defined().map(|value| value.to_object(vm)).transpose().map(Self)
    }

    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
        self.0.map_or(Ok(None), |object| object.get(vm, name).map(Value::defined))
    }

    pub fn boolean(self, vm: &mut Vm, name: &str) -> JsResult<Option<bool>> {
        Ok(self.get(vm, name)?.map(Value::to_boolean))
    }

    /// A string that `parse` must accept.
    pub fn parsed<T>(self, vm: &mut Vm, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> JsResult<Option<T>> {
        let Some(value) = self.get(vm, name)? else { return Ok(None) };
        let text = text_of(vm, value)?;
        parse(&text).map(Some).ok_or_else(|| vm.raise(message::BAD_OPTION, (text, name)))
    }

    pub fn choice<T: Choice>(self, vm: &mut Vm, name: &str) -> JsResult<Option<T>> {
        self.parsed(vm, name, T::named)
    }

    pub fn among<T: Choice>(self, vm: &mut Vm, name: &str, allowed: &[T]) -> JsResult<Option<T>> {
        self.parsed(vm, name, |text| T::named(text).filter(|choice| allowed.contains(choice)))
    }

    /// The value of a Unicode extension keyword, in lower case.
    pub fn keyword(self, vm: &mut Vm, name: &str) -> JsResult<Option<String>> {
        self.parsed(vm, name, |text| tag::is_keyword_value(text).then(|| text.to_ascii_lowercase()))
    }

    pub fn number(self, vm: &mut Vm, name: &str, range: RangeInclusive<i16>) -> JsResult<Option<i16>> {
        let value = self.get(vm, name)?;
        number_within(vm, value, name, range)
    }

    /// Both matchers do the same here, but the option must be read and checked.
    pub fn check_matcher(self, vm: &mut Vm) -> JsResult<()> {
        self.choice::<Matcher>(vm, "localeMatcher").map(drop)
    }
}

/// <https://tc39.es/ecma402/#sec-defaultnumberoption>
pub fn number_within(
    vm: &mut Vm,
    value: Option<Value>,
    name: &str,
    range: RangeInclusive<i16>,
) -> JsResult<Option<i16>> {
    let Some(value) = value else { return Ok(None) };
    let number = value.to_number(vm)?;
    let is_within = (f64::from(*range.start())..=f64::from(*range.end())).contains(&number);
    if is_within { Ok(Some(number as i16)) } else { Err(vm.raise(message::BAD_OPTION, (number, name))) }
}

/// ToString, for names and codes, in which a lone surrogate is as wrong as its replacement.
pub fn text_of(vm: &mut Vm, value: Value) -> JsResult<String> {
    Ok(value.to_string(vm)?.to_rust_string(vm))
}

/// An argument that must not be undefined.
pub fn required(vm: &mut Vm, value: Value, name: &str) -> JsResult<Value> {
    value.defined().ok_or_else(|| vm.raise(message::MISSING, name))
}
