//! Conditions, as branches and as values.

use std::mem::offset_of;

use carnot_asm::Size::{S8, S32};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Condition, Label, Operand, Register, Scale, Size, Test};
use carnot_ir::{Place, Predicate, Type};
use carnot_vm::{Kind, Shape, offsets};

use super::memory::size_of_format;
use super::{Generator, Operands};
use crate::convention::*;
use crate::optimizer::builder::test_for;

impl Generator<'_> {
    fn first_operand(&self, load: Option<Place>, operands: &Operands) -> (Size, Operand) {
        let register = operands.inputs[0].register();
        match load {
            Some(place) => (size_of_format(place.format), Address::new(register, place.offset).into()),
            None => (self.width_of(self.graph.inputs(operands.node)[0]).into(), register.into()),
        }
    }

    /// Jumps if the predicate's answer equals `when`.
    pub(super) fn branch_on(
        &mut self,
        predicate: Predicate,
        load: Option<Place>,
        operands: &Operands,
        when: bool,
        target: Label,
    ) {
        self.branch_with_scratch(predicate, load, operands, operands.temporary, when, target);
    }

    fn branch_with_scratch(
        &mut self,
        predicate: Predicate,
        load: Option<Place>,
        operands: &Operands,
        scratch: Register,
        when: bool,
        target: Label,
    ) {
        let inputs = &operands.inputs;
        match predicate {
            Predicate::Compare(condition) => {
                let (size, left) = self.first_operand(load, operands);
                self.masm.branch(
                    size,
                    if when { condition } else { condition.negate() },
                    left,
                    inputs[1].operand(),
                    target,
                );
            }
            Predicate::Intersects => {
                let (size, left) = self.first_operand(load, operands);
                self.masm.branch_test(
                    size,
                    if when { Test::NonZero } else { Test::Zero },
                    left,
                    inputs[1].operand(),
                    target,
                );
            }
            Predicate::CompareFloat(condition) => {
                self.masm.branch_double(
                    if when { condition } else { condition.negate() },
                    inputs[0].float(),
                    inputs[1].float(),
                    target,
                );
            }
            Predicate::Is(Type::CELL) => self.masm.branch_if_cell(inputs[0].register(), when, target),
            Predicate::Is(Type::INT32) => self.masm.branch_if_int(inputs[0].register(), when, target),
            Predicate::Is(kind) => self.masm.branch_if_passes(
                inputs[0].register(),
                test_for(kind).expect("the builder asks for no other type"),
                scratch,
                when,
                target,
            ),
            Predicate::Truthy => self.masm.branch_if_truthy(inputs[0].register(), scratch, when, target),
            Predicate::StrictlyEqual => {
                self.masm.branch_if_strictly_equal(inputs[0].register(), inputs[1].register(), scratch, when, target)
            }
        }
    }

    pub(super) fn materialize_test(&mut self, predicate: Predicate, operands: &Operands) {
        let (target, inputs) = (operands.result.register(), &operands.inputs);
        match predicate {
            Predicate::Compare(condition) => {
                let (size, left) = self.first_operand(None, operands);
                self.masm.set(size, condition, target, left, inputs[1].operand());
            }
            Predicate::CompareFloat(condition) => {
                self.masm.set_double(condition, target, inputs[0].float(), inputs[1].float())
            }
            Predicate::Intersects | Predicate::Is(_) | Predicate::Truthy | Predicate::StrictlyEqual => {
                let no = self.masm.label();
                self.branch_with_scratch(predicate, None, operands, target, false, no);
                self.one_unless(no, target);
            }
        }
    }

    /// Sets `target` to one here, and to zero at `no`.
    fn one_unless(&mut self, no: Label, target: Register) {
        let done = self.masm.near_label();
        self.masm.mov(W32, target, 1);
        self.masm.jump(done);
        self.masm.bind(no);
        self.masm.mov(W32, target, 0);
        self.masm.bind(done);
    }

    pub(super) fn inherits(&mut self, operands: &Operands) {
        let (exit, no) = (self.exit_label(operands), self.masm.label());
        let (masm, shapes, object) = (&mut self.masm, operands.result.register(), operands.temporary);
        masm.branch_if_kind(operands.inputs[0].register(), Kind::FIRST_OBJECT..=Kind::Closure, false, no);
        masm.mov(W64, object, operands.inputs[0].register());
        masm.load(W64, shapes, at(VM, offsets::SHAPES));
        let (again, ordinary) = (masm.here(), masm.near_label());
        masm.branch(S8, Condition::Below, at(object, KIND), Kind::Proxy as i32, ordinary);
        masm.branch(S8, Condition::BelowOrEqual, at(object, KIND), Kind::CallableProxy as i32, exit);
        masm.bind(ordinary);
        masm.load(S32, object, at(object, SHAPE));
        masm.load(W64, object, Address::indexed(shapes, object, Scale::X8, 0));
        masm.load(W64, object, at(object, offset_of!(Shape, prototype)));
        masm.branch(W64, Condition::Equal, object, 0, no);
        masm.branch(W64, Condition::NotEqual, object, operands.inputs[1].register(), again);
        self.one_unless(no, shapes);
    }
}
