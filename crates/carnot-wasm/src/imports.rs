//! Reading the imports of a module from an import object: <https://webassembly.github.io/spec/js-api/#read-the-imports>

use carnot_vm::BigInt;
use wasmtime::{Extern, ExternType, GlobalType, ImportType, ValType};

use crate::classes::global::Global;
use crate::classes::memory::Memory;
use crate::classes::module::Module;
use crate::classes::table::Table;
use crate::classes::tag::Tag;
use crate::function;
use crate::prelude::*;

instance! {
    /// A module with what it imports, in order: as read, and as Wasmtime takes it.
    pub(crate) struct Imports { pub module: Gc<Module>, pub values: Gc<List>, pub externals: Gc<Boxed<Vec<Extern>>> }
}

/// The optional `object` argument.
pub(crate) fn import_object(vm: &mut Vm, value: Value) -> JsResult<Option<Object>> {
    value.defined().map(|value| toolkit::require_object(vm, value)).transpose()
}

pub(crate) fn read(bridge: &mut Bridge, module: Gc<Module>, object: Option<Object>) -> JsResult<Gc<Imports>> {
    let (values, mut externals) = (List::new(bridge.vm()), Vec::new());
    for (index, import) in module.code().imports().enumerate() {
        let value = look_up(bridge.vm(), object, index, &import)?;
        let external = to_external(bridge, value, import.ty())?;
        externals.push(external.ok_or_else(|| mismatch(bridge.vm(), index, &import))?);
        values.push(bridge.vm(), value);
    }
    let vm = bridge.vm();
    let (module, values, externals) =
        (Field::new(module), Field::new(values), Field::new(Boxed::new(vm, externals, 0)));
    Ok(vm.new_instance(None, |base| Imports { base, module, values, externals }))
}

fn look_up(vm: &mut Vm, object: Option<Object>, index: usize, import: &ImportType) -> JsResult<Value> {
    vm.poll_interrupt()?;
    let (module, name) = (vm.string(import.module()), vm.string(import.name()));
    let namespace = object.map_or(Ok(Value::UNDEFINED), |object| object.get(vm, module))?;
    namespace.as_object().ok_or_else(|| vm.raise(message::IMPORT_MODULE, (index, module)))?.get(vm, name)
}

/// `None` if the value is of the wrong kind. Wasmtime compares the types later.
fn to_external(bridge: &mut Bridge, value: Value, expected: ExternType) -> JsResult<Option<Extern>> {
    Ok(match expected {
        ExternType::Func(function_type) => match function::unwrap(value) {
            None if value.is_callable() => Some(function::import(bridge, value, function_type)?.into()),
            function => function.map(Extern::from),
        },
        ExternType::Global(global_type) => match value.downcast::<Global>() {
            Some(global) => Some(global.handle().into()),
            None => to_constant(bridge, value, global_type)?.map(Extern::from),
        },
        ExternType::Memory(_) => value.downcast::<Memory>().map(|memory| memory.handle().into()),
        ExternType::Table(_) => value.downcast::<Table>().map(|table| table.handle().into()),
        ExternType::Tag(_) => value.downcast::<Tag>().map(|tag| tag.handle().into()),
    })
}

fn to_constant(bridge: &mut Bridge, value: Value, expected: GlobalType) -> JsResult<Option<wasmtime::Global>> {
    let is_right_kind = match expected.content() {
        ValType::I32 | ValType::F32 | ValType::F64 => value.is_number(),
        ValType::I64 => value.downcast::<BigInt>().is_some(),
        ValType::Ref(_) => true,
        ValType::V128 => false,
    };
    if !is_right_kind || expected.mutability().is_var() {
        return Ok(None);
    }
    match convert::to_wasm(bridge, value, expected.content()) {
        Ok(constant) => wasmtime::Global::new(bridge.store(), expected, constant).map(Some).or_throw(bridge),
        Err(throw) => bridge.vm().catch(throw).map(|_| None),
    }
}

fn mismatch(vm: &mut Vm, index: usize, import: &ImportType) -> Throw {
    let needed = match import.ty() {
        ExternType::Func(_) => "function import requires a callable".to_owned(),
        ExternType::Global(global) if global.mutability().is_const() => {
            format!("global import requires a WebAssembly.Global or a value of type {}", global.content())
        }
        ExternType::Global(_) => "mutable global import requires a WebAssembly.Global".to_owned(),
        ExternType::Memory(_) => "memory import requires a WebAssembly.Memory".to_owned(),
        ExternType::Table(_) => "table import requires a WebAssembly.Table".to_owned(),
        ExternType::Tag(_) => "tag import requires a WebAssembly.Tag".to_owned(),
    };
    ErrorClass::Link.raise(vm, &format!("Import #{index} {:?} {:?}: {needed}", import.module(), import.name()))
}
