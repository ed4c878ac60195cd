//! What `JSON.parse` says about text that is not JSON.

use super::message;
use crate::prelude::*;

/// How many units a message shows on each side of the fault.
const CONTEXT: usize = 10;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    /// Described by what stands there.
    Unexpected,
    At(&'static str),
    AfterEnd,
}

impl Fault {
    #[cold]
    pub fn raise(self, vm: &mut Vm, text: Units, position: usize) -> Throw {
        let (problem, place) = match (self, text.get(position).map(u8::try_from)) {
            (Fault::At(problem), _) => (problem, "in"),
            (Fault::AfterEnd, _) => ("Unexpected non-whitespace character", "after"),
            (Fault::Unexpected, None) => return vm.raise(message::JSON_ENDS, ()),
            (Fault::Unexpected, Some(Ok(b'"'))) => ("Unexpected string", "in"),
            (Fault::Unexpected, Some(Ok(b'-' | b'0'..=b'9'))) => ("Unexpected number", "in"),
            (Fault::Unexpected, Some(_)) => return unexpected_token(vm, text, position),
        };
        let (line, column) = line_and_column(text, position);
        vm.raise(message::JSON_AT, (format!("{problem} {place} JSON"), position, line, column))
    }
}

fn unexpected_token(vm: &mut Vm, text: Units, position: usize) -> Throw {
    // These come from passing a value that was never text.
    if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|&known| text == *known) {
        return vm.raise(message::JSON_NEVER_TEXT, text.to_string());
    }
    let is_long = text.len() > 2 * CONTEXT;
    let (before, start) = if is_long && position >= CONTEXT { ("...", position - CONTEXT) } else { ("", 0) };
    let (after, end) =
        if is_long && position + CONTEXT < text.len() { ("...", position + CONTEXT) } else { ("", text.len()) };
    let excerpt = format!("{before}\"{}\"{after}", text.slice(start..end));
    vm.raise(message::JSON_TOKEN, (text.slice(position..position + 1).to_string(), excerpt))
}

fn line_and_column(text: Units, position: usize) -> (usize, usize) {
    let ends_line = |index: usize| match text.get(index) {
        Some(0x0D) => text.get(index + 1) != Some(0x0A),
        unit => unit == Some(0x0A),
    };
    (0..position)
        .fold((1, 1), |(line, column), index| if ends_line(index) { (line + 1, 1) } else { (line, column + 1) })
}
