//! `BigInt`.

use carnot_vm::operations::BinaryOperator;

use super::{format, message, radix, this_primitive};
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("BigInt", 1, convert),
    &[
        prototype(Intrinsic::BigIntPrototype),
        method("asUintN", 2, |vm, _, args| wrap(vm, args, false)),
        method("asIntN", 2, |vm, _, args| wrap(vm, args, true)),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::BigInt),
    method("toLocaleString", 0, |vm, this, args| {
        this_bigint(vm, this, args).map(|bigint| vm.string(&format::with_commas(&bigint.to_radix_string(10))).into())
    }),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, this, args| this_bigint(vm, this, args).map(Value::from)),
    to_string_tag("BigInt"),
]);

fn this_bigint(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<BigInt>> {
    this_primitive(vm, this, args, "BigInt", Value::downcast)
}

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn convert(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.raise(message::NOT_A_CONSTRUCTOR, "BigInt"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    let bigint = match (primitive.as_int(), primitive.as_number()) {
        (Some(small), _) => BigInt::from_i128(vm, small.into()),
        (_, Some(number)) => BigInt::integer_of(number)
            .ok_or_else(|| vm.raise(message::FRACTION_TO_BIGINT, number))
            .and_then(|integer| BigInt::new(vm, &integer))?,
        _ => primitive.to_bigint(vm)?,
    };
    Ok(bigint.into())
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (bigint, radix) = (this_bigint(vm, this, args)?, radix(vm, args.get(0))?);
    Ok(vm.string(&bigint.to_radix_string(radix)).into())
}

/// <https://tc39.es/ecma262/#sec-bigint.asintn>, and `asUintN`.
fn wrap(vm: &mut Vm, args: Args, signed: bool) -> JsResult<Value> {
    let (bits, bigint) = (args.get(0).to_index(vm, message::BAD_BIT_COUNT)?, args.get(1).to_bigint(vm)?);
    if bits <= 64 {
        let top = u128::from(bigint.low_bits()).unbounded_shl(128 - bits as u32);
        let wrapped = if signed {
            (top as i128).unbounded_shr(128 - bits as u32)
        } else {
            top.unbounded_shr(128 - bits as u32) as i128
        };
        return Ok(BigInt::from_i128(vm, wrapped).into());
    }
    if bits > bigint.magnitude().len() as u64 * 64 && (signed || !bigint.is_negative()) {
        return Ok(bigint.into());
    }
    let (one, width) = (BigInt::from_i128(vm, 1), BigInt::from_i128(vm, bits.into()));
    let modulus = one.apply(vm, BinaryOperator::ShiftLeft, width)?.to_ibig();
    let low = bigint.to_ibig() & (&modulus - 1_u8);
    BigInt::new(vm, &if signed && &low * 2_u8 >= modulus { low - modulus } else { low }).map(Value::from)
}
