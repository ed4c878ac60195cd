//! What a locale prefers: the `get…` methods of `Intl.Locale`.

use icu_calendar::week::WeekInformation;
use icu_locale::subtags::{Region, region};
use icu_locale::{Direction, LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander};

use super::negotiate::available_prefix;
use super::tag;
use crate::collator;
use crate::date_time::{Calendar, HourCycle, zone};
use crate::number::Numerals;
use crate::prelude::*;

/// The values of the `fw` keyword, from day 1 to day 7.
pub const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// <https://tc39.es/ecma402/#sec-regionpreference>
fn preferred_region(locale: &Locale) -> Region {
    let subdivision = |key| {
        let value = tag::keyword(locale, key)?;
        value.get(..2)?.parse().or_else(|_| value.get(..3).unwrap_or_default().parse()).ok()
    };
    let likely = || {
        let mut id = locale.id.clone();
        LocaleExpander::new_extended().maximize(&mut id);
        id.region
    };
    subdivision("rg").or(locale.id.region).or_else(|| subdivision("sd")).or_else(likely).unwrap_or(region!("001"))
}

fn in_preferred_region(locale: &Locale) -> LanguageIdentifier {
    (locale.id.language, locale.id.script, Some(preferred_region(locale))).into()
}

pub fn calendars(locale: &Locale) -> Vec<String> {
    let mut calendars = vec![Calendar::preferred(&in_preferred_region(locale)), Calendar::Gregorian];
    calendars.dedup();
    calendars.into_iter().map(|calendar| calendar.name().into()).collect()
}

pub fn collations(locale: &Locale) -> Vec<String> {
    let locale = available_prefix(&locale.id).unwrap_or(LanguageIdentifier::UNKNOWN).into();
    collator::COLLATIONS.into_iter().filter(|name| collator::has_collation(&locale, name)).map(str::to_owned).collect()
}

/// ICU4X has hour cycles only in each locale's patterns. Without those, the region's main language stands in.
pub fn hour_cycles(locale: &Locale) -> Vec<String> {
    let mut id = in_preferred_region(locale);
    if id.region != locale.id.region && tag::keyword(locale, "rg").is_some() || available_prefix(&id).is_none() {
        id = LanguageIdentifier { region: id.region, ..LanguageIdentifier::UNKNOWN };
        LocaleExpander::new_extended().maximize(&mut id);
    }
    vec![HourCycle::preferred(&id.into()).name().into()]
}

pub fn numbering_systems(locale: &Locale) -> Vec<String> {
    vec![Numerals::new(&(&locale.id).into(), None).name]
}

pub fn get_text_info(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let locale = service::receiver::<Locale>(vm, this, args)?;
    let direction = match LocaleDirectionality::new_extended().get(&locale.id) {
        Some(Direction::RightToLeft) => vm.string("rtl").into(),
        Some(_) => vm.string("ltr").into(),
        None => Value::UNDEFINED,
    };
    Ok(Record::new(vm).put("direction", direction).finish())
}

pub fn get_time_zones(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let region = service::receiver::<Locale>(vm, this, args)?.id.region;
    region.map_or(Ok(Value::UNDEFINED), |region| array_of(vm, zone::primary_names(Some(region))))
}

pub fn get_week_info(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let locale = service::receiver::<Locale>(vm, this, args)?;
    let week = WeekInformation::try_new((&in_preferred_region(&locale)).into()).expect(crate::data::IN_ROOT);
    let chosen = tag::keyword(&locale, "fw").and_then(|name| WEEKDAYS.iter().position(|&day| day == name));
    let mut weekend: Vec<_> = week.weekend().map(|day| day as i16).collect();
    weekend.sort_unstable();
    let (first_day, weekend) = (chosen.map_or(week.first_weekday as i16, |day| day as i16 + 1), array_of(vm, weekend)?);
    Ok(Record::new(vm).put("firstDay", first_day).put("weekend", weekend).finish())
}
