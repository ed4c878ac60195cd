//! Options objects. Each operation reads its options in alphabetical order, and checks how they combine afterwards.

use std::str::FromStr;

use temporal_rs::options::*;
use temporal_rs::parsers::Precision;

use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum Options {
    Absent,
    Object(Object),
    /// A string that stands for an object with this one property.
    Shorthand(&'static str, Value),
}

/// How to resolve fields that name no time, or more than one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Resolution {
    pub disambiguation: Option<Disambiguation>,
    pub offset: Option<OffsetDisambiguation>,
    pub overflow: Overflow,
}

impl Options {
    /// <https://tc39.es/proposal-temporal/#sec-getoptionsobject>
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Ok(convert::optional(vm, value, toolkit::require_object)?.map_or(Self::Absent, Self::Object))
    }

    /// An argument that must be there, and that gives the option `key` if it is a string.
    pub fn with_shorthand(vm: &mut Vm, value: Value, key: &'static str) -> JsResult<Self> {
        if value.is_undefined() {
            return Err(vm.raise(message::MISSING_ARGUMENT, key));
        }
        if value.is_string() { Ok(Self::Shorthand(key, value)) } else { Self::new(vm, value) }
    }

    pub fn get(self, vm: &mut Vm, key: &'static str) -> JsResult<Value> {
        match self {
            Self::Object(object) => object.get(vm, key),
            Self::Shorthand(only, value) if only == key => Ok(value),
            Self::Shorthand(..) | Self::Absent => Ok(Value::UNDEFINED),
        }
    }

    /// An option whose value is one of the strings that `T` parses.
    pub fn choice<T: FromStr>(self, vm: &mut Vm, key: &'static str) -> JsResult<Option<T>> {
        let value = self.get(vm, key)?;
        convert::optional(vm, value, |vm, value| {
            let text = value.to_string(vm)?;
            text.to_rust_string(vm).parse().map_err(|_| vm.raise(message::BAD_OPTION, (Quoted(text.into()), key)))
        })
    }

    pub fn choice_or_default<T: FromStr + Default>(self, vm: &mut Vm, key: &'static str) -> JsResult<T> {
        Ok(self.choice(vm, key)?.unwrap_or_default())
    }

    pub fn required<T: FromStr>(self, vm: &mut Vm, key: &'static str) -> JsResult<T> {
        self.choice(vm, key)?.ok_or_else(|| vm.raise(message::MISSING_OPTION, key))
    }

    /// A unit other than `auto`, which the library would take for a fault of its own. Only for the last option read.
    pub fn definite_unit(self, vm: &mut Vm, key: &'static str) -> JsResult<Option<Unit>> {
        match self.choice(vm, key)? {
            Some(Unit::Auto) => Err(vm.raise(message::BAD_OPTION, ("auto", key))),
            unit => Ok(unit),
        }
    }

    pub fn overflow(self, vm: &mut Vm) -> JsResult<Overflow> {
        self.choice_or_default(vm, "overflow")
    }

    pub fn calendar_name(self, vm: &mut Vm) -> JsResult<DisplayCalendar> {
        self.choice_or_default(vm, "calendarName")
    }

    pub fn resolution(self, vm: &mut Vm, is_zoned: bool) -> JsResult<Resolution> {
        let zoned = if is_zoned { self } else { Self::Absent };
        Ok(Resolution {
            disambiguation: zoned.choice(vm, "disambiguation")?,
            offset: zoned.choice(vm, "offset")?,
            overflow: self.overflow(vm)?,
        })
    }

    /// Everything about rounding but the largest unit.
    pub fn rounding(self, vm: &mut Vm) -> JsResult<RoundingOptions> {
        let mut rounding = RoundingOptions::default();
        rounding.largest_unit = None;
        let increment = self.get(vm, "roundingIncrement")?;
        rounding.increment = convert::optional(vm, increment, |vm, value| {
            RoundingIncrement::try_from(value.to_number(vm)?).or_throw(vm)
        })?;
        rounding.rounding_mode = self.choice(vm, "roundingMode")?;
        rounding.smallest_unit = self.definite_unit(vm, "smallestUnit")?;
        Ok(rounding)
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-getdifferencesettings>
    pub fn difference(self, vm: &mut Vm) -> JsResult<DifferenceSettings> {
        let mut settings = DifferenceSettings::default();
        settings.largest_unit = self.choice(vm, "largestUnit")?;
        let rounding = self.rounding(vm)?;
        settings.increment = rounding.increment;
        settings.rounding_mode = rounding.rounding_mode;
        settings.smallest_unit = rounding.smallest_unit;
        Ok(settings)
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalfractionalseconddigitsoption>
    pub fn precision(self, vm: &mut Vm) -> JsResult<Precision> {
        const KEY: &str = "fractionalSecondDigits";
        let value = self.get(vm, KEY)?;
        match value.as_number() {
            Some(digits) if (0.0..10.0).contains(&digits) => Ok(Precision::Digit(digits as u8)),
            None if value.is_undefined() || value.to_string(vm)?.to_rust_string(vm) == "auto" => Ok(Precision::Auto),
            _ => Err(vm.raise(message::BAD_OPTION, (Quoted(value), KEY))),
        }
    }

    /// How `toString` rounds seconds, given a precision that was read before.
    pub fn seconds_with(self, vm: &mut Vm, precision: Precision) -> JsResult<ToStringRoundingOptions> {
        let rounding_mode = self.choice(vm, "roundingMode")?;
        Ok(ToStringRoundingOptions { precision, rounding_mode, smallest_unit: self.choice(vm, "smallestUnit")? })
    }

    pub fn seconds(self, vm: &mut Vm) -> JsResult<ToStringRoundingOptions> {
        let precision = self.precision(vm)?;
        self.seconds_with(vm, precision)
    }
}
