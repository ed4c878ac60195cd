//! The assembler that knows values and cells. Stubs and both compilers emit through it.

mod cells;
mod elements;
mod values;

use std::ops::{Deref, DerefMut};

use carnot_asm::Condition::*;
use carnot_asm::Width::W64;
use carnot_asm::{Assembler, Label, Operand, Register, Section};
use carnot_vm::{Value, offsets};
pub use elements::element_scale;

use crate::convention::*;
use crate::operations::{Helper, Operation};
use crate::stubs::Targets;

pub struct Masm<'a> {
    asm: &'a mut Assembler,
    pub targets: &'a Targets,
}

impl Deref for Masm<'_> {
    type Target = Assembler;

    #[inline(always)]
    fn deref(&self) -> &Assembler {
        self.asm
    }
}

impl DerefMut for Masm<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Assembler {
        self.asm
    }
}

/// Code that lies out of line, in the cold section. Code that is already there is jumped around.
pub struct Detour {
    outer: Section,
    past: Option<Label>,
}

impl<'a> Masm<'a> {
    pub fn new(asm: &'a mut Assembler, targets: &'a Targets) -> Self {
        asm.reset();
        Masm { asm, targets }
    }

    /// Starts a detour at `entry`. It must end in a jump.
    pub fn begin_detour(&mut self, entry: Label) -> Detour {
        let outer = self.switch_section(Section::Cold);
        let past = (outer == Section::Cold).then(|| self.label());
        past.into_iter().for_each(|past| self.jump(past));
        self.bind(entry);
        Detour { outer, past }
    }

    pub fn end_detour(&mut self, Detour { outer, past }: Detour) {
        past.into_iter().for_each(|past| self.bind(past));
        self.switch_section(outer);
    }

    /// Emits `body` out of line at `entry`; it ends in a jump.
    pub fn detour(&mut self, entry: Label, body: impl FnOnce(&mut Self)) {
        let detour = self.begin_detour(entry);
        body(self);
        self.end_detour(detour);
    }

    /// Emits `body` out of line at `entry`, and has it come back to this point.
    pub fn rejoining(&mut self, entry: Label, body: impl FnOnce(&mut Self)) {
        let back = self.here();
        self.detour(entry, |masm| {
            body(masm);
            masm.jump(back);
        });
    }

    pub fn mov_value(&mut self, target: Register, value: Value) {
        self.mov_bits(target, value.bits());
    }

    /// As `mov_value`, for bits that may also be a raw word.
    pub fn mov_bits(&mut self, target: Register, bits: u64) {
        match i32::try_from(bits.wrapping_sub(Value::NUMBER_TAG)) {
            Ok(integer) => self.load_address(target, at(TAG, integer as usize)),
            Err(_) => self.mov_immediate(target, bits),
        }
    }

    /// The arguments are in `A1` and on.
    pub fn call_operation(&mut self, operation: Operation) {
        let thunk = self.targets.operation(operation);
        self.call_absolute(thunk);
    }

    /// Changes no register but `result`. `arguments` sets `A0` and `A1`.
    pub fn call_helper(&mut self, helper: Helper, result: Option<Register>, arguments: impl FnOnce(&mut Self)) {
        let stub = self.targets.helper(helper);
        self.push_pair(A1, A0);
        arguments(self);
        self.call_without_frame(stub);
        match result {
            Some(A0) => self.store(W64, at(Register::STACK, 0), A0),
            Some(A1) => self.store(W64, at(Register::STACK, 8), A0),
            Some(result) => self.mov(W64, result, A0),
            None => {}
        }
        self.pop_pair(A1, A0);
    }

    /// Moves two operands, which may be those registers in any order, into `A0` and `A1`.
    pub fn pass(&mut self, first: Register, second: impl Into<Operand>) {
        let second = second.into();
        if first == A1 {
            self.mov(W64, A0, second);
            self.swap(A0, A1);
        } else {
            self.mov(W64, A1, second);
            self.mov(W64, A0, first);
        }
    }

    /// Branches if the stack is nearly full or an interrupt waits.
    pub fn poll(&mut self, interrupted: Label) {
        self.branch(W64, Below, Register::STACK, at(VM, offsets::STACK_LIMIT), interrupted);
    }

    /// Branches if the call that just returned has thrown.
    pub fn branch_if_thrown(&mut self, target: Label) {
        self.branch(W64, Equal, RESULT, 0, target);
    }

    /// Lays the registers of a call at `frame`, where the arguments past the fourth already are.
    pub fn spill_call(&mut self, frame: Register, arguments: usize) {
        self.store(W64, callee_slot(frame), CALLEE);
        self.store(W64, frame_slot(frame, 0), THIS);
        for (index, &register) in ARGUMENTS.iter().enumerate().take(arguments) {
            self.store(W64, frame_slot(frame, 1 + index), register);
        }
    }

    /// Fills the parameters at `frame` from `COUNT` up to `parameters` with `undefined`. `COUNT` must be less.
    pub fn pad_parameters(&mut self, frame: Register, parameters: usize, scratch: Register) {
        self.mov(W64, scratch, COUNT);
        let again = self.here();
        self.add(W64, scratch, scratch, 1);
        self.store_immediate(
            carnot_asm::Address::indexed(frame, scratch, carnot_asm::Scale::X8, 0),
            Value::UNDEFINED.bits(),
        );
        self.branch(W64, Below, scratch, parameters as i32, again);
    }
}
