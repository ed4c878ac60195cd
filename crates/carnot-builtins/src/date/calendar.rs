//! Time values and the Gregorian calendar, over a range that no library covers: 275,000 years either way.

pub(super) const DAY: i64 = 86_400_000;
const FARTHEST: f64 = 8.64e15;

/// The parts of a time, in the order in which `Date.UTC` takes them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

/// From 1970-01-01 to the first of a month, which counts from zero.
fn days_before(year: i64, month: i64) -> i64 {
    // A year that starts in March has its leap day last.
    let (year, month) = if month < 2 { (year - 1, month + 10) } else { (year, month - 2) };
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + (153 * month + 2) / 5 - 719_468
}

/// Indexed by [`Part`].
pub(super) fn split(time: i64) -> [i64; 7] {
    let (days, rest) = (time.div_euclid(DAY), time.rem_euclid(DAY));
    // In quarters of a day, both a century and a year have a whole average length.
    let quarters = 4 * (days + 719_468) + 3;
    let (century, in_century) = (quarters.div_euclid(146_097), quarters.rem_euclid(146_097) | 3);
    let (year, from_march) = (100 * century + in_century / 1461, in_century % 1461 / 4);
    let month = (5 * from_march + 2) / 153;
    let day = from_march - (153 * month + 2) / 5 + 1;
    [
        year + i64::from(month >= 10),
        (month + 2) % 12,
        day,
        rest / 3_600_000,
        rest / 60_000 % 60,
        rest / 1000 % 60,
        rest % 1000,
    ]
}

pub(super) fn weekday(time: i64) -> i64 {
    (time.div_euclid(DAY) + 4).rem_euclid(7)
}

/// MakeDate of MakeDay and MakeTime, for parts of any size.
pub(super) fn join(parts: [f64; 7]) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = parts.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !parts.iter().all(|part| part.is_finite()) || year.abs() > 1e9 {
        return f64::NAN;
    }
    let days = days_before(year as i64, month.rem_euclid(12.0) as i64) as f64 + day - 1.0;
    days * DAY as f64 + (hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + millisecond)
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub(super) fn clip(time: f64) -> f64 {
    if time.abs() <= FARTHEST { time.trunc() + 0.0 } else { f64::NAN }
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub(super) fn full_year(year: f64) -> f64 {
    if (0.0..100.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}
