//! Scripts and their results, on a machine whose clock stands still in Paris.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use carnot_bytecode::Source;
use carnot_vm::rows::method;
use carnot_vm::{Environment, Extension, Intrinsic, Options, Setting, Vm};

fn evaluate(extensions: &'static [Extension], script: &str) -> String {
    let environment = Environment {
        clock: Some(Arc::new(|| SystemTime::UNIX_EPOCH + Duration::new(1_720_000_000, 123_456_789))),
        time_zone: Setting::Named("Europe/Paris".into()),
        ..Environment::default()
    };
    let options = Options { extensions, environment, stress_gc: true, ..Options::default() };
    let text = format!("with (Temporal) try {{ {script} }} catch (error) {{ error.name }}");
    Vm::new(&carnot_builtins::LIBRARY, options).unwrap().enter(1 << 20, |vm| {
        let result = vm.run_script(&Source::new("test.js".into(), text.into_bytes()));
        let Ok(text) = result.and_then(|value| value.to_string(vm)) else { panic!("{script} is malformed") };
        text.to_rust_string(vm)
    })
}

#[track_caller]
fn check(script: &str, expected: &str) {
    assert_eq!(evaluate(&[carnot_temporal::EXTENSION], script), expected, "{script}");
}

#[test]
fn classes_compute_and_print() {
    check("PlainDate.from('2024-01-31').add({ months: 1 })", "2024-02-29");
    check("PlainDate.from('2024-01-31').add({ months: 1 }, { overflow: 'reject' })", "RangeError");
    check("new PlainTime(23, 59, 59, 600).round('second')", "00:00:00");
    check("PlainDateTime.from('2020-01-01').until('2021-03-04T05:06', { largestUnit: 'year' })", "P1Y2M3DT5H6M");
    check("PlainYearMonth.from('2023-12').toPlainDate({ day: 40 })", "2023-12-31");
    check("Duration.from('P1M').total({ unit: 'day', relativeTo: '2024-02-01' })", "29");
    check("new Instant(-1n).epochMilliseconds", "-1");
    check("PlainDate.from('2024-03-11[u-ca=hebrew]').monthCode", "M06");
    check("Now.instant() < Now.instant()", "TypeError");
}

#[test]
fn numbers_beyond_the_types_of_the_library_keep_their_meaning() {
    check("PlainTime.from({ hour: -1, minute: 256 })", "00:59:00");
    check("PlainTime.from({ hour: -1 }, { overflow: 'reject' })", "RangeError");
    check("[4e9, 4e9 + 100].map(year => PlainMonthDay.from({ year, month: 2, day: 29 }))", "02-29,02-28");
    check("Duration.from({ nanoseconds: -1e300, days: -1e300 })", "RangeError");
    check("new Instant(1n << 128n)", "RangeError");
}

#[test]
fn the_host_supplies_the_clock_and_the_zone() {
    check("Now.zonedDateTimeISO()", "2024-07-03T11:46:40.123456789+02:00[Europe/Paris]");
    check("new Date().toTemporalInstant()", "2024-07-03T09:46:40.123Z");
}

#[test]
fn date_has_the_same_offsets_in_every_age() {
    check(
        "[-8e15, -2e12, 0, 1.72e12, 1.27e14, 8e15, 8e15 + 1.6e10].every(time =>
            new Date(time).getHours() === Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(Now.timeZoneId()).hour)",
        "true",
    );
}

#[test]
fn gaps_and_transitions_reach_beyond_the_years_of_the_database() {
    let transition = |start, direction| format!("ZonedDateTime.from('{start}').getTimeZoneTransition('{direction}')");
    check(&transition("+200000-01-01[Europe/Paris]", "next"), "+200000-03-26T03:00:00+02:00[Europe/Paris]");
    check(&transition("+200000-01-01[Asia/Tokyo]", "previous"), "1951-09-09T00:00:00+09:00[Asia/Tokyo]");
    check(&transition("-200000-01-01[Asia/Tokyo]", "next"), "1888-01-01T00:00:00+09:00[Asia/Tokyo]");
    check(&transition("2000-01-01[Asia/Tokyo]", "next"), "null");
    check("ZonedDateTime.from('+200000-03-26T02:30[Europe/Paris]').toPlainTime()", "03:30:00");
    check("ZonedDateTime.from('2018-11-04T12:00[America/Sao_Paulo]').startOfDay().hour", "1");
}

#[test]
fn equal_zones_have_equal_rules() {
    check("['wet', 'Europe/Lisbon'].map(name => new ZonedDateTime(0n, name).offset)", "+01:00,+01:00");
    check("new ZonedDateTime(0n, 'asia/calcutta').timeZoneId", "Asia/Calcutta");
}

#[test]
fn calendar_names_are_not_guessed() {
    check("new PlainDate(2000, 1, 1, 'IslamicC').calendarId", "islamic-civil");
    check("new PlainDate(2000, 1, 1, 'islamic')", "RangeError");
    check("PlainDate.from('2000-01-01[!u-ca=islamic]')", "RangeError");
    check("Now.plainDateISO().withCalendar('T12:00[u-ca=islamic]')", "RangeError");
    check("new Duration(1).total({ unit: 'day', relativeTo: '2000-01-01[u-ca=islamic]' })", "RangeError");
    check("PlainTime.from('12:00[u-ca=islamic]')", "12:00:00");
}

#[test]
fn only_the_largest_unit_can_be_auto() {
    check("new PlainTime().round('auto')", "RangeError");
    check("new Duration(1).total({ unit: 'auto', relativeTo: '2000-01-01' })", "RangeError");
}

#[test]
fn chinese_months_are_counted_within_a_limit() {
    let span = "const start = new PlainDate(2000, 1, 1, 'chinese'), end = start.add({ years: 200000 });";
    check(&format!("{span} start.until(end, {{ largestUnit: 'year' }})"), "P200000Y");
    check(&format!("{span} start.until(start.add({{ years: 19 }}), {{ largestUnit: 'month' }})"), "P235M");
    check(&format!("{span} start.until(end, {{ smallestUnit: 'month' }})"), "RangeError");
    check(&format!("{span} new Duration(200000).total({{ unit: 'month', relativeTo: start }})"), "RangeError");
    check(
        &format!("{span} new Duration(0, 1, 0, 7e7).round({{ smallestUnit: 'day', relativeTo: start }})"),
        "RangeError",
    );
}

#[test]
fn another_extension_can_localize() {
    const LOCALIZER: Extension =
        &[(
            Intrinsic::Private,
            &[method("localizeTemporal", 2, |_, this, args| {
                Ok(carnot_temporal::inner(this).map_or(this, |_| args.get(1)))
            })],
        )];
    let script = "new Duration(1).toLocaleString('fr', 'options')";
    check(script, "P1Y");
    assert_eq!(evaluate(&[carnot_temporal::EXTENSION, LOCALIZER], script), "options");
}
