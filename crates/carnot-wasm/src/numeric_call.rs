//! The fast path for calls in both directions: a few numbers in, at most one out, and no check of types at run time.

use std::mem::MaybeUninit;

use carnot_vm::BigInt;
use wasmtime::{Caller, Func, FuncType, ValRaw, ValType};

use crate::bridge::State;
use crate::failure;
use crate::prelude::*;

const MOST_PARAMETERS: usize = 16;

#[derive(Clone, Copy)]
enum Number {
    I32,
    I64,
    F32,
    F64,
}

impl Number {
    fn of(value_type: ValType) -> Option<Self> {
        match value_type {
            ValType::I32 => Some(Self::I32),
            ValType::I64 => Some(Self::I64),
            ValType::F32 => Some(Self::F32),
            ValType::F64 => Some(Self::F64),
            ValType::V128 | ValType::Ref(_) => None,
        }
    }

    #[inline]
    fn to_wasm(self, vm: &mut Vm, value: Value) -> JsResult<ValRaw> {
        Ok(match self {
            Self::I32 => ValRaw::i32(value.to_int32(vm)?),
            Self::I64 => ValRaw::u64(value.to_bigint(vm)?.low_bits()),
            Self::F32 => ValRaw::f32((value.to_number(vm)? as f32).to_bits()),
            Self::F64 => ValRaw::f64(value.to_number(vm)?.to_bits()),
        })
    }

    /// # Safety
    /// The slot must hold a number of this type.
    #[inline]
    unsafe fn to_script(self, vm: &mut Vm, slot: &MaybeUninit<ValRaw>) -> Value {
        // SAFETY: `ValRaw` is a union, of which only the field that the caller vouches for is read.
        let raw = unsafe { slot.assume_init_ref() };
        match self {
            Self::I32 => Value::int(raw.get_i32()),
            Self::I64 => BigInt::from_i128(vm, raw.get_i64().into()).into(),
            Self::F32 => Value::number(f32::from_bits(raw.get_f32()).into()),
            Self::F64 => Value::number(f64::from_bits(raw.get_f64())),
        }
    }
}

struct Signature {
    parameters: Box<[Number]>,
    result: Option<Number>,
}

impl Signature {
    fn new(function_type: &FuncType) -> Option<Self> {
        let parameters: Box<[_]> = function_type.params().map(Number::of).collect::<Option<_>>()?;
        let results: Vec<_> = function_type.results().map(Number::of).collect::<Option<_>>()?;
        let fits = parameters.len() <= MOST_PARAMETERS && results.len() <= 1;
        fits.then(|| Signature { parameters, result: results.first().copied() })
    }
}

/// A function with the signature that was read from it.
pub(crate) struct NumericFunction {
    function: Func,
    signature: Signature,
}

impl NumericFunction {
    pub fn new(bridge: &mut Bridge, function: Func) -> Option<Self> {
        Some(NumericFunction { function, signature: Signature::new(&function.ty(bridge.store()))? })
    }

    #[inline]
    pub fn call(&self, vm: &mut Vm, args: Args) -> JsResult<Value> {
        let mut slots = [MaybeUninit::<ValRaw>::uninit(); MOST_PARAMETERS];
        for (index, (slot, parameter)) in slots.iter_mut().zip(&self.signature.parameters).enumerate() {
            slot.write(parameter.to_wasm(vm, args.get(index))?);
        }
        let pointer = &raw mut slots[..] as *mut [ValRaw];
        Bridge::enter(vm, |bridge| {
            // SAFETY: the slots hold an argument for each parameter of this function, and have room for its result.
            let outcome = bridge.run_wasm(|bridge| unsafe { self.function.call_unchecked(bridge.store(), pointer) })?;
            outcome.map_err(|error| failure::to_script(bridge, &error))
        })?;
        // SAFETY: the call has left its result in the first slot.
        Ok(self.signature.result.map_or(Value::UNDEFINED, |result| unsafe { result.to_script(vm, &slots[0]) }))
    }
}

/// `None` unless the type suits the fast path.
pub(crate) fn import(bridge: &mut Bridge, callee: RootId, function_type: &FuncType) -> Option<Func> {
    let signature = Signature::new(function_type)?;
    let call = move |mut caller: Caller<State>, slots: &mut [MaybeUninit<ValRaw>]| {
        Bridge::resume(&mut caller, |bridge| {
            bridge.notice_growth();
            // SAFETY: Wasmtime passes the arguments of `function_type`, from which the signature was made.
            let outcome = unsafe { call_import(bridge.vm(), callee, &signature, slots) };
            outcome.map_err(|throw| failure::to_wasm(bridge, throw))
        })
    };
    // SAFETY: `call` reads and writes the slots as `function_type` says.
    Some(unsafe { Func::new_unchecked(bridge.store(), function_type.clone(), call) })
}

/// # Safety
/// The slots must start with the arguments of this signature.
#[inline]
unsafe fn call_import(
    vm: &mut Vm,
    callee: RootId,
    signature: &Signature,
    slots: &mut [MaybeUninit<ValRaw>],
) -> JsResult<()> {
    let mut arguments = [Value::UNDEFINED; MOST_PARAMETERS];
    for ((argument, parameter), slot) in arguments.iter_mut().zip(&signature.parameters).zip(&*slots) {
        // SAFETY: upheld by the caller.
        *argument = unsafe { parameter.to_script(vm, slot) };
    }
    let returned = vm.call(vm.root(callee), Value::UNDEFINED, &arguments[..signature.parameters.len()])?;
    if let Some(result) = signature.result {
        slots[0].write(result.to_wasm(vm, returned)?);
    }
    Ok(())
}
