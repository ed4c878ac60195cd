//! Recording what a program costs: samples of its stack, and the events that make code slow.
//!
//! While an engine records, its bytecode has a `Tick` after each statement. A timer raises a flag, and the next
//! `Tick` takes the sample, so a sample never meets a frame that is half built, in any tier.

mod events;
mod log;
mod shapes;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use log::*;

use crate::{Collection, Gc, Record, StackFrame, Tier, Vm};

const TIME_IS_DUE: u8 = 1;
const ALLOCATION_IS_DUE: u8 = 2;

/// One statement is blamed for this many bytes at a time.
const ALLOCATION_STEP: usize = 64 << 10;

/// The outer frames of a deeper stack are left out.
const DEEPEST_SAMPLE: usize = 200;

pub struct Recorder {
    due: AtomicU8,
    start: Instant,
    /// Whether to keep the graph and the machine code of each optimized function.
    pub keeps_listings: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    log: Log,
    /// When time was last accounted for, and the time before then that no sample has yet.
    accounted: Duration,
    carried: Duration,
    allocated: usize,
    shapes: shapes::Registry,
    /// By the address of an object: the event that made it slow. An address may have been used again since.
    culprits: foldhash::HashMap<usize, usize>,
}

impl Recorder {
    /// The timer's thread ends with the recorder.
    pub fn start(interval: Duration, keeps_listings: bool) -> std::io::Result<Arc<Recorder>> {
        let recorder = Arc::new(Recorder {
            due: AtomicU8::new(0),
            start: Instant::now(),
            keeps_listings,
            state: Mutex::default(),
        });
        let weak = Arc::downgrade(&recorder);
        std::thread::Builder::new().name("carnot-sampler".into()).spawn(move || {
            while weak.upgrade().map(|recorder| recorder.due.fetch_or(TIME_IS_DUE, Ordering::Relaxed)).is_some() {
                std::thread::sleep(interval);
            }
        })?;
        Ok(recorder)
    }

    /// A `Tick` calls [`Vm::sample`] unless this is zero.
    pub fn flag(&self) -> &AtomicU8 {
        &self.due
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives what has been recorded so far.
    pub fn log(&self) -> Log {
        self.state().log.clone()
    }

    pub fn keep_listing(&self, function: &Arc<carnot_bytecode::FunctionInfo>, listing: Listing) {
        let log = &mut self.state().log;
        let function = log.function_id(function, false);
        log.listings.insert(function, listing);
    }

    /// The time outside the engine is nobody's.
    pub(crate) fn resume(&self) {
        self.state().accounted = self.start.elapsed();
        self.due.fetch_and(!TIME_IS_DUE, Ordering::Relaxed);
    }

    pub(crate) fn pause(&self) {
        let mut state = self.state();
        state.carried = state.carried + self.start.elapsed().saturating_sub(state.accounted);
    }

    pub(crate) fn note_allocation(&self, bytes: usize) {
        let mut state = self.state();
        state.allocated += bytes;
        if state.allocated >= ALLOCATION_STEP {
            self.due.fetch_or(ALLOCATION_IS_DUE, Ordering::Relaxed);
        }
    }
}

impl Log {
    fn site(&mut self, record: Gc<Record>, offset: u32) -> Site {
        Site { function: self.function_id(record.info(), record.unit().is_builtin()), offset }
    }
}

fn is_hidden(frame: &StackFrame) -> bool {
    frame.record.unit().is_builtin() || frame.record.info().source.is_internal
}

impl Vm {
    pub fn recorder(&self) -> Option<&Arc<Recorder>> {
        self.options.diagnostics.recorder.as_ref()
    }

    /// The slow half of a `Tick`. One at the entry of a function ends time that its caller spent.
    pub fn sample(&mut self, tier: Tier, is_entry: bool) {
        let Some(recorder) = self.recorder().cloned() else { return };
        let (due, mut frames) = (recorder.due.swap(0, Ordering::Relaxed), Vec::new());
        self.walk_stack(|frame| {
            frames.push(frame);
            if frames.len() < DEEPEST_SAMPLE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let frames = &frames[usize::from(is_entry && frames.len() > 1)..];
        self.name_new_shapes(&recorder);
        let (state, now) = (&mut *recorder.state(), recorder.start.elapsed());
        if due & ALLOCATION_IS_DUE != 0
            && let Some(frame) = frames.iter().find(|frame| !is_hidden(frame))
        {
            let site = state.log.site(frame.record, frame.offset);
            *state.log.allocations.entry(site).or_default() += std::mem::take(&mut state.allocated) as u64;
        }
        if due & TIME_IS_DUE != 0 && !frames.is_empty() {
            let log = &mut state.log;
            let stack = frames.iter().rev().fold(None, |caller, frame| {
                let site = log.site(frame.record, frame.offset);
                Some(log.stack_id(Stack { caller, site }))
            });
            let length = std::mem::take(&mut state.carried) + now.saturating_sub(state.accounted);
            log.samples.extend(stack.map(|stack| Sample { stack, tier, end: now, length }));
            state.accounted = now;
            events::note_mixed_operands(log, frames[0], now);
        }
    }

    /// Runs a collection, and reports it.
    pub(crate) fn observe_collection(&mut self, collection: Collection, collect: impl FnOnce(&mut Vm)) {
        let diagnostics = &self.options.diagnostics;
        if !diagnostics.trace_gc && diagnostics.recorder.is_none() {
            return collect(self);
        }
        let (start, before) = (Instant::now(), self.heap.retained() + self.heap.young_bytes());
        collect(self);
        let (length, after, is_full) = (start.elapsed(), self.heap.retained(), collection == Collection::Full);
        if self.options.diagnostics.trace_gc {
            let [before, after] = [before, after].map(|bytes| bytes as f64 / f64::from(1 << 20));
            let kind = if is_full { "full" } else { "minor" };
            self.options
                .diagnostics
                .write(format_args!("[{kind} collection: {before:.1} MB -> {after:.1} MB in {length:.2?}]\n"));
        }
        if let Some(recorder) = self.recorder() {
            let mut state = recorder.state();
            state.accounted += length;
            state.log.collections.push(Pause { end: recorder.start.elapsed(), length, is_full, before, after });
        }
    }
}
