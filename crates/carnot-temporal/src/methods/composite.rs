//! The classes that are made of calendar or clock fields: conversion to them, and `with`.

use crate::fields::{Fields, Group};
use crate::prelude::*;

pub(crate) trait Composite: Class {
    const GROUPS: &'static [Group];
    const HAS_CALENDAR: bool = !matches!(Self::GROUPS, [Group::Time]);

    /// A string that is well formed, but may yet be out of range.
    type Parsed;

    fn parse(source: &[u8]) -> TemporalResult<Self::Parsed>;

    fn resolve_parsed(parsed: Self::Parsed, resolution: Resolution) -> TemporalResult<Self>;

    fn resolve_fields(fields: Fields, calendar: Calendar, resolution: Resolution) -> TemporalResult<Self>;

    fn replace(&self, fields: Fields, resolution: Resolution) -> TemporalResult<Self>;

    /// From the slots of an object, if its class converts to this one without its properties being read.
    fn from_slots(value: TemporalValue) -> Option<TemporalResult<Self>> {
        Self::select(value).map(Ok)
    }
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-totemporaldate>, and the same for the other classes.
pub(crate) fn convert_composite<T: Composite>(vm: &mut Vm, item: Value, options: Value) -> JsResult<T> {
    let result = if let Some(result) = inner(item).and_then(T::from_slots) {
        resolution::<T>(vm, options)?;
        result
    } else if let Some(item) = item.as_object() {
        let (fields, calendar) = read_bag::<T>(vm, item)?;
        T::resolve_fields(fields, calendar, resolution::<T>(vm, options)?)
    } else {
        let parsed = parse::<T>(vm, item)?;
        T::resolve_parsed(parsed, resolution::<T>(vm, options)?)
    };
    result.or_throw(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-temporal.plaindate.prototype.with>, and the same for the other classes.
pub(crate) fn with<T: Composite>(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let value: T = receiver(vm, this, args)?;
    let item = partial_object(vm, args.get(0))?;
    let calendar = calendars::slot(this).unwrap_or_default();
    let groups = T::GROUPS.strip_suffix(&[Group::RequiredZone]).unwrap_or(T::GROUPS);
    let fields = read_some::<T>(vm, item, &calendar, groups)?;
    value.replace(fields, resolution::<T>(vm, args.get(1))?).output(vm)
}

/// The fields that `toPlainDate` adds to a part of a date.
pub(crate) fn missing_fields(vm: &mut Vm, item: Value, calendar: &Calendar, group: Group) -> JsResult<Fields> {
    let item = toolkit::require_object(vm, item)?;
    Fields::read(vm, item, calendar, &[group])
}

fn parse<T: Composite>(vm: &mut Vm, item: Value) -> JsResult<T::Parsed> {
    let source = convert::source::<T>(vm, item)?;
    if T::HAS_CALENDAR {
        calendars::check_annotation(vm, &source)?;
    }
    T::parse(source.as_bytes()).or_throw(vm)
}

fn read_bag<T: Composite>(vm: &mut Vm, item: Object) -> JsResult<(Fields, Calendar)> {
    if !T::HAS_CALENDAR {
        return Ok((read_some::<T>(vm, item, &Calendar::ISO, T::GROUPS)?, Calendar::ISO));
    }
    let calendar = calendars::of_item(vm, item)?;
    Ok((Fields::read(vm, item, &calendar, T::GROUPS)?, calendar))
}

fn read_some<T: Class>(vm: &mut Vm, item: Object, calendar: &Calendar, groups: &[Group]) -> JsResult<Fields> {
    let fields = Fields::read(vm, item, calendar, groups)?;
    if fields.is_empty() { Err(vm.raise(message::NO_FIELDS, T::NAME)) } else { Ok(fields) }
}

fn resolution<T: Composite>(vm: &mut Vm, options: Value) -> JsResult<Resolution> {
    Options::new(vm, options)?.resolution(vm, T::GROUPS.contains(&Group::Offset))
}

/// <https://tc39.es/proposal-temporal/#sec-temporal-ispartialtemporalobject>
fn partial_object(vm: &mut Vm, item: Value) -> JsResult<Object> {
    if let Some(object) = item.as_object()
        && matches!(inner(item), None | Some(TemporalValue::Duration(_) | TemporalValue::Instant(_)))
        && object.get(vm, "calendar")?.is_undefined()
        && object.get(vm, "timeZone")?.is_undefined()
    {
        return Ok(object);
    }
    Err(vm.raise(message::NOT_PARTIAL, ()))
}
