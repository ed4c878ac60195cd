//! `Temporal.Instant`.

use std::cmp::Ordering;

use temporal_rs::options::Unit;

use crate::methods::*;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = constructor::<Instant>(
    1,
    &[
        extra_prototype(&PROTOTYPE),
        from_row::<Instant>(),
        method("fromEpochMilliseconds", 1, |vm, _, args| from_milliseconds(vm, args.get(0))),
        method("fromEpochNanoseconds", 1, |vm, _, args| convert::epoch_nanoseconds(vm, args.get(0))?.output(vm)),
        compare_row::<Instant>(),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = class_prototype!(Instant, &CONSTRUCTOR, ROWS, arithmetic_rows::<Instant>());

const ROWS: &[Builtin] = &[
    getter("get epochMilliseconds", |vm, this, args| derive(vm, this, args, Instant::epoch_milliseconds)),
    getter("get epochNanoseconds", |vm, this, args| derive(vm, this, args, |time: &Instant| *time.epoch_nanoseconds())),
    method("round", 1, |vm, this, args| round(vm, this, args, Instant::round)),
    method("equals", 1, equals::<Instant>),
    method("toZonedDateTimeISO", 1, |vm, this, args| {
        combine(vm, this, args, convert::time_zone, |time: &Instant, zone| {
            time.to_zoned_date_time_iso_with_provider(zone, &Zones)
        })
    }),
];

impl Temporal for Instant {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        convert::epoch_nanoseconds(vm, args.get(0))
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalinstant>
    fn convert(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        match inner(item) {
            Some(TemporalValue::Instant(instant)) => Ok(instant),
            Some(TemporalValue::ZonedDateTime(zoned)) => Ok(zoned.to_instant()),
            _ => {
                let primitive = item.to_primitive(vm, Hint::String)?;
                convert::source::<Self>(vm, primitive)?.parse::<Self>().or_throw(vm)
            }
        }
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let seconds = options.seconds(vm)?;
        let zone = options.get(vm, "timeZone")?;
        // The library checks the unit too, but a bad unit must be reported before a bad zone.
        if let Some(unit) = seconds.smallest_unit.filter(|unit| !(Unit::Nanosecond..=Unit::Minute).contains(unit)) {
            return Err(vm.raise(message::BAD_OPTION, (unit.to_string(), "smallestUnit")));
        }
        let zone = convert::optional(vm, zone, convert::time_zone)?;
        self.to_ixdtf_string_with_provider(zone, seconds, &Zones).or_throw(vm)
    }
}

impl Arithmetic for Instant {
    const CAN_OVERFLOW: bool = false;
    const COMPARE: fn(&Self, &Self) -> Ordering = Self::cmp;
    const ADD: Addition<Self> = |time, duration, _| time.add(duration);
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;
}

/// <https://tc39.es/proposal-temporal/#sec-date.prototype.totemporalinstant>
pub(crate) fn from_date(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let time = toolkit::time_value(this).ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, "Date"))?;
    from_milliseconds(vm, time.into())
}

fn from_milliseconds(vm: &mut Vm, time: Value) -> JsResult<Value> {
    Instant::from_epoch_milliseconds(convert::integral(vm, time, "epochMilliseconds")? as i64).output(vm)
}
