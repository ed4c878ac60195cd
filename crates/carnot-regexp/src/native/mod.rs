//! Programs as machine code.

mod classes;
mod compile;
mod consume;
mod entry;
mod stack;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering};

use self::entry::NativeCode;
use crate::matcher::{Attempts, Outcome};
use crate::program::Program;
use crate::search::Plan;
use crate::text::Encoding;

/// What compiling costs, in steps of the interpreter.
const BASE_COST: i64 = 600;
const COST_PER_INSTRUCTION: i64 = 40;
/// What each search costs the interpreter besides its steps.
const CALL_COST: i64 = 8;

/// The native code of one program, and the count that leads to it.
pub(crate) struct Tier {
    /// The steps that remain to be interpreted. A lost update only delays compiling.
    patience: AtomicI64,
    /// Holds `None` if this machine cannot run native code.
    code: OnceLock<Option<NativeCode>>,
}

impl Tier {
    pub fn new(program: &Program) -> Self {
        let patience = BASE_COST + COST_PER_INSTRUCTION * program.instructions.len() as i64;
        Self { patience: patience.into(), code: OnceLock::new() }
    }

    #[inline]
    pub fn is_cold(&self) -> bool {
        self.patience.load(Ordering::Relaxed) >= 0
    }

    /// Runs `interpret` on no more fuel than remains until compiling.
    pub fn warm_up(&self, attempts: &mut Attempts, interpret: impl FnOnce(&mut Attempts) -> Outcome) -> Outcome {
        let (total, patience) = (attempts.fuel, self.patience.load(Ordering::Relaxed));
        let granted = total.min(patience);
        attempts.fuel = granted;
        let outcome = interpret(attempts);
        let spent = granted - attempts.fuel;
        attempts.fuel = total - spent;
        self.patience.store(patience - spent - CALL_COST, Ordering::Relaxed);
        outcome
    }

    #[inline]
    pub fn compile(&self, program: &Program, plan: &Plan, encoding: Encoding) {
        self.code.get_or_init(|| NativeCode::new(program, plan, encoding));
    }

    #[inline]
    pub fn ready(&self) -> Option<&NativeCode> {
        self.code.get()?.as_ref()
    }
}
