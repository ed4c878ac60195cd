//! `Intl.DateTimeFormat`, and the `toLocale…String` methods of dates.

mod calendar;
mod moment;
mod pattern;
mod range;
mod render;
mod request;
mod select;
#[cfg(feature = "temporal")]
pub mod temporal;
pub mod zone;

pub use calendar::Calendar;
use icu_calendar::AnyCalendar;
pub use request::Fields;
pub use select::HourCycle;

use self::moment::Moment;
use self::pattern::{Pattern, find};
use self::render::Piece;
use self::request::{Component, Request};
use self::zone::Zone;
use crate::number::Numerals;
use crate::options::{required, text_of};
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("DateTimeFormat", 0, service::construct_legacy::<DateTimeFormat>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, |vm, this, args| {
        let this = service::unwrap_legacy::<DateTimeFormat>(vm, this, &CONSTRUCTOR)?;
        service::resolved_options::<DateTimeFormat>(vm, this, args)
    }),
    getter("get format", |vm, this, args| {
        let this = service::unwrap_legacy::<DateTimeFormat>(vm, this, &CONSTRUCTOR)?;
        service::bind::<DateTimeFormat>(vm, this, args, &FORMAT)
    }),
    method("formatToParts", 1, |vm, this, args| {
        service::receiver::<DateTimeFormat>(vm, this, args)?.format(vm, args.get(0))?.to_array(vm)
    }),
    method("formatRange", 2, |vm, this, args| format_range(vm, this, args)?.to_js_string(vm)),
    method("formatRangeToParts", 2, |vm, this, args| format_range(vm, this, args)?.to_range_array(vm)),
    to_string_tag(DateTimeFormat::NAME),
]);

static FORMAT: Native = Native::new("", 1, |vm, _, args| {
    service::with_bound(args, |format: &DateTimeFormat| format.format(vm, args.get(0)))?.to_js_string(vm)
});

/// What all the patterns of one formatter share.
struct Context {
    locale: DataLocale,
    calendar: Calendar,
    arithmetic: AnyCalendar,
    numerals: Numerals,
    hour_cycle: HourCycle,
    preferred_hour_cycle: HourCycle,
}

/// The pattern for one kind of value.
struct Layout {
    request: Request,
    pattern: Pattern,
    pieces: Vec<Piece>,
}

struct DateTimeFormat {
    locale: String,
    context: Context,
    zone: Zone,
    /// For time values.
    layout: Layout,
    #[cfg(feature = "temporal")]
    temporal: temporal::Layouts,
}

/// A value that is ready to be formatted.
struct Operand<'a> {
    layout: &'a Layout,
    moment: Moment<'a>,
}

impl Slots for DateTimeFormat {
    const NAME: &str = "Intl.DateTimeFormat";
}

impl Service for DateTimeFormat {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        Self::create(vm, [locales, options], Fields::Both, Fields::Date, None)
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        let (Context { calendar, numerals, hour_cycle, .. }, Layout { request, pattern, .. }) =
            (&self.context, &self.layout);
        record.put("locale", &self.locale).put("calendar", *calendar).put("numberingSystem", &numerals.name);
        record.put("timeZone", &self.zone.name);
        if request.has(Component::Hour) {
            record.put("hourCycle", *hour_cycle).put("hour12", hour_cycle.is_twelve());
        }
        if request.date_style.or(request.time_style).is_none() {
            for &component in Component::ALL {
                let field = find(pattern, component).filter(|field| field.symbol != 'a');
                record.put(component.name(), field.map(|field| field.form()));
            }
            record.put("fractionalSecondDigits", request.fraction_digits).put("timeZoneName", request.zone);
        }
        record.put("dateStyle", request.date_style).put("timeStyle", request.time_style);
        Ok(())
    }
}

impl Context {
    fn read(vm: &mut Vm, locale: &mut Negotiation, options: Options) -> JsResult<Self> {
        let calendar = options.keyword(vm, "calendar")?;
        let calendar = locale.keyword("ca", calendar.as_deref(), |name| Calendar::resolve(name).is_some());
        let calendar = calendar.and_then(|name| Calendar::resolve(&name));
        let calendar = calendar.unwrap_or_else(|| Calendar::preferred(locale.language()));
        let numerals = Numerals::negotiate(vm, locale, options)?;
        let (is_twelve, cycle) = (options.boolean(vm, "hour12")?, options.choice(vm, "hourCycle")?);
        let preferred_hour_cycle = HourCycle::preferred(&locale.data_locale());
        let hour_cycle = match is_twelve {
            Some(true) => HourCycle::preferred_twelve(&locale.data_locale()),
            Some(false) => HourCycle::H23,
            None => locale.choice("hc", cycle).unwrap_or(preferred_hour_cycle),
        };
        let (locale, arithmetic) = (locale.data_locale(), calendar.arithmetic());
        Ok(Context { locale, calendar, arithmetic, numerals, hour_cycle, preferred_hour_cycle })
    }

    fn layout(&self, request: Request) -> Layout {
        let pattern = self.select(&request);
        Layout { request, pieces: self.compile(&pattern), pattern }
    }

    fn format(&self, layout: &Layout, moment: &Moment) -> Parts {
        Parts::written(|parts| layout.pieces.iter().for_each(|piece| self.write(piece, moment, parts)))
    }
}

impl DateTimeFormat {
    /// <https://tc39.es/ecma402/#sec-createdatetimeformat>. `own_zone` is that of a value that has one.
    fn create(
        vm: &mut Vm,
        [locales, options]: [Value; 2],
        required: Fields,
        defaults: Fields,
        own_zone: Option<Zone>,
    ) -> JsResult<Self> {
        let (mut locale, options) = Negotiation::start(vm, locales, options, Options::coerced)?;
        let context = Context::read(vm, &mut locale, options)?;
        let zone = match (options.get(vm, "timeZone")?, own_zone) {
            (Some(_), Some(_)) => return Err(vm.raise(message::CONFLICTING_OPTIONS, ("timeZone", "a ZonedDateTime"))),
            (Some(name), None) => text_of(vm, name).and_then(|name| zone_named(vm, &name))?,
            (None, own) => own.unwrap_or_else(|| Zone::host(vm)),
        };
        let request = Request::read(vm, options, required)?;
        Ok(DateTimeFormat {
            locale: locale.tag(),
            layout: context.layout(request.or_defaults(required, defaults)),
            context,
            zone,
            #[cfg(feature = "temporal")]
            temporal: temporal::Layouts::new(request),
        })
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-handledatetimevalue>, of the result of [`formattable`].
    fn operand(&self, vm: &mut Vm, value: Value) -> JsResult<Operand<'_>> {
        #[cfg(feature = "temporal")]
        if let Some(value) = carnot_temporal::inner(value) {
            return self.temporal_operand(vm, &value);
        }
        let time =
            value.as_number().filter(|time| time.abs() <= 8.64e15).ok_or_else(|| vm.raise(message::BAD_TIME, ()))?;
        Ok(Operand {
            layout: &self.layout,
            moment: Moment::new(time as i64, &self.context.arithmetic, Some(&self.zone)),
        })
    }

    fn format(&self, vm: &mut Vm, value: Value) -> JsResult<Parts> {
        let value = match value.defined() {
            Some(value) => formattable(vm, value)?,
            None => (toolkit::now(vm).as_millisecond() as f64).into(),
        };
        self.operand(vm, value).map(|operand| self.context.format(operand.layout, &operand.moment))
    }
}

fn zone_named(vm: &mut Vm, name: &str) -> JsResult<Zone> {
    Zone::parse(name).ok_or_else(|| vm.raise(message::BAD_TIME_ZONE, name))
}

/// <https://tc39.es/proposal-temporal/#sec-todatetimeformattable>: a number, or a Temporal object.
fn formattable(vm: &mut Vm, value: Value) -> JsResult<Value> {
    #[cfg(feature = "temporal")]
    if temporal::kind_of(value).is_some() {
        return Ok(value);
    }
    value.to_number(vm).map(Value::from)
}

fn format_range(vm: &mut Vm, this: Value, args: Args) -> JsResult<Parts> {
    let format = service::receiver::<DateTimeFormat>(vm, this, args)?;
    let (start, end) = (required(vm, args.get(0), "startDate")?, required(vm, args.get(1), "endDate")?);
    let (start, end) = (formattable(vm, start)?, formattable(vm, end)?);
    #[cfg(feature = "temporal")]
    temporal::require_same_kind(vm, start, end)?;
    let (start, end) = (format.operand(vm, start)?, format.operand(vm, end)?);
    Ok(format.context.format_range(start.layout, &start.moment, &end.moment))
}

/// The formatter of a `toLocale…String` method.
fn formatter_for(vm: &mut Vm, args: Args, fields: Fields) -> JsResult<std::sync::Arc<DateTimeFormat>> {
    cached(vm, [args.get(0), args.get(1)], fields as u8, |vm, locales, options| {
        DateTimeFormat::create(vm, [locales, options], fields, fields, None)
    })
}

/// <https://tc39.es/ecma402/#sup-date.prototype.tolocalestring>
pub fn localize(vm: &mut Vm, this: Value, args: Args, fields: Fields) -> JsResult<Value> {
    let time = toolkit::time_value(this).ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, "Date"))?;
    if time.is_nan() {
        return Ok(vm.string("Invalid Date").into());
    }
    formatter_for(vm, args, fields)?.format(vm, time.into())?.to_js_string(vm)
}
