//! Where a graph starts: at a call, or in the middle of a frame that exists already.

use carnot_asm::Register;
use carnot_ir::{Alias, Format, IntOperator, NodeId, Op, Place, Repr, Type};
use carnot_vm::cache::Feedback;
use carnot_vm::{Code, Frame, FrameHeader, Gc, List, Scope, Subject, Tier, Value, Vm};

use super::{Activation, Actual, Build, Builder, Built};
use crate::convention::*;
use crate::stubs::Targets;
use crate::tiering;

/// After this many compilations of a function, the paths that never ran are compiled generically.
const HASTY_COMPILATIONS: u8 = 3;

impl<'a> Builder<'a> {
    /// Builds the function of `code`, from its start or from an offset where `frame` waits.
    pub fn build(
        vm: &'a mut Vm,
        targets: &'static Targets,
        code: Gc<Code>,
        feedback: Gc<Feedback>,
        resumed: Option<(Frame, u32)>,
        tier: Tier,
    ) -> Built {
        let may_rise = resumed.is_none() && tier < vm.options.max_tier;
        let constants = List::with_capacity(vm, 30);
        code.constants.set(vm, Some(constants));
        let is_thorough = tiering::baseline_of(feedback).history.borrow().invalidations >= HASTY_COMPILATIONS;
        let (graph, states, frames, watched) = Default::default();
        let is_listed = vm.options.diagnostics.is_synchronous() || vm.options.diagnostics.keeps_listings();
        let mut builder = Builder {
            is_listed,
            vm,
            targets,
            code,
            constants,
            graph,
            states,
            block: None,
            frames,
            eager_exit: None,
            watched,
            inlined: 0,
            last_this: None,
            is_thorough,
            tier,
            may_rise,
            has_held_back: false,
        };
        let entry = builder.graph.add_block();
        builder.start(entry);
        let entered = match resumed {
            Some((frame, offset)) => builder.enter_frame(feedback, frame, offset),
            None => builder.enter_call(feedback),
        };
        if entered.is_ok() {
            builder.function_from(resumed.map_or(0, |(_, offset)| offset));
        }
        if is_listed {
            builder.graph.annotate(String::new());
        }
        Built { graph: builder.graph, states: builder.states, rises: may_rise && builder.has_held_back }
    }

    pub(super) fn push_frame(&mut self, feedback: Gc<Feedback>, callee: NodeId, actual: Actual, leading: &[NodeId]) {
        let mut registers = vec![self.constant(Value::UNDEFINED); feedback.register_count.into()];
        let passed = leading.len().min(1 + usize::from(feedback.parameter_count));
        registers[..passed].copy_from_slice(&leading[..passed]);
        self.keep_alive(feedback.into());
        let (pending, back_edges, returns) = Default::default();
        let (code, analysis) = (feedback.code(), tiering::analysis_of(feedback));
        self.frames.push(Activation {
            feedback,
            code,
            analysis,
            callee,
            new_target: None,
            actual,
            registers,
            offset: 0,
            pending,
            back_edges,
            returns,
            callers: None,
        });
    }

    fn parameter(&mut self, register: Register, repr: Repr, kind: Type) -> NodeId {
        let node = self.emit(Op::Parameter(register.index() as u8), repr, &[]);
        self.typed(node, kind)
    }

    /// The closure as a constant, if the function has only ever had one.
    pub(super) fn specialize_callee(&mut self, feedback: Gc<Feedback>, callee: NodeId) -> NodeId {
        let record = feedback.record.get();
        record.only_closure().map_or(callee, |closure| {
            self.watch(Subject::of(record));
            self.constant(closure.into())
        })
    }

    fn enter_call(&mut self, feedback: Gc<Feedback>) -> Build<()> {
        let callee = self.parameter(CALLEE, Repr::Tagged, Type::CALLABLE);
        let in_registers = [THIS].into_iter().chain(ARGUMENTS).take(1 + usize::from(feedback.parameter_count));
        let mut leading: Vec<_> =
            in_registers.map(|register| self.parameter(register, Repr::Tagged, Type::VALUE)).collect();
        let (frame, count) =
            (self.parameter(FRAME, Repr::Word, Type::ANY), self.parameter(COUNT, Repr::Int32, Type::ANY));
        for index in leading.len()..=feedback.parameter_count.into() {
            leading.push(self.load_value(Place::word(index * 8, Alias::ENGINE), &[frame], Type::VALUE));
        }
        let first = self.offset_address(frame, 8);
        let actual = if feedback.code().keeps_arguments { Actual::OnStack { first, count } } else { Actual::Dropped };
        let callee = self.specialize_callee(feedback, callee);
        self.push_frame(feedback, callee, actual, &leading);
        Ok(())
    }

    fn enter_frame(&mut self, feedback: Gc<Feedback>, running: Frame, offset: u32) -> Build<()> {
        let frame = self.parameter(FRAME, Repr::Word, Type::ANY);
        let header = |address: carnot_asm::Address, format| Place {
            offset: address.offset,
            ..Place::new(0, format, Alias::ENGINE)
        };
        let callee = self.load_value(header(callee_slot(FRAME), Format::Word), &[frame], Type::CALLABLE);
        let actual = match (feedback.code().keeps_arguments, Feedback::is_coroutine(feedback.kind)) {
            (false, _) => Actual::Dropped,
            // A coroutine has made what it needs of its arguments before it can loop or suspend.
            (true, true) => Actual::Nodes(Vec::new()),
            (true, false) => {
                let count = self.load(header(count_slot(FRAME), Format::I32), Repr::Int32, &[frame]);
                let bytes = self.int_with(IntOperator::ShiftLeft, count, 3);
                let (bytes, end) = (
                    self.emit(Op::ZeroExtend, Repr::Word, &[bytes]),
                    self.offset_address(frame, -(size_of::<FrameHeader>() as i64)),
                );
                Actual::OnStack { first: self.emit(Op::Int(IntOperator::Subtract), Repr::Word, &[end, bytes]), count }
            }
        };
        let callee = self.specialize_callee(feedback, callee);
        self.push_frame(feedback, callee, actual, &[]);
        self.frame_mut().offset = offset;
        let live = self.frame().analysis.live_before(offset);
        for register in live.iter() {
            self.frame_mut().registers[register.index()] =
                self.load_value(Place::word(register.index() * 8, Alias::ENGINE), &[frame], Type::ANY);
        }
        if self.may_guess() && !Feedback::is_coroutine(feedback.kind) {
            for register in live.iter() {
                // SAFETY: the frame waits at this offset, so its live registers hold values.
                let value = unsafe { running.read(register) };
                self.specialize_register(register, value)?;
            }
        }
        Ok(())
    }

    /// Guesses that the loop is entered again with the same scopes, and with numbers where it has them now.
    fn specialize_register(&mut self, register: carnot_bytecode::Register, current: Value) -> Build<()> {
        let value = self.frame().registers[register.index()];
        let is_outermost = self.feedback().record.get().only_closure().is_some();
        self.frame_mut().registers[register.index()] =
            if current.downcast::<Scope>().is_some_and(|scope| is_outermost && scope.slots().len() > 8) {
                self.guard_equals(value, current)?
            } else if current.is_number() {
                let number = if current.is_int() { self.int32(value) } else { self.float64(value) };
                self.graph.boxed(number, true)
            } else {
                value
            };
        Ok(())
    }
}
