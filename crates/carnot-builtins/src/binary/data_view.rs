//! `DataView`.

use super::{detached, to_size};
use crate::prelude::*;

const OWNER: &str = "DataView";

pub(crate) static CONSTRUCTOR: Blueprint =
    Blueprint::function(Native::constructor(OWNER, 1, construct), &[prototype(Intrinsic::DataViewPrototype)]);

macro_rules! prototype_with_accessors {
    ($($type:ident)*) => {
        Blueprint::object(&[
            intrinsic("constructor", Intrinsic::DataView),
            getter("get buffer", |vm, this, args| Ok(this_view(vm, this, args)?.buffer().into())),
            getter("get byteLength", byte_length),
            getter("get byteOffset", byte_offset),
            $(
                method(concat!("get", stringify!($type)), 1, |vm, this, args| get(vm, this, args, ElementType::$type))
                    .leaf(Leaf::DataViewGet(ElementType::$type)),
                method(concat!("set", stringify!($type)), 2, |vm, this, args| set(vm, this, args, ElementType::$type))
                    .leaf(Leaf::DataViewSet(ElementType::$type)),
            )*
            to_string_tag(OWNER),
        ])
    };
}

pub(crate) static PROTOTYPE: Blueprint =
    prototype_with_accessors!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64);

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    require_new(vm, args)?;
    let buffer =
        args.get(0).downcast::<ArrayBuffer>().ok_or_else(|| vm.raise(message::DATA_VIEW_WITHOUT_BUFFER, ()))?;
    let offset = to_size(vm, args.get(1), message::OFFSET_OUTSIDE_BUFFER)?;
    let room = room_after(vm, buffer, offset)?;
    let length =
        args.get(2).defined().map(|length| to_size(vm, length, message::INVALID_DATA_VIEW_LENGTH)).transpose()?;
    require_fit(vm, length, room)?;
    let prototype = instance_prototype(vm, args, Intrinsic::DataViewPrototype)?;
    let room_now = room_after(vm, buffer, offset)?;
    require_fit(vm, length, room_now)?;
    let fixed_length = length.or(buffer.max_length().is_none().then_some(room));
    Ok(View::new(vm, None, prototype, buffer, offset, fixed_length).into())
}

fn room_after(vm: &mut Vm, buffer: Gc<ArrayBuffer>, offset: usize) -> JsResult<usize> {
    if buffer.is_detached() {
        return Err(vm.raise(message::DETACHED, OWNER));
    }
    buffer.byte_length().checked_sub(offset).ok_or_else(|| vm.raise(message::OFFSET_OUTSIDE_BUFFER, offset))
}

fn require_fit(vm: &mut Vm, length: Option<usize>, room: usize) -> JsResult<()> {
    length
        .filter(|&length| length > room)
        .map_or(Ok(()), |length| Err(vm.raise(message::INVALID_DATA_VIEW_LENGTH, length)))
}

#[inline]
fn this_view(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<View>> {
    this.downcast::<View>()
        .filter(|view| view.kind() == Kind::DataView)
        .ok_or_else(|| incompatible_receiver(vm, this, args, OWNER))
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength>
fn byte_length(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    this_view(vm, this, args)?.length().map(Value::from).ok_or_else(|| detached(vm, args, OWNER))
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset>
fn byte_offset(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let view = this_view(vm, this, args)?;
    view.length().map(|_| view.byte_offset().into()).ok_or_else(|| detached(vm, args, OWNER))
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
#[inline(always)]
fn get(vm: &mut Vm, this: Value, args: Args, element_type: ElementType) -> JsResult<Value> {
    let view = this_view(vm, this, args)?;
    let (offset, size) = (to_size(vm, args.get(0), message::OFFSET_OUTSIDE_DATA_VIEW)?, element_type.size());
    let Some(source) = view.bytes(vm).get(offset..offset + size) else { return Err(out_of_bounds(vm, view, args)) };
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(source);
    let bits = reorder(u64::from_le_bytes(bytes), size, args.get(1));
    Ok(element_type.decode(vm, Element(bits)))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
#[inline(always)]
fn set(vm: &mut Vm, this: Value, args: Args, element_type: ElementType) -> JsResult<Value> {
    let view = this_view(vm, this, args)?;
    let (offset, size) = (to_size(vm, args.get(0), message::OFFSET_OUTSIDE_DATA_VIEW)?, element_type.size());
    let bits = reorder(element_type.encode(vm, args.get(1))?.0, size, args.get(2));
    let Some(target) = view.bytes_mut(vm).get_mut(offset..offset + size) else {
        return Err(out_of_bounds(vm, view, args));
    };
    target.copy_from_slice(&bits.to_le_bytes()[..size]);
    Ok(Value::UNDEFINED)
}

/// Reverses the low `size` bytes unless the script asked for little-endian order.
#[inline(always)]
fn reorder(bits: u64, size: usize, little_endian: Value) -> u64 {
    if little_endian.to_boolean() { bits } else { bits.swap_bytes() >> (64 - 8 * size) }
}

#[cold]
fn out_of_bounds(vm: &mut Vm, view: Gc<View>, args: Args) -> Throw {
    if view.length().is_some() { vm.raise(message::OFFSET_OUTSIDE_DATA_VIEW, ()) } else { detached(vm, args, OWNER) }
}
