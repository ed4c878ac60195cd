//! The table from a return address in optimized code to the frames that are running there.

use carnot_ir::{ExitId, Graph, Location, NodeId, Op, Repr};

use super::builder::{FrameState, Kept};

/// How to work out one value when the code is left.
#[derive(Clone, Copy, Debug)]
pub enum Recipe {
    Constant(u64),
    /// Boxed unless it is tagged already or a raw word.
    At(Location, Repr),
    /// One of the cells that were never allocated.
    Cell(u32),
    /// In such a cell: the address this many bytes into it.
    OwnAddress(u16),
}

pub struct Exit {
    pub state: ExitId,
    pub values: Box<[Recipe]>,
    /// The size and the words of each. A cell refers only to those before it.
    pub cells: Box<[(u16, Box<[Recipe]>)]>,
}

pub struct Exits {
    pub states: Vec<FrameState>,
    /// By the offset of the return address.
    pub by_offset: Vec<(u32, Exit)>,
}

impl Exits {
    pub fn at(&self, offset: usize) -> Option<&Exit> {
        self.by_offset
            .binary_search_by_key(&(offset as u32), |&(offset, _)| offset)
            .ok()
            .map(|index| &self.by_offset[index].1)
    }

    /// The frames of an exit from the innermost outwards, each with the range of its values.
    pub fn frames(&self, exit: &Exit) -> impl Iterator<Item = (&FrameState, std::ops::Range<usize>)> {
        let state = |ExitId(id): ExitId| &self.states[id as usize];
        std::iter::successors(Some(state(exit.state)), move |frame| frame.caller.map(state)).scan(
            exit.values.len(),
            |end, frame| {
                let start = *end - 1 - frame.kept.value_count() - frame.registers.len();
                Some((frame, start..std::mem::replace(end, start)))
            },
        )
    }
}

impl Kept {
    pub fn value_count(self) -> usize {
        match self {
            Kept::None => 0,
            Kept::Values(count) => count.into(),
            Kept::OnStack => 2,
        }
    }
}

impl Exit {
    /// `locations` are those of the node's exit, as the register allocator lists them.
    pub fn new(graph: &Graph, node: NodeId, locations: &[Location]) -> Option<Exit> {
        let mut writer = Writer { graph, locations: locations.iter(), seen: Vec::new(), cells: Vec::new() };
        let values = graph.exit_values(node).iter().map(|&value| writer.recipe(value)).collect();
        Some(Exit { state: graph[node].exit?, values, cells: writer.cells.into() })
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    locations: std::slice::Iter<'a, Location>,
    seen: Vec<NodeId>,
    cells: Vec<(u16, Box<[Recipe]>)>,
}

impl Writer<'_> {
    fn recipe(&mut self, node: NodeId) -> Recipe {
        let graph = self.graph;
        if graph[node].is_placed {
            return Recipe::At(*self.locations.next().expect("each placed value has a location"), graph[node].repr);
        }
        match graph[node].op {
            Op::Constant(bits) if matches!(graph[node].repr, Repr::Tagged | Repr::Word) => Recipe::Constant(bits),
            Op::Constant(bits) => Recipe::Constant(super::box_bits(bits, graph[node].repr, true).bits()),
            Op::OwnAddress(offset) => Recipe::OwnAddress(offset),
            Op::Allocate(size) => {
                let index = self.seen.iter().position(|&other| other == node).unwrap_or_else(|| {
                    let words = graph.inputs(node).iter().map(|&word| self.recipe(word)).collect();
                    self.cells.push((size, words));
                    self.seen.push(node);
                    self.cells.len() - 1
                });
                Recipe::Cell(index as u32)
            }
            // A box, or a conversion that keeps the number as it is.
            _ => self.recipe(graph.inputs(node)[0]),
        }
    }
}
