//! `WebAssembly.Table`: <https://webassembly.github.io/spec/js-api/#tables>

use wasmtime::{Ref, RefType, TableType};

use crate::limits::{self, LONGEST_TABLE};
use crate::prelude::*;
use crate::reference;
use crate::web_idl::{AddressType, Sizes};

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Table", 1, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    attribute("get length", |vm, this, args| with_table(vm, this, args, get_length)),
    operation("grow", 1, |vm, this, args| with_table(vm, this, args, grow)),
    operation("set", 1, |vm, this, args| with_table(vm, this, args, set)),
    operation("get", 1, |vm, this, args| with_table(vm, this, args, get)),
    to_string_tag("WebAssembly.Table"),
]);

instance! {
    pub(crate) struct Table { parts: Gc<Boxed<Parts>> }
}

struct Parts {
    table: wasmtime::Table,
    address_type: AddressType,
    element_type: RefType,
}

impl Table {
    pub fn handle(&self) -> wasmtime::Table {
        self.parts.get().table
    }
}

pub(crate) fn wrap(bridge: &mut Bridge, table: wasmtime::Table, prototype: Option<Object>) -> JsResult<Value> {
    bridge.charge(limits::BYTES_PER_OBJECT)?;
    let (table_type, vm) = (table.ty(bridge.store()), bridge.vm());
    let prototype = prototype.unwrap_or_else(|| vm.intrinsic(&PROTOTYPE));
    let (address_type, element_type) = (AddressType::new(table_type.is_64()), table_type.element().clone());
    let parts = Field::new(Boxed::new(vm, Parts { table, address_type, element_type }, 0));
    Ok(vm.new_instance(Some(prototype), |base| Table { base, parts }).into())
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let descriptor = toolkit::require_object(vm, args.get(0))?;
    let (element, choices) =
        (descriptor.get(vm, "element")?, [("anyfunc", RefType::FUNCREF), ("externref", RefType::EXTERNREF)]);
    let element_type = web_idl::enumeration(vm, element, "element", &choices)?;
    let Sizes { address_type, initial, maximum } = Sizes::read(vm, descriptor)?;
    if initial > LONGEST_TABLE {
        return Err(vm.raise(message::TOO_LARGE, ("table", LONGEST_TABLE.to_string())));
    }
    Bridge::enter(vm, |bridge| {
        let element = to_element(bridge, args.get(1).defined(), &element_type)?;
        let table_type = match address_type {
            AddressType::I32 => TableType::new(element_type, initial as u32, maximum.map(|maximum| maximum as u32)),
            AddressType::I64 => TableType::new64(element_type, initial, maximum),
        };
        let table = wasmtime::Table::new(bridge.store(), table_type, element).or_throw(bridge)?;
        wrap(bridge, table, Some(prototype))
    })
}

type Method = fn(&mut Bridge, &Parts, Args) -> JsResult<Value>;

fn with_table(vm: &mut Vm, this: Value, args: Args, method: Method) -> JsResult<Value> {
    let table = this.downcast::<Table>();
    let table = table.ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, "WebAssembly.Table"))?;
    Bridge::enter(vm, |bridge| method(bridge, &table.parts.get(), args))
}

fn to_element(bridge: &mut Bridge, value: Option<Value>, element_type: &RefType) -> JsResult<Ref> {
    let value = convert::optional_to_wasm(bridge, value, &element_type.clone().into())?;
    Ok(value.ref_().expect("a reference type gives a reference"))
}

fn get_length(bridge: &mut Bridge, parts: &Parts, _: Args) -> JsResult<Value> {
    let length = parts.table.size(bridge.store());
    Ok(parts.address_type.write(bridge.vm(), length))
}

/// <https://webassembly.github.io/spec/js-api/#dom-table-grow>
fn grow(bridge: &mut Bridge, parts: &Parts, args: Args) -> JsResult<Value> {
    let delta = parts.address_type.read(bridge.vm(), args.get(0), "delta")?;
    let element = to_element(bridge, args.as_slice().get(1).copied(), &parts.element_type)?;
    let (grown, vm) = (parts.table.grow(bridge.store(), delta, element), bridge.vm());
    let previous = grown.map_err(|_| vm.raise(message::CANNOT_GROW, ("table", delta.to_string())))?;
    Ok(parts.address_type.write(vm, previous))
}

/// <https://webassembly.github.io/spec/js-api/#dom-table-get>
fn get(bridge: &mut Bridge, parts: &Parts, args: Args) -> JsResult<Value> {
    let index = parts.address_type.read(bridge.vm(), args.get(0), "index")?;
    let element = parts.table.get(bridge.store(), index).ok_or_else(|| out_of_range(bridge, parts, index))?;
    reference::to_script(bridge, element)
}

/// <https://webassembly.github.io/spec/js-api/#dom-table-set>
fn set(bridge: &mut Bridge, parts: &Parts, args: Args) -> JsResult<Value> {
    let index = parts.address_type.read(bridge.vm(), args.get(0), "index")?;
    let element = to_element(bridge, args.as_slice().get(1).copied(), &parts.element_type)?;
    parts.table.set(bridge.store(), index, element).map_err(|_| out_of_range(bridge, parts, index))?;
    Ok(Value::UNDEFINED)
}

fn out_of_range(bridge: &mut Bridge, parts: &Parts, index: u64) -> Throw {
    let length = parts.table.size(bridge.store());
    bridge.vm().raise(message::INDEX_OUT_OF_RANGE, (index.to_string(), length.to_string()))
}
