//! Chooses among the requested locales.

use carnot_vm::Setting;
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::DatetimeNamesMonthGregorianV1;
use icu_locale::{LanguageIdentifier, Locale, locale};

use super::tag;
use crate::data::locate;
use crate::prelude::*;

/// <https://tc39.es/ecma402/#sec-resolvelocale>, one keyword at a time.
pub struct Negotiation {
    requested: Locale,
    /// The available locale, with the requested keywords that have taken effect.
    resolved: Locale,
}

impl Negotiation {
    /// <https://tc39.es/ecma402/#sec-resolveoptions>: reads the locales, then the first option.
    pub fn start(
        vm: &mut Vm,
        locales: Value,
        options: Value,
        open: fn(&mut Vm, Value) -> JsResult<Options>,
    ) -> JsResult<(Self, Options)> {
        let requested = tag::canonical_list(vm, locales)?;
        let options = open(vm, options)?;
        Ok((Self::among(vm, requested, options)?, options))
    }

    pub fn among(vm: &mut Vm, requested: Vec<Locale>, options: Options) -> JsResult<Self> {
        options.check_matcher(vm)?;
        let found = requested.into_iter().find_map(|requested| Some((available_prefix(&requested.id)?, requested)));
        let (available, requested) = found.unwrap_or_else(|| (default_locale(vm), Locale::UNKNOWN));
        Ok(Negotiation { requested, resolved: available.into() })
    }

    /// The option's value if it is supported, or else that of the tag's keyword.
    pub fn keyword(&mut self, key: &str, option: Option<&str>, is_supported: impl Fn(&str) -> bool) -> Option<String> {
        let in_tag = tag::keyword(&self.requested, key).filter(|value| is_supported(value));
        let option = option.map(|value| tag::canonical_value(key, value)).filter(|value| is_supported(value));
        let value = option.map(str::to_owned).or_else(|| in_tag.clone())?;
        if in_tag.as_ref() == Some(&value) {
            tag::set_keyword(&mut self.resolved, key, &value);
        }
        Some(value)
    }

    pub fn choice<T: Choice>(&mut self, key: &str, option: Option<T>) -> Option<T> {
        T::named(&self.keyword(key, option.map(T::name), |value| T::named(value).is_some())?)
    }

    pub fn language(&self) -> &LanguageIdentifier {
        &self.resolved.id
    }

    pub fn data_locale(&self) -> DataLocale {
        self.language().into()
    }

    pub fn tag(&self) -> String {
        self.resolved.to_string()
    }
}

/// <https://tc39.es/ecma402/#sec-filterlocales>
pub fn supported_locales_of(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let requested = tag::canonical_list(vm, args.get(0))?;
    Options::coerced(vm, args.get(1))?.check_matcher(vm)?;
    array_of(vm, requested.iter().filter(|locale| available_prefix(&locale.id).is_some()).map(Locale::to_string))
}

/// ICU4X has no list of its locales. One counts as available if it, or a parent other than the root, names the months.
pub fn available_prefix(requested: &LanguageIdentifier) -> Option<LanguageIdentifier> {
    let (language, script, region) = (requested.language, requested.script, requested.region);
    let prefixes = [(language, script, region), (language, script, None), (language, None, None)];
    prefixes.into_iter().map(LanguageIdentifier::from).find(|prefix| {
        let found = locate::<DatetimeNamesMonthGregorianV1>(&Baked, &prefix.into(), "5");
        found.is_some_and(|(_, holder)| !holder.language.is_unknown() && !language.is_unknown())
    })
}

#[derive(Default)]
struct DefaultLocale(Option<LanguageIdentifier>);

pub fn default_locale(vm: &mut Vm) -> LanguageIdentifier {
    vm.extension::<DefaultLocale>().0.clone().unwrap_or_else(|| {
        let name = match &vm.options.environment.locale {
            Setting::Neutral => None,
            Setting::System => system_tag(),
            Setting::Named(name) => Some(name.clone()),
        };
        let available = name.and_then(|name| available_prefix(&tag::parse(&name)?.id));
        vm.extension::<DefaultLocale>().0.insert(available.unwrap_or(locale!("en-US").id)).clone()
    })
}

/// From a POSIX name such as `de_DE.UTF-8@euro`.
fn system_tag() -> Option<String> {
    let mut names = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|variable| std::env::var(variable).ok());
    Some(names.find(|name| !name.is_empty())?.split(['.', '@']).next()?.replace('_', "-"))
}
