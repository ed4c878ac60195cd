//! `Intl.DisplayNames`.

use icu_locale::LanguageIdentifier;
use icu_locale::names::{
    LanguageDisplay, LanguageIdentifierDisplayName, LanguageIdentifierDisplayNameOptions, RegionDisplayName,
    ScriptDisplayName,
};
use icu_locale::subtags::{Region, Script};
use writeable::TryWriteable;

use crate::locale::tag;
use crate::number::currency;
use crate::options::text_of;
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("DisplayNames", 2, service::construct::<DisplayNames>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<DisplayNames>),
    method("of", 1, of),
    to_string_tag(DisplayNames::NAME),
]);

choices! {
    Kind {
        Language = "language", Region = "region", Script = "script", Currency = "currency", Calendar = "calendar",
        DateTimeField = "dateTimeField",
    }
    Fallback { Code = "code", None = "none" }
    Dialects { Named = "dialect", Composed = "standard" }
}

#[rustfmt::skip]
const DATE_TIME_FIELDS: [&str; 12] = [
    "era", "year", "quarter", "month", "weekOfYear", "weekday", "day", "dayPeriod", "hour", "minute", "second",
    "timeZoneName",
];

struct DisplayNames {
    locale: LanguageIdentifier,
    width: Width,
    kind: Kind,
    fallback: Fallback,
    dialects: Dialects,
}

impl Slots for DisplayNames {
    const NAME: &str = "Intl.DisplayNames";
}

impl Service for DisplayNames {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DisplayNames>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (locale, options) = Negotiation::start(vm, locales, options, Options::strict)?;
        Ok(DisplayNames {
            locale: locale.language().clone(),
            width: options.choice(vm, "style")?.unwrap_or(Width::Long),
            kind: options.choice(vm, "type")?.ok_or_else(|| vm.raise(message::MISSING, "The option type"))?,
            fallback: options.choice(vm, "fallback")?.unwrap_or(Fallback::Code),
            dialects: options.choice(vm, "languageDisplay")?.unwrap_or(Dialects::Named),
        })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", self.locale.to_string()).put("style", self.width).put("type", self.kind);
        record.put("fallback", self.fallback);
        record.put("languageDisplay", (self.kind == Kind::Language).then_some(self.dialects));
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-Intl.DisplayNames.prototype.of>
fn of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let names = service::receiver::<DisplayNames>(vm, this, args)?;
    let text = text_of(vm, args.get(0))?;
    let (code, name) =
        names.look_up(&text).ok_or_else(|| vm.raise(message::BAD_ARGUMENT, (names.kind.name(), text)))?;
    let name = name.or((names.fallback == Fallback::Code).then_some(code));
    Ok(name.map_or(Value::UNDEFINED, |name| vm.string(&name).into()))
}

impl DisplayNames {
    /// The canonical form of a well-formed code, and its name if it has one.
    fn look_up(&self, text: &str) -> Option<(String, Option<String>)> {
        match self.kind {
            Kind::Language => {
                let language = tag::parse(text).filter(|locale| locale.extensions.is_empty())?.id;
                Some((language.to_string(), self.language(language)))
            }
            Kind::Region => text.parse().ok().map(|region: Region| (region.to_string(), self.region(region))),
            Kind::Script => text.parse().ok().map(|script: Script| (script.to_string(), self.script(script))),
            Kind::Currency => currency::parse_code(text).map(|code| (code.clone(), self.currency(&code))),
            Kind::Calendar => tag::is_keyword_value(text).then(|| (text.to_ascii_lowercase(), None)),
            Kind::DateTimeField => DATE_TIME_FIELDS.contains(&text).then(|| (text.into(), None)),
        }
    }

    fn language(&self, language: LanguageIdentifier) -> Option<String> {
        let mut options = LanguageIdentifierDisplayNameOptions::default();
        options.language_display = (self.dialects == Dialects::Composed).then_some(LanguageDisplay::Standard);
        let create = match self.width {
            Width::Long => LanguageIdentifierDisplayName::try_new_heavy,
            _ => LanguageIdentifierDisplayName::try_new_short_heavy,
        };
        let name = create((&self.locale).into(), language, options).ok()?;
        name.as_borrowed().try_write_to_string().ok().map(String::from)
    }

    fn region(&self, region: Region) -> Option<String> {
        let is_long = self.width == Width::Long;
        let create = if is_long { RegionDisplayName::try_new_light } else { RegionDisplayName::try_new_short_light };
        create((&self.locale).into(), region).ok().map(|name| name.to_string())
    }

    fn script(&self, script: Script) -> Option<String> {
        let is_long = self.width == Width::Long;
        let create = if is_long { ScriptDisplayName::try_new_heavy } else { ScriptDisplayName::try_new_short_heavy };
        create((&self.locale).into(), script).ok().map(|name| name.to_string())
    }

    fn currency(&self, code: &str) -> Option<String> {
        let locale = (&self.locale).into();
        let name = currency::display_name(&locale, code);
        if self.width == Width::Long {
            return name;
        }
        let symbol = currency::symbol(&locale, code, self.width == Width::Narrow);
        symbol.map(|(symbol, ..)| symbol).or(name.map(|_| code.into()))
    }
}
