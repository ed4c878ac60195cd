//! `Temporal`, as a layer over `temporal_rs`.
//!
//! The library does the arithmetic, parsing and printing. This crate turns arguments into its types, in the
//! order that scripts can observe, and gives it the time zone database and the clock that `Date` uses.

#![forbid(unsafe_code)]

mod calendars;
mod classes;
mod convert;
mod fields;
mod message;
mod methods;
mod now;
mod object;
mod options;
mod output;
mod zones;

pub use object::{TemporalValue, inner};
pub use temporal_rs;
pub use zones::{Zones, host_zone};

use prelude::*;

mod prelude {
    pub(crate) use carnot_builtins::toolkit;
    pub(crate) use carnot_vm::rows::*;
    pub(crate) use carnot_vm::{
        Args, Blueprint, Builtin, Hint, Intrinsic, JsResult, Native, Object, Quoted, Value, Vm,
    };
    pub(crate) use temporal_rs::options::Overflow;
    pub(crate) use temporal_rs::{
        Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth,
        TemporalResult, TimeZone, ZonedDateTime,
    };

    pub(crate) use crate::message::OrThrow;
    pub(crate) use crate::object::{Class, TemporalValue, inner, receiver};
    pub(crate) use crate::options::{Options, Resolution};
    pub(crate) use crate::output::Output;
    pub(crate) use crate::zones::Zones;
    pub(crate) use crate::{calendars, convert, message};
}

pub const EXTENSION: carnot_vm::Extension = &[
    (Intrinsic::Global, &[extra("Temporal", &NAMESPACE)]),
    (Intrinsic::DatePrototype, &[method("toTemporalInstant", 0, classes::instant::from_date)]),
];

static NAMESPACE: Blueprint = Blueprint::object(&[
    extra("Duration", &classes::duration::CONSTRUCTOR),
    extra("Instant", &classes::instant::CONSTRUCTOR),
    extra("Now", &now::NAMESPACE),
    extra("PlainDate", &classes::plain_date::CONSTRUCTOR),
    extra("PlainDateTime", &classes::plain_date_time::CONSTRUCTOR),
    extra("PlainMonthDay", &classes::plain_month_day::CONSTRUCTOR),
    extra("PlainTime", &classes::plain_time::CONSTRUCTOR),
    extra("PlainYearMonth", &classes::plain_year_month::CONSTRUCTOR),
    extra("ZonedDateTime", &classes::zoned_date_time::CONSTRUCTOR),
    to_string_tag("Temporal"),
]);
