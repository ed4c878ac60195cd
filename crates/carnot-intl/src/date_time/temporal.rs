//! Formats the values of `Temporal`.

use std::mem::{Discriminant, discriminant};
use std::sync::OnceLock;

use carnot_temporal::{TemporalValue, Zones, inner};

use super::moment::Moment;
use super::request::Component::{self, *};
use super::request::{Request, TIME, ZoneForm};
use super::{Calendar, DateTimeFormat, Fields, Layout, Operand, formatter_for, zone_named};
use crate::prelude::*;

carnot_vm::messages! {
    CALENDAR_MISMATCH: Range = "Cannot format a value in the calendar % with a format for the calendar %";
    DIFFERENT_KINDS: Type = "The ends of a range must be of the same type";
    NOTHING_TO_SHOW: Type = "The format has none of the fields of a Temporal.%";
    ZONED: Type = "Intl.DateTimeFormat does not take a Temporal.ZonedDateTime: use its toLocaleString";
}

choices! {
    Subject {
        Date = "PlainDate", YearMonth = "PlainYearMonth", MonthDay = "PlainMonthDay", Time = "PlainTime",
        DateTime = "PlainDateTime", Instant = "Instant",
    }
}

impl Subject {
    fn components(self) -> &'static [Component] {
        match self {
            Subject::Date => &[Weekday, Era, Year, Month, Day],
            Subject::YearMonth => &[Era, Year, Month],
            Subject::MonthDay => &[Month, Day],
            Subject::Time => &TIME,
            Subject::DateTime | Subject::Instant => Component::ALL,
        }
    }

    /// <https://tc39.es/proposal-temporal/#sec-getdatetimeformat>: the part of a request that the subject can answer.
    fn narrow(self, request: Request) -> Option<Request> {
        let (mut request, components) = (request.or_defaults(Fields::Both, Fields::Both), self.components());
        for component in Component::ALL.iter().filter(|component| !components.contains(component)) {
            request.forms[*component as usize] = None;
        }
        request.fraction_digits = request.fraction_digits.filter(|_| components.contains(&Second));
        request.zone = request.zone.filter(|_| self == Subject::Instant);
        (request.has_date() || request.has_time()).then_some(request)
    }
}

/// A formatter's layout for each [`Subject`], made on first use.
pub(super) struct Layouts {
    /// Without the default fields.
    request: Request,
    made: [OnceLock<Option<Layout>>; 6],
}

impl Layouts {
    pub fn new(request: Request) -> Self {
        Layouts { request, made: Default::default() }
    }
}

/// `None` for what is not a date or time of `Temporal`.
pub(super) fn kind_of(value: Value) -> Option<Discriminant<TemporalValue>> {
    inner(value).filter(|value| !matches!(value, TemporalValue::Duration(_))).as_ref().map(discriminant)
}

pub(super) fn require_same_kind(vm: &mut Vm, start: Value, end: Value) -> JsResult<()> {
    if kind_of(start) == kind_of(end) { Ok(()) } else { Err(vm.raise(DIFFERENT_KINDS, ())) }
}

impl DateTimeFormat {
    pub(super) fn temporal_operand(&self, vm: &mut Vm, value: &TemporalValue) -> JsResult<Operand<'_>> {
        let (subject, nanoseconds) = match value {
            TemporalValue::PlainDate(date) => (Subject::Date, date.epoch_ns_for_utc()),
            TemporalValue::PlainYearMonth(month) => (Subject::YearMonth, month.epoch_ns_for_utc()),
            TemporalValue::PlainMonthDay(day) => (Subject::MonthDay, day.epoch_ns_for_utc()),
            TemporalValue::PlainTime(time) => (Subject::Time, time.epoch_ns_for_utc()),
            TemporalValue::PlainDateTime(time) => (Subject::DateTime, time.epoch_ns_for_utc()),
            TemporalValue::Instant(instant) => (Subject::Instant, *instant.epoch_nanoseconds()),
            TemporalValue::ZonedDateTime(_) | TemporalValue::Duration(_) => return Err(vm.raise(ZONED, ())),
        };
        self.check_calendar(vm, value)?;
        let make = || subject.narrow(self.temporal.request).map(|request| self.context.layout(request));
        let layout = self.temporal.made[subject as usize].get_or_init(make).as_ref();
        let layout = layout.ok_or_else(|| vm.raise(NOTHING_TO_SHOW, subject.name()))?;
        let (time, zone) = (nanoseconds.as_i128().div_euclid(1_000_000), Some(&self.zone));
        let moment = Moment::new(time as i64, &self.context.arithmetic, zone.filter(|_| subject == Subject::Instant));
        Ok(Operand { layout, moment })
    }

    /// A whole ISO date can be shown in any calendar, but a month or a day of the year cannot.
    fn check_calendar(&self, vm: &mut Vm, value: &TemporalValue) -> JsResult<()> {
        let (Some(calendar), own) = (value.calendar(), self.context.calendar.name()) else { return Ok(()) };
        let is_partial = matches!(value, TemporalValue::PlainYearMonth(_) | TemporalValue::PlainMonthDay(_));
        let name = calendar.identifier();
        let fits = name == own || name == Calendar::Iso.name() && !is_partial;
        if fits { Ok(()) } else { Err(vm.raise(CALENDAR_MISMATCH, (name, own))) }
    }
}

/// The `toLocaleString` of every class of `Temporal`, which has checked `this`.
pub fn localize(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let fields = match inner(this) {
        Some(TemporalValue::Duration(_)) => return crate::duration::localize(vm, this, args),
        Some(TemporalValue::ZonedDateTime(zoned)) => return localize_zoned(vm, zoned, args),
        Some(TemporalValue::PlainTime(_)) => Fields::Time,
        Some(TemporalValue::PlainDateTime(_) | TemporalValue::Instant(_)) => Fields::Both,
        _ => Fields::Date,
    };
    formatter_for(vm, args, fields)?.format(vm, this)?.to_js_string(vm)
}

/// <https://tc39.es/proposal-temporal/#sup-temporal.zoneddatetime.prototype.tolocalestring>
fn localize_zoned(vm: &mut Vm, zoned: carnot_temporal::temporal_rs::ZonedDateTime, args: Args) -> JsResult<Value> {
    let zone = zone_named(vm, &zoned.time_zone().identifier_with_provider(&Zones).unwrap_or_default())?;
    let mut format = DateTimeFormat::create(vm, [args.get(0), args.get(1)], Fields::Both, Fields::Both, Some(zone))?;
    let time = zoned.epoch_milliseconds() as f64;
    format.check_calendar(vm, &TemporalValue::ZonedDateTime(zoned))?;
    let asked = format.temporal.request;
    if !asked.has_date() && !asked.has_time() && asked.zone.is_none() {
        format.layout = format.context.layout(Request { zone: Some(ZoneForm::Short), ..format.layout.request });
    }
    format.format(vm, time.into())?.to_js_string(vm)
}
