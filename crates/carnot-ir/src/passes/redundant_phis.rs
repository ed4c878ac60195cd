//! Removing phis that can have only one value.

use crate::{Graph, NodeId, Op};

pub fn remove_redundant_phis(graph: &mut Graph) {
    let mut replacement: Vec<Option<NodeId>> = vec![None; graph.node_count()];
    let mut phis: Vec<_> = graph.scheduled().filter(|&node| graph[node].op == Op::Phi).collect();
    let total = phis.len();
    loop {
        let before = phis.len();
        phis.retain(|&phi| {
            replacement[phi.index()] = only_input(graph, phi, &replacement);
            replacement[phi.index()].is_none()
        });
        if phis.len() == before {
            break;
        }
    }
    if phis.len() < total {
        for block in graph.order.clone() {
            graph[block].nodes.retain(|node| replacement[node.index()].is_none());
        }
        graph.substitute(&replacement);
    }
    infer_types(graph, &phis);
}

fn only_input(graph: &Graph, phi: NodeId, replacement: &[Option<NodeId>]) -> Option<NodeId> {
    let resolve = |&input: &NodeId| std::iter::successors(Some(input), |node| replacement[node.index()]).last();
    let mut inputs = graph.inputs(phi).iter().filter_map(resolve).filter(|&input| input != phi);
    inputs.next().filter(|&first| inputs.all(|input| input == first))
}

/// Gives each phi the least type that covers its inputs.
fn infer_types(graph: &mut Graph, phis: &[NodeId]) {
    phis.iter().for_each(|&phi| graph[phi].kind = crate::Type::NONE);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &phi in phis {
            let kind = graph.inputs(phi).iter().fold(graph[phi].kind, |kind, &input| kind | graph[input].kind);
            changed |= std::mem::replace(&mut graph[phi].kind, kind) != kind;
        }
    }
}
