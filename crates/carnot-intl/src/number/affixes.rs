//! What stands right beside a number: its sign, a percent sign or a currency symbol.

use fixed_decimal::Sign;
use icu_experimental::dimension::provider::percent::PercentEssentialsV1;
use icu_experimental::provider::Baked;
use icu_pattern::{DoublePlaceholderKey, DoublePlaceholderPattern, PatternItem};

use super::Numerals;
use crate::data::load_or_plain;
use crate::parts::is_padding;
use crate::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Token {
    Number,
    Sign,
    /// The kind of part, and its text.
    Part(&'static str, String),
}

impl Token {
    /// The pattern's first placeholder is the number. A hyphen in its text marks the place of the sign.
    pub fn list(pattern: &DoublePlaceholderPattern, second: Token) -> Vec<Token> {
        let literal = |text: &str| Token::Part("literal", text.into());
        let tokens = pattern.iter().flat_map(|item| match item {
            PatternItem::Placeholder(DoublePlaceholderKey::Place0) => vec![Token::Number],
            PatternItem::Placeholder(DoublePlaceholderKey::Place1) => vec![second.clone()],
            PatternItem::Literal(text) => match text.split_once(['-', '−']) {
                // The locale's sign brings its own direction mark.
                Some((before, after)) => {
                    vec![literal(before.trim_end_matches('\u{200e}')), Token::Sign, literal(after)]
                }
                None => vec![literal(text)],
            },
        });
        tokens.collect()
    }
}

pub struct Affixes {
    /// For a number that is not negative. It has a place for a sign, which may stay empty.
    positive: Vec<Token>,
    unsigned: Vec<Token>,
    negative: Vec<Token>,
}

impl Affixes {
    /// <https://unicode.org/reports/tr35/tr35-numbers.html#Explicit_Plus>
    pub fn new(unsigned: Vec<Token>, negative: Option<Vec<Token>>) -> Self {
        let prefixed = || [Token::Sign].into_iter().chain(unsigned.iter().cloned()).collect::<Vec<_>>();
        let negative = negative.unwrap_or_else(prefixed);
        let positive = if negative.contains(&Token::Sign) { negative.clone() } else { prefixed() };
        Affixes { positive, unsigned, negative }
    }

    pub fn plain() -> Self {
        Self::new(vec![Token::Number], None)
    }

    /// `kind` is the kind of part that the percent sign makes.
    pub fn percent(locale: &DataLocale, system: &str, kind: &'static str) -> Self {
        let patterns = load_or_plain::<PercentEssentialsV1>(&Baked, locale, system);
        let label = |token| match token {
            Token::Part(_, text) => Token::Part(kind, text),
            other => other,
        };
        let unsigned = patterns.get().unsigned_pattern.iter().map(|item| match item {
            PatternItem::Literal(text) => Token::Part(kind, text.into()),
            PatternItem::Placeholder(_) => Token::Number,
        });
        let signed = Token::list(&patterns.get().signed_pattern, Token::Sign).into_iter().map(label);
        Self::new(unsigned.collect(), Some(signed.collect()))
    }

    /// `prefix` goes where the sign does, before it.
    pub fn write(&self, numerals: &Numerals, sign: Sign, prefix: &str, parts: &mut Parts, number: &dyn Fn(&mut Parts)) {
        let tokens = match sign {
            Sign::Negative => &self.negative,
            Sign::None if prefix.is_empty() => &self.unsigned,
            _ => &self.positive,
        };
        if !prefix.is_empty() && !tokens.contains(&Token::Sign) {
            parts.push_trimmed("approximatelySign", prefix);
        }
        for token in tokens {
            match token {
                Token::Number => number(parts),
                Token::Part("literal", text) => parts.literal(text),
                Token::Part(kind, text) => parts.push_trimmed(kind, text),
                Token::Sign => {
                    let (kind, text) = numerals.sign(sign);
                    parts.push_trimmed("approximatelySign", prefix);
                    parts.push_trimmed(kind, text);
                }
            }
        }
    }
}

pub fn approximately_sign(locale: &DataLocale, system: &str) -> String {
    let symbols = load_or_plain::<PercentEssentialsV1>(&Baked, locale, system);
    symbols.get().approximately_sign.trim_matches(is_padding).into()
}
