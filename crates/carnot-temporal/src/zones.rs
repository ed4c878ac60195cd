//! Time zones: names from the library's table of IANA identifiers, rules from the database that `Date` uses.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use carnot_builtins::toolkit;
use carnot_vm::Vm;
use jiff::Timestamp;
use jiff::tz::{self, AmbiguousOffset, Offset, TimeZoneTransition};
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{TimeZone, UtcOffset};
use timezone_provider::provider::*;
use timezone_provider::{CompiledNormalizer, SINGLETON_IANA_NORMALIZER, TimeZoneProviderError};

type Result<T> = std::result::Result<T, TimeZoneProviderError>;

const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;

/// The seconds in 400 years, after which the calendar and its weekdays repeat.
const CYCLE: i64 = 146_097 * 86_400;

/// Farther from the epoch than this, a zone has only its first offset or its yearly rule.
const HORIZON: i64 = 10 * CYCLE;

/// The provider for every operation of `temporal_rs` on a time zone from this crate.
pub struct Zones;

/// <https://tc39.es/proposal-temporal/#sec-systemtimezoneidentifier>. A zone with no IANA name, such as a POSIX
/// rule in `TZ`, is known by its present offset.
pub fn host_zone(vm: &mut Vm) -> TimeZone {
    let zone = toolkit::time_zone(vm);
    match zone.iana_name().map(|name| Zones.canonicalized(Zones.get(name.as_bytes())?)) {
        Some(Ok(id)) => TimeZone::IanaIdentifier(id),
        _ => match zone.to_offset(toolkit::now(vm)).seconds() / 60 {
            0 => TimeZone::utc_with_provider(&Zones),
            minutes => UtcOffset::from_minutes(minutes as i16).into(),
        },
    }
}

impl TimeZoneProvider for Zones {
    fn get(&self, name: &[u8]) -> Result<TimeZoneId> {
        let normalized = CompiledNormalizer.normalized(name)?;
        // Names that are equal share their rules, though some systems install different ones for them.
        let id = TimeZoneId { normalized, resolved: ResolvedId(CompiledNormalizer.canonicalized(normalized)?.0) };
        rules(id).map(|_| id)
    }

    fn identifier(&self, id: TimeZoneId) -> Result<Cow<'_, str>> {
        CompiledNormalizer.identifier(id.normalized).map(Cow::Borrowed)
    }

    fn canonicalized(&self, id: TimeZoneId) -> Result<TimeZoneId> {
        Ok(TimeZoneId { normalized: CompiledNormalizer.canonicalized(id.normalized)?, ..id })
    }

    fn candidate_nanoseconds_for_local_epoch_nanoseconds(
        &self,
        id: TimeZoneId,
        local: IsoDateTime,
    ) -> Result<CandidateEpochNanoseconds> {
        let (zone, local) = (rules(id)?, local.as_nanoseconds().0);
        let candidate = |offset: Offset| EpochNanosecondsAndOffset {
            ns: EpochNanoseconds(local - i128::from(offset.seconds()) * NANOSECONDS_PER_SECOND),
            offset: seconds(offset),
        };
        Ok(match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(near(second_of(local)))).offset() {
            AmbiguousOffset::Unambiguous { offset } => CandidateEpochNanoseconds::One(candidate(offset)),
            AmbiguousOffset::Fold { before, after } => CandidateEpochNanoseconds::Two([before, after].map(candidate)),
            AmbiguousOffset::Gap { before, after } => CandidateEpochNanoseconds::Zero(GapEntryOffsets {
                offset_before: seconds(before),
                offset_after: seconds(after),
                transition_epoch: transition(zone, candidate(after).ns.0, TransitionDirection::Next)
                    .ok_or(TimeZoneProviderError::Assert("A gap has no transition."))?,
            }),
        })
    }

    fn transition_nanoseconds_for_utc_epoch_nanoseconds(&self, id: TimeZoneId, time: i128) -> Result<UtcOffsetSeconds> {
        Ok(seconds(rules(id)?.to_offset(near(second_of(time)))))
    }

    fn get_time_zone_transition(
        &self,
        id: TimeZoneId,
        time: i128,
        direction: TransitionDirection,
    ) -> Result<Option<EpochNanoseconds>> {
        Ok(transition(rules(id)?, time, direction).filter(|time| time.check_validity().is_ok()))
    }
}

/// Loaded once for each primary name, so that the rules behind a value never change.
fn rules(id: TimeZoneId) -> Result<&'static tz::TimeZone> {
    static LOADED: LazyLock<Vec<OnceLock<Option<tz::TimeZone>>>> =
        LazyLock::new(|| vec![OnceLock::new(); SINGLETON_IANA_NORMALIZER.normalized_identifiers.len()]);
    let name = CompiledNormalizer.identifier(NormalizedId(id.resolved.0))?;
    // UTC must exist even on a system that has no database.
    let load = || if name == "UTC" { Some(tz::TimeZone::UTC) } else { tz::db().get(name).ok() };
    let zone = LOADED[id.resolved.0].get_or_init(load).as_ref();
    zone.ok_or(TimeZoneProviderError::Range("The time zone database lacks this zone."))
}

/// The nearest change of offset strictly after or before a time. A mere change of abbreviation does not count.
fn transition(zone: &tz::TimeZone, time: i128, direction: TransitionDirection) -> Option<EpochNanoseconds> {
    let start = match direction {
        TransitionDirection::Next => second_of(time),
        TransitionDirection::Previous => -second_of(-time),
    };
    let changes_offset =
        |change: &TimeZoneTransition| change.offset() != zone.to_offset(near(change.timestamp().as_second() - 1));
    let change = match direction {
        TransitionDirection::Next => zone.following(near(start)).find(changes_offset),
        TransitionDirection::Previous => zone.preceding(near(start)).find(changes_offset),
    };
    let second = change?.timestamp().as_second();
    // Only what a yearly rule gave moves back with the start; history stays where it is.
    let shift = if second > HORIZON - CYCLE { start - near(start).as_second() } else { 0 };
    Some(EpochNanoseconds::from_seconds(second + shift))
}

/// A time with the same offset in every zone, within the database's years of -9999 to 9999.
fn near(second: i64) -> Timestamp {
    let moved = if second < HORIZON { second.max(-HORIZON) } else { HORIZON + second % CYCLE };
    Timestamp::from_second(moved).expect("eleven cycles from the epoch are within the range")
}

fn second_of(nanoseconds: i128) -> i64 {
    nanoseconds.div_euclid(NANOSECONDS_PER_SECOND) as i64
}

fn seconds(offset: Offset) -> UtcOffsetSeconds {
    UtcOffsetSeconds(offset.seconds().into())
}
