//! `Symbol.match`, `replace`, `search` and `split` on a pristine RegExp, which need no match objects.

use carnot_regexp::Flags;

use super::exec::{self, Pristine};
use super::matcher::Matcher;
use super::{generic, this_object};
use crate::prelude::*;
use crate::text::substitution::{Found, Replacement};

pub(super) fn run(vm: &mut Vm, symbol: WellKnown, this: Value, args: Args) -> JsResult<Value> {
    let (object, subject) = (this_object(vm, this, args)?, args.get(0).to_string(vm)?);
    run_pristine(vm, symbol, this, subject.into(), args.get(1)).unwrap_or_else(|| match symbol {
        WellKnown::Match => generic::match_all_strings(vm, object, subject),
        WellKnown::Replace => generic::replace(vm, object, subject, args.get(1)),
        WellKnown::Search => generic::search(vm, object, subject),
        _ => generic::split(vm, object, subject, args.get(1)),
    })
}

/// `None` unless the RegExp is pristine, and converting the other operands runs no script.
pub(crate) fn run_pristine(
    vm: &mut Vm,
    symbol: WellKnown,
    regexp: Value,
    subject: Value,
    extra: Value,
) -> Option<JsResult<Value>> {
    let (pristine, subject) = Pristine::of(vm, regexp).zip(subject.as_string())?;
    Some(match symbol {
        WellKnown::Match => match_strings(vm, pristine, subject),
        WellKnown::Search => search(vm, pristine, subject),
        WellKnown::Replace if extra.is_callable() || !extra.is_object() => {
            Replacement::new(vm, extra).and_then(|replacement| replace(vm, pristine, subject, replacement))
        }
        WellKnown::Split if !extra.is_object() => {
            split_limit(vm, extra).and_then(|limit| split(vm, pristine, subject, limit))
        }
        _ => return None,
    })
}

pub(crate) fn split_limit(vm: &mut Vm, limit: Value) -> JsResult<usize> {
    Ok(limit.defined().map_or(Ok(u32::MAX), |limit| limit.to_uint32(vm))? as usize)
}

/// Visits each match of a global RegExp.
#[inline]
fn for_each_match(
    vm: &mut Vm,
    pristine: Pristine,
    subject: JsString,
    mut visit: impl FnMut(&mut Vm, &Matcher) -> JsResult<()>,
) -> JsResult<()> {
    let (mut matcher, mut start) = (pristine.matcher(subject), 0);
    exec::set_last_index(vm, pristine.state, pristine.regexp, 0)?;
    while matcher.find(vm, start, pristine.pattern.flags().contains(Flags::STICKY))? {
        visit(vm, &matcher)?;
        start = matcher.next_start(vm);
    }
    Ok(())
}

fn match_strings(vm: &mut Vm, pristine: Pristine, subject: JsString) -> JsResult<Value> {
    if !pristine.pattern.flags().contains(Flags::GLOBAL) {
        return Ok(exec::run(vm, pristine.regexp, subject, exec::match_array)?.unwrap_or(Value::NULL));
    }
    let mut strings = None;
    for_each_match(vm, pristine, subject, |vm, matcher| {
        let string = matcher.group(vm, 0);
        strings.get_or_insert_with(|| Array::new(vm)).push(vm, string)
    })?;
    Ok(strings.map_or(Value::NULL, Value::from))
}

fn search(vm: &mut Vm, pristine: Pristine, subject: JsString) -> JsResult<Value> {
    let mut matcher = pristine.matcher(subject);
    Ok(if matcher.find(vm, 0, pristine.pattern.flags().contains(Flags::STICKY))? {
        matcher.range().start.into()
    } else {
        Value::int(-1)
    })
}

fn replace(vm: &mut Vm, pristine: Pristine, subject: JsString, replacement: Replacement) -> JsResult<Value> {
    if !pristine.pattern.flags().contains(Flags::GLOBAL) {
        return Ok(exec::run(vm, pristine.regexp, subject, |vm, matcher| {
            replacement.apply_once(vm, subject, matcher)
        })?
        .unwrap_or(subject.into()));
    }
    let (text, mut output, mut copied) = (subject.units(vm), None, 0);
    for_each_match(vm, pristine, subject, |vm, matcher| {
        let output = output.get_or_insert_with(|| StringBuilder::with_capacity(text.len() + 16));
        output.push_units(text.slice(std::mem::replace(&mut copied, matcher.range().end)..matcher.range().start));
        replacement.append(vm, output, subject, matcher)
    })?;
    let Some(mut output) = output else { return Ok(subject.into()) };
    output.push_units(text.slice(copied..text.len()));
    output.finish(vm).map(Value::from)
}

/// Searching finds what the specification's sticky attempts at each position would.
fn split(vm: &mut Vm, pristine: Pristine, subject: JsString, limit: usize) -> JsResult<Value> {
    let (mut matcher, parts) = (pristine.matcher(subject), Array::new(vm));
    if limit == 0 || (subject.is_empty() && matcher.find(vm, 0, true)?) {
        return Ok(parts.into());
    }
    let (mut copied, mut start) = (0, 0);
    while start < subject.len() && matcher.find(vm, start, false)? && matcher.range().start < subject.len() {
        start = matcher.next_start(vm);
        if matcher.range().end == copied {
            continue;
        }
        for index in 0..matcher.group_count() {
            let part = if index == 0 {
                subject.substring(vm, copied..matcher.range().start).into()
            } else {
                matcher.group(vm, index)
            };
            parts.push(vm, part)?;
            if parts.len() == limit {
                return Ok(parts.into());
            }
        }
        copied = matcher.range().end;
    }
    let rest = subject.substring(vm, copied..subject.len());
    parts.push(vm, rest.into()).map(|()| parts.into())
}
