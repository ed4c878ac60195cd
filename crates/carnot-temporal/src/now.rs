//! `Temporal.Now`.

use crate::prelude::*;
use crate::zones::host_zone;

pub(crate) static NAMESPACE: Blueprint = Blueprint::object(&[
    method("instant", 0, |vm, _, _| instant(vm).output(vm)),
    method("plainDateISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_date().output(vm)),
    method("plainDateTimeISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_date_time().output(vm)),
    method("plainTimeISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_time().output(vm)),
    method("timeZoneId", 0, |vm, _, _| host_zone(vm).identifier_with_provider(&Zones).output(vm)),
    method("zonedDateTimeISO", 0, |vm, _, args| zoned(vm, args)?.output(vm)),
    to_string_tag("Temporal.Now"),
]);

fn instant(vm: &Vm) -> TemporalResult<Instant> {
    Instant::try_new(toolkit::now(vm).as_nanosecond())
}

/// The present in the zone that the first argument names, or else in the host's.
fn zoned(vm: &mut Vm, args: Args) -> JsResult<ZonedDateTime> {
    let zone = convert::optional(vm, args.get(0), convert::time_zone)?.unwrap_or_else(|| host_zone(vm));
    instant(vm).and_then(|now| now.to_zoned_date_time_iso_with_provider(zone, &Zones)).or_throw(vm)
}
