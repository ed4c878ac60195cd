//! `Intl.Locale`.

mod info;
pub mod negotiate;
pub mod tag;

use icu_locale::subtags::{Variant, Variants};
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander, TransformResult};
use icu_locale_fallback::provider::Baked;

use crate::collator::CaseFirst;
use crate::date_time::HourCycle;
use crate::prelude::*;
use crate::record::Property;

pub static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Locale", 1, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("toString", 0, |vm, this, args| read(vm, this, args, Locale::to_string)),
    method("maximize", 0, |vm, this, args| expand(vm, this, args, LocaleExpander::maximize)),
    method("minimize", 0, |vm, this, args| expand(vm, this, args, LocaleExpander::minimize)),
    getter("get baseName", |vm, this, args| read(vm, this, args, |locale| locale.id.to_string())),
    getter("get language", |vm, this, args| read(vm, this, args, |locale| locale.id.language.to_string())),
    getter("get script", |vm, this, args| read(vm, this, args, |locale| Some(locale.id.script?.to_string()))),
    getter("get region", |vm, this, args| read(vm, this, args, |locale| Some(locale.id.region?.to_string()))),
    getter("get variants", |vm, this, args| {
        read(vm, this, args, |locale| Some(locale.id.variants.to_string()).filter(|text| !text.is_empty()))
    }),
    getter("get calendar", |vm, this, args| read_keyword(vm, this, args, "ca")),
    getter("get caseFirst", |vm, this, args| read_keyword(vm, this, args, "kf")),
    getter("get collation", |vm, this, args| read_keyword(vm, this, args, "co")),
    getter("get firstDayOfWeek", |vm, this, args| read_keyword(vm, this, args, "fw")),
    getter("get hourCycle", |vm, this, args| read_keyword(vm, this, args, "hc")),
    getter("get numberingSystem", |vm, this, args| read_keyword(vm, this, args, "nu")),
    getter("get numeric", |vm, this, args| {
        read(vm, this, args, |locale| tag::keyword(locale, "kn").is_some_and(|value| value.is_empty()))
    }),
    method("getCalendars", 0, |vm, this, args| list(vm, this, args, "ca", info::calendars)),
    method("getCollations", 0, |vm, this, args| list(vm, this, args, "co", info::collations)),
    method("getHourCycles", 0, |vm, this, args| list(vm, this, args, "hc", info::hour_cycles)),
    method("getNumberingSystems", 0, |vm, this, args| list(vm, this, args, "nu", info::numbering_systems)),
    method("getTextInfo", 0, info::get_text_info),
    method("getTimeZones", 0, info::get_time_zones),
    method("getWeekInfo", 0, info::get_week_info),
    to_string_tag(Locale::NAME),
]);

impl Slots for Locale {
    const NAME: &str = "Intl.Locale";
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let mut locale = tag::from_value(vm, args.get(0))?;
    let options = Options::coerced(vm, args.get(1))?;
    update_language(vm, &mut locale.id, options)?;
    let keywords = [
        ("ca", options.keyword(vm, "calendar")?),
        ("co", options.keyword(vm, "collation")?),
        ("fw", options.parsed(vm, "firstDayOfWeek", weekday_keyword)?),
        ("hc", options.choice::<HourCycle>(vm, "hourCycle")?.map(|cycle| cycle.name().into())),
        ("kf", options.choice::<CaseFirst>(vm, "caseFirst")?.map(|first| first.name().into())),
        ("kn", options.boolean(vm, "numeric")?.map(|is_numeric| is_numeric.to_string())),
        ("nu", options.keyword(vm, "numberingSystem")?),
    ];
    for (key, value) in keywords {
        value.inspect(|value| tag::set_keyword(&mut locale, key, value));
    }
    Ok(service::wrap(vm, prototype, tag::canonical(locale)))
}

/// <https://tc39.es/ecma402/#sec-updatelanguageid>
fn update_language(vm: &mut Vm, id: &mut LanguageIdentifier, options: Options) -> JsResult<()> {
    id.language = options.parsed(vm, "language", |text| text.parse().ok())?.unwrap_or(id.language);
    id.script = options.parsed(vm, "script", |text| text.parse().ok())?.or(id.script);
    id.region = options.parsed(vm, "region", |text| text.parse().ok())?.or(id.region);
    if let Some(variants) = options.parsed(vm, "variants", parse_variants)? {
        id.variants = variants;
    }
    Ok(())
}

fn parse_variants(text: &str) -> Option<Variants> {
    let mut variants: Vec<Variant> = text.split('-').map(|variant| variant.parse().ok()).collect::<Option<_>>()?;
    variants.sort_unstable();
    variants.is_sorted_by(|left, right| left < right).then(|| Variants::from_vec_unchecked(variants))
}

/// <https://tc39.es/ecma402/#sec-weekdaytouvalue>
fn weekday_keyword(text: &str) -> Option<String> {
    match text.as_bytes() {
        [digit @ b'0'..=b'7'] => Some(info::WEEKDAYS[usize::from(digit - b'0' + 6) % 7].into()),
        _ => tag::is_keyword_value(text).then(|| text.to_ascii_lowercase()),
    }
}

fn read<T: Property>(vm: &mut Vm, this: Value, args: Args, part: impl FnOnce(&Locale) -> T) -> JsResult<Value> {
    let locale = service::receiver::<Locale>(vm, this, args)?;
    Ok(part(&locale).into_value(vm).unwrap_or(Value::UNDEFINED))
}

fn read_keyword(vm: &mut Vm, this: Value, args: Args, key: &str) -> JsResult<Value> {
    read(vm, this, args, |locale| tag::keyword(locale, key))
}

/// The keyword's value alone, or else the values that the locale prefers.
fn list(vm: &mut Vm, this: Value, args: Args, key: &str, preferred: fn(&Locale) -> Vec<String>) -> JsResult<Value> {
    let locale = service::receiver::<Locale>(vm, this, args)?;
    array_of(vm, tag::keyword(&locale, key).map_or_else(|| preferred(&locale), |value| vec![value]))
}

fn expand(
    vm: &mut Vm,
    this: Value,
    args: Args,
    change: fn(&LocaleExpander, &mut LanguageIdentifier) -> TransformResult,
) -> JsResult<Value> {
    let mut locale = Locale::clone(&*service::receiver(vm, this, args)?);
    let expander = LocaleExpander::new_extended();
    // ICU4X leaves `und` alone where no rule matches, but UTS 35 then uses the rule for `und` itself.
    if locale.id.language.is_unknown() && expander.maximize(&mut locale.id) == TransformResult::Unmodified {
        locale.id.language = Baked::SINGLETON_LOCALE_LIKELY_SUBTAGS_LANGUAGE_V1.und.0;
    }
    change(&expander, &mut locale.id);
    let prototype = vm.intrinsic(&PROTOTYPE);
    Ok(service::wrap(vm, prototype, locale))
}
