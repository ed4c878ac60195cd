//! A locale's digits, signs and separators.

use fixed_decimal::{Sign, UnsignedDecimal};
use icu_decimal::provider::{Baked, DecimalDigitsV1, DecimalSymbols, DecimalSymbolsV1};

use crate::data::{IN_ROOT, load_or_plain};
use crate::prelude::*;

choices! {
    Grouping { Always = "always", Auto = "auto", AtLeastTwo = "min2", Never = "false" }
}

#[derive(Clone)]
pub struct Numerals {
    /// The numbering system.
    pub name: String,
    digits: [char; 10],
    symbols: Data<DecimalSymbols<'static>>,
}

fn digits_of(system: &str) -> Option<[char; 10]> {
    load::<DecimalDigitsV1>(&Baked, &DataLocale::default(), system).map(|digits| *digits.get())
}

impl Numerals {
    /// `system` must be one that is supported.
    pub fn new(locale: &DataLocale, system: Option<String>) -> Self {
        let symbols = load_or_plain::<DecimalSymbolsV1>(&Baked, locale, system.as_deref().unwrap_or_default());
        let name = system.unwrap_or_else(|| symbols.get().numsys().into());
        Numerals { digits: digits_of(&name).expect(IN_ROOT), name, symbols }
    }

    /// Reads the `numberingSystem` option.
    pub fn negotiate(vm: &mut Vm, locale: &mut Negotiation, options: Options) -> JsResult<Self> {
        let option = options.keyword(vm, "numberingSystem")?;
        let system = locale.keyword("nu", option.as_deref(), |system| digits_of(system).is_some());
        Ok(Self::new(&locale.data_locale(), system))
    }

    pub fn decimal_separator(&self) -> &str {
        self.symbols.get().decimal_separator()
    }

    /// The kind of part, and the text.
    pub fn sign(&self, sign: Sign) -> (&'static str, &str) {
        match sign {
            Sign::Negative => ("minusSign", self.symbols.get().minus_sign_prefix()),
            Sign::Positive => ("plusSign", self.symbols.get().plus_sign_prefix()),
            _ => ("literal", ""),
        }
    }

    pub fn write_integer(&self, number: u32, width: u32, text: &mut String) {
        let width = width.max(number.checked_ilog10().unwrap_or(0) + 1);
        text.extend((0..width).rev().map(|place| self.digits[(number / 10_u32.pow(place) % 10) as usize]));
    }

    pub fn write(&self, number: &UnsignedDecimal, grouping: Grouping, parts: &mut Parts) {
        let (symbols, range) = (self.symbols.get(), number.magnitude_range());
        let mut write_digits = |kind, high: i16, low: i16, separator: (&'static str, &str)| {
            parts.push(separator.0, separator.1);
            let digits = (low..=high).rev().map(|place| self.digits[usize::from(number.digit_at(place))]);
            parts.push_with(kind, |text| text.extend(digits));
        };
        let (mut high, mut separator) = (*range.end(), "");
        let sizes = self.group_sizes(high, grouping);
        while high >= 0 {
            let group = sizes.filter(|&(first, _)| high >= first);
            let low = group.map_or(0, |(first, others)| high - (high - first) % others);
            write_digits("integer", high, low, ("group", separator));
            (high, separator) = (low - 1, symbols.grouping_separator());
        }
        if *range.start() < 0 {
            write_digits("fraction", -1, *range.start(), ("decimal", symbols.decimal_separator()));
        }
    }

    /// The size of the lowest group and of the others, if a number of this magnitude has groups.
    fn group_sizes(&self, magnitude: i16, grouping: Grouping) -> Option<(i16, i16)> {
        let sizes = self.symbols.get().grouping_sizes;
        let least = match grouping {
            Grouping::Never => return None,
            Grouping::Always => 1,
            Grouping::Auto => sizes.min_grouping,
            Grouping::AtLeastTwo => sizes.min_grouping.max(2),
        };
        let (first, others) = (i16::from(sizes.primary), i16::from(sizes.secondary));
        let has_groups = first > 0 && magnitude + 1 >= first + i16::from(least);
        has_groups.then_some((first, if others == 0 { first } else { others }))
    }
}
