//! The methods that make a new string from the whole of one.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use super::{message, this_string};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
pub(super) fn concat(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    args.as_slice()
        .iter()
        .try_fold(string, |string, part| part.to_string(vm).and_then(|part| string.concat(vm, part)))
        .map(Value::from)
}

/// `pattern` again and again, up to a length.
fn cycled(vm: &mut Vm, pattern: Units, length: u64) -> JsResult<JsString> {
    fn fill<U: Unit>(vm: &mut Vm, pattern: &[U], length: usize) -> JsString {
        vm.string_with::<U>(length, |to| {
            let mut filled = pattern.len().min(length);
            to[..filled].copy_from_slice(&pattern[..filled]);
            while filled < length {
                let count = filled.min(length - filled);
                to.copy_within(..count, filled);
                filled += count;
            }
        })
    }
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    vm.check_string_length(length)?;
    Ok(if length == 0 { vm.empty_string() } else { with_units!(pattern, |pattern| fill(vm, pattern, length)) })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
pub(super) fn repeat(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (string, count) = (this_string(vm, this, args)?, args.get(0).to_integer(vm)?);
    if count < 0.0 || count.is_infinite() {
        return Err(vm.raise(message::BAD_COUNT, count));
    }
    let units = string.units(vm);
    cycled(vm, units, (string.len() as u64).saturating_mul(count as u64)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-stringpad>
pub(super) fn pad(vm: &mut Vm, this: Value, args: Args, at_start: bool) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let missing = args.get(0).to_length(vm)?.saturating_sub(string.len() as u64);
    let filler = args.get(1).defined().filter(|_| missing > 0).map(|filler| filler.to_string(vm)).transpose()?;
    let filler = filler.map_or(Units::Latin1(b" "), |filler| filler.units(vm));
    let padding = cycled(vm, filler, if filler.is_empty() { 0 } else { missing })?;
    if at_start { padding.concat(vm, string) } else { string.concat(vm, padding) }.map(Value::from)
}

/// Converts each run of whole characters, and keeps the lone surrogates between them.
fn convert_runs(vm: &mut Vm, units: Units, convert: impl Fn(&str) -> Cow<str>) -> JsResult<Value> {
    let (mut output, mut run) = (StringBuilder::with_capacity(units.len()), String::new());
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                output.push_str(&convert(&std::mem::take(&mut run)));
                output.push(lone.unpaired_surrogate());
            }
        }
    }
    output.push_str(&convert(&run));
    output.finish(vm).map(Value::from)
}

#[inline(always)]
fn change_case(vm: &mut Vm, string: JsString, ascii: impl Fn(&u8) -> u8, other: fn(&str) -> String) -> JsResult<Value> {
    match string.units(vm) {
        Units::Latin1(units) if units.iter().all(|unit| unit.is_ascii() && ascii(unit) == *unit) => Ok(string.into()),
        Units::Latin1(&[unit]) if unit.is_ascii() => Ok(vm.character(ascii(&unit).into()).into()),
        Units::Latin1(units) if units.is_ascii() => Ok(vm
            .string_with(units.len(), |to: &mut [u8]| to.iter_mut().zip(units).for_each(|(to, from)| *to = ascii(from)))
            .into()),
        units => convert_runs(vm, units, |run| other(run).into()),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase>
pub(super) fn to_lower_case(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    this_string(vm, this, args).and_then(|string| change_case(vm, string, u8::to_ascii_lowercase, str::to_lowercase))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.touppercase>
pub(super) fn to_upper_case(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    this_string(vm, this, args).and_then(|string| change_case(vm, string, u8::to_ascii_uppercase, str::to_uppercase))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
pub(super) fn normalize(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let form = args
        .get(0)
        .defined()
        .map(|form| form.to_string(vm))
        .transpose()?
        .map_or("NFC".into(), |form| form.to_rust_string(vm));
    let normalize: fn(&str) -> Cow<str> = match form.as_str() {
        "NFC" => |text| ComposingNormalizerBorrowed::new_nfc().normalize(text),
        "NFKC" => |text| ComposingNormalizerBorrowed::new_nfkc().normalize(text),
        "NFD" => |text| DecomposingNormalizerBorrowed::new_nfd().normalize(text),
        "NFKD" => |text| DecomposingNormalizerBorrowed::new_nfkd().normalize(text),
        _ => return Err(vm.raise(message::BAD_NORMAL_FORM, ())),
    };
    match string.units(vm) {
        Units::Latin1(units) if units.is_ascii() => Ok(string.into()),
        units => convert_runs(vm, units, normalize),
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>, without locale data: by letters, then by
/// accents, then by case, with punctuation before digits before letters.
pub(super) fn locale_compare(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    fn letters(text: &str) -> impl Iterator<Item = (bool, bool, char)> {
        let is_accent = |character: &char| ('\u{300}'..'\u{370}').contains(character);
        text.chars()
            .filter(move |character| !is_accent(character))
            .flat_map(char::to_lowercase)
            .map(|letter| (letter.is_alphabetic(), letter.is_numeric(), letter))
    }
    let texts = [this_string(vm, this, args)?, args.get(0).to_string(vm)?].map(|string| string.to_rust_string(vm));
    let [left, right] = texts.each_ref().map(|text| DecomposingNormalizerBorrowed::new_nfd().normalize(text));
    let ordering = letters(&left)
        .cmp(letters(&right))
        .then_with(|| left.to_lowercase().cmp(&right.to_lowercase()))
        .then_with(|| right.cmp(&left));
    Ok(Value::int(ordering as i32))
}

fn has_lone_surrogate(units: Units) -> bool {
    units.is_wide() && char::decode_utf16(units.iter()).any(|decoded| decoded.is_err())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
pub(super) fn is_well_formed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    Ok((!has_lone_surrogate(this_string(vm, this, args)?.units(vm))).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
pub(super) fn to_well_formed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let units = string.units(vm);
    Ok(if has_lone_surrogate(units) { vm.string(&units.to_string()) } else { string }.into())
}
