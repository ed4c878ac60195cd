//! Currencies: their symbols, names and minor units.

use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::dimension::provider::currency::essentials::CurrencyEssentialsV1;
use icu_experimental::dimension::provider::currency::extended::{CurrencyExtendedData, CurrencyExtendedDataV1};
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::patterns::{CurrencyPatternsData, CurrencyPatternsDataV1};
use icu_experimental::dimension::provider::currency::symbols::CurrencySymbolsV1;
use icu_experimental::provider::Baked;
use icu_pattern::{DoublePlaceholderKey, DoublePlaceholderPattern, PatternItem};
use icu_plurals::{PluralOperands, PluralRules};

use super::affixes::{Affixes, Token};
use crate::data::{IN_ROOT, load_or_plain};
use crate::prelude::*;

choices! {
    CurrencyDisplay { Code = "code", Symbol = "symbol", NarrowSymbol = "narrowSymbol", Name = "name" }
    CurrencySign { Standard = "standard", Accounting = "accounting" }
}

/// <https://tc39.es/ecma402/#sec-iswellformedcurrencycode>, giving it in upper case.
pub fn parse_code(text: &str) -> Option<String> {
    (text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| text.to_ascii_uppercase())
}

/// <https://tc39.es/ecma402/#sec-currencydigits>
pub fn minor_digits(code: &str) -> i16 {
    let table = load::<CurrencyFractionsV1>(&Baked, &DataLocale::default(), "").expect(IN_ROOT);
    let listed = table
        .get()
        .fractions
        .iter_copied_values()
        .find(|(listed, _)| listed.try_into_tinystr().is_ok_and(|listed| listed == code));
    listed.map_or(table.get().default, |(_, fraction)| fraction).digits.into()
}

pub fn display_name(locale: &DataLocale, code: &str) -> Option<String> {
    load::<CurrencyDisplaynameV1>(&Baked, locale, code).map(|name| name.get().to_string())
}

/// The symbol, and whether it starts and ends with a letter.
pub fn symbol(locale: &DataLocale, code: &str, is_narrow: bool) -> Option<(String, bool, bool)> {
    let of_width = |width| load::<CurrencySymbolsV1>(&Baked, locale, &format!("{width}/{code}"));
    let symbol = is_narrow.then(|| of_width('n')).flatten().or_else(|| of_width('s'))?;
    Some((symbol.get().as_str().into(), symbol.get().starts_with_letter(), symbol.get().ends_with_letter()))
}

/// For every display but the name.
pub fn affixes(locale: &DataLocale, system: &str, code: &str, display: CurrencyDisplay, sign: CurrencySign) -> Affixes {
    let found = symbol(locale, code, display == CurrencyDisplay::NarrowSymbol);
    let (symbol, starts, ends) =
        found.filter(|_| display != CurrencyDisplay::Code).unwrap_or((code.into(), true, true));
    let patterns = load_or_plain::<CurrencyEssentialsV1>(&Baked, locale, system);
    let patterns = patterns.get();
    let tokens = |pattern: &DoublePlaceholderPattern| Token::list(pattern, Token::Part("currency", symbol.clone()));
    let standard = (patterns.get_positive(starts, ends), patterns.get_negative(starts, ends));
    let (unsigned, negative) = match sign {
        CurrencySign::Standard => standard,
        CurrencySign::Accounting => {
            (patterns.get_positive_accounting(starts, ends), patterns.get_negative_accounting(starts, ends))
        }
    };
    Affixes::new(tokens(unsigned), negative.map(tokens))
}

/// A currency that is written out, as in `3.00 euros`.
pub struct CurrencyName {
    code: String,
    names: Option<Data<CurrencyExtendedData<'static>>>,
    patterns: Data<CurrencyPatternsData<'static>>,
}

impl CurrencyName {
    pub fn new(locale: &DataLocale, system: &str, code: &str) -> Self {
        let patterns = load_or_plain::<CurrencyPatternsDataV1>(&Baked, locale, system);
        CurrencyName { code: code.into(), names: load::<CurrencyExtendedDataV1>(&Baked, locale, code), patterns }
    }

    pub fn write(&self, count: PluralOperands, rules: &PluralRules, parts: &mut Parts, number: &dyn Fn(&mut Parts)) {
        let name = self.names.as_ref().map_or(self.code.as_str(), |names| names.get().get(count, rules));
        for item in self.patterns.get().get(count, rules).iter() {
            match item {
                PatternItem::Literal(text) => parts.literal(text),
                PatternItem::Placeholder(DoublePlaceholderKey::Place0) => number(parts),
                PatternItem::Placeholder(DoublePlaceholderKey::Place1) => parts.push("currency", name),
            }
        }
    }
}
