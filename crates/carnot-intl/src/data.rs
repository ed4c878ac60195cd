//! Reads ICU4X's compiled data, for the jobs that its formatters do not cover.

use icu_provider::marker::ErasedMarker;
use icu_provider::prelude::*;

/// Data of one layout, whichever table it came from.
pub type Data<T> = DataPayload<ErasedMarker<T>>;

/// The entry of table `M` for the locale or its nearest parent.
pub fn load<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &DataLocale,
    attribute: &str,
) -> Option<Data<M::DataStruct>> {
    locate(provider, locale, attribute).map(|(data, _)| data)
}

/// As [`load`], with the locale that has the entry.
pub fn locate<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &DataLocale,
    attribute: &str,
) -> Option<(Data<M::DataStruct>, DataLocale)> {
    let attribute = DataMarkerAttributes::try_from_str(attribute).ok()?;
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attribute, locale);
    // A debug build of ICU4X would print each miss.
    let mut metadata = DataRequestMetadata::default();
    metadata.silent = true;
    let response = provider.load(DataRequest { id, metadata }).ok()?;
    Some((response.payload.cast(), response.metadata.locale.unwrap_or(*locale)))
}

/// For a table that has a plain entry for the root locale, and may have others for some attributes.
pub fn load_or_plain<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &DataLocale,
    attribute: &str,
) -> Data<M::DataStruct> {
    load(provider, locale, attribute).or_else(|| load(provider, locale, "")).expect(IN_ROOT)
}

/// Why a load cannot fail.
pub const IN_ROOT: &str = "the root locale has this data";
