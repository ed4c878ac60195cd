//! The graph builder: from bytecode and feedback to SSA form, specializing and inlining as it goes.
//!
//! It runs on the engine's thread, because folding constants and choosing what to inline follow pointers
//! through the heap. Whatever it assumes of the heap is watched from the moment it is read.
//!
//! Every bytecode register holds a tagged node. A box lies in no block, so boxing costs nothing unless some
//! node needs the tagged value. Within one instruction, all guards come before any effect.

mod arguments;
mod arithmetic;
mod calls;
mod control;
mod dispatch;
mod elements;
mod entry;
mod exits;
mod inlining;
mod iteration;
mod leaves;
mod literals;
mod math;
mod methods;
mod named;
mod spread;
mod truncation;
mod values;
mod variables;

use std::sync::Arc;

use carnot_bytecode::{FlagSite, FunctionCode, Instruction, Read, Write};
use carnot_ir::{BlockId, Graph, NodeId};
use carnot_vm::cache::Feedback;
use carnot_vm::{Code, Gc, List, Shape, Subject, Tier, Vm};
use control::{BackEdge, Edge, Join};
pub use dispatch::test_for;
pub use exits::{FrameState, Kept, Resume};

use super::analysis::Analysis;
use crate::stubs::Targets;
use crate::tiering;

/// The code that follows cannot be reached.
pub struct Unreachable;

type Build<T = NodeId> = Result<T, Unreachable>;

/// The actual arguments of a function that keeps them.
#[derive(Clone)]
enum Actual {
    Dropped,
    Nodes(Vec<NodeId>),
    OnStack { first: NodeId, count: NodeId },
}

/// One function that is being built: the outermost, or an inlined one.
struct Activation {
    feedback: Gc<Feedback>,
    code: &'static FunctionCode,
    analysis: Arc<Analysis>,
    callee: NodeId,
    /// `None` if it is in the engine.
    new_target: Option<NodeId>,
    actual: Actual,
    registers: Vec<NodeId>,
    offset: u32,
    /// The jumps to each offset that has not been reached yet.
    pending: foldhash::HashMap<u32, Vec<Edge>>,
    back_edges: Vec<BackEdge>,
    returns: Join,
    /// The state of the calling frames, with their values.
    callers: Option<(carnot_ir::ExitId, Vec<NodeId>)>,
}

pub struct Builder<'a> {
    vm: &'a mut Vm,
    targets: &'static Targets,
    /// Keeps the constants alive, and is what gets invalidated.
    code: Gc<Code>,
    constants: Gc<List>,
    graph: Graph,
    states: Vec<FrameState>,
    /// `None` where the code cannot be reached.
    block: Option<BlockId>,
    frames: Vec<Activation>,
    /// The exit for the guards of the current instruction.
    eager_exit: Option<(carnot_ir::ExitId, Vec<NodeId>)>,
    watched: foldhash::HashSet<Subject>,
    /// The latest `this` that was allocated for an inlined constructor.
    last_this: Option<(NodeId, Gc<Shape>)>,
    /// Bytes of bytecode.
    inlined: u32,
    /// Whether paths that never ran are compiled too, because leaving at them has cost several compilations.
    is_thorough: bool,
    tier: Tier,
    /// Whether the code counts towards the top tier.
    may_rise: bool,
    /// Whether the top tier would have built something differently.
    has_held_back: bool,
}

pub struct Built {
    pub graph: Graph,
    pub states: Vec<FrameState>,
    /// Whether the code should be compiled again by the top tier, once it is hot.
    pub rises: bool,
}

impl Builder<'_> {
    fn frame(&self) -> &Activation {
        self.frames.last().expect("a function is being built")
    }

    fn frame_mut(&mut self) -> &mut Activation {
        self.frames.last_mut().expect("a function is being built")
    }

    fn feedback(&self) -> Gc<Feedback> {
        self.frame().feedback
    }

    fn instruction_at(&self, offset: u32) -> &'static Instruction {
        // SAFETY: the builder visits only offsets that follow an instruction or that a jump names.
        unsafe { self.frame().code.instructions.at(offset) }
    }

    fn current_instruction(&self) -> &'static Instruction {
        self.instruction_at(self.frame().offset)
    }

    fn next_offset(&self) -> u32 {
        self.frame().offset + self.current_instruction().size() as u32
    }

    fn get(&self, Read(register): Read) -> NodeId {
        self.frame().registers[register.index()]
    }

    fn set(&mut self, Write(register): Write, value: NodeId) {
        self.frame_mut().registers[register.index()] = value;
    }

    fn flags(&self, site: FlagSite) -> u8 {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback().flags(site) }.get()
    }

    fn site_address(&mut self, site: u32) -> NodeId {
        self.word(self.feedback().address() + Feedback::offset_of_site(site))
    }

    /// How often optimized code has been left at this instruction.
    fn failures(&self) -> u8 {
        tiering::baseline_of(self.feedback()).history.borrow().exits_at(self.frame().offset)
    }

    /// Whether to speculate on feedback. An exit usually corrects the feedback, so the first ones are forgiven.
    fn trusts_feedback(&self) -> bool {
        self.failures() < 3
    }

    /// Whether to make a guess that no feedback would correct.
    fn may_guess(&self) -> bool {
        self.failures() == 0
    }

    /// For a site that never ran: leaves the code here, or returns to have it compiled generically.
    fn skip_unused(&mut self) -> Build<()> {
        if self.is_thorough || !self.may_guess() { Ok(()) } else { Err(self.deoptimize()) }
    }

    fn allows(&self, step: &str) -> bool {
        self.vm.options.diagnostics.allows(step)
    }

    fn watch(&mut self, subject: Subject) {
        if self.watched.insert(subject) {
            self.vm.watch(subject, self.code);
        }
    }

    fn watch_cell<T>(&mut self, cell: Gc<T>) {
        self.keep_alive(cell.into());
        self.watch(Subject::of(cell));
    }

    fn keep_alive(&mut self, value: carnot_vm::Value) {
        self.constants.push(self.vm, value);
    }

    /// Whether a watchpoint holds. If so, the code relies on it.
    fn relies_on(&mut self, watchpoint: carnot_vm::Watchpoint) -> bool {
        let cell = self.vm.watchpoint_cell(watchpoint);
        (!cell.is_dead()).then(|| self.watch_cell(cell)).is_some()
    }

    fn relies_on_holes(&mut self) -> bool {
        self.vm.holes_are_undefined().then(|| self.watch(Subject::HOLES)).is_some()
    }
}
