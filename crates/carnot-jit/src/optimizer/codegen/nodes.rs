//! The code of each node.

use carnot_asm::Condition::*;
use carnot_asm::Size::S32;
use carnot_asm::Width;
use carnot_asm::Width::{W32, W64};
use carnot_ir::{NodeId, Op, Repr};
use carnot_vm::Value;

use super::{Generator, Operands, Source};
use crate::convention::{A0, RESULT};
use crate::operations::Helper;

impl Generator<'_> {
    pub(super) fn width_of(&self, node: NodeId) -> Width {
        if self.graph[node].repr.is_wide() { W64 } else { W32 }
    }

    pub(super) fn input_repr(&self, operands: &Operands, index: usize) -> Repr {
        self.graph[self.graph.inputs(operands.node)[index]].repr
    }

    pub(super) fn node(&mut self, operands: &Operands) {
        let &Operands { node, ref inputs, result, .. } = operands;
        let (register, float) = (|index: usize| inputs[index].register(), |index: usize| inputs[index].float());
        let successors = &self.graph[self.block].successors;
        match self.graph[node].op {
            Op::Constant(bits) => self.transfer(Source::Constant(bits), result),
            Op::Box(canonical) => self.boxed(canonical, operands),
            Op::Test(predicate) => self.materialize_test(predicate, operands),
            Op::Not => self.masm.xor(W32, result.register(), register(0), 1),
            Op::Pin => self.masm.mov(W32, result.register(), register(0)),
            Op::Select => {
                self.masm.select(W32, NotEqual, result.register(), (register(0), 0), (register(1), register(2)))
            }

            Op::Int(operator) => {
                self.int(operator, self.width_of(node), result.register(), register(0), inputs[1].operand())
            }
            Op::CountLeadingZeros => self.masm.count_leading_zeros(W32, result.register(), register(0)),
            Op::SignExtend => self.masm.sign_extend(S32, W64, result.register(), register(0)),
            Op::ZeroExtend | Op::Low => self.masm.zero_extend(S32, result.register(), register(0)),
            Op::Float(operator) => self.float(operator, operands),
            Op::FloatUnary(operator) => self.float_unary(operator, operands),
            Op::IntToFloat => {
                let width = self.width_of(self.graph.inputs(node)[0]);
                self.masm.int_to_double(width, result.float(), register(0));
            }
            Op::Truncate => self.masm.truncate(result.register(), float(0)),
            Op::TypeOf => {
                self.masm.call_helper(Helper::TypeOf, Some(result.register()), |masm| masm.mov(W64, A0, register(0)))
            }
            Op::CodeUnit => self.code_unit(result.register(), register(0), register(1), register(2)),

            Op::GuardOn(predicate, expected, load) => {
                let exit = self.exit_label(operands);
                self.branch_on(predicate, load, operands, !expected, exit);
            }
            Op::Checked(_) | Op::CheckInt32 | Op::CheckNumber | Op::CheckTruncate | Op::CheckExact(_) => {
                self.check(operands)
            }
            Op::Inherits => self.inherits(operands),

            Op::Load(place) => self.load(place, operands),
            Op::Store(place, barrier) => self.store(place, barrier, operands),
            Op::Allocate(size) => self.allocate(size, operands),
            Op::Flatten => self.flatten(register(0)),
            Op::Call(call) => self.call(call, operands),
            Op::Poll => {
                let interrupted = self.masm.label();
                self.poll_to(interrupted);
            }

            Op::Jump => self.jump_to(successors[0]),
            Op::BranchOn(predicate, expected, load) => {
                let falls_into_first =
                    self.falls_through_to(successors[0]) || self.graph[self.destination(successors[1])].is_cold;
                let (taken, other) =
                    (successors[usize::from(falls_into_first)], successors[usize::from(!falls_into_first)]);
                self.branch_on(predicate, load, operands, expected != falls_into_first, self.label(taken));
                self.jump_to(other);
            }
            Op::Switch => {
                let mut labels: Vec<_> = successors.iter().map(|&successor| self.label(successor)).collect();
                let otherwise = labels.pop().expect("a switch has a default");
                self.masm.branch(W32, AboveOrEqual, register(0), labels.len() as i32, otherwise);
                self.masm.mov(W32, operands.temporary, register(0));
                self.masm.jump_table(operands.temporary, &labels);
            }
            Op::Return => {
                self.transfer(inputs[0], Source::Register(RESULT));
                self.leave();
            }
            Op::Deoptimize => self.leave_through(self.exit_of(operands)),
            Op::Engine | Op::OwnAddress(_) | Op::Parameter(_) | Op::Phi | Op::Guard(_) | Op::Branch => {
                unreachable!("such nodes have no code")
            }
        }
    }

    fn boxed(&mut self, canonical: bool, operands: &Operands) {
        let (target, source) = (operands.result.register(), operands.inputs[0]);
        match self.input_repr(operands, 0) {
            _ if matches!(source, Source::Constant(_)) => self.transfer(self.immediate(operands.node), operands.result),
            Repr::Bool => self.masm.add(W32, target, source.register(), Value::FALSE.bits() as i32),
            Repr::Int32 => self.masm.box_int(target, source.register()),
            Repr::Float64 if canonical => self.masm.box_number(target, source.float()),
            Repr::Float64 => self.masm.box_double(target, source.float()),
            _ => self.masm.box_wide(target, source.register(), operands.float_temporary),
        }
    }
}
