//! `Number`.

use super::{format, message, radix, this_primitive};
use crate::prelude::*;

const MAX_SAFE: f64 = Value::MAX_SAFE_INTEGER as f64;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Number", 1, construct),
    &[
        prototype(Intrinsic::NumberPrototype),
        method("isFinite", 1, |_, _, args| is_number_that(args, f64::is_finite)),
        method("isInteger", 1, |_, _, args| is_number_that(args, |number| number.fract() == 0.0)),
        method("isNaN", 1, |_, _, args| is_number_that(args, f64::is_nan)),
        method("isSafeInteger", 1, |_, _, args| {
            is_number_that(args, |number| number.fract() == 0.0 && number.abs() <= MAX_SAFE)
        }),
        intrinsic("parseFloat", Intrinsic::ParseFloat),
        intrinsic("parseInt", Intrinsic::ParseInt),
        number("MAX_VALUE", f64::MAX),
        number("MIN_VALUE", 5e-324),
        number("NaN", f64::NAN),
        number("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        number("POSITIVE_INFINITY", f64::INFINITY),
        number("MAX_SAFE_INTEGER", MAX_SAFE),
        number("MIN_SAFE_INTEGER", -MAX_SAFE),
        number("EPSILON", f64::EPSILON),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::Number),
    method("toExponential", 1, to_exponential),
    method("toFixed", 1, to_fixed),
    method("toPrecision", 1, to_precision),
    method("toString", 1, to_string),
    method("valueOf", 0, |vm, this, args| this_number(vm, this, args).map(Value::from)),
    method("toLocaleString", 0, |vm, this, args| {
        this_number(vm, this, args).map(|number| vm.string(&format::grouped(number)).into())
    }),
])
.with_body(Body::Wrapper(|_| Value::int(0)));

fn is_number_that(args: Args, test: impl FnOnce(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(test).into())
}

fn this_number(vm: &mut Vm, this: Value, args: Args) -> JsResult<f64> {
    this_primitive(vm, this, args, "Number", Value::as_number)
}

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let numeric = if args.is_empty() { Value::int(0) } else { args.get(0).to_numeric(vm)? };
    let number = numeric.downcast::<BigInt>().map_or(numeric, |bigint| bigint.to_f64().into());
    if args.new_target().is_none() {
        return Ok(number);
    }
    let prototype = instance_prototype(vm, args, Intrinsic::NumberPrototype)?;
    Ok(Wrapper::new(vm, prototype, number).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (number, radix) = (this_number(vm, this, args)?, radix(vm, args.get(0))?);
    Ok(if radix == 10 || !number.is_finite() {
        operations::number_to_string(vm, number)
    } else {
        vm.string(&format::in_radix(number, radix))
    }
    .into())
}

fn check_digits(vm: &mut Vm, args: Args, digits: i64, least: i64) -> JsResult<usize> {
    if (least..=100).contains(&digits) {
        Ok(digits as usize)
    } else {
        Err(vm.raise(message::BAD_DIGITS, (callee_name(args), least)))
    }
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (number, digits) = (this_number(vm, this, args)?, args.get(0).to_i64(vm)?);
    let digits = check_digits(vm, args, digits, 0)?;
    Ok(vm.string(ryu_js::Buffer::new().format_to_fixed(number, digits as u8)).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (number, digits) = (this_number(vm, this, args)?, args.get(0).to_i64(vm)?);
    if !number.is_finite() {
        return Ok(operations::number_to_string(vm, number).into());
    }
    let digits = check_digits(vm, args, digits, 0)?;
    Ok(vm.string(&format::Decimal::of(number, args.get(0).defined().map(|_| digits + 1)).exponential()).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (number, digits) = (this_number(vm, this, args)?, args.get(0).to_i64(vm)?);
    if !number.is_finite() || args.get(0).is_undefined() {
        return Ok(operations::number_to_string(vm, number).into());
    }
    let digits = check_digits(vm, args, digits, 1)?;
    Ok(vm.string(&format::Decimal::of(number, Some(digits)).with_precision()).into())
}
