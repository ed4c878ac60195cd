//! The last pass: gives floating nodes a place before each of their uses, fuses conditions and loads into
//! guards and branches, and lays out the blocks.

use carnot_asm::Condition;

use super::Dominators;
use crate::{Barrier, BlockId, Format, Graph, NodeId, Op, Place, Predicate, Repr};

pub fn schedule(graph: &mut Graph) {
    lay_out_edges(graph);
    let (uses, dominators) = (count_uses(graph), Dominators::new(graph));
    let mut scheduler = Scheduler { uses, dominators, nodes: Vec::new(), conditions: Default::default(), graph };
    for block in scheduler.graph.order.clone() {
        scheduler.dominators.enter(scheduler.graph, block);
        for node in std::mem::take(&mut scheduler.graph[block].nodes) {
            scheduler.place(block, node);
        }
        scheduler.graph[block].nodes = std::mem::take(&mut scheduler.nodes);
    }
}

/// Whether an input needs no register: code generation reads it from the node. Only after scheduling.
pub fn is_immediate(graph: &Graph, input: NodeId) -> bool {
    graph[input].op.effects().floats() && !graph[input].is_placed
}

/// Puts each block that only jumps right after the branch that leads to it, and marks those that only leave.
fn lay_out_edges(graph: &mut Graph) {
    let is_edge = |graph: &Graph, block: BlockId| {
        let is_after_branch = matches!(graph[block].predecessors[..], [only] if graph[only].successors.len() > 1);
        is_after_branch
            && graph[block].nodes.len() == 1
            && graph[block].successors.len() <= 1
            && graph.jump_target(block).is_none_or(|(target, index)| !graph[target].is_loop_header || index == 0)
    };
    let mut order = Vec::with_capacity(graph.order.len());
    for &block in graph.order.iter().filter(|&&block| !is_edge(graph, block)) {
        order.push(block);
        order.extend(graph[block].successors.iter().filter(|&&successor| is_edge(graph, successor)));
    }
    for &block in &order {
        let leaves = graph[block].nodes.last().is_some_and(|&last| graph[last].op == Op::Deoptimize);
        let is_entered_cold = !graph[block].predecessors.is_empty()
            && graph[block].predecessors.iter().all(|&predecessor| graph[predecessor].is_cold);
        graph[block].is_cold |= block != order[0] && (leaves || is_entered_cold);
    }
    graph.order = order;
}

fn count_uses(graph: &Graph) -> Vec<u32> {
    fn count(graph: &Graph, uses: &mut [u32], node: NodeId) {
        uses[node.index()] += 1;
        // What lies in no block is worked out at each use, from its own inputs.
        if graph[node].op.effects().floats()
            || (super::dead_code::is_recoverable(graph[node].op) && uses[node.index()] == 1)
        {
            graph.inputs(node).iter().for_each(|&input| count(graph, uses, input));
        }
    }
    let mut uses = vec![0; graph.node_count()];
    graph.scheduled().flat_map(|node| graph.uses(node)).for_each(|&used| count(graph, &mut uses, used));
    uses
}

struct Scheduler<'a> {
    graph: &'a mut Graph,
    uses: Vec<u32>,
    nodes: Vec<NodeId>,
    dominators: Dominators,
    /// Where each condition that exits need was last worked out.
    conditions: foldhash::HashMap<NodeId, (BlockId, NodeId)>,
}

impl Scheduler<'_> {
    fn place(&mut self, block: BlockId, node: NodeId) {
        match self.graph[node].op {
            Op::Guard(expected) => self.fuse(node, expected, Op::GuardOn),
            Op::Branch => self.fuse(node, true, Op::BranchOn),
            Op::Jump => self.place_phi_inputs(block),
            _ => {}
        }
        if self.graph[node].op != Op::Phi {
            self.place_inputs(node);
        }
        self.place_exit_values(block, node);
        self.graph[node].is_placed = true;
        self.nodes.push(node);
    }

    fn fuse(&mut self, node: NodeId, expected: bool, fused: fn(Predicate, bool, Option<Place>) -> Op) {
        let condition = self.graph.inputs(node)[0];
        let (predicate, mut inputs) = match self.graph[condition].op {
            Op::Test(predicate) => (predicate, self.graph.inputs(condition).to_vec()),
            _ => (Predicate::Compare(Condition::NotEqual), vec![condition, self.graph.int32(0)]),
        };
        let load = self.fusable_load(predicate, &inputs);
        if load.is_some() {
            inputs[0] = self.graph.inputs(inputs[0])[0];
            self.nodes.pop();
        }
        self.graph.rewrite(node, fused(predicate, expected, load), &inputs);
    }

    /// The place of the first operand, if it was loaded just now, and for this alone.
    fn fusable_load(&self, predicate: Predicate, inputs: &[NodeId]) -> Option<Place> {
        let Op::Load(place) = self.graph[inputs[0]].op else { return None };
        let is_small = |constant: i64| (0..128).contains(&constant);
        let fits = match place.format {
            Format::I32 | Format::Word => true,
            // A byte in memory is compared as signed or unsigned as the condition says.
            Format::U8 => {
                !matches!(predicate, Predicate::Compare(Condition::Less | Condition::Greater))
                    && self.graph.as_integer(inputs[inputs.len() - 1]).is_some_and(is_small)
            }
            _ => false,
        };
        let is_alone = self.nodes.last() == Some(&inputs[0]) && self.uses[inputs[0].index()] == 1;
        (matches!(predicate, Predicate::Compare(_) | Predicate::Intersects) && fits && is_alone && !place.indexed)
            .then_some(place)
    }

    fn place_inputs(&mut self, node: NodeId) {
        for index in 0..self.graph.inputs(node).len() {
            let input = self.graph.inputs(node)[index];
            if !self.may_be_immediate(node, index, input) {
                let placed = self.materialize(input);
                self.graph.set_use(node, index, placed);
            }
        }
    }

    fn may_be_immediate(&self, node: NodeId, index: usize, input: NodeId) -> bool {
        let is_constant = self.graph.is_constant(input) && self.graph[input].repr != Repr::Float64;
        let fits = |bits: u64| !self.graph[input].repr.is_wide() || i32::try_from(bits as i64).is_ok();
        let is_short = is_constant && matches!(self.graph[input].op, Op::Constant(bits) if fits(bits));
        match self.graph[node].op {
            _ if matches!(self.graph[input].op, Op::Engine | Op::OwnAddress(_)) => true,
            Op::Allocate(_) | Op::Call(_) | Op::Return => is_constant,
            Op::Store(_, barrier) => index == 0 && is_constant && barrier == Barrier::None,
            Op::Int(_) | Op::Checked(_) => index == 1 && is_short,
            Op::Test(predicate) | Op::GuardOn(predicate, ..) | Op::BranchOn(predicate, ..) => {
                index == 1 && is_short && matches!(predicate, Predicate::Compare(_) | Predicate::Intersects)
            }
            // The code of a constant's box loads its bits at once.
            Op::Box(_) => self.graph.is_constant(input),
            _ => false,
        }
    }

    /// A node in the block with the value of this one.
    fn materialize(&mut self, node: NodeId) -> NodeId {
        if !is_immediate(self.graph, node) {
            return node;
        }
        let inputs = self.graph.inputs(node).to_vec();
        let copy = self.graph.add(self.graph[node].op, self.graph[node].repr, &inputs);
        self.place_inputs(copy);
        self.graph[copy].is_placed = true;
        self.nodes.push(copy);
        copy
    }

    fn place_phi_inputs(&mut self, block: BlockId) {
        let Some((target, index)) = self.graph.jump_target(block) else { return };
        let own_phis = self.nodes.iter().copied().take_while(|&node| target == block && self.graph[node].op == Op::Phi);
        for phi in own_phis.chain(self.graph.phis(target)).collect::<Vec<_>>() {
            let placed = self.materialize(self.graph.inputs(phi)[index]);
            self.graph.set_use(phi, index, placed);
        }
    }

    /// An exit can box a value and make a cell, but not evaluate a condition.
    fn place_exit_values(&mut self, block: BlockId, node: NodeId) {
        for index in self.graph.inputs(node).len()..self.graph.uses(node).len() {
            let value = self.graph.uses(node)[index];
            if self.graph.condition_in(value).is_some() {
                let known = self.conditions.get(&value).copied().filter(|&(home, _)| self.dominators.dominates(home));
                let (home, placed) = known.unwrap_or_else(|| (block, self.materialize(value)));
                self.conditions.insert(value, (home, placed));
                self.graph.set_use(node, index, placed);
            }
        }
    }
}
