//! A point in time, as a calendar and a clock show it.

use icu_calendar::types::{DayOfMonth, DayOfYear, MonthInfo, RataDie, Weekday, YearInfo};
use icu_calendar::{AnyCalendar, Date, Gregorian, Ref};
use icu_datetime::scaffold::{GetField, InFixedCalendar, UnstableSealed};
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};
use icu_time::{Hour, Minute, Nanosecond, Second, TimeZone};

use super::zone::Zone;

const DAY: i64 = 86_400_000;
const UNIX_EPOCH: RataDie = RataDie::new(719_163);

pub struct Moment<'a> {
    pub date: Date<Ref<'a, AnyCalendar>>,
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
    pub millisecond: u32,
    /// In seconds.
    pub offset: i32,
    zone: TimeZone,
    epoch_second: i64,
}

impl<'a> Moment<'a> {
    /// From milliseconds since the epoch. Without a zone, the clock shows UTC.
    pub fn new(time: i64, calendar: &'a AnyCalendar, zone: Option<&Zone>) -> Self {
        let epoch_second = time.div_euclid(1000);
        let offset = zone.map_or(0, |zone| zone.offset_at(epoch_second));
        let local = time + i64::from(offset) * 1000;
        let in_day = local.rem_euclid(DAY) as u32;
        Moment {
            date: Date::from_rata_die(UNIX_EPOCH + local.div_euclid(DAY), Ref(calendar)),
            hour: (in_day / 3_600_000) as u8,
            minute: (in_day / 60_000 % 60) as u8,
            second: (in_day / 1000 % 60) as u8,
            millisecond: in_day % 1000,
            offset,
            zone: zone.map_or(TimeZone::UNKNOWN, |zone| zone.id),
            epoch_second,
        }
    }
}

// Whatever its calendar, a moment is written with names that pass for Gregorian: see `Calendar`.
impl UnstableSealed for Moment<'_> {}
impl InFixedCalendar<Gregorian> for Moment<'_> {}

macro_rules! inputs {
    ($($type:ty: |$moment:pat_param| $value:expr;)*) => {$(
        impl GetField<$type> for Moment<'_> {
            fn get_field(&self) -> $type {
                let $moment = self;
                $value
            }
        }
    )*};
}

inputs! {
    YearInfo: |moment| moment.date.year();
    MonthInfo: |moment| moment.date.month();
    DayOfMonth: |moment| moment.date.day_of_month();
    Weekday: |moment| moment.date.weekday();
    DayOfYear: |moment| moment.date.day_of_year();
    RataDie: |moment| moment.date.to_rata_die();
    Hour: |moment| moment.hour.try_into().unwrap_or_default();
    Minute: |moment| moment.minute.try_into().unwrap_or_default();
    Second: |moment| moment.second.try_into().unwrap_or_default();
    Nanosecond: |moment| (moment.millisecond * 1_000_000).try_into().unwrap_or_default();
    TimeZone: |moment| moment.zone;
    Option<UtcOffset>: |moment| Some(UtcOffset::from_seconds_unchecked(moment.offset));
    ZoneNameTimestamp: |moment| ZoneNameTimestamp::from_epoch_seconds(moment.epoch_second);
}
