//! Writes the range between two moments, without repeating what they have in common.

use icu_datetime::provider::Baked;
use icu_datetime::provider::range_patterns::{
    DateGreatestDifferenceField as DateField, DatetimePatternsRangeGlueV1, DatetimePatternsRangeTimeV1,
    RangePatternInfo, RangePatternInfoBorrowed, TimeGreatestDifferenceField as TimeField,
};

use super::moment::Moment;
use super::pattern::{Item, Key, Length, Pattern, fields_mut, find, join};
use super::request::Component::{self, *};
use super::request::Request;
use super::{Context, Layout};
use crate::data::load_or_plain;
use crate::prelude::*;

/// A pattern whose items know which end they show.
type RangePattern = Vec<(Item, Source)>;

fn from_source(pattern: &[Item], source: Source) -> RangePattern {
    pattern.iter().map(|&item| (item, source)).collect()
}

fn shared(item: Item) -> (Item, Source) {
    (item, Source::Shared)
}

/// The largest part of the date that differs.
fn date_difference<'a>(start: &Moment<'a>, end: &Moment<'a>) -> Option<Component> {
    let [start, end] = [start, end].map(|moment| {
        let (date, year) = (&moment.date, moment.date.year());
        (year.era().map(|year| year.era), year.extended_year(), date.month().ordinal, date.day_of_month().0)
    });
    let differences =
        [(Era, start.0 != end.0), (Year, start.1 != end.1), (Month, start.2 != end.2), (Day, start.3 != end.3)];
    differences.into_iter().find(|&(_, differs)| differs).map(|(component, _)| component)
}

/// Adds the fields that are needed to tell the ends apart. `None` if they differ only below the smallest field.
fn widen(mut request: Request, difference: Component) -> Option<Request> {
    let smallest = if request.has_time() || request.has_any(&[Day, Weekday]) {
        Day
    } else if request.has(Month) {
        Month
    } else {
        Year
    };
    if request.date_style.is_none() && (request.has_any(&[Year, Month, Day]) || !request.has(Weekday)) {
        let first = if request.has_date() { difference } else { difference.min(Year) };
        let wanted = [Year, Month, Day].into_iter().filter(|component| (first..=smallest).contains(component));
        request.add(&wanted.collect::<Vec<_>>());
    }
    if difference == Era {
        request.forms[Era as usize].get_or_insert(super::request::Form::Short);
    }
    (difference <= smallest).then_some(request)
}

impl Context {
    /// <https://tc39.es/ecma402/#sec-partitiondatetimerangepattern>
    pub(super) fn format_range<'a>(&self, layout: &Layout, start: &Moment<'a>, end: &Moment<'a>) -> Parts {
        let single = self.format(layout, start);
        let widened =
            date_difference(start, end).and_then(|difference| Some((widen(layout.request, difference)?, difference)));
        let pattern = match widened {
            Some((request, difference)) => self.date_range(&request, difference),
            None if single.text() == self.format(layout, end).text() => return single,
            // A zone's name holds for both ends only if its offset does.
            None if layout.request.zone.is_some() && start.offset != end.offset => self.both_ends(&layout.pattern),
            None => self.time_range(&layout.request, start, end),
        };
        let pieces = self.compile(&pattern.iter().map(|&(item, _)| item).collect::<Pattern>());
        Parts::written(|parts| {
            for (piece, &(_, source)) in pieces.iter().zip(&pattern) {
                parts.source = source;
                self.write(piece, if source == Source::End { end } else { start }, parts);
            }
        })
    }

    fn both_ends(&self, pattern: &[Item]) -> RangePattern {
        let glue = load_or_plain::<DatetimePatternsRangeGlueV1>(&Baked, &self.locale, "");
        let (start, end) = (from_source(pattern, Source::Start), from_source(pattern, Source::End));
        join(glue.get(), [&start, &end, &[]], |character| shared(Item::Literal(character)))
    }

    fn date_range(&self, request: &Request, difference: Component) -> RangePattern {
        let whole = self.select(request);
        let shortened = || {
            let mut key = self.date_key(request).filter(|_| !request.has_time() && request.zone.is_none())?;
            if find(&whole, Month).is_some_and(|month| !month.is_text()) && request.date_style.is_some() {
                key = Key { length: Length::Short, ..key };
            }
            let field = match difference {
                Era => DateField::Era,
                Year => DateField::Year,
                Month => DateField::Month,
                _ => DateField::Day,
            };
            let ranges = (self.calendar.tables().ranges)(&self.locale, key.skeleton)?;
            fit(key.element(ranges.get()).get_date_pattern(field)?, &whole, difference)
        };
        shortened().unwrap_or_else(|| self.both_ends(&whole))
    }

    fn time_range(&self, request: &Request, start: &Moment, end: &Moment) -> RangePattern {
        let time = self.time(request);
        let shortened = || {
            let (field, difference) = match find(&time, DayPeriod) {
                Some(period) if period.symbol != 'a' => return None,
                Some(_) if (start.hour < 12) != (end.hour < 12) => (TimeField::DayPeriodA, DayPeriod),
                _ if start.hour != end.hour => (TimeField::Hour, Hour),
                _ => (TimeField::Minute, Minute),
            };
            let key = self.time_key(request);
            let ranges = load::<DatetimePatternsRangeTimeV1>(&Baked, &self.locale, key.skeleton)?;
            fit(key.element(ranges.get()).get_time_pattern(field)?, &time, difference)
        };
        let times = self.with_zone(shortened().unwrap_or_else(|| self.both_ends(&time)), request, shared);
        self.date_with_time(request, from_source(&self.date(request), Source::Shared), times, true, shared)
    }
}

/// The locale's pattern for a range with the field widths of `model`, if it has the same fields and shows the
/// difference at both ends.
fn fit(found: RangePatternInfoBorrowed, model: &[Item], difference: Component) -> Option<RangePattern> {
    let RangePatternInfo::FullRange(pattern) = found.into() else { return None };
    let mut pattern: Pattern = pattern.items.iter().map(Item::from).collect();
    for field in fields_mut(&mut pattern) {
        let wanted = model.iter().filter_map(Item::field).find(|wanted| wanted.kind() == field.kind())?;
        (field.is_text() == wanted.is_text()).then_some(())?;
        *field = wanted;
    }
    let count = |item: &Item| pattern.iter().filter(|&other| other == item).count();
    let is_complete = model.iter().filter(|item| item.field().is_some()).all(|item| count(item) > 0);
    let is_repeated = |item: &Item| item.field().is_some() && count(item) > 1;
    pattern.iter().find(|item| is_complete && item.is(difference) && is_repeated(item))?;

    let repeated: Vec<_> = (0..pattern.len()).filter(|&index| is_repeated(&pattern[index])).collect();
    let (first, second) = repeated.split_at(repeated.len() / 2);
    let spans = [(Source::Start, *first.first()?..=*first.last()?), (Source::End, *second.first()?..=*second.last()?)];
    let source =
        |index| spans.iter().find(|(_, span)| span.contains(&index)).map_or(Source::Shared, |&(source, _)| source);
    Some(pattern.iter().enumerate().map(|(index, &item)| (item, source(index))).collect())
}
