//! The methods that take a pattern, which is a string or else does the work itself.

use std::ops::Range;

use super::{message, require_this};
use crate::prelude::*;
use crate::text::find::index_of;
use crate::text::regexp;
use crate::text::substitution::{Found, Replacement};

/// Calls the pattern's own method, if it has one.
fn delegate(vm: &mut Vm, this: Value, args: Args, symbol: WellKnown, must_be_global: bool) -> JsResult<Option<Value>> {
    require_this(vm, this, args)?;
    let pattern = args.get(0);
    if !pattern.is_object() {
        return Ok(None);
    }
    if must_be_global && regexp::is_regexp(vm, pattern)? {
        let flags = pattern.get(vm, Name::Flags)?;
        if flags.is_nullish() || index_of(flags.to_string(vm)?.units(vm), Units::Latin1(b"g"), 0).is_none() {
            return Err(vm.raise(message::NOT_GLOBAL, callee_name(args)));
        }
    }
    if let Some(result) = regexp::protocol::run_pristine(vm, symbol, pattern, this, args.get(1)) {
        return result.map(Some);
    }
    let arguments = &[this, args.get(1)][..if matches!(symbol, WellKnown::Replace | WellKnown::Split) { 2 } else { 1 }];
    pattern.get_method(vm, symbol)?.map(|method| vm.call(method, pattern, arguments)).transpose()
}

/// `match`, `matchAll` and `search`, which make a RegExp of any other pattern.
pub(super) fn through_regexp(vm: &mut Vm, this: Value, args: Args, symbol: WellKnown) -> JsResult<Value> {
    if let Some(result) = delegate(vm, this, args, symbol, symbol == WellKnown::MatchAll)? {
        return Ok(result);
    }
    let string = this.to_string(vm)?;
    let flags = if symbol == WellKnown::MatchAll { vm.character(b'g'.into()).into() } else { Value::UNDEFINED };
    Value::from(regexp::create_from(vm, args.get(0), flags)?).invoke(vm, symbol, &[string.into()])
}

struct Occurrence {
    pattern: JsString,
    start: usize,
}

impl Found for Occurrence {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.pattern.len()
    }

    fn group_count(&self) -> usize {
        1
    }

    fn group(&self, _: &mut Vm, _: usize) -> Value {
        self.pattern.into()
    }

    fn named_groups(&self, _: &mut Vm) -> Value {
        Value::UNDEFINED
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>, and `replaceAll`.
pub(super) fn replace(vm: &mut Vm, this: Value, args: Args, all: bool) -> JsResult<Value> {
    if let Some(result) = delegate(vm, this, args, WellKnown::Replace, all)? {
        return Ok(result);
    }
    let (string, pattern, replacement) =
        (this.to_string(vm)?, args.get(0).to_string(vm)?, Replacement::new(vm, args.get(1))?);
    let (text, sought) = (string.units(vm), pattern.units(vm));
    let Some(first) = index_of(text, sought, 0) else { return Ok(string.into()) };
    if !all {
        return replacement.apply_once(vm, string, &Occurrence { pattern, start: first });
    }
    let (mut output, mut copied) = (StringBuilder::with_capacity(text.len()), 0);
    for start in std::iter::successors(Some(first), |start| index_of(text, sought, start + sought.len().max(1))) {
        vm.poll_interrupt()?;
        output.push_units(text.slice(copied..start));
        replacement.append(vm, &mut output, string, &Occurrence { pattern, start })?;
        copied = start + sought.len();
    }
    output.push_units(text.slice(copied..text.len()));
    output.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
pub(super) fn split(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    if let Some(result) = delegate(vm, this, args, WellKnown::Split, false)? {
        return Ok(result);
    }
    let (string, limit) = (this.to_string(vm)?, regexp::protocol::split_limit(vm, args.get(1))?);
    let (separator, text, parts) = (args.get(0).to_string(vm)?.units(vm), string.units(vm), Array::new(vm));
    let mut start = 0;
    while parts.len() < limit && (start < text.len() || !separator.is_empty()) {
        vm.poll_interrupt()?;
        let end = if separator.is_empty() {
            Some(start + 1)
        } else {
            index_of(text, separator, start).filter(|_| !args.get(0).is_undefined())
        };
        let part = string.substring(vm, start..end.unwrap_or(text.len()));
        parts.push(vm, part.into())?;
        let Some(end) = end else { break };
        start = end + separator.len();
    }
    Ok(parts.into())
}
