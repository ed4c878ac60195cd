//! The border between Rust and compiled patterns.
//!
//! Compiled code stays within its memory because:
//! 1. its position starts within the subject, and moves only over units that it has checked are there;
//! 2. it probes a start only if `min_len` units follow, which `run` ensures;
//! 3. it names registers by constants below the program's count;
//! 4. it compares the stack pointer with the limit before each push, and pops only what it pushed.

use std::sync::atomic::AtomicBool;

use carnot_asm::Code;

use crate::Scratch;
use crate::matcher::{Attempts, Outcome};
use crate::program::{Program, Register};
use crate::search::Plan;
use crate::text::{Direction, Encoding, Unit, match_again};
use crate::unicode::CaseFolding;

/// The argument of compiled code, which updates `attempts`.
#[repr(C)]
pub(super) struct Context {
    pub attempts: Attempts,
    pub subject: *const u8,
    pub len: usize,
    pub registers: *mut u32,
    pub stack: *mut [u64; 2],
    pub stack_limit: *mut [u64; 2],
    pub interrupt: *const AtomicBool,
}

pub(crate) struct NativeCode {
    code: Code,
    encoding: Encoding,
    min_len: usize,
    register_count: usize,
}

impl NativeCode {
    #[cold]
    pub(super) fn new(program: &Program, plan: &Plan, encoding: Encoding) -> Option<Self> {
        let code = carnot_asm::is_supported().then(|| super::compile::compile(program, plan, encoding))?.ok()?;
        Some(Self { code, encoding, min_len: plan.min_len, register_count: program.register_count as usize })
    }

    /// Like [`interpreter::run`](crate::interpreter::run).
    #[inline(always)]
    pub fn run<U: Unit>(&self, subject: &[U], attempts: &mut Attempts, scratch: &mut Scratch) -> Outcome {
        assert!(U::ENCODING == self.encoding && scratch.registers.len() >= self.register_count);
        assert!(attempts.last + self.min_len <= subject.len() && subject.len() < i32::MAX as usize);
        loop {
            // Growing restarts the attempt, which doubling makes cheap overall.
            match self.enter(subject, attempts, scratch) {
                Outcome::StackFull if crate::scratch::grow(&mut scratch.native_stack, scratch.memory_limit) => {}
                outcome => return outcome,
            }
        }
    }

    #[inline(always)]
    fn enter<U: Unit>(&self, subject: &[U], attempts: &mut Attempts, scratch: &mut Scratch) -> Outcome {
        let stack = scratch.native_stack.spare_capacity_mut().as_mut_ptr_range();
        let mut context = Context {
            attempts: *attempts,
            subject: subject.as_ptr().cast(),
            len: subject.len(),
            registers: scratch.registers.as_mut_ptr(),
            stack: stack.start.cast(),
            stack_limit: stack.end.cast(),
            interrupt: &raw const *scratch.interrupt,
        };
        // SAFETY: `compile` made a C function of this signature. The context points into borrows that
        // outlive the call, and `run` has checked what the invariants above rest on.
        let outcome = unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(&mut Context) -> Outcome>(self.code.start())(&mut context)
        };
        (attempts.start, attempts.fuel) = (context.attempts.start, context.attempts.fuel);
        outcome
    }
}

/// The address of a function that takes the context, the position and a group's first register. It
/// gives the position after matching that group's text again, or -1.
pub(super) fn back_reference_helper(encoding: Encoding, direction: Direction, folding: Option<CaseFolding>) -> usize {
    fn select<U: Unit, const FORWARD: bool>(folding: Option<CaseFolding>) -> usize {
        let helper = match folding {
            None => back_reference::<U, FORWARD, false, false>,
            Some(CaseFolding::Legacy) => back_reference::<U, FORWARD, true, false>,
            Some(CaseFolding::Unicode) => back_reference::<U, FORWARD, true, true>,
        };
        helper as usize
    }
    match (encoding, direction) {
        (Encoding::Latin1, Direction::Forward) => select::<u8, true>(folding),
        (Encoding::Latin1, Direction::Backward) => select::<u8, false>(folding),
        (Encoding::Utf16, Direction::Forward) => select::<u16, true>(folding),
        (Encoding::Utf16, Direction::Backward) => select::<u16, false>(folding),
    }
}

/// # Safety
///
/// `context` is that of a running match on units of `U`, and `start` is a group's first register.
unsafe extern "C" fn back_reference<U: Unit, const FORWARD: bool, const IGNORE_CASE: bool, const UNICODE: bool>(
    context: &Context,
    position: usize,
    start: u32,
) -> isize {
    // SAFETY: the context describes a live subject, and every group has two registers.
    let (subject, bounds) = unsafe {
        let bounds = context.registers.add(Register(start).index()).cast::<[u32; 2]>().read();
        (std::slice::from_raw_parts(context.subject.cast::<U>(), context.len), bounds)
    };
    let direction = if FORWARD { Direction::Forward } else { Direction::Backward };
    let folding = IGNORE_CASE.then_some(if UNICODE { CaseFolding::Unicode } else { CaseFolding::Legacy });
    match_again(subject, position, bounds, direction, folding).map_or(-1, |position| position as isize)
}
