//! `Intl.RelativeTimeFormat`.

use std::sync::OnceLock;

use fixed_decimal::Sign;
use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_pattern::PatternItem;

use crate::data::load_or_plain;
use crate::number::{Amount, Numerals, Writer};
use crate::options::text_of;
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("RelativeTimeFormat", 0, service::construct::<RelativeTimeFormat>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<RelativeTimeFormat>),
    method("format", 2, |vm, this, args| format(vm, this, args)?.to_js_string(vm)),
    method("formatToParts", 2, |vm, this, args| format(vm, this, args)?.to_array(vm)),
    to_string_tag(RelativeTimeFormat::NAME),
]);

choices! {
    Numeric { Always = "always", Auto = "auto" }
}

type Patterns = Data<RelativeTimePatternData<'static>>;
type Table = fn(&DataLocale) -> Patterns;

macro_rules! tables {
    ($($marker:ty),*) => { [$(|locale| load_or_plain::<$marker>(&Baked, locale, "")),*] };
}

/// Each unit has a table for each [`Width`].
const UNITS: [(&str, [Table; 3]); 8] = [
    ("second", tables!(LongSecondRelativeV1, ShortSecondRelativeV1, NarrowSecondRelativeV1)),
    ("minute", tables!(LongMinuteRelativeV1, ShortMinuteRelativeV1, NarrowMinuteRelativeV1)),
    ("hour", tables!(LongHourRelativeV1, ShortHourRelativeV1, NarrowHourRelativeV1)),
    ("day", tables!(LongDayRelativeV1, ShortDayRelativeV1, NarrowDayRelativeV1)),
    ("week", tables!(LongWeekRelativeV1, ShortWeekRelativeV1, NarrowWeekRelativeV1)),
    ("month", tables!(LongMonthRelativeV1, ShortMonthRelativeV1, NarrowMonthRelativeV1)),
    ("quarter", tables!(LongQuarterRelativeV1, ShortQuarterRelativeV1, NarrowQuarterRelativeV1)),
    ("year", tables!(LongYearRelativeV1, ShortYearRelativeV1, NarrowYearRelativeV1)),
];

struct RelativeTimeFormat {
    locale: String,
    width: Width,
    numeric: Numeric,
    writer: Writer,
    patterns: [OnceLock<Patterns>; UNITS.len()],
}

impl Slots for RelativeTimeFormat {
    const NAME: &str = "Intl.RelativeTimeFormat";
}

impl Service for RelativeTimeFormat {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.RelativeTimeFormat>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (mut locale, options) = Negotiation::start(vm, locales, options, Options::coerced)?;
        let writer = Writer::plain(locale.data_locale(), Numerals::negotiate(vm, &mut locale, options)?);
        let width = options.choice(vm, "style")?.unwrap_or(Width::Long);
        let numeric = options.choice(vm, "numeric")?.unwrap_or(Numeric::Always);
        Ok(RelativeTimeFormat { locale: locale.tag(), width, numeric, writer, patterns: Default::default() })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", &self.locale).put("style", self.width).put("numeric", self.numeric);
        record.put("numberingSystem", &self.writer.numerals.name);
        Ok(())
    }
}

fn format(vm: &mut Vm, this: Value, args: Args) -> JsResult<Parts> {
    let format = service::receiver::<RelativeTimeFormat>(vm, this, args)?;
    let (value, name) = (args.get(0).to_number(vm)?, text_of(vm, args.get(1))?);
    if !value.is_finite() {
        return Err(vm.raise(message::BAD_ARGUMENT, ("relative time", value)));
    }
    let unit = UNITS.iter().position(|&(unit, _)| unit == name.strip_suffix('s').unwrap_or(&name));
    let unit = unit.ok_or_else(|| vm.raise(message::BAD_ARGUMENT, ("unit", name)))?;
    Ok(Parts::written(|parts| format.write(value, unit, parts)))
}

impl RelativeTimeFormat {
    /// <https://tc39.es/ecma402/#sec-PartitionRelativeTimePattern>
    fn write(&self, value: f64, unit: usize, parts: &mut Parts) {
        let (name, tables) = UNITS[unit];
        let patterns = self.patterns[unit].get_or_init(|| tables[self.width as usize](&self.writer.locale)).get();
        let may_be_named = self.numeric == Numeric::Auto && f64::from(value as i8) == value;
        if may_be_named && let Some(phrase) = patterns.relatives.get(&(value as i8)) {
            return parts.literal(phrase);
        }
        let Amount::Finite(number) = value.into() else { return };
        let forms = if value.is_sign_negative() { &patterns.past } else { &patterns.future };
        let rounded = self.writer.scale.digits.round(number.with_sign(Sign::None));
        for item in forms.get((&rounded).into(), &self.writer.rules).iter() {
            match item {
                PatternItem::Literal(text) => parts.literal(text),
                PatternItem::Placeholder(_) => {
                    parts.unit = Some(name);
                    self.writer.numerals.write(&rounded, self.writer.grouping, parts);
                    parts.unit = None;
                }
            }
        }
    }
}
