//! `RegExp.$1` and its kin. A match records only where it was; reading one of these finds its groups again.

use super::TextSlot;
use super::pattern::{Matcher, Pattern};
use crate::prelude::*;
use crate::text::substitution::Found;

instance! {
    struct LastMatch { pattern: Option<Gc<Pattern>>, subject: JsString, start: u32, input: Option<JsString> }
}

#[inline]
fn last_match(vm: &mut Vm) -> Gc<LastMatch> {
    realm_cache(vm, TextSlot::LastMatch as usize, |vm| {
        let subject = Field::new(vm.empty_string());
        vm.new_instance(None, |base| LastMatch {
            base,
            pattern: Field::default(),
            subject,
            start: Field::new(0),
            input: Field::default(),
        })
    })
}

#[inline]
pub(super) fn record(vm: &mut Vm, matcher: &Matcher) {
    let last = last_match(vm);
    last.pattern.set(vm, Some(matcher.pattern));
    last.subject.set(vm, matcher.subject);
    last.start.set(vm, matcher.range().start as u32);
    last.input.take();
}

/// Serves all the getters, by their names.
pub(super) fn get(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (last, name) = (last_match(vm), callee_name(args).trim_start_matches("get "));
    if matches!(name, "input" | "$_") {
        return Ok(last.input.get().unwrap_or(last.subject.get()).into());
    }
    let Some(mut matcher) = last.pattern.get().map(|pattern| Matcher::new(pattern, last.subject.get())) else {
        return Ok(vm.empty_string().into());
    };
    matcher.search(vm, last.start.get() as usize, true)?;
    let range = match name {
        "lastMatch" | "$&" => matcher.group_range(0),
        "lastParen" | "$+" => {
            Some(matcher.group_count() - 1).filter(|&last| last > 0).and_then(|last| matcher.group_range(last))
        }
        "leftContext" | "$`" => matcher.group_range(0).map(|whole| 0..whole.start),
        "rightContext" | "$'" => matcher.group_range(0).map(|whole| whole.end..matcher.subject.len()),
        _ => name[1..].parse().ok().and_then(|index| matcher.group_range(index)),
    };
    Ok(matcher.subject.substring(vm, range.unwrap_or(0..0)).into())
}

pub(super) fn set_input(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let input = args.get(0).to_string(vm)?;
    last_match(vm).input.set(vm, Some(input));
    Ok(Value::UNDEFINED)
}
