//! Splits a number into rounded digits and a power of ten.

use fixed_decimal::{Decimal, Sign};
use icu_decimal::provider::{Baked, CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1};
use icu_pattern::{PatternItem, SinglePlaceholder, SinglePlaceholderPattern};
use icu_plurals::provider::PluralElementsPackedULE;
use icu_plurals::{PluralOperands, PluralRules};

use super::Digits;
use crate::data::load_or_plain;
use crate::prelude::*;

choices! {
    Notation { Standard = "standard", Scientific = "scientific", Engineering = "engineering", Compact = "compact" }
}

pub struct Scale {
    pub notation: Notation,
    pub digits: Digits,
    /// Present exactly for the compact notation.
    compact: Option<Data<CompactPatterns<'static, SinglePlaceholder>>>,
}

pub struct Scaled {
    pub significand: Decimal,
    pub exponent: i16,
}

/// Reads the `compactDisplay` option.
pub fn read_compact_width(vm: &mut Vm, options: Options) -> JsResult<Width> {
    Ok(options.among(vm, "compactDisplay", &[Width::Short, Width::Long])?.unwrap_or(Width::Short))
}

impl Scale {
    pub fn standard(digits: Digits) -> Self {
        Scale { notation: Notation::Standard, digits, compact: None }
    }

    pub fn new(locale: &DataLocale, numbering_system: &str, notation: Notation, width: Width, digits: Digits) -> Self {
        let compact = (notation == Notation::Compact).then(|| match width {
            Width::Long => load_or_plain::<DecimalCompactLongV1>(&Baked, locale, numbering_system),
            _ => load_or_plain::<DecimalCompactShortV1>(&Baked, locale, numbering_system),
        });
        Scale { notation, digits, compact }
    }

    /// <https://tc39.es/ecma402/#sec-computeexponent>
    pub fn apply(&self, number: Decimal) -> Scaled {
        if self.notation == Notation::Standard || number.is_zero() {
            return Scaled { significand: self.digits.round(number), exponent: 0 };
        }
        let scale_for = |magnitude| {
            let (mut number, exponent) = (number.clone(), self.exponent_for(magnitude));
            number.multiply_pow10(-exponent);
            Scaled { significand: self.digits.round(number), exponent }
        };
        let magnitude = number.nonzero_magnitude_start();
        let scaled = scale_for(magnitude);
        let has_carried = !scaled.significand.is_zero() && scaled.magnitude() > magnitude;
        if has_carried { scale_for(magnitude + 1) } else { scaled }
    }

    fn exponent_for(&self, magnitude: i16) -> i16 {
        match self.notation {
            Notation::Standard => 0,
            Notation::Scientific => magnitude,
            Notation::Engineering => magnitude.div_euclid(3) * 3,
            Notation::Compact => self.compact_entries(magnitude).last().map_or(0, |(exponent, _)| exponent),
        }
    }

    /// The exponents and patterns up to a magnitude.
    fn compact_entries(
        &self,
        magnitude: i16,
    ) -> impl Iterator<Item = (i16, &PluralElementsPackedULE<SinglePlaceholderPattern>)> {
        let entries = self.compact.iter().flat_map(|compact| compact.get().0.iter());
        entries
            .take_while(move |entry| i16::from(entry.sized) <= magnitude)
            .map(|entry| (i16::from(entry.sized - entry.variable.get_default().0.get()), &entry.variable))
    }

    pub fn compact_pattern(&self, scaled: &Scaled, rules: &PluralRules) -> Option<&SinglePlaceholderPattern> {
        let entries = self.compact_entries(scaled.magnitude());
        let (_, patterns) = entries.filter(|&(exponent, _)| exponent == scaled.exponent).last()?;
        let pattern = patterns.get((&scaled.significand).into(), rules).1;
        // A word that stands for its number, such as "mille", cannot take a sign.
        let has_digits = pattern.iter().any(|item| matches!(item, PatternItem::Placeholder(_)));
        Some(if has_digits || scaled.significand.sign != Sign::Negative { pattern } else { patterns.get_default().1 })
    }

    /// What decides the plural form of the thing that is counted.
    pub fn operands(&self, scaled: &Scaled) -> PluralOperands {
        match u8::try_from(scaled.exponent) {
            Ok(exponent) if self.compact.is_some() => {
                PluralOperands::from_significand_and_exponent(&scaled.significand, exponent)
            }
            _ => (&scaled.significand.absolute.clone().multiplied_pow10(scaled.exponent)).into(),
        }
    }
}

impl Scaled {
    fn magnitude(&self) -> i16 {
        self.significand.nonzero_magnitude_start() + self.exponent
    }
}
