//! `Intl.supportedValuesOf`.

use icu_locale::langid;
use icu_provider::IterableDataProvider;

use crate::collator::COLLATIONS;
use crate::date_time::{Calendar, zone};
use crate::number::currency;
use crate::number::unit::UNITS;
use crate::options::text_of;
use crate::prelude::*;

/// <https://tc39.es/ecma402/#sec-intl.supportedvaluesof>
pub fn supported_values_of(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    match text_of(vm, args.get(0))?.as_str() {
        "calendar" => array_of(vm, Calendar::ALL.iter().copied()),
        "collation" => array_of(vm, COLLATIONS),
        "currency" => array_of(vm, currencies()),
        "numberingSystem" => array_of(vm, numbering_systems()),
        "timeZone" => array_of(vm, zone::primary_names(None)),
        "unit" => array_of(vm, UNITS),
        key => Err(vm.raise(message::BAD_ARGUMENT, ("key", key))),
    }
}

/// The codes that have an English name. Trying each costs less than a second copy of the table that can be listed.
fn currencies() -> impl Iterator<Item = String> {
    let (letters, english) = (|| 'A'..='Z', langid!("en").into());
    let pairs = letters().flat_map(move |first| letters().map(move |second| [first, second]));
    let codes =
        pairs.flat_map(move |[first, second]| letters().map(move |third| String::from_iter([first, second, third])));
    codes.filter(move |code| currency::display_name(&english, code).is_some())
}

/// ICU4X's own provider cannot list its entries.
struct DigitTables;

const _: () = {
    use icu_decimal_data::*;
    mod icu {
        pub use icu_decimal as decimal;
    }
    make_provider!(DigitTables);
    impl_decimal_digits_v1!(DigitTables, ITER);
};

fn numbering_systems() -> Vec<String> {
    let entries = DigitTables.iter_ids().unwrap_or_default();
    entries.iter().map(|entry| entry.marker_attributes.as_str().into()).collect()
}
