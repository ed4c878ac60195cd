//! Scripts and the text that they must give.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use carnot_bytecode::Source;
use carnot_vm::{Environment, Extension, Options, Setting, Vm};

const EXTENSIONS: &[Extension] = &[
    carnot_intl::EXTENSION,
    #[cfg(feature = "temporal")]
    carnot_temporal::EXTENSION,
];

const PRELUDE: &str = "
    var day = new Date('2027-01-02T15:04:05.678Z');
    var number = (value, options, locale) => new Intl.NumberFormat(locale, options).format(value);
    var date = (options, locale) => new Intl.DateTimeFormat(locale, options).format(day);
    var until = (end, options) => new Intl.DateTimeFormat('en', options).formatRange(day, new Date(end));
    var list = parts => parts.map(part => Object.values(part).join(':')).join('|');
";

/// Each case is a script and its result, or the name of what it throws. Every kind of space counts as a plain one.
fn check_with(options: Options, cases: &[(&str, &str)]) {
    let mut vm = Vm::new(&carnot_builtins::LIBRARY, Options { extensions: EXTENSIONS, ..options }).unwrap();
    vm.enter(1 << 20, |vm| {
        let mut run = |script: String| {
            let result = vm.run_script(&Source::new("test.js".into(), script.into_bytes()));
            result.and_then(|value| value.to_string(vm)).ok().map(|text| text.to_rust_string(vm))
        };
        run(PRELUDE.into()).unwrap();
        for (script, expected) in cases {
            let actual = run(format!("try {{ {script} }} catch (error) {{ error.name }}"));
            assert_eq!(
                actual.map(|text| text.replace(char::is_whitespace, " ")).as_deref(),
                Some(*expected),
                "{script}"
            );
        }
    });
}

fn check(cases: &[(&str, &str)]) {
    check_with(Options { stress_gc: true, ..Options::default() }, cases);
}

#[test]
fn locales() {
    check(&[
        ("Intl.getCanonicalLocales(['EN-us', 'iw', 'en-US'])", "en-US,he"),
        ("Intl.Collator('generic').resolvedOptions().locale", "en-US"),
        ("Intl.getCanonicalLocales('en_US')", "RangeError"),
        ("Intl.Collator.supportedLocalesOf(['tlh', 'de-CH', 'und'])", "de-CH"),
        ("new Intl.NumberFormat(['tlh', 'th-u-nu-thai-ca-roc']).resolvedOptions().locale", "th-u-nu-thai"),
        ("new Intl.Locale('zh', { region: 'TW', hourCycle: 'h23' }).maximize()", "zh-Hant-TW-u-hc-h23"),
        ("new Intl.Locale('und').maximize()", "en-Latn-US"),
        (
            "['GA', 'IL', 'GM'].map(region => new Intl.Locale('und', { region }).getTimeZones())",
            "Africa/Libreville,Asia/Jerusalem,Africa/Banjul",
        ),
        ("JSON.stringify(new Intl.Locale('he').getWeekInfo())", r#"{"firstDay":7,"weekend":[5,6]}"#),
    ]);
}

#[test]
fn the_host_sets_the_defaults() {
    let environment = Environment {
        clock: Some(Arc::new(|| UNIX_EPOCH + Duration::from_secs(1_800_000_000))),
        time_zone: Setting::Named("Asia/Tokyo".into()),
        locale: Setting::Named("de-DE".into()),
        ..Environment::default()
    };
    let cases = [
        (
            "new Intl.DateTimeFormat(undefined, { dateStyle: 'long', timeStyle: 'short' }).format()",
            "15. Januar 2027 um 17:00",
        ),
        (
            "[day.toLocaleString(), day.toLocaleDateString(), day.toLocaleTimeString()].join('|')",
            "3.1.2027, 00:04:05|3.1.2027|00:04:05",
        ),
        (
            "[undefined, 'en', 'tlh', undefined].map(locale => 1234.5.toLocaleString(locale)).join(' ')",
            "1.234,5 1,234.5 1.234,5 1.234,5",
        ),
    ];
    check_with(Options { environment, ..Options::default() }, &cases);
}

#[test]
fn numbers() {
    check(&[
        ("number(-1234567.891, { style: 'currency', currency: 'EUR' }, 'de')", "-1.234.567,89 €"),
        ("number(-5, { style: 'currency', currency: 'usd', currencySign: 'accounting' })", "($5.00)"),
        ("number(1234.5, { style: 'currency', currency: 'JPY', currencyDisplay: 'code' })", "JPY 1,235"),
        ("number(12345678, {}, 'en-IN')", "1,23,45,678"),
        ("number(0.256, { style: 'percent' }, 'tr')", "%26"),
        ("number(999999, { notation: 'compact' })", "1M"),
        ("number(-1000, { notation: 'compact', compactDisplay: 'long' }, 'fr')", "-1 mille"),
        ("number(0.00012345, { notation: 'engineering' })", "123.45E-6"),
        ("number(50, { style: 'unit', unit: 'kilometer-per-hour' })", "50 km/h"),
        ("number(5, { style: 'unit', unit: 'megabyte' })", "5 megabyte"),
        ("/-1/.test(number(-1, { style: 'unit', unit: 'day', unitDisplay: 'long' }, 'ar'))", "true"),
        ("number(1.075, { roundingIncrement: 5, minimumFractionDigits: 2, maximumFractionDigits: 2 })", "1.10"),
        ("number('12345678901234567890.5')", "12,345,678,901,234,567,890.5"),
        ("number('0.5' + '0'.repeat(1e5) + '1', { maximumFractionDigits: 0, roundingMode: 'halfEven' })", "1"),
        ("(10n ** 32000n - 1n).toLocaleString().length", "42666"),
        ("(10n ** 32000n).toLocaleString()", "RangeError"),
        ("new Intl.NumberFormat('de', { style: 'currency', currency: 'EUR' }).formatRange(3, 5)", "3,00–5,00 €"),
        ("new Intl.NumberFormat('en', { style: 'percent' }).formatRange(-5, -3)", "-500% – -300%"),
        (
            "list(new Intl.NumberFormat().formatToParts(-1000.5))",
            "minusSign:-|integer:1|group:,|integer:000|decimal:.|fraction:5",
        ),
        (
            "[1000, [2000n], Float64Array.of(0.5)].toLocaleString('de', { minimumFractionDigits: 1 })",
            "1.000,0,2.000,0,0,5",
        ),
    ]);
}

#[test]
fn dates() {
    check(&[
        ("day.toLocaleString()", "1/2/2027, 3:04:05 PM"),
        (
            "date({ dateStyle: 'full', timeStyle: 'long', timeZone: 'america/new_york' })",
            "Saturday, January 2, 2027 at 10:04:05 AM EST",
        ),
        ("date({ month: 'short', day: 'numeric' }, 'de')", "2. Jan."),
        ("date({ minute: '2-digit', second: '2-digit', fractionalSecondDigits: 2 }, 'fr')", "04:05,67"),
        ("date({ timeStyle: 'long', timeZone: '+08' }, 'zh')", "GMT+8 23:04:05"),
        ("date({ dateStyle: 'long' }, 'ja-u-ca-japanese')", "令和9年1月2日"),
        ("date({ dateStyle: 'long', calendar: 'hebrew' })", "23 Tevet 5787"),
        ("date({ timeStyle: 'long', timeZone: '-00:00' })", "3:04:05 PM GMT"),
        ("date({ timeZone: 'Mars/Olympus' })", "RangeError"),
        ("date({ dateStyle: 'long', hour: 'numeric' })", "TypeError"),
        ("new Date(8.64e15).toLocaleString('en', { timeZone: 'Europe/Paris' })", "9/13/275760, 2:00:00 AM"),
        ("until('2027-01-09', { dateStyle: 'medium' })", "Jan 2 – 9, 2027"),
        ("until('2028-01-09', { month: 'long' })", "January 2027 – January 2028"),
        ("until('2027-01-02T17:00Z', { timeStyle: 'short' })", "3:04 – 5:00 PM"),
        ("until('2027-01-03T17:00Z', { timeStyle: 'short' })", "1/2/2027, 3:04 PM – 1/3/2027, 5:00 PM"),
        ("until('2027-01-02T17:00Z')", "1/2/2027"),
    ]);
}

#[cfg(feature = "temporal")]
#[test]
fn temporal_values() {
    check(&[
        ("Temporal.PlainDate.from('2027-01-02').toLocaleString('de', { dateStyle: 'long' })", "2. Januar 2027"),
        (
            "Temporal.PlainDateTime.from('2027-03-14T02:30').toLocaleString('en', { timeZone: 'America/New_York' })",
            "3/14/2027, 2:30:00 AM",
        ),
        (
            "Temporal.ZonedDateTime.from('2027-07-02T10:00[America/Chicago]').toLocaleString()",
            "7/2/2027, 10:00:00 AM CDT",
        ),
        ("Temporal.Instant.fromEpochNanoseconds(-1n).toLocaleString()", "12/31/1969, 11:59:59 PM"),
        ("Temporal.Duration.from('PT1H30M').toLocaleString('en', { style: 'long' })", "1 hour, 30 minutes"),
        ("new Temporal.PlainYearMonth(-271821, 4, 'gregory').toLocaleString('en', { era: 'short' })", "4/271822 BC"),
        ("Temporal.PlainMonthDay.from('01-02').toLocaleString()", "RangeError"),
        ("new Intl.DateTimeFormat('en', { year: 'numeric' }).format(new Temporal.PlainTime())", "TypeError"),
        ("new Intl.DateTimeFormat().formatRange(day, day.toTemporalInstant())", "TypeError"),
    ]);
}

#[test]
fn words() {
    check(&[
        ("[1, 2, 5, 1.5].map(count => new Intl.PluralRules('pl').select(count))", "one,few,many,other"),
        ("new Intl.ListFormat('es').format(['agua', 'hielo'])", "agua y hielo"),
        ("escape(new Intl.ListFormat().format(['\\ud800', '']))", "%uD800%20and%20"),
        ("new Intl.RelativeTimeFormat('de', { numeric: 'auto' }).format(-2, 'days')", "vorgestern"),
        ("list(new Intl.RelativeTimeFormat().formatToParts(3, 'week'))", "literal:in |integer:3:week|literal: weeks"),
        ("new Intl.DisplayNames('fr', { type: 'region' }).of('de')", "Allemagne"),
        (
            "new Intl.DurationFormat('en', { style: 'digital' }).format({ days: -1, seconds: -5, milliseconds: -50 })",
            "-1 day, 0:00:05.05",
        ),
        ("Array.from(new Intl.Segmenter().segment('e\\u0301🇫🇷!'), part => part.index)", "0,2,6"),
        ("new Intl.Segmenter('en', { granularity: 'word' }).segment(`It's 3.5 m`).containing(6).segment", "3.5"),
        ("escape('i\\ud800i'.toLocaleUpperCase('tr'))", "%u0130%uD800%u0130"),
    ]);
}

#[test]
fn collation() {
    check(&[
        ("['z', 'ä', 'Z', 'a'].sort(new Intl.Collator('de').compare)", "a,ä,z,Z"),
        ("['z', 'ä', 'Z', 'a'].sort((left, right) => left.localeCompare(right, 'sv'))", "a,z,Z,ä"),
        ("['ch', 'd', 'i'].sort(new Intl.Collator('cs').compare)", "d,ch,i"),
        ("'a10'.localeCompare('a9', 'en', { numeric: true })", "1"),
        ("'a-c'.localeCompare('ab', 'en', { ignorePunctuation: true })", "1"),
        ("'a'.localeCompare('Á', 'en', { sensitivity: 'base' })", "0"),
    ]);
}

/// A leading control character has no weight, but it keeps a comparison off the short cut for Latin letters.
#[test]
fn the_short_cut_agrees_with_the_collator() {
    let script = r"
        let seed = 1, disagreements = [];
        const below = limit => (seed = seed * 48271 % 2147483647) % limit;
        const character = () => below(3) ? 'aAlLs ·ßæłé\u0301'[below(12)] : String.fromCharCode(below(0x190));
        const word = () => Array.from({ length: below(4) }, character).join('');
        for (const sensitivity of ['base', 'case', 'variant']) {
            const { compare } = new Intl.Collator('en', { sensitivity });
            for (let round = 0; round < 20000; round++) {
                const left = word(), right = word();
                if (compare(left, right) !== compare('\0' + left, '\0' + right)) disagreements.push([left, right]);
            }
        }
        JSON.stringify(disagreements)
    ";
    check_with(Options::default(), &[(script, "[]")]);
}

/// Each of these takes minutes if ICU4X gets the text as it is.
#[test]
fn long_unbroken_text_takes_linear_time() {
    let count = |text| format!("[...new Intl.Segmenter('en', {{ granularity: 'word' }}).segment({text})].length");
    let cases = [
        (&*count("'天气'.repeat(3e5)"), "300000"),
        (&*count("`it's 3.5 🇫🇷`.repeat(1e3) + 'a'.repeat(1e5)"), "5001"),
        (r"'\u0f71'.repeat(1e5).localeCompare('\u0f71'.repeat(1e5) + '\u0f72')", "-1"),
        (r"('ά' + '\u0301'.repeat(5e5)).toLocaleUpperCase('el')", "RangeError"),
    ];
    check_with(Options::default(), &cases);
}

/// Loading data must not fail for any mix of locale, calendar and fields.
#[test]
fn every_calendar_has_its_data() {
    let script = "
        const texts = [];
        for (const locale of ['en', 'ar-EG', 'zh-TW', 'ko', 'he', 'fa', 'my', 'haw'])
            for (const calendar of Intl.supportedValuesOf('calendar'))
                for (const fields of [{ era: 'narrow' }, { month: 'narrow' }, { dateStyle: 'full', timeStyle: 'full' }]) {
                    const format = new Intl.DateTimeFormat(locale, { calendar, ...fields });
                    texts.push(format.formatRange(-8.64e15, 8.64e15), format.formatRange(0, 4e9));
                }
        texts.filter(text => !text || /[{}]/.test(text)).length
    ";
    check_with(Options::default(), &[(script, "0")]);
}
