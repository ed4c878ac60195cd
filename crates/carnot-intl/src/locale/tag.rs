//! Language tags: their syntax and their canonical form.

use std::collections::HashSet;

use carnot_vm::{IntoKey, Quoted};
use icu_locale::extensions::unicode::{Key, Value as KeywordValue};
use icu_locale::{Locale, LocaleCanonicalizer};

use crate::options::text_of;
use crate::prelude::*;

/// ICU4X keeps subtags in sorted lists, whose cost grows with the square of their number.
const LONGEST_TAG: usize = 4096;

/// <https://tc39.es/ecma402/#sec-intl.getcanonicallocales>
pub fn get_canonical_locales(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let locales = list(vm, args.get(0), parse)?;
    array_of(vm, locales.iter().map(Locale::to_string))
}

/// <https://tc39.es/ecma402/#sec-canonicalizelocalelist>
pub fn canonical_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Locale>> {
    list(vm, locales, parse_request)
}

type Parser = fn(&str) -> Option<Locale>;

fn list(vm: &mut Vm, locales: Value, parser: Parser) -> JsResult<Vec<Locale>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || service::slots_of::<Locale>(locales).is_some() {
        return Ok(vec![convert(vm, locales, parser)?]);
    }
    let (object, mut list, mut seen) = (locales.to_object(vm)?, Vec::new(), HashSet::new());
    for index in 0..object.length_of_array_like(vm)? {
        vm.poll_interrupt()?;
        let key = index.into_key(vm);
        if object.has_property(vm, key)? {
            let locale = object.get(vm, key).and_then(|item| convert(vm, item, parser))?;
            if seen.insert(locale.clone()) {
                list.push(locale);
            }
        }
    }
    Ok(list)
}

/// The canonical locale of an `Intl.Locale`, a string, or an object that converts to one.
pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Locale> {
    convert(vm, value, parse)
}

fn convert(vm: &mut Vm, value: Value, parser: Parser) -> JsResult<Locale> {
    if let Some(locale) = service::slots_of::<Locale>(value) {
        return Ok(Locale::clone(&locale));
    }
    if !value.is_string() && !value.is_object() {
        return Err(vm.raise(message::BAD_LOCALE_TYPE, Quoted(value)));
    }
    let text = text_of(vm, value)?;
    parser(&text).ok_or_else(|| vm.raise(message::BAD_LOCALE, text))
}

/// ICU4X cannot hold a language of five to eight letters. None has data, so one for private use stands in for it.
fn parse_request(text: &str) -> Option<Locale> {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if (5..=8).contains(&letters) && !text[letters..].starts_with(|next| next != '-') {
        parse(&format!("qaa{}", &text[letters..]))
    } else {
        parse(text)
    }
}

pub fn parse(text: &str) -> Option<Locale> {
    (text.len() <= LONGEST_TAG).then(|| text.parse().ok()).flatten().map(canonical)
}

/// <https://tc39.es/ecma402/#sec-canonicalizeunicodelocaleid>
pub fn canonical(mut locale: Locale) -> Locale {
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    let keywords = &locale.extensions.unicode.keywords;
    for (key, value) in keywords.iter().map(|(key, value)| (*key, value.to_string())).collect::<Vec<_>>() {
        set_keyword(&mut locale, key.as_str(), &value);
    }
    locale
}

/// <https://tc39.es/ecma402/#sec-canonicalizeuvalue>, for the keys that `Intl` itself reads and their kin.
pub fn canonical_value<'a>(key: &str, value: &'a str) -> &'a str {
    match (key, value) {
        ("ca", "ethiopic-amete-alem") => "ethioaa",
        ("ca", "islamicc") => "islamic-civil",
        ("kb" | "kc" | "kh" | "kk" | "kn", "yes") | (_, "true") => "",
        _ => value,
    }
}

/// Whether the text matches the `type` production of UTS 35.
pub fn is_keyword_value(text: &str) -> bool {
    let is_subtag = |subtag: &str| (3..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric());
    text.len() <= LONGEST_TAG && text.split('-').all(is_subtag)
}

fn key_named(key: &str) -> Key {
    key.parse().expect("keys are written in this crate, or were parsed before")
}

/// A keyword's value, which is empty for `true`.
pub fn keyword(locale: &Locale, key: &str) -> Option<String> {
    locale.extensions.unicode.keywords.get(&key_named(key)).map(KeywordValue::to_string)
}

pub fn set_keyword(locale: &mut Locale, key: &str, value: &str) {
    let value = canonical_value(key, value).parse().unwrap_or_default();
    locale.extensions.unicode.keywords.set(key_named(key), value);
}
