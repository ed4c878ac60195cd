//! `exec` and `test`, and the arrays that describe a match.

use carnot_regexp::Flags;

use super::matcher::Matcher;
use super::pattern::Pattern;
use super::state::State;
use super::{RegExp, message, this_object};
use crate::prelude::*;
use crate::text::substitution::Found;

/// This many groups are gathered on the stack.
const USUAL_GROUPS: usize = 12;

/// A RegExp on which no look-up or conversion of the specification's algorithms can run a script.
#[derive(Clone, Copy)]
pub(super) struct Pristine {
    pub state: Gc<State>,
    pub regexp: Gc<RegExp>,
    pub pattern: Gc<Pattern>,
}

impl Pristine {
    #[inline(always)]
    pub fn of(vm: &mut Vm, value: Value) -> Option<Self> {
        let (regexp, state) = (value.downcast::<RegExp>()?, State::of(vm));
        let is_pristine = regexp.first_property(state.shape.get())?.get().is_int() && vm.is_intact(Watchpoint::RegExp);
        is_pristine.then(|| Pristine { state, regexp, pattern: regexp.pattern.get() })
    }

    pub fn matcher(self, subject: JsString) -> Matcher {
        Matcher::new(self.state, self.pattern, subject)
    }
}

#[inline]
pub(super) fn set_last_index(vm: &mut Vm, state: Gc<State>, regexp: Gc<RegExp>, index: usize) -> JsResult<()> {
    match regexp.first_property(state.shape.get()) {
        Some(field) => field.set(vm, Value::int(index as i32)),
        None => regexp.object().set(vm, Name::LastIndex, index)?,
    }
    Ok(())
}

#[cold]
fn convert_last_index(vm: &mut Vm, regexp: Gc<RegExp>) -> JsResult<usize> {
    Ok(usize::try_from(regexp.object().get(vm, Name::LastIndex)?.to_length(vm)?).unwrap_or(usize::MAX))
}

/// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>; `describe` makes the result of a match.
#[inline(always)]
pub(super) fn run<R>(
    vm: &mut Vm,
    regexp: Gc<RegExp>,
    subject: JsString,
    describe: impl FnOnce(&mut Vm, &Matcher) -> JsResult<R>,
) -> JsResult<Option<R>> {
    let state = State::of(vm);
    let known = regexp.first_property(state.shape.get()).and_then(|field| field.get().as_int());
    let last_index = known.map_or_else(|| convert_last_index(vm, regexp), |index| Ok(index.max(0) as usize))?;
    let mut matcher = Matcher::new(state, regexp.pattern.get(), subject);
    let is_sticky = matcher.pattern.flags().contains(Flags::STICKY);
    let has_position = is_sticky || matcher.pattern.flags().contains(Flags::GLOBAL);
    let found = matcher.find(vm, if has_position { last_index.min(subject.len() + 1) } else { 0 }, is_sticky)?;
    if has_position {
        set_last_index(vm, state, regexp, if found { matcher.range().end } else { 0 })?;
    }
    found.then(|| describe(vm, &matcher)).transpose()
}

pub(super) fn match_array(vm: &mut Vm, matcher: &Matcher) -> JsResult<Value> {
    let shape = matcher.state.match_shape.get();
    let properties = [matcher.range().start.into(), matcher.subject.into(), matcher.named_groups(vm)];
    let mut first = [Value::UNDEFINED; USUAL_GROUPS];
    let first = &mut first[..matcher.group_count().min(USUAL_GROUPS)];
    matcher.fill_groups(vm, first);
    let array = Array::with_properties(vm, shape, first, &properties);
    for index in USUAL_GROUPS..matcher.group_count() {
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
