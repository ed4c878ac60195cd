//! `Temporal.ZonedDateTime`.

use std::cmp::Ordering;

use temporal_rs::options::OffsetDisambiguation;
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::partial::PartialZonedDateTime;

use super::plain_time::optional_time;
use crate::fields::{Fields, Group};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = constructor::<ZonedDateTime>(
    2,
    &[extra_prototype(&PROTOTYPE), from_row::<ZonedDateTime>(), compare_row::<ZonedDateTime>()],
);

pub(crate) static PROTOTYPE: Blueprint = class_prototype!(
    ZonedDateTime,
    &CONSTRUCTOR,
    ROWS,
    date_rows::<ZonedDateTime>(),
    time_rows::<ZonedDateTime>(),
    arithmetic_rows::<ZonedDateTime>()
);

const ROWS: &[Builtin] = &[
    method("with", 1, with::<ZonedDateTime>),
    method("withPlainTime", 0, |vm, this, args| {
        combine(vm, this, args, optional_time, |zoned: &Zoned, time| zoned.with_plain_time_and_provider(time, &Zones))
    }),
    method("withTimeZone", 1, |vm, this, args| {
        combine(vm, this, args, convert::time_zone, |zoned: &Zoned, zone| {
            zoned.with_time_zone_with_provider(zone, &Zones)
        })
    }),
    method("withCalendar", 1, |vm, this, args| combine(vm, this, args, calendars::from_value, Zoned::with_calendar)),
    method("round", 1, |vm, this, args| {
        round(vm, this, args, |zoned: &Zoned, how| zoned.round_with_provider(how, &Zones))
    }),
    method("equals", 1, |vm, this, args| {
        combine(vm, this, args, Zoned::argument, |zoned: &Zoned, other| zoned.equals_with_provider(&other, &Zones))
    }),
    method("startOfDay", 0, |vm, this, args| {
        derive(vm, this, args, |zoned: &Zoned| zoned.start_of_day_with_provider(&Zones))
    }),
    method("getTimeZoneTransition", 1, get_time_zone_transition),
    method("toInstant", 0, |vm, this, args| derive(vm, this, args, Zoned::to_instant)),
    method("toPlainDate", 0, |vm, this, args| derive(vm, this, args, Zoned::to_plain_date)),
    method("toPlainTime", 0, |vm, this, args| derive(vm, this, args, Zoned::to_plain_time)),
    method("toPlainDateTime", 0, |vm, this, args| derive(vm, this, args, Zoned::to_plain_date_time)),
    getter("get timeZoneId", |vm, this, args| {
        derive(vm, this, args, |zoned: &Zoned| zoned.time_zone().identifier_with_provider(&Zones))
    }),
    getter("get hoursInDay", |vm, this, args| {
        derive(vm, this, args, |zoned: &Zoned| zoned.hours_in_day_with_provider(&Zones))
    }),
    getter("get epochNanoseconds", |vm, this, args| derive(vm, this, args, |zoned: &Zoned| *zoned.epoch_nanoseconds())),
    getter("get epochMilliseconds", |vm, this, args| derive(vm, this, args, Zoned::epoch_milliseconds)),
    getter("get offset", |vm, this, args| derive(vm, this, args, Zoned::offset)),
    getter("get offsetNanoseconds", |vm, this, args| derive(vm, this, args, Zoned::offset_nanoseconds)),
];

type Zoned = ZonedDateTime;

impl Temporal for ZonedDateTime {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let instant = convert::epoch_nanoseconds(vm, args.get(0))?;
        let name = convert::string(vm, args.get(1), "timeZone")?;
        let zone = TimeZone::try_from_identifier_str_with_provider(&name, &Zones).or_throw(vm)?;
        let calendar = calendars::from_identifier(vm, args.get(2))?;
        Self::try_new_from_instant_with_provider(instant, zone, calendar, &Zones).or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let calendar = options.calendar_name(vm)?;
        let precision = options.precision(vm)?;
        let offset = options.choice_or_default(vm, "offset")?;
        let seconds = options.seconds_with(vm, precision)?;
        let zone = options.choice_or_default(vm, "timeZoneName")?;
        self.to_ixdtf_string_with_provider(offset, zone, calendar, seconds, &Zones).or_throw(vm)
    }
}

impl Composite for ZonedDateTime {
    const GROUPS: &'static [Group] =
        &[Group::Year, Group::Month, Group::Day, Group::Time, Group::Offset, Group::RequiredZone];

    type Parsed = ParsedZonedDateTime;

    fn parse(source: &[u8]) -> TemporalResult<ParsedZonedDateTime> {
        ParsedZonedDateTime::from_utf8_with_provider(source, &Zones)
    }

    fn resolve_parsed(parsed: ParsedZonedDateTime, resolution: Resolution) -> TemporalResult<Self> {
        let offset = resolution.offset.unwrap_or(OffsetDisambiguation::Reject);
        Self::from_parsed_with_provider(parsed, resolution.disambiguation.unwrap_or_default(), offset, &Zones)
    }

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        let Resolution { disambiguation, offset, overflow } = resolution;
        let partial = PartialZonedDateTime { timezone: fields.zone, fields: fields.zoned(overflow), calendar };
        Self::from_partial_with_provider(partial, Some(overflow), disambiguation, offset, &Zones)
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        let Resolution { disambiguation, offset, overflow } = resolution;
        let offset = offset.or(Some(OffsetDisambiguation::Prefer));
        self.with_with_provider(fields.zoned(overflow), disambiguation, offset, Some(overflow), &Zones)
    }
}

impl Arithmetic for ZonedDateTime {
    const CAN_OVERFLOW: bool = true;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::compare_instant;
    const ADD: Addition<Self> = |zoned, duration, overflow| zoned.add_with_provider(duration, Some(overflow), &Zones);
    const UNTIL: Difference<Self> = |zoned, other, settings| zoned.until_with_provider(other, settings, &Zones);
    const SINCE: Difference<Self> = |zoned, other, settings| zoned.since_with_provider(other, settings, &Zones);
}

impl HasDate for ZonedDateTime {
    const DATE: fn(&Self) -> PlainDate = Self::to_plain_date;
}

impl HasTime for ZonedDateTime {
    const TIME: fn(&Self) -> PlainTime = Self::to_plain_time;
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.zoneddatetime.prototype.gettimezonetransition>
fn get_time_zone_transition(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let zoned: Zoned = receiver(vm, this, args)?;
    let direction = Options::with_shorthand(vm, args.get(0), "direction")?.required(vm, "direction")?;
    let transition = zoned.get_time_zone_transition_with_provider(direction, &Zones).or_throw(vm)?;
    transition.map_or(Ok(Value::NULL), |transition| transition.output(vm))
}
