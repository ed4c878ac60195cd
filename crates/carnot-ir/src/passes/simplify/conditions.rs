//! Folding conditions, and the guards and branches on them.

use carnot_asm::{Condition, FloatCondition};

use super::{Outcome, Simplifier};
use crate::{NodeId, Op, Predicate, Repr, Type};

impl Simplifier<'_> {
    pub(super) fn not(&mut self, condition: NodeId) -> NodeId {
        match self.graph.as_integer(condition) {
            Some(value) => self.graph.boolean(value == 0),
            None if self.graph[condition].op == Op::Not => self.graph.inputs(condition)[0],
            None => self.graph.float(Op::Not, Repr::Bool, &[condition]),
        }
    }

    pub(super) fn test(&mut self, predicate: Predicate, inputs: &[NodeId]) -> NodeId {
        let (left, right) = (inputs[0], inputs[inputs.len() - 1]);
        let folded = match predicate {
            Predicate::Compare(condition) => self.fold_compare(condition, left, right),
            Predicate::CompareFloat(condition) => self.fold_float_compare(condition, left, right),
            Predicate::Intersects => self
                .graph
                .as_integer(left)
                .zip(self.graph.as_integer(right))
                .map(|(left, right)| self.graph.boolean(left & right != 0)),
            Predicate::Is(kind) => Some(self.type_of(left))
                .filter(|known| known.is(kind) || !known.maybe(kind))
                .map(|known| self.graph.boolean(known.is(kind))),
            Predicate::Truthy => self.fold_truthy(left),
            Predicate::StrictlyEqual => self.fold_strict_equality(left, right),
        };
        folded.unwrap_or_else(|| {
            let node = self.graph.float(Op::Test(predicate), Repr::Bool, inputs);
            self.known_truth(node).map_or(node, |truth| self.graph.boolean(truth))
        })
    }

    fn compare(&mut self, condition: Condition, left: NodeId, right: NodeId) -> NodeId {
        self.test(Predicate::Compare(condition), &[left, right])
    }

    /// Leaves `Equal`, and the orderings that are strict, with any constant on the right.
    fn fold_compare(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Option<NodeId> {
        use Condition::*;
        if matches!(condition, NotEqual | LessOrEqual | GreaterOrEqual | BelowOrEqual | AboveOrEqual) {
            let opposite = self.compare(condition.negate(), left, right);
            return Some(self.not(opposite));
        }
        if self.graph.is_constant(left) && !self.graph.is_constant(right) {
            return Some(self.compare(condition.commute(), right, left));
        }
        let is_wide = self.graph[left].repr.is_wide();
        let values = self.graph.as_integer(self.known_value(left)).zip(self.graph.as_integer(right));
        let truth = match (condition, values) {
            _ if left == right => condition == Equal,
            (Equal, Some((left, right))) => left == right,
            (Less, Some((left, right))) => left < right,
            (Greater, Some((left, right))) => left > right,
            (Below, Some((left, right))) => (left as u64) < right as u64,
            (Above, Some((left, right))) => left as u64 > right as u64,
            (Equal, None) if is_wide => return self.are_distinct(left, right).then(|| self.graph.boolean(false)),
            (Below, None) if self.is_within(left, right) => true,
            (_, None) if !is_wide => self.compare_ranges(condition, left, right)?,
            _ => return None,
        };
        Some(self.graph.boolean(truth))
    }

    fn compare_ranges(&self, condition: Condition, left: NodeId, right: NodeId) -> Option<bool> {
        let (left, right) = (self.range(left), self.range(right));
        let is_signed = matches!(condition, Condition::Less | Condition::Greater | Condition::Equal);
        let (low, high) =
            if matches!(condition, Condition::Greater | Condition::Above) { (right, left) } else { (left, right) };
        match condition {
            _ if !is_signed && low.0.min(high.0) < 0 => None,
            Condition::Equal => (low.1 < high.0 || high.1 < low.0).then_some(false),
            _ => (low.1 < high.0 || low.0 >= high.1).then_some(low.1 < high.0),
        }
    }

    /// Whether two words cannot have the same bits.
    fn are_distinct(&self, left: NodeId, right: NodeId) -> bool {
        let is_fresh = |node: NodeId| matches!(self.graph[node].op, Op::Allocate(_));
        let is_exact = |node: NodeId| is_fresh(node) || matches!(self.graph[node].op, Op::Constant(_));
        let are_tagged = self.graph[left].repr == Repr::Tagged && self.graph[right].repr == Repr::Tagged;
        // Zero stands for a hole or an exception, which a box or a new cell never is.
        let is_value = self.graph.unboxed(left).is_some() || is_fresh(left);
        (are_tagged && !self.type_of(left).maybe(self.type_of(right)))
            || (is_exact(left) && is_exact(right) && self.graph[left].op != self.graph[right].op)
            || (is_value && self.graph.as_integer(right) == Some(0))
    }

    fn fold_float_compare(&mut self, condition: FloatCondition, left: NodeId, right: NodeId) -> Option<NodeId> {
        use FloatCondition as F;
        let on_integers = match condition {
            F::Equal => Condition::Equal,
            F::NotEqualOrUnordered => Condition::NotEqual,
            F::Less | F::LessOrUnordered => Condition::Less,
            F::LessOrEqual | F::LessOrEqualOrUnordered => Condition::LessOrEqual,
            F::Greater | F::GreaterOrUnordered => Condition::Greater,
            F::GreaterOrEqual | F::GreaterOrEqualOrUnordered => Condition::GreaterOrEqual,
            F::NotEqual | F::EqualOrUnordered | F::Ordered | F::Unordered => return None,
        };
        let (mut left, mut right) = self.integer_in(left).zip(self.integer_in(right))?;
        if self.graph[left].repr.is_wide() || self.graph[right].repr.is_wide() {
            (left, right) = (self.widen(left), self.widen(right));
        }
        Some(self.compare(on_integers, left, right))
    }

    fn fold_truthy(&mut self, value: NodeId) -> Option<NodeId> {
        let Some(unboxed) = self.unboxed(value) else {
            let kind = self.type_of(value);
            if kind.is(Type::BOOLEAN) {
                let yes = self.graph.boolean(true);
                let yes = self.graph.boxed(yes, false);
                return Some(self.compare(Condition::Equal, value, yes));
            }
            if !kind.is(Type::NULLISH | Type::OBJECT | Type::SYMBOL) {
                return None;
            }
            let is_nullish = self.test(Predicate::Is(Type::NULLISH), &[value]);
            return Some(self.not(is_nullish));
        };
        let zero = self.graph.constant(self.graph[unboxed].repr, 0);
        Some(match self.graph[unboxed].repr {
            Repr::Bool => unboxed,
            Repr::Float64 => self.test(Predicate::CompareFloat(FloatCondition::NotEqual), &[unboxed, zero]),
            _ => self.compare(Condition::NotEqual, unboxed, zero),
        })
    }

    fn fold_strict_equality(&mut self, left: NodeId, right: NodeId) -> Option<NodeId> {
        let [left_type, right_type] = [left, right]
            .map(|value| self.type_of(value))
            .map(|kind| if kind.maybe(Type::NUMBER) { kind | Type::NUMBER } else { kind });
        if !left_type.maybe(right_type) {
            return Some(self.graph.boolean(false));
        }
        match self.unboxed(left).zip(self.unboxed(right)) {
            Some((left, right)) if self.graph[left].repr == Repr::Bool => {
                Some(self.compare(Condition::Equal, left, right))
            }
            Some((left, right)) => {
                let operands = [self.as_double(left), self.as_double(right)];
                Some(self.test(Predicate::CompareFloat(FloatCondition::Equal), &operands))
            }
            None => (left_type & right_type).is(Type::UNIQUE).then(|| self.compare(Condition::Equal, left, right)),
        }
    }

    pub(super) fn fold_control(&mut self, node: NodeId) -> Outcome {
        let (op, mut inputs) = (self.graph[node].op, self.graph.inputs(node).to_vec());
        if self.graph[inputs[0]].op == Op::Not {
            inputs[0] = self.graph.inputs(inputs[0])[0];
            match op {
                Op::Branch => self.graph[self.block].successors.swap(0, 1),
                Op::Select => inputs.swap(1, 2),
                _ => {}
            }
            self.graph.rewrite(node, if let Op::Guard(expected) = op { Op::Guard(!expected) } else { op }, &inputs);
        }
        let successors = &self.graph[self.block].successors;
        let taken = match (self.graph[node].op, self.known_truth(inputs[0])) {
            (Op::Switch, _) => {
                self.graph.as_integer(inputs[0]).map(|index| successors[(index as usize).min(successors.len() - 1)])
            }
            (_, None) => None,
            (Op::Guard(expected), Some(truth)) if truth == expected => return Outcome::Remove,
            (Op::Guard(_), Some(_)) => return self.always_leave(node),
            (Op::Select, Some(truth)) => return Outcome::Replace(inputs[2 - usize::from(truth)]),
            (_, Some(truth)) => Some(successors[usize::from(!truth)]),
        };
        if taken.is_some() {
            self.disconnect(self.block, taken);
            self.graph.rewrite(node, Op::Jump, &[]);
        }
        Outcome::Keep
    }

    /// Ends the block at a guard that cannot hold. What follows would act on a value of the wrong kind.
    fn always_leave(&mut self, guard: NodeId) -> Outcome {
        self.disconnect(self.block, None);
        self.graph.rewrite(guard, Op::Deoptimize, &[]);
        Outcome::Keep
    }
}
