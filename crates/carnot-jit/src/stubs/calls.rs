//! Entering and leaving compiled code, and constructing.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S16, S32};
use carnot_asm::Width::W64;
use carnot_asm::{Address, FloatRegister, Register, Scale, Test, frame};
use carnot_heap::Allocator;
use carnot_vm::cache::{CallCache, CallState};
use carnot_vm::{Closure, Constructor, Kind, ObjectBase, Record, Shape, Value, offsets};

use crate::convention::*;
use crate::masm::Masm;
use crate::operations::{self, Operation};
use crate::optimizer::{self, SavedRegisters};

/// `extern "C" fn(vm, entry, count, frame, feedback)`. Loads the registers of a call from the frame.
pub(super) fn enter(masm: &mut Masm) {
    masm.enter_frame();
    masm.mov(W64, COUNT, ENTRY_MARKER);
    masm.push_pair(SPARE, COUNT);
    masm.push_pair(VM, TAG);
    masm.push_pair(FRAME, FEEDBACK);
    for (target, source) in [(VM, C_FIRST), (RESULT, A1), (COUNT, A2), (FRAME, A3), (FEEDBACK, A4)] {
        masm.mov(W64, target, source);
    }
    masm.mov_immediate(TAG, Value::NUMBER_TAG);
    masm.load(W64, CALLEE, callee_slot(FRAME));
    [THIS]
        .into_iter()
        .chain(ARGUMENTS)
        .enumerate()
        .for_each(|(index, register)| masm.load(W64, register, frame_slot(FRAME, index)));
    masm.call_indirect(RESULT);
    masm.pop_pair(FRAME, FEEDBACK);
    masm.pop_pair(VM, TAG);
    masm.load(W64, SPARE, SAVED_FRAME);
    masm.leave_frame();
    masm.ret();
}

/// Lays the call at the top of the stack, and lets Rust dispatch it.
fn generic(masm: &mut Masm, dispatch: usize) {
    masm.load(W64, RESULT, at(VM, offsets::TOP));
    masm.spill_call(RESULT, ARGUMENTS.len());
    masm.mov(W64, A1, COUNT);
    masm.mov(W64, A2, CALLEE);
    super::thunk(masm, dispatch);
}

pub(super) fn generic_call(masm: &mut Masm) {
    let other = masm.label();
    masm.branch(S8, NotEqual, at(CALLEE, KIND), Kind::NativeFunction as i32, other);
    generic(masm, operations::call_native as *const () as usize);
    masm.bind(other);
    generic(masm, operations::dispatch_call as *const () as usize);
}

pub(super) fn generic_construct(masm: &mut Masm) {
    generic(masm, operations::dispatch_construct as *const () as usize);
}

fn entry_of_callee(masm: &mut Masm) -> Address {
    masm.load(W64, RESULT, at(CALLEE, Closure::RECORD_OFFSET));
    at(RESULT, offset_of!(Record, entry))
}

/// Allocates `this` where the new target knows its shape, and replaces a primitive result with it.
pub(super) fn construct_base(masm: &mut Masm, passes_new_target: bool) {
    let (slow, done) = (masm.label(), masm.label());
    let (shape, allocator, object, size) = (FRAME, FEEDBACK, SPARE, RESULT);
    masm.branch(S8, NotEqual, at(THIS, KIND), Kind::Closure as i32, slow);
    masm.load(W64, shape, at(THIS, offset_of!(Constructor, instance_shape)));
    masm.branch(W64, Equal, shape, 0, slow);
    masm.load(S16, size, at(shape, Shape::OBJECT_SIZE_OFFSET));
    masm.branch(W64, Equal, size, 0, slow);
    masm.load(S16, allocator, at(shape, Shape::ALLOCATOR_OFFSET));
    let cursor = Address::indexed(VM, allocator, Scale::X1, 0);
    masm.load(W64, object, cursor);
    masm.branch(W64, Equal, object, cursor.plus(offset_of!(Allocator, limit) as i32), slow);
    masm.add(W64, size, size, object);
    masm.store(W64, cursor, size);
    masm.store(S32, at(object, SHAPE), at(shape, SHAPE));
    masm.store(S8, at(object, KIND), Kind::Object as i32);
    if passes_new_target {
        masm.store(W64, at(VM, offsets::NEW_TARGET), THIS);
    }

    masm.enter_frame();
    masm.mov(W64, RESULT, STUB_MARKER);
    masm.push_pair(object, RESULT);
    masm.mov(W64, THIS, object);
    let entry = entry_of_callee(masm);
    masm.call_indirect(entry);
    masm.branch_if_thrown(done);
    masm.branch_if_kind(RESULT, Kind::FIRST_OBJECT..=Kind::Closure, true, done);
    masm.load(W64, RESULT, SAVED_FRAME);
    masm.bind(done);
    masm.leave_frame();
    masm.ret();

    masm.bind(slow);
    generic_construct(masm);
}

pub(super) fn construct_derived(masm: &mut Masm) {
    masm.store(W64, at(VM, offsets::NEW_TARGET), THIS);
    masm.mov_value(THIS, Value::UNDEFINED);
    let entry = entry_of_callee(masm);
    masm.jump_indirect(entry);
}

/// Accepts a callee that needs no change to its site.
pub(super) fn check_callee(masm: &mut Masm) {
    let (slow, accept, checked) = (masm.label(), masm.label(), masm.label());
    masm.branch_if_kind(A1, Kind::FIRST_CALLABLE..=Kind::Closure, false, slow);
    masm.branch(S32, Equal, A3, 0, checked);
    masm.branch_test(S8, Test::Zero, at(A1, FLAGS), i32::from(ObjectBase::CONSTRUCTOR), slow);
    masm.bind(checked);
    masm.branch(S8, Equal, at(A2, offset_of!(CallCache, state)), CallState::Many as i32, accept);
    masm.load(W64, RESULT, at(A1, Closure::RECORD_OFFSET));
    masm.branch(W64, NotEqual, RESULT, at(A2, offset_of!(CallCache, record)), slow);
    masm.bind(accept);
    masm.mov(W64, RESULT, A1);
    masm.ret();
    masm.bind(slow);
    masm.tail_call(Operation::CheckCallee);
}

pub(super) fn deoptimize(masm: &mut Masm, is_returned_to: bool) {
    // The call from an exit may have left the stack off its alignment by its return address.
    let lowered_by = size_of::<SavedRegisters>() as i32 + if is_returned_to { 0 } else { frame::PUSHED_BY_CALL };
    masm.sub(W64, Register::STACK, Register::STACK, lowered_by);
    for register in Register::ARGUMENTS.into_iter().chain(Register::TEMPORARY).chain(Register::PRESERVED) {
        masm.store(W64, at(Register::STACK, offset_of!(SavedRegisters, general) + register.index() * 8), register);
    }
    for register in FloatRegister::ALLOCATABLE {
        masm.store_double(at(Register::STACK, offset_of!(SavedRegisters, float) + register.index() * 8), register);
    }
    if is_returned_to {
        masm.load(W64, A3, Address::new(Register::FRAME, optimizer::ORIGINAL_RETURN));
    } else {
        masm.load_return_address(A3, lowered_by);
    }
    masm.mov(W64, A2, Register::FRAME);
    masm.mov(W64, A1, Register::STACK);
    masm.mov(W64, C_FIRST, VM);
    masm.call_absolute(optimizer::deoptimize as *const () as usize);
    masm.leave_frame();
    masm.ret();
}
