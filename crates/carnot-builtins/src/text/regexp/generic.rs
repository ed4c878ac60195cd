//! The string protocols as the specification has them, for any object with an `exec`.

use std::ops::Range;

use super::exec::regexp_exec;
use super::matcher::advance;
use super::protocol::split_limit;
use crate::prelude::*;
use crate::text::substitution::{Found, Replacement};

/// The `flags` property as a string.
#[derive(Clone, Copy)]
pub(super) struct FlagText(pub JsString);

impl FlagText {
    pub fn of(vm: &mut Vm, object: Object) -> JsResult<Self> {
        object.get(vm, Name::Flags)?.to_string(vm).map(FlagText)
    }

    pub fn has(self, vm: &mut Vm, letter: u8) -> bool {
        self.0.units(vm).iter().any(|unit| unit == letter.into())
    }

    pub fn is_unicode(self, vm: &mut Vm) -> bool {
        self.has(vm, b'u') || self.has(vm, b'v')
    }
}

/// The text of a match. If it is empty, this moves `lastIndex` on.
pub(super) fn step_past(
    vm: &mut Vm,
    regexp: Object,
    subject: JsString,
    result: Value,
    is_unicode: bool,
) -> JsResult<JsString> {
    let matched = result.get(vm, 0_u32)?.to_string(vm)?;
    if matched.is_empty() {
        let index = regexp.get(vm, Name::LastIndex)?.to_length(vm)?;
        let next = advance(subject.units(vm), index, is_unicode);
        regexp.set(vm, Name::LastIndex, next)?;
    }
    Ok(matched)
}

/// Gives `visit` each result of a global RegExp, with its text.
fn for_each_result(
    vm: &mut Vm,
    regexp: Object,
    subject: JsString,
    flags: FlagText,
    mut visit: impl FnMut(&mut Vm, Value, JsString) -> JsResult<()>,
) -> JsResult<()> {
    let is_unicode = flags.is_unicode(vm);
    regexp.set(vm, Name::LastIndex, 0)?;
    while let Some(result) = regexp_exec(vm, regexp, subject)? {
        step_past(vm, regexp, subject, result, is_unicode).and_then(|matched| visit(vm, result, matched))?;
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%>
pub(super) fn match_all_strings(vm: &mut Vm, regexp: Object, subject: JsString) -> JsResult<Value> {
    let flags = FlagText::of(vm, regexp)?;
    if !flags.has(vm, b'g') {
        return Ok(regexp_exec(vm, regexp, subject)?.unwrap_or(Value::NULL));
    }
    let strings = Array::new(vm);
    for_each_result(vm, regexp, subject, flags, |vm, _, matched| strings.push(vm, matched.into()))?;
    Ok(if strings.is_empty() { Value::NULL } else { strings.into() })
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%>
pub(super) fn search(vm: &mut Vm, regexp: Object, subject: JsString) -> JsResult<Value> {
    let exchange = |vm: &mut Vm, wanted: Value| {
        let current = regexp.get(vm, Name::LastIndex)?;
        if current.same_value(vm, wanted) {
            Ok(current)
        } else {
            regexp.set(vm, Name::LastIndex, wanted).map(|()| current)
        }
    };
    let (previous, result) = (exchange(vm, Value::int(0))?, regexp_exec(vm, regexp, subject)?);
    exchange(vm, previous)?;
    result.map_or(Ok(Value::int(-1)), |result| result.get(vm, Name::Index))
}

struct Reported {
    range: Range<usize>,
    groups: Gc<List>,
    named: Value,
}

impl Reported {
    fn read(vm: &mut Vm, result: Object, subject: JsString) -> JsResult<Self> {
        let (count, matched) = (result.length_of_array_like(vm)?, result.get(vm, 0_u32)?.to_string(vm)?);
        let start = result.get(vm, Name::Index)?.to_i64(vm)?.clamp(0, subject.len() as i64) as usize;
        vm.check_argument_count(usize::try_from(count).unwrap_or(usize::MAX))?;
        let groups = List::from_slice(vm, &[matched.into()]);
        for index in 1..count {
            let group = get_index(vm, result, index)?
                .defined()
                .map_or(Ok(Value::UNDEFINED), |group| group.to_string(vm).map(Value::from))?;
            groups.push(vm, group);
        }
        Ok(Reported { range: start..start + matched.len(), groups, named: result.get(vm, Name::Groups)? })
    }
}

impl Found for Reported {
    fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    fn group_count(&self) -> usize {
        self.groups.len()
    }

    fn group(&self, _: &mut Vm, index: usize) -> Value {
        self.groups.get(index)
    }

    fn named_groups(&self, _: &mut Vm) -> Value {
        self.named
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%>
pub(super) fn replace(vm: &mut Vm, regexp: Object, subject: JsString, replacement: Value) -> JsResult<Value> {
    let (replacement, flags, results) = (Replacement::new(vm, replacement)?, FlagText::of(vm, regexp)?, Array::new(vm));
    if flags.has(vm, b'g') {
        for_each_result(vm, regexp, subject, flags, |vm, result, _| results.push(vm, result))?;
    } else {
        regexp_exec(vm, regexp, subject)?.map_or(Ok(()), |result| results.push(vm, result))?;
    }
    let (text, mut output, mut copied) = (subject.units(vm), StringBuilder::new(), 0);
    for result in (0..results.len()).filter_map(|index| results.get_dense(index)?.as_object()) {
        let found = Reported::read(vm, result, subject)?;
        // A text without `$` never looks at the groups, but they are converted all the same.
        if let (Replacement::Literal(_), Some(groups)) = (replacement, found.named.defined()) {
            groups.to_object(vm)?;
        }
        let (is_in_order, mut discarded) = (found.range.start >= copied, StringBuilder::new());
        if is_in_order {
            output.push_units(text.slice(std::mem::replace(&mut copied, found.range.end)..found.range.start));
        }
        replacement.append(vm, if is_in_order { &mut output } else { &mut discarded }, subject, &found)?;
    }
    output.push_units(text.slice(copied.min(text.len())..text.len()));
    output.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%>
pub(super) fn split(vm: &mut Vm, regexp: Object, subject: JsString, limit: Value) -> JsResult<Value> {
    let (constructor, flags) = (regexp.species_constructor(vm, Intrinsic::RegExp)?, FlagText::of(vm, regexp)?);
    let sticky = if flags.has(vm, b'y') { vm.empty_string() } else { vm.character(b'y'.into()) };
    let arguments = [regexp.into(), flags.0.concat(vm, sticky)?.into()];
    let (splitter, limit, parts) =
        (vm.construct(constructor, &arguments, None)?, split_limit(vm, limit)?, Array::new(vm));
    if limit == 0 || (subject.is_empty() && regexp_exec(vm, splitter, subject)?.is_some()) {
        return Ok(parts.into());
    }
    let (mut copied, mut position) = (0, 0);
    while position < subject.len() {
        splitter.set(vm, Name::LastIndex, position)?;
        let result = regexp_exec(vm, splitter, subject)?.and_then(Value::as_object);
        let end = if result.is_some() {
            splitter.get(vm, Name::LastIndex)?.to_length(vm)?.min(subject.len() as u64) as usize
        } else {
            copied
        };
        let Some(result) = result.filter(|_| end != copied) else {
            position = advance(subject.units(vm), position as u64, flags.is_unicode(vm)) as usize;
            continue;
        };
        let part = subject.substring(vm, copied..position);
        parts.push(vm, part.into())?;
        let groups = if parts.len() < limit { result.length_of_array_like(vm)? } else { 0 };
        (1..groups)
            .take(limit - parts.len())
            .try_for_each(|index| get_index(vm, result, index).and_then(|group| parts.push(vm, group)))?;
        if parts.len() == limit {
            return Ok(parts.into());
        }
        (copied, position) = (end, end);
    }
    let rest = subject.substring(vm, copied..subject.len());
    parts.push(vm, rest.into()).map(|()| parts.into())
}
