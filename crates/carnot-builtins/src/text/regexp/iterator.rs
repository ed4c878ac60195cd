//! The iterator of `matchAll`.

use super::exec::regexp_exec;
use super::generic::{FlagText, step_past};
use super::this_object;
use crate::prelude::*;

instance! {
    /// The RegExp is `None` once there are no more matches.
    struct RegExpStringIterator { regexp: Option<Object>, subject: JsString, is_global: bool, is_unicode: bool }
}

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step)).step(step),
    to_string_tag("RegExp String Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

/// <https://tc39.es/ecma262/#sec-regexp-prototype-matchall>
pub(super) fn create(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (original, subject) = (this_object(vm, this, args)?, args.get(0).to_string(vm)?);
    let (constructor, flags) = (original.species_constructor(vm, Intrinsic::RegExp)?, FlagText::of(vm, original)?);
    let regexp = vm.construct(constructor, &[this, flags.0.into()], None)?;
    let last_index = original.get(vm, Name::LastIndex)?.to_length(vm)?;
    regexp.set(vm, Name::LastIndex, last_index)?;
    let (is_global, is_unicode) = (Field::new(flags.has(vm, b'g')), Field::new(flags.is_unicode(vm)));
    let prototype = vm.intrinsic(Intrinsic::RegExpStringIteratorPrototype);
    let create = |base| RegExpStringIterator {
        base,
        regexp: Field::new(Some(regexp)),
        subject: Field::new(subject),
        is_global,
        is_unicode,
    };
    Ok(vm.new_instance(Some(prototype), create).into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: Gc<RegExpStringIterator> = receiver(vm, this, "%RegExpStringIterator%.prototype.next")?;
    let Some(regexp) = iterator.regexp.get() else { return Ok(None) };
    let result = regexp_exec(vm, regexp, iterator.subject.get())?;
    match result.filter(|_| iterator.is_global.get()) {
        Some(result) => _ = step_past(vm, regexp, iterator.subject.get(), result, iterator.is_unicode.get())?,
        None => _ = iterator.regexp.take(),
    }
    Ok(result)
}
