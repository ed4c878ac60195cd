//! What the machine needs from the standard library.

use crate::*;

pub struct Library {
    pub blueprint: fn(Intrinsic) -> &'static Blueprint,
    pub proxy: &'static dyn Exotic,
    pub namespace: &'static dyn Exotic,
    /// [[Call]] of the proxy that is the callee, or [[Construct]] if there is a new target.
    pub call_proxy: NativeFn,
    /// A new error of the current realm, with its stack.
    pub create_error: fn(&mut Vm, ErrorKind, JsString) -> Object,
    /// From the error and the one that it suppresses.
    pub create_suppressed_error: fn(&mut Vm, Value, Value) -> Object,
    /// Checks a literal's pattern and flags, given as WTF-8.
    pub validate_regexp: fn(&[u8], &[u8]) -> Result<(), String>,
    /// From a literal's pattern and flags: whatever all objects of that literal can share.
    pub compile_regexp: fn(&mut Vm, JsString, JsString) -> JsResult<Value>,
    /// A new RegExp object from the result of `compile_regexp`.
    pub create_regexp: fn(&mut Vm, Value) -> Object,
    /// An iterator over the values of an array that has reached an index.
    pub create_array_iterator: fn(&mut Vm, Object, u32) -> Object,
    /// CreateAsyncFromSyncIterator, from the iterator and its `next`.
    pub create_async_from_sync_iterator: fn(&mut Vm, Object, Value) -> Object,
    /// The promise of an async function.
    pub create_promise: fn(&mut Vm) -> Object,
    /// Resolves that promise, or rejects it with the error.
    pub settle_promise: fn(&mut Vm, Object, Result<Value, Value>) -> JsResult<()>,
    /// Arranges for a coroutine, which is about to suspend, to be resumed when the value settles.
    pub await_value: fn(&mut Vm, Gc<Coroutine>, Value) -> JsResult<()>,
    /// `import(specifier, options)` in the given script or module.
    pub dynamic_import: fn(&mut Vm, Gc<CodeUnit>, Value, Value) -> JsResult<Value>,
    pub import_meta: fn(&mut Vm, Gc<CodeUnit>) -> JsResult<Value>,
    /// Gets a [`WeakCell`] with holdings whose target has died, as its first value.
    pub finalize: JobFn,
}

/// An optional part of the library, such as `Intl`: properties for standard intrinsics, the global object included.
/// A row takes the place of a standard one with the same key.
pub type Extension = &'static [(Intrinsic, &'static [Builtin])];
