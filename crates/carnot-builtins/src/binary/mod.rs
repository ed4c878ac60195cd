//! Binary data: buffers, the views on them, and `Atomics`.
//!
//! Converting an argument can run a script that resizes or detaches a buffer, so each method asks for
//! the length again after its last conversion, and only then touches the bytes.

pub(crate) mod array_buffer;
pub(crate) mod atomics;
pub(crate) mod data_view;
pub(crate) mod shared_array_buffer;
pub(crate) mod typed_array;

use crate::prelude::*;

/// The error for a method of `owner` whose buffer is detached, or too short for its view.
#[cold]
fn detached(vm: &mut Vm, args: Args, owner: &str) -> Throw {
    let name = callee_name(args);
    vm.raise(message::DETACHED, format!("{owner}.prototype.{}", name.trim_start_matches("get ")))
}

fn to_size(vm: &mut Vm, value: Value, error: Message) -> JsResult<usize> {
    value.to_index(vm, error).map(narrow)
}

/// What a relative start and end select of `len` items.
#[inline]
fn relative_range(vm: &mut Vm, start: Value, end: Value, len: usize) -> JsResult<std::ops::Range<usize>> {
    let start = start.to_relative_index(vm, len as u64)? as usize;
    Ok(start..start.max(end.to_relative_end(vm, len as u64)? as usize))
}
