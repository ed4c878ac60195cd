//! Property bags such as `{ year: 2024, month: 2, day: 29 }`.

use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::partial::PartialTime;
use temporal_rs::{MonthCode, TinyAsciiStr, UtcOffset};

use crate::prelude::*;

/// The properties that are read together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    /// With the era, in a calendar that has them.
    Year,
    Month,
    Day,
    Time,
    Offset,
    Zone,
    RequiredZone,
}

/// From hours down to nanoseconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeFields([Option<f64>; 6]);

#[derive(Default)]
pub(crate) struct Fields {
    pub date: CalendarFields,
    pub time: TimeFields,
    pub offset: Option<UtcOffset>,
    pub zone: Option<TimeZone>,
}

struct Reader<'a> {
    vm: &'a mut Vm,
    item: Object,
}

impl Reader<'_> {
    fn read<T>(
        &mut self,
        is_wanted: bool,
        key: &'static str,
        convert: fn(&mut Vm, Value, &str) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        let value = if is_wanted { self.item.get(self.vm, key)? } else { Value::UNDEFINED };
        convert::optional(self.vm, value, |vm, value| convert(vm, value, key))
    }
}

impl Fields {
    /// <https://tc39.es/proposal-temporal/#sec-temporal-preparecalendarfields>
    pub fn read(vm: &mut Vm, item: Object, calendar: &Calendar, groups: &[Group]) -> JsResult<Self> {
        let has = |group| groups.contains(&group);
        let has_era = has(Group::Year) && ![Calendar::ISO, Calendar::CHINESE, Calendar::DANGI].contains(calendar);
        let (has_time, requires_zone) = (has(Group::Time), has(Group::RequiredZone));
        let mut bag = Reader { vm, item };

        let day = bag.read(has(Group::Day), "day", convert::positive)?;
        let era = bag.read(has_era, "era", era)?;
        let era_year = bag.read(has_era, "eraYear", convert::year)?;
        let hour = bag.read(has_time, "hour", convert::truncated)?;
        let microsecond = bag.read(has_time, "microsecond", convert::truncated)?;
        let millisecond = bag.read(has_time, "millisecond", convert::truncated)?;
        let minute = bag.read(has_time, "minute", convert::truncated)?;
        let month = bag.read(has(Group::Month), "month", convert::positive)?;
        let month_code = bag.read(has(Group::Month), "monthCode", month_code)?;
        let nanosecond = bag.read(has_time, "nanosecond", convert::truncated)?;
        let offset = bag.read(has(Group::Offset), "offset", offset)?;
        let second = bag.read(has_time, "second", convert::truncated)?;
        let zone =
            bag.read(has(Group::Zone) || requires_zone, "timeZone", |vm, zone, _| convert::time_zone(vm, zone))?;
        if requires_zone && zone.is_none() {
            return Err(vm.raise(message::MISSING_TIME_ZONE, ()));
        }
        let year = bag.read(has(Group::Year), "year", convert::year)?;

        let date = CalendarFields { year, month, month_code, day, era, era_year };
        Ok(Fields {
            date,
            time: TimeFields([hour, minute, second, millisecond, microsecond, nanosecond]),
            offset,
            zone,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.date.is_empty() && self.time.0.iter().all(Option::is_none) && self.offset.is_none()
    }

    pub fn date_time(self, overflow: Overflow) -> DateTimeFields {
        DateTimeFields { calendar_fields: self.date, time: self.time.partial(overflow) }
    }

    pub fn zoned(self, overflow: Overflow) -> ZonedDateTimeFields {
        ZonedDateTimeFields { calendar_fields: self.date, time: self.time.partial(overflow), offset: self.offset }
    }
}

impl TimeFields {
    /// The six arguments of a constructor that start at `first`.
    pub fn from_arguments(vm: &mut Vm, args: Args, first: usize) -> JsResult<Self> {
        let mut fields = Self::default();
        for (index, name) in ["hour", "minute", "second", "millisecond", "microsecond", "nanosecond"].iter().enumerate()
        {
            let value = args.get(first + index);
            fields.0[index] = convert::optional(vm, value, |vm, value| convert::truncated(vm, value, name))?;
        }
        Ok(fields)
    }

    /// The library's fields are unsigned, so a negative one that must be rejected becomes one that is too large.
    pub fn partial(self, overflow: Overflow) -> PartialTime {
        let unsigned = |field: f64| if field < 0.0 && overflow == Overflow::Reject { f64::MAX } else { field };
        let [hour, minute, second, ..] = self.0.map(|field| field.map(|field| unsigned(field) as u8));
        let [.., millisecond, microsecond, nanosecond] = self.0.map(|field| field.map(|field| unsigned(field) as u16));
        PartialTime { hour, minute, second, millisecond, microsecond, nanosecond }
    }

    /// The time with zero for each absent field, and an error for one that is out of range.
    pub fn exact(self) -> TemporalResult<PlainTime> {
        let complete = Self(self.0.map(|field| field.or(Some(0.0))));
        PlainTime::from_partial(complete.partial(Overflow::Reject), Some(Overflow::Reject))
    }
}

/// A name that does not fit becomes another unknown one: the calendar rejects it, once everything has been read.
fn era(vm: &mut Vm, value: Value, _: &str) -> JsResult<TinyAsciiStr<19>> {
    let name = value.to_string(vm)?.to_rust_string(vm);
    Ok(TinyAsciiStr::try_from_str(&name).unwrap_or(TinyAsciiStr::EMPTY))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-parsemonthcode>
fn month_code(vm: &mut Vm, value: Value, name: &str) -> JsResult<MonthCode> {
    match convert::primitive_string(vm, value, name)?.as_str() {
        "M00" => Err(vm.raise(message::BAD_OPTION, ("M00", name))),
        code => code.parse::<MonthCode>().or_throw(vm),
    }
}

fn offset(vm: &mut Vm, value: Value, name: &str) -> JsResult<UtcOffset> {
    convert::primitive_string(vm, value, name)?.parse::<UtcOffset>().or_throw(vm)
}
