//! Walking the native frames of compiled code.

use std::ops::ControlFlow;

use carnot_asm::{Address, frame};
use carnot_bytecode::Register;
use carnot_vm::cache::Feedback;
use carnot_vm::{AnyCell, Exit, Frame, Gc, StackFrame, Vm};

use crate::convention::{ENTRY_MARKER, OWNER, SAVED_FRAME, STUB_MARKER};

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

    pub fn describe(self, _vm: &Vm, visit: &mut dyn FnMut(StackFrame) -> ControlFlow<()>) -> ControlFlow<()> {
        let feedback: Gc<Feedback> = self.owner().downcast().expect("baseline");
        let offset = crate::tiering::baseline_of(feedback).instruction_at(self.0.return_address);
        let Address { offset: saved, .. } = SAVED_FRAME;
        // SAFETY: baseline code saves its JavaScript frame there.
        visit(unsafe {
            let frame = self.slot(saved).cast::<Frame>().read();
            StackFrame { function: frame.function(), offset, this: frame.read(Register::THIS) }
        })
    }
}
