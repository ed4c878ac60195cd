//! Running one pattern on one string.

use std::ops::Range;

use carnot_regexp::{MatchError, UNMATCHED};

use super::message;
use super::pattern::{Pattern, text};
use super::state::State;
use crate::prelude::*;
use crate::text::substitution::Found;

/// The groups of its last match stay in the realm's scratch, so they must be read before any script runs.
pub(super) struct Matcher {
    pub state: Gc<State>,
    pub pattern: Gc<Pattern>,
    pub subject: JsString,
    start: usize,
    /// Narrower than `start`, or else both would be read at once, which stalls after the matcher's two stores.
    end: u32,
}

impl Matcher {
    pub fn new(state: Gc<State>, pattern: Gc<Pattern>, subject: JsString) -> Self {
        Matcher { state, pattern, subject, start: 0, end: 0 }
    }

    /// Looks for a match, and makes it the one that `RegExp.$1` and its kin describe.
    #[inline(never)]
    pub fn find(&mut self, vm: &mut Vm, start: usize, sticky: bool) -> JsResult<bool> {
        let (regex, subject, scratch) = (self.pattern.regex.get(), self.subject.units(vm), self.state.scratch.get());
        vm.poll_interrupt()?;
        vm.require_stack(regex.stack_needed())?;
        let mut scratch = scratch.borrow_mut();
        match regex.find(text(subject), start, sticky, &mut scratch) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(error) => {
                drop(scratch);
                return Err(fail(vm, error));
            }
        }
        let captures = regex.captures(&scratch);
        (self.start, self.end) = (captures[0] as usize, captures[1]);
        self.state.last_pattern.set_if_changed(vm, Some(self.pattern));
        self.state.last_subject.set_if_changed(vm, self.subject);
        self.state.last_start.set(vm, captures[0]);
        self.state.input.take();
        Ok(true)
    }

    #[inline]
    pub fn group_range(&self, index: usize) -> Option<Range<usize>> {
        let (regex, scratch) = (self.pattern.regex.get(), self.state.scratch.get());
        let &[start, end] = regex.captures(&scratch.borrow()).get(2 * index..2 * index + 2)? else { return None };
        (start != UNMATCHED).then_some(start as usize..end as usize)
    }

    /// Writes the text of each group, or `undefined`.
    #[inline]
    pub fn fill_groups(&self, vm: &mut Vm, groups: &mut [Value]) {
        let (regex, scratch) = (self.pattern.regex.get(), self.state.scratch.get());
        for (group, &[start, end]) in groups.iter_mut().zip(regex.captures(&scratch.borrow()).as_chunks().0) {
            if start != UNMATCHED {
                *group = self.subject.substring(vm, start as usize..end as usize).into();
            }
        }
    }

    /// Where to look next, so that an empty match is not found again.
    #[inline]
    pub fn next_start(&self, vm: &mut Vm) -> usize {
        let range = self.range();
        if range.is_empty() {
            advance(self.subject.units(vm), range.end as u64, self.pattern.flags().is_unicode()) as usize
        } else {
            range.end
        }
    }

    /// An object with `value_of` each named group, or `undefined` if none has a name.
    #[inline(never)]
    pub fn by_name(&self, vm: &mut Vm, value_of: impl Fn(&mut Vm, usize) -> Value) -> Value {
        let Some(names) = self.pattern.names.get() else { return Value::UNDEFINED };
        let groups = vm.new_object_with_prototype(None);
        for pair in (0..names.len()).step_by(2) {
            let (name, index) =
                (PropertyKey::from_raw(names.get(pair)), names.get(pair + 1).as_int().unwrap_or(0) as usize);
            if self.group_range(index).is_some() || pair == 0 || names.get(pair - 2) != names.get(pair) {
                let value = value_of(vm, index);
                groups.put(vm, name, value, Attributes::DEFAULT);
            }
        }
        groups.into()
    }
}

impl Found for Matcher {
    #[inline]
    fn range(&self) -> Range<usize> {
        self.start..self.end as usize
    }

    fn group_count(&self) -> usize {
        self.pattern.group_count.get() as usize
    }

    #[inline]
    fn group(&self, vm: &mut Vm, index: usize) -> Value {
        self.group_range(index).map_or(Value::UNDEFINED, |range| self.subject.substring(vm, range).into())
    }

    fn named_groups(&self, vm: &mut Vm) -> Value {
        self.pattern.names.get().map_or(Value::UNDEFINED, |_| self.by_name(vm, |vm, index| self.group(vm, index)))
    }
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
pub(super) fn advance(text: Units, index: u64, is_unicode: bool) -> u64 {
    index + text.code_point_at(narrow(index)).filter(|_| is_unicode).map_or(1, |(_, length)| length as u64)
}

#[cold]
fn fail(vm: &mut Vm, error: MatchError) -> Throw {
    match error {
        MatchError::Interrupted => vm.interrupted(),
        MatchError::OutOfMemory => vm.raise(message::MATCH_TOO_LARGE, ()),
    }
}
