//! `RegExp.$1` and its kin. A match records only where it was; reading one of these finds its groups again.

use super::matcher::Matcher;
use super::state::State;
use crate::prelude::*;
use crate::text::substitution::Found;

/// Serves all the getters, by their names.
pub(super) fn get(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (last, name) = (State::of(vm), callee_name(args).trim_start_matches("get "));
    if matches!(name, "input" | "$_") {
        return Ok(last.input.get().unwrap_or(last.last_subject.get()).into());
    }
    let Some(mut matcher) = last.last_pattern.get().map(|pattern| Matcher::new(last, pattern, last.last_subject.get()))
    else {
        return Ok(vm.empty_string().into());
    };
    let input = last.input.get();
    matcher.find(vm, last.last_start.get() as usize, true)?;
    last.input.set(vm, input);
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
    State::of(vm).input.set(vm, Some(input));
    Ok(Value::UNDEFINED)
}
