//! Dead code elimination, which also finds the allocations that need not happen.

use crate::{Graph, NodeId, Op};

/// Removes the nodes that nothing observable depends on, cycles of phis included.
pub fn remove_dead_nodes(graph: &mut Graph) {
    retain(graph, Need::Recoverable);
}

/// Also takes each allocation that only exits refer to out of its block. It stays in their values: leaving the
/// code makes the cell from the node's inputs. That is sound because nothing stores into such a cell.
///
/// Passes update only the nodes that lie in a block, so none that replaces values may follow.
pub fn sink_into_exits(graph: &mut Graph) {
    retain(graph, Need::Computed);
}

fn retain(graph: &mut Graph, least: Need) {
    let needs = find_needs(graph);
    for block in graph.order.clone() {
        graph[block].nodes.retain(|node| needs[node.index()] >= least);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    /// An exit must be able to work the value out.
    Recoverable,
    Computed,
}

/// Whether an exit can do the work of this node itself.
pub(crate) fn is_recoverable(op: Op) -> bool {
    matches!(op, Op::Allocate(_) | Op::Box(_) | Op::IntToFloat | Op::SignExtend)
}

fn find_needs(graph: &Graph) -> Vec<Need> {
    let mut needs = vec![Need::None; graph.node_count()];
    let mut pending: Vec<(NodeId, Need)> = graph
        .scheduled()
        .filter(|&node| graph[node].op.effects().must_run())
        .map(|node| (node, Need::Computed))
        .collect();
    while let Some((node, mut need)) = pending.pop() {
        if !is_recoverable(graph[node].op) {
            need = Need::Computed;
        }
        if needs[node.index()] < need {
            needs[node.index()] = need;
            let is_new = |&(used, need): &(NodeId, Need)| needs[used.index()] < need;
            pending.extend(graph.inputs(node).iter().map(|&input| (input, need)).filter(is_new));
            pending.extend(graph.exit_values(node).iter().map(|&value| (value, Need::Recoverable)).filter(is_new));
        }
    }
    needs
}
