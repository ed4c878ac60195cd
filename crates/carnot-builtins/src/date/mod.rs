//! `Date`.

mod calendar;
pub(crate) mod format;
mod parse;
pub(crate) mod zone;

use calendar::Part::{self, *};
use calendar::{clip, full_year, join, split};

use crate::prelude::*;

carnot_vm::messages! {
    BAD_HINT: Type = "Invalid hint: %";
    BAD_TIME: Range = "Invalid time value";
    NOT_A_DATE: Type = "this is not a Date object.";
}

instance! {
    pub(crate) struct Date { pub(crate) time: f64 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clock {
    Local,
    Utc,
}

use Clock::{Local, Utc};

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Date", 7, construct),
    &[
        prototype(Intrinsic::DatePrototype),
        method("now", 0, |vm, _, _| Ok(current_time(vm).into())),
        method("parse", 1, |vm, _, args| args.get(0).to_string(vm).map(|text| parse_string(vm, text).into())),
        method("UTC", 7, |vm, _, args| Ok(clip(from_parts(vm, args)?).into())),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Date),
    method("toString", 0, |vm, this, _| write(vm, this, format::full)),
    method("toDateString", 0, |vm, this, _| write(vm, this, format::date)),
    method("toTimeString", 0, |vm, this, _| write(vm, this, format::time_of_day)),
    method("toISOString", 0, to_iso_string),
    method("toUTCString", 0, |vm, this, _| write(vm, this, format::utc)),
    alias("toGMTString", "toUTCString"),
    method("getDate", 0, |vm, this, _| get(vm, this, Local, Day)),
    method("setDate", 1, |vm, this, args| set(vm, this, args, Local, Day)),
    method("getDay", 0, |vm, this, _| derive(vm, this, Local, calendar::weekday)),
    method("getFullYear", 0, |vm, this, _| get(vm, this, Local, Year)),
    method("setFullYear", 3, |vm, this, args| set(vm, this, args, Local, Year)),
    method("getHours", 0, |vm, this, _| get(vm, this, Local, Hour)),
    method("setHours", 4, |vm, this, args| set(vm, this, args, Local, Hour)),
    method("getMilliseconds", 0, |vm, this, _| get(vm, this, Local, Millisecond)),
    method("setMilliseconds", 1, |vm, this, args| set(vm, this, args, Local, Millisecond)),
    method("getMinutes", 0, |vm, this, _| get(vm, this, Local, Minute)),
    method("setMinutes", 3, |vm, this, args| set(vm, this, args, Local, Minute)),
    method("getMonth", 0, |vm, this, _| get(vm, this, Local, Month)),
    method("setMonth", 2, |vm, this, args| set(vm, this, args, Local, Month)),
    method("getSeconds", 0, |vm, this, _| get(vm, this, Local, Second)),
    method("setSeconds", 2, |vm, this, args| set(vm, this, args, Local, Second)),
    method("getTime", 0, get_time),
    method("setTime", 1, |vm, this, args| {
        this_date(vm, this).and_then(|date| args.get(0).to_number(vm).map(|time| store(vm, date, time)))
    }),
    method("getTimezoneOffset", 0, get_timezone_offset),
    method("getUTCDate", 0, |vm, this, _| get(vm, this, Utc, Day)),
    method("setUTCDate", 1, |vm, this, args| set(vm, this, args, Utc, Day)),
    method("getUTCDay", 0, |vm, this, _| derive(vm, this, Utc, calendar::weekday)),
    method("getUTCFullYear", 0, |vm, this, _| get(vm, this, Utc, Year)),
    method("setUTCFullYear", 3, |vm, this, args| set(vm, this, args, Utc, Year)),
    method("getUTCHours", 0, |vm, this, _| get(vm, this, Utc, Hour)),
    method("setUTCHours", 4, |vm, this, args| set(vm, this, args, Utc, Hour)),
    method("getUTCMilliseconds", 0, |vm, this, _| get(vm, this, Utc, Millisecond)),
    method("setUTCMilliseconds", 1, |vm, this, args| set(vm, this, args, Utc, Millisecond)),
    method("getUTCMinutes", 0, |vm, this, _| get(vm, this, Utc, Minute)),
    method("setUTCMinutes", 3, |vm, this, args| set(vm, this, args, Utc, Minute)),
    method("getUTCMonth", 0, |vm, this, _| get(vm, this, Utc, Month)),
    method("setUTCMonth", 2, |vm, this, args| set(vm, this, args, Utc, Month)),
    method("getUTCSeconds", 0, |vm, this, _| get(vm, this, Utc, Second)),
    method("setUTCSeconds", 2, |vm, this, args| set(vm, this, args, Utc, Second)),
    method("valueOf", 0, get_time),
    method("getYear", 0, |vm, this, _| derive(vm, this, Local, |time| split(time)[Year as usize] - 1900)),
    method("setYear", 1, set_year),
    method("toJSON", 1, to_json),
    method("toLocaleString", 0, |vm, this, _| write(vm, this, format::locale_full)),
    method("toLocaleDateString", 0, |vm, this, _| write(vm, this, format::locale_date)),
    method("toLocaleTimeString", 0, |vm, this, _| write(vm, this, format::locale_time)),
    method("[Symbol.toPrimitive]", 1, to_primitive).key(WellKnown::ToPrimitive).attributes(Attributes::CONFIGURABLE),
]);

/// The time on the host's clock.
pub fn now(vm: &Vm) -> jiff::Timestamp {
    vm.options.environment.now().try_into().unwrap_or(jiff::Timestamp::MAX)
}

fn current_time(vm: &Vm) -> f64 {
    now(vm).as_millisecond() as f64
}

/// The [[DateValue]] slot, if the value has one.
pub fn time_value(value: Value) -> Option<f64> {
    Some(value.downcast::<Date>()?.time.get())
}

fn parse_string(vm: &mut Vm, text: JsString) -> f64 {
    let text = text.to_rust_string(vm);
    parse::parse(vm, &text)
}

fn from_parts(vm: &mut Vm, args: Args) -> JsResult<f64> {
    let mut parts = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (part, argument) in parts.iter_mut().zip(args.as_slice()) {
        *part = argument.to_number(vm)?;
    }
    parts[Year as usize] = full_year(parts[Year as usize]);
    Ok(join(parts))
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.new_target().is_none() {
        let text = format::full(vm, current_time(vm) as i64);
        return Ok(vm.string(&text).into());
    }
    let time = match *args.as_slice() {
        [] => current_time(vm),
        [only] if let Some(date) = only.downcast::<Date>() => date.time.get(),
        [only] => {
            let primitive = only.to_primitive(vm, Hint::Default)?;
            if let Some(text) = primitive.as_string() { parse_string(vm, text) } else { primitive.to_number(vm)? }
        }
        _ => from_parts(vm, args).map(|local| zone::to_utc(vm, local))?,
    };
    let prototype = instance_prototype(vm, args, Intrinsic::DatePrototype)?;
    Ok(vm.new_instance(Some(prototype), |base| Date { base, time: Field::new(clip(time)) }).into())
}

#[inline]
fn this_date(vm: &mut Vm, this: Value) -> JsResult<Gc<Date>> {
    this.downcast().ok_or_else(|| vm.raise(NOT_A_DATE, ()))
}

/// The time on a clock, unless the date is invalid.
#[inline]
fn time_on(vm: &mut Vm, this: Value, clock: Clock) -> JsResult<Option<i64>> {
    let time = Some(this_date(vm, this)?.time.get()).filter(|time| !time.is_nan()).map(|time| time as i64);
    Ok(time.map(|time| if clock == Local { time + zone::offset_at(vm, time) } else { time }))
}

fn get_time(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(this_date(vm, this)?.time.get().into())
}

#[inline]
fn derive(vm: &mut Vm, this: Value, clock: Clock, field: impl FnOnce(i64) -> i64) -> JsResult<Value> {
    Ok(time_on(vm, this, clock)?.map_or(Value::NAN, |time| field(time).into()))
}

fn get(vm: &mut Vm, this: Value, clock: Clock, part: Part) -> JsResult<Value> {
    derive(vm, this, clock, |time| split(time)[part as usize])
}

fn get_timezone_offset(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    Ok(time_on(vm, this, Utc)?.map_or(Value::NAN, |time| (-zone::offset_at(vm, time) as f64 / 60_000.0).into()))
}

fn store(vm: &mut Vm, date: Gc<Date>, time: f64) -> Value {
    date.time.set(vm, clip(time));
    date.time.get().into()
}

/// Replaces the parts from `first` on with what `change` gives. Only a year can make an invalid date valid.
fn update(
    vm: &mut Vm,
    this: Value,
    clock: Clock,
    first: Part,
    change: impl FnOnce(&mut Vm, &mut [f64]) -> JsResult<()>,
) -> JsResult<Value> {
    let (date, time) = (this_date(vm, this)?, time_on(vm, this, clock)?);
    let mut parts = split(time.unwrap_or(0)).map(|part| part as f64);
    let end = if first as usize <= Day as usize { Hour as usize } else { parts.len() };
    change(vm, &mut parts[first as usize..end])?;
    if time.is_none() && first != Year {
        return Ok(Value::NAN);
    }
    let time = if clock == Local { zone::to_utc(vm, join(parts)) } else { join(parts) };
    Ok(store(vm, date, time))
}

fn set(vm: &mut Vm, this: Value, args: Args, clock: Clock, first: Part) -> JsResult<Value> {
    update(vm, this, clock, first, |vm, parts| {
        parts
            .iter_mut()
            .take(args.len().max(1))
            .enumerate()
            .try_for_each(|(index, part)| args.get(index).to_number(vm).map(|number| *part = number))
    })
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    update(vm, this, Local, Year, |vm, parts| args.get(0).to_number(vm).map(|year| parts[0] = full_year(year)))
}

fn write(vm: &mut Vm, this: Value, format: fn(&mut Vm, i64) -> String) -> JsResult<Value> {
    let text = time_on(vm, this, Utc)?.map_or_else(|| "Invalid Date".into(), |time| format(vm, time));
    Ok(vm.string(&text).into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let time = time_on(vm, this, Utc)?.ok_or_else(|| vm.raise(BAD_TIME, ()))?;
    Ok(vm.string(&format::iso(time)).into())
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tojson>
fn to_json(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let object = Value::from(this.to_object(vm)?);
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        Ok(Value::NULL)
    } else {
        object.invoke(vm, "toISOString", &[])
    }
}

/// <https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let object = this.as_object().ok_or_else(|| incompatible_receiver(vm, this, args, "Date"))?;
    let hints = [(Name::Number, Hint::Number), (Name::String, Hint::String), (Name::Default, Hint::String)];
    let hint = hints
        .into_iter()
        .find(|&(name, _)| args.get(0).strict_equals(vm, vm.name(name).into()))
        .ok_or_else(|| vm.raise(BAD_HINT, args.get(0)))?;
    object.ordinary_to_primitive(vm, hint.1)
}
