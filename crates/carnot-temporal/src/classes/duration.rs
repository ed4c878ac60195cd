//! `Temporal.Duration`.

use temporal_rs::options::{RelativeTo, Unit};

use crate::fields::{Fields, Group};
use crate::methods::*;
use crate::object::downcast;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint =
    constructor::<Duration>(0, &[extra_prototype(&PROTOTYPE), from_row::<Duration>(), method("compare", 2, compare)]);

pub(crate) static PROTOTYPE: Blueprint = class_prototype!(Duration, &CONSTRUCTOR, ROWS);

const ROWS: &[Builtin] = &[
    getter("get years", |vm, this, args| derive(vm, this, args, Duration::years)),
    getter("get months", |vm, this, args| derive(vm, this, args, Duration::months)),
    getter("get weeks", |vm, this, args| derive(vm, this, args, Duration::weeks)),
    getter("get days", |vm, this, args| derive(vm, this, args, Duration::days)),
    getter("get hours", |vm, this, args| derive(vm, this, args, Duration::hours)),
    getter("get minutes", |vm, this, args| derive(vm, this, args, Duration::minutes)),
    getter("get seconds", |vm, this, args| derive(vm, this, args, Duration::seconds)),
    getter("get milliseconds", |vm, this, args| derive(vm, this, args, Duration::milliseconds)),
    getter("get microseconds", |vm, this, args| derive(vm, this, args, Duration::microseconds)),
    getter("get nanoseconds", |vm, this, args| derive(vm, this, args, Duration::nanoseconds)),
    getter("get sign", |vm, this, args| derive(vm, this, args, |duration: &Duration| duration.sign() as i8)),
    getter("get blank", |vm, this, args| derive(vm, this, args, Duration::is_zero)),
    method("with", 1, with),
    method("negated", 0, |vm, this, args| derive(vm, this, args, Duration::negated)),
    method("abs", 0, |vm, this, args| derive(vm, this, args, Duration::abs)),
    method("add", 1, |vm, this, args| combine(vm, this, args, Duration::argument, |one, two| Duration::add(one, &two))),
    method("subtract", 1, |vm, this, args| {
        combine(vm, this, args, Duration::argument, |one, two| Duration::subtract(one, &two))
    }),
    method("round", 1, round),
    method("total", 1, total),
];

const UNITS: [&str; 10] =
    ["years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"];

/// One amount for each of [`UNITS`].
type Amounts = [f64; UNITS.len()];

impl Temporal for Duration {
    fn construct(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let mut amounts = Amounts::default();
        for (index, unit) in UNITS.into_iter().enumerate() {
            amounts[index] = amount(vm, args.get(index), unit)?.unwrap_or(0.0);
        }
        from_amounts(amounts).or_throw(vm)
    }

    /// <https://tc39.es/proposal-temporal/#sec-temporal-totemporalduration>
    fn convert(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        match (downcast(item), item.as_object()) {
            (Some(duration), _) => Ok(duration),
            (None, Some(item)) => read_over(vm, item, Amounts::default()),
            (None, None) => convert::source::<Self>(vm, item)?.parse::<Self>().or_throw(vm),
        }
    }

    fn print(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        self.as_temporal_string(options.seconds(vm)?).or_throw(vm)
    }
}

fn amount(vm: &mut Vm, value: Value, unit: &str) -> JsResult<Option<f64>> {
    convert::optional(vm, value, |vm, value| convert::integral(vm, value, unit))
}

/// Amounts are clamped to bounds that no duration reaches, but that the library can negate and add up.
fn from_amounts(amounts: Amounts) -> TemporalResult<Duration> {
    let [years, months, weeks, days, hours, minutes, seconds, milliseconds, ..] =
        amounts.map(|amount| amount.clamp(-9.2e18, 9.2e18) as i64);
    let [.., microseconds, nanoseconds] = amounts.map(|amount| amount.clamp(-1e30, 1e30) as i128);
    Duration::new(years, months, weeks, days, hours, minutes, seconds, milliseconds, microseconds, nanoseconds)
}

fn to_amounts(duration: &Duration) -> Amounts {
    [
        duration.years() as f64,
        duration.months() as f64,
        duration.weeks() as f64,
        duration.days() as f64,
        duration.hours() as f64,
        duration.minutes() as f64,
        duration.seconds() as f64,
        duration.milliseconds() as f64,
        duration.microseconds() as f64,
        duration.nanoseconds() as f64,
    ]
}

/// Replaces the amounts that `item` has, of which there must be one.
fn read_over(vm: &mut Vm, item: Object, mut amounts: Amounts) -> JsResult<Duration> {
    let mut alphabetical: [usize; UNITS.len()] = std::array::from_fn(|index| index);
    alphabetical.sort_unstable_by_key(|&index| UNITS[index]);
    let mut is_empty = true;
    for index in alphabetical {
        let value = item.get(vm, UNITS[index])?;
        if let Some(amount) = amount(vm, value, UNITS[index])? {
            (amounts[index], is_empty) = (amount, false);
        }
    }
    if is_empty { Err(vm.raise(message::NO_FIELDS, Duration::NAME)) } else { from_amounts(amounts).or_throw(vm) }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.with>
fn with(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let amounts = to_amounts(&receiver(vm, this, args)?);
    let item = toolkit::require_object(vm, args.get(0))?;
    read_over(vm, item, amounts)?.output(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.duration.compare>
fn compare(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (one, two) = (Duration::argument(vm, args.get(0))?, Duration::argument(vm, args.get(1))?);
    let options = Options::new(vm, args.get(2))?;
    one.compare_with_provider(&two, relative_to(vm, options)?, &Zones).output(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.round>
fn round(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let duration: Duration = receiver(vm, this, args)?;
    let options = Options::with_shorthand(vm, args.get(0), "smallestUnit")?;
    let largest_unit = options.choice(vm, "largestUnit")?;
    let start = relative_to(vm, options)?;
    let mut rounding = options.rounding(vm)?;
    rounding.largest_unit = largest_unit;
    let present = [(duration.years(), Unit::Year), (duration.months(), Unit::Month)];
    let own_largest = present.into_iter().find(|&(amount, _)| amount != 0).map(|(_, unit)| unit);
    if counts_months(largest_unit, own_largest.max(rounding.smallest_unit)) {
        limit_month_count(vm, &duration, start.as_ref())?;
    }
    duration.round_with_provider(rounding, start, &Zones).output(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.duration.prototype.total>
fn total(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let duration: Duration = receiver(vm, this, args)?;
    let options = Options::with_shorthand(vm, args.get(0), "unit")?;
    let start = relative_to(vm, options)?;
    let unit = options.definite_unit(vm, "unit")?.ok_or_else(|| vm.raise(message::MISSING_OPTION, "unit"))?;
    if unit == Unit::Month {
        limit_month_count(vm, &duration, start.as_ref())?;
    }
    duration.total_with_provider(unit, start, &Zones).map(|total| total.as_inner()).output(vm)
}

fn limit_month_count(vm: &mut Vm, duration: &Duration, start: Option<&RelativeTo>) -> JsResult<()> {
    const ROUGH_SECONDS: Amounts =
        [31_556_952.0, 2_551_443.0, 604_800.0, 86_400.0, 3600.0, 60.0, 1.0, 1e-3, 1e-6, 1e-9];
    let calendar = match start {
        Some(RelativeTo::PlainDate(date)) => date.calendar(),
        Some(RelativeTo::ZonedDateTime(zoned)) => zoned.calendar(),
        None => return Ok(()),
    };
    let seconds: f64 = to_amounts(duration).iter().zip(ROUGH_SECONDS).map(|(amount, unit)| amount * unit).sum();
    calendars::limit_month_count(vm, calendar, || seconds / ROUGH_SECONDS[0])
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-gettemporalrelativetooption>
fn relative_to(vm: &mut Vm, options: Options) -> JsResult<Option<RelativeTo>> {
    let value = options.get(vm, "relativeTo")?;
    convert::optional(vm, value, |vm, value| match (inner(value), value.as_object()) {
        (Some(TemporalValue::ZonedDateTime(zoned)), _) => Ok(zoned.into()),
        (Some(TemporalValue::PlainDate(date)), _) => Ok(date.into()),
        (Some(TemporalValue::PlainDateTime(date_time)), _) => Ok(date_time.to_plain_date().into()),
        (_, Some(item)) => relative_to_fields(vm, item),
        (_, None) => {
            let source = convert::string(vm, value, "relativeTo")?;
            calendars::check_annotation(vm, &source)?;
            RelativeTo::try_from_str_with_provider(&source, &Zones).or_throw(vm)
        }
    })
}

fn relative_to_fields(vm: &mut Vm, item: Object) -> JsResult<RelativeTo> {
    use Group::*;
    let calendar = calendars::of_item(vm, item)?;
    let fields = Fields::read(vm, item, &calendar, &[Year, Month, Day, Time, Offset, Zone])?;
    match fields.zone {
        Some(_) => ZonedDateTime::resolve_fields(fields, calendar, Resolution::default()).map(RelativeTo::from),
        None => PlainDate::resolve_fields(fields, calendar, Resolution::default()).map(RelativeTo::from),
    }
    .or_throw(vm)
}
