//! The ranges of int32 values, which remove checks for overflow, for -0 and of bounds.

use carnot_asm::{Condition, NegativeZero};

use super::Simplifier;
use crate::{Format, IntOperator, NodeId, Op, Predicate, Repr};

/// The least and the greatest value.
pub(super) type Range = (i64, i64);

pub(super) const INT32: Range = (i32::MIN as i64, i32::MAX as i64);

/// How many operations deep a range is followed, so that each costs a bounded time.
const DEEPEST: u32 = 3;

impl Simplifier<'_> {
    pub(super) fn range(&self, node: NodeId) -> Range {
        self.range_within(node, DEEPEST)
    }

    pub(super) fn is_not_negative(&self, node: NodeId) -> bool {
        !self.graph[node].repr.is_wide() && self.range(node).0 >= 0
    }

    fn range_within(&self, node: NodeId, depth: u32) -> Range {
        match self.graph.as_integer(node) {
            Some(value) => (value, value),
            None => intersect(self.range_of_operation(node, depth).unwrap_or(INT32), self.known_range(node)),
        }
    }

    fn range_of_operation(&self, node: NodeId, depth: u32) -> Option<Range> {
        let operand = |index: usize| {
            if depth == 0 { INT32 } else { self.range_within(self.graph.inputs(node)[index], depth - 1) }
        };
        let constant = || self.graph.as_integer(self.graph.inputs(node)[1]);
        match self.graph[node].op {
            _ if self.graph[node].repr == Repr::Bool => Some((0, 1)),
            Op::Load(place) if place.format == Format::U8 => Some((0, 255)),
            Op::CodeUnit => Some((0, 65535)),
            Op::Load(place) if place.format == Format::U16 => Some((0, 65535)),
            Op::Load(place) if place.format.size() < 4 => Some((-32768, 32767)),
            Op::Int(IntOperator::And) => {
                [operand(0), operand(1)].into_iter().filter(|range| range.0 >= 0).map(|range| (0, range.1)).min()
            }
            Op::Int(IntOperator::ShiftRight) => constant()
                .map(|shift| (operand(0), shift & 31))
                .map(|((low, high), shift)| (low >> shift, high >> shift)),
            Op::Int(IntOperator::ShiftRightUnsigned) => {
                constant().filter(|shift| shift & 31 != 0).map(|shift| (0, i64::from(u32::MAX) >> (shift & 31)))
            }
            Op::Int(IntOperator::RemainderUnsigned) => {
                constant().filter(|&divisor| divisor > 0).map(|divisor| (0, divisor - 1))
            }
            Op::Int(operator) if !self.graph[node].never_wraps => {
                combine(operator, operand(0), operand(1)).filter(|&range| fits(range))
            }
            Op::Int(operator) | Op::Checked(operator) => combine(operator, operand(0), operand(1)),
            Op::Phi => {
                self.step_of(node).map(|step| if step >= 0 { (operand(0).0, INT32.1) } else { (INT32.0, operand(0).1) })
            }
            _ => None,
        }
    }

    /// What each turn of a loop adds to one of its phis, if that is a constant and cannot wrap around.
    fn step_of(&self, phi: NodeId) -> Option<i64> {
        let &[_, next] = self.graph.inputs(phi) else { return None };
        let sign = match self.graph[next].op {
            Op::Int(_) if !self.graph[next].never_wraps => return None,
            Op::Int(IntOperator::Add) | Op::Checked(IntOperator::Add) => 1,
            Op::Int(IntOperator::Subtract) | Op::Checked(IntOperator::Subtract) => -1,
            _ => return None,
        };
        // The body of the loop may not have been simplified yet.
        let [mut counter, step] = self.graph.leading_inputs(next);
        if self.graph[counter].op == Op::CheckInt32 {
            counter = self.graph.unboxed(self.graph.inputs(counter)[0])?;
        }
        self.graph.as_integer(step).filter(|_| counter == phi).map(|step| sign * step)
    }

    /// Narrows the ranges of two integers by how they compare.
    pub(super) fn learn_order(&mut self, condition: Condition, truth: bool, [left, right]: [NodeId; 2]) {
        if self.graph[left].repr.is_wide() {
            return;
        }
        let (low, high, gap) = match (condition, truth) {
            (Condition::Less, true) | (Condition::Greater, false) => (left, right, i64::from(truth)),
            (Condition::Greater, true) | (Condition::Less, false) => (right, left, i64::from(truth)),
            (Condition::Below, true) if self.is_not_negative(right) => {
                return self.learn_range(left, (0, self.range(right).1 - 1));
            }
            _ => return,
        };
        let (least, greatest) = (self.range(low).0 + gap, self.range(high).1 - gap);
        self.learn_range(low, (INT32.0, greatest));
        self.learn_range(high, (least, INT32.1));
    }

    /// Whether an index is known to lie below a length, as it is in a loop that counts up to that length.
    pub(super) fn is_within(&mut self, mut index: NodeId, mut length: NodeId) -> bool {
        if self.graph[index].op == Op::SignExtend
            && let Some(narrow) = self.available(Op::CheckExact(NegativeZero::Accept), Repr::Int32, length)
        {
            (index, length) = (self.graph.inputs(index)[0], narrow);
        }
        let is_less = self.graph.float(Op::Test(Predicate::Compare(Condition::Less)), Repr::Bool, &[index, length]);
        self.known_truth(is_less) == Some(true) && self.is_not_negative(index)
    }
}

pub(super) fn fits((low, high): Range) -> bool {
    low >= INT32.0 && high <= INT32.1
}

/// Facts contradict each other only where the code cannot be reached, and then any range within int32 will do.
pub(super) fn intersect(first: Range, second: Range) -> Range {
    Some((first.0.max(second.0), first.1.min(second.1))).filter(|(low, high)| low <= high).unwrap_or(INT32)
}

pub(super) fn combine(operator: IntOperator, left: Range, right: Range) -> Option<Range> {
    let products = [left.0 * right.0, left.0 * right.1, left.1 * right.0, left.1 * right.1].into_iter();
    match operator {
        IntOperator::Add => Some((left.0 + right.0, left.1 + right.1)),
        IntOperator::Subtract => Some((left.0 - right.1, left.1 - right.0)),
        IntOperator::Multiply => products.clone().min().zip(products.max()),
        _ => None,
    }
}
