//! Writes a duration as a list of amounts, of which the last may be a clock reading.

use fixed_decimal::{Decimal, Sign};

use super::record::{Duration, FIELDS, HOURS, MINUTES, SECONDS};
use super::{Display, DurationFormat, Style};
use crate::number::notation::Scale;
use crate::number::{Amount, Bounds, Digits, Grouping, Mode, Writer};
use crate::prelude::*;

impl DurationFormat {
    /// <https://tc39.es/ecma402/#sec-partitiondurationformatpattern>
    pub(super) fn format(&self, duration: &Duration) -> Parts {
        // Only the first amount shows the sign.
        let mut sign = if duration.is_negative() { Sign::Negative } else { Sign::None };
        let mut items = Vec::new();
        for field in 0..FIELDS.len() {
            if self.styles[field].width().is_none() {
                items.push(self.format_clock(duration, field, sign));
                break;
            }
            if self.is_shown(duration, field) {
                items.push(Parts::written(|parts| self.write_field(duration, field, &mut sign, parts)));
            }
            if self.has_fraction(field) {
                break;
            }
        }
        items.retain(|item| !item.text().is_empty());
        Parts::written(|parts| {
            for (index, joint) in self.joiner.joints(items.iter().map(Parts::text)).iter().enumerate() {
                parts.literal(joint);
                items.get(index).inspect(|item| parts.append(item));
            }
        })
    }

    /// <https://tc39.es/ecma402/#sec-formatnumericunits>
    fn format_clock(&self, duration: &Duration, first: usize, mut sign: Sign) -> Parts {
        let is_shown = |field| field >= first && self.is_shown(duration, field);
        let (hours, seconds) = (is_shown(HOURS), is_shown(SECONDS));
        let fields = [(HOURS, hours), (MINUTES, is_shown(MINUTES) || hours && seconds), (SECONDS, seconds)];
        Parts::written(|parts| {
            for (field, _) in fields.into_iter().filter(|&(_, is_shown)| is_shown) {
                if !parts.text().is_empty() {
                    parts.literal(&self.clock_separator);
                }
                self.write_field(duration, field, &mut sign, parts);
            }
        })
    }

    /// Whether the smaller fields are shown as this one's fraction.
    fn has_fraction(&self, field: usize) -> bool {
        self.styles.get(field + 1) == Some(&Style::Fractional)
    }

    fn magnitude(&self, duration: &Duration, field: usize) -> Decimal {
        if !self.has_fraction(field) {
            return duration.0[field].unsigned_abs().into();
        }
        let mut number = Decimal::from(duration.nanoseconds_from(field).unsigned_abs());
        number.multiply_pow10(-(FIELDS[field].1.ilog10() as i16));
        number
    }

    fn is_shown(&self, duration: &Duration, field: usize) -> bool {
        self.displays[field] == Display::Always || !self.magnitude(duration, field).is_zero()
    }

    fn write_field(&self, duration: &Duration, field: usize, sign: &mut Sign, parts: &mut Parts) {
        let number = self.magnitude(duration, field).with_sign(std::mem::replace(sign, Sign::None));
        parts.unit = Some(unit_of(field));
        self.writers[field].get_or_init(|| self.writer(field).into()).write(Amount::Finite(number), parts);
        parts.unit = None;
    }

    fn writer(&self, field: usize) -> Writer {
        let mut digits = Digits { integer: if self.styles[field] == Style::TwoDigit { 2 } else { 1 }, ..Digits::USUAL };
        if self.has_fraction(field) {
            let count = self.fractional_digits;
            digits.fraction = Some(Bounds { least: count.unwrap_or(0), most: count.unwrap_or(9) });
            digits.mode = Mode::Trunc;
        }
        let plain = Writer { scale: Scale::standard(digits), ..Writer::plain(self.data_locale, self.numerals.clone()) };
        match self.styles[field].width() {
            Some(width) => plain.with_unit(unit_of(field), width),
            None => Writer { grouping: Grouping::Never, ..plain },
        }
    }
}

fn unit_of(field: usize) -> &'static str {
    FIELDS[field].0.trim_end_matches('s')
}
