//! `Intl.NumberFormat`, and the `toLocaleString` of numbers.

mod affixes;
mod amount;
pub mod currency;
mod digits;
pub mod notation;
mod numerals;
pub mod unit;
mod write;

pub use amount::Amount;
use carnot_vm::Wrapper;
pub use digits::{Bounds, Digits, Mode};
pub use numerals::{Grouping, Numerals};
pub use write::{SignDisplay, Writer};

use self::affixes::Affixes;
use self::currency::{CurrencyDisplay, CurrencyName, CurrencySign};
use self::notation::{Notation, Scale};
use self::write::Name;
use crate::options::{required, text_of};
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("NumberFormat", 0, service::construct_legacy::<NumberFormat>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, |vm, this, args| {
        let this = service::unwrap_legacy::<NumberFormat>(vm, this, &CONSTRUCTOR)?;
        service::resolved_options::<NumberFormat>(vm, this, args)
    }),
    getter("get format", |vm, this, args| {
        let this = service::unwrap_legacy::<NumberFormat>(vm, this, &CONSTRUCTOR)?;
        service::bind::<NumberFormat>(vm, this, args, &FORMAT)
    }),
    method("formatToParts", 1, |vm, this, args| {
        service::receiver::<NumberFormat>(vm, this, args)?.format(vm, args.get(0))?.to_array(vm)
    }),
    method("formatRange", 2, |vm, this, args| format_range(vm, this, args)?.to_js_string(vm)),
    method("formatRangeToParts", 2, |vm, this, args| format_range(vm, this, args)?.to_range_array(vm)),
    to_string_tag(NumberFormat::NAME),
]);

static FORMAT: Native = Native::new("", 1, |vm, _, args| {
    service::with_bound(args, |format: &NumberFormat| format.format(vm, args.get(0)))?.to_js_string(vm)
});

choices! {
    StyleName { Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit" }
}

enum Style {
    Decimal,
    Percent,
    Currency(String, CurrencyDisplay, CurrencySign),
    Unit(String, Width),
}

struct NumberFormat {
    locale: String,
    style: Style,
    compact_width: Width,
    writer: Writer,
}

impl Slots for NumberFormat {
    const NAME: &str = "Intl.NumberFormat";
}

impl Service for NumberFormat {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.numberformat>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (mut locale, options) = Negotiation::start(vm, locales, options, Options::coerced)?;
        let numerals = Numerals::negotiate(vm, &mut locale, options)?;
        let style = Style::read(vm, options)?;
        let notation = options.choice(vm, "notation")?.unwrap_or(Notation::Standard);
        let is_compact = notation == Notation::Compact;
        let digits = Digits::read(vm, options, style.default_fraction(notation), is_compact)?;
        let compact_width = notation::read_compact_width(vm, options)?;

        let mut writer = style.writer(Writer::plain(locale.data_locale(), numerals));
        // CLDR has only short compact patterns for use beside a currency symbol.
        let has_symbol = matches!((&style, &writer.name), (Style::Currency(..), Name::None));
        let width = if has_symbol { Width::Short } else { compact_width };
        writer.scale = Scale::new(&writer.locale, &writer.numerals.name, notation, width, digits);
        writer.grouping =
            read_grouping(vm, options)?.unwrap_or(if is_compact { Grouping::AtLeastTwo } else { Grouping::Auto });
        writer.sign_display = options.choice(vm, "signDisplay")?.unwrap_or(SignDisplay::Auto);
        Ok(NumberFormat { locale: locale.tag(), style, compact_width, writer })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        let Writer { numerals, scale, grouping, sign_display, .. } = &self.writer;
        record.put("locale", &self.locale).put("numberingSystem", &numerals.name);
        self.style.describe(record);
        scale.digits.describe_bounds(record);
        match grouping {
            Grouping::Never => record.put("useGrouping", false),
            _ => record.put("useGrouping", *grouping),
        };
        record.put("notation", scale.notation);
        record.put("compactDisplay", (scale.notation == Notation::Compact).then_some(self.compact_width));
        scale.digits.describe_rounding(record.put("signDisplay", *sign_display));
        Ok(())
    }
}

impl NumberFormat {
    fn format(&self, vm: &mut Vm, value: Value) -> JsResult<Parts> {
        Amount::of(vm, value).map(|amount| self.writer.format(amount))
    }
}

impl Style {
    /// <https://tc39.es/ecma402/#sec-setnumberformatunitoptions>
    fn read(vm: &mut Vm, options: Options) -> JsResult<Self> {
        let name = options.choice(vm, "style")?.unwrap_or(StyleName::Decimal);
        let code = options.parsed(vm, "currency", currency::parse_code)?;
        if name == StyleName::Currency && code.is_none() {
            return Err(vm.raise(message::MISSING, "With the currency style, a currency code"));
        }
        let display = options.choice(vm, "currencyDisplay")?.unwrap_or(CurrencyDisplay::Symbol);
        let sign = options.choice(vm, "currencySign")?.unwrap_or(CurrencySign::Standard);
        let unit = options.parsed(vm, "unit", |unit| unit::is_well_formed(unit).then(|| unit.to_owned()))?;
        if name == StyleName::Unit && unit.is_none() {
            return Err(vm.raise(message::MISSING, "With the unit style, a unit"));
        }
        let width = options.choice(vm, "unitDisplay")?.unwrap_or(Width::Short);
        Ok(match (name, code, unit) {
            (StyleName::Currency, Some(code), _) => Style::Currency(code, display, sign),
            (StyleName::Unit, _, Some(unit)) => Style::Unit(unit, width),
            (StyleName::Percent, ..) => Style::Percent,
            _ => Style::Decimal,
        })
    }

    fn default_fraction(&self, notation: Notation) -> Bounds {
        let exactly = |digits| Bounds { least: digits, most: digits };
        match self {
            Style::Currency(code, ..) if notation == Notation::Standard => exactly(currency::minor_digits(code)),
            Style::Percent => exactly(0),
            _ => Digits::USUAL_FRACTION,
        }
    }

    fn writer(&self, plain: Writer) -> Writer {
        let (locale, system) = (&plain.locale, &plain.numerals.name);
        match self {
            Style::Decimal => plain,
            Style::Percent => {
                Writer { affixes: Affixes::percent(locale, system, "percentSign"), is_percent: true, ..plain }
            }
            Style::Currency(code, CurrencyDisplay::Name, _) => {
                Writer { name: Name::Currency(CurrencyName::new(locale, system, code)), ..plain }
            }
            Style::Currency(code, display, sign) => {
                Writer { affixes: currency::affixes(locale, system, code, *display, *sign), ..plain }
            }
            Style::Unit(unit, width) => plain.with_unit(unit, *width),
        }
    }

    fn describe(&self, record: &mut Record) {
        match self {
            Style::Decimal => record.put("style", StyleName::Decimal),
            Style::Percent => record.put("style", StyleName::Percent),
            Style::Currency(code, display, sign) => {
                record.put("style", StyleName::Currency).put("currency", code);
                record.put("currencyDisplay", *display).put("currencySign", *sign)
            }
            Style::Unit(unit, width) => {
                record.put("style", StyleName::Unit).put("unit", unit).put("unitDisplay", *width)
            }
        };
    }
}

/// `None` stands for the default, which the strings `true` and `false` also ask for.
fn read_grouping(vm: &mut Vm, options: Options) -> JsResult<Option<Grouping>> {
    match options.get(vm, "useGrouping")? {
        None => Ok(None),
        Some(Value::TRUE) => Ok(Some(Grouping::Always)),
        Some(value) if !value.to_boolean() => Ok(Some(Grouping::Never)),
        Some(value) => match text_of(vm, value)?.as_str() {
            "true" | "false" => Ok(None),
            name => Grouping::named(name).map(Some).ok_or_else(|| vm.raise(message::BAD_OPTION, (name, "useGrouping"))),
        },
    }
}

/// The two arguments of `formatRange` or `selectRange`.
pub fn range_arguments(vm: &mut Vm, args: Args) -> JsResult<[Amount; 2]> {
    let (start, end) = (required(vm, args.get(0), "start")?, required(vm, args.get(1), "end")?);
    let ends = [Amount::of(vm, start)?, Amount::of(vm, end)?];
    if ends.iter().any(|amount| matches!(amount, Amount::NotANumber)) {
        return Err(vm.raise(message::BAD_ARGUMENT, ("end of a range", f64::NAN)));
    }
    Ok(ends)
}

fn format_range(vm: &mut Vm, this: Value, args: Args) -> JsResult<Parts> {
    let format = service::receiver::<NumberFormat>(vm, this, args)?;
    range_arguments(vm, args).map(|[start, end]| format.writer.format_range(start, end))
}

/// <https://tc39.es/ecma402/#sup-number.prototype.tolocalestring>
pub fn localize_number(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    localize(vm, this, args, "Number", Value::is_number)
}

/// <https://tc39.es/ecma402/#sup-bigint.prototype.tolocalestring>
pub fn localize_bigint(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    localize(vm, this, args, "BigInt", |value| value.downcast::<BigInt>().is_some())
}

fn localize(vm: &mut Vm, this: Value, args: Args, owner: &str, is_valid: fn(Value) -> bool) -> JsResult<Value> {
    let value = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.value.get());
    if !is_valid(value) {
        return Err(toolkit::incompatible_receiver(vm, this, args, owner));
    }
    cached(vm, [args.get(0), args.get(1)], 0, NumberFormat::new)?.format(vm, value)?.to_js_string(vm)
}
