//! One walk over the graph in order, which does all that depends on what came before a node: constant
//! folding and strength reduction, value numbering, the removal of guards and branches whose outcome is
//! known, the reuse of loads, and the folding of stores into the allocation that they initialize.

mod arithmetic;
mod conditions;
mod facts;
mod memory;
mod ranges;

use facts::Facts;
use memory::Memory;

use super::Dominators;
use crate::{BlockId, Graph, NodeId, Op, Repr, Type};

pub fn simplify(graph: &mut Graph) {
    let mut simplifier = Simplifier {
        replacement: vec![None; graph.node_count()],
        numbered: Default::default(),
        dominators: Dominators::new(graph),
        facts: Facts::default(),
        memory: Memory::new(graph),
        block: graph.order[0],
        nodes: Vec::new(),
        graph,
    };
    let order = std::mem::take(&mut simplifier.graph.order);
    for (index, &block) in order.iter().enumerate() {
        if index == 0
            || simplifier.graph[block]
                .predecessors
                .iter()
                .any(|&predecessor| simplifier.dominators.was_entered(predecessor))
        {
            simplifier.visit_block(block);
        } else {
            simplifier.disconnect(block, None);
        }
    }
}

/// What makes two nodes the same value: operation, inputs, and the version of the memory that they read.
type Key = (Op, Repr, [Option<NodeId>; 3], u32);

struct Simplifier<'a> {
    graph: &'a mut Graph,
    replacement: Vec<Option<NodeId>>,
    numbered: foldhash::HashMap<Key, (NodeId, BlockId)>,
    dominators: Dominators,
    facts: Facts,
    memory: Memory,
    block: BlockId,
    /// The new contents of the block.
    nodes: Vec<NodeId>,
}

/// What becomes of a node.
enum Outcome {
    Keep,
    Replace(NodeId),
    Remove,
}

impl From<Option<NodeId>> for Outcome {
    fn from(replacement: Option<NodeId>) -> Self {
        replacement.map_or(Outcome::Keep, Outcome::Replace)
    }
}

impl Simplifier<'_> {
    fn visit_block(&mut self, block: BlockId) {
        self.block = block;
        self.graph.order.push(block);
        self.dominators.enter(self.graph, block);
        self.memory.enter(self.graph, block);
        self.learn_from_branch();
        for node in std::mem::take(&mut self.graph[block].nodes) {
            if self.graph[node].op == Op::Phi {
                self.visit_phi(node);
                continue;
            }
            for index in 0..self.graph.uses(node).len() {
                let resolved = self.resolve(self.graph.uses(node)[index]);
                self.graph.set_use(node, index, resolved);
            }
            match self.process(node) {
                Some(result) if result != node => self.replace(node, result),
                _ => {}
            }
            if self.nodes.last().is_some_and(|&last| self.graph[last].op.is_terminator()) {
                break;
            }
        }
        self.graph[block].nodes = std::mem::take(&mut self.nodes);
        self.resolve_phi_inputs();
        self.memory.leave(block);
    }

    fn visit_phi(&mut self, phi: NodeId) {
        let inputs = self.graph.inputs(phi);
        if !self.graph[self.block].is_loop_header && inputs.iter().all(|&input| input == inputs[0]) {
            return self.replace(phi, inputs[0]);
        }
        self.nodes.push(phi);
    }

    fn replace(&mut self, node: NodeId, with: NodeId) {
        if self.replacement.len() <= node.index() {
            self.replacement.resize(self.graph.node_count(), None);
        }
        self.replacement[node.index()] = Some(with);
    }

    /// What a use of the node means at this point.
    fn resolve(&mut self, mut node: NodeId) -> NodeId {
        while let Some(&Some(next)) = self.replacement.get(node.index()) {
            node = next;
        }
        let op = self.graph[node].op;
        if self.graph.inputs(node).is_empty() || !op.effects().floats() {
            return node;
        }
        let (count, inputs) = (self.graph.inputs(node).len(), self.graph.leading_inputs(node));
        let first = self.resolve(inputs[0]);
        let second = if count > 1 { self.resolve(inputs[1]) } else { first };
        match op {
            Op::Box(_) if first == inputs[0] && self.graph[first].op != Op::IntToFloat => node,
            Op::Box(canonical) => self.boxed(first, canonical),
            Op::Not => self.not(first),
            Op::Test(predicate) => self.test(predicate, &[first, second][..count]),
            _ => unreachable!("no other floating node has inputs"),
        }
    }

    /// Simplifies a node whose uses are resolved, adds it to the block if it stays, and returns its value.
    fn process(&mut self, node: NodeId) -> Option<NodeId> {
        let outcome = match self.graph[node].op {
            Op::Guard(_) | Op::Branch | Op::Switch | Op::Select => self.fold_control(node),
            Op::Load(_) | Op::Store(..) => self.fold_access(node),
            Op::Allocate(_) => self.pin_words(node),
            _ => self.fold_arithmetic(node).into(),
        };
        match outcome {
            Outcome::Replace(value) => return Some(value),
            Outcome::Remove => return None,
            Outcome::Keep => {}
        }
        let key = self.key(self.graph[node].op, self.graph[node].repr, self.graph.inputs(node));
        if let Some(earlier) = key.and_then(|key| self.lookup(&key)) {
            return Some(earlier);
        }
        key.into_iter().for_each(|key| _ = self.numbered.insert(key, (node, self.block)));
        self.nodes.push(node);
        self.learn_from_node(node);
        self.record_effects(node);
        Some(node)
    }

    fn key(&self, op: Op, repr: Repr, inputs: &[NodeId]) -> Option<Key> {
        let effects = op.effects();
        (effects.is_repeatable() && inputs.len() <= 3)
            .then(|| (op, repr, [0, 1, 2].map(|index| inputs.get(index).copied()), self.memory.version(effects.reads)))
    }

    fn lookup(&self, key: &Key) -> Option<NodeId> {
        self.numbered.get(key).filter(|&&(_, block)| self.dominators.dominates(block)).map(|&(node, _)| node)
    }

    /// An earlier node that has this operation and input.
    fn available(&self, op: Op, repr: Repr, input: NodeId) -> Option<NodeId> {
        self.lookup(&self.key(op, repr, &[input])?)
    }

    /// Makes and simplifies a node that has no exit.
    fn make(&mut self, op: Op, repr: Repr, inputs: &[NodeId]) -> NodeId {
        let node = self.graph.add(op, repr, inputs);
        self.process(node).unwrap_or(node)
    }

    /// Simplifies the node again as another operation, with the same exit.
    fn remake(&mut self, node: NodeId, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        self.graph.rewrite(node, op, inputs);
        self.process(node)
    }

    fn resolve_phi_inputs(&mut self) {
        let Some((target, index)) = self.graph.jump_target(self.block) else { return };
        for phi in self.graph.phis(target).collect::<Vec<_>>() {
            let mut input = self.resolve(self.graph.inputs(phi)[index]);
            // A value that has been unboxed on the way may let the phi be unboxed too.
            if self.graph[input].repr == Repr::Tagged {
                let number = || {
                    self.available(Op::CheckNumber, Repr::Float64, input).filter(|_| self.graph[target].is_loop_header)
                };
                input = self
                    .available(Op::CheckInt32, Repr::Int32, input)
                    .or_else(number)
                    .map_or(input, |unboxed| self.graph.boxed(unboxed, true));
            }
            self.memory.escape(self.graph, input);
            self.graph.set_use(phi, index, input);
        }
    }

    /// Removes the edges that leave a block, but for the one to `kept`.
    fn disconnect(&mut self, block: BlockId, kept: Option<BlockId>) {
        for successor in
            std::mem::take(&mut self.graph[block].successors).into_iter().filter(|&successor| Some(successor) != kept)
        {
            let index = self.graph[successor]
                .predecessors
                .iter()
                .position(|&predecessor| predecessor == block)
                .expect("edges go both ways");
            self.graph[successor].predecessors.remove(index);
            self.graph[successor].is_loop_header = false;
            let is_current = successor == self.block;
            let phis: Vec<_> = if is_current {
                self.nodes.iter().copied().filter(|&node| self.graph[node].op == Op::Phi).collect()
            } else {
                self.graph.phis(successor).collect()
            };
            for phi in phis {
                let mut inputs = self.graph.inputs(phi).to_vec();
                inputs.remove(index);
                self.graph.rewrite(phi, Op::Phi, &inputs);
            }
        }
        self.graph[block].successors.extend(kept);
    }

    fn type_of(&self, node: NodeId) -> Type {
        self.facts.type_of(self.graph, &self.dominators, node)
    }
}
