//! `exec` and `test`, and the arrays that describe a match.

use carnot_regexp::Flags;

use super::pattern::{Matcher, Pattern};
use super::{RegExp, TextSlot, initial_shape, message, this_object};
use crate::prelude::*;
use crate::text::substitution::Found;

/// A RegExp on which no look-up or conversion of the specification's algorithms can run a script.
#[derive(Clone, Copy)]
pub(super) struct Pristine {
    pub regexp: Gc<RegExp>,
    pub pattern: Gc<Pattern>,
}

impl Pristine {
    #[inline]
    pub fn of(vm: &mut Vm, value: Value) -> Option<Self> {
        let regexp = value.downcast::<RegExp>()?;
        let is_pristine = regexp.first_property(initial_shape(vm))?.get().is_int() && vm.is_intact(Watchpoint::RegExp);
        is_pristine.then(|| Pristine { regexp, pattern: regexp.pattern.get() })
    }
}

#[inline]
pub(super) fn set_last_index(vm: &mut Vm, regexp: Gc<RegExp>, index: usize) -> JsResult<()> {
    match regexp.first_property(initial_shape(vm)) {
        Some(field) => field.set(vm, index.into()),
        None => regexp.object().set(vm, Name::LastIndex, index)?,
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>; `describe` makes the result of a match.
#[inline(always)]
pub(super) fn run<R>(
    vm: &mut Vm,
    regexp: Gc<RegExp>,
    subject: JsString,
    describe: impl FnOnce(&mut Vm, &Matcher) -> JsResult<R>,
) -> JsResult<Option<R>> {
    let last_index = regexp
        .first_property(initial_shape(vm))
        .map_or_else(|| regexp.object().get(vm, Name::LastIndex), |field| Ok(field.get()))?
        .to_length(vm)?;
    let mut matcher = Matcher::new(regexp.pattern.get(), subject);
    let is_sticky = matcher.pattern.flags().contains(Flags::STICKY);
    let has_position = is_sticky || matcher.pattern.flags().contains(Flags::GLOBAL);
    let found = matcher.find(
        vm,
        if has_position { usize::try_from(last_index).unwrap_or(usize::MAX) } else { 0 },
        is_sticky,
    )?;
    if has_position {
        set_last_index(vm, regexp, if found { matcher.range().end } else { 0 })?;
    }
    found.then(|| describe(vm, &matcher)).transpose()
}

pub(super) fn match_array(vm: &mut Vm, matcher: &Matcher) -> JsResult<Value> {
    let shape = realm_cache(vm, TextSlot::MatchShape as usize, |vm| {
        vm.array_shape_with(&[Name::Index, Name::Input, Name::Groups].map(|name| vm.key(name)))
    });
    let properties = [matcher.range().start.into(), matcher.subject.into(), matcher.named_groups(vm)];
    let array = Array::with_properties(vm, shape, matcher.group_count(), &properties);
    for index in 0..matcher.group_count() {
        let group = matcher.group(vm, index);
        array.push(vm, group)?;
    }
    if matcher.pattern.flags().contains(Flags::HAS_INDICES) {
        let indices = indices_array(vm, matcher)?;
        array.object().put(vm, "indices", indices, Attributes::DEFAULT);
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-makematchindicesindexpairarray>
fn indices_array(vm: &mut Vm, matcher: &Matcher) -> JsResult<Gc<Array>> {
    let indices = Array::with_capacity(vm, matcher.group_count());
    for index in 0..matcher.group_count() {
        let pair = matcher
            .group_range(index)
            .map_or(Value::UNDEFINED, |range| Array::from_slice(vm, &[range.start.into(), range.end.into()]).into());
        indices.push(vm, pair)?;
    }
    let groups = matcher.by_name(vm, |_, index| indices.get_dense(index).unwrap_or(Value::UNDEFINED));
    indices.object().put(vm, Name::Groups, groups, Attributes::DEFAULT);
    Ok(indices)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
pub(super) fn exec(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (regexp, subject) = (receiver(vm, this, "RegExp.prototype.exec")?, args.get(0).to_string(vm)?);
    Ok(run(vm, regexp, subject, match_array)?.unwrap_or(Value::NULL))
}

/// <https://tc39.es/ecma262/#sec-regexpexec>
pub(super) fn regexp_exec(vm: &mut Vm, object: Object, subject: JsString) -> JsResult<Option<Value>> {
    let method =
        if Pristine::of(vm, object.into()).is_some() { Value::UNDEFINED } else { object.get(vm, Name::Exec)? };
    if !method.is_callable() {
        let regexp = receiver(vm, object.into(), "RegExp.prototype.exec")?;
        return run(vm, regexp, subject, match_array);
    }
    match vm.call(method, object, &[subject.into()])? {
        Value::NULL => Ok(None),
        result if result.is_object() => Ok(Some(result)),
        result => Err(vm.raise(message::BAD_EXEC_RESULT, result)),
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
pub(super) fn test(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, subject) = (this_object(vm, this, args)?, args.get(0).to_string(vm)?);
    Ok(match Pristine::of(vm, this) {
        Some(pristine) => run(vm, pristine.regexp, subject, |_, _| Ok(()))?.is_some(),
        None => regexp_exec(vm, object, subject)?.is_some(),
    }
    .into())
}
