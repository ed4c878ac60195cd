//! `Temporal.PlainYearMonth`.

use std::cmp::Ordering;

use temporal_rs::parsed_intermediates::ParsedDate;

use crate::fields::{Fields, Group};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = constructor::<PlainYearMonth>(
    2,
    &[extra_prototype(&PROTOTYPE), from_row::<PlainYearMonth>(), compare_row::<PlainYearMonth>()],
);

pub(crate) static PROTOTYPE: Blueprint =
    class_prototype!(PlainYearMonth, &CONSTRUCTOR, ROWS, arithmetic_rows::<PlainYearMonth>());

const ROWS: &[Builtin] = &[
    method("with", 1, with::<PlainYearMonth>),
    method("equals", 1, equals::<PlainYearMonth>),
    method("toPlainDate", 1, to_plain_date),
    getter("get calendarId", |vm, this, args| derive(vm, this, args, PlainYearMonth::calendar_id)),
    getter("get era", |vm, this, args| derive(vm, this, args, PlainYearMonth::era)),
    getter("get eraYear", |vm, this, args| derive(vm, this, args, PlainYearMonth::era_year)),
    getter("get year", |vm, this, args| derive(vm, this, args, PlainYearMonth::year)),
    getter("get month", |vm, this, args| derive(vm, this, args, PlainYearMonth::month)),
    getter("get monthCode", |vm, this, args| derive(vm, this, args, PlainYearMonth::month_code)),
    getter("get daysInMonth", |vm, this, args| derive(vm, this, args, PlainYearMonth::days_in_month)),
    getter("get daysInYear", |vm, this, args| derive(vm, this, args, PlainYearMonth::days_in_year)),
    getter("get monthsInYear", |vm, this, args| derive(vm, this, args, PlainYearMonth::months_in_year)),
    getter("get inLeapYear", |vm, this, args| derive(vm, this, args, PlainYearMonth::in_leap_year)),
];

impl Temporal for PlainYearMonth {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let year = convert::year(vm, args.get(0), "year")?;
        let month = convert::truncated(vm, args.get(1), "month")? as u8;
        let calendar = calendars::from_identifier(vm, args.get(2))?;
        let day = convert::optional(vm, args.get(3), |vm, day| convert::positive(vm, day, "referenceISODay"))?;
        Self::try_new(year, month, day, calendar).or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}

impl Composite for PlainYearMonth {
    const GROUPS: &'static [Group] = &[Group::Year, Group::Month];

    type Parsed = ParsedDate;

    fn parse(source: &[u8]) -> TemporalResult<ParsedDate> {
        ParsedDate::year_month_from_utf8(source)
    }

    fn resolve_parsed(parsed: ParsedDate, _: Resolution) -> TemporalResult<Self> {
        Self::from_parsed(parsed)
    }

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        calendar.year_month_from_fields(fields.date.into(), resolution.overflow)
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        self.with(fields.date.into(), Some(resolution.overflow))
    }
}

impl Arithmetic for PlainYearMonth {
    const CAN_OVERFLOW: bool = true;
    const DIFFERS_IN_YEARS: bool = true;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::compare_iso;
    const ADD: Addition<Self> = Self::add;
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.plainyearmonth.prototype.toplaindate>
fn to_plain_date(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let month: PlainYearMonth = receiver(vm, this, args)?;
    month.to_plain_date(Some(missing_fields(vm, args.get(0), month.calendar(), Group::Day)?.date)).output(vm)
}
