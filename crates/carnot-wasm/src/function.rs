//! Calls in both directions, for any signature.

use carnot_vm::{Name, NativeFunction, Property};
use wasmtime::{Func, FuncType, Val, ValType};

use crate::numeric_call::{self, NumericFunction};
use crate::prelude::*;
use crate::{failure, limits};

struct Signature {
    parameters: Vec<ValType>,
    results: Vec<ValType>,
}

impl Signature {
    fn new(function_type: &FuncType) -> Self {
        Signature { parameters: function_type.params().collect(), results: function_type.results().collect() }
    }

    fn require_crossable(&self, vm: &mut Vm) -> JsResult<()> {
        self.parameters
            .iter()
            .chain(&self.results)
            .try_for_each(|value_type| convert::require_crossable(vm, value_type))
    }
}

struct Export {
    function: Func,
    signature: Signature,
    numeric: Option<NumericFunction>,
}

instance! {
    /// The first capture of an exported function.
    struct ExportSlots { export: Gc<Boxed<Export>> }
}

pub(crate) fn address(bridge: &mut Bridge, function: Func) -> Address {
    Address::Function(function.to_raw(bridge.store()).addr())
}

/// <https://webassembly.github.io/spec/js-api/#a-new-exported-function>
///
/// Its index is its name, but Wasmtime does not tell the index of a function that comes as a reference.
pub(crate) fn wrap(bridge: &mut Bridge, function: Func, index: Option<u32>) -> JsResult<Value> {
    static CALL: Native = Native::new(Native::CAPTURED_NAME, 0, call_export);
    let address = address(bridge, function);
    bridge.object_at(address, |bridge| {
        let signature = Signature::new(&function.ty(bridge.store()));
        let length = Property::new(signature.parameters.len(), Attributes::CONFIGURABLE);
        let numeric = NumericFunction::new(bridge, function);
        let vm = bridge.vm();
        let export = Field::new(Boxed::new(vm, Export { function, signature, numeric }, 0));
        let slots = vm.new_instance(None, |base| ExportSlots { base, export });
        let name = vm.string(&index.map(|index| index.to_string()).unwrap_or_default());
        let wrapper = NativeFunction::new(vm, &CALL, [slots.into(), name.into()]).object();
        wrapper.define_property_or_throw(vm, vm.key(Name::Length), &length.into())?;
        Ok(wrapper.into())
    })
}

/// The function behind an exported function.
pub(crate) fn unwrap(value: Value) -> Option<Func> {
    Some(value.downcast::<NativeFunction>()?.captures[0].get().downcast::<ExportSlots>()?.export.get().function)
}

/// <https://webassembly.github.io/spec/js-api/#call-an-exported-function>
fn call_export(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let export = toolkit::captured::<ExportSlots>(args).export.get();
    match &export.numeric {
        Some(numeric) => numeric.call(vm, args),
        None => Bridge::enter(vm, |bridge| call_with_any_values(bridge, &export, args)),
    }
}

#[inline(never)]
fn call_with_any_values(bridge: &mut Bridge, export: &Export, args: Args) -> JsResult<Value> {
    let Export { function, signature, .. } = export;
    signature.require_crossable(bridge.vm())?;
    let convert = |(index, parameter)| convert::to_wasm(bridge, args.get(index), parameter);
    let arguments = signature.parameters.iter().enumerate().map(convert).collect::<JsResult<Vec<_>>>()?;
    let mut results = vec![Val::I32(0); signature.results.len()];
    let outcome = bridge.run_wasm(|bridge| function.call(bridge.store(), &arguments, &mut results))?;
    outcome.map_err(|error| failure::to_script(bridge, &error))?;
    match results[..] {
        [] => Ok(Value::UNDEFINED),
        [result] => convert::to_script(bridge, result),
        _ => {
            let (results, array) = (convert::list_to_script(bridge, &results)?, Array::new(bridge.vm()));
            results.iter().try_for_each(|result| array.push(bridge.vm(), result))?;
            Ok(array.into())
        }
    }
}

/// <https://webassembly.github.io/spec/js-api/#create-a-host-function>
pub(crate) fn import(bridge: &mut Bridge, callee: Value, function_type: FuncType) -> JsResult<Func> {
    bridge.charge(limits::BYTES_PER_OBJECT)?;
    let callee = bridge.vm().add_root(callee);
    if let Some(function) = numeric_call::import(bridge, callee, &function_type) {
        return Ok(function);
    }
    let signature = Signature::new(&function_type);
    Ok(Func::new(bridge.store(), function_type, move |mut caller, arguments, results| {
        Bridge::resume(&mut caller, |bridge| {
            let outcome = call_import(bridge, callee, &signature, arguments);
            results.copy_from_slice(&outcome.map_err(|throw| failure::to_wasm(bridge, throw))?);
            Ok(())
        })
    }))
}

/// <https://webassembly.github.io/spec/js-api/#run-a-host-function>
fn call_import(bridge: &mut Bridge, callee: RootId, signature: &Signature, arguments: &[Val]) -> JsResult<Vec<Val>> {
    bridge.notice_growth();
    signature.require_crossable(bridge.vm())?;
    let arguments = convert::list_to_script(bridge, arguments)?;
    let vm = bridge.vm();
    let result = vm.call(vm.root(callee), Value::UNDEFINED, arguments.as_slice())?;
    match &signature.results[..] {
        [] => Ok(Vec::new()),
        [result_type] => Ok(vec![convert::to_wasm(bridge, result, result_type)?]),
        result_types => {
            let results = web_idl::sequence(vm, result)?;
            convert::list_to_wasm(bridge, results, result_types)
        }
    }
}
