//! Escaping text for use in a pattern, and a pattern for use in a literal.

use std::fmt::Write;

use super::message;
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-escaperegexppattern>
pub(super) fn for_literal(vm: &mut Vm, source: JsString) -> JsResult<JsString> {
    let (mut text, mut is_escaped, mut in_class) = (StringBuilder::with_capacity(source.len()), false, false);
    for unit in source.units(vm).iter() {
        let name = match unit {
            0x0A => "n",
            0x0D => "r",
            0x2028 => "u2028",
            0x2029 => "u2029",
            0x2F if !in_class => "/",
            _ => "",
        };
        text.push_str(if name.is_empty() || is_escaped { "" } else { "\\" });
        if name.is_empty() {
            text.push(unit)
        } else {
            text.push_str(name)
        }
        in_class = if is_escaped { in_class } else { unit == u16::from(b'[') || (in_class && unit != u16::from(b']')) };
        is_escaped = !is_escaped && unit == u16::from(b'\\');
    }
    if text.units() == source.units(vm) { Ok(source) } else { text.finish(vm) }
}

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub(super) fn escape(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (string, mut text) =
        (args.get(0).as_string().ok_or_else(|| vm.raise(message::NOT_A_STRING, ()))?, StringBuilder::new());
    for decoded in char::decode_utf16(string.units(vm).iter()) {
        let is_first = text.is_empty();
        let _ = match decoded {
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => write!(text, "\\{syntax}"),
            Ok(control @ '\t'..='\r') => write!(text, "\\{}", &"tnvfr"[control as usize - 9..][..1]),
            Ok(other) if (is_first && other.is_ascii_alphanumeric()) || ",-=<>#&!%:;@~'`\" \u{A0}".contains(other) => {
                write!(text, "\\x{:02x}", other as u32)
            }
            Ok(space) if u16::try_from(space).is_ok_and(is_whitespace) => write!(text, "\\u{:04x}", space as u32),
            Ok(other) => text.write_char(other),
        };
    }
    text.finish(vm).map(Value::from)
}
