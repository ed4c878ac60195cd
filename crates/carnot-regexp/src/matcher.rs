//! A pattern compiled for one encoding, and the choice of the tier that runs it.
//!
//! Every tier runs on fuel, about a unit for each step. When the fuel is spent, the next tier takes
//! over from the start of the current attempt: native code after the interpreter, and the
//! memoizing program after either.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use crate::memo::Failures;
use crate::program::{self, Program};
use crate::search::Plan;
use crate::syntax::Pattern;
use crate::text::{Encoding, Unit};
use crate::{MatchError, Scratch, Tiering, interpreter, tree};

/// Memoizing is worth its cost after this many steps for each unit of the subject, on top of one
/// for each instruction.
const STEPS_PER_UNIT: i64 = 64;
const MIN_STEPS: i64 = 50_000;

/// The starts that remain to be tried, and the fuel for that.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Attempts {
    pub start: usize,
    pub last: usize,
    pub fuel: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum Outcome {
    Failed,
    Matched,
    OutOfFuel,
    Interrupted,
    StackFull,
}

pub(crate) struct Matcher {
    plan: Plan,
    program: Program,
    memoizing: OnceLock<Box<Program>>,
    #[cfg(feature = "jit")]
    native: crate::native::Tier,
}

impl Matcher {
    pub fn new(pattern: &Pattern, encoding: Encoding) -> Self {
        let root = tree::resolve(pattern, encoding);
        let program = program::lower(pattern, &root, false);
        Self {
            plan: Plan::new(&root),
            memoizing: OnceLock::new(),
            #[cfg(feature = "jit")]
            native: crate::native::Tier::new(&program),
            program,
        }
    }

    /// Leaves the captures in the scratch registers.
    #[inline(always)]
    pub fn find<U: Unit>(
        &self,
        pattern: &Pattern,
        subject: &[U],
        start: usize,
        sticky: bool,
        scratch: &mut Scratch,
    ) -> Result<bool, MatchError> {
        let Some(last) = self.plan.last_start(subject, start, sticky) else { return Ok(false) };
        let fuel = match scratch.tiering {
            _ if pattern.has_back_references => i64::MAX,
            Tiering::Memoized => -1,
            _ => MIN_STEPS + (subject.len() - start) as i64 * (STEPS_PER_UNIT + self.program.instructions.len() as i64),
        };
        let mut attempts = Attempts { start, last, fuel };
        let outcome = match self.run_compiled(subject, &mut attempts, scratch) {
            Some(outcome) if outcome != Outcome::OutOfFuel => outcome,
            tried => self.run_other_tiers(pattern, subject, attempts, scratch, tried.is_some()),
        };
        match outcome {
            Outcome::Matched => Ok(true),
            Outcome::Failed => Ok(false),
            Outcome::Interrupted => Err(MatchError::Interrupted),
            Outcome::StackFull => Err(MatchError::OutOfMemory),
            Outcome::OutOfFuel => unreachable!("the last tier has no limit on fuel"),
        }
    }

    /// `None` if there is no native code to run yet.
    #[inline(always)]
    #[cfg_attr(not(feature = "jit"), expect(unused_variables))]
    fn run_compiled<U: Unit>(&self, subject: &[U], attempts: &mut Attempts, scratch: &mut Scratch) -> Option<Outcome> {
        #[cfg(feature = "jit")]
        if let Some(code) = self.native.ready().filter(|_| scratch.tiering != Tiering::Interpreted) {
            reserve_registers(&self.program, scratch);
            return Some(self.search(
                subject,
                attempts,
                scratch,
                true,
                #[inline(always)]
                |window, scratch| code.run(subject, window, scratch),
            ));
        }
        None
    }

    #[inline(never)]
    fn run_other_tiers<U: Unit>(
        &self,
        pattern: &Pattern,
        subject: &[U],
        mut attempts: Attempts,
        scratch: &mut Scratch,
        is_out_of_fuel: bool,
    ) -> Outcome {
        match if is_out_of_fuel { Outcome::OutOfFuel } else { self.backtrack(subject, &mut attempts, scratch) } {
            Outcome::OutOfFuel => self.memoize(pattern, subject, &mut attempts, scratch),
            outcome => outcome,
        }
    }

    fn backtrack<U: Unit>(&self, subject: &[U], attempts: &mut Attempts, scratch: &mut Scratch) -> Outcome {
        reserve_registers(&self.program, scratch);
        #[cfg(feature = "jit")]
        if scratch.tiering != Tiering::Interpreted {
            if self.native.is_cold() && scratch.tiering != Tiering::Native {
                let outcome =
                    self.native.warm_up(attempts, |attempts| self.interpret(&self.program, subject, attempts, scratch));
                if outcome != Outcome::OutOfFuel || attempts.fuel < 0 {
                    return outcome;
                }
            }
            self.native.compile(&self.program, &self.plan, U::ENCODING);
            if let Some(outcome) = self.run_compiled(subject, attempts, scratch) {
                return outcome;
            }
        }
        self.interpret(&self.program, subject, attempts, scratch)
    }

    #[cold]
    fn memoize<U: Unit>(
        &self,
        pattern: &Pattern,
        subject: &[U],
        attempts: &mut Attempts,
        scratch: &mut Scratch,
    ) -> Outcome {
        let lower = || Box::new(program::lower(pattern, &tree::resolve(pattern, U::ENCODING), true));
        let program = self.memoizing.get_or_init(lower);
        reserve_registers(program, scratch);
        scratch.release_excess();
        attempts.fuel = i64::MAX;
        match self.interpret(program, subject, attempts, scratch) {
            // The plain program is slower, but its stack is far smaller.
            Outcome::StackFull => {
                scratch.release_excess();
                self.backtrack(subject, attempts, scratch)
            }
            outcome => outcome,
        }
    }

    #[inline(never)]
    fn interpret<U: Unit>(
        &self,
        program: &Program,
        subject: &[U],
        attempts: &mut Attempts,
        scratch: &mut Scratch,
    ) -> Outcome {
        let mut failures = Failures::default();
        self.search(subject, attempts, scratch, false, |window, scratch| {
            interpreter::run(program, subject, window, scratch, &mut failures)
        })
    }

    /// Hands `run` each window of starts that the plan cannot rule out.
    #[inline(always)]
    fn search<U: Unit>(
        &self,
        subject: &[U],
        attempts: &mut Attempts,
        scratch: &mut Scratch,
        run_filters: bool,
        mut run: impl FnMut(&mut Attempts, &mut Scratch) -> Outcome,
    ) -> Outcome {
        while let Some((start, last)) = self.plan.next_window(subject, attempts.start, attempts.last, run_filters) {
            let mut window = Attempts { start, last, fuel: attempts.fuel };
            let outcome = run(&mut window, scratch);
            (attempts.start, attempts.fuel) = (window.start, window.fuel);
            if outcome != Outcome::Failed || attempts.start > attempts.last {
                return outcome;
            }
            if scratch.interrupt.load(Ordering::Relaxed) {
                return Outcome::Interrupted;
            }
        }
        Outcome::Failed
    }
}

#[inline(always)]
fn reserve_registers(program: &Program, scratch: &mut Scratch) {
    if scratch.registers.len() < program.register_count as usize {
        scratch.registers.resize(program.register_count as usize, 0);
    }
}
