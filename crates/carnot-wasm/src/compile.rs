//! From bytes to machine code, through the cache on disk.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use carnot_cache::Cache;
use wasmtime::{Config, Engine, Module, WasmBacktraceDetails};

use crate::limits::LARGEST_MEMORY;
use crate::prelude::*;
use crate::sections::Sections;
use crate::segments;

/// <https://webassembly.github.io/spec/js-api/#limits>
const LARGEST_MODULE: usize = 1 << 30;
/// Smaller modules compile at once, and some programs generate them by the thousand.
const SMALLEST_CACHED: usize = 2 << 10;
/// Roughly the memory that Wasmtime holds until a whole module is compiled.
const BYTES_PER_FUNCTION: usize = 6 << 10;
const BYTES_PER_CODE_BYTE: usize = 32;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) fn new_engine(stack_size: usize) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(stack_size);
    config.memory_reservation(LARGEST_MEMORY).memory_may_move(false);
    config.wasm_backtrace_max_frames(NonZeroUsize::new(10)).wasm_backtrace_details(WasmBacktraceDetails::Disable);
    // Each of these slows the loading of a module, for the sake of debuggers or of many short-lived instances.
    config.native_unwind_info(false).generate_address_map(false).debug_symbols(false).memory_init_cow(false);
    Engine::new(&config)
}

pub(crate) fn validate(bridge: &mut Bridge, bytes: Arc<[u8]>) -> JsResult<bool> {
    let engine = bridge.engine();
    interruptibly(bridge.vm(), move || bytes.len() <= LARGEST_MODULE && Module::validate(&engine, &bytes).is_ok())
}

pub(crate) fn compile(bridge: &mut Bridge, bytes: Arc<[u8]>, sections: &Sections) -> JsResult<Module> {
    let (engine, vm) = (bridge.engine(), bridge.vm());
    if bytes.len() > LARGEST_MODULE {
        return Err(ErrorClass::Compile.raise(vm, "the module is larger than 1 GB"));
    }
    let cost = sections.function_count * BYTES_PER_FUNCTION + sections.code_length * BYTES_PER_CODE_BYTE;
    let is_affordable = vm.find_room(cost);
    let folder = vm.options.environment.cache_folder.as_deref().filter(|_| bytes.len() >= SMALLEST_CACHED);
    let cache = folder.and_then(|folder| Cache::new(folder).ok());
    let module = interruptibly(vm, move || match cache {
        _ if !is_affordable => Module::validate(&engine, &bytes).map(|()| None),
        Some(cache) => compile_through(&cache, &engine, &bytes).map(Some),
        None => translate(&engine, &bytes).map(Some),
    })?;
    let module = module.map_err(|error| ErrorClass::Compile.raise(vm, &one_line(error.root_cause())))?;
    module.ok_or_else(|| vm.raise(message::TOO_COSTLY, cost >> 20))
}

/// Wasmtime prints the bytes of a wrong header one to a line.
fn one_line(message: impl ToString) -> String {
    message.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn compile_through(cache: &Cache, engine: &Engine, bytes: &[u8]) -> wasmtime::Result<Module> {
    let key = cache.key(("wasm", engine.precompile_compatibility_hash()), bytes);
    // SAFETY: the cache returns only what this user stored under the key with this executable, which is the
    // output of `serialize` below.
    if let Some(module) = cache.read(key).and_then(|code| unsafe { Module::deserialize(engine, code) }.ok()) {
        return Ok(module);
    }
    let module = translate(engine, bytes)?;
    // A cache that cannot be written costs only time.
    let _ = cache.write(key, &module.serialize()?);
    Ok(module)
}

fn translate(engine: &Engine, bytes: &[u8]) -> wasmtime::Result<Module> {
    match segments::merge(bytes) {
        // The verdict and the offsets in its message must be those of the original.
        Some(merged) => Module::validate(engine, bytes).and_then(|()| Module::from_binary(engine, &merged)),
        None => Module::from_binary(engine, bytes),
    }
}

/// Wasmtime cannot be stopped while it compiles, so it gets a thread that a stopped script leaves behind.
fn interruptibly<R: Send + 'static>(vm: &mut Vm, work: impl FnOnce() -> R + Send + 'static) -> JsResult<R> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().name("carnot-wasm".into()).spawn(move || drop(sender.send(work())));
    let thread = thread.map_err(|error| vm.raise(message::NO_RESOURCES, error.to_string()))?;
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => vm.poll_interrupt()?,
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}
