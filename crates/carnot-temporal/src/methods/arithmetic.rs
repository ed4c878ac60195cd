//! Comparing, adding, subtracting and rounding points in time.

use std::cmp::Ordering;

use temporal_rs::options::{DifferenceSettings, RoundingOptions, Unit};

use super::{Temporal, combine};
use crate::prelude::*;

pub(crate) trait Arithmetic: Temporal {
    /// Whether a sum can fall on a day that its month lacks, so that `add` takes options.
    const CAN_OVERFLOW: bool;
    /// Whether a difference is in years unless the options say otherwise.
    const DIFFERS_IN_YEARS: bool = false;
    const COMPARE: fn(&Self, &Self) -> Ordering;
    const ADD: Addition<Self>;
    const UNTIL: Difference<Self>;
    const SINCE: Difference<Self>;
}

pub(crate) type Addition<T> = fn(&T, &Duration, Overflow) -> TemporalResult<T>;
pub(crate) type Difference<T> = fn(&T, &T, DifferenceSettings) -> TemporalResult<Duration>;

pub(crate) const fn compare_row<T: Arithmetic>() -> Builtin {
    method("compare", 2, |vm, _, args| {
        T::COMPARE(&T::argument(vm, args.get(0))?, &T::argument(vm, args.get(1))?).output(vm)
    })
}

pub(crate) const fn arithmetic_rows<T: Arithmetic>() -> [Builtin; 4] {
    [
        method("add", 1, |vm, this, args| add::<T>(vm, this, args, Duration::clone)),
        method("subtract", 1, |vm, this, args| add::<T>(vm, this, args, Duration::negated)),
        method("until", 1, |vm, this, args| difference(vm, this, args, T::UNTIL)),
        method("since", 1, |vm, this, args| difference(vm, this, args, T::SINCE)),
    ]
}

pub(crate) fn round<T: Class>(
    vm: &mut Vm,
    this: Value,
    args: Args,
    operation: fn(&T, RoundingOptions) -> TemporalResult<T>,
) -> JsResult<Value> {
    combine(vm, this, args, rounding, operation)
}

fn rounding(vm: &mut Vm, value: Value) -> JsResult<RoundingOptions> {
    let rounding = Options::with_shorthand(vm, value, "smallestUnit")?.rounding(vm)?;
    rounding.smallest_unit.map(|_| rounding).ok_or_else(|| vm.raise(message::MISSING_OPTION, "smallestUnit"))
}

fn add<T: Arithmetic>(vm: &mut Vm, this: Value, args: Args, signed: fn(&Duration) -> Duration) -> JsResult<Value> {
    let value: T = receiver(vm, this, args)?;
    let duration = signed(&Duration::argument(vm, args.get(0))?);
    let overflow = if T::CAN_OVERFLOW { Options::new(vm, args.get(1))?.overflow(vm)? } else { Overflow::Constrain };
    T::ADD(&value, &duration, overflow).output(vm)
}

fn difference<T: Arithmetic>(vm: &mut Vm, this: Value, args: Args, operation: Difference<T>) -> JsResult<Value> {
    let value: T = receiver(vm, this, args)?;
    let other = T::argument(vm, args.get(0))?;
    // The library checks this too, but it is given the options, which must not have been read by then.
    if let (Some(one), Some(two)) = (calendars::slot(this), other.clone().wrap().calendar())
        && one != *two
    {
        return Err(vm.raise(message::CALENDARS_DIFFER, (one.identifier(), two.identifier())));
    }
    let settings = Options::new(vm, args.get(1))?.difference(vm)?;
    let implied = if T::DIFFERS_IN_YEARS { Some(Unit::Year) } else { settings.smallest_unit };
    if let (Some(calendar), true) = (calendars::slot(this), counts_months(settings.largest_unit, implied)) {
        let mut in_years = DifferenceSettings::default();
        in_years.largest_unit = Some(Unit::Year);
        let years = || operation(&value, &other, in_years).map_or(0.0, |span| span.years() as f64);
        calendars::limit_month_count(vm, &calendar, years)?;
    }
    operation(&value, &other, settings).output(vm)
}

/// Whether the largest unit is the month, given the option and the unit that stands in for `auto`.
pub(crate) fn counts_months(largest: Option<Unit>, implied: Option<Unit>) -> bool {
    largest.filter(|&unit| unit != Unit::Auto).or(implied) == Some(Unit::Month)
}
