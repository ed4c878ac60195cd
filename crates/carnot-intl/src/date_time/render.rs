//! Writes a moment by a pattern: plain numbers here, and every other field through ICU4X.

use icu_calendar::Gregorian;
use icu_datetime::DateTimeFormatterPreferences;
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames, MonthNameLength, YearNameLength};
use icu_datetime::provider::Baked;
use icu_datetime::provider::fields::{self, FieldLength};
use icu_datetime::provider::names::{DatetimeNamesDayperiodV1, DayPeriodNames};
use icu_datetime::provider::pattern::{PatternItem, runtime};
use writeable::TryWriteable;

use super::Context;
use super::moment::Moment;
use super::pattern::{Field, Item, LENGTHS, plain_space};
use crate::data::IN_ROOT;
use crate::locale::tag;
use crate::prelude::*;

/// An item of a pattern, ready to be written.
pub enum Piece {
    Literal(char),
    Number(Field),
    DayPeriod(Data<DayPeriodNames<'static>>, Periods),
    Named(&'static str, Box<Names>),
}

#[derive(Clone, Copy)]
pub enum Periods {
    /// AM and PM.
    Halves,
    /// Such as "in the morning". It is noon if the smallest field that is shown says so.
    Flexible { shows_minutes: bool, shows_seconds: bool },
}

pub struct Names {
    names: FixedCalendarDateTimeNames<Gregorian, CompositeFieldSet>,
    pattern: DateTimePattern,
}

impl Context {
    pub(super) fn compile(&self, pattern: &[Item]) -> Vec<Piece> {
        let shows = |symbol| pattern.iter().filter_map(Item::field).any(|field| field.symbol == symbol);
        let compile = |item: &Item| match *item {
            Item::Literal(character) => Piece::Literal(character),
            Item::Field(field) if field.symbol == 'a' => self.day_period(field, Periods::Halves),
            Item::Field(field) if matches!(field.symbol, 'b' | 'B') => {
                self.day_period(field, Periods::Flexible { shows_minutes: shows('m'), shows_seconds: shows('s') })
            }
            Item::Field(field) if self.is_plain_number(field) => Piece::Number(field),
            Item::Field(field) => Piece::Named(field.kind(), self.names(field).into()),
        };
        pattern.iter().map(compile).collect()
    }

    fn is_plain_number(&self, field: Field) -> bool {
        let is_plain_month = matches!(field.symbol, 'M' | 'L') && !field.is_text() && !self.calendar.has_leap_months();
        field.numerals.is_none() && (is_plain_month || "ydhHkKmsS".contains(field.symbol))
    }

    fn day_period(&self, field: Field, periods: Periods) -> Piece {
        // ICU4X numbers the widths of names in its own way.
        let attribute = ["3", "5", "4"][usize::from(field.width.clamp(3, 5) - 3)];
        Piece::DayPeriod(load::<DatetimeNamesDayperiodV1>(&Baked, &self.locale, attribute).expect(IN_ROOT), periods)
    }

    fn names(&self, field: Field) -> Names {
        let mut locale = self.locale.into_locale();
        tag::set_keyword(&mut locale, "nu", &self.numerals.name);
        let mut names = FixedCalendarDateTimeNames::try_new(DateTimeFormatterPreferences::from(locale)).expect(IN_ROOT);
        let symbol = field.symbol.try_into().expect("the symbol is one of ICU4X's");
        let length = field.numerals.map_or(LENGTHS[usize::from(field.width - 1)], FieldLength::NumericOverride);
        let pattern = runtime::Pattern::from(vec![PatternItem::Field(fields::Field { symbol, length })]).into();
        let loaded = match field.symbol {
            _ if field.numerals.is_some() => Ok(()),
            'G' | 'U' => names.load_year_names(&self.calendar, year_length(field)).map(drop),
            'M' | 'L' => names.load_month_names(&self.calendar, month_length(field)).map(drop),
            _ => names.include_for_pattern(&pattern).map(drop),
        };
        debug_assert!(loaded.is_ok(), "{loaded:?}");
        Names { names, pattern }
    }

    pub(super) fn write(&self, piece: &Piece, moment: &Moment, parts: &mut Parts) {
        match piece {
            Piece::Literal(character) => parts.push_with("literal", |text| text.push(*character)),
            Piece::Number(field) => parts.push_with(field.kind(), |text| self.write_number(*field, moment, text)),
            Piece::DayPeriod(names, periods) => parts.push_with("dayPeriod", |text| {
                text.extend(period_name(names.get(), *periods, moment).chars().map(plain_space));
            }),
            Piece::Named(kind, names) => parts.push_with(kind, |text| {
                // Where a name is missing, ICU4X writes its code.
                _ = names.names.with_pattern_unchecked(&names.pattern).format(moment).try_write_to(text);
            }),
        }
    }

    fn write_number(&self, field: Field, moment: &Moment, text: &mut String) {
        let hour = u32::from(moment.hour);
        let number = match field.symbol {
            'y' => {
                let year = moment.date.year().era_year_or_related_iso();
                if year < 0 {
                    text.push_str(self.numerals.sign(fixed_decimal::Sign::Negative).1);
                }
                if field.width == 2 { year.unsigned_abs() % 100 } else { year.unsigned_abs() }
            }
            'M' | 'L' => moment.date.month().ordinal.into(),
            'd' => moment.date.day_of_month().0.into(),
            'K' => hour % 12,
            'h' => (hour + 11) % 12 + 1,
            'H' => hour,
            'k' => (hour + 23) % 24 + 1,
            'm' => moment.minute.into(),
            's' => moment.second.into(),
            _ => moment.millisecond / 10_u32.pow(3 - u32::from(field.width)),
        };
        self.numerals.write_integer(number, field.width.into(), text);
    }
}

fn year_length(field: Field) -> YearNameLength {
    match field.width {
        4 => YearNameLength::Wide,
        5 => YearNameLength::Narrow,
        _ => YearNameLength::Abbreviated,
    }
}

fn month_length(field: Field) -> MonthNameLength {
    use MonthNameLength::*;
    let lengths = match field.symbol {
        'M' => [Numeric, Abbreviated, Wide, Narrow],
        _ => [StandaloneNumeric, StandaloneAbbreviated, StandaloneWide, StandaloneNarrow],
    };
    lengths[usize::from(field.width.clamp(2, 5) - 2)]
}

/// The names are those of AM, PM, noon, midnight and the flexible periods, the first of which follows their rules.
fn period_name<'a>(names: &'a DayPeriodNames, periods: Periods, moment: &Moment) -> &'a str {
    const RULES_LENGTH: usize = 4;
    let half = &names.names[usize::from(moment.hour >= 12)];
    let Periods::Flexible { shows_minutes, shows_seconds } = periods else { return half };
    let is_noon = moment.hour == 12 && (!shows_minutes || moment.minute == 0) && (!shows_seconds || moment.second == 0);
    let noon = names.names.get(2).filter(|name| is_noon && !name.is_empty());
    let flexible = || match names.day_period_rules()?.name_offset(moment.hour.try_into().ok()?) {
        0 => names.names.get(4)?.get(RULES_LENGTH..),
        offset => names.names.get(4 + offset),
    };
    noon.or_else(flexible).unwrap_or(half)
}
