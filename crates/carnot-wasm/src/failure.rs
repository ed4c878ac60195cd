//! Exceptions and traps on their way between JavaScript and Wasm.

use std::fmt::{self, Write};

use wasmtime::{Error, ThrownException, Trap, WasmBacktrace};

use crate::classes::exception;
use crate::prelude::*;

/// Unwinds Wasm past all its handlers, while the engine keeps what was thrown.
#[derive(Debug)]
struct Pending;

impl fmt::Display for Pending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the script was stopped")
    }
}

impl std::error::Error for Pending {}

pub(crate) trait OrThrow<T> {
    /// For the result of anything but running Wasm, which can fail only for want of memory.
    fn or_throw(self, bridge: &mut Bridge) -> JsResult<T>;
}

impl<T> OrThrow<T> for wasmtime::Result<T> {
    fn or_throw(self, bridge: &mut Bridge) -> JsResult<T> {
        self.map_err(|error| exhausted(bridge.vm(), &error))
    }
}

#[cold]
pub(crate) fn exhausted(vm: &mut Vm, error: &Error) -> Throw {
    vm.raise(message::NO_RESOURCES, error.root_cause().to_string())
}

/// Passes what an import threw on to the Wasm that called it.
#[cold]
pub(crate) fn to_wasm(bridge: &mut Bridge, throw: Throw) -> Error {
    match bridge.vm().catch(throw).and_then(|thrown| exception::to_wasm(bridge, thrown)) {
        Ok(exception) => bridge.store().throw::<()>(exception).expect_err("throwing always fails"),
        Err(_) => Error::new(Pending),
    }
}

/// Whether running code failed, and not the linking or the allocation before it.
pub(crate) fn is_from_code(error: &Error) -> bool {
    error.is::<Trap>() || error.is::<ThrownException>() || error.is::<Pending>()
}

/// Throws what ended a call of Wasm.
#[cold]
pub(crate) fn to_script(bridge: &mut Bridge, error: &Error) -> Throw {
    if let Some(exception) = bridge.store().take_pending_exception() {
        return exception::to_script(bridge, exception).map_or_else(|throw| throw, |value| bridge.vm().throw(value));
    }
    let vm = bridge.vm();
    match error.downcast_ref::<Trap>() {
        Some(Trap::Interrupt | Trap::StackOverflow) => vm.interrupted(),
        Some(&trap) => raise_trap(vm, trap, error.downcast_ref()),
        None if error.is::<Pending>() => Throw::pending(),
        None => exhausted(vm, error),
    }
}

fn raise_trap(vm: &mut Vm, trap: Trap, backtrace: Option<&WasmBacktrace>) -> Throw {
    let message = describe(trap);
    let error = ErrorClass::Runtime.create(vm, &message);
    let traced = backtrace.map_or(Ok(()), |backtrace| add_frames(vm, error, &message, backtrace));
    traced.map_or_else(|throw| throw, |()| vm.throw(error))
}

/// In V8's words where it has the same trap, since programs match on them.
fn describe(trap: Trap) -> String {
    let text = match trap {
        Trap::ArrayOutOfBounds => "array element access out of bounds",
        Trap::BadConversionToInteger => "float unrepresentable in integer range",
        Trap::BadSignature | Trap::IndirectCallToNull => "null function or function signature mismatch",
        Trap::CastFailure => "illegal cast",
        Trap::IntegerDivisionByZero => "divide by zero",
        Trap::MemoryOutOfBounds => "memory access out of bounds",
        Trap::NullReference => "dereferencing a null pointer",
        Trap::TableOutOfBounds => "table index is out of bounds",
        Trap::UnreachableCodeReached => "unreachable",
        _ => return trap.to_string().replace("wasm trap: ", ""),
    };
    text.to_owned()
}

/// Puts Wasm's frames above JavaScript's, unless the script has given the stack a form of its own.
fn add_frames(vm: &mut Vm, error: Object, message: &str, backtrace: &WasmBacktrace) -> JsResult<()> {
    let stack = error.get(vm, "stack")?.as_string().map(|stack| stack.to_rust_string(vm)).unwrap_or_default();
    let mut text = format!("RuntimeError: {message}");
    let Some(script_frames) = stack.strip_prefix(&text) else { return Ok(()) };
    for frame in backtrace.frames() {
        let place =
            format!("wasm://wasm/{}:wasm-function[{}]", frame.module().name().unwrap_or(""), frame.func_index());
        let _ = match frame.func_name() {
            Some(name) => write!(text, "\n    at {name} ({place})"),
            None => write!(text, "\n    at {place}"),
        };
    }
    let stack = vm.string(&(text + script_frames));
    error.set(vm, "stack", stack)
}
