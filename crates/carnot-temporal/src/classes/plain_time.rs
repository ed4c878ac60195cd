//! `Temporal.PlainTime`.

use std::cmp::Ordering;

use crate::fields::{Fields, Group, TimeFields};
use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    constructor::<PlainTime>(0, &[extra_prototype(&PROTOTYPE), from_row::<PlainTime>(), compare_row::<PlainTime>()]);

pub(crate) static PROTOTYPE: Blueprint =
    class_prototype!(PlainTime, &CONSTRUCTOR, ROWS, time_rows::<PlainTime>(), arithmetic_rows::<PlainTime>());

const ROWS: &[Builtin] = &[
    method("with", 1, with::<PlainTime>),
    method("round", 1, |vm, this, args| round(vm, this, args, PlainTime::round)),
    method("equals", 1, equals::<PlainTime>),
];

impl Temporal for PlainTime {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        TimeFields::from_arguments(vm, args, 0)?.exact().or_throw(vm)
    }

    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        convert_composite(vm, item, options)
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        self.to_ixdtf_string(options.seconds(vm)?).or_throw(vm)
    }
}

impl Composite for PlainTime {
    const GROUPS: &'static [Group] = &[Group::Time];

    type Parsed = Self;

    fn parse(source: &[u8]) -> TemporalResult<Self> {
        Self::from_utf8(source)
    }

    fn resolve_parsed(parsed: Self, _: Resolution) -> TemporalResult<Self> {
        Ok(parsed)
    }

    fn resolve_fields(fields: Fields, _: Calendar, resolution: Resolution) -> TemporalResult<Self> {
        Self::from_partial(fields.time.partial(resolution.overflow), Some(resolution.overflow))
    }

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self> {
        self.with(fields.time.partial(resolution.overflow), Some(resolution.overflow))
    }

    fn from_slots(value: TemporalValue) -> Option<TemporalResult<Self>> {
        match value {
            TemporalValue::PlainDateTime(date_time) => Some(date_time.to_plain_time()),
            TemporalValue::ZonedDateTime(zoned) => Some(zoned.to_plain_time()),
            other => Self::select(other),
        }
        .map(Ok)
    }
}

impl Arithmetic for PlainTime {
    const CAN_OVERFLOW: bool = false;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::cmp;
    const ADD: Addition<Self> = |time, duration, _| time.add(duration);
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;
}

impl HasTime for PlainTime {
    const TIME: fn(&Self) -> PlainTime = Self::clone;
}

pub(super) fn optional_time(vm: &mut Vm, item: Value) -> JsResult<Option<PlainTime>> {
    convert::optional(vm, item, PlainTime::argument)
}
