//! The local time zone, which is loaded on first use.

use std::ops::Range;

use carnot_vm::{Setting, Vm};
use jiff::tz::{TimeZone, TimeZoneTransition};
use jiff::{SignedDuration, Timestamp};

use super::calendar::DAY;

#[derive(Default)]
struct Zone {
    zone: Option<TimeZone>,
    /// Offsets with the times that share them, the latest first. Dates used together tend to lie in few periods.
    recent: [(Range<i64>, i64); 4],
}

pub fn is_time_zone(name: &str) -> bool {
    TimeZone::get(name).is_ok()
}

/// The zone that the host chose.
pub fn time_zone(vm: &mut Vm) -> TimeZone {
    vm.extension::<Zone>().zone.clone().unwrap_or_else(|| {
        let zone = match &vm.options.environment.time_zone {
            Setting::Neutral => TimeZone::UTC,
            Setting::System => TimeZone::system(),
            Setting::Named(name) => TimeZone::get(name).unwrap_or(TimeZone::UTC),
        };
        vm.extension::<Zone>().zone.insert(zone).clone()
    })
}

#[cold]
fn look_up(vm: &mut Vm, time: i64) -> i64 {
    const YEAR: i64 = 366 * DAY;
    let (zone, instant, second) = (time_zone(vm), instant(time), time - time.rem_euclid(1000));
    let distance = |change: TimeZoneTransition| change.timestamp().as_millisecond() - instant.as_millisecond();
    let start = zone.preceding(instant + SignedDuration::from_secs(1)).next().map_or(-YEAR, distance);
    let end = zone.following(instant).next().map_or(YEAR, distance);
    let offset = i64::from(zone.to_offset(instant).seconds()) * 1000;
    let recent = &mut vm.extension::<Zone>().recent;
    recent.rotate_right(1);
    recent[0] = (second + start..second + end, offset);
    offset
}

/// The whole second of `time`, moved into the library's range by cycles of 400 years, after which the
/// calendar and its weekdays repeat.
fn instant(time: i64) -> Timestamp {
    const CYCLE: i64 = 146_097 * DAY / 1000;
    const KEPT: i64 = 10 * CYCLE;
    let second = time.div_euclid(1000);
    let moved = if second.abs() < KEPT { second } else { second.signum() * KEPT + second % CYCLE };
    Timestamp::from_second(moved).expect("eleven cycles from the epoch are within the range")
}

/// What to add to a time to make it local, in milliseconds.
#[inline]
pub(super) fn offset_at(vm: &mut Vm, time: i64) -> i64 {
    let zone = vm.extension::<Zone>();
    let known = zone.recent.iter().find(|(times, _)| times.contains(&time)).map(|&(_, offset)| offset);
    known.unwrap_or_else(|| look_up(vm, time))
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
    match time_zone(vm).to_offset_info(instant(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        other => other.into(),
    }
}
