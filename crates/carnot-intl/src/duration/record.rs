//! The ten fields of a duration, read from an argument.

use carnot_vm::Quoted;

use crate::prelude::*;

/// Each field's name, and the nanoseconds in its unit where that is fixed.
pub const FIELDS: [(&str, i128); 10] = [
    ("years", 0),
    ("months", 0),
    ("weeks", 0),
    ("days", 86_400 * SECOND),
    ("hours", 3_600 * SECOND),
    ("minutes", 60 * SECOND),
    ("seconds", SECOND),
    ("milliseconds", 1_000_000),
    ("microseconds", 1_000),
    ("nanoseconds", 1),
];

pub const HOURS: usize = 4;
pub const MINUTES: usize = 5;
pub const SECONDS: usize = 6;

const SECOND: i128 = 1_000_000_000;

/// In the order of [`FIELDS`]. No two have opposite signs.
pub struct Duration(pub [i128; 10]);

impl Duration {
    /// <https://tc39.es/ecma402/#sec-todurationrecord>
    pub fn read(vm: &mut Vm, value: Value) -> JsResult<Self> {
        #[cfg(feature = "temporal")]
        if let Some(duration) = Self::from_temporal(vm, value) {
            return Ok(duration);
        }
        let Some(object) = value.as_object() else {
            let error = if value.is_string() { message::BAD_DURATION } else { message::NOT_A_DURATION };
            return Err(vm.raise(error, Quoted(value)));
        };
        let mut alphabetical: [usize; 10] = std::array::from_fn(|index| index);
        alphabetical.sort_by_key(|&index| FIELDS[index].0);
        let mut fields = [None; 10];
        for index in alphabetical {
            let Some(field) = object.get(vm, FIELDS[index].0)?.defined() else { continue };
            let number = field.to_number(vm)?;
            if number.fract() != 0.0 {
                return Err(vm.raise(message::BAD_ARGUMENT, (FIELDS[index].0, number)));
            }
            fields[index] = Some(number as i128);
        }
        if fields.iter().all(Option::is_none) {
            return Err(vm.raise(message::NOT_A_DURATION, Quoted(value)));
        }
        Duration(fields.map(Option::unwrap_or_default)).validated(vm)
    }

    /// From a `Temporal.Duration`, or a valid string in its syntax.
    #[cfg(feature = "temporal")]
    fn from_temporal(vm: &mut Vm, value: Value) -> Option<Self> {
        let duration = match carnot_temporal::inner(value) {
            Some(carnot_temporal::TemporalValue::Duration(duration)) => duration,
            _ => value.as_string()?.to_rust_string(vm).parse().ok()?,
        };
        let date = [duration.years(), duration.months(), duration.weeks(), duration.days()];
        let time = [duration.hours(), duration.minutes(), duration.seconds(), duration.milliseconds()];
        let fields =
            date.into_iter().chain(time).map(i128::from).chain([duration.microseconds(), duration.nanoseconds()]);
        fields.collect::<Vec<_>>().try_into().ok().map(Duration)
    }

    /// <https://tc39.es/ecma402/#sec-isvalidduration>
    fn validated(self, vm: &mut Vm) -> JsResult<Self> {
        if self.is_negative() && self.0.iter().any(|&field| field > 0) {
            return Err(vm.raise(message::BAD_DURATION, "its fields have different signs"));
        }
        let fits_calendar = self.0[..3].iter().all(|field| field.unsigned_abs() < 1 << 32);
        if !fits_calendar || self.nanoseconds_from(0).unsigned_abs() >= (SECOND as u128) << 53 {
            return Err(vm.raise(message::BAD_DURATION, "it is too long"));
        }
        Ok(self)
    }

    pub fn is_negative(&self) -> bool {
        self.0.iter().any(|&field| field < 0)
    }

    /// The sum of a field and the smaller ones.
    pub fn nanoseconds_from(&self, first: usize) -> i128 {
        let terms = self.0.iter().zip(FIELDS).skip(first).map(|(field, (_, length))| field.saturating_mul(length));
        terms.fold(0, i128::saturating_add)
    }
}
