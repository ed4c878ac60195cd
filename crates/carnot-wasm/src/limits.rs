//! The engine's limits on time, stack and memory, applied to Wasm.

use wasmtime::ResourceLimiter;

use crate::bridge::State;
use crate::prelude::*;

/// <https://webassembly.github.io/spec/js-api/#limits>
pub(crate) const LONGEST_TABLE: u64 = 10_000_000;
/// The addresses that a memory reserves. It cannot outgrow them, since buffers point into it.
pub(crate) const LARGEST_MEMORY: u64 = 4 << 30;

/// Half of what would use up the addresses or the mappings of a Linux process, after which it could not allocate.
const MOST_MEMORIES: usize = 16_000;

/// Roughly what the store keeps for good for one function, global, memory, table or tag that scripts use.
pub(crate) const BYTES_PER_OBJECT: usize = 512;

/// Fits a thread with Rust's default of 2 MB, to which the engine may move later.
const LARGEST_STACK: usize = 1536 << 10;
/// For Wasmtime's own functions, which do not check the stack.
const STACK_MARGIN: usize = 192 << 10;

pub(crate) struct Limits {
    /// Counted from the outermost entry into Wasm, with the frames of the scripts that it calls.
    pub stack_size: usize,
    is_running: bool,
    /// One that starts empty counts again when it first grows, since Wasmtime asks for both alike.
    memory_count: usize,
    /// Whether a memory has grown since buffers were last checked.
    pub has_grown: bool,
    /// Whether a memory or a table was asked for, which tells a failure to allocate from a failure to link.
    pub has_allocated: bool,
}

impl Limits {
    pub fn new(vm: &mut Vm) -> JsResult<Self> {
        vm.require_stack(STACK_MARGIN)?;
        let marker = 0u8;
        let left = (&raw const marker).addr().saturating_sub(vm.stack_limit());
        let stack_size = (left / 2).clamp(64 << 10, LARGEST_STACK);
        Ok(Limits { stack_size, is_running: false, memory_count: 0, has_grown: false, has_allocated: false })
    }
}

impl Bridge<'_> {
    /// Wraps whatever may run Wasm code.
    #[inline]
    pub fn run_wasm<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> JsResult<R> {
        let Limits { is_running, stack_size, .. } = self.state().limits;
        if !is_running {
            // Wasmtime takes its share of the stack for granted.
            self.vm().require_stack(stack_size + STACK_MARGIN)?;
            // Before the poll, so that one of the two sees every interrupt.
            self.store().set_epoch_deadline(1);
        }
        self.vm().poll_interrupt()?;
        self.state().limits.is_running = true;
        let result = action(self);
        self.state().limits.is_running = is_running;
        self.notice_growth();
        Ok(result)
    }

    /// Counts memory that the store will keep for good.
    pub fn charge(&mut self, bytes: usize) -> JsResult<()> {
        if self.state().try_charge(bytes) {
            Ok(())
        } else {
            Err(self.vm().terminate(carnot_vm::Termination::OutOfMemory))
        }
    }
}

/// Wasmtime also asks here before it grows the heap of structs, arrays and exceptions.
impl ResourceLimiter for State {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.limits.has_allocated = true;
        self.limits.has_grown = true;
        let count = self.limits.memory_count + usize::from(current == 0);
        let is_allowed = count <= MOST_MEMORIES
            && desired as u64 <= LARGEST_MEMORY
            && maximum.is_none_or(|maximum| desired <= maximum)
            && self.try_charge(desired - current);
        if is_allowed {
            self.limits.memory_count = count;
        }
        Ok(is_allowed)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.limits.has_allocated = true;
        let is_allowed = desired as u64 <= LONGEST_TABLE && maximum.is_none_or(|maximum| desired <= maximum);
        Ok(is_allowed && self.try_charge((desired - current) * size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        usize::MAX
    }

    fn tables(&self) -> usize {
        usize::MAX
    }

    fn memories(&self) -> usize {
        usize::MAX
    }
}
