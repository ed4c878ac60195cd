//! The samples as a tree of calls.

use std::collections::HashMap;

use crate::costs::{Costs, milliseconds};

#[derive(Default)]
pub struct CallNode {
    /// `None` for the root.
    pub function: Option<usize>,
    pub parent: usize,
    pub children: Vec<usize>,
    /// In milliseconds, with that of the children.
    pub time: f64,
}

/// A parent comes before its children, and the root first.
pub struct CallTree {
    pub nodes: Vec<CallNode>,
    /// By the index of a stack.
    pub node_of: Vec<usize>,
}

impl CallTree {
    pub fn new(costs: &Costs) -> Self {
        let (mut nodes, mut node_of, mut known) = (vec![CallNode::default()], Vec::<usize>::new(), HashMap::new());
        for stack in &costs.log.stacks {
            let (parent, function) = (stack.caller.map_or(0, |caller| node_of[caller]), stack.site.function);
            node_of.push(*known.entry((parent, function)).or_insert_with(|| {
                let index = nodes.len();
                nodes[parent].children.push(index);
                nodes.push(CallNode { function: Some(function), parent, ..CallNode::default() });
                index
            }));
        }
        costs.log.samples.iter().for_each(|sample| nodes[node_of[sample.stack]].time += milliseconds(sample.length));
        for index in (1..nodes.len()).rev() {
            let (parent, time) = (nodes[index].parent, nodes[index].time);
            nodes[parent].time += time;
        }
        CallTree { nodes, node_of }
    }
}
