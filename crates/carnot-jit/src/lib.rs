//! The compilers: baseline code from templates, and optimized code from a speculative graph.

mod baseline;
mod convention;
mod layouts;
mod masm;
mod native_frames;
mod operations;
mod optimizer;
mod queue;
mod stubs;
mod tiering;

use std::ops::ControlFlow;

use carnot_vm::cache::Feedback;
use carnot_vm::{Code, Compiler, Exit, Frame, Gc, JsResult, Record, StackFrame, Steering, Throw, Value, Vm};

use crate::stubs::{Stub, Targets};

/// Give this to an engine as its [`Compiler`].
pub struct Jit;

impl Compiler for Jit {
    fn generic_entries(&self) -> Option<(usize, usize)> {
        Targets::get().map(|targets| (targets.stub(Stub::GenericCall), targets.stub(Stub::GenericConstruct)))
    }

    fn compile(&self, vm: &mut Vm, record: Gc<Record>) {
        tiering::compile_baseline(vm, record);
    }

    unsafe fn call(&self, vm: &mut Vm, entry: usize, count: usize) -> JsResult<Value> {
        // SAFETY: upheld by the caller.
        unsafe { enter(vm, entry, count, vm.top(), None) }
    }

    unsafe fn resume(&self, vm: &mut Vm, frame: Frame, offset: u32) -> JsResult<Value> {
        // SAFETY: upheld by the caller.
        unsafe {
            let feedback = frame.function().record().feedback.get().expect("the function has run");
            let entry = tiering::resumption(vm, feedback, frame, offset);
            enter(vm, entry, 0, frame, Some(feedback))
        }
    }

    unsafe fn walk(
        &self,
        vm: &Vm,
        exit: Exit,
        visit: &mut dyn FnMut(StackFrame) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // SAFETY: upheld by the caller.
        unsafe { native_frames::walk(exit).try_for_each(|frame| frame.describe(vm, visit)) }
    }

    fn steer(&self, vm: &mut Vm, record: Gc<Record>, steering: Steering) {
        tiering::steer(vm, record, steering);
    }

    fn invalidate(&self, vm: &mut Vm, code: Gc<Code>) {
        tiering::invalidate(vm, code);
    }
}

/// # Safety
/// `entry` must be compiled code that expects this frame: a call at the top of the stack, or one to resume.
#[inline(always)]
unsafe fn enter(
    vm: &mut Vm,
    entry: usize,
    count: usize,
    frame: Frame,
    feedback: Option<Gc<Feedback>>,
) -> JsResult<Value> {
    type Enter = unsafe extern "C" fn(&mut Vm, usize, usize, Frame, Option<Gc<Feedback>>) -> Option<Value>;
    // SAFETY: there is compiled code, so the stubs exist, and that one has this signature.
    unsafe {
        let stub = std::mem::transmute::<usize, Enter>(Targets::get().unwrap_unchecked().stub(Stub::Enter));
        stub(vm, entry, count, frame, feedback).ok_or(Throw::pending())
    }
}
