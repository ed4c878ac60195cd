use crate::baseline::{self, BaselineCode};
use crate::stubs::{Stub, Targets};
use carnot_asm::Assembler;
use carnot_bytecode::FunctionKind;
use carnot_vm::cache::Feedback;
use carnot_vm::*;
pub const AT_ENTRY: u32 = u32::MAX;
#[derive(Default)]
pub struct History {}
#[derive(Default)]
struct State {
    assembler: Option<Box<Assembler>>,
}
pub fn baseline_of<'a>(feedback: Gc<Feedback>) -> &'a BaselineCode {
    let code = feedback.record.get().baseline.get().expect("the function has baseline code");
    // SAFETY: the feedback keeps its baseline code alive.
    unsafe { &*std::ptr::from_ref(code.payload().expect("baseline code has this payload")) }
}
pub fn compile_baseline(vm: &mut Vm, record: Gc<Record>) {
    let (Some(targets), Some(feedback)) = (Targets::get(), record.feedback.get()) else { return };
    let mut assembler = vm.extension::<State>().assembler.take().unwrap_or_default();
    let code = baseline::compile(vm, &mut assembler, targets, feedback);
    vm.extension::<State>().assembler = Some(assembler);
    if code.is_some() {
        record.baseline.set(vm, code);
        let construct = match (feedback.kind, feedback.takes_new_target) {
            (FunctionKind::DerivedConstructor, _) => Stub::ConstructDerived,
            (_, true) => Stub::ConstructWithNewTarget,
            (_, false) => Stub::Construct,
        };
        // SAFETY: the record keeps the code alive.
        unsafe { record.install(Tier::Baseline, baseline_of(feedback).entry(), targets.stub(construct)) };
    }
}
pub fn tier_up(_: &mut Vm, feedback: Gc<Feedback>, _: u32) -> Value {
    feedback.budget.set(i32::MAX);
    Value::UNDEFINED
}
pub fn resumption(_: &mut Vm, feedback: Gc<Feedback>, _: Frame, offset: u32) -> usize {
    baseline_of(feedback).resumption(offset)
}
pub fn invalidate(_: &mut Vm, _: Gc<Code>) {}
