//! `ArrayBuffer`.

use super::{detached, relative_range, to_size};
use crate::prelude::*;

const OWNER: &str = "ArrayBuffer";

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor(OWNER, 1, construct),
    &[
        prototype(Intrinsic::ArrayBufferPrototype),
        method("isView", 1, |_, _, args| Ok(args.get(0).downcast::<View>().is_some().into())),
        SPECIES,
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::ArrayBuffer),
    getter("get byteLength", |vm, this, args| Ok(this_buffer(vm, this, args)?.byte_length().into())),
    method("slice", 2, slice),
    getter("get maxByteLength", |vm, this, args| this_buffer(vm, this, args).map(max_byte_length)),
    getter("get resizable", |vm, this, args| Ok(this_buffer(vm, this, args)?.max_length().is_some().into())),
    method("resize", 1, resize),
    method("transfer", 0, |vm, this, args| transfer(vm, this, args, |buffer| buffer.max_length())),
    method("transferToFixedLength", 0, |vm, this, args| transfer(vm, this, args, |_| None)),
    getter("get detached", |vm, this, args| Ok(this_buffer(vm, this, args)?.is_detached().into())),
    to_string_tag(OWNER),
]);

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (length, max_length) = requested_lengths(vm, args)?;
    let prototype = instance_prototype(vm, args, Intrinsic::ArrayBufferPrototype)?;
    ArrayBuffer::new(vm, prototype, length, max_length).map(Value::from)
}

/// The length and the maximum that the constructor of either kind of buffer is asked for.
pub(super) fn requested_lengths(vm: &mut Vm, args: Args) -> JsResult<(usize, Option<usize>)> {
    require_new(vm, args)?;
    let length = to_size(vm, args.get(0), message::ALLOCATION_FAILED)?;
    let Some(options) = args.get(1).as_object() else { return Ok((length, None)) };
    let Some(max_length) = options.get(vm, "maxByteLength")?.defined() else { return Ok((length, None)) };
    let max_length = to_size(vm, max_length, message::INVALID_MAX_LENGTH)?;
    if length > max_length {
        return Err(vm.raise(message::INVALID_MAX_LENGTH, ()));
    }
    Ok((length, Some(max_length)))
}

pub(super) fn max_byte_length(buffer: Gc<ArrayBuffer>) -> Value {
    buffer.max_length().filter(|_| !buffer.is_detached()).unwrap_or(buffer.byte_length()).into()
}

fn this_buffer(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<ArrayBuffer>> {
    this.downcast::<ArrayBuffer>()
        .filter(|buffer| !buffer.is_shared())
        .ok_or_else(|| incompatible_receiver(vm, this, args, OWNER))
}

fn require_attached(vm: &mut Vm, buffer: Gc<ArrayBuffer>, args: Args) -> JsResult<()> {
    if buffer.is_detached() { Err(detached(vm, args, OWNER)) } else { Ok(()) }
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, this, args)?;
    require_attached(vm, buffer, args)?;
    let range = relative_range(vm, args.get(0), args.get(1), buffer.byte_length())?;
    let constructor = buffer.object().species_constructor(vm, Intrinsic::ArrayBuffer)?;
    let result = vm.construct(constructor, &[range.len().into()], None)?;
    let result = this_buffer(vm, result.into(), args)?;
    require_attached(vm, result, args)?;
    if result == buffer {
        return Err(vm.raise(message::SPECIES_RETURNED_THIS, OWNER));
    }
    if result.byte_length() < range.len() {
        return Err(vm.raise(message::SPECIES_BUFFER_TOO_SHORT, OWNER));
    }
    require_attached(vm, buffer, args)?;
    let length = buffer.byte_length();
    result.copy_from(vm, 0, &buffer, range.start.min(length)..range.end.min(length));
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize>
fn resize(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let buffer = this_buffer(vm, this, args)?;
    let max_length = buffer.max_length().ok_or_else(|| incompatible_receiver(vm, this, args, OWNER))?;
    let length = to_size(vm, args.get(0), message::INVALID_BUFFER_LENGTH)?;
    require_attached(vm, buffer, args)?;
    if length > max_length {
        return Err(vm.raise(message::INVALID_BUFFER_LENGTH, length));
    }
    buffer.resize(vm, length).map(|()| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn transfer(vm: &mut Vm, this: Value, args: Args, max_length_of: fn(&ArrayBuffer) -> Option<usize>) -> JsResult<Value> {
    let buffer = this_buffer(vm, this, args)?;
    let length = args
        .get(0)
        .defined()
        .map_or(Ok(buffer.byte_length()), |length| to_size(vm, length, message::INVALID_BUFFER_LENGTH))?;
    require_attached(vm, buffer, args)?;
    if buffer.is_pinned() {
        return Err(vm.raise(message::NOT_DETACHABLE, ()));
    }
    let max_length = max_length_of(&buffer);
    if max_length.is_some_and(|max_length| length > max_length) {
        return Err(vm.raise(message::INVALID_BUFFER_LENGTH, length));
    }
    let prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
    buffer.transfer(vm, prototype, length, max_length).map(Value::from)
}
