//! References on their way between JavaScript and Wasm.

use std::sync::mpsc::{self, Receiver, Sender};

use wasmtime::{AnyRef, ExternRef, HeapType, I31, OwnedRooted, Ref, RefType, Rooted};

use crate::function;
use crate::managed::{self, Managed};
use crate::prelude::*;

instance! {
    /// A struct or an array of Wasm's, which scripts can only pass around.
    pub(crate) struct Opaque { pub reference: Gc<Boxed<OwnedRooted<AnyRef>>> }
}

/// The JavaScript values that Wasm holds.
pub(crate) struct HostValues {
    sender: Sender<RootId>,
    /// The roots of those that Wasmtime's collector has dropped, at a time when the engine was out of reach.
    released: Receiver<RootId>,
    /// The least that the engine's heap has retained since Wasmtime was last told to collect.
    low_water: usize,
}

impl Default for HostValues {
    fn default() -> Self {
        let (sender, released) = mpsc::channel();
        HostValues { sender, released, low_water: usize::MAX }
    }
}

/// A JavaScript value in Wasmtime's heap.
struct HostValue {
    root: RootId,
    released: Sender<RootId>,
}

impl Drop for HostValue {
    fn drop(&mut self) {
        // Nobody listens once the engine is being dropped.
        let _ = self.released.send(self.root);
    }
}

pub(crate) fn to_wasm(bridge: &mut Bridge, value: Value, expected: &RefType) -> JsResult<Ref> {
    let reference = match expected.heap_type().top() {
        _ if value.is_null() => Some(Ref::null(expected.heap_type())),
        HeapType::Func => function::unwrap(value).map(Ref::from),
        HeapType::Extern => Some(to_external(bridge, value)?.into()),
        HeapType::Any => {
            let external = to_external(bridge, value)?;
            Some(AnyRef::convert_extern(bridge.store(), external).or_throw(bridge)?.into())
        }
        _ => None,
    };
    let matching = reference.filter(|reference| reference.matches_ty(bridge.store(), expected).unwrap_or(false));
    matching.ok_or_else(|| bridge.vm().raise(message::WRONG_REFERENCE, (Quoted(value), expected.to_string())))
}

/// Wasm may convert the result to `anyref` and cast it, so integers and its own objects are never boxed.
pub(crate) fn to_external(bridge: &mut Bridge, value: Value) -> JsResult<Rooted<ExternRef>> {
    let integer = value.as_number().and_then(|number| Value::number(number).as_int()).and_then(I31::new_i32);
    let internal = match (integer, value.downcast::<Opaque>()) {
        (Some(integer), _) => AnyRef::from_i31(bridge.store(), integer),
        (_, Some(opaque)) => opaque.reference.get().to_rooted(bridge.store()),
        _ => return box_host_value(bridge, value),
    };
    ExternRef::convert_any(bridge.store(), internal).or_throw(bridge)
}

fn box_host_value(bridge: &mut Bridge, value: Value) -> JsResult<Rooted<ExternRef>> {
    release_dropped_values(bridge)?;
    let host_value =
        HostValue { root: bridge.vm().add_root(value), released: bridge.state().host_values.sender.clone() };
    ExternRef::new(bridge.store(), host_value).or_throw(bridge)
}

/// Wasmtime sees only small boxes, however much they keep alive, so the growth of the engine's heap prompts it.
fn release_dropped_values(bridge: &mut Bridge) -> JsResult<()> {
    let (retained, limit) = (bridge.vm().heap().retained(), bridge.vm().heap().limit());
    let low_water = bridge.state().host_values.low_water.min(retained);
    let is_due = retained - low_water > low_water.max(1 << 20).min(limit / 16);
    bridge.state().host_values.low_water = if is_due { retained } else { low_water };
    if is_due {
        bridge.store().gc(None).or_throw(bridge)?;
    }
    while let Ok(root) = bridge.state().host_values.released.try_recv() {
        bridge.vm().remove_root(root);
    }
    Ok(())
}

pub(crate) fn to_script(bridge: &mut Bridge, reference: Ref) -> JsResult<Value> {
    match reference {
        Ref::Func(Some(function)) => function::wrap(bridge, function, None),
        Ref::Extern(Some(external)) => from_external(bridge, external),
        Ref::Any(Some(any)) => {
            let external = ExternRef::convert_any(bridge.store(), any).or_throw(bridge)?;
            from_external(bridge, external)
        }
        Ref::Func(None) | Ref::Extern(None) | Ref::Any(None) => Ok(Value::NULL),
        Ref::Exn(_) => Err(bridge.vm().raise(message::CANNOT_CROSS, "exnref")),
    }
}

fn from_external(bridge: &mut Bridge, external: Rooted<ExternRef>) -> JsResult<Value> {
    let root = external.data(bridge.store()).map(|data| Some(data?.downcast_ref::<HostValue>()?.root));
    if let Some(root) = root.or_throw(bridge)? {
        return Ok(bridge.vm().root(root));
    }
    let any = AnyRef::convert_extern(bridge.store(), external).or_throw(bridge)?;
    match any.as_i31(bridge.store()).or_throw(bridge)? {
        Some(integer) => Ok(Value::int(integer.get_i32())),
        None => managed::wrap(bridge, Managed::Object(any), |bridge| create_opaque(bridge, any)),
    }
}

fn create_opaque(bridge: &mut Bridge, any: Rooted<AnyRef>) -> JsResult<Value> {
    let owned = any.to_owned_rooted(bridge.store()).or_throw(bridge)?;
    let vm = bridge.vm();
    let reference = Field::new(Boxed::new(vm, owned, managed::BYTES_PER_WRAPPER));
    let opaque = vm.new_instance(None, |base| Opaque { base, reference });
    opaque.object().prevent_extensions(vm)?;
    Ok(opaque.into())
}
