//! Calendars, from their names and from the objects that have one.

use crate::prelude::*;

/// The calendar that a constructor takes: a bare identifier, if anything.
pub(crate) fn from_identifier(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    let name = convert::optional(vm, value, |vm, value| convert::string(vm, value, "calendar"))?;
    name.map_or(Ok(Calendar::ISO), |name| named(vm, &name))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalcalendaridentifier>
pub(crate) fn from_value(vm: &mut Vm, value: Value) -> JsResult<Calendar> {
    if let Some(calendar) = slot(value) {
        return Ok(calendar);
    }
    let text = convert::string(vm, value, "calendar")?;
    // Every name starts with a letter; a date or a time starts with none but `T`, which no name does.
    if text.starts_with(|first: char| first.is_ascii_alphabetic() && !first.eq_ignore_ascii_case(&'t')) {
        return named(vm, &text);
    }
    check_annotation(vm, &text)?;
    text.parse::<Calendar>().or_throw(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalcalendarslotvaluewithisodefault>
pub(crate) fn of_item(vm: &mut Vm, item: Object) -> JsResult<Calendar> {
    if let Some(calendar) = slot(item.into()) {
        return Ok(calendar);
    }
    let value = item.get(vm, "calendar")?;
    Ok(convert::optional(vm, value, from_value)?.unwrap_or_default())
}

pub(crate) fn slot(value: Value) -> Option<Calendar> {
    inner(value)?.calendar().cloned()
}

/// For a string that the library is to parse as a date, since it accepts more names than [`named`] does.
pub(crate) fn check_annotation(vm: &mut Vm, text: &str) -> JsResult<()> {
    annotation(text).map_or(Ok(()), |name| named(vm, name).map(drop))
}

/// Guards a result that has months as its largest unit. In two calendars the library counts them in quadratic
/// time, and cannot be interrupted.
pub(crate) fn limit_month_count(vm: &mut Vm, calendar: &Calendar, years: impl FnOnce() -> f64) -> JsResult<()> {
    const MOST_YEARS: u32 = 10_000;
    if [Calendar::CHINESE, Calendar::DANGI].contains(calendar) && years().abs() > MOST_YEARS.into() {
        return Err(vm.raise(message::TOO_MANY_MONTHS, (calendar.identifier(), MOST_YEARS)));
    }
    Ok(())
}

/// The name in the first `[u-ca=…]`, which is the one that counts.
fn annotation(text: &str) -> Option<&str> {
    text.split('[').skip(1).find_map(|part| part.trim_start_matches('!').strip_prefix("u-ca=")?.strip_suffix(']'))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-canonicalizecalendar>. The library would also guess at names
/// such as `islamic`, as only `Intl.DateTimeFormat` may.
fn named(vm: &mut Vm, name: &str) -> JsResult<Calendar> {
    const ALIASES: [&str; 2] = ["ethiopic-amete-alem", "islamicc"];
    let is_exact = |calendar: &Calendar| {
        ALIASES.iter().chain([&calendar.identifier()]).any(|exact| exact.eq_ignore_ascii_case(name))
    };
    Calendar::try_from_utf8(name.as_bytes())
        .ok()
        .filter(is_exact)
        .ok_or_else(|| vm.raise(message::UNKNOWN_CALENDAR, name))
}
