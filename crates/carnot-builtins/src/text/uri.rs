//! The global functions that escape and unescape text.

use std::fmt::Write;

use super::message;
use crate::prelude::*;

/// What `encodeURI` and `decodeURI` leave alone, and the functions for components do not.
pub(crate) const RESERVED: &str = ";/?:@&=+$,#";

/// <https://tc39.es/ecma262/#sec-encode>
pub(crate) fn encode(vm: &mut Vm, value: Value, kept: &str) -> JsResult<Value> {
    let (units, mut text) = (value.to_string(vm)?.units(vm), StringBuilder::new());
    for decoded in char::decode_utf16(units.iter()) {
        match decoded.map_err(|_| vm.raise(message::MALFORMED_URI, ()))? {
            plain if plain.is_ascii_alphanumeric() || "-_.!~*'()".contains(plain) || kept.contains(plain) => {
                text.push(plain as u16)
            }
            other => other.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(text, "%{byte:02X}")),
        }
    }
    text.finish(vm).map(Value::from)
}

fn hex_at(units: Units, start: usize, digits: usize) -> Option<u32> {
    (start..start + digits)
        .try_fold(0, |value, index| Some(value * 16 + char::from_u32(units.get(index)?.into())?.to_digit(16)?))
}

/// The character whose escaped UTF-8 starts here.
fn escaped_character(units: Units, start: usize) -> Option<char> {
    let byte = |index: usize| {
        hex_at(units, start + 3 * index + 1, 2)
            .filter(|_| units.get(start + 3 * index) == Some(b'%'.into()))
            .map(|byte| byte as u8)
    };
    let length = byte(0)?.leading_ones().max(1) as usize;
    String::from_utf8((0..length).map(byte).collect::<Option<_>>()?).ok()?.chars().next()
}

/// <https://tc39.es/ecma262/#sec-decode>
pub(crate) fn decode(vm: &mut Vm, value: Value, kept: &str) -> JsResult<Value> {
    let (units, mut text, mut index) = (value.to_string(vm)?.units(vm), StringBuilder::new(), 0);
    while let Some(unit) = units.get(index) {
        let escaped = (unit == b'%'.into())
            .then(|| escaped_character(units, index).ok_or_else(|| vm.raise(message::MALFORMED_URI, ())))
            .transpose()?;
        let decoded = escaped.filter(|&character| !kept.contains(character));
        text.push_code_point(decoded.map_or(unit.into(), u32::from));
        index += decoded.map_or(1, |character| 3 * character.len_utf8());
    }
    text.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub(crate) fn escape(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    for unit in args.get(0).to_string(vm)?.units(vm).iter() {
        let _ = match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => text.write_char(byte.into()),
            Ok(byte) => write!(text, "%{byte:02X}"),
            Err(_) => write!(text, "%u{unit:04X}"),
        };
    }
    text.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub(crate) fn unescape(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (units, mut text, mut index) = (args.get(0).to_string(vm)?.units(vm), StringBuilder::new(), 0);
    while let Some(unit) = units.get(index) {
        let long =
            || hex_at(units, index + 2, 4).filter(|_| units.get(index + 1) == Some(b'u'.into())).map(|code| (code, 6));
        let escaped =
            (unit == b'%'.into()).then(|| long().or_else(|| hex_at(units, index + 1, 2).map(|code| (code, 3))));
        let (code, length) = escaped.flatten().unwrap_or((unit.into(), 1));
        text.push(code as u16);
        index += length;
    }
    text.finish(vm).map(Value::from)
}
