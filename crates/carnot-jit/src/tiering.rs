//! Moving functions between tiers: when to compile, installing code, and taking it back.

use std::sync::Arc;

use carnot_asm::Assembler;
use carnot_bytecode::FunctionKind;
use carnot_vm::cache::Feedback;
use carnot_vm::recorder::Incident;
use carnot_vm::*;

use crate::baseline::{self, BaselineCode};
use crate::optimizer::analysis::Analysis;
use crate::optimizer::{self, FrameState, OptimizedCode, Resume};
use crate::stubs::{Stub, Targets};
use crate::{native_frames, queue};

/// Stands for the start of a call, where an offset would name a loop.
pub const AT_ENTRY: u32 = u32::MAX;

/// What baseline code spends before it is optimized, and between looks at a job that is running.
const WARM_UP: i32 = 24_000;
const PATIENCE: i32 = 400;
/// The code of the middle tier spends this many times as much.
const HOT_FACTOR: i32 = 10;
const STRESS_WARM_UP: i32 = 25;
/// How many back edges may look for the loop that has just got code.
const SEARCHES: u8 = 60;
const MOST_INVALIDATIONS: u8 = 16;
const MOST_WAITING: usize = 12;
const LARGEST_FUNCTION: u32 = 300_000;
const MOST_REGISTERS: u16 = 3000;

/// What optimizing a function has shown.
#[derive(Default)]
pub struct History {
    /// By the offset of the instruction.
    exits: foldhash::HashMap<u32, u8>,
    pub invalidations: u8,
    analysis: Option<Arc<Analysis>>,
    is_waiting: bool,
    searches: u8,
    /// Whether the function has reached the top tier once, and so skips the middle one.
    was_hot: bool,
}

impl History {
    pub fn exits_at(&self, offset: u32) -> u8 {
        self.exits.get(&offset).copied().unwrap_or(0)
    }

    pub fn has_given_up(&self) -> bool {
        self.invalidations >= MOST_INVALIDATIONS
    }
}

#[derive(Default)]
struct State {
    assembler: Option<Box<Assembler>>,
    /// The code whose jobs have been submitted, oldest first.
    waiting: std::collections::VecDeque<RootId>,
}

fn with_assembler<R>(vm: &mut Vm, action: impl FnOnce(&mut Vm, &mut Assembler) -> R) -> R {
    let mut assembler = vm.extension::<State>().assembler.take().unwrap_or_default();
    let result = action(vm, &mut assembler);
    vm.extension::<State>().assembler = Some(assembler);
    result
}

pub fn baseline_of<'a>(feedback: Gc<Feedback>) -> &'a BaselineCode {
    let code = feedback.record.get().baseline.get().expect("the function has baseline code");
    // SAFETY: baseline code lives as long as its feedback, which callers hold.
    unsafe { &*std::ptr::from_ref(code.payload().expect("baseline code has this payload")) }
}

pub fn analysis_of(feedback: Gc<Feedback>) -> Arc<Analysis> {
    baseline_of(feedback)
        .history
        .borrow_mut()
        .analysis
        .get_or_insert_with(|| Arc::new(Analysis::new(feedback.code())))
        .clone()
}

fn feedback_of(record: Gc<Record>) -> Gc<Feedback> {
    record.feedback.get().expect("the function has run")
}

/// Larger functions cost more to compile, and those that were wrong need to see more first.
fn warm_up(vm: &Vm, feedback: Gc<Feedback>) {
    let size = feedback.code().instructions.size().min(LARGEST_FUNCTION) as i32;
    let budget = if vm.options.stress_jit { STRESS_WARM_UP } else { WARM_UP + size * 4 };
    feedback.budget.set(if feedback.record.get().tier() == Tier::Mid && vm.options.max_tier == Tier::Top {
        budget * HOT_FACTOR
    } else {
        budget
    });
}

fn set_entry(record: Gc<Record>, tier: Tier, entry: usize) {
    let construct = match (feedback_of(record).kind, feedback_of(record).takes_new_target) {
        (FunctionKind::DerivedConstructor, _) => Stub::ConstructDerived,
        (_, true) => Stub::ConstructWithNewTarget,
        (_, false) => Stub::Construct,
    };
    let targets = Targets::get().expect("there is compiled code");
    // SAFETY: callers pass the entry of code that the record keeps alive.
    unsafe { record.install(tier, entry, targets.stub(construct)) };
}

pub fn compile_baseline(vm: &mut Vm, record: Gc<Record>) {
    let (Some(targets), feedback) = (Targets::get(), feedback_of(record)) else { return };
    let Some(code) = with_assembler(vm, |vm, assembler| baseline::compile(vm, assembler, targets, feedback)) else {
        return;
    };
    record.baseline.set(vm, Some(code));
    set_entry(record, Tier::Baseline, baseline_of(feedback).entry());
    warm_up(vm, feedback);
    vm.record_at(record, 0, Incident::Compiled(Tier::Baseline));
    if vm.options.diagnostics.perf_map {
        optimizer::listing::name_for_perf(&format!("JS:^{}", record.info().name), &baseline_of(feedback).machine_code);
    }
}

/// The code that frames of a function can enter in its middle hangs from its baseline code.
fn resumable(record: Gc<Record>) -> impl Iterator<Item = Gc<Code>> {
    std::iter::successors(record.baseline.get(), |code| code.next.get()).skip(1)
}

fn optimized_resumption(feedback: Gc<Feedback>, offset: u32) -> Option<usize> {
    let code = resumable(feedback.record.get()).map(OptimizedCode::of).find(|code| code.resumes_at == Some(offset));
    code.map(|code| code.output().machine_code.address())
}

/// The best code for a frame that waits at a loop's header or after a suspension.
pub fn resumption(vm: &mut Vm, feedback: Gc<Feedback>, frame: Frame, offset: u32) -> usize {
    let is_due = feedback.budget.get() < 0 && vm.options.max_tier > Tier::Baseline;
    let optimized = optimized_resumption(feedback, offset)
        .or_else(|| is_due.then(|| tier_up(vm, feedback, frame, offset, false))?);
    optimized.unwrap_or_else(|| baseline_of(feedback).resumption(offset))
}

/// Called when a function has spent its budget. Gives optimized code that the frame can go on in, if any.
pub fn tier_up(vm: &mut Vm, feedback: Gc<Feedback>, frame: Frame, offset: u32, is_loop: bool) -> Option<usize> {
    install_finished(vm);
    if let Some(entry) = optimized_resumption(feedback, offset) {
        warm_up(vm, feedback);
        return Some(entry);
    }
    let (code, mut history) = (feedback.code(), baseline_of(feedback).history.borrow_mut());
    if history.has_given_up() || code.instructions.size() > LARGEST_FUNCTION || code.register_count > MOST_REGISTERS {
        feedback.budget.set(i32::MAX);
        return None;
    }
    let is_searching = is_loop && history.searches > 0;
    history.searches -= u8::from(is_searching);
    feedback.budget.set(if is_searching { 0 } else { PATIENCE });
    if is_searching || history.is_waiting || vm.extension::<State>().waiting.len() >= MOST_WAITING {
        return None;
    }
    let is_called = offset == AT_ENTRY || (feedback.was_entered.replace(false) && is_loop);
    let current = feedback.record.get().optimized.get().map(OptimizedCode::of);
    if is_called && current.is_some_and(|code| !code.rises.get()) {
        warm_up(vm, feedback);
        return None;
    }
    history.was_hot |= is_called && current.is_some();
    // A loop that is entered in its middle gets no second chance.
    let tier = if history.was_hot || (is_loop && !is_called) { vm.options.max_tier } else { Tier::Mid };
    history.is_waiting = true;
    drop(history);
    optimize(vm, feedback, (!is_called).then_some((frame, offset)), tier);
    optimized_resumption(feedback, offset)
}

fn optimize(vm: &mut Vm, feedback: Gc<Feedback>, resumed: Option<(Frame, u32)>, tier: Tier) {
    let (code, job) = optimizer::prepare(vm, Targets::get().expect("there is compiled code"), feedback, resumed, tier);
    let unsent = if vm.options.stress_jit || vm.options.diagnostics.is_synchronous() {
        Err(Box::new(job))
    } else {
        queue::submit(Box::new(job))
    };
    match unsent {
        Ok(()) => {
            let root = vm.add_root(code.into());
            vm.extension::<State>().waiting.push_back(root);
        }
        Err(job) => {
            with_assembler(vm, |_, assembler| job.run(assembler));
            install(vm, code);
        }
    }
}

fn install_finished(vm: &mut Vm) {
    while let Some(&root) = vm.extension::<State>().waiting.front() {
        let Some(code) =
            vm.root(root).downcast::<Code>().filter(|&code| OptimizedCode::of(code).output.get().is_some())
        else {
            return;
        };
        vm.extension::<State>().waiting.pop_front();
        vm.remove_root(root);
        install(vm, code);
    }
}

fn install(vm: &mut Vm, code: Gc<Code>) {
    let (record, optimized) = (code.record.get(), OptimizedCode::of(code));
    let mut history = baseline_of(feedback_of(record)).history.borrow_mut();
    history.is_waiting = false;
    warm_up(vm, feedback_of(record));
    match (optimized.output.get().and_then(Option::as_ref), optimized.resumes_at) {
        (None, _) => history.invalidations = MOST_INVALIDATIONS,
        _ if optimized.is_invalidated.get() => {}
        // A test has had the function optimized while this job ran.
        (Some(_), None) if record.optimized.get().is_some_and(|old| !OptimizedCode::of(old).rises.get()) => {}
        (Some(output), None) => {
            let event = if record.optimized.get().is_some() { "optimized further" } else { "optimized" };
            trace(vm, vm.options.diagnostics.trace_opt, record, format_args!("{event}"));
            record.optimized.set(vm, Some(code));
            let tier = if optimized.rises.get() { Tier::Mid } else { vm.options.max_tier };
            set_entry(record, tier, output.machine_code.address());
            vm.record_at(record, 0, Incident::Compiled(tier));
            warm_up(vm, feedback_of(record));
        }
        (Some(_), Some(offset)) => {
            trace(
                vm,
                vm.options.diagnostics.trace_opt || vm.options.diagnostics.trace_osr,
                record,
                format_args!("optimized for entry at {}", location(record, offset)),
            );
            let baseline = record.baseline.get().expect("the function has baseline code");
            code.next.set(vm, baseline.next.get());
            baseline.next.set(vm, Some(code));
            history.searches = SEARCHES;
            vm.record_at(record, offset, Incident::Compiled(vm.options.max_tier));
            feedback_of(record).budget.set(0);
        }
    }
}

pub fn steer(vm: &mut Vm, record: Gc<Record>, steering: Steering) {
    let (feedback, history) = (feedback_of(record), &baseline_of(feedback_of(record)).history);
    match steering {
        Steering::Optimize if record.optimized.get().is_none() && !history.borrow().has_given_up() => {
            let (code, job) = optimizer::prepare(
                vm,
                Targets::get().expect("there is compiled code"),
                feedback,
                None,
                vm.options.max_tier,
            );
            with_assembler(vm, |_, assembler| job.run(assembler));
            install(vm, code);
        }
        Steering::Prepare | Steering::Optimize => {}
        Steering::NeverOptimize => history.borrow_mut().invalidations = MOST_INVALIDATIONS,
        Steering::Deoptimize => record.optimized.get().into_iter().for_each(|code| invalidate(vm, code)),
    }
}

pub fn invalidate(vm: &mut Vm, code: Gc<Code>) {
    if !OptimizedCode::of(code).is_invalidated.get() {
        trace(
            vm,
            vm.options.diagnostics.trace_deopt,
            code.record.get(),
            format_args!("invalidated: something that it relied on has changed"),
        );
        vm.record_invalidation(code.record.get());
        retire(vm, code);
    }
}

fn retire(vm: &mut Vm, code: Gc<Code>) {
    let (record, feedback) = (code.record.get(), feedback_of(code.record.get()));
    OptimizedCode::of(code).is_invalidated.set(true);
    let mut history = baseline_of(feedback).history.borrow_mut();
    // Code that the top tier has replaced breaks along with its successor.
    let is_replaced = OptimizedCode::of(code).rises.get() && record.tier() == Tier::Top;
    history.invalidations = history.invalidations.saturating_add((!is_replaced).into());
    if record.optimized.get() == Some(code) {
        record.optimized.take();
        set_entry(record, Tier::Baseline, baseline_of(feedback).entry());
    }
    let mut chain = std::iter::successors(record.baseline.get(), |code| code.next.get());
    chain
        .find(|previous| previous.next.get() == Some(code))
        .into_iter()
        .for_each(|previous| previous.next.set(vm, code.next.get()));
    warm_up(vm, feedback);
    native_frames::redirect_returns(vm, code);
}

/// Called as a frame leaves `code`. If nothing had invalidated it, the exit is to blame, and the `operands` of its instruction.
pub fn note_exit(vm: &mut Vm, code: Gc<Code>, state: &FrameState, operands: &[Value]) {
    if OptimizedCode::of(code).is_invalidated.get() {
        return;
    }
    let (record, reason) =
        (state.record(), if state.resume == Resume::Before { "a guess failed" } else { "a first exception" });
    if state.resume == Resume::Before && !vm.options.stress_deopt {
        let mut history = baseline_of(feedback_of(record)).history.borrow_mut();
        history.exits.entry(state.offset).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
    }
    if vm.options.diagnostics.trace_deopt || vm.recorder().is_some() {
        let operands: Vec<_> = operands.iter().map(|&operand| vm.describe_briefly(operand)).collect();
        let instruction = state
            .code
            .instructions
            .iter()
            .find(|&(offset, _)| offset == state.offset)
            .map_or("", |(_, instruction)| instruction.name());
        trace(
            vm,
            vm.options.diagnostics.trace_deopt,
            code.record.get(),
            format_args!(
                "deoptimized: {reason} in {instruction}({}) at {}",
                operands.join(", "),
                location(record, state.offset)
            ),
        );
        vm.record_deoptimization(code.record.get(), record, state.offset, operands);
    }
    retire(vm, code);
}

fn location(record: Gc<Record>, offset: u32) -> impl std::fmt::Display {
    std::fmt::from_fn(move |out| {
        write!(out, "{}", record.info().source.locate(feedback_of(record).code().position_at(offset)))
    })
}

fn trace(vm: &Vm, is_enabled: bool, record: Gc<Record>, event: std::fmt::Arguments) {
    if is_enabled {
        let name = Some(record.info().name.to_string())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| "<anonymous>".into());
        vm.options.diagnostics.write(format_args!("[{name} {event}]\n"));
    }
}
