//! `Temporal.PlainMonthDay`.

use temporal_rs::parsed_intermediates::ParsedDate;

use crate::fields::{Fields, Group};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    constructor::<PlainMonthDay>(2, &[extra_prototype(&PROTOTYPE), from_row::<PlainMonthDay>()]);

pub(crate) static PROTOTYPE: Blueprint = class_prototype!(PlainMonthDay, &CONSTRUCTOR, ROWS);

const ROWS: &[Builtin] = &[
    method("with", 1, with::<PlainMonthDay>),
    method("equals", 1, equals::<PlainMonthDay>),
    method("toPlainDate", 1, to_plain_date),
    getter("get calendarId", |vm, this, args| derive(vm, this, args, PlainMonthDay::calendar_id)),
    getter("get monthCode", |vm, this, args| derive(vm, this, args, PlainMonthDay::month_code)),
    getter("get day", |vm, this, args| derive(vm, this, args, PlainMonthDay::day)),
];

impl Temporal for PlainMonthDay {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let (month, day) = convert::month_and_day(vm, args, 0)?;
        let calendar = calendars::from_identifier(vm, args.get(2))?;
        let year = convert::optional(vm, args.get(3), |vm, year| convert::year(vm, year, "referenceISOYear"))?;
        Self::new_with_overflow(month, day, calendar, Overflow::Reject, year).or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}

impl Composite for PlainMonthDay {
    const GROUPS: &'static [Group] = &[Group::Year, Group::Month, Group::Day];

    type Parsed = ParsedDate;

    fn parse(source: &[u8]) -> TemporalResult<ParsedDate> {
        ParsedDate::month_day_from_utf8(source)
    }

    fn resolve_parsed(parsed: ParsedDate, _: Resolution) -> TemporalResult<Self> {
        Self::from_parsed(parsed)
    }

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        calendar.month_day_from_fields(fields.date, resolution.overflow)
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        self.with(fields.date, Some(resolution.overflow))
    }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.plainmonthday.prototype.toplaindate>
fn to_plain_date(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let day: PlainMonthDay = receiver(vm, this, args)?;
    day.to_plain_date(Some(missing_fields(vm, args.get(0), day.calendar(), Group::Year)?.date)).output(vm)
}
