//! Dates as text.

use carnot_vm::Vm;

use super::calendar::{split, weekday};
use super::zone;

const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
pub(super) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn padded_year(year: i64) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

fn local(vm: &mut Vm, time: i64) -> i64 {
    time + zone::offset_at(vm, time)
}

pub(super) fn date(vm: &mut Vm, time: i64) -> String {
    let local = local(vm, time);
    let [year, month, day, ..] = split(local);
    format!("{} {} {day:02} {}", WEEKDAYS[weekday(local) as usize], MONTHS[month as usize], padded_year(year))
}

pub(super) fn time_of_day(vm: &mut Vm, time: i64) -> String {
    let ([.., hour, minute, second, _], offset) = (split(local(vm, time)), zone::offset_at(vm, time));
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60_000);
    format!(
        "{hour:02}:{minute:02}:{second:02} GMT{sign}{:02}{:02} ({})",
        minutes / 60,
        minutes % 60,
        zone::name_at(vm, time)
    )
}

pub(super) fn full(vm: &mut Vm, time: i64) -> String {
    format!("{} {}", date(vm, time), time_of_day(vm, time))
}

pub(super) fn utc(_: &mut Vm, time: i64) -> String {
    let [year, month, day, hour, minute, second, _] = split(time);
    format!(
        "{}, {day:02} {} {} {hour:02}:{minute:02}:{second:02} GMT",
        WEEKDAYS[weekday(time) as usize],
        MONTHS[month as usize],
        padded_year(year)
    )
}

pub(crate) fn iso(time: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", month + 1)
}

/// This and the next two are as in American English.
pub(super) fn locale_date(vm: &mut Vm, time: i64) -> String {
    let [year, month, day, ..] = split(local(vm, time));
    format!("{}/{day}/{year}", month + 1)
}

pub(super) fn locale_time(vm: &mut Vm, time: i64) -> String {
    let [.., hour, minute, second, _] = split(local(vm, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

pub(super) fn locale_full(vm: &mut Vm, time: i64) -> String {
    format!("{}, {}", locale_date(vm, time), locale_time(vm, time))
}
