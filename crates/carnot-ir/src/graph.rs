//! The graph: blocks of nodes, in an order where every block follows its predecessors but for back edges,
//! and the blocks of a loop are consecutive.
//!
//! No edge is critical: the successors of a branch have no other predecessor. A loop header has two
//! predecessors, of which the second is the back edge.

use std::ops::{Index, IndexMut};

use crate::op::Op;
use crate::types::{Repr, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub(crate) u32);

/// Names the builder's description of the frames that a node's exit values belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExitId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub repr: Repr,
    /// Of a tagged value.
    pub kind: Type,
    /// Of an `Int64`: how many bits hold it, with its sign.
    pub(crate) bits: u8,
    /// Of an int32 operation: whether it is known to stay in range.
    pub(crate) never_wraps: bool,
    /// After scheduling: whether it lies in a block, and so has a register or a stack slot.
    pub is_placed: bool,
    pub exit: Option<ExitId>,
    /// The inputs lie in the graph's pool, followed by the exit values.
    start: u32,
    input_count: u16,
    exit_count: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Phis come first, and a terminator last.
    pub nodes: Vec<NodeId>,
    pub predecessors: Vec<BlockId>,
    pub successors: Vec<BlockId>,
    pub is_loop_header: bool,
    pub is_cold: bool,
}

/// What follows from a cell having had some shape.
#[derive(Clone, Copy, Debug)]
pub struct ShapeFacts {
    pub kind: Type,
    /// A constant place of the cell, and what it holds.
    pub field: (crate::Place, NodeId),
    /// Whether the cell still has the shape.
    pub is_stable: bool,
}

/// What an `Int64` has unless it is a sum.
pub(crate) const UINT32_BITS: u8 = 33;

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    pool: Vec<NodeId>,
    blocks: Vec<Block>,
    /// The blocks that are in use.
    pub order: Vec<BlockId>,
    /// By the constant of a shape's id.
    pub shapes: foldhash::HashMap<NodeId, ShapeFacts>,
    /// Equal floating nodes are one node.
    floating: foldhash::HashMap<(Op, Repr, [NodeId; 2]), NodeId>,
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A block that is not in the order yet.
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn link(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    /// A node that is in no block yet.
    pub fn add(&mut self, op: Op, repr: Repr, inputs: &[NodeId]) -> NodeId {
        let kind = if op == Op::Box(false) || op == Op::Box(true) { self.boxed_type(inputs[0], op) } else { Type::ANY };
        self.nodes.push(Node {
            op,
            repr,
            kind,
            bits: UINT32_BITS,
            never_wraps: false,
            is_placed: false,
            exit: None,
            start: self.pool.len() as u32,
            input_count: inputs.len() as u16,
            exit_count: 0,
        });
        self.pool.extend_from_slice(inputs);
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn boxed_type(&self, value: NodeId, op: Op) -> Type {
        match self[value].repr {
            Repr::Bool => Type::BOOLEAN,
            Repr::Int32 => Type::INT32,
            Repr::Float64 if op == Op::Box(false) => Type::DOUBLE,
            _ => Type::NUMBER,
        }
    }

    pub fn set_exit(&mut self, node: NodeId, exit: ExitId, values: &[NodeId]) {
        let Node { start, input_count, exit_count, .. } = self[node];
        let end = start as usize + usize::from(input_count);
        if exit_count > 0 || end != self.pool.len() {
            self[node].start = self.pool.len() as u32;
            self.pool.extend_from_within(start as usize..end);
        }
        self.pool.extend_from_slice(values);
        (self[node].exit, self[node].exit_count) = (Some(exit), values.len() as u32);
    }

    /// Changes a node's operation and inputs, and keeps its exit.
    pub fn rewrite(&mut self, node: NodeId, op: Op, inputs: &[NodeId]) {
        let Node { start, input_count, exit_count, .. } = self[node];
        let exit_start = start as usize + usize::from(input_count);
        self[node].op = op;
        if let Some(spare) = usize::from(input_count).checked_sub(inputs.len()) {
            self[node].start += spare as u32;
            self.pool[start as usize + spare..exit_start].copy_from_slice(inputs);
        } else {
            self[node].start = self.pool.len() as u32;
            self.pool.extend_from_slice(inputs);
            self.pool.extend_from_within(exit_start..exit_start + exit_count as usize);
        }
        self[node].input_count = inputs.len() as u16;
    }

    /// The one floating node with this operation and at most two inputs.
    pub fn float(&mut self, op: Op, repr: Repr, inputs: &[NodeId]) -> NodeId {
        let key = (op, repr, [0, 1].map(|index| inputs.get(index).copied().unwrap_or(NodeId(u32::MAX))));
        self.floating.get(&key).copied().unwrap_or_else(|| {
            let node = self.add(op, repr, inputs);
            self.floating.insert(key, node);
            node
        })
    }

    pub fn constant(&mut self, repr: Repr, bits: u64) -> NodeId {
        self.float(Op::Constant(if repr.is_wide() { bits } else { bits as u32 as u64 }), repr, &[])
    }

    pub fn int32(&mut self, value: i32) -> NodeId {
        self.constant(Repr::Int32, value as u64)
    }

    pub fn float64(&mut self, value: f64) -> NodeId {
        self.constant(Repr::Float64, if value.is_nan() { f64::NAN } else { value }.to_bits())
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.constant(Repr::Bool, value.into())
    }

    pub fn boxed(&mut self, value: NodeId, canonical: bool) -> NodeId {
        self.float(Op::Box(canonical && self[value].repr == Repr::Float64), Repr::Tagged, &[value])
    }

    /// The value of an integer constant.
    pub fn as_integer(&self, node: NodeId) -> Option<i64> {
        match (self[node].op, self[node].repr) {
            (Op::Constant(bits), Repr::Int32 | Repr::Bool) => Some((bits as i32).into()),
            (Op::Constant(bits), Repr::Int64 | Repr::Word) => Some(bits as i64),
            _ => None,
        }
    }

    pub fn as_float(&self, node: NodeId) -> Option<f64> {
        if let (Op::Constant(bits), Repr::Float64) = (self[node].op, self[node].repr) {
            Some(f64::from_bits(bits))
        } else {
            None
        }
    }

    /// The value in a box.
    pub fn unboxed(&self, node: NodeId) -> Option<NodeId> {
        matches!(self[node].op, Op::Box(_)).then(|| self.inputs(node)[0])
    }

    /// The floating condition in a box.
    pub(crate) fn condition_in(&self, node: NodeId) -> Option<NodeId> {
        self.unboxed(node).filter(|&value| matches!(self[value].op, Op::Test(_) | Op::Not))
    }

    /// Whether the node is a constant, boxed or not.
    pub fn is_constant(&self, node: NodeId) -> bool {
        matches!(self[self.unboxed(node).unwrap_or(node)].op, Op::Constant(_))
    }

    #[inline]
    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        &self.uses(node)[..self[node].input_count.into()]
    }

    #[inline]
    pub fn exit_values(&self, node: NodeId) -> &[NodeId] {
        &self.uses(node)[self[node].input_count.into()..]
    }

    /// The inputs, then the exit values.
    #[inline]
    pub fn uses(&self, node: NodeId) -> &[NodeId] {
        let Node { start, input_count, exit_count, .. } = self[node];
        &self.pool[start as usize..][..usize::from(input_count) + exit_count as usize]
    }

    #[inline]
    pub fn set_use(&mut self, node: NodeId, index: usize, value: NodeId) {
        let start = self[node].start as usize;
        self.pool[start + index] = value;
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        self[block].nodes.iter().copied().take_while(|&node| self[node].op == Op::Phi)
    }

    /// The nodes of all blocks, in order.
    pub fn scheduled(&self) -> impl Iterator<Item = NodeId> {
        self.order.iter().flat_map(|&block| self[block].nodes.iter().copied())
    }

    /// For a block that ends in a jump: its target, and its index among that block's predecessors.
    pub fn jump_target(&self, block: BlockId) -> Option<(BlockId, usize)> {
        let &[target] = self[block].successors.as_slice() else { return None };
        Some((target, self[target].predecessors.iter().position(|&predecessor| predecessor == block)?))
    }

    /// Puts a node before the terminator of a block.
    pub fn append(&mut self, block: BlockId, node: NodeId) -> NodeId {
        let nodes = &mut self[block].nodes;
        nodes.insert(nodes.len() - 1, node);
        node
    }

    /// Replaces every use of each node for which `replacement` has an entry, also inside floating nodes.
    pub(crate) fn substitute(&mut self, replacement: &[Option<NodeId>]) {
        for node in self.scheduled().collect::<Vec<_>>() {
            for index in 0..self.uses(node).len() {
                let resolved = self.resolve(self.uses(node)[index], replacement);
                self.set_use(node, index, resolved);
            }
        }
    }

    fn resolve(&mut self, mut node: NodeId, replacement: &[Option<NodeId>]) -> NodeId {
        while let Some(&Some(next)) = replacement.get(node.index()) {
            node = next;
        }
        if self.inputs(node).is_empty() || !self[node].op.effects().floats() {
            return node;
        }
        let (count, old) = (self.inputs(node).len(), self.leading_inputs(node));
        let new = old.map(|input| self.resolve(input, replacement));
        if new == old { node } else { self.float(self[node].op, self[node].repr, &new[..count]) }
    }

    /// The first two inputs; the first stands in for a missing second.
    pub(crate) fn leading_inputs(&self, node: NodeId) -> [NodeId; 2] {
        let inputs = self.inputs(node);
        [inputs[0], inputs[inputs.len().min(2) - 1]]
    }

    /// How many bits hold the integer, with its sign.
    pub(crate) fn significant_bits(&self, node: NodeId) -> u32 {
        match self.as_integer(node) {
            Some(value) => 65 - (value ^ (value >> 63)).leading_zeros(),
            None if !self[node].repr.is_wide() || self[node].op == Op::SignExtend => 32,
            None => self[node].bits.into(),
        }
    }
}

macro_rules! indexed_by {
    ($id:ty, $output:ty, $field:ident) => {
        impl Index<$id> for Graph {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Graph {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$field[id.index()]
            }
        }
    };
}

indexed_by!(NodeId, Node, nodes);
indexed_by!(BlockId, Block, blocks);
