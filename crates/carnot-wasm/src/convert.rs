//! Values on their way between JavaScript and Wasm.

use carnot_vm::BigInt;
use wasmtime::{HeapType, Val, ValType};

use crate::prelude::*;
use crate::reference;

/// <https://webassembly.github.io/spec/js-api/#towebassemblyvalue>
pub(crate) fn to_wasm(bridge: &mut Bridge, value: Value, value_type: &ValType) -> JsResult<Val> {
    let vm = bridge.vm();
    require_crossable(vm, value_type)?;
    Ok(match value_type {
        ValType::I32 => value.to_int32(vm)?.into(),
        ValType::I64 => (value.to_bigint(vm)?.low_bits() as i64).into(),
        ValType::F32 => (value.to_number(vm)? as f32).into(),
        ValType::F64 => value.to_number(vm)?.into(),
        ValType::Ref(reference_type) => reference::to_wasm(bridge, value, reference_type)?.into(),
        ValType::V128 => unreachable!("vectors do not cross"),
    })
}

/// <https://webassembly.github.io/spec/js-api/#tojsvalue>
pub(crate) fn to_script(bridge: &mut Bridge, value: Val) -> JsResult<Value> {
    Ok(match value {
        Val::I32(integer) => Value::int(integer),
        Val::I64(integer) => BigInt::from_i128(bridge.vm(), integer.into()).into(),
        Val::F32(bits) => Value::number(f32::from_bits(bits).into()),
        Val::F64(bits) => Value::number(f64::from_bits(bits)),
        Val::FuncRef(function) => reference::to_script(bridge, function.into())?,
        Val::ExternRef(external) => reference::to_script(bridge, external.into())?,
        Val::AnyRef(any) => reference::to_script(bridge, any.into())?,
        Val::V128(_) => return Err(bridge.vm().raise(message::CANNOT_CROSS, "v128")),
        Val::ExnRef(_) | Val::ContRef(_) => return Err(bridge.vm().raise(message::CANNOT_CROSS, "exnref")),
    })
}

/// Converts exactly one value for each type.
pub(crate) fn list_to_wasm(bridge: &mut Bridge, values: Gc<List>, types: &[ValType]) -> JsResult<Vec<Val>> {
    if values.len() != types.len() {
        return Err(bridge.vm().raise(message::VALUE_COUNT, (types.len(), values.len())));
    }
    values.iter().zip(types).map(|(value, value_type)| to_wasm(bridge, value, value_type)).collect()
}

pub(crate) fn list_to_script(bridge: &mut Bridge, values: &[Val]) -> JsResult<Gc<List>> {
    let list = List::with_capacity(bridge.vm(), values.len());
    for &value in values {
        let value = to_script(bridge, value)?;
        list.push(bridge.vm(), value);
    }
    Ok(list)
}

/// As [`to_wasm`], with <https://webassembly.github.io/spec/js-api/#defaultvalue> for a missing value.
pub(crate) fn optional_to_wasm(bridge: &mut Bridge, value: Option<Value>, value_type: &ValType) -> JsResult<Val> {
    let is_external = value_type.as_ref().is_some_and(|reference| reference.heap_type().is_extern());
    match (value, Val::default_for_ty(value_type)) {
        (None, Some(zero)) if !is_external => require_crossable(bridge.vm(), value_type).map(|()| zero),
        (None, None) => Err(bridge.vm().raise(message::NO_DEFAULT, value_type.to_string())),
        _ => to_wasm(bridge, value.unwrap_or(Value::UNDEFINED), value_type),
    }
}

pub(crate) fn require_crossable(vm: &mut Vm, value_type: &ValType) -> JsResult<()> {
    let can_cross = match value_type {
        ValType::V128 => false,
        ValType::Ref(reference) => !matches!(reference.heap_type().top(), HeapType::Exn | HeapType::Cont),
        _ => true,
    };
    if can_cross { Ok(()) } else { Err(vm.raise(message::CANNOT_CROSS, value_type.to_string())) }
}

/// <https://webassembly.github.io/spec/js-api/#tovaluetype>
pub(crate) fn to_value_type(vm: &mut Vm, name: Value) -> JsResult<ValType> {
    let choices = [
        ("i32", ValType::I32),
        ("i64", ValType::I64),
        ("f32", ValType::F32),
        ("f64", ValType::F64),
        ("externref", ValType::EXTERNREF),
        ("anyfunc", ValType::FUNCREF),
    ];
    web_idl::enumeration(vm, name, "type", &choices)
}
