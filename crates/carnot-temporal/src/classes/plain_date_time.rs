//! `Temporal.PlainDateTime`.

use std::cmp::Ordering;

use temporal_rs::options::Disambiguation;
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;

use super::plain_time::optional_time;
use crate::fields::{Fields, Group, TimeFields};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = constructor::<PlainDateTime>(
    3,
    &[extra_prototype(&PROTOTYPE), from_row::<PlainDateTime>(), compare_row::<PlainDateTime>()],
);

pub(crate) static PROTOTYPE: Blueprint = class_prototype!(
    PlainDateTime,
    &CONSTRUCTOR,
    ROWS,
    date_rows::<PlainDateTime>(),
    time_rows::<PlainDateTime>(),
    arithmetic_rows::<PlainDateTime>()
);

const ROWS: &[Builtin] = &[
    method("with", 1, with::<PlainDateTime>),
    method("withPlainTime", 0, |vm, this, args| combine(vm, this, args, optional_time, PlainDateTime::with_time)),
    method("withCalendar", 1, |vm, this, args| {
        combine(vm, this, args, calendars::from_value, PlainDateTime::with_calendar)
    }),
    method("round", 1, |vm, this, args| round(vm, this, args, PlainDateTime::round)),
    method("equals", 1, equals::<PlainDateTime>),
    method("toPlainDate", 0, |vm, this, args| derive(vm, this, args, PlainDateTime::to_plain_date)),
    method("toPlainTime", 0, |vm, this, args| derive(vm, this, args, PlainDateTime::to_plain_time)),
    method("toZonedDateTime", 1, to_zoned_date_time),
];

impl Temporal for PlainDateTime {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let year = convert::year(vm, args.get(0), "year")?;
        let (month, day) = convert::month_and_day(vm, args, 1)?;
        let time = TimeFields::from_arguments(vm, args, 3)?;
        let date = PlainDate::try_new(year, month, day, calendars::from_identifier(vm, args.get(9))?);
        date.and_then(|date| Self::from_date_and_time(date, time.exact()?)).or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let calendar = options.calendar_name(vm)?;
        self.to_ixdtf_string(options.seconds(vm)?, calendar).or_throw(vm)
    }
}

impl Composite for PlainDateTime {
    const GROUPS: &'static [Group] = &[Group::Year, Group::Month, Group::Day, Group::Time];

    type Parsed = ParsedDateTime;

    fn parse(source: &[u8]) -> TemporalResult<ParsedDateTime> {
        ParsedDateTime::from_utf8(source)
    }

    fn resolve_parsed(parsed: ParsedDateTime, _: Resolution) -> TemporalResult<Self> {
        Self::from_parsed(parsed)
    }

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        let partial = PartialDateTime { fields: fields.date_time(resolution.overflow), calendar };
        Self::from_partial(partial, Some(resolution.overflow))
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        self.with(fields.date_time(resolution.overflow), Some(resolution.overflow))
    }

    fn from_slots(value: TemporalValue) -> Option<TemporalResult<Self>> {
        match value {
            TemporalValue::PlainDate(date) => Some(date.to_plain_date_time(None)),
            TemporalValue::ZonedDateTime(zoned) => Some(Ok(zoned.to_plain_date_time())),
            other => Self::select(other).map(Ok),
        }
    }
}

impl Arithmetic for PlainDateTime {
    const CAN_OVERFLOW: bool = true;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::compare_iso;
    const ADD: Addition<Self> = |date_time, duration, overflow| date_time.add(duration, Some(overflow));
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;
}

impl HasDate for PlainDateTime {
    const DATE: fn(&Self) -> PlainDate = Self::to_plain_date;
}

impl HasTime for PlainDateTime {
    const TIME: fn(&Self) -> PlainTime = Self::to_plain_time;
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.plaindatetime.prototype.tozoneddatetime>
fn to_zoned_date_time(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let date_time: PlainDateTime = receiver(vm, this, args)?;
    let zone = convert::time_zone(vm, args.get(0))?;
    let disambiguation: Disambiguation = Options::new(vm, args.get(1))?.choice_or_default(vm, "disambiguation")?;
    date_time.to_zoned_date_time_with_provider(zone, disambiguation, &Zones).output(vm)
}
