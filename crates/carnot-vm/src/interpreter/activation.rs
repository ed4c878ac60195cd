//! Entering JavaScript from Rust, and the chain of such entries that lets the stack be walked.

use super::Frame;
use super::run::run;
use crate::cache::Feedback;
use crate::*;

/// Where the innermost run of JavaScript frames was last seen.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Exit {
    /// A native frame of compiled code, or else a [`Frame`].
    pub frame: usize,
    /// Into compiled code; zero for the interpreter.
    pub return_address: usize,
}

impl Exit {
    pub(crate) const NONE: Exit = Exit { frame: 0, return_address: 0 };

    pub(crate) fn interpreted(self) -> Option<Frame> {
        // SAFETY: a frame is one pointer.
        (self.return_address == 0 && self.frame != 0)
            .then(|| unsafe { std::mem::transmute::<usize, Frame>(self.frame) })
    }
}

/// Lies on the native stack for as long as one call from Rust into JavaScript lasts.
pub(crate) struct Activation {
    outer: *const Activation,
    /// Of the JavaScript that was running before.
    exit: Exit,
}

impl Vm {
    /// Runs JavaScript frames, and restores what they change.
    #[inline(always)]
    pub fn activate<R>(&mut self, action: impl FnOnce(&mut Vm) -> R) -> R {
        let activation = Activation { outer: self.activation, exit: self.exit };
        let (realm, top) = (self.realm, self.stack.top);
        self.activation = &raw const activation;
        self.exit = Exit::NONE;
        let result = action(self);
        (self.activation, self.exit, self.realm, self.stack.top) = (activation.outer, activation.exit, realm, top);
        result
    }

    /// The exits of all runs of JavaScript frames, from the innermost outwards.
    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        // SAFETY: each activation is unlinked before its frame ends.
        let activations = std::iter::successors(unsafe { self.activation.as_ref() }, |activation| unsafe {
            activation.outer.as_ref()
        });
        std::iter::once(self.exit).chain(activations.map(|activation| activation.exit))
    }

    /// Where the next frame goes.
    #[inline(always)]
    pub fn top(&self) -> Frame {
        self.stack.top
    }

    /// # Safety
    /// No frame that is still running may lie at or above `top`.
    pub unsafe fn set_top(&mut self, top: Frame) {
        self.stack.top = top;
    }

    /// Hides the innermost compiled frames from stack walks.
    ///
    /// # Safety
    /// `exit` must be that of a frame that is running.
    pub unsafe fn set_exit(&mut self, exit: Exit) {
        self.exit = exit;
    }

    /// Runs a call in the interpreter, or in baseline code if it turns out to be warm.
    ///
    /// # Safety
    /// The call must lie at the top of the stack.
    pub(crate) unsafe fn interpret_call(&mut self, callee: Gc<Closure>, count: usize) -> JsResult<Value> {
        // SAFETY: upheld by the caller; a function that leaves the interpreter has a compiler and an entry.
        unsafe {
            let Some(feedback) = self.count_call(callee, count)? else { return self.dispatch_call(count) };
            self.activate(|vm| {
                let frame = vm.push_frame(feedback, count, None)?;
                run(vm, frame, feedback.instructions)
            })
        }
    }

    /// The feedback of a function that is about to be interpreted, or `None` if it has just been compiled.
    #[inline(always)]
    pub(super) fn count_call(&mut self, callee: Gc<Closure>, count: usize) -> JsResult<Option<Gc<Feedback>>> {
        let record = callee.record();
        let feedback =
            record.feedback.get().map_or_else(|| self.above_arguments(count, |vm| record.prepare(vm)), Ok)?;
        feedback.budget.set(feedback.budget.get() - Feedback::CALL_COST);
        let has_left = feedback.budget.get() < 0 && self.above_arguments(count, |vm| vm.leave_interpreter(feedback));
        Ok((!has_left).then_some(feedback))
    }

    /// Turns the call at the top of the stack into an interpreter frame.
    ///
    /// # Safety
    /// The call must be one of this feedback's function.
    #[inline(always)]
    pub(super) unsafe fn push_frame(
        &mut self,
        feedback: Gc<Feedback>,
        count: usize,
        caller: Option<Frame>,
    ) -> JsResult<Frame> {
        let mut frame = self.stack.top;
        if frame > self.stack.limit {
            return Err(self.stack_overflow());
        }
        // SAFETY: the slack past the limit holds the arguments and the frame.
        unsafe {
            if feedback.has_special_entry {
                frame = prepare_special_frame(frame, feedback, count);
            }
            frame.clear(1 + count..1 + usize::from(feedback.parameter_count));
            (*frame.header()).argument_count = count as u32;
            self.adopt_frame(frame, feedback, caller);
        }
        Ok(frame)
    }

    /// Makes a frame whose callee and registers are filled in the interpreter's current one.
    #[inline(always)]
    unsafe fn adopt_frame(&mut self, frame: Frame, feedback: Gc<Feedback>, caller: Option<Frame>) {
        // SAFETY: the caller has written the frame, so its header is in bounds.
        let header = unsafe { &mut *frame.header() };
        header.context = Some(feedback.erase());
        header.instruction = feedback.instructions;
        header.caller_distance = caller.map_or(0, |caller| frame.distance_from(caller));
        self.return_to(frame, feedback);
    }

    #[inline(always)]
    pub(super) fn return_to(&mut self, frame: Frame, feedback: Gc<Feedback>) {
        self.exit.frame = frame.slot(0).expose_provenance();
        self.realm = Some(feedback.realm.get());
        self.stack.top = frame.next(feedback.register_count.into());
    }

    /// Runs the frame at the top of the stack, whose registers are filled in, from `offset` to its end.
    ///
    /// # Safety
    /// `offset` must follow a `Suspend`, and the registers must be right for it.
    pub(crate) unsafe fn resume_frame(
        &mut self,
        function: Gc<Closure>,
        feedback: Gc<Feedback>,
        offset: u32,
    ) -> JsResult<Value> {
        let frame = self.stack.top;
        // SAFETY: upheld by the caller.
        self.activate(|vm| unsafe {
            (*frame.header()).argument_count = 0;
            (*frame.header()).callee = function.object();
            vm.stack.top = frame.next(feedback.register_count.into());
            feedback.budget.set(feedback.budget.get().saturating_sub(Feedback::CALL_COST));
            let is_compiled = function.record().tier() > Tier::Interpreter
                || (feedback.budget.get() < 0 && vm.leave_interpreter(feedback));
            match vm.options.compiler.filter(|_| is_compiled) {
                Some(compiler) => compiler.resume(vm, frame, offset),
                None => vm.interpret_frames(&[(frame, offset)], Ok(())),
            }
        })
    }

    /// Interprets frames that were built elsewhere, each with the offset of its running instruction; all but
    /// the last are in calls. The last starts at its instruction, or takes the exception that this has thrown.
    ///
    /// # Safety
    /// The frames must be the topmost, in order, with their callees, argument counts and live registers
    /// filled in. The caller must have activated.
    pub unsafe fn interpret_frames(&mut self, frames: &[(Frame, u32)], outcome: JsResult<()>) -> JsResult<Value> {
        let mut caller = None;
        // SAFETY: upheld by the caller.
        unsafe {
            for &(frame, offset) in frames {
                let feedback = frame.function().record().feedback.get().expect("the function has run");
                self.adopt_frame(frame, feedback, caller);
                (*frame.header()).instruction = feedback.code().instructions.at(offset);
                caller = Some(frame);
            }
            let frame = caller.expect("there is a frame");
            match super::run::continue_after(self, frame, outcome.map(|()| None)) {
                std::ops::ControlFlow::Continue((frame, instruction)) => run(self, frame, instruction),
                std::ops::ControlFlow::Break(result) => result,
            }
        }
    }
}

/// Moves the frame above the arguments if the function keeps them, and clears a coroutine's registers.
#[inline(never)]
unsafe fn prepare_special_frame(call: Frame, feedback: Gc<Feedback>, count: usize) -> Frame {
    let passed = 1 + count.min(feedback.parameter_count.into());
    let frame = if feedback.code().keeps_arguments { call.next(1 + count) } else { call };
    // SAFETY: the caller vouches for the call and for the room.
    unsafe {
        (*frame.header()).callee = (*call.header()).callee;
        frame.slot(0).copy_from(call.slot(0), passed);
        if Feedback::is_coroutine(feedback.kind) {
            frame.clear(passed..feedback.register_count.into());
        }
    }
    frame
}
