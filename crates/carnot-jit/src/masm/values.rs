//! Testing, boxing and unboxing values.

use std::ops::RangeInclusive;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S32};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{FloatCondition, FloatRegister, Label, NegativeZero, Register, Test};
use carnot_vm::{Kind, StringCell, Value, offsets};

use super::Masm;
use crate::convention::*;
use crate::operations::Helper;

fn bits_test(nonzero: bool) -> Test {
    if nonzero { Test::NonZero } else { Test::Zero }
}

/// Each `branch_if_…` jumps when the answer equals `when`.
impl Masm<'_> {
    pub fn branch_if_cell(&mut self, value: Register, when: bool, target: Label) {
        self.branch_test(W64, bits_test(!when), at(VM, offsets::NOT_CELL_MASK), value, target);
    }

    pub fn branch_if_int(&mut self, value: Register, when: bool, target: Label) {
        self.branch(W64, if when { AboveOrEqual } else { Below }, value, TAG, target);
    }

    pub fn branch_if_number(&mut self, value: Register, when: bool, target: Label) {
        self.branch_test(W64, bits_test(when), value, TAG, target);
    }

    /// For a constant such as `undefined`, whose bits are few.
    pub fn branch_if_constant(&mut self, value: Register, constant: Value, when: bool, target: Label) {
        self.branch(W64, if when { Equal } else { NotEqual }, value, constant.bits() as i32, target);
    }

    /// For the two constants that differ from `first` in at most `bit`.
    pub fn branch_if_either(
        &mut self,
        value: Register,
        first: Value,
        bit: u64,
        scratch: Register,
        when: bool,
        target: Label,
    ) {
        self.and(W64, scratch, value, !bit as i32);
        self.branch_if_constant(scratch, first, when, target);
    }

    /// Runs `check` with the label to jump to, and the answer on which to jump, if `rule_out` falls through;
    /// where that jumps instead, the answer is no.
    fn both(
        &mut self,
        when: bool,
        target: Label,
        rule_out: impl FnOnce(&mut Self, Label),
        check: impl FnOnce(&mut Self),
    ) {
        let no = if when { self.near_label() } else { target };
        rule_out(self, no);
        check(self);
        if when {
            self.bind(no);
        }
    }

    pub fn branch_if_cell_kind(&mut self, cell: Register, kinds: RangeInclusive<Kind>, when: bool, target: Label) {
        let (first, last, kind) = (*kinds.start() as i32, *kinds.end() as i32, at(cell, KIND));
        let holds = |condition: carnot_asm::Condition| if when { condition } else { condition.negate() };
        if first == last {
            self.branch(S8, holds(Equal), kind, first, target);
        } else if *kinds.end() == Kind::Closure {
            self.branch(S8, holds(AboveOrEqual), kind, first, target);
        } else {
            let rule_out = |masm: &mut Self, no| masm.branch(S8, Below, kind, first, no);
            self.both(when, target, rule_out, |masm| masm.branch(S8, holds(BelowOrEqual), kind, last, target));
        }
    }

    pub fn branch_if_kind(&mut self, value: Register, kinds: RangeInclusive<Kind>, when: bool, target: Label) {
        let rule_out = |masm: &mut Self, no| masm.branch_if_cell(value, false, no);
        self.both(when, target, rule_out, |masm| masm.branch_if_cell_kind(value, kinds, when, target));
    }

    pub fn branch_if_passes(
        &mut self,
        value: Register,
        test: carnot_bytecode::Test,
        scratch: Register,
        when: bool,
        target: Label,
    ) {
        use carnot_bytecode::Test as T;
        match test {
            T::Undefined => self.branch_if_constant(value, Value::UNDEFINED, when, target),
            T::Null => self.branch_if_constant(value, Value::NULL, when, target),
            T::Empty => self.branch_if_constant(value, Value::EMPTY, when, target),
            T::Nullish => self.branch_if_either(value, Value::NULL, Value::UNDEFINED_BIT, scratch, when, target),
            T::TypeOfBoolean => self.branch_if_either(value, Value::FALSE, 1, scratch, when, target),
            T::TypeOfNumber => self.branch_if_number(value, when, target),
            T::Object => self.branch_if_kind(value, Kind::FIRST_OBJECT..=Kind::Closure, when, target),
            T::TypeOfFunction => self.branch_if_kind(value, Kind::FIRST_CALLABLE..=Kind::Closure, when, target),
            T::TypeOfString => self.branch_if_kind(value, Kind::String..=Kind::String, when, target),
            T::TypeOfSymbol => self.branch_if_kind(value, Kind::Symbol..=Kind::Symbol, when, target),
            T::TypeOfBigInt => self.branch_if_kind(value, Kind::BigInt..=Kind::BigInt, when, target),
            T::TypeOfObject => self.decide(when, target, |masm, yes, _| {
                masm.branch_if_constant(value, Value::NULL, true, yes);
                masm.branch_if_kind(value, Kind::FIRST_OBJECT..=Kind::Proxy, when, target);
            }),
        }
    }

    /// Gives `body` the labels for a yes and for a no; one is `target`, and the other lies right after the body.
    pub fn decide(&mut self, when: bool, target: Label, body: impl FnOnce(&mut Self, Label, Label)) {
        let next = self.label();
        if when {
            body(self, target, next)
        } else {
            body(self, next, target)
        }
        self.bind(next);
    }

    pub fn branch_if_truthy(&mut self, value: Register, scratch: Register, when: bool, target: Label) {
        self.decide(when, target, |masm, yes, no| {
            let (immediate, primitive, double) = (masm.near_label(), masm.label(), masm.label());
            masm.branch_if_constant(value, Value::TRUE, true, yes);
            // The other constants are all small, and all falsy.
            masm.branch(W64, BelowOrEqual, value, Value::UNDEFINED.bits() as i32, no);
            masm.branch_if_number(value, true, immediate);
            masm.branch(S8, AboveOrEqual, at(value, KIND), Kind::FIRST_OBJECT as i32, yes);
            masm.jump(primitive);
            masm.bind(immediate);
            masm.branch_if_int(value, false, double);
            masm.branch(W32, if when { NotEqual } else { Equal }, value, 0, target);

            masm.detour(primitive, |masm| {
                masm.branch(S8, Equal, at(value, KIND), Kind::Symbol as i32, yes);
                // A BigInt has its number of words where a string has its length.
                masm.branch(S32, NotEqual, at(value, StringCell::LENGTH_OFFSET), 0, yes);
                masm.jump(no);
                masm.bind(double);
                // Without its sign, a truthy double lies above zero and not above infinity.
                masm.add(W64, scratch, value, TAG);
                masm.shift_left(W64, scratch, scratch, 1);
                masm.sub(W64, scratch, scratch, 1);
                masm.shift_right_unsigned(W64, scratch, scratch, 53);
                masm.branch(W32, Below, scratch, 0x7FF, yes);
                masm.jump(no);
            });
        });
    }

    /// `===` for any two values.
    pub fn branch_if_strictly_equal(
        &mut self,
        left: Register,
        right: Register,
        scratch: Register,
        when: bool,
        target: Label,
    ) {
        self.decide(when, target, |masm, yes, no| {
            let (numbers, slow) = (masm.label(), masm.label());
            masm.or(W64, scratch, left, right);
            masm.branch_if_number(scratch, true, numbers);
            masm.branch(W64, Equal, left, right, yes);
            masm.branch_test(W32, Test::NonZero, scratch, 2, no);
            masm.branch(S8, Above, at(left, KIND), Kind::String as i32, no);
            // Two interned strings differ, and only strings have that flag among primitives.
            masm.load(S8, scratch, at(left, FLAGS));
            masm.and(W32, scratch, scratch, StringCell::INTERNED as i32);
            masm.branch(S8, Above, at(right, KIND), Kind::String as i32, no);
            masm.branch_test(S8, Test::Zero, at(right, FLAGS), scratch, slow);
            if !when {
                masm.jump(no);
            }

            masm.detour(numbers, |masm| {
                let (mixed, compare) = (masm.near_label(), masm.near_label());
                masm.and(W64, scratch, left, right);
                masm.branch_if_int(scratch, false, mixed);
                masm.branch(W32, Equal, left, right, yes);
                masm.jump(no);
                masm.bind(mixed);
                masm.branch_if_number(left, false, no);
                masm.branch_if_number(right, false, no);
                masm.jump(compare);
                masm.bind(slow);
                // Equal strings have equal lengths, and equal BigInts have equal sizes.
                masm.branch(
                    S32,
                    NotEqual,
                    at(left, StringCell::LENGTH_OFFSET),
                    at(right, StringCell::LENGTH_OFFSET),
                    no,
                );
                masm.bind(compare);
                masm.call_helper(Helper::StrictEquals, Some(scratch), |masm| masm.pass(left, right));
                masm.branch(W32, NotEqual, scratch, 0, yes);
                masm.jump(no);
            });
        });
    }

    /// The upper half of `integer` must be zero, as it is after any 32-bit operation.
    pub fn box_int(&mut self, target: Register, integer: Register) {
        self.add(W64, target, integer, TAG);
    }

    /// The number must come from arithmetic on values, so that it is no NaN that looks like a tag.
    pub fn box_double(&mut self, target: Register, number: FloatRegister) {
        self.double_to_bits(target, number);
        self.sub(W64, target, target, TAG);
    }

    /// Picks the int32 form where the number has one.
    pub fn box_number(&mut self, target: Register, number: FloatRegister) {
        let (double, done) = (self.near_label(), self.near_label());
        self.double_to_int32(target, number, NegativeZero::Reject, double);
        self.box_int(target, target);
        self.jump(done);
        self.bind(double);
        self.box_double(target, number);
        self.bind(done);
    }

    /// Boxes a 64-bit integer. `target` may not be `integer`.
    pub fn box_wide(&mut self, target: Register, integer: Register, scratch: FloatRegister) {
        let (double, done) = (self.near_label(), self.near_label());
        self.sign_extend(S32, W64, target, integer);
        self.branch(W64, NotEqual, target, integer, double);
        self.zero_extend(S32, target, integer);
        self.box_int(target, target);
        self.jump(done);
        self.bind(double);
        self.int_to_double(W64, scratch, integer);
        self.box_double(target, scratch);
        self.bind(done);
    }

    /// Replaces any NaN, which may have come from outside, with the canonical one.
    pub fn canonicalize(&mut self, number: FloatRegister) {
        let nan = self.label();
        self.branch_double(FloatCondition::Unordered, number, number, nan);
        self.rejoining(nan, |masm| masm.mov_double_constant(number, f64::NAN));
    }

    pub fn unbox_number(&mut self, target: FloatRegister, value: Register, scratch: Register, not_number: Label) {
        let (integer, done) = (self.near_label(), self.near_label());
        self.branch_if_int(value, true, integer);
        self.branch_if_number(value, false, not_number);
        self.add(W64, scratch, value, TAG);
        self.bits_to_double(target, scratch);
        self.jump(done);
        self.bind(integer);
        self.int_to_double(W32, target, value);
        self.bind(done);
    }

    /// ToInt32
    pub fn truncate(&mut self, target: Register, number: FloatRegister) {
        let huge = self.label();
        self.truncate_double(W64, target, number, huge);
        self.rejoining(huge, |masm| {
            masm.call_helper(Helper::TruncateDouble, Some(target), |masm| masm.double_to_bits(A0, number))
        });
        self.zero_extend(S32, target, target);
    }

    /// ToInt32 of a number. `target` may not be `value`.
    pub fn truncate_value(&mut self, target: Register, value: Register, scratch: FloatRegister, not_number: Label) {
        let double = self.label();
        self.branch_if_int(value, false, double);
        self.zero_extend(S32, target, value);
        self.rejoining(double, |masm| {
            masm.branch_if_number(value, false, not_number);
            masm.add(W64, target, value, TAG);
            masm.bits_to_double(scratch, target);
            masm.truncate(target, scratch);
        });
    }
}
