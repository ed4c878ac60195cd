//! Numbers, BigInts and `Math`.

pub(crate) mod bigint;
mod format;
pub(crate) mod math;
pub(crate) mod number;
pub(crate) mod parse;
mod sum;

use crate::prelude::*;

mod message {
    pub(super) use crate::message::*;

    carnot_vm::messages! {
        BAD_BIT_COUNT: Range = "Invalid value: not (convertible to) a safe integer";
        BAD_DIGITS: Range = "%() argument must be between % and 100";
        BAD_RADIX: Range = "toString() radix must be between 2 and 36";
        FRACTION_TO_BIGINT: Range = "The number % cannot be converted to a BigInt because it is not an integer";
        SUMMAND_NOT_NUMBER: Type = "% is not a number";
    }
}

/// The radix of a `toString`.
fn radix(vm: &mut Vm, value: Value) -> JsResult<u32> {
    match value.defined().map_or(Ok(10), |radix| radix.to_i64(vm))? {
        radix @ 2..=36 => Ok(radix as u32),
        _ => Err(vm.raise(message::BAD_RADIX, ())),
    }
}

/// `this`, or what it wraps, as the type that the running method of `owner` needs.
fn this_primitive<T>(
    vm: &mut Vm,
    this: Value,
    args: Args,
    owner: &str,
    convert: impl FnOnce(Value) -> Option<T>,
) -> JsResult<T> {
    let value = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.value.get());
    convert(value)
        .ok_or_else(|| vm.raise(message::REQUIRES_THIS, (format!("{owner}.prototype.{}", callee_name(args)), owner)))
}
