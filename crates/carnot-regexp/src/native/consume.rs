//! The instructions that read the subject.

use carnot_asm::Width::{W32, W64};
use carnot_asm::{Condition, Label, Register, Size};

use super::compile::{BOUND, CHARACTER, CONTEXT, Compiler, FUEL, LEN, POSITION, STACK, START, SUBJECT, TEMPORARY};
use super::entry::back_reference_helper;
use super::stack::TOP_DATA;
use crate::byte_set::ByteSet;
use crate::program::{self, Class, Run, Upper};
use crate::syntax::UNBOUNDED;
use crate::text::{Direction, Encoding, LEAD_SURROGATES, TRAIL_SURROGATES};
use crate::unicode::CaseFolding;

impl<'a> Compiler<'a> {
    pub(super) fn advance(&mut self, direction: Direction, len: u32) {
        let len = len as i32;
        self.asm.add(W64, POSITION, POSITION, if direction == Direction::Forward { len } else { -len });
    }

    /// Branches on how the position compares with the edge that lies in `direction`.
    pub(super) fn branch_on_edge(&mut self, direction: Direction, condition: Condition, target: Label) {
        match direction {
            Direction::Forward => self.asm.branch(W64, condition, POSITION, LEN, target),
            Direction::Backward => self.asm.branch(W64, condition, POSITION, 0, target),
        }
    }

    pub(super) fn load_unit(&mut self, direction: Direction, at_edge: Label) {
        self.load_unit_into(CHARACTER, direction, at_edge);
    }

    fn load_unit_into(&mut self, target: Register, direction: Direction, at_edge: Label) {
        self.branch_on_edge(direction, Condition::Equal, at_edge);
        self.asm.load(
            self.unit_size(),
            target,
            self.unit_address(POSITION, -i32::from(direction == Direction::Backward)),
        );
    }

    /// Compares four bytes at a time, without moving.
    pub(super) fn compare_literal(&mut self, start: u32, len: u32, direction: Direction, mismatch: Label) {
        let mut units = &self.program.literals[start as usize..][..len as usize];
        let mut distance = if direction == Direction::Forward { 0 } else { -(len as i32) };
        self.require_units(len as i32, direction, mismatch);
        let unit_bytes = if self.encoding == Encoding::Latin1 { 1 } else { 2 };
        while !units.is_empty() {
            let (size, bytes) = match units.len() * unit_bytes {
                1 => (Size::S8, 1),
                2 | 3 => (Size::S16, 2),
                _ => (Size::S32, 4),
            };
            let chunk;
            (chunk, units) = units.split_at(bytes / unit_bytes);
            let pack = |high: i32, low: u16| high << (8 * unit_bytes) | i32::from(low);
            let value = chunk.iter().rev().map(|unit| unit.value).fold(0, pack);
            let mask = chunk.iter().rev().map(|unit| unit.mask).fold(0, pack);
            self.asm.load(size, CHARACTER, self.unit_address(POSITION, distance));
            if mask != 0 {
                self.asm.or(W32, CHARACTER, CHARACTER, mask);
            }
            self.asm.branch(W32, Condition::NotEqual, CHARACTER, value, mismatch);
            distance += chunk.len() as i32;
        }
    }

    fn require_units(&mut self, len: i32, direction: Direction, too_few: Label) {
        match direction {
            _ if len == 1 => self.branch_on_edge(direction, Condition::Equal, too_few),
            Direction::Backward => self.asm.branch(W64, Condition::Below, POSITION, len, too_few),
            Direction::Forward => {
                self.asm.add(W64, CHARACTER, POSITION, len);
                self.asm.branch(W64, Condition::Above, CHARACTER, LEN, too_few);
            }
        }
    }

    pub(super) fn peek(&mut self, class: &'a Class, direction: Direction, negated: bool) {
        let done = self.asm.near_label();
        self.load_unit(direction, if negated { done } else { self.fail });
        self.branch_on_class(class, negated, self.fail);
        self.asm.bind(done);
    }

    pub(super) fn word_boundary(&mut self, word: &'a Class, negated: bool) {
        let [outside_word, done] = [(); 2].map(|()| self.asm.label());
        self.load_unit(Direction::Backward, outside_word);
        self.branch_on_class(word, false, outside_word);
        self.peek(word, Direction::Forward, !negated);
        self.asm.jump(done);
        self.asm.bind(outside_word);
        self.peek(word, Direction::Forward, negated);
        self.asm.bind(done);
    }

    pub(super) fn code_point(&mut self, class: &'a Class, direction: Direction) {
        let (near, far, lead, trail) = match direction {
            Direction::Forward => (LEAD_SURROGATES.start, TRAIL_SURROGATES.start, CHARACTER, TEMPORARY),
            Direction::Backward => (TRAIL_SURROGATES.start, LEAD_SURROGATES.start, TEMPORARY, CHARACTER),
        };
        let (maybe_pair, decoded) = (self.asm.label(), self.asm.label());
        self.load_unit(direction, self.fail);
        self.advance(direction, 1);
        self.branch_on_surrogate(CHARACTER, near, Condition::Equal, maybe_pair);
        self.out_of_line(maybe_pair, |this| {
            this.load_unit_into(TEMPORARY, direction, decoded);
            this.branch_on_surrogate(TEMPORARY, far, Condition::NotEqual, decoded);
            this.advance(direction, 1);
            this.asm.shift_left(W32, lead, lead, 10);
            this.asm.add(W32, CHARACTER, lead, trail);
            let bias = (LEAD_SURROGATES.start << 10) + TRAIL_SURROGATES.start - 0x10000;
            this.asm.sub(W32, CHARACTER, CHARACTER, bias as i32);
            this.asm.jump(decoded);
        });
        self.asm.bind(decoded);
        self.branch_on_class(class, false, self.fail);
    }

    pub(super) fn code_point_boundary(&mut self) {
        let done = self.asm.near_label();
        self.load_unit(Direction::Forward, done);
        self.branch_on_surrogate(CHARACTER, TRAIL_SURROGATES.start, Condition::NotEqual, done);
        self.load_unit(Direction::Backward, done);
        self.branch_on_surrogate(CHARACTER, LEAD_SURROGATES.start, Condition::Equal, self.fail);
        self.asm.bind(done);
    }

    /// Branches on whether `unit` is a surrogate of the kind that begins at `first`.
    fn branch_on_surrogate(&mut self, unit: Register, first: u32, condition: Condition, target: Label) {
        self.asm.and(W32, BOUND, unit, !0x3FF);
        self.asm.branch(W32, condition, BOUND, first as i32, target);
    }

    pub(super) fn run(&mut self, run: Run) {
        self.asm.mov(W64, TEMPORARY, POSITION);
        let bound = if run.max == UNBOUNDED {
            LEN
        } else {
            self.asm.add(W64, BOUND, POSITION, run.max as i32);
            self.asm.select(W64, Condition::Below, BOUND, (BOUND, LEN), (BOUND, LEN));
            BOUND
        };
        self.skip_members(&self.program[run.class], bound);
        self.asm.sub(W64, CHARACTER, POSITION, TEMPORARY);
        self.asm.sub(W64, FUEL, FUEL, CHARACTER);
        if run.leads {
            self.asm.mov(W64, START, POSITION);
        }
        if run.min > 0 {
            self.asm.branch(W64, Condition::Below, CHARACTER, run.min as i32, self.fail);
        }
        if let Some(wanted) = run.give_back {
            self.asm.add(W64, TEMPORARY, TEMPORARY, run.min as i32);
            self.give_back(&self.program[wanted]);
        }
    }

    fn skip_members(&mut self, class: &'a Class, bound: Register) {
        if class.latin1 == ByteSet::ALL && (self.encoding == Encoding::Latin1 || class.upper == Upper::All) {
            return self.asm.mov(W64, POSITION, bound);
        }
        let done = self.asm.near_label();
        self.asm.sub(W64, POSITION, POSITION, 1);
        let next = self.asm.here();
        self.asm.add(W64, POSITION, POSITION, 1);
        self.asm.branch(W64, Condition::AboveOrEqual, POSITION, bound, done);
        self.asm.load(self.unit_size(), CHARACTER, self.unit_address(POSITION, 0));
        self.branch_on_class(class, true, next);
        self.asm.bind(done);
    }

    /// Pushes the entry of a run whose shortest end is in `TEMPORARY`. It stays until no end is left.
    fn give_back(&mut self, wanted: &Class) {
        let (below, handler, exhausted) = (self.fail, self.asm.label(), self.asm.near_label());
        self.push(handler, &[POSITION, TEMPORARY]);
        let resume = self.asm.here();
        self.out_of_line(handler, |this| {
            this.asm.load(W32, POSITION, TOP_DATA);
            let shorten = this.asm.here();
            this.asm.branch(W32, Condition::BelowOrEqual, POSITION, TOP_DATA.plus(4), exhausted);
            this.asm.sub(W64, POSITION, POSITION, 1);
            this.asm.load(this.unit_size(), CHARACTER, this.unit_address(POSITION, 0));
            this.branch_on_buckets(wanted, false, shorten);
            this.asm.store(W32, TOP_DATA, POSITION);
            this.spend_fuel();
            this.asm.jump(resume);
            this.asm.bind(exhausted);
            this.pop_and_fail(below);
        });
    }

    pub(super) fn back_reference(
        &mut self,
        start: program::Register,
        direction: Direction,
        folding: Option<CaseFolding>,
    ) {
        const LIVE: [(Register, Register); 3] = [(CONTEXT, CONTEXT), (SUBJECT, LEN), (STACK, START)];
        self.poll();
        LIVE.iter().for_each(|&(first, second)| self.asm.push_pair(first, second));
        // The position is the second argument already.
        self.asm.mov(W64, Register::ARGUMENTS[0], CONTEXT);
        self.asm.mov(W32, Register::ARGUMENTS[2], start.0 as i32);
        self.asm.call_absolute(back_reference_helper(self.encoding, direction, folding));
        LIVE.iter().rev().for_each(|&(first, second)| self.asm.pop_pair(first, second));
        self.asm.mov(W64, POSITION, Register::RETURN);
        self.asm.branch(W64, Condition::Less, POSITION, 0, self.fail);
    }
}
