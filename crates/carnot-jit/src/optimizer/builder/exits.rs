//! Guards, calls, and the frame states that let both leave the code.

use carnot_asm::Condition;
use carnot_bytecode::{Instruction, Register, Role};
use carnot_ir::{Alias, Call, Convention, ExitId, Format, IntOperator, NodeId, OnThrow, Op, Place, Repr, Type};
use carnot_vm::offsets;

use super::{Actual, Build, Builder, Unreachable};
use crate::operations::{Operation, Query};
use crate::stubs::Stub;

/// Describes one interpreter frame. Its values are the callee, any kept arguments, and the registers; those
/// of its callers come before them.
pub struct FrameState {
    pub caller: Option<ExitId>,
    /// The address of the function's record, which the code keeps alive, and with it the bytecode.
    record: usize,
    pub code: &'static carnot_bytecode::FunctionCode,
    pub offset: u32,
    pub resume: Resume,
    pub kept: Kept,
    pub registers: Box<[Register]>,
}

impl FrameState {
    /// For the engine's thread only.
    pub fn record(&self) -> carnot_vm::Gc<carnot_vm::Record> {
        // SAFETY: the state belongs to code that is running.
        unsafe { carnot_vm::Gc::from_address(self.record) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// Run the instruction.
    Before,
    /// The call has done the instruction's work, and gives its result, or for a jump its condition.
    WithResult,
    /// The call has run the instruction on a frame at the top of the stack, which holds what it wrote.
    Detached,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    None,
    Values(u16),
    /// Two values: the address of the first, and their number.
    OnStack,
}

/// The counter behind `--stress-deopt`, which all engines share.
static STRESS_COUNTER: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);

impl Builder<'_> {
    pub(super) fn describe_frames(&mut self, resume: Resume) -> (ExitId, Vec<NodeId>) {
        let frame = self.frame();
        let live = match resume {
            Resume::Before => frame.analysis.live_before(frame.offset),
            Resume::WithResult | Resume::Detached => {
                frame.analysis.live_across(frame.code, frame.offset, self.current_instruction())
            }
        };
        let (caller, mut values) =
            frame.callers.clone().map_or((None, Vec::new()), |(exit, values)| (Some(exit), values));
        values.push(frame.callee);
        let kept = match &frame.actual {
            Actual::Dropped => Kept::None,
            Actual::Nodes(arguments) => {
                values.extend(arguments);
                Kept::Values(arguments.len() as u16)
            }
            &Actual::OnStack { first, count } => {
                values.extend([first, count]);
                Kept::OnStack
            }
        };
        let registers: Box<[_]> = live.iter().collect();
        values.extend(registers.iter().map(|register| frame.registers[register.index()]));
        let (record, code, offset) = (frame.feedback.record.get().address(), frame.code, frame.offset);
        self.states.push(FrameState { caller, record, code, offset, resume, kept, registers });
        (ExitId(self.states.len() as u32 - 1), values)
    }

    /// A node that may leave the code to run the current instruction again.
    pub(super) fn checked(&mut self, op: Op, repr: Repr, inputs: &[NodeId]) -> NodeId {
        let exit = self.eager_exit.take().unwrap_or_else(|| self.describe_frames(Resume::Before));
        let node = self.emit(op, repr, inputs);
        self.graph.set_exit(node, exit.0, &exit.1);
        self.eager_exit = Some(exit);
        node
    }

    pub(super) fn guard(&mut self, condition: NodeId) -> Build<()> {
        match self.graph.as_integer(condition) {
            Some(0) => return Err(self.deoptimize()),
            Some(_) => {}
            None => _ = self.checked(Op::Guard(true), Repr::None, &[condition]),
        }
        Ok(())
    }

    pub(super) fn guard_not(&mut self, condition: NodeId) -> Build<()> {
        let negated = self.not(condition);
        self.guard(negated)
    }

    pub(super) fn deoptimize(&mut self) -> Unreachable {
        self.checked(Op::Deoptimize, Repr::None, &[]);
        self.block = None;
        Unreachable
    }

    /// A guard that fails now and then.
    pub(super) fn stress_guard(&mut self) -> Build<()> {
        let (counter, place) =
            (self.word(STRESS_COUNTER.as_ptr().expose_provenance()), Place::new(0, Format::I32, Alias::ENGINE));
        let count = self.load(place, Repr::Int32, &[counter]);
        let count = self.int_with(IntOperator::Add, count, 1);
        self.store(place, counter, count);
        let phase = self.int_with(IntOperator::RemainderUnsigned, count, 997);
        self.guard_compare(Condition::NotEqual, phase, 0)
    }

    /// The frame with the handler for an exception here, by its depth, and that handler.
    fn handler(&self) -> Option<(usize, &'static carnot_bytecode::Handler)> {
        let frames = self.frames.iter().enumerate().rev();
        frames
            .filter_map(|(depth, frame)| {
                Some((depth, frame.code.handlers.iter().find(|handler| handler.covers.contains(&frame.offset))?))
            })
            .next()
    }

    /// A call that may throw. An exception that has been caught before gets an edge to its handler.
    pub(super) fn throwing_call(
        &mut self,
        target: usize,
        convention: Convention,
        inputs: &[NodeId],
        resume: Resume,
    ) -> NodeId {
        let handler = self.handler();
        let on_throw = match handler {
            None => OnThrow::Return,
            Some((depth, _)) if self.frames[depth].feedback.has_caught.get() => OnThrow::Continue,
            Some(_) => OnThrow::Deoptimize,
        };
        let (exit, values) = self.describe_frames(resume);
        let result = self.emit(Op::Call(Call { target, convention, on_throw }), Repr::Tagged, inputs);
        self.graph.set_exit(result, exit, &values);
        if let Some((depth, handler)) = handler.filter(|_| on_throw == OnThrow::Continue) {
            let has_thrown = self.compare_with(Condition::Equal, result, 0);
            let (thrown, returned) = self.fork(has_thrown);
            self.graph[thrown].is_cold = true;
            self.start(thrown);
            self.catch(depth, handler);
            self.start(returned);
        }
        self.typed(result, Type::VALUE)
    }

    fn catch(&mut self, depth: usize, handler: &carnot_bytecode::Handler) {
        let engine = self.engine();
        let exception =
            self.load_value(Place::word(offsets::EXCEPTION, Alias::ENGINE), &[engine], Type::VALUE | Type::EMPTY);
        let is_termination = self.is(exception, Type::EMPTY);
        let (terminated, caught) = self.fork(is_termination);
        self.start(terminated);
        self.rethrow();
        let mut registers = self.frames[depth].registers.clone();
        registers[handler.exception.index()] = exception;
        self.frames[depth].pending.entry(handler.target).or_default().push(super::Edge {
            block: caught,
            is_started: false,
            registers,
        });
    }

    /// Returns from the whole compiled function with the pending exception.
    pub(super) fn rethrow(&mut self) -> Unreachable {
        let zero = self.word(0);
        self.emit(Op::Return, Repr::None, &[zero]);
        self.block.take().into_iter().for_each(|block| self.graph[block].is_cold = block != self.graph.order[0]);
        Unreachable
    }

    /// Calls an operation that does the rest of the instruction's work.
    pub(super) fn operation(&mut self, operation: Operation, inputs: &[NodeId]) -> NodeId {
        self.throwing_call(self.targets.operation(operation), Convention::Operation, inputs, Resume::WithResult)
    }

    /// As `operation`, for one that runs no script.
    pub(super) fn simple_operation(&mut self, operation: Operation, inputs: &[NodeId], kind: Type) -> NodeId {
        let result =
            self.throwing_call(self.targets.operation(operation), Convention::Simple, inputs, Resume::WithResult);
        self.typed(result, kind)
    }

    pub(super) fn stub(&mut self, stub: Stub, inputs: &[NodeId]) -> NodeId {
        self.throwing_call(self.targets.stub(stub), Convention::Operation, inputs, Resume::WithResult)
    }

    pub(super) fn query(&mut self, query: Query, inputs: &[NodeId], kind: Type) -> NodeId {
        let result = self.emit(
            Op::Call(Call { target: query.address(), convention: Convention::Query, on_throw: OnThrow::Continue }),
            Repr::Tagged,
            inputs,
        );
        self.typed(result, kind)
    }

    /// Where the next frame of the JavaScript stack goes. Nothing lies there, so it serves as scratch memory.
    pub(super) fn top(&mut self) -> NodeId {
        let engine = self.engine();
        self.load(Place::word(offsets::TOP, Alias::OTHER), Repr::Word, &[engine])
    }

    /// Writes values to the registers of a frame at the top of the stack, and returns that frame.
    pub(super) fn spill(&mut self, values: impl IntoIterator<Item = (usize, NodeId)>) -> NodeId {
        let top = self.top();
        values.into_iter().for_each(|(index, value)| self.store(Place::word(index * 8, Alias::ENGINE), top, value));
        top
    }

    /// Has the VM run the current instruction, on a frame that holds just its operands.
    pub(super) fn execute(&mut self) -> Build<()> {
        let (instruction, mut reads, mut writes): (&Instruction, _, _) =
            (self.current_instruction(), Vec::new(), Vec::new());
        instruction.roles(|role| match role {
            Role::Reads(register) => reads.push((register.index(), self.frame().registers[register.index()])),
            Role::Writes(register) => writes.push(register),
            Role::JumpsBy(_) => {}
        });
        self.spill(reads);
        let inputs = [
            self.frame().callee,
            self.constant(self.feedback().into()),
            self.word(std::ptr::from_ref(instruction).expose_provenance()),
        ];
        self.throwing_call(
            self.targets.operation(Operation::ExecuteDetached),
            Convention::Operation,
            &inputs,
            Resume::Detached,
        );
        let top = self.top();
        for register in writes {
            self.frame_mut().registers[register.index()] =
                self.load_value(Place::word(register.index() * 8, Alias::ENGINE), &[top], Type::ANY);
        }
        Ok(())
    }
}
