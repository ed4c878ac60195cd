//! The JavaScript stack, which holds the frames of the interpreter and of baseline code.
//!
//! It grows upwards. A frame is a header and then its registers. A call lays its callee, `this` and
//! arguments where the callee's frame will be, so they are its first registers without a copy; but a
//! function that keeps its actual arguments leaves them there, and puts its frame above them.
//!
//! The collector scans it conservatively, so a frame need not be cleared.

use std::io;
use std::ops::Range;

use carnot_bytecode::{Instruction, Register};
use carnot_heap::Mapping;

use crate::cache::Feedback;
use crate::{AnyCell, Closure, Gc, Object, StackFrame, Value};

const STACK_BYTES: usize = 8 << 20;
/// Past the limit there is room for the arguments of any one instruction, and for any one frame.
const SLACK_BYTES: usize = 2 * (u16::MAX as usize + 16) * 8;

pub(crate) struct Stack {
    /// Where the next frame goes.
    pub top: Frame,
    pub limit: Frame,
    mapping: Mapping,
}

impl Stack {
    pub fn new() -> io::Result<Self> {
        let mapping = Mapping::usable(STACK_BYTES + SLACK_BYTES)?;
        let base = Frame(std::ptr::with_exposed_provenance_mut(mapping.addresses().start));
        Ok(Stack { top: base.next(0), limit: base.next(STACK_BYTES / 8), mapping })
    }

    #[inline(always)]
    pub fn has_room_for(&self, values: usize) -> bool {
        self.top.0.addr().saturating_add(values.saturating_mul(8)) <= self.limit.0.addr()
    }

    pub fn used(&self) -> Range<usize> {
        self.mapping.addresses().start..self.top.header().addr()
    }
}

/// Baseline code fills in only the callee, and the count if the function keeps its arguments.
#[repr(C, align(8))]
pub struct FrameHeader {
    pub callee: Object,
    /// An interpreted function's feedback, or a native function's new target.
    pub(crate) context: Option<Gc<AnyCell>>,
    /// The running instruction, as of the last one that could call or throw.
    pub(super) instruction: *const Instruction,
    pub argument_count: u32,
    /// In words, to the frame of the calling function if the same interpreter loop runs that; else zero.
    pub(super) caller_distance: u32,
}

impl FrameHeader {
    pub const WORDS: usize = size_of::<FrameHeader>() / 8;
}

/// Points to the first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Frame(*mut Value);

impl Frame {
    #[inline(always)]
    pub fn header(self) -> *mut FrameHeader {
        self.0.cast::<FrameHeader>().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn slot(self, index: usize) -> *mut Value {
        self.0.wrapping_add(index)
    }

    /// The frame that follows one with this many registers.
    #[inline(always)]
    pub fn next(self, registers: usize) -> Frame {
        Frame(self.slot(registers + FrameHeader::WORDS))
    }

    #[inline(always)]
    pub(super) fn distance_from(self, caller: Frame) -> u32 {
        ((self.0.addr() - caller.0.addr()) / 8) as u32
    }

    /// # Safety
    /// The register must be one of this frame's, and have been written.
    #[inline(always)]
    pub unsafe fn read(self, register: Register) -> Value {
        // SAFETY: upheld by the caller.
        unsafe { self.slot(register.index()).read() }
    }

    /// # Safety
    /// The register must be one of this frame's.
    #[inline(always)]
    pub unsafe fn write(self, register: Register, value: Value) {
        // SAFETY: upheld by the caller.
        unsafe { self.slot(register.index()).write(value) }
    }

    /// Sets registers to `undefined`.
    ///
    /// # Safety
    /// They must lie within the stack.
    #[inline(always)]
    pub unsafe fn clear(self, registers: Range<usize>) {
        // SAFETY: upheld by the caller. Volatile, because the loop is too short to gain from vectorizing.
        registers.for_each(|index| unsafe { self.slot(index).write_volatile(Value::UNDEFINED) });
    }

    /// # Safety
    /// They must have been written, and must not be while the slice is in use.
    #[inline(always)]
    pub unsafe fn values<'a>(self, registers: carnot_bytecode::Range) -> &'a [Value] {
        // SAFETY: upheld by the caller.
        unsafe { std::slice::from_raw_parts(self.slot(registers.first.index()), registers.count.into()) }
    }

    /// Prepares a call whose frame this will be.
    ///
    /// # Safety
    /// The stack must have room, and nothing there may be in use.
    #[inline(always)]
    pub unsafe fn lay_out(self, callee: Object, this: Value, arguments: impl Iterator<Item = Value>) {
        // SAFETY: upheld by the caller. Volatile for the same reason as in `clear`.
        unsafe {
            (&raw mut (*self.header()).callee).write(callee);
            self.slot(0).write(this);
            arguments.enumerate().for_each(|(index, value)| self.slot(1 + index).write_volatile(value));
        }
    }

    /// # Safety
    /// This must be the frame of a running closure.
    #[inline(always)]
    pub unsafe fn function(self) -> Gc<Closure> {
        // SAFETY: upheld by the caller.
        unsafe { (*self.header()).callee.cast() }
    }

    /// # Safety
    /// This must be the frame of a running function that keeps its arguments.
    #[inline(always)]
    pub unsafe fn actual_arguments<'a>(self) -> &'a [Value] {
        // SAFETY: they lie right below the header, and nothing writes them.
        unsafe {
            let count = (*self.header()).argument_count as usize;
            std::slice::from_raw_parts(self.header().cast::<Value>().sub(count), count)
        }
    }

    /// # Safety
    /// This must be a running frame of the interpreter, as for the next three.
    #[inline(always)]
    pub(super) unsafe fn feedback(self) -> Gc<Feedback> {
        // SAFETY: upheld by the caller.
        unsafe { (*self.header()).context.unwrap_unchecked().cast() }
    }

    #[inline(always)]
    pub(super) unsafe fn caller(self) -> Option<Frame> {
        // SAFETY: upheld by the caller.
        let distance = unsafe { (*self.header()).caller_distance };
        (distance != 0).then(|| Frame(self.0.wrapping_sub(distance as usize)))
    }

    pub(crate) unsafe fn with_callers(self) -> impl Iterator<Item = Frame> {
        // SAFETY: the caller of a running frame is running too.
        std::iter::successors(Some(self), |frame| unsafe { frame.caller() })
    }

    pub(crate) unsafe fn describe(self) -> StackFrame {
        // SAFETY: upheld by the caller.
        unsafe {
            let offset = (*self.header()).instruction.addr() - self.feedback().instructions.addr();
            StackFrame {
                record: self.function().record(),
                function: Some(self.function()),
                offset: offset as u32,
                this: self.read(Register::THIS),
            }
        }
    }
}
