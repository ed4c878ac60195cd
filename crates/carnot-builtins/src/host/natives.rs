//! V8's best-known `%` functions, for looking at objects and steering the compilers in tests.

use super::inspect;
use super::output::{Stream, print_line};
use crate::prelude::*;

static NATIVES: &[Builtin] = &[
    method("%DebugPrint", 1, debug_print),
    method("%DeoptimizeFunction", 1, |vm, _, args| steer(vm, args, Steering::Deoptimize)),
    method("%GetOptimizationStatus", 1, |_, _, args| Ok(Value::int(status(args.get(0))))),
    method("%HasDictionaryElements", 1, |_, _, args| test(args, Object::has_sparse_elements)),
    method("%HasDoubleElements", 1, |_, _, args| has_kind(args, Array::DOUBLES | Array::OTHERS, Array::DOUBLES)),
    method("%HasFastProperties", 1, |_, _, args| test(args, |object| !object.is_dictionary() || object.is_watched())),
    method("%HasHoleyElements", 1, |_, _, args| has_kind(args, Array::HOLEY, Array::HOLEY)),
    method("%HasObjectElements", 1, |_, _, args| has_kind(args, Array::OTHERS, Array::OTHERS)),
    method("%HasSmiElements", 1, |_, _, args| has_kind(args, Array::DOUBLES | Array::OTHERS, 0)),
    method("%HaveSameMap", 2, |_, _, args| {
        test(args, |first| args.get(1).as_object().is_some_and(|second| first.shape_id() == second.shape_id()))
    }),
    method("%NeverOptimizeFunction", 1, |vm, _, args| steer(vm, args, Steering::NeverOptimize)),
    method("%OptimizeFunctionOnNextCall", 1, |vm, _, args| steer(vm, args, Steering::Optimize)),
    method("%PrepareFunctionForOptimization", 1, |vm, _, args| steer(vm, args, Steering::Prepare)),
];

/// Defines them in the current realm, under names that only the natives syntax can spell.
pub fn expose_natives(vm: &mut Vm) {
    vm.install_builtins(vm.global_object(), NATIVES);
}

fn test(args: Args, holds: impl FnOnce(Object) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_object().is_some_and(holds).into())
}

fn has_kind(args: Args, mask: u8, expected: u8) -> JsResult<Value> {
    let bits = |array: Gc<Array>| {
        [Array::DOUBLES, Array::OTHERS, Array::HOLEY].into_iter().filter(|&bit| array.is(bit)).sum::<u8>()
    };
    test(args, |object| {
        !object.has_sparse_elements() && object.own_array().is_some_and(|array| bits(array) & mask == expected)
    })
}

fn steer(vm: &mut Vm, args: Args, steering: Steering) -> JsResult<Value> {
    let function =
        args.get(0).downcast::<Closure>().ok_or_else(|| vm.raise(message::NOT_A_FUNCTION, Quoted(args.get(0))))?;
    vm.steer(function.record(), steering).map(|()| Value::UNDEFINED)
}

/// In V8's bits.
fn status(function: Value) -> i32 {
    const FUNCTION: i32 = 1;
    const OPTIMIZED: i32 = 1 << 3;
    const MAGLEV: i32 = 1 << 4;
    const INTERPRETED: i32 = 1 << 6;
    const BASELINE: i32 = 1 << 14;
    function.downcast::<Closure>().map_or(0, |function| match function.record().tier() {
        Tier::Interpreter => FUNCTION | INTERPRETED,
        Tier::Baseline => FUNCTION | BASELINE,
        Tier::Mid | Tier::Top => FUNCTION | OPTIMIZED | MAGLEV,
    })
}

fn debug_print(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let mut text = inspect(vm, args.get(0), Default::default(), None)?;
    if let Some(object) = args.get(0).as_object() {
        let properties = if object.is_dictionary() { "a dictionary" } else { "fixed slots" };
        text +=
            &format!("\n - kind: {:?}\n - shape: {:?}\n - properties: {properties}", object.kind(), object.shape_id());
    }
    print_line(vm, Stream::Output, &text).map(|()| args.get(0))
}
