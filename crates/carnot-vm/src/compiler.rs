//! What the machine needs from the compilers, and what it keeps for them.

use std::ops::ControlFlow;

use crate::cache::Feedback;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Tier {
    Interpreter,
    Baseline,
    Mid,
    Top,
}

pub trait Compiler: Sync {
    /// The entries for calling and for constructing anything that has no compiled code. `None` if this
    /// process cannot run compiled code.
    fn generic_entries(&self) -> Option<(usize, usize)>;

    /// Gives a warm function baseline code, if it can.
    fn compile(&self, vm: &mut Vm, record: Gc<Record>);

    /// Calls compiled code.
    ///
    /// # Safety
    /// The callee, `this` and `count` arguments must lie at the top of the stack, and `entry` must be the callee's.
    unsafe fn call(&self, vm: &mut Vm, entry: usize, count: usize) -> JsResult<Value>;

    /// Runs an interpreter frame to its end in compiled code.
    ///
    /// # Safety
    /// The frame must be the topmost, its function must have baseline code, and `offset` must be that of a
    /// loop header or follow a `Suspend`.
    unsafe fn resume(&self, vm: &mut Vm, frame: Frame, offset: u32) -> JsResult<Value>;

    /// Visits the compiled frames from `exit` outwards, as far as the call from Rust that started them.
    ///
    /// # Safety
    /// `exit` must have been recorded by compiled code that is still running.
    unsafe fn walk(&self, vm: &Vm, exit: Exit, visit: &mut dyn FnMut(StackFrame) -> ControlFlow<()>)
    -> ControlFlow<()>;

    /// Does what a test asks for a function that has baseline code.
    fn steer(&self, vm: &mut Vm, record: Gc<Record>, steering: Steering);

    /// Stops using code whose assumptions no longer hold, in running frames too. Allocates no cell.
    fn invalidate(&self, vm: &mut Vm, code: Gc<Code>);
}

/// What a test can ask of the compilers for one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Prepare,
    Optimize,
    NeverOptimize,
    Deoptimize,
}

/// Something that optimized code can assume will not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject(usize);

impl Subject {
    /// That holes in regular arrays read as `undefined`.
    pub const HOLES: Subject = Subject(1);
    /// That no array buffer is detached or resized.
    pub const BUFFERS: Subject = Subject(2);

    /// The state of a property cell, the `prototype` of a closure, or that a shape's property is never overwritten.
    pub fn of<T>(cell: Gc<T>) -> Self {
        Subject(cell.address())
    }

    /// That no object leaves this shape.
    pub fn departure(shape: Gc<Shape>) -> Self {
        Subject(shape.address() + 1)
    }

    /// That a slot of the scopes with this record is never overwritten.
    pub fn slot(record: Gc<ScopeRecord>, slot: usize) -> Self {
        Subject(record.address() + size_of::<ScopeRecord>() + slot)
    }
}

#[derive(Default)]
pub(crate) struct Tiering {
    /// Known once the first function is compiled, so that a short script never maps executable memory.
    pub generic_entries: Option<(usize, usize)>,
    /// The records that were made before then.
    pub records_without_entry: Option<Gc<List<Gc<Record>>>>,
    /// Holds the code weakly.
    watchers: foldhash::HashMap<Subject, Vec<Gc<Code>>>,
    buffers_have_changed: bool,
}

/// Compiled code is set up at the latest when this many records wait for their entries.
const MOST_WAITING_RECORDS: usize = 1000;

impl Vm {
    pub(crate) fn compiler(&self) -> Option<&'static dyn Compiler> {
        self.options.compiler.filter(|_| self.options.max_tier > Tier::Interpreter)
    }

    /// Gives a new record its entries, now or once they are known.
    pub(crate) fn provide_entries(&mut self, record: Gc<Record>) {
        if let Some((call, construct)) = self.tiering.generic_entries {
            record.entry.set(call);
            record.construct_entry.set(construct);
        } else if self.compiler().is_some() {
            let waiting = self.tiering.records_without_entry.unwrap_or_else(|| List::new(self));
            self.tiering.records_without_entry = Some(waiting);
            waiting.push(self, record);
            if waiting.len() >= MOST_WAITING_RECORDS {
                self.start_compiler();
            }
        }
    }

    fn start_compiler(&mut self) {
        self.tiering.generic_entries = self.compiler().and_then(Compiler::generic_entries);
        if self.tiering.generic_entries.is_none() {
            self.options.max_tier = Tier::Interpreter;
        }
        let waiting = self.tiering.records_without_entry.take();
        waiting.into_iter().flat_map(|records| records.iter()).for_each(|record| self.provide_entries(record));
    }

    /// Called when an interpreted function has used up its budget. Returns whether it has baseline code now.
    #[cold]
    pub(crate) fn leave_interpreter(&mut self, feedback: Gc<Feedback>) -> bool {
        let record = feedback.record.get();
        if record.tier() == Tier::Interpreter {
            if self.tiering.generic_entries.is_none() {
                self.start_compiler();
            }
            feedback.budget.set(i32::MAX);
            self.compiler().into_iter().for_each(|compiler| compiler.compile(self, record));
        }
        record.tier() > Tier::Interpreter
    }

    /// Does nothing for a tier that is turned off.
    pub fn steer(&mut self, record: Gc<Record>, steering: Steering) -> JsResult<()> {
        let feedback = record.prepare(self)?;
        if steering != Steering::Prepare && self.options.max_tier > Tier::Baseline && self.leave_interpreter(feedback) {
            self.compiler().into_iter().for_each(|compiler| compiler.steer(self, record, steering));
        }
        Ok(())
    }

    /// Invalidates `code` when the subject changes. The code must keep the subject's cell alive.
    pub fn watch(&mut self, subject: Subject, code: Gc<Code>) {
        self.tiering.watchers.entry(subject).or_default().push(code);
    }

    #[inline]
    pub(crate) fn notify(&mut self, subject: Subject) {
        if !self.tiering.watchers.is_empty()
            && let Some(watchers) = self.tiering.watchers.remove(&subject)
            && let Some(compiler) = self.options.compiler
        {
            watchers.into_iter().for_each(|code| compiler.invalidate(self, code));
        }
    }

    #[inline]
    pub(crate) fn notify_watchers<T>(&mut self, cell: Gc<T>) {
        self.notify(Subject::of(cell));
    }

    pub(crate) fn forget_dead_watchers(&mut self) {
        let Vm { tiering, heap, .. } = self;
        tiering.watchers.retain(|_, watchers| {
            watchers.retain(|code| heap.is_marked(code.header().into()));
            !watchers.is_empty()
        });
    }

    pub fn holes_are_undefined(&self) -> bool {
        self.holes_are_undefined
    }

    pub(crate) fn expose_holes(&mut self) {
        self.holes_are_undefined = false;
        self.notify(Subject::HOLES);
    }

    pub fn buffers_have_changed(&self) -> bool {
        self.tiering.buffers_have_changed
    }

    pub(crate) fn buffers_changed(&mut self) {
        self.tiering.buffers_have_changed = true;
        self.notify(Subject::BUFFERS);
    }
}
