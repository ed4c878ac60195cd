//! Finds the locale's pattern for a request.
//!
//! ICU4X has patterns for some sets of fields, in three lengths. The nearest one is taken, and its fields are then
//! given the widths that were asked for.

use icu_datetime::provider::Baked;
use icu_datetime::provider::semantic_skeletons::{DatetimePatternsGlueV1, DatetimePatternsTimeV1, GluePattern};

use super::pattern::{Item, Key, Length, Pattern, fields_mut, find, join};
use super::request::Component::*;
use super::request::{Form, Request, Style};
use super::{Calendar, Context};
use crate::data::IN_ROOT;
use crate::prelude::*;

choices! {
    HourCycle { H11 = "h11", H12 = "h12", H23 = "h23", H24 = "h24" }
}

/// The symbol of each [`HourCycle`].
const HOUR_SYMBOLS: [char; 4] = ['K', 'h', 'H', 'k'];

impl HourCycle {
    pub fn preferred(locale: &DataLocale) -> Self {
        Self::of(&time_pattern(locale, Key { skeleton: "j", length: Length::Medium, variant: 1 }))
    }

    /// For the `hour12` option. A locale that starts at zero shows that only in its pattern with a weekday.
    pub fn preferred_twelve(locale: &DataLocale) -> Self {
        let cycle = weekday_time_pattern(locale, 0).map(|pattern| Self::of(&pattern));
        cycle.filter(|cycle| cycle.is_twelve()).unwrap_or(Self::H12)
    }

    fn of(pattern: &[Item]) -> Self {
        let symbol = find(pattern, Hour).map(|hour| hour.symbol);
        HOUR_SYMBOLS.iter().position(|&known| Some(known) == symbol).map_or(Self::H23, |index| Self::ALL[index])
    }

    pub fn is_twelve(self) -> bool {
        self <= Self::H12
    }
}

fn time_pattern(locale: &DataLocale, key: Key) -> Pattern {
    key.pattern(load::<DatetimePatternsTimeV1>(&Baked, locale, key.skeleton).expect(IN_ROOT).get())
}

fn weekday_time_pattern(locale: &DataLocale, variant: usize) -> Option<Pattern> {
    let key = Key { skeleton: "ej", length: Length::Medium, variant };
    Some(key.pattern((Calendar::Gregorian.tables().patterns)(locale, key.skeleton)?.get()))
}

impl Context {
    pub(super) fn select(&self, request: &Request) -> Pattern {
        if let Some(pattern) = self.weekday_with_time(request) {
            return self.with_zone(pattern, request, |item| item);
        }
        let time = self.with_zone(self.time(request), request, |item| item);
        self.date_with_time(request, self.date(request), time, false, |item| item)
    }

    /// `wrap` turns an item that is added into a `T`, here and in `with_zone`.
    pub(super) fn date_with_time<T: Copy>(
        &self,
        request: &Request,
        date: Vec<T>,
        time: Vec<T>,
        is_range: bool,
        wrap: impl Fn(Item) -> T,
    ) -> Vec<T> {
        if date.is_empty() || time.is_empty() {
            return [date, time].concat();
        }
        // The long glue says "at", which does not go with a range.
        let glue = match date_length(request) {
            Length::Long if !is_range => "ldt",
            Length::Long | Length::Medium => "mdt",
            Length::Short => "sdt",
        };
        join(self.glue(glue).get(), [&time, &date, &[]], |character| wrap(Item::Literal(character)))
    }

    pub(super) fn with_zone<T: Copy>(&self, time: Vec<T>, request: &Request, wrap: impl Fn(Item) -> T) -> Vec<T> {
        let Some(zone) = request.zone.map(|form| wrap(Item::zone(form))) else { return time };
        if time.is_empty() {
            return vec![zone];
        }
        join(self.glue("mtz").get(), [&time, &[], &[zone]], |character| wrap(Item::Literal(character)))
    }

    fn glue(&self, name: &str) -> Data<GluePattern<'static>> {
        load::<DatetimePatternsGlueV1>(&Baked, &self.locale, name).expect(IN_ROOT)
    }

    fn date_pattern(&self, key: Key) -> Pattern {
        key.pattern((self.calendar.tables().patterns)(&self.locale, key.skeleton).expect(IN_ROOT).get())
    }

    pub(super) fn date_key(&self, request: &Request) -> Option<Key> {
        let skeleton = match [Year, Month, Day, Weekday].map(|component| request.has(component)) {
            [true, _, true, true] => "ym0de",
            [true, _, true, false] => "ym0d",
            [false, true, true, true] => "m0de",
            [false, true, true, false] => "m0d",
            [false, false, true, true] => "de",
            [false, false, true, false] => "d",
            [true, true, false, _] => "ym0",
            [true, false, false, _] => "y",
            [false, true, false, _] => "m0",
            [false, false, false, true] => "e",
            [false, false, false, false] => return None,
        };
        let has_era = request.has(Era) && !self.calendar.is_cyclic();
        let variant = if request.date_style.is_some() { 0 } else { 1 + usize::from(has_era) };
        let key = Key { skeleton, length: date_length(request), variant };
        // Some locales write the month of a medium date as a number.
        let needs_name = key.length == Length::Medium && request.date_style.is_none();
        let lacks_name = needs_name && find(&self.date_pattern(key), Month).is_some_and(|month| !month.is_text());
        Some(if lacks_name { Key { length: Length::Long, ..key } } else { key })
    }

    pub(super) fn date(&self, request: &Request) -> Pattern {
        let key = self.date_key(request);
        let mut pattern = key.map(|key| self.date_pattern(key)).unwrap_or_default();
        if request.date_style.is_some() {
            return pattern;
        }
        for (component, symbol) in [(Era, 'G'), (Weekday, 'E')] {
            let exists = component != Era || !self.calendar.is_cyclic();
            if exists && request.has(component) && find(&pattern, component).is_none() {
                pattern.extend((!pattern.is_empty()).then_some(Item::Literal(' ')));
                pattern.push(Item::new(symbol, 3));
            }
        }
        let is_numeric = request.form(Month).is_some_and(|form| form >= Form::Numeric);
        let keeps_padding = !is_numeric || !self.pads_only_in_styles();
        adjust(&mut pattern, request, keeps_padding);
        pattern
    }

    /// The patterns come from the date styles. Where even the medium style is numeric, it pads the day and month
    /// to stand out from the plain form, unless the locale follows ISO 8601.
    fn pads_only_in_styles(&self) -> bool {
        let medium = self.date_pattern(Key { skeleton: "ym0d", length: Length::Medium, variant: 0 });
        let is_padded = |component| find(&medium, component).is_some_and(|field| field.width == 2);
        is_padded(Month) && is_padded(Day) && !medium.contains(&Item::Literal('-'))
    }

    pub(super) fn time_key(&self, request: &Request) -> Key {
        let skeleton = match self.hour_cycle.is_twelve() {
            is_twelve if is_twelve == self.preferred_hour_cycle.is_twelve() => "j",
            true => "h",
            false => "h0",
        };
        let has_seconds = request.has(Second) || request.fraction_digits.is_some();
        Key { skeleton, length: Length::Medium, variant: if has_seconds { 2 } else { request.has(Minute).into() } }
    }

    pub(super) fn time(&self, request: &Request) -> Pattern {
        if !request.has_time() {
            return Pattern::new();
        }
        let mut pattern = time_pattern(&self.locale, self.time_key(request));
        if !request.has(Hour) {
            pattern = without_hour(&pattern, request);
        }
        self.finish_time(pattern, request)
    }

    /// A weekday is not joined to a time as a date is.
    fn weekday_with_time(&self, request: &Request) -> Option<Pattern> {
        if !request.has(Weekday) || !request.has(Hour) || request.has_any(&[Era, Year, Month, Day]) {
            return None;
        }
        let pattern = weekday_time_pattern(&self.locale, self.time_key(request).variant)?;
        (HourCycle::of(&pattern).is_twelve() == self.hour_cycle.is_twelve()).then(|| self.finish_time(pattern, request))
    }

    /// ICU4X's plain time patterns pad the hour in some locales that do not, such as Spanish, but those with a weekday
    /// are right. Beside two-digit minutes, a numeric hour is taken at its word, as in Node.
    fn is_hour_unpadded(&self, request: &Request) -> bool {
        let hour = weekday_time_pattern(&self.locale, 1).and_then(|pattern| find(&pattern, Hour));
        let is_so_in_locale = hour.is_some_and(|hour| hour.width == 1 && hour.symbol == 'H');
        self.hour_cycle.is_twelve() || is_so_in_locale || request.form(Minute) == Some(Form::TwoDigit)
    }

    fn finish_time(&self, mut pattern: Pattern, request: &Request) -> Pattern {
        for field in fields_mut(&mut pattern) {
            match field.component() {
                Some(Hour) => {
                    field.symbol = HOUR_SYMBOLS[self.hour_cycle as usize];
                    field.width = if self.is_hour_unpadded(request) { 1 } else { field.width };
                }
                Some(DayPeriod) if request.has(DayPeriod) => field.symbol = 'B',
                Some(DayPeriod) if request.time_style.is_none() => field.symbol = 'a',
                _ => {}
            }
        }
        adjust(&mut pattern, request, true);
        if let Some(digits) = request.fraction_digits {
            let fraction = Item::new('S', digits as u8);
            match pattern.iter().position(|item| item.is(Second)).map(|index| index + 1) {
                Some(after) => {
                    let separator = self.numerals.decimal_separator().chars().map(Item::Literal);
                    pattern.splice(after..after, separator.chain([fraction]));
                }
                None => pattern.push(fraction),
            }
        }
        pattern
    }
}

fn date_length(request: &Request) -> Length {
    match (request.date_style, request.form(Month)) {
        (Some(Style::Full | Style::Long), _) | (None, Some(Form::Long)) => Length::Long,
        (Some(Style::Medium), _) | (None, Some(Form::Short | Form::Narrow)) => Length::Medium,
        (None, None) if request.form(Weekday) == Some(Form::Long) => Length::Long,
        _ => Length::Short,
    }
}

/// The minutes and seconds of a whole time, and the period of the day.
fn without_hour(pattern: &[Item], request: &Request) -> Pattern {
    let position = |component| pattern.iter().position(|item| item.is(component));
    let mut kept = match (position(Minute).filter(|_| request.has(Minute)), position(Second)) {
        (Some(minute), Some(second)) => pattern[minute.min(second)..=minute.max(second)].to_vec(),
        (Some(_), None) => vec![Item::new('m', 1)],
        (None, _) => request.has(Second).then(|| Item::new('s', 1)).into_iter().collect(),
    };
    if request.has(DayPeriod) {
        let space = (!kept.is_empty() || request.fraction_digits.is_some()).then_some(Item::Literal(' '));
        kept.splice(0..0, [Item::new('B', 1)].into_iter().chain(space));
    }
    kept
}

/// A field stays a name or a number, as the text around it is made for the one or the other.
fn adjust(pattern: &mut [Item], request: &Request, keeps_padding: bool) {
    for field in fields_mut(pattern).filter(|field| !matches!(field.symbol, 'U' | 'r')) {
        let Some(form) = field.component().and_then(|component| request.form(component)) else { continue };
        let may_be_padded = keeps_padding && field.component() != Some(Year);
        if field.is_text() == (form < Form::Numeric) && !(form == Form::Numeric && may_be_padded) {
            field.width = form.width();
        }
    }
}
