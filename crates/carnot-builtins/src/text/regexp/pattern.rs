//! Compiled patterns, which the objects made from one source share.

use carnot_regexp::{Flags, PARSER_STACK, Regex, Text};

use super::{TextSlot, message};
use crate::prelude::*;

/// A realm remembers this many sources, and then starts afresh.
const MOST_CACHED: usize = 2000;

instance! {
    /// Scripts never see one.
    pub(crate) struct Pattern {
        pub(super) regex: Gc<Boxed<Regex>>,
        pub(super) source: JsString,
        pub(super) flag_text: JsString,
        flag_bits: u32,
        /// With the whole match.
        pub(super) group_count: u32,
        /// Each name followed by the index of its group, if any group has a name.
        pub(super) names: Option<Gc<List>>,
        /// A cached pattern with the same source and other flags.
        sibling: Option<Gc<Pattern>>,
    }
}

pub(super) fn text(units: Units<'_>) -> Text<'_> {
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
