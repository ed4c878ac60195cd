//! Compiled patterns, which the objects made from one source share, and running them.

use std::ops::Range;

use carnot_regexp::{Flags, MatchError, PARSER_STACK, Regex, Scratch, Text, Tiering, UNMATCHED};

use smallvec::SmallVec;

use super::{TextSlot, legacy, message};
use crate::prelude::*;
use crate::text::substitution::Found;

/// A realm remembers this many sources, and then starts afresh.
const MOST_CACHED: usize = 2000;
const INLINE_CAPTURES: usize = 24;

instance! {
    /// Scripts never see one.
    pub(crate) struct Pattern {
        regex: Gc<Boxed<Regex>>,
        pub(super) source: JsString,
        pub(super) flag_text: JsString,
        flag_bits: u32,
        /// With the whole match.
        group_count: u32,
        /// Each name followed by the index of its group, if any group has a name.
        names: Option<Gc<List>>,
        /// A cached pattern with the same source and other flags.
        sibling: Option<Gc<Pattern>>,
    }
}

fn text(units: Units<'_>) -> Text<'_> {
    match units {
        Units::Latin1(units) => Text::Latin1(units),
        Units::Utf16(units) => Text::Utf16(units),
    }
}

pub(crate) fn validate_literal(source: &[u8], flags: &[u8]) -> Result<(), String> {
    let parsed = Flags::parse(flags).ok_or("Invalid regular expression flags")?;
    let describe = |error| {
        format!(
            "Invalid regular expression: /{}/{}: {error}",
            String::from_utf8_lossy(source),
            String::from_utf8_lossy(flags)
        )
    };
    carnot_regexp::validate(source, parsed).map_err(describe)
}

pub(crate) fn compile_literal(vm: &mut Vm, source: JsString, flags: JsString) -> JsResult<Value> {
    Pattern::from_values(vm, source.into(), flags.into()).map(Value::from)
}

impl Pattern {
    pub(super) fn from_values(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Gc<Pattern>> {
        let mut convert = |value: Value| value.defined().map_or(Ok(vm.empty_string()), |value| value.to_string(vm));
        let (source, letters) = (convert(source)?, convert(flags)?);
        let flags = with_units!(letters.units(vm), |letters| Flags::parse(letters))
            .ok_or_else(|| vm.raise(message::BAD_FLAGS, letters))?;
        let (source, cache) =
            (source.interned(vm), realm_cache(vm, TextSlot::Patterns as usize, |vm| Table::new(vm, 16)));
        let known = cache.find_identical(source.into());
        let first = known.and_then(|entry| entry.value.get().downcast::<Pattern>());
        if let Some(cached) =
            std::iter::successors(first, |pattern| pattern.sibling.get()).find(|pattern| pattern.flags() == flags)
        {
            return Ok(cached);
        }
        let pattern = Self::compile(vm, source, flags, first)?;
        let replace = |vm: &mut Vm, table: Gc<Table>| {
            vm.realm().library_slots[TextSlot::Patterns as usize]
                .set(vm, (table.len() < MOST_CACHED).then_some(table.into()))
        };
        match known {
            Some(entry) => entry.value.set(vm, pattern.into()),
            None => _ = cache.add_identical(vm, replace, source.into(), pattern.into(), 0),
        }
        Ok(pattern)
    }

    fn compile(vm: &mut Vm, source: JsString, flags: Flags, sibling: Option<Gc<Pattern>>) -> JsResult<Gc<Pattern>> {
        let units = source.units(vm);
        // Each level of nesting takes a unit of the source, and less stack than this.
        vm.require_stack(PARSER_STACK.min(source.len() * 2048))?;
        let regex = Regex::new(text(units), flags)
            .map_err(|error| vm.raise(message::BAD_PATTERN, (source, flags.to_string(), error.message())))?;
        let names = (!regex.group_names().is_empty()).then(|| List::new(vm));
        for (list, group) in names.into_iter().cycle().zip(regex.group_names()) {
            let name = vm.string(&group.name).interned(vm);
            group
                .groups
                .iter()
                .flat_map(|&index| [name.into(), Value::from(index)])
                .for_each(|item| list.push(vm, item));
        }
        let (group_count, flag_text) = (regex.group_count() as u32, vm.string(&flags.to_string()));
        let regex = Boxed::new(vm, regex, 1000 + source.len() * 40);
        Ok(vm.new_instance(None, |base| Pattern {
            base,
            regex: Field::new(regex),
            source: Field::new(source),
            flag_text: Field::new(flag_text),
            flag_bits: Field::new(flags.bits().into()),
            group_count: Field::new(group_count),
            names: Field::new(names),
            sibling: Field::new(sibling),
        }))
    }

    #[inline]
    pub(super) fn flags(&self) -> Flags {
        Flags::from_bits(self.flag_bits.get() as u8)
    }
}

#[derive(Default)]
struct Matching(Option<Scratch>);

/// Runs one pattern on one string, and holds the last match.
pub(super) struct Matcher {
    pub pattern: Gc<Pattern>,
    pub subject: JsString,
    captures: SmallVec<[u32; INLINE_CAPTURES]>,
}

impl Matcher {
    #[inline]
    pub fn new(pattern: Gc<Pattern>, subject: JsString) -> Self {
        let count = 2 * pattern.group_count.get() as usize;
        let captures = if count <= INLINE_CAPTURES {
            SmallVec::from_buf_and_len([UNMATCHED; INLINE_CAPTURES], count)
        } else {
            vec![UNMATCHED; count].into()
        };
        Matcher { pattern, subject, captures }
    }

    /// Looks for a match, and makes it the one that `RegExp.$1` and its kin describe.
    #[inline]
    pub fn find(&mut self, vm: &mut Vm, start: usize, sticky: bool) -> JsResult<bool> {
        let found = start <= self.subject.len() && self.search(vm, start, sticky)?;
        if found {
            legacy::record(vm, self);
        }
        Ok(found)
    }

    pub fn search(&mut self, vm: &mut Vm, start: usize, sticky: bool) -> JsResult<bool> {
        let (regex, subject, may_compile) =
            (self.pattern.regex.get(), self.subject.units(vm), vm.options.max_tier > Tier::Interpreter);
        vm.poll_interrupt()?;
        vm.require_stack(regex.stack_needed())?;
        let scratch = vm.extension::<Matching>().0.get_or_insert_with(|| {
            let mut scratch = Scratch::new();
            scratch.set_tiering(if may_compile { Tiering::Adaptive } else { Tiering::Interpreted });
            scratch
        });
        let outcome = regex.find(text(subject), start, sticky, scratch, &mut self.captures);
        outcome.or_else(|error| match error {
            MatchError::Interrupted => vm.handle_interrupt().map(|()| false),
            MatchError::OutOfMemory => Err(vm.raise(message::MATCH_TOO_LARGE, ())),
        })
    }

    #[inline]
    pub fn group_range(&self, index: usize) -> Option<Range<usize>> {
        let (&start, &end) = self.captures.get(2 * index).zip(self.captures.get(2 * index + 1))?;
        (start != UNMATCHED).then_some(start as usize..end as usize)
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
        self.captures[0] as usize..self.captures[1] as usize
    }

    fn group_count(&self) -> usize {
        self.captures.len() / 2
    }

    #[inline]
    fn group(&self, vm: &mut Vm, index: usize) -> Value {
        self.group_range(index).map_or(Value::UNDEFINED, |range| self.subject.substring(vm, range).into())
    }

    fn named_groups(&self, vm: &mut Vm) -> Value {
        self.by_name(vm, |vm, index| self.group(vm, index))
    }
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
pub(super) fn advance(text: Units, index: u64, is_unicode: bool) -> u64 {
    index + text.code_point_at(index as usize).filter(|_| is_unicode).map_or(1, |(_, length)| length as u64)
}
