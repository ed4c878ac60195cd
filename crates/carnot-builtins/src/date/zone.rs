//! The local time zone, which is loaded on first use.

use std::ops::Range;

use carnot_vm::Vm;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::calendar::DAY;

pub(super) struct Zone {
    zone: TimeZone,
    /// The last offset that was asked for, and the times around it that share it.
    recent: (Range<i64>, i64),
}

impl Default for Zone {
    fn default() -> Self {
        Zone { zone: TimeZone::system(), recent: (0..0, 0) }
    }
}

/// The rules are taken to stay as they are beyond the library's range.
fn instant(time: i64) -> Timestamp {
    Timestamp::from_second(time.div_euclid(1000)).unwrap_or(if time < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

/// What to add to a time to make it local, in milliseconds.
pub(super) fn offset_at(vm: &mut Vm, time: i64) -> i64 {
    let Zone { zone, recent } = vm.extension();
    if !recent.0.contains(&time) {
        let start =
            zone.preceding(instant(time + 1000)).next().map_or(i64::MIN, |change| change.timestamp().as_millisecond());
        let end = zone.following(instant(time)).next().map_or(i64::MAX, |change| change.timestamp().as_millisecond());
        *recent = (start..end, i64::from(zone.to_offset(instant(time)).seconds()) * 1000);
    }
    recent.1
}

/// <https://tc39.es/ecma262/#sec-utc-t>: a time that is repeated or skipped takes the offset before the change.
pub(super) fn to_utc(vm: &mut Vm, local: f64) -> f64 {
    if !(-9e15..9e15).contains(&local) {
        return f64::NAN;
    }
    let local = local as i64;
    let offsets = [local - DAY, local + DAY].map(|time| offset_at(vm, time));
    (local - offsets.into_iter().find(|&offset| offset_at(vm, local - offset) == offset).unwrap_or(offsets[0])) as f64
}

pub(super) fn name_at(vm: &mut Vm, time: i64) -> String {
    match vm.extension::<Zone>().zone.to_offset_info(instant(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        other => other.into(),
    }
}
