//! Joining each block with the one before it, where that is the only way in and out.

use crate::{BlockId, Graph, Op};

pub fn join_straight_lines(graph: &mut Graph) {
    for block in std::mem::take(&mut graph.order) {
        match graph.order.last().copied().filter(|&previous| follows_only(graph, previous, block)) {
            Some(previous) => absorb(graph, previous, block),
            None => graph.order.push(block),
        }
    }
}

fn follows_only(graph: &Graph, previous: BlockId, block: BlockId) -> bool {
    graph[block].predecessors == [previous]
        && graph[previous].nodes.last().is_some_and(|&last| graph[last].op == Op::Jump)
        && graph[previous].is_cold == graph[block].is_cold
        && graph.phis(block).next().is_none()
}

fn absorb(graph: &mut Graph, previous: BlockId, block: BlockId) {
    let absorbed = std::mem::take(&mut graph[block]);
    for &successor in &absorbed.successors {
        graph[successor].predecessors.iter_mut().filter(|edge| **edge == block).for_each(|edge| *edge = previous);
    }
    graph[previous].nodes.pop();
    graph[previous].nodes.extend(absorbed.nodes);
    graph[previous].successors = absorbed.successors;
}
