//! `SharedArrayBuffer`.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::array_buffer::{max_byte_length, requested_lengths};
use super::{relative_range, to_size};
use crate::prelude::*;

const OWNER: &str = "SharedArrayBuffer";

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor(OWNER, 1, construct),
    &[prototype(Intrinsic::SharedArrayBufferPrototype), SPECIES],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::SharedArrayBuffer),
    getter("get byteLength", |vm, this, args| Ok(this_shared(vm, this, args)?.0.byte_length().into())),
    method("slice", 2, slice),
    getter("get maxByteLength", |vm, this, args| Ok(max_byte_length(this_shared(vm, this, args)?.0))),
    getter("get growable", |vm, this, args| Ok(this_shared(vm, this, args)?.0.max_length().is_some().into())),
    method("grow", 1, grow),
    to_string_tag(OWNER),
]);

/// <https://tc39.es/ecma262/#sec-sharedarraybuffer-length>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (length, max_length) = requested_lengths(vm, args)?;
    let prototype = instance_prototype(vm, args, Intrinsic::SharedArrayBufferPrototype)?;
    vm.ensure_room(max_length.unwrap_or(length))?;
    Ok(ArrayBuffer::new_shared(vm, prototype, SharedMemory::new(length, max_length)).into())
}

fn this_shared(vm: &mut Vm, this: Value, args: Args) -> JsResult<(Gc<ArrayBuffer>, Arc<SharedMemory>)> {
    let with_memory = |buffer: Gc<ArrayBuffer>| Some((buffer, Arc::clone(&*buffer.shared_memory()?)));
    this.downcast().and_then(with_memory).ok_or_else(|| incompatible_receiver(vm, this, args, OWNER))
}

/// <https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.slice>
fn slice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (buffer, memory) = this_shared(vm, this, args)?;
    let range = relative_range(vm, args.get(0), args.get(1), buffer.byte_length())?;
    let constructor = buffer.object().species_constructor(vm, Intrinsic::SharedArrayBuffer)?;
    let result = vm.construct(constructor, &[range.len().into()], None)?;
    let (result, result_memory) = this_shared(vm, result.into(), args)?;
    if Arc::ptr_eq(&memory, &result_memory) {
        return Err(vm.raise(message::SPECIES_RETURNED_THIS, OWNER));
    }
    if result.byte_length() < range.len() {
        return Err(vm.raise(message::SPECIES_BUFFER_TOO_SHORT, OWNER));
    }
    result.copy_from(vm, 0, &buffer, range);
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.grow>
fn grow(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (_, memory) = this_shared(vm, this, args)?;
    let max_length = memory.max_length.ok_or_else(|| incompatible_receiver(vm, this, args, OWNER))?;
    let length = to_size(vm, args.get(0), message::INVALID_BUFFER_LENGTH)?;
    if length > max_length || memory.length.fetch_max(length, SeqCst) > length {
        return Err(vm.raise(message::INVALID_BUFFER_LENGTH, length));
    }
    Ok(Value::UNDEFINED)
}
