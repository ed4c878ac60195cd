//! `WebAssembly.Memory`: <https://webassembly.github.io/spec/js-api/#memories>

use carnot_vm::ArrayBuffer;
use wasmtime::MemoryType;

use crate::limits;
use crate::prelude::*;
use crate::web_idl::{AddressType, Sizes};

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor("Memory", 1, construct), &[extra_prototype(&PROTOTYPE)]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    operation("grow", 1, grow),
    attribute("get buffer", get_buffer),
    to_string_tag("WebAssembly.Memory"),
]);

instance! {
    pub(crate) struct Memory {
        handle: Gc<Boxed<wasmtime::Memory>>,
        /// Made when it is first read after each growth.
        buffer: Option<Gc<ArrayBuffer>>,
        /// Whether the store's state lists it among the exposed memories.
        is_exposed: bool,
    }
}

impl Memory {
    pub fn handle(&self) -> wasmtime::Memory {
        **self.handle.get()
    }

    fn detach_buffer(&self, vm: &mut Vm) {
        self.buffer.take().into_iter().for_each(|buffer| buffer.detach(vm));
    }
}

pub(crate) fn wrap(bridge: &mut Bridge, memory: wasmtime::Memory, prototype: Option<Object>) -> JsResult<Value> {
    bridge.charge(limits::BYTES_PER_OBJECT)?;
    let vm = bridge.vm();
    let prototype = prototype.unwrap_or_else(|| vm.intrinsic(&PROTOTYPE));
    let handle = Field::new(Boxed::new(vm, memory, 0));
    let create = |base| Memory { base, handle, buffer: Field::default(), is_exposed: Field::new(false) };
    Ok(vm.new_instance(Some(prototype), create).into())
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    let descriptor = toolkit::require_object(vm, args.get(0))?;
    let Sizes { address_type, initial, maximum } = Sizes::read(vm, descriptor)?;
    if descriptor.get(vm, "shared")?.to_boolean() {
        return Err(vm.raise(message::SHARED_MEMORY, ()));
    }
    let most_pages: u64 = if address_type == AddressType::I64 { (1 << 37) - 1 } else { 1 << 16 };
    if maximum.unwrap_or(initial) > most_pages {
        return Err(vm.raise(message::TOO_LARGE, ("memory", format!("{most_pages} pages"))));
    }
    Bridge::enter(vm, |bridge| {
        let memory_type =
            MemoryType::builder().memory64(address_type == AddressType::I64).min(initial).max(maximum).build();
        let memory = memory_type.and_then(|memory_type| wasmtime::Memory::new(bridge.store(), memory_type));
        let memory = memory.or_throw(bridge)?;
        wrap(bridge, memory, Some(prototype))
    })
}

/// <https://webassembly.github.io/spec/js-api/#dom-memory-grow>
fn grow(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let memory = toolkit::receiver::<Memory>(vm, this, "WebAssembly.Memory.grow")?;
    Bridge::enter(vm, |bridge| {
        let address_type = AddressType::new(memory.handle().ty(bridge.store()).is_64());
        let delta = address_type.read(bridge.vm(), args.get(0), "delta")?;
        let grown = memory.handle().grow(bridge.store(), delta);
        let vm = bridge.vm();
        let previous = grown.map_err(|_| vm.raise(message::CANNOT_GROW, ("memory", delta.to_string())))?;
        memory.detach_buffer(vm);
        Ok(address_type.write(vm, previous))
    })
}

fn get_buffer(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let memory = toolkit::receiver::<Memory>(vm, this, "WebAssembly.Memory.buffer")?;
    let buffer = memory.buffer.get().map_or_else(|| Bridge::enter(vm, |bridge| Ok(expose(bridge, memory))), Ok);
    buffer.map(Value::from)
}

fn expose(bridge: &mut Bridge, memory: Gc<Memory>) -> Gc<ArrayBuffer> {
    let buffer = bridge.buffer_over(memory.handle());
    memory.buffer.set(bridge.vm(), Some(buffer));
    if !memory.is_exposed.get() {
        memory.is_exposed.set(bridge.vm(), true);
        let root = bridge.vm().add_root(memory.into());
        bridge.state().exposed_memories.push(root);
    }
    buffer
}

/// Wasmtime tells that a memory has grown, but not which.
#[cold]
pub(crate) fn detach_outgrown_buffers(bridge: &mut Bridge) {
    bridge.state().limits.has_grown = false;
    for index in 0..bridge.state().exposed_memories.len() {
        let root = bridge.state().exposed_memories[index];
        let memory = bridge.vm().root(root).downcast::<Memory>().expect("only memories are listed");
        let size = memory.handle().data_size(bridge.store());
        if memory.buffer.get().is_some_and(|buffer| buffer.byte_length() != size) {
            memory.detach_buffer(bridge.vm());
        }
    }
}
