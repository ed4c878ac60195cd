//! `Intl.DurationFormat`.

mod record;
mod write;

use std::sync::OnceLock;

use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_experimental::provider::Baked;

use self::record::{Duration, FIELDS, HOURS, MINUTES, SECONDS};
use crate::data::load_or_plain;
use crate::list::{self, Joiner};
use crate::number::{Numerals, Writer};
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("DurationFormat", 0, service::construct::<DurationFormat>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<DurationFormat>),
    method("format", 1, |vm, this, args| format(vm, this, args)?.to_js_string(vm)),
    method("formatToParts", 1, |vm, this, args| format(vm, this, args)?.to_array(vm)),
    to_string_tag(DurationFormat::NAME),
]);

choices! {
    Style {
        Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric", TwoDigit = "2-digit",
        Digital = "digital", Fractional = "fractional",
    }
    Display { Auto = "auto", Always = "always" }
}

impl Style {
    fn width(self) -> Option<Width> {
        Width::named(self.name())
    }
}

struct DurationFormat {
    locale: String,
    data_locale: DataLocale,
    numerals: Numerals,
    style: Style,
    styles: [Style; 10],
    displays: [Display; 10],
    fractional_digits: Option<i16>,
    clock_separator: String,
    joiner: Joiner,
    writers: [OnceLock<Box<Writer>>; 10],
}

impl Slots for DurationFormat {
    const NAME: &str = "Intl.DurationFormat";
}

impl Service for DurationFormat {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DurationFormat>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (mut locale, options) = Negotiation::start(vm, locales, options, Options::strict)?;
        let numerals = Numerals::negotiate(vm, &mut locale, options)?;
        let style = options.among(vm, "style", &[Style::Long, Style::Short, Style::Narrow, Style::Digital])?;
        let style = style.unwrap_or(Style::Short);
        let (mut styles, mut displays) = ([Style::Short; 10], [Display::Auto; 10]);
        for field in 0..FIELDS.len() {
            let follows_number = field > 0 && styles[field - 1].width().is_none();
            (styles[field], displays[field]) = read_field(vm, options, field, style, follows_number)?;
            if follows_number && styles[field].width().is_some() {
                return Err(vm.raise(message::BAD_OPTION, (styles[field].name(), FIELDS[field].0)));
            }
        }
        let clock = load_or_plain::<DigitalDurationDataV1>(&Baked, &locale.data_locale(), "");
        Ok(DurationFormat {
            locale: locale.tag(),
            data_locale: locale.data_locale(),
            numerals,
            style,
            styles,
            displays,
            fractional_digits: options.number(vm, "fractionalDigits", 0..=9)?,
            clock_separator: clock.get().separator.to_string(),
            joiner: Joiner::new(locale.language(), list::Kind::Unit, style.width().unwrap_or(Width::Short)),
            writers: Default::default(),
        })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", &self.locale).put("numberingSystem", &self.numerals.name).put("style", self.style);
        for (((name, _), style), display) in FIELDS.into_iter().zip(self.styles).zip(self.displays) {
            record.put(name, if style == Style::Fractional { Style::Numeric } else { style });
            record.put(&format!("{name}Display"), display);
        }
        record.put("fractionalDigits", self.fractional_digits);
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-getdurationunitoptions>
fn read_field(
    vm: &mut Vm,
    options: Options,
    field: usize,
    base: Style,
    follows_number: bool,
) -> JsResult<(Style, Display)> {
    let (name, on_clock) = (FIELDS[field].0, (HOURS..=SECONDS).contains(&field));
    let last_allowed = if on_clock {
        Style::TwoDigit
    } else if field > SECONDS {
        Style::Numeric
    } else {
        Style::Narrow
    };
    let (mut style, mut is_always) = match options.among(vm, name, &Style::ALL[..=last_allowed as usize])? {
        Some(style) => (style, true),
        None if base == Style::Digital && field < HOURS => (Style::Short, false),
        None if base == Style::Digital || follows_number => (Style::Numeric, on_clock),
        None => (base, false),
    };
    if style == Style::Numeric && field > SECONDS {
        (style, is_always) = (Style::Fractional, false);
    } else if style == Style::Numeric && follows_number && (MINUTES..=SECONDS).contains(&field) {
        style = Style::TwoDigit;
    }
    let display_name = format!("{name}Display");
    let display = options.choice(vm, &display_name)?.unwrap_or(if is_always { Display::Always } else { Display::Auto });
    if style == Style::Fractional && display == Display::Always {
        return Err(vm.raise(message::BAD_OPTION, (display.name(), display_name)));
    }
    Ok((style, display))
}

/// <https://tc39.es/proposal-temporal/#sup-temporal.duration.prototype.tolocalestring>
#[cfg(feature = "temporal")]
pub fn localize(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let format = cached(vm, [args.get(0), args.get(1)], 0, DurationFormat::new)?;
    format.format(&Duration::read(vm, this)?).to_js_string(vm)
}

fn format(vm: &mut Vm, this: Value, args: Args) -> JsResult<Parts> {
    let format = service::receiver::<DurationFormat>(vm, this, args)?;
    Duration::read(vm, args.get(0)).map(|duration| format.format(&duration))
}
