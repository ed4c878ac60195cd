//! Writes numbers and ranges of them.
//!
//! There are three layers, from the outside in: the name of a unit or currency, the affixes, and the digits with
//! their power of ten. The ends of a range share the outer layers where they can.

use fixed_decimal::Sign;
use icu_pattern::PatternItem;
use icu_plurals::{PluralOperands, PluralRules};

use super::affixes::{Affixes, approximately_sign};
use super::currency::CurrencyName;
use super::notation::{Notation, Scale, Scaled};
use super::unit::Unit;
use super::{Amount, Digits, Grouping, Numerals};
use crate::data::IN_ROOT;
use crate::prelude::*;

choices! {
    SignDisplay { Auto = "auto", Never = "never", Always = "always", ExceptZero = "exceptZero", Negative = "negative" }
}

pub enum Name {
    None,
    Unit(Unit),
    Currency(CurrencyName),
}

pub struct Writer {
    pub locale: DataLocale,
    pub numerals: Numerals,
    pub rules: PluralRules,
    pub scale: Scale,
    pub is_percent: bool,
    pub grouping: Grouping,
    pub sign_display: SignDisplay,
    pub affixes: Affixes,
    pub name: Name,
}

/// A number as it will be shown.
struct Shown {
    sign: Sign,
    body: Body,
}

enum Body {
    Digits(Scaled),
    /// The kind of part, and its text.
    Word(&'static str, &'static str),
}

impl Writer {
    /// With the default options.
    pub fn plain(locale: DataLocale, numerals: Numerals) -> Self {
        Writer {
            locale,
            numerals,
            rules: PluralRules::try_new_cardinal(locale.into_locale().into()).expect(IN_ROOT),
            scale: Scale::standard(Digits::USUAL),
            is_percent: false,
            grouping: Grouping::Auto,
            sign_display: SignDisplay::Auto,
            affixes: Affixes::plain(),
            name: Name::None,
        }
    }

    pub fn with_unit(self, unit: &str, width: Width) -> Self {
        if unit == "percent" {
            return Writer { affixes: Affixes::percent(&self.locale, &self.numerals.name, "unit"), ..self };
        }
        Writer { name: Name::Unit(Unit::new(&self.locale, unit, width, &self.rules)), ..self }
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberpattern>
    pub fn format(&self, amount: Amount) -> Parts {
        Parts::written(|parts| self.write(amount, parts))
    }

    pub fn write(&self, amount: Amount, parts: &mut Parts) {
        self.write_shown(&self.show(amount), "", parts);
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberrangepattern>
    pub fn format_range(&self, start: Amount, end: Amount) -> Parts {
        let ends = [start, end].map(|amount| self.show(amount));
        let [first, second] = ends.each_ref().map(|end| Parts::written(|parts| self.write_shown(end, "", parts)));
        Parts::written(|parts| {
            if first.text() == second.text() {
                self.write_shown(&ends[0], &approximately_sign(&self.locale, &self.numerals.name), parts);
            } else {
                self.write_name(&ends[1], parts, &|parts| self.write_ends(&ends, parts));
            }
        })
    }

    /// Shares the affixes if they are the same at both ends and longer than one character, as ICU does.
    fn write_ends(&self, [start, end]: &[Shown; 2], parts: &mut Parts) {
        let affixes = Parts::written(|parts| self.affixes.write(&self.numerals, start.sign, "", parts, &|_| {}));
        let length = affixes.text().chars().count();
        // One minus sign for two negative numbers would read as if the second were positive.
        let is_shared = start.sign == end.sign && start.sign != Sign::Negative && length > 1;
        let has_power = matches!(&start.body, Body::Digits(scaled) if scaled.exponent != 0);
        let is_spaced = has_power || !is_shared && (length > 0 || end.sign != Sign::None);
        let write_both = |parts: &mut Parts, write: &dyn Fn(&Shown, &mut Parts)| {
            for (source, shown, after) in
                [(Source::Start, start, if is_spaced { " – " } else { "–" }), (Source::End, end, "")]
            {
                parts.source = source;
                write(shown, parts);
                parts.source = Source::Shared;
                parts.literal(after);
            }
        };
        if is_shared {
            let bodies = |parts: &mut Parts| write_both(parts, &|shown, parts| self.write_body(shown, parts));
            self.affixes.write(&self.numerals, start.sign, "", parts, &bodies);
        } else {
            write_both(parts, &|shown, parts| self.write_affixed(shown, "", parts));
        }
    }

    fn show(&self, amount: Amount) -> Shown {
        let (sign, is_zero, body) = match amount {
            Amount::NotANumber => (Sign::None, true, Body::Word("nan", "NaN")),
            Amount::Infinite(sign) => (sign, false, Body::Word("infinity", "∞")),
            Amount::Finite(mut number) => {
                if self.is_percent {
                    number.multiply_pow10(2);
                }
                let (sign, scaled) = (number.sign, self.scale.apply(number));
                (sign, scaled.significand.is_zero(), Body::Digits(scaled))
            }
        };
        let sign = match self.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            SignDisplay::Always | SignDisplay::ExceptZero if sign != Sign::Negative => Sign::Positive,
            _ => sign,
        };
        Shown { sign, body }
    }

    fn write_shown(&self, shown: &Shown, prefix: &str, parts: &mut Parts) {
        self.write_name(shown, parts, &|parts| self.write_affixed(shown, prefix, parts));
    }

    fn write_name(&self, shown: &Shown, parts: &mut Parts, number: &dyn Fn(&mut Parts)) {
        let count = || match &shown.body {
            Body::Digits(scaled) => self.scale.operands(scaled),
            Body::Word(..) => PluralOperands::from(100_u8),
        };
        match &self.name {
            Name::None => number(parts),
            Name::Currency(name) => name.write(count(), &self.rules, parts, number),
            Name::Unit(unit) => {
                let mut pattern = unit.pattern(count(), &self.rules);
                // A name that stands for its number has no room for a sign or for the other end of a range.
                if !pattern.contains("{0}") && !self.is_bare(shown, number) {
                    pattern = unit.pattern(100_u8.into(), &self.rules);
                }
                for (index, text) in pattern.split("{0}").enumerate() {
                    if index > 0 {
                        number(parts);
                    }
                    parts.push_trimmed("unit", text);
                }
            }
        }
    }

    /// Whether `number` writes nothing but the digits of `shown`.
    fn is_bare(&self, shown: &Shown, number: &dyn Fn(&mut Parts)) -> bool {
        Parts::written(number).text() == Parts::written(|parts| self.write_body(shown, parts)).text()
    }

    fn write_affixed(&self, shown: &Shown, prefix: &str, parts: &mut Parts) {
        self.affixes.write(&self.numerals, shown.sign, prefix, parts, &|parts| self.write_body(shown, parts));
    }

    fn write_body(&self, shown: &Shown, parts: &mut Parts) {
        let scaled = match &shown.body {
            Body::Word(kind, text) => return parts.push(kind, text),
            Body::Digits(scaled) => scaled,
        };
        let Some(pattern) = self.scale.compact_pattern(scaled, &self.rules) else {
            self.numerals.write(&scaled.significand, self.grouping, parts);
            return self.write_exponent(scaled.exponent, parts);
        };
        for item in pattern.iter() {
            match item {
                PatternItem::Literal(text) => parts.push_trimmed("compact", text),
                PatternItem::Placeholder(_) => self.numerals.write(&scaled.significand, self.grouping, parts),
            }
        }
    }

    fn write_exponent(&self, exponent: i16, parts: &mut Parts) {
        if matches!(self.scale.notation, Notation::Scientific | Notation::Engineering) {
            parts.push("exponentSeparator", "E");
            if exponent < 0 {
                parts.push_trimmed("exponentMinusSign", self.numerals.sign(Sign::Negative).1);
            }
            let magnitude = exponent.unsigned_abs().into();
            parts.push_with("exponentInteger", |text| self.numerals.write_integer(magnitude, 1, text));
        }
    }
}
