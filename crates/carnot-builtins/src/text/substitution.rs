//! What a match is replaced with: the result of a function, or a template with `$` patterns.

use std::ops::Range;

use super::find::index_of;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Replacement {
    Function(Value),
    Template(JsString),
    /// A template without `$`.
    Literal(JsString),
}

/// One match, as a replacement sees it.
pub(super) trait Found {
    fn range(&self) -> Range<usize>;
    /// With the whole match.
    fn group_count(&self) -> usize;
    /// A string, or `undefined`.
    fn group(&self, vm: &mut Vm, index: usize) -> Value;
    /// The object of named groups, or `undefined`.
    fn named_groups(&self, vm: &mut Vm) -> Value;
}

impl Replacement {
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Self> {
        if value.is_callable() {
            return Ok(Replacement::Function(value));
        }
        let text = value.to_string(vm)?;
        Ok(if index_of(text.units(vm), Units::Latin1(b"$"), 0).is_some() {
            Replacement::Template(text)
        } else {
            Replacement::Literal(text)
        })
    }

    pub fn append(
        self,
        vm: &mut Vm,
        output: &mut StringBuilder,
        subject: JsString,
        found: &impl Found,
    ) -> JsResult<()> {
        match self {
            Replacement::Literal(text) => output.push_string(vm, text),
            Replacement::Template(template) => expand(vm, output, template, subject, found)?,
            Replacement::Function(function) => {
                let text = call_replacer(vm, function, subject, found)?.to_string(vm)?;
                output.push_string(vm, text);
            }
        }
        output.check(vm)
    }

    /// The subject with one match replaced. The parts around it are shared, not copied.
    pub fn apply_once(self, vm: &mut Vm, subject: JsString, found: &impl Found) -> JsResult<Value> {
        let middle = match self {
            Replacement::Literal(text) => text,
            _ => {
                let mut output = StringBuilder::new();
                self.append(vm, &mut output, subject, found).and_then(|()| output.finish(vm))?
            }
        };
        let (before, after) =
            (subject.substring(vm, 0..found.range().start), subject.substring(vm, found.range().end..subject.len()));
        before.concat(vm, middle)?.concat(vm, after).map(Value::from)
    }
}

fn call_replacer(vm: &mut Vm, function: Value, subject: JsString, found: &impl Found) -> JsResult<Value> {
    let arguments = List::with_capacity(vm, found.group_count() + 3);
    for index in 0..found.group_count() {
        let group = found.group(vm, index);
        arguments.push(vm, group);
    }
    let rest = [Some(found.range().start.into()), Some(subject.into()), found.named_groups(vm).defined()];
    rest.into_iter().flatten().for_each(|argument| arguments.push(vm, argument));
    vm.call(function, Value::UNDEFINED, arguments.as_slice())
}

/// <https://tc39.es/ecma262/#sec-getsubstitution>
fn expand(
    vm: &mut Vm,
    output: &mut StringBuilder,
    template: JsString,
    subject: JsString,
    found: &impl Found,
) -> JsResult<()> {
    let (template, text, mut next) = (template.units(vm), subject.units(vm), 0);
    let groups = found.named_groups(vm).defined().map(|groups| groups.to_object(vm)).transpose()?;
    while let Some(dollar) = index_of(template, Units::Latin1(b"$"), next) {
        output.push_units(template.slice(next..dollar));
        next = dollar + 2;
        let inserted = match template.get(dollar + 1).and_then(|unit| u8::try_from(unit).ok()) {
            Some(b'$') => vm.character(b'$'.into()).into(),
            Some(b'&') => found.group(vm, 0),
            Some(b'`') => subject.substring(vm, 0..found.range().start).into(),
            Some(b'\'') => subject.substring(vm, found.range().end.min(text.len())..text.len()).into(),
            Some(b'<') if let Some((groups, close)) = groups.zip(index_of(template, Units::Latin1(b">"), next)) => {
                groups.get(vm, template.slice(std::mem::replace(&mut next, close + 1)..close))?
            }
            _ if let Some((group, digits)) = group_reference(template, dollar + 1, found.group_count()) => {
                next = dollar + 1 + digits;
                found.group(vm, group)
            }
            _ => {
                next = dollar + 1;
                vm.character(b'$'.into()).into()
            }
        };
        inserted.defined().map_or(Ok(()), |value| value.to_string(vm).map(|text| output.push_string(vm, text)))?;
    }
    output.push_units(template.slice(next..template.len()));
    Ok(())
}

/// The group that one or two digits name, and how many digits that takes.
fn group_reference(template: Units, at: usize, count: usize) -> Option<(usize, usize)> {
    let digit = |index| Some(usize::from(template.get(index)?.wrapping_sub(48))).filter(|&digit| digit < 10);
    let (first, exists) = (digit(at)?, |&(group, _): &(usize, usize)| (1..count).contains(&group));
    digit(at + 1).map(|second| (first * 10 + second, 2)).filter(exists).or(Some((first, 1)).filter(exists))
}
