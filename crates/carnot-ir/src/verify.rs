//! The verifier. It checks that:
//!
//! - a block has its phis first and exactly one terminator, last, with the right number of successors;
//! - edges go both ways, none is critical, and only a loop header has a predecessor that comes later;
//! - a phi has one input for each predecessor, in its own representation;
//! - every node has the inputs that the table lists, and an exit if it can leave;
//! - a value is defined on every way to each of its uses.

use crate::passes::Dominators;
use crate::{BlockId, Graph, NodeId, Op};

pub fn verify(graph: &Graph) -> Result<(), String> {
    let mut verifier = Verifier {
        graph,
        dominators: Dominators::new(graph),
        defined_in: vec![None; graph.node_count()],
        is_in_block: vec![false; graph.node_count()],
    };
    graph.scheduled().for_each(|node| verifier.is_in_block[node.index()] = true);
    graph.order.iter().enumerate().try_for_each(|(index, &block)| {
        verifier.block(block).map_err(|problem| format!("b{index}: {problem}\n{graph}"))
    })
}

struct Verifier<'a> {
    graph: &'a Graph,
    dominators: Dominators,
    defined_in: Vec<Option<BlockId>>,
    is_in_block: Vec<bool>,
}

fn require(condition: bool, problem: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(problem.into()) }
}

impl Verifier<'_> {
    fn block(&mut self, block: BlockId) -> Result<(), String> {
        let graph = self.graph;
        self.edges(block)?;
        self.dominators.enter(graph, block);
        let phi_count = graph.phis(block).count();
        for (index, &node) in graph[block].nodes.iter().enumerate() {
            let op = graph[node].op;
            require(op.is_terminator() == (index + 1 == graph[block].nodes.len()), "a terminator must end the block")?;
            require((op == Op::Phi) == (index < phi_count), "phis must come first")?;
            self.node(block, node).map_err(|problem| format!("node {index}, {op:?}: {problem}"))?;
            self.defined_in[node.index()] = Some(block);
        }
        let Some((target, index)) = graph.jump_target(block) else { return Ok(()) };
        graph
            .phis(target)
            .try_for_each(|phi| graph.inputs(phi).get(index).map_or(Ok(()), |&input| self.available(input, false)))
    }

    fn edges(&self, block: BlockId) -> Result<(), String> {
        let (graph, successors) = (self.graph, &self.graph[block].successors);
        let expected = match graph[block].nodes.last().map(|&last| graph[last].op) {
            Some(Op::Jump) => 1,
            Some(Op::Branch | Op::BranchOn(..)) => 2,
            Some(Op::Switch) => successors.len().max(2),
            _ => 0,
        };
        require(successors.len() == expected, "wrong number of successors")?;
        require(
            successors.iter().all(|&successor| graph[successor].predecessors.contains(&block)),
            "a successor does not know the block",
        )?;
        require(
            expected < 2 || successors.iter().all(|&successor| graph[successor].predecessors.len() == 1),
            "a critical edge",
        )?;
        let later =
            graph[block].predecessors.iter().filter(|&&predecessor| !self.dominators.was_entered(predecessor)).count();
        require(later == usize::from(graph[block].is_loop_header), "a predecessor is out of order")
    }

    fn node(&self, block: BlockId, node: NodeId) -> Result<(), String> {
        let graph = self.graph;
        if graph[node].op == Op::Phi {
            require(graph.inputs(node).len() == graph[block].predecessors.len(), "wrong number of inputs")?;
            return require(
                graph.inputs(node).iter().all(|&input| graph[input].repr == graph[node].repr),
                "an input has another representation",
            );
        }
        let effects = graph[node].op.effects();
        let leaves =
            graph[node].op == Op::Deoptimize || (effects.must_run() && effects.is_repeatable() && effects.writes == 0);
        require(!leaves || graph[node].exit.is_some(), "no exit")?;
        self.inputs(node, false)?;
        graph.exit_values(node).iter().try_for_each(|&value| self.available(value, true))
    }

    fn inputs(&self, node: NodeId, for_exit: bool) -> Result<(), String> {
        let (inputs, (accepted, may_have_more)) = (self.graph.inputs(node), self.graph[node].op.signature());
        require(
            inputs.len() == accepted.len() || (may_have_more && inputs.len() > accepted.len()),
            "wrong number of inputs",
        )?;
        require(
            inputs.iter().zip(accepted).all(|(&input, accepts)| accepts.allows(self.graph[input].repr)),
            "an input has the wrong representation",
        )?;
        inputs.iter().try_for_each(|&input| self.available(input, for_exit))
    }

    fn available(&self, value: NodeId, for_exit: bool) -> Result<(), String> {
        let op = self.graph[value].op;
        if !self.is_in_block[value.index()]
            && (op.effects().floats() || (for_exit && crate::passes::is_recoverable(op)))
        {
            return self.inputs(value, for_exit);
        }
        let is_defined = self.defined_in[value.index()].is_some_and(|block| self.dominators.dominates(block));
        if is_defined { Ok(()) } else { Err(format!("{op:?} is used where it is not defined")) }
    }
}
