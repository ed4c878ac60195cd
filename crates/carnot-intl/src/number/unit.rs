//! Units of measurement.

use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_experimental::dimension::provider::units::essentials::UnitsEssentialsV1;
use icu_experimental::provider::Baked;
use icu_plurals::{PluralOperands, PluralRules};

use crate::data::{load_or_plain, locate};
use crate::prelude::*;

/// <https://tc39.es/ecma402/#table-sanctioned-single-unit-identifiers>
#[rustfmt::skip]
pub const UNITS: [&str; 45] = [
    "acre", "bit", "byte", "celsius", "centimeter", "day", "degree", "fahrenheit", "fluid-ounce", "foot", "gallon",
    "gigabit", "gigabyte", "gram", "hectare", "hour", "inch", "kilobit", "kilobyte", "kilogram", "kilometer", "liter",
    "megabit", "megabyte", "meter", "microsecond", "mile", "mile-scandinavian", "milliliter", "millimeter",
    "millisecond", "minute", "month", "nanosecond", "ounce", "percent", "petabyte", "pound", "second", "stone",
    "terabit", "terabyte", "week", "yard", "year",
];

/// <https://tc39.es/ecma402/#sec-iswellformedunitidentifier>
pub fn is_well_formed(unit: &str) -> bool {
    unit.splitn(2, "-per-").all(|single| UNITS.contains(&single))
}

type Names = Data<UnitsDisplayNames<'static>>;
type Table = fn(&DataLocale, &str) -> Option<(Names, DataLocale)>;

macro_rules! tables {
    ($($marker:ty),*) => { [$(|locale, attribute| locate::<$marker>(&Baked, locale, attribute)),*] };
}

/// Each quantity has three tables, and which of them holds a unit depends on the locale.
const QUANTITIES: [[Table; 3]; 5] = [
    tables!(UnitsNamesDurationCoreV1, UnitsNamesDurationExtendedV1, UnitsNamesDurationOutlierV1),
    tables!(UnitsNamesLengthCoreV1, UnitsNamesLengthExtendedV1, UnitsNamesLengthOutlierV1),
    tables!(UnitsNamesMassCoreV1, UnitsNamesMassExtendedV1, UnitsNamesMassOutlierV1),
    tables!(UnitsNamesVolumeCoreV1, UnitsNamesVolumeExtendedV1, UnitsNamesVolumeOutlierV1),
    tables!(UnitsNamesAreaCoreV1, UnitsNamesAreaExtendedV1, UnitsNamesAreaOutlierV1),
];

struct SingleUnit {
    identifier: String,
    names: Option<Names>,
}

impl SingleUnit {
    fn new(locale: &DataLocale, identifier: &str, width: Width) -> Self {
        let attribute = format!("{}-{identifier}", width.name());
        let nearness = |holder: &DataLocale| {
            (holder == locale, !holder.language.is_unknown(), holder.region.is_some(), holder.script.is_some())
        };
        let found = QUANTITIES.iter().find_map(|tables| {
            tables.iter().filter_map(|table| table(locale, &attribute)).max_by_key(|(_, holder)| nearness(holder))
        });
        SingleUnit { identifier: identifier.into(), names: found.map(|(names, _)| names) }
    }

    /// A unit that ICU4X has no names for goes by its identifier.
    fn pattern(&self, count: PluralOperands, rules: &PluralRules) -> String {
        match &self.names {
            Some(names) => names.get().get(count, rules).interpolate_to_string(["{0}"]),
            None => format!("{{0}} {}", self.identifier),
        }
    }
}

pub struct Unit {
    numerator: SingleUnit,
    /// For a quotient: its pattern, with the denominator filled in.
    per: Option<String>,
}

impl Unit {
    pub fn new(locale: &DataLocale, identifier: &str, width: Width, rules: &PluralRules) -> Self {
        let quotient = identifier.split_once("-per-");
        let per = quotient.map(|(_, denominator)| {
            // ICU4X lacks the patterns for denominators, which are shorter for these two: km/h rather than km/hr.
            let is_symbol = width == Width::Short && matches!(denominator, "hour" | "second");
            let name = SingleUnit::new(locale, denominator, if is_symbol { Width::Narrow } else { width })
                .pattern(1_u8.into(), rules)
                .replace("{0}", "");
            load_or_plain::<UnitsEssentialsV1>(&Baked, locale, width.name()).get().per.replace("{1}", name.trim())
        });
        Unit { numerator: SingleUnit::new(locale, quotient.map_or(identifier, |(first, _)| first), width), per }
    }

    /// Has `{0}` in the place of the number, unless the name says how many, as a dual does.
    pub fn pattern(&self, count: PluralOperands, rules: &PluralRules) -> String {
        let pattern = self.numerator.pattern(count, rules);
        self.per.as_ref().map(|per| per.replace("{0}", &pattern)).unwrap_or(pattern)
    }
}
