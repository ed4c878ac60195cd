//! Code that all engines of a process share: thunks into Rust, entries, and the caches' common paths.

mod calls;
mod keyed;
mod named;

use std::mem::offset_of;
use std::sync::OnceLock;

use carnot_asm::Width::W64;
use carnot_asm::{Assembler, Code, FloatRegister, Label, Register};
use carnot_vm::cache::Feedback;
use carnot_vm::offsets;

use crate::convention::*;
use crate::masm::Masm;
use crate::operations::{Helper, Listed, Operation};

macro_rules! stubs {
    ($($(#[$meta:meta])* $name:ident => $emit:expr;)*) => {
        /// Unless it says otherwise, a stub takes the arguments of the operation of its name, and is like one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Stub {
            $($(#[$meta])* $name),*
        }

        const STUBS: &[fn(&mut Masm)] = &[$($emit),*];
    };
}

stubs! {
    /// The C function through which Rust enters compiled code.
    Enter => calls::enter;
    /// The entries of everything that has no compiled code.
    GenericCall => calls::generic_call;
    GenericConstruct => calls::generic_construct;
    /// The construction entries of compiled functions.
    Construct => |masm| calls::construct_base(masm, false);
    ConstructWithNewTarget => |masm| calls::construct_base(masm, true);
    ConstructDerived => calls::construct_derived;
    /// Called from an exit of optimized code, whose frame it finishes and returns from.
    Deoptimize => |masm| calls::deoptimize(masm, false);
    /// As `Deoptimize`, but returned to, with the exit's address in the frame.
    DeoptimizeOnReturn => |masm| calls::deoptimize(masm, true);
    CheckCallee => calls::check_callee;
    GetNamed => named::get_named;
    GetMegamorphic => named::get_megamorphic;
    SetNamed => named::set_named;
    GetKeyed => keyed::get_keyed;
    SetKeyed => keyed::set_keyed;
}

/// The addresses of the shared code.
#[derive(Default)]
pub struct Targets {
    operations: Vec<usize>,
    helpers: Vec<usize>,
    stubs: Vec<usize>,
    code: Vec<Code>,
}

impl Targets {
    /// `None` if this process cannot run compiled code.
    pub fn get() -> Option<&'static Targets> {
        static TARGETS: OnceLock<Option<Targets>> = OnceLock::new();
        TARGETS.get_or_init(|| carnot_asm::is_supported().then(Targets::generate)?).as_ref()
    }

    fn generate() -> Option<Targets> {
        let (mut targets, mut asm) = (Targets::default(), Assembler::new());
        targets.operations =
            targets.install(&mut asm, Operation::ALL, |masm, operation| thunk(masm, operation.address()))?;
        let mut preserving = None;
        targets.helpers =
            targets.install(&mut asm, Helper::ALL, |masm, helper| helper_stub(masm, *helper, &mut preserving))?;
        targets.stubs = targets.install(&mut asm, STUBS, |masm, emit| emit(masm))?;
        Some(targets)
    }

    fn install<T>(
        &mut self,
        asm: &mut Assembler,
        items: &[T],
        mut emit: impl FnMut(&mut Masm, &T),
    ) -> Option<Vec<usize>> {
        let mut masm = Masm::new(asm, self);
        let mut emit_one = |item| {
            masm.align(16);
            let start = masm.here();
            emit(&mut masm, item);
            start
        };
        let starts: Vec<_> = items.iter().map(&mut emit_one).collect();
        let code = asm.finish().ok()?;
        let addresses = starts.into_iter().map(|start| code.start() as usize + asm.label_offset(start)).collect();
        self.code.push(code);
        Some(addresses)
    }

    pub fn operation(&self, operation: Operation) -> usize {
        self.operations[operation as usize]
    }

    pub fn helper(&self, helper: Helper) -> usize {
        self.helpers[helper as usize]
    }

    pub fn stub(&self, stub: Stub) -> usize {
        self.stubs[stub as usize]
    }
}

/// Records the calling frame and its realm, and goes on to a Rust function. Overwrites `RESULT` and `A0`.
fn thunk(masm: &mut Masm, function: usize) {
    masm.store(W64, at(VM, offsets::EXIT_FRAME), Register::FRAME);
    masm.load_return_address(RESULT, 0);
    masm.store(W64, at(VM, offsets::EXIT_ADDRESS), RESULT);
    masm.load(W64, RESULT, OWNER);
    masm.load(W64, RESULT, at(RESULT, offset_of!(Feedback, realm)));
    masm.store(W64, at(VM, offsets::REALM), RESULT);
    masm.mov(W64, C_FIRST, VM);
    masm.tail_call_c(function);
}

impl Masm<'_> {
    /// Ends a stub by leaving the rest to an operation.
    fn tail_call(&mut self, operation: Operation) {
        let thunk = self.targets.operation(operation);
        self.jump_absolute(thunk);
    }
}

/// Calls a helper with the arguments in `A0` and `A1`, and its result in `A0`. The saved registers lie on
/// the stack, where the collector finds them.
fn helper_stub(masm: &mut Masm, helper: Helper, shared: &mut Option<Label>) {
    let others = Register::TEMPORARY[2..].iter().copied();
    let saved: Vec<_> = [RESULT, A2, A3, A4, A5, COUNT].into_iter().chain(others).collect();
    masm.enter_frame();
    masm.push_pair(saved[0], saved[1]);
    masm.mov_immediate(RESULT, helper.address() as u64);
    if let Some(shared) = *shared {
        return masm.jump(shared);
    }
    *shared = Some(masm.here());
    saved[2..].chunks(2).for_each(|pair| masm.push_pair(pair[0], pair[1]));
    masm.reserve_stack(8 * FloatRegister::ALLOCATABLE.len() as u32);
    // A stub without a frame may be the caller, so the alignment is unknown.
    masm.and(W64, Register::STACK, Register::STACK, -carnot_asm::frame::STACK_ALIGNMENT);
    let floats = || {
        FloatRegister::ALLOCATABLE
            .into_iter()
            .enumerate()
            .map(|(index, register)| (at(Register::STACK, index * 8), register))
    };
    floats().for_each(|(slot, register)| masm.store_double(slot, register));
    masm.mov(W64, A2, A1);
    masm.mov(W64, A1, A0);
    let function = if C_FIRST == RESULT { A0 } else { RESULT };
    masm.mov(W64, function, RESULT);
    masm.mov(W64, C_FIRST, VM);
    masm.call_indirect(function);
    masm.mov(W64, A0, RESULT);
    floats().for_each(|(slot, register)| masm.load_double(register, slot));
    (1..)
        .zip(saved)
        .for_each(|(index, register)| masm.load(W64, register, carnot_asm::Address::new(Register::FRAME, -8 * index)));
    masm.leave_frame();
    masm.ret();
}
