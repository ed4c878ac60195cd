//! `Temporal.PlainDate`.

use std::cmp::Ordering;

use temporal_rs::parsed_intermediates::ParsedDate;

use super::plain_time::optional_time;
use crate::fields::{Fields, Group};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    constructor::<PlainDate>(3, &[extra_prototype(&PROTOTYPE), from_row::<PlainDate>(), compare_row::<PlainDate>()]);

pub(crate) static PROTOTYPE: Blueprint =
    class_prototype!(PlainDate, &CONSTRUCTOR, ROWS, date_rows::<PlainDate>(), arithmetic_rows::<PlainDate>());

const ROWS: &[Builtin] = &[
    method("with", 1, with::<PlainDate>),
    method("withCalendar", 1, |vm, this, args| {
        combine(vm, this, args, calendars::from_value, PlainDate::with_calendar)
    }),
    method("equals", 1, equals::<PlainDate>),
    method("toPlainYearMonth", 0, |vm, this, args| derive(vm, this, args, PlainDate::to_plain_year_month)),
    method("toPlainMonthDay", 0, |vm, this, args| derive(vm, this, args, PlainDate::to_plain_month_day)),
    method("toPlainDateTime", 0, |vm, this, args| {
        combine(vm, this, args, optional_time, PlainDate::to_plain_date_time)
    }),
    method("toZonedDateTime", 1, |vm, this, args| {
        combine(vm, this, args, zone_and_time, |date: &PlainDate, (zone, time)| {
            date.to_zoned_date_time_with_provider(zone, time, &Zones)
        })
    }),
];

impl Temporal for PlainDate {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let year = convert::year(vm, args.get(0), "year")?;
        let (month, day) = convert::month_and_day(vm, args, 1)?;
        Self::try_new(year, month, day, calendars::from_identifier(vm, args.get(3))?).or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}

impl Composite for PlainDate {
    const GROUPS: &'static [Group] = &[Group::Year, Group::Month, Group::Day];

    type Parsed = ParsedDate;

    fn parse(source: &[u8]) -> TemporalResult<ParsedDate> {
        ParsedDate::from_utf8(source)
    }

    fn resolve_parsed(parsed: ParsedDate, _: Resolution) -> TemporalResult<Self> {
        Self::from_parsed(parsed)
    }

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        calendar.date_from_fields(fields.date, resolution.overflow)
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        self.with(fields.date, Some(resolution.overflow))
    }

    fn from_slots(value: TemporalValue) -> Option<TemporalResult<Self>> {
        match value {
            TemporalValue::PlainDateTime(date_time) => Some(date_time.to_plain_date()),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_plain_date()),
            other => Self::select(other),
        }
        .map(Ok)
    }
}

impl Arithmetic for PlainDate {
    const CAN_OVERFLOW: bool = true;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::compare_iso;
    const ADD: Addition<Self> = |date, duration, overflow| date.add(duration, Some(overflow));
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;
}

impl HasDate for PlainDate {
    const DATE: fn(&Self) -> PlainDate = Self::clone;
}

/// The argument of `toZonedDateTime`: a time zone, or an object with one and perhaps a time of day.
fn zone_and_time(vm: &mut Vm, item: Value) -> JsResult<(TimeZone, Option<PlainTime>)> {
    if let Some(object) = item.as_object() {
        let zone = object.get(vm, "timeZone")?;
        if let Some(zone) = convert::optional(vm, zone, convert::time_zone)? {
            let time = object.get(vm, "plainTime")?;
            return Ok((zone, optional_time(vm, time)?));
        }
    }
    Ok((convert::time_zone(vm, item)?, None))
}
