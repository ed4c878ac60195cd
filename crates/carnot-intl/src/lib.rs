//! `Intl`, as [ECMA-402](https://tc39.es/ecma402/) defines it.
//!
//! This crate has the standard's algorithms, and all locale data is ICU4X's. A formatter is plain Rust data that
//! holds no value of the engine, so objects and caches can share it.

#![forbid(unsafe_code)]

mod cache;
mod case;
mod collator;
mod data;
mod date_time;
mod display_names;
mod duration;
mod list;
mod locale;
mod marks;
mod message;
mod number;
mod options;
mod parts;
mod plural_rules;
mod record;
mod relative_time;
mod segmenter;
mod service;
mod supported_values;

mod prelude {
    pub(crate) use carnot_builtins::toolkit;
    pub(crate) use carnot_vm::rows::*;
    pub(crate) use carnot_vm::{
        Args, Array, Attributes, BigInt, Blueprint, Intrinsic, JsResult, JsString, Native, Object, Units, Value, Vm,
    };
    pub(crate) use icu_provider::DataLocale;

    pub(crate) use crate::cache::cached;
    pub(crate) use crate::data::{Data, load};
    pub(crate) use crate::locale::negotiate::Negotiation;
    pub(crate) use crate::message;
    pub(crate) use crate::options::{Choice, Options, Width, choices};
    pub(crate) use crate::parts::{Parts, Source};
    pub(crate) use crate::record::{Record, array_of};
    pub(crate) use crate::service::{self, Service, Slots};
}

use date_time::Fields;
use prelude::*;

pub const EXTENSION: carnot_vm::Extension = &[
    (Intrinsic::Global, &[extra("Intl", &INTL)]),
    (
        Intrinsic::StringPrototype,
        &[
            method("localeCompare", 1, collator::locale_compare),
            method("toLocaleLowerCase", 0, case::to_locale_lower_case),
            method("toLocaleUpperCase", 0, case::to_locale_upper_case),
        ],
    ),
    #[cfg(feature = "temporal")]
    (Intrinsic::Private, &[method("localizeTemporal", 2, date_time::temporal::localize)]),
    (Intrinsic::NumberPrototype, &[method("toLocaleString", 0, number::localize_number)]),
    (Intrinsic::BigIntPrototype, &[method("toLocaleString", 0, number::localize_bigint)]),
    (
        Intrinsic::DatePrototype,
        &[
            method("toLocaleString", 0, |vm, this, args| date_time::localize(vm, this, args, Fields::Both)),
            method("toLocaleDateString", 0, |vm, this, args| date_time::localize(vm, this, args, Fields::Date)),
            method("toLocaleTimeString", 0, |vm, this, args| date_time::localize(vm, this, args, Fields::Time)),
        ],
    ),
];

static INTL: Blueprint = Blueprint::object(&[
    method("getCanonicalLocales", 1, locale::tag::get_canonical_locales),
    method("supportedValuesOf", 1, supported_values::supported_values_of),
    extra("Collator", &collator::CONSTRUCTOR),
    extra("DateTimeFormat", &date_time::CONSTRUCTOR),
    extra("DisplayNames", &display_names::CONSTRUCTOR),
    extra("DurationFormat", &duration::CONSTRUCTOR),
    extra("ListFormat", &list::CONSTRUCTOR),
    extra("Locale", &locale::CONSTRUCTOR),
    extra("NumberFormat", &number::CONSTRUCTOR),
    extra("PluralRules", &plural_rules::CONSTRUCTOR),
    extra("RelativeTimeFormat", &relative_time::CONSTRUCTOR),
    extra("Segmenter", &segmenter::CONSTRUCTOR),
    to_string_tag("Intl"),
]);
