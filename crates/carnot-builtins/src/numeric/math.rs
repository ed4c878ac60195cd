//! `Math`. Compiled code calls the very same functions, so every tier gives the same bits.

use std::f64::consts;

use super::sum;
use crate::prelude::*;

/// A method that depends only on the number that its argument converts to.
macro_rules! unary {
    ($name:literal, $function:expr) => {{
        extern "C" fn compute(number: f64) -> f64 {
            $function(number)
        }
        unary!($name, compute, Leaf::MathUnary(compute))
    }};
    ($name:literal, $function:expr, $leaf:expr) => {
        method($name, 1, |vm, _, args| Ok($function(args.get(0).to_number(vm)?).into())).leaf($leaf)
    };
}

macro_rules! binary {
    ($name:literal, $function:path) => {
        method($name, 2, |vm, _, args| Ok($function(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?).into()))
            .leaf(Leaf::MathBinary($function))
    };
}

pub(crate) static MATH: Blueprint = Blueprint::object(&[
    unary!("abs", f64::abs, Leaf::MathAbs),
    unary!("acos", libm::acos),
    unary!("acosh", libm::acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    unary!("atanh", libm::atanh),
    binary!("atan2", atan2),
    unary!("ceil", f64::ceil, Leaf::MathCeil),
    unary!("cbrt", libm::cbrt),
    unary!("expm1", libm::expm1),
    unary!("clz32", |number| operations::number_to_int32(number).leading_zeros(), Leaf::MathClz32),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("exp", f64::exp),
    unary!("floor", f64::floor, Leaf::MathFloor),
    unary!("fround", |number| f64::from(number as f32), Leaf::MathFround),
    method("f16round", 1, |vm, _, args| {
        ElementType::Float16.encode(vm, args.get(0)).map(|half| ElementType::Float16.decode(vm, half))
    }),
    method("hypot", 2, hypot),
    method("imul", 2, |vm, _, args| Ok(args.get(0).to_int32(vm)?.wrapping_mul(args.get(1).to_int32(vm)?).into()))
        .leaf(Leaf::MathImul),
    unary!("log", f64::ln),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    unary!("log10", libm::log10),
    method("max", 2, |vm, _, args| extreme(vm, args, std::cmp::Ordering::Greater)).leaf(Leaf::MathMax),
    method("min", 2, |vm, _, args| extreme(vm, args, std::cmp::Ordering::Less)).leaf(Leaf::MathMin),
    binary!("pow", operations::exponentiate),
    method("random", 0, random),
    unary!("round", round, Leaf::MathRound),
    unary!("sign", |number: f64| if number == 0.0 { number } else { number.signum() }),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt, Leaf::MathSqrt),
    method("sumPrecise", 1, sum::sum_precise),
    unary!("tan", libm::tan),
    unary!("tanh", libm::tanh),
    unary!("trunc", f64::trunc, Leaf::MathTrunc),
    number("E", consts::E),
    number("LN10", consts::LN_10),
    number("LN2", consts::LN_2),
    number("LOG10E", consts::LOG10_E),
    number("LOG2E", consts::LOG2_E),
    number("PI", consts::PI),
    number("SQRT1_2", consts::FRAC_1_SQRT_2),
    number("SQRT2", consts::SQRT_2),
    to_string_tag("Math"),
]);

#[derive(Default)]
struct Random(Option<fastrand::Rng>);

fn random(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    let seed = vm.options.environment.random_seed;
    let create = || seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    Ok(Value::double(vm.extension::<Random>().0.get_or_insert_with(create).f64()))
}

extern "C" fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// <https://tc39.es/ecma262/#sec-math.round>
fn round(number: f64) -> f64 {
    if number.ceil() - 0.5 > number { number.floor() } else { number.ceil() }
}

/// <https://tc39.es/ecma262/#sec-math.max>, and `min`.
fn extreme(vm: &mut Vm, args: Args, wanted: std::cmp::Ordering) -> JsResult<Value> {
    let mut best = if wanted.is_gt() { f64::NEG_INFINITY } else { f64::INFINITY };
    for argument in args.as_slice() {
        let number = argument.to_number(vm)?;
        if number.is_nan() || (!best.is_nan() && number.total_cmp(&best) == wanted) {
            best = number;
        }
    }
    Ok(best.into())
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    args.as_slice()
        .iter()
        .try_fold(0.0, |length, argument| Ok(libm::hypot(length, argument.to_number(vm)?)))
        .map(Value::from)
}
