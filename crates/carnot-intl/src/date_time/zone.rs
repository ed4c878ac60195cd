//! Time zones. Offsets come from the database that `Date` uses, and the spelling of names from ICU4X.

use icu_locale::subtags::Region;
use icu_time::zone::iana::IanaParserExtended;
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::prelude::*;

#[derive(Clone)]
pub struct Zone {
    pub name: String,
    /// What ICU4X files the zone's localized names under.
    pub id: icu_time::TimeZone,
    rules: TimeZone,
}

impl Zone {
    pub fn host(vm: &mut Vm) -> Self {
        let rules = toolkit::time_zone(vm);
        let Some(name) = rules.iana_name() else {
            let offset = rules.to_offset(toolkit::now(vm)).seconds() / 60;
            let name = if offset == 0 { "UTC".into() } else { offset_name(offset) };
            return Zone { name, id: icu_time::TimeZone::UNKNOWN, rules };
        };
        let known = IanaParserExtended::new().parse(name);
        let name = if is_utc(known.canonical) { "UTC" } else { name };
        Zone { name: name.into(), id: known.time_zone, rules }
    }

    /// From an offset such as `+05:30`, or an IANA name in any case.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(minutes) = parse_offset(text) {
            let rules = TimeZone::fixed(Offset::from_seconds(minutes * 60).ok()?);
            // With this identifier the zero offset reads "GMT", and not "GMT+0".
            let id =
                if minutes == 0 { icu_time::TimeZone::from_iana_id("Etc/GMT") } else { icu_time::TimeZone::UNKNOWN };
            return Some(Zone { name: offset_name(minutes), id, rules });
        }
        let known = IanaParserExtended::new().parse(text);
        let is_known = !known.time_zone.is_unknown();
        // Some systems leave out the old names of zones.
        let rules = TimeZone::get(text).ok().or_else(|| TimeZone::get(known.canonical).ok().filter(|_| is_known))?;
        // A zone that is newer than ICU4X has an area, unlike files such as `localtime` and `posixrules`.
        let name = if is_known { known.normalized } else { rules.iana_name().filter(|name| name.contains('/'))? };
        Some(Zone { name: name.into(), id: known.time_zone, rules })
    }

    /// The seconds that local time is ahead of UTC.
    pub fn offset_at(&self, second: i64) -> i32 {
        // Dates reach further than `jiff` does, but the calendar and the rules repeat every 400 years.
        const CYCLE: i64 = 146_097 * 86_400;
        const KEPT: i64 = 10 * CYCLE;
        let moved = if second.abs() < KEPT { second } else { second.signum() * KEPT + second % CYCLE };
        self.rules.to_offset(Timestamp::from_second(moved).expect("eleven cycles are within the range")).seconds()
    }
}

fn is_utc(canonical: &str) -> bool {
    matches!(canonical, "Etc/UTC" | "Etc/GMT")
}

/// The minutes of `±HH`, `±HHMM` or `±HH:MM`.
fn parse_offset(text: &str) -> Option<i32> {
    let (sign, hours, minutes) = match *text.as_bytes() {
        [sign, a, b] => (sign, [a, b], *b"00"),
        [sign, a, b, c, d] | [sign, a, b, b':', c, d] => (sign, [a, b], [c, d]),
        _ => return None,
    };
    let below = |limit, digits: [u8; 2]| {
        let [tens, ones] = digits.map(|digit| char::from(digit).to_digit(10));
        Some((tens? * 10 + ones?) as i32).filter(|&number| number < limit)
    };
    let total = below(24, hours)? * 60 + below(60, minutes)?;
    [(b'+', total), (b'-', -total)].into_iter().find(|&(symbol, _)| symbol == sign).map(|(_, total)| total)
}

fn offset_name(minutes: i32) -> String {
    format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
}

/// <https://tc39.es/ecma402/#sec-availableprimarytimezoneidentifiers>, of one region or of all.
pub fn primary_names(region: Option<Region>) -> Vec<&'static str> {
    let is_wanted = |id: &str, name| region.is_none_or(|region| is_in_region(id, name, region));
    let zones = IanaParserExtended::new().iter().filter(|zone| is_wanted(zone.time_zone.as_str(), zone.canonical));
    let usable = zones.filter(|zone| !zone.time_zone.is_unknown() && TimeZone::get(zone.canonical).is_ok());
    let mut names: Vec<_> = usable.map(|zone| if is_utc(zone.canonical) { "UTC" } else { zone.canonical }).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// A zone's BCP 47 identifier starts with its region, but for a few that are older than their region's code.
fn is_in_region(id: &str, name: &str, region: Region) -> bool {
    let code = match id {
        "ancur" => "cw",
        "fimhq" => "ax",
        "gazastrp" | "hebron" => "ps",
        "gpmsb" => "mf",
        "gpsbh" => "bl",
        "jeruslm" => "il",
        _ => &id[..2],
    };
    name.contains('/') && !name.starts_with("Etc/") && region.as_str().eq_ignore_ascii_case(code)
}
