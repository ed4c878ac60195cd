//! The getters of the classes that hold a whole date, or a time of day.

use crate::prelude::*;

pub(crate) trait HasDate: Class {
    const DATE: fn(&Self) -> PlainDate;
}

pub(crate) trait HasTime: Class {
    const TIME: fn(&Self) -> PlainTime;
}

pub(crate) const fn date_rows<T: HasDate>() -> [Builtin; 16] {
    [
        getter("get calendarId", |vm, this, args| date::<T>(vm, this, args)?.calendar().identifier().output(vm)),
        getter("get era", |vm, this, args| date::<T>(vm, this, args)?.era().output(vm)),
        getter("get eraYear", |vm, this, args| date::<T>(vm, this, args)?.era_year().output(vm)),
        getter("get year", |vm, this, args| date::<T>(vm, this, args)?.year().output(vm)),
        getter("get month", |vm, this, args| date::<T>(vm, this, args)?.month().output(vm)),
        getter("get monthCode", |vm, this, args| date::<T>(vm, this, args)?.month_code().output(vm)),
        getter("get day", |vm, this, args| date::<T>(vm, this, args)?.day().output(vm)),
        getter("get dayOfWeek", |vm, this, args| date::<T>(vm, this, args)?.day_of_week().output(vm)),
        getter("get dayOfYear", |vm, this, args| date::<T>(vm, this, args)?.day_of_year().output(vm)),
        getter("get weekOfYear", |vm, this, args| date::<T>(vm, this, args)?.week_of_year().output(vm)),
        getter("get yearOfWeek", |vm, this, args| date::<T>(vm, this, args)?.year_of_week().output(vm)),
        getter("get daysInWeek", |vm, this, args| date::<T>(vm, this, args)?.days_in_week().output(vm)),
        getter("get daysInMonth", |vm, this, args| date::<T>(vm, this, args)?.days_in_month().output(vm)),
        getter("get daysInYear", |vm, this, args| date::<T>(vm, this, args)?.days_in_year().output(vm)),
        getter("get monthsInYear", |vm, this, args| date::<T>(vm, this, args)?.months_in_year().output(vm)),
        getter("get inLeapYear", |vm, this, args| date::<T>(vm, this, args)?.in_leap_year().output(vm)),
    ]
}

pub(crate) const fn time_rows<T: HasTime>() -> [Builtin; 6] {
    [
        getter("get hour", |vm, this, args| time::<T>(vm, this, args)?.hour().output(vm)),
        getter("get minute", |vm, this, args| time::<T>(vm, this, args)?.minute().output(vm)),
        getter("get second", |vm, this, args| time::<T>(vm, this, args)?.second().output(vm)),
        getter("get millisecond", |vm, this, args| time::<T>(vm, this, args)?.millisecond().output(vm)),
        getter("get microsecond", |vm, this, args| time::<T>(vm, this, args)?.microsecond().output(vm)),
        getter("get nanosecond", |vm, this, args| time::<T>(vm, this, args)?.nanosecond().output(vm)),
    ]
}

fn date<T: HasDate>(vm: &mut Vm, this: Value, args: Args) -> JsResult<PlainDate> {
    Ok(T::DATE(&receiver(vm, this, args)?))
}

fn time<T: HasTime>(vm: &mut Vm, this: Value, args: Args) -> JsResult<PlainTime> {
    Ok(T::TIME(&receiver(vm, this, args)?))
}
