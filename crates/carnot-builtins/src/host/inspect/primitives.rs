//! Primitives, and the quoting of strings.

use super::Inspector;
use super::contents::plural;
use super::layout::Style;
use crate::prelude::*;

/// A shorter string stays in one piece, whatever the width.
const SHORTEST_SPLIT: usize = 17;

impl Inspector<'_> {
    pub(super) fn primitive(&self, vm: &mut Vm, value: Value) -> JsResult<String> {
        let text = match value.unpack() {
            Unpacked::String(string) => return Ok(self.string(string.units(vm))),
            Unpacked::Symbol(symbol) => crate::symbol::descriptive_string(vm, symbol)?.to_rust_string(vm),
            Unpacked::BigInt(bigint) => bigint.to_radix_string(10) + "n",
            _ => return Ok(super::inspect_constant(value, self.options)),
        };
        Ok(self.paint(Style::of(value), &text))
    }

    /// A long string is shown as a sum of its lines.
    fn string(&self, whole: Units) -> String {
        let units = whole.slice(0..whole.len().min(self.options.max_string_length));
        let is_long = units.len() >= SHORTEST_SPLIT && units.len() + self.indentation + 4 > self.options.break_length;
        let breaks = (1..units.len()).filter(|&index| is_long && units.get(index - 1) == Some(b'\n'.into()));
        let lines =
            breaks.chain([units.len()]).scan(0, |start, end| Some(units.slice(std::mem::replace(start, end)..end)));
        let lines: Vec<_> = lines.map(|line| self.paint(Style::String, &quote(line))).collect();
        let (text, left) = (lines.join(&self.indent(" +\n  ")), whole.len() - units.len());
        if left == 0 { text } else { format!("{text}... {left} more character{}", plural(left)) }
    }
}

pub(super) fn quote(units: Units) -> String {
    let mark = ['\'', '"', '`'].into_iter().find(|&mark| units.iter().all(|unit| unit != mark as u16)).unwrap_or('\'');
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok(character @ ('\n' | '\r' | '\t' | '\\')) => text.extend(character.escape_default()),
            Ok('\u{8}') => text += "\\b",
            Ok('\u{C}') => text += "\\f",
            Ok(character) if character == mark => text.extend(['\\', mark]),
            Ok(character) if character.is_control() => text += &format!("\\x{:02X}", u32::from(character)),
            Ok(character) => text.push(character),
            Err(error) => text += &format!("\\u{:04x}", error.unpaired_surrogate()),
        }
    }
    text.push(mark);
    text
}
