//! Keeping numbers and booleans unboxed across merges and around loops.

use crate::graph::UINT32_BITS;
use crate::{BlockId, Graph, NodeId, Op, Repr};

/// Replaces each phi whose inputs are all boxes, or such phis, with a box of a phi.
pub fn unbox_phis(graph: &mut Graph) {
    let blocks = graph.order.iter().flat_map(|&block| graph.phis(block).map(move |phi| (block, phi)));
    let mut phis: Vec<_> = blocks.filter(|&(_, phi)| graph[phi].repr == Repr::Tagged).collect();
    let (reprs, mixed) = choose(graph, &phis);
    phis.retain(|&(_, phi)| !matches!(reprs[phi.index()], Repr::Tagged | Repr::None));

    let mut replacement = vec![None; graph.node_count()];
    let mut twins = Vec::new();
    for &(block, phi) in &phis {
        let inputs = graph.inputs(phi).to_vec();
        let twin = graph.add(Op::Phi, reprs[phi.index()], &inputs);
        replacement[phi.index()] = Some(graph.boxed(twin, mixed[phi.index()]));
        graph[block].nodes.iter_mut().filter(|node| **node == phi).for_each(|node| *node = twin);
        twins.push((block, twin));
    }
    graph.substitute(&replacement);
    for (block, twin) in twins {
        for index in 0..graph.inputs(twin).len() {
            let value = graph.unboxed(graph.inputs(twin)[index]).expect("every input is a box by now");
            let converted = convert(graph, graph[block].predecessors[index], value, graph[twin].repr);
            graph.set_use(twin, index, converted);
        }
    }
}

/// The representation of each phi, and whether a whole number in it may have been an int32.
fn choose(graph: &Graph, phis: &[(BlockId, NodeId)]) -> (Vec<Repr>, Vec<bool>) {
    let (mut reprs, mut mixed) = (vec![Repr::Tagged; graph.node_count()], vec![false; graph.node_count()]);
    phis.iter().for_each(|&(_, phi)| reprs[phi.index()] = Repr::None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(_, phi) in phis {
            let mut chosen = (reprs[phi.index()], mixed[phi.index()]);
            for &input in graph.inputs(phi) {
                let repr = graph.unboxed(input).map_or(reprs[input.index()], |value| carried(graph, value));
                let is_canonical = graph.unboxed(input).is_some() && graph[input].kind != crate::Type::DOUBLE;
                chosen = (join(chosen.0, repr), chosen.1 || is_canonical || mixed[input.index()]);
            }
            changed |= chosen != (reprs[phi.index()], mixed[phi.index()]);
            (reprs[phi.index()], mixed[phi.index()]) = chosen;
        }
    }
    (reprs, mixed)
}

/// A sum that went around a loop as an integer could grow without bound.
fn carried(graph: &Graph, value: NodeId) -> Repr {
    if graph[value].repr == Repr::Int64 && graph.significant_bits(value) > UINT32_BITS.into() {
        Repr::Float64
    } else {
        graph[value].repr
    }
}

fn join(first: Repr, second: Repr) -> Repr {
    match (first, second) {
        (Repr::None, other) | (other, Repr::None) => other,
        _ if first == second => first,
        (Repr::Int32, Repr::Int64) | (Repr::Int64, Repr::Int32) => Repr::Int64,
        (Repr::Int32 | Repr::Int64, Repr::Float64) | (Repr::Float64, Repr::Int32 | Repr::Int64) => Repr::Float64,
        _ => Repr::Tagged,
    }
}

fn convert(graph: &mut Graph, block: BlockId, value: NodeId, repr: Repr) -> NodeId {
    if graph[value].repr == repr {
        return value;
    }
    let node = graph.add(if repr == Repr::Int64 { Op::SignExtend } else { Op::IntToFloat }, repr, &[value]);
    graph.append(block, node)
}
