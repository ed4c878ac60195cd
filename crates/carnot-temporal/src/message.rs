//! Error messages, and the library's errors as exceptions.

use carnot_vm::{JsResult, Throw, Vm};
use temporal_rs::error::ErrorKind;
use temporal_rs::{TemporalError, TemporalResult};

carnot_vm::messages! {
    BAD_OPTION: Range = "% is not a valid value for %";
    CALENDARS_DIFFER: Range = "Cannot find the difference between dates in the calendars % and %";
    LIBRARY_RANGE: Range = "Temporal error: %";
    LIBRARY_TYPE: Type = "Temporal error: %";
    MISSING_ARGUMENT: Type = "An argument must give the %";
    MISSING_OPTION: Range = "The option % is required";
    MISSING_TIME_ZONE: Type = "The property timeZone is required";
    NOT_CONVERTIBLE: Type = "Cannot convert % to a %";
    NOT_FINITE: Range = "% must be a finite number";
    NOT_INTEGRAL: Range = "% must be an integer";
    NOT_PARTIAL: Type = "with() takes a plain object that has no calendar and no timeZone";
    NOT_POSITIVE: Range = "% must be at least 1";
    NOT_STRING: Type = "% must be a string";
    NO_FIELDS: Type = "The object has none of the properties of a %";
    NO_PRIMITIVE: Type = "A % has no primitive value: use compare(), equals() or toString()";
    TOO_MANY_MONTHS: Range = "Cannot count the months of the % calendar over more than % years";
    UNKNOWN_CALENDAR: Range = "Unknown calendar: %";
}

pub trait OrThrow<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &mut Vm) -> JsResult<T> {
        self.map_err(|error| raise(vm, error))
    }
}

#[cold]
fn raise(vm: &mut Vm, error: TemporalError) -> Throw {
    // The specification throws only these two kinds; a malformed string is a RangeError.
    let message = if error.kind() == ErrorKind::Type { LIBRARY_TYPE } else { LIBRARY_RANGE };
    vm.raise(message, Some(error.into_message()).filter(|text| !text.is_empty()).unwrap_or("Invalid value."))
}
