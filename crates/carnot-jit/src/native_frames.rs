//! Walking the native frames of compiled code.

use std::ops::ControlFlow;

use carnot_asm::frame;
use carnot_bytecode::Register;
use carnot_vm::cache::Feedback;
use carnot_vm::{AnyCell, Code, Exit, Frame, Gc, StackFrame, Vm};

use crate::convention::{ENTRY_MARKER, OWNER, SAVED_FRAME, STUB_MARKER};
use crate::optimizer::{self, ORIGINAL_RETURN, OptimizedCode};
use crate::stubs::{Stub, Targets};

/// The frame of a compiled function that is waiting in a call.
#[derive(Clone, Copy)]
pub struct NativeFrame(pub Exit);

/// The frames of functions from `exit` outwards, as far as the entry from Rust.
///
/// # Safety
/// `exit` must have been recorded by compiled code that is still running, and goes on running while the
/// frames are in use.
pub unsafe fn walk(exit: Exit) -> impl Iterator<Item = NativeFrame> {
    let frames = std::iter::successors(Some(NativeFrame(exit)), |frame| Some(frame.caller()));
    frames
        .take_while(|frame| frame.word(OWNER.offset) != ENTRY_MARKER as usize)
        .filter(|frame| frame.word(OWNER.offset) != STUB_MARKER as usize)
}

impl NativeFrame {
    pub fn slot(self, offset: i32) -> *mut usize {
        std::ptr::with_exposed_provenance_mut(self.0.frame.wrapping_add_signed(offset as isize))
    }

    pub fn word(self, offset: i32) -> usize {
        // SAFETY: `walk` hands out only running frames, and callers pass offsets within them.
        unsafe { self.slot(offset).read() }
    }

    pub fn caller(self) -> NativeFrame {
        NativeFrame(Exit {
            frame: self.word(frame::CALLER_OFFSET),
            return_address: self.word(frame::RETURN_ADDRESS_OFFSET),
        })
    }

    /// The feedback of baseline code, or the optimized code.
    pub fn owner(self) -> Gc<AnyCell> {
        // SAFETY: the frame of a function holds a cell there, and keeps it alive.
        unsafe { Gc::from_address(self.word(OWNER.offset)) }
    }

    /// Where the frame goes on, or would if it had not been redirected.
    pub fn return_address(self) -> usize {
        if self.0.return_address == redirection() { self.word(ORIGINAL_RETURN) } else { self.0.return_address }
    }

    pub fn describe(self, vm: &Vm, visit: &mut dyn FnMut(StackFrame) -> ControlFlow<()>) -> ControlFlow<()> {
        let Some(feedback) = self.owner().downcast::<Feedback>() else {
            return optimizer::describe_frames(
                vm,
                self,
                self.owner().downcast().expect("a frame is baseline or optimized"),
                visit,
            );
        };
        let offset = crate::tiering::baseline_of(feedback).instruction_at(self.0.return_address);
        // SAFETY: baseline code saves its JavaScript frame there.
        visit(unsafe {
            let frame = self.slot(SAVED_FRAME.offset).cast::<Frame>().read();
            StackFrame {
                record: feedback.record.get(),
                function: Some(frame.function()),
                offset,
                this: frame.read(Register::THIS),
            }
        })
    }
}

fn redirection() -> usize {
    Targets::get().map_or(0, |targets| targets.stub(Stub::DeoptimizeOnReturn))
}

/// Makes each frame of this code leave it as soon as its call returns.
pub fn redirect_returns(vm: &Vm, code: Gc<Code>) {
    let Some(Some(output)) = OptimizedCode::of(code).output.get() else { return };
    // SAFETY: these exits belong to code that is running, further up the stack.
    let frames = vm.exits().filter(|exit| exit.return_address != 0).flat_map(|exit| unsafe { walk(exit) });
    for frame in frames.filter(|frame| frame.owner() == code.erase()) {
        let (original, slot) = (frame.return_address(), frame.slot(-(output.frame_size as i32) - 8));
        // A call without an exit is a poll that throws, which leaves the code anyway.
        if output.exits.at(original - output.machine_code.address()).is_some() {
            // SAFETY: the frame waits in a call, whose return address lies right below its stack pointer.
            unsafe {
                frame.slot(ORIGINAL_RETURN).write(original);
                slot.write(redirection());
            }
        }
    }
}
