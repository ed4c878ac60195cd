//! The bytes of buffers and views.

use carnot_vm::{ArrayBuffer, View, Vm};

use super::object_type;
use crate::entry::Raw;
use crate::{Object, Result};

/// An `ArrayBuffer`, a typed array or a `DataView`, whose bytes Rust can use in place. One that is detached or
/// out of bounds has none.
///
/// ```
/// let engine = carnot::Engine::new();
/// engine.set_global("pixels", carnot::Bytes(vec![1, 2, 3, 4]))?;
/// let tail: carnot::Buffer = engine.eval("pixels.subarray(2)")?;
/// tail.with_bytes(|bytes| bytes.reverse())?;
/// assert_eq!(engine.eval::<String>("pixels.join()")?, "1,2,4,3");
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Buffer(Object);

object_type!(Buffer, Buffer::EXPECTED, |value| (value.downcast::<View>().is_some()
    || value.downcast::<ArrayBuffer>().is_some()));

impl Buffer {
    pub(crate) const EXPECTED: &str = "an ArrayBuffer, a typed array or a DataView";

    /// Meanwhile any use of the engine fails with [`Error::Busy`](crate::Error::Busy), since it could free the bytes.
    pub fn with_bytes<T>(&self, action: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        self.0.0.enter(|context, value| {
            let shared = context.shared;
            Ok(shared.lend(|| action(bytes_of(context.vm(), value).unwrap_or_default())))
        })
    }
}

pub(crate) fn bytes_of(vm: &mut Vm, value: Raw) -> Option<&mut [u8]> {
    match value.downcast::<View>() {
        Some(view) => Some(view.bytes_mut(vm)),
        None => Some(value.downcast::<ArrayBuffer>()?.bytes_mut(vm)),
    }
}
