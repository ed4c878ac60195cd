//! What guards and branches have shown about conditions and types. A fact holds in the blocks that its
//! own block dominates.

use carnot_asm::Condition;

use super::Simplifier;
use super::ranges::{INT32, Range, intersect};
use crate::passes::Dominators;
use crate::{Alias, BlockId, Graph, NodeId, Op, Place, Predicate, Repr, Type};

/// Older facts about one node are forgotten, so that a huge function takes linear time.
const MOST_RECALLED: usize = 20;

#[derive(Clone, Copy)]
enum Fact {
    Truth(bool),
    Type(Type),
    /// The int32 is this constant.
    Equals(NodeId),
    Range(Range),
    /// The cell has had this shape.
    Shape(NodeId),
}

#[derive(Default)]
pub(super) struct Facts(foldhash::HashMap<NodeId, Vec<(BlockId, Fact)>>);

impl Facts {
    fn about(&self, dominators: &Dominators, node: NodeId) -> impl Iterator<Item = Fact> {
        let facts = self.0.get(&node).into_iter().flatten().rev().take(MOST_RECALLED);
        facts.filter(|&&(block, _)| dominators.dominates(block)).map(|&(_, fact)| fact)
    }

    pub fn type_of(&self, graph: &Graph, dominators: &Dominators, node: NodeId) -> Type {
        self.about(dominators, node)
            .fold(graph[node].kind, |kind, fact| if let Fact::Type(known) = fact { kind & known } else { kind })
    }
}

impl Simplifier<'_> {
    fn add_fact(&mut self, node: NodeId, fact: Fact) {
        if !self.graph.is_constant(node) {
            self.facts.0.entry(node).or_default().push((self.block, fact));
        }
    }

    pub(super) fn known_truth(&self, condition: NodeId) -> Option<bool> {
        let recalled = || {
            self.facts
                .about(&self.dominators, condition)
                .find_map(|fact| if let Fact::Truth(truth) = fact { Some(truth) } else { None })
        };
        self.graph.as_integer(condition).map(|value| value != 0).or_else(recalled)
    }

    /// The constant that an integer is known to equal, or else the integer.
    pub(super) fn known_value(&self, node: NodeId) -> NodeId {
        self.facts
            .about(&self.dominators, node)
            .find_map(|fact| if let Fact::Equals(constant) = fact { Some(constant) } else { None })
            .unwrap_or(node)
    }

    pub(super) fn known_range(&self, node: NodeId) -> Range {
        self.facts
            .about(&self.dominators, node)
            .fold(INT32, |range, fact| if let Fact::Range(known) = fact { intersect(range, known) } else { range })
    }

    pub(super) fn learn_range(&mut self, node: NodeId, range: Range) {
        if range != INT32 {
            self.add_fact(node, Fact::Range(range));
        }
    }

    /// What a place of a cell holds, if one of its shapes tells.
    pub(super) fn implied_by_shape(&self, place: Place, cell: NodeId) -> Option<NodeId> {
        if place.alias != Alias::SHAPE && place.alias != Alias::CONSTANT {
            return None;
        }
        self.facts.about(&self.dominators, cell).find_map(|fact| {
            let Fact::Shape(shape) = fact else { return None };
            let facts = self.graph.shapes[&shape];
            if place.alias == Alias::SHAPE {
                facts.is_stable.then_some(shape)
            } else {
                (facts.field.0 == place).then_some(facts.field.1)
            }
        })
    }

    /// Notes that an integer, which may be the shape of a cell, equals a constant.
    fn learn_value(&mut self, node: NodeId, constant: NodeId) {
        self.add_fact(node, Fact::Equals(constant));
        if matches!(self.graph[node].op, Op::Load(place) if place.alias == Alias::SHAPE)
            && let Some(facts) = self.graph.shapes.get(&constant)
        {
            let cell = self.graph.inputs(node)[0];
            self.add_fact(cell, Fact::Type(facts.kind));
            self.add_fact(cell, Fact::Shape(constant));
        }
    }

    pub(super) fn learn_from_branch(&mut self) {
        let &[predecessor] = self.graph[self.block].predecessors.as_slice() else { return };
        if let Some(&branch) = self.graph[predecessor].nodes.last().filter(|&&last| self.graph[last].op == Op::Branch) {
            self.learn(self.graph.inputs(branch)[0], self.graph[predecessor].successors[0] == self.block);
        }
    }

    pub(super) fn learn_from_node(&mut self, node: NodeId) {
        let Some(&input) = self.graph.inputs(node).first() else { return };
        match self.graph[node].op {
            Op::Guard(expected) => self.learn(input, expected),
            Op::CheckInt32 => self.add_fact(input, Fact::Type(Type::INT32)),
            Op::CheckNumber | Op::CheckTruncate => self.add_fact(input, Fact::Type(Type::NUMBER)),
            _ => {}
        }
    }

    fn learn(&mut self, condition: NodeId, truth: bool) {
        self.add_fact(condition, Fact::Truth(truth));
        let Op::Test(predicate) = self.graph[condition].op else { return };
        let [left, right] = self.graph.leading_inputs(condition);
        match (predicate, truth) {
            (Predicate::Is(kind), _) => self.add_fact(left, Fact::Type(if truth { kind } else { !kind })),
            (Predicate::Truthy, true) => self.add_fact(left, Fact::Type(!Type::NULLISH)),
            (Predicate::Compare(Condition::Equal), true) if self.graph[left].repr == Repr::Tagged => {
                self.add_fact(left, Fact::Type(self.type_of(right)))
            }
            (Predicate::Compare(Condition::Equal), true) if self.graph.is_constant(right) => {
                self.learn_value(left, right)
            }
            (Predicate::Compare(condition), _) => self.learn_order(condition, truth, [left, right]),
            _ => {}
        }
    }
}
