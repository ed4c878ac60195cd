//! Dominance, worked out block by block as a pass walks the graph in order.

use crate::{BlockId, Graph};

pub(crate) struct Dominators {
    /// The immediate dominator and the depth of each block that has been entered.
    tree: Vec<Option<(BlockId, u32)>>,
    /// The dominators of the current block, by depth.
    path: Vec<BlockId>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        Dominators { tree: vec![None; graph.block_count()], path: Vec::new() }
    }

    pub fn was_entered(&self, block: BlockId) -> bool {
        self.tree[block.index()].is_some()
    }

    fn depth(&self, block: BlockId) -> usize {
        self.tree[block.index()].map_or(usize::MAX, |(_, depth)| depth as usize)
    }

    fn parent(&self, block: BlockId) -> BlockId {
        self.tree[block.index()].map_or(block, |(parent, _)| parent)
    }

    /// Makes a block the current one. Its predecessors that have not been entered do not count.
    pub fn enter(&mut self, graph: &Graph, block: BlockId) {
        let entered = graph[block].predecessors.iter().copied().filter(|&predecessor| self.was_entered(predecessor));
        let parent = entered.reduce(|first, second| self.common(first, second));
        self.tree[block.index()] = Some(parent.map_or((block, 0), |parent| (parent, self.depth(parent) as u32 + 1)));
        let known = self.path.len();
        self.path.resize(self.depth(block) + 1, block);
        let mut ancestor = block;
        for depth in (0..self.path.len()).rev() {
            if depth < known && self.path[depth] == ancestor {
                break;
            }
            self.path[depth] = ancestor;
            ancestor = self.parent(ancestor);
        }
    }

    fn common(&self, mut first: BlockId, mut second: BlockId) -> BlockId {
        while first != second {
            if self.depth(first) > self.depth(second) {
                first = self.parent(first)
            } else {
                second = self.parent(second)
            }
        }
        first
    }

    /// Whether every way to the current block leads through `block`.
    #[inline]
    pub fn dominates(&self, block: BlockId) -> bool {
        self.path.get(self.depth(block)) == Some(&block)
    }
}
