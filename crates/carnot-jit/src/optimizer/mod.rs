//! The optimizing compiler.
//!
//! The engine's thread builds a graph. All that follows, the passes, register allocation and code
//! generation, is a [`Job`] that cannot see the heap and so runs on another core.

pub mod analysis;
mod builder;
mod codegen;
mod deoptimize;
mod exits;
pub mod listing;

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use builder::{Builder, Built};
pub use builder::{FrameState, Resume};
use carnot_asm::Assembler;
use carnot_ir::{Graph, NodeId, Op, Repr, passes};
use carnot_vm::cache::Feedback;
use carnot_vm::{Code, Diagnostics, Frame, Gc, Tier, Value, Vm};
use codegen::{Entry, Rise};
pub use deoptimize::{ORIGINAL_RETURN, SavedRegisters, deoptimize, describe_frames};
use exits::Exits;

use crate::stubs::Targets;

/// The payload of an optimized [`Code`].
pub struct OptimizedCode {
    /// Where a running frame can enter; `None` if calls enter.
    pub resumes_at: Option<u32>,
    pub is_invalidated: Cell<bool>,
    /// Whether the top tier is to replace it once it is hot.
    pub rises: Cell<bool>,
    /// Set by the job: `None` if it gave up.
    pub output: Arc<OnceLock<Option<Output>>>,
}

pub struct Output {
    pub machine_code: carnot_asm::Code,
    /// From the frame pointer down to the stack pointer.
    pub frame_size: u32,
    /// Whether the frame has saved a top of the JavaScript stack to restore.
    restores_top: bool,
    pub exits: Exits,
}

impl OptimizedCode {
    pub fn of<'a>(code: Gc<Code>) -> &'a OptimizedCode {
        // SAFETY: callers use the payload only while they hold its code, or one of its frames runs.
        unsafe { &*std::ptr::from_ref(code.payload().expect("the code is optimized")) }
    }

    /// # Panics
    /// If the code has never been installed.
    pub fn output(&self) -> &Output {
        self.output.get().and_then(Option::as_ref).expect("the code was installed")
    }
}

pub struct Job {
    built: Built,
    entry: Entry,
    function: Arc<carnot_bytecode::FunctionInfo>,
    diagnostics: Diagnostics,
    targets: &'static Targets,
    output: Arc<OnceLock<Option<Output>>>,
}

/// Builds the graph of a function, from its start or from where a frame waits.
pub fn prepare(
    vm: &mut Vm,
    targets: &'static Targets,
    feedback: Gc<Feedback>,
    resumed: Option<(Frame, u32)>,
    tier: Tier,
) -> (Gc<Code>, Job) {
    let (record, output) = (feedback.record.get(), Arc::new(OnceLock::new()));
    let payload = OptimizedCode {
        resumes_at: resumed.map(|(_, offset)| offset),
        is_invalidated: Cell::new(false),
        rises: Cell::new(false),
        output: output.clone(),
    };
    let code = Code::new(vm, record, None, Box::new(payload), feedback.code().instructions.size() as usize * 16);
    let built = vm.in_realm(feedback.realm.get(), |vm| Builder::build(vm, targets, code, feedback, resumed, tier));
    OptimizedCode::of(code).rises.set(built.rises);
    let budget = feedback.budget.as_ptr().expose_provenance();
    let entry = Entry {
        code: code.address(),
        parameters: feedback.parameter_count.into(),
        keeps_arguments: feedback.code().keeps_arguments,
        is_resumption: resumed.is_some(),
        rise: built.rises.then(|| Rise { budget, baseline: crate::tiering::baseline_of(feedback).entry() }),
    };
    (
        code,
        Job {
            built,
            entry,
            function: record.info().clone(),
            diagnostics: vm.options.diagnostics.clone(),
            targets,
            output,
        },
    )
}

impl Job {
    pub fn run(self, assembler: &mut Assembler) {
        let Job { built: Built { mut graph, states, .. }, entry, function, diagnostics, targets, output } = self;
        let name = function.name.to_string();
        let show = |stage: &str, graph: &Graph| {
            if cfg!(debug_assertions) || diagnostics.verify_ir {
                carnot_ir::verify(graph)
                    .unwrap_or_else(|problem| panic!("the graph of {name} is broken after \"{stage}\": {problem}"));
            }
            if diagnostics.print_ir && diagnostics.shows(&name) {
                diagnostics.write(format_args!("--- {name}: {stage} ---\n{graph}"));
            }
        };
        show("build", &graph);
        let improvements = passes::PIPELINE.iter().copied().filter(|(stage, _)| diagnostics.allows(stage));
        for (stage, pass) in improvements.chain([("schedule", passes::schedule as _)]) {
            pass(&mut graph);
            show(stage, &graph);
        }
        let generated = codegen::generate(assembler, targets, &graph, states, entry);
        let report = |(generated, notes): (Output, _)| {
            listing::report(&diagnostics, &function, &graph, &generated.machine_code, notes);
            generated
        };
        let _ = output.set(generated.map(report));
    }
}

/// The value of a node that is a tagged constant.
fn constant_value(graph: &Graph, node: NodeId) -> Option<Value> {
    let inner = graph.unboxed(node).unwrap_or(node);
    let (Op::Constant(bits), Repr::Tagged) = (graph[inner].op, graph[node].repr) else { return None };
    if inner != node {
        return Some(box_bits(bits, graph[inner].repr, graph[node].op == Op::Box(true)));
    }
    // SAFETY: the builder makes tagged constants from values, and has the code keep them alive.
    Some(unsafe { Value::from_bits(bits) })
}

/// The value for the contents of a register that holds a number or a boolean.
fn box_bits(bits: u64, repr: Repr, canonical: bool) -> Value {
    match repr {
        Repr::Bool => Value::boolean(bits as u32 != 0),
        Repr::Int32 => Value::int(bits as i32),
        Repr::Float64 if canonical => Value::number(f64::from_bits(bits)),
        Repr::Float64 => Value::double(f64::from_bits(bits)),
        _ => Value::from(bits as i64),
    }
}
