//! `Intl.Collator` and `localeCompare`.

mod letters;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider::{Baked, CollationMetadataV1};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale::Locale;

use crate::cache;
use crate::case::this_string;
use crate::data::{IN_ROOT, locate};
use crate::locale::tag;
use crate::marks::break_long_runs;
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Collator", 0, service::call_or_construct::<Collator>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<Collator>),
    getter("get compare", |vm, this, args| service::bind::<Collator>(vm, this, args, &COMPARE)),
    to_string_tag(Collator::NAME),
]);

static COMPARE: Native = Native::new("", 2, |vm, _, args| {
    let (left, right) = (args.get(0).to_string(vm)?, args.get(1).to_string(vm)?);
    Ok(service::with_bound(args, |collator: &Collator| collator.compare(left.units(vm), right.units(vm))))
});

choices! {
    Usage { Sort = "sort", Search = "search" }
    CaseFirst { Upper = "upper", Lower = "lower", False = "false" }
    Sensitivity { Base = "base", Accent = "accent", Case = "case", Variant = "variant" }
}

/// The values of the `co` keyword that ICU4X has for some locale.
pub const COLLATIONS: [&str; 10] =
    ["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"];

pub fn has_collation(locale: &DataLocale, name: &str) -> bool {
    COLLATIONS.contains(&name) && load::<CollationMetadataV1>(&Baked, locale, name).is_some()
}

struct Collator {
    locale: String,
    usage: Usage,
    sensitivity: Sensitivity,
    collation: Option<String>,
    inner: CollatorBorrowed<'static>,
    /// Whether base letters have the order of the root collation.
    is_plain: bool,
}

impl Slots for Collator {
    const NAME: &str = "Intl.Collator";
}

impl Service for Collator {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.collator>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let requested = tag::canonical_list(vm, locales)?;
        let options = Options::coerced(vm, options)?;
        let usage = options.choice(vm, "usage")?.unwrap_or(Usage::Sort);
        let mut locale = Negotiation::among(vm, requested, options)?;
        let (collation, preferences) = read_preferences(vm, &mut locale, options, usage)?;
        let sensitivity = options.choice(vm, "sensitivity")?.unwrap_or(Sensitivity::Variant);
        let settings = settings(sensitivity, options.boolean(vm, "ignorePunctuation")?);
        let inner = CollatorBorrowed::try_new(preferences, settings).expect(IN_ROOT);
        let resolved = inner.resolved_options();
        let tailoring = locate::<CollationMetadataV1>(&Baked, &locale.data_locale(), "");
        let is_plain = tailoring.is_some_and(|(_, holder)| holder.is_unknown())
            && collation.is_none()
            && resolved.numeric == CollationNumericOrdering::False
            && resolved.alternate_handling == AlternateHandling::NonIgnorable;
        Ok(Collator { locale: locale.tag(), usage, sensitivity, collation, inner, is_plain })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        let resolved = self.inner.resolved_options();
        record.put("locale", &self.locale).put("usage", self.usage).put("sensitivity", self.sensitivity);
        record.put("ignorePunctuation", resolved.alternate_handling == AlternateHandling::Shifted);
        record.put("collation", self.collation.as_deref().unwrap_or("default"));
        record.put("numeric", resolved.numeric == CollationNumericOrdering::True);
        record.put("caseFirst", resolved.case_first.as_str());
        Ok(())
    }
}

fn read_preferences(
    vm: &mut Vm,
    locale: &mut Negotiation,
    options: Options,
    usage: Usage,
) -> JsResult<(Option<String>, CollatorPreferences)> {
    let (collation, data_locale) = (options.keyword(vm, "collation")?, locale.data_locale());
    let is_supported = |name: &str| usage == Usage::Sort && has_collation(&data_locale, name);
    let collation = locale.keyword("co", collation.as_deref(), is_supported);
    let mut tailored = Locale::from(locale.language().clone());
    collation.as_ref().inspect(|name| tag::set_keyword(&mut tailored, "co", name));
    let mut preferences = CollatorPreferences::from(&tailored);

    let numeric = options.boolean(vm, "numeric")?.map(|is_numeric| is_numeric.to_string());
    let numeric = locale.keyword("kn", numeric.as_deref(), |value| matches!(value, "" | "false"));
    preferences.numeric_ordering = numeric.filter(String::is_empty).map(|_| CollationNumericOrdering::True);
    preferences.case_first = locale.choice("kf", options.choice(vm, "caseFirst")?).map(|first| match first {
        CaseFirst::Upper => CollationCaseFirst::Upper,
        CaseFirst::Lower => CollationCaseFirst::Lower,
        CaseFirst::False => CollationCaseFirst::False,
    });
    Ok((collation, preferences))
}

fn settings(sensitivity: Sensitivity, ignores_punctuation: Option<bool>) -> CollatorOptions {
    let mut settings = CollatorOptions::default();
    settings.strength = Some(match sensitivity {
        Sensitivity::Base | Sensitivity::Case => Strength::Primary,
        Sensitivity::Accent => Strength::Secondary,
        Sensitivity::Variant => Strength::Tertiary,
    });
    settings.case_level = (sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
    settings.alternate_handling = ignores_punctuation
        .map(|ignores| if ignores { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
    settings
}

impl Collator {
    #[inline]
    fn compare(&self, left: Units, right: Units) -> Value {
        if self.is_plain
            && let Some(order) = letters::compare(left, right)
        {
            return Value::int(order as i32);
        }
        let broken = [left, right].map(|text| if let Units::Utf16(text) = text { break_long_runs(text) } else { None });
        let order =
            match (broken[0].as_deref().map_or(left, Units::Utf16), broken[1].as_deref().map_or(right, Units::Utf16)) {
                (Units::Latin1(left), Units::Latin1(right)) => self.inner.compare_latin1(left, right),
                (Units::Latin1(left), Units::Utf16(right)) => self.inner.compare_latin1_utf16(left, right),
                (Units::Utf16(left), Units::Latin1(right)) => self.inner.compare_latin1_utf16(right, left).reverse(),
                (Units::Utf16(left), Units::Utf16(right)) => self.inner.compare_utf16(left, right),
            };
        Value::int(order as i32)
    }
}

/// <https://tc39.es/ecma402/#sup-String.prototype.localeCompare>
pub fn locale_compare(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (left, right) = (this_string(vm, this, args)?, args.get(0).to_string(vm)?);
    let (left, right, arguments) = (left.units(vm), right.units(vm), [args.get(1), args.get(2)]);
    match cache::find::<Collator>(vm, arguments, 0) {
        Some(collator) => Ok(collator.compare(left, right)),
        None => Ok(cached(vm, arguments, 0, Collator::new)?.compare(left, right)),
    }
}
