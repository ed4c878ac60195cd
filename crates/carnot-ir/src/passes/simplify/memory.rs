//! Reusing loads, and folding stores into allocations.
//!
//! Each alias has a version: the time of the last write that may have reached this point. A load is a
//! function of its address and that version.
//!
//! A store into a cell that nothing else has seen yet is no store: a new allocation with that word changed
//! stands for the cell from there on. The old one is left to the exits that came before, and so never runs.

use super::{Outcome, Simplifier};
use crate::{Alias, Barrier, BlockId, Format, Graph, IntOperator, NodeId, Op, Place, Repr, Type};

type Versions = [u32; Alias::COUNT];

#[derive(Clone, Copy)]
struct Cell {
    /// The position of its block in the order.
    position: usize,
    born: u32,
    has_escaped: bool,
}

pub(super) struct Memory {
    clock: u32,
    current: Versions,
    at_end: Vec<Option<Box<Versions>>>,
    /// For each loop header, the aliases that the loop writes.
    loop_writes: foldhash::HashMap<BlockId, u64>,
    cells: foldhash::HashMap<NodeId, Cell>,
    /// The allocations that are only ever loaded from, so that no write can reach them.
    private: foldhash::HashSet<NodeId>,
    positions: Vec<usize>,
    /// For each position, the furthest one that its block jumps to; the greatest of all for a loop's header.
    reach: Vec<usize>,
    /// Of the current block.
    position: usize,
}

/// A cell is followed through this many blocks, so that each access costs a bounded time.
const FURTHEST_BLOCK: usize = 64;

impl Memory {
    pub fn new(graph: &Graph) -> Self {
        let (at_end, mut positions) = (vec![None; graph.block_count()], vec![0; graph.block_count()]);
        graph.order.iter().enumerate().for_each(|(position, block)| positions[block.index()] = position);
        let reach_of = |&block: &BlockId| {
            let furthest = graph[block].successors.iter().map(|successor| positions[successor.index()]).max();
            if graph[block].is_loop_header { usize::MAX } else { furthest.unwrap_or(0) }
        };
        let reach = graph.order.iter().map(reach_of).collect();
        Memory {
            clock: 0,
            current: [0; Alias::COUNT],
            at_end,
            loop_writes: loop_writes(graph),
            cells: Default::default(),
            private: private_cells(graph),
            positions,
            reach,
            position: 0,
        }
    }

    pub fn version(&self, alias: Alias) -> u32 {
        self.current[alias.index()]
    }

    /// Whether nothing has seen the cell, and each way from its allocation leads here just once or ends before.
    fn is_fresh(&self, cell: &Cell) -> bool {
        let is_straight = || {
            let between = &self.reach[cell.position..self.position];
            between.len() < FURTHEST_BLOCK
                && self.reach[self.position] != usize::MAX
                && between.iter().all(|&reach| reach <= self.position)
        };
        !cell.has_escaped && (cell.position == self.position || is_straight())
    }

    pub fn enter(&mut self, graph: &Graph, block: BlockId) {
        self.position = self.positions[block.index()];
        let mut incoming =
            graph[block].predecessors.iter().filter_map(|predecessor| self.at_end[predecessor.index()].as_deref());
        let Some(first) = incoming.next() else { return };
        let differing = |other: &Versions| {
            (0..Alias::COUNT).fold(0, |mask, index| mask | u64::from(first[index] != other[index]) << index)
        };
        let changed =
            incoming.fold(self.loop_writes.get(&block).copied().unwrap_or(0), |mask, other| mask | differing(other));
        self.current = *first;
        self.write(changed);
    }

    pub fn leave(&mut self, block: BlockId) {
        self.at_end[block.index()] = Some(Box::new(self.current));
    }

    fn write(&mut self, mut aliases: u64) {
        self.clock += 1;
        while aliases != 0 {
            self.current[aliases.trailing_zeros() as usize] = self.clock;
            aliases &= aliases - 1;
        }
    }

    /// Notes a use of the node that needs the cell itself. A condition is computed where it is used.
    pub fn escape(&mut self, graph: &Graph, node: NodeId) {
        self.cells.entry(node).and_modify(|cell| cell.has_escaped = true);
        if graph[node].op.effects().floats() {
            graph.inputs(node).iter().for_each(|&input| self.escape(graph, input));
        }
    }
}

fn loop_writes(graph: &Graph) -> foldhash::HashMap<BlockId, u64> {
    let (mut writes, mut open) = (foldhash::HashMap::default(), Vec::<(BlockId, u64)>::new());
    for &block in &graph.order {
        open.extend(graph[block].is_loop_header.then_some((block, 0)));
        let own = graph[block].nodes.iter().fold(0, |mask, &node| mask | graph[node].op.effects().writes);
        open.iter_mut().for_each(|(_, mask)| *mask |= own);
        writes.extend(open.pop_if(|(header, _)| graph[block].successors.contains(header)));
    }
    writes
}

fn private_cells(graph: &Graph) -> foldhash::HashSet<NodeId> {
    let mut private: foldhash::HashSet<_> =
        graph.scheduled().filter(|&node| matches!(graph[node].op, Op::Allocate(_))).collect();
    for node in graph.scheduled() {
        // An array's pointer to its own elements would let a store reach it.
        let is_reading = matches!(graph[node].op, Op::Load(place) if place.alias != Alias::ARRAY_STORAGE);
        for input in graph.inputs(node).iter().filter(|_| !is_reading) {
            private.remove(input);
        }
    }
    private
}

impl Simplifier<'_> {
    pub(super) fn record_effects(&mut self, node: NodeId) {
        let op = self.graph[node].op;
        if !self.memory.cells.is_empty() {
            self.graph.inputs(node).iter().for_each(|&input| self.memory.escape(self.graph, input));
        }
        self.memory.write(op.effects().writes);
        match op {
            Op::Allocate(_) => {
                _ = self
                    .memory
                    .cells
                    .insert(node, Cell { position: self.memory.position, born: self.memory.clock, has_escaped: false })
            }
            // A stored condition is not handed on, lest conditions nest without bound.
            Op::Store(..) if self.graph.condition_in(self.graph.inputs(node)[0]).is_some() => {}
            Op::Store(place, _) if matches!(place.format, Format::Word | Format::I32 | Format::F64) => {
                let (value, address) =
                    (self.graph.inputs(node)[0], &self.graph.inputs(node)[1..][..1 + usize::from(place.indexed)]);
                self.numbered.extend(
                    self.key(Op::Load(place), self.graph[value].repr, address).map(|key| (key, (value, self.block))),
                );
            }
            _ => {}
        }
    }

    pub(super) fn fold_access(&mut self, node: NodeId) -> Outcome {
        let (op, mut inputs) = (self.graph[node].op, self.graph.inputs(node).to_vec());
        let (mut place, mut barrier) = match op {
            Op::Store(place, barrier) => (place, Some(barrier)),
            Op::Load(place) => (place, None),
            _ => return Outcome::Keep,
        };
        let base = usize::from(barrier.is_some());
        self.fold_address(&mut place, &mut inputs, base);
        let Some(barrier) = &mut barrier else {
            self.graph.rewrite(node, Op::Load(place), &inputs);
            return self
                .implied_by_shape(place, inputs[0])
                .or_else(|| self.load_from_allocation(node, place, inputs[0]))
                .into();
        };
        let kind = self.type_of(inputs[0]);
        *barrier = match *barrier {
            Barrier::Field(_) if kind.maybe(Type::CELL) => Barrier::Field(kind),
            Barrier::Element(_) if !kind.is(Type::INT32) => Barrier::Element(kind),
            _ => Barrier::None,
        };
        inputs.truncate(2 + usize::from(place.indexed) + usize::from(matches!(barrier, Barrier::Element(_))));
        self.graph.rewrite(node, Op::Store(place, *barrier), &inputs);
        let is_initializing = !place.indexed
            && !matches!(barrier, Barrier::Element(_))
            && self.store_into_allocation(place, inputs[1], inputs[0]).is_some();
        if is_initializing { Outcome::Remove } else { Outcome::Keep }
    }

    /// Moves a constant index, and a constant that was added to the base, into the offset.
    fn fold_address(&self, place: &mut Place, inputs: &mut Vec<NodeId>, base: usize) {
        let add = |place: &Place, bytes: i64| i32::try_from(i64::from(place.offset) + bytes).ok();
        let index = inputs.get(base + 1).filter(|_| place.indexed).and_then(|&index| self.graph.as_integer(index));
        if let Some(offset) =
            index.filter(|&index| index >= 0).and_then(|index| add(place, index * place.format.size() as i64))
        {
            (place.offset, place.indexed) = (offset, false);
            inputs.remove(base + 1);
        }
        if self.graph[inputs[base]].op == Op::Int(IntOperator::Add)
            && let [start, distance] = self.graph.leading_inputs(inputs[base])
            && let Some(offset) = self.graph.as_integer(distance).and_then(|distance| add(place, distance))
        {
            (place.offset, inputs[base]) = (offset, start);
        }
    }

    fn load_from_allocation(&mut self, load: NodeId, place: Place, base: NodeId) -> Option<NodeId> {
        let cell = *self.memory.cells.get(&base).filter(|_| !place.indexed)?;
        let is_untouched = self.memory.is_fresh(&cell) || self.memory.private.contains(&base);
        if self.memory.version(place.alias) > cell.born && !is_untouched {
            return None;
        }
        let (repr, word) =
            (self.graph[load].repr, *self.graph.inputs(base).get(usize::try_from(place.offset).ok()? / 8)?);
        match (self.graph[word].op, place.format) {
            (Op::OwnAddress(offset), _) => {
                let offset = self.graph.constant(Repr::Word, offset.into());
                Some(self.make(Op::Int(IntOperator::Add), repr, &[base, offset]))
            }
            (_, Format::Word) => (self.graph[word].repr == repr).then_some(word),
            (Op::Constant(bits), Format::U8 | Format::U16 | Format::I32) => {
                Some(self.graph.constant(repr, (bits & mask(place)) >> (place.offset % 8 * 8)))
            }
            _ => None,
        }
    }

    fn pinned(&mut self, value: NodeId) -> NodeId {
        let Some(condition) = self.graph.condition_in(value) else { return value };
        let pinned = self.make(Op::Pin, Repr::Bool, &[condition]);
        self.graph.boxed(pinned, false)
    }

    /// Pins the conditions among the words of an allocation.
    pub(super) fn pin_words(&mut self, allocation: NodeId) -> Outcome {
        for index in 0..self.graph.inputs(allocation).len() {
            let pinned = self.pinned(self.graph.inputs(allocation)[index]);
            self.graph.set_use(allocation, index, pinned);
        }
        Outcome::Keep
    }

    fn store_into_allocation(&mut self, place: Place, base: NodeId, value: NodeId) -> Option<()> {
        self.memory.cells.get(&base).filter(|cell| self.memory.is_fresh(cell) && value != base)?;
        let (index, mut words) = (usize::try_from(place.offset).ok()? / 8, self.graph.inputs(base).to_vec());
        words.resize(words.len().max(index + 1), self.graph.constant(Repr::Word, 0));
        words[index] = match (place.format, self.graph[words[index]].op, self.graph.as_integer(value)) {
            (Format::Word, ..) => value,
            (_, Op::Constant(bits), Some(part)) => self
                .graph
                .constant(Repr::Word, bits & !mask(place) | (part as u64) << (place.offset % 8 * 8) & mask(place)),
            _ => return None,
        };
        let changed = self.graph.add(self.graph[base].op, Repr::Tagged, &words);
        self.graph[changed].kind = self.graph[base].kind;
        self.process(changed);
        self.replace(base, changed);
        Some(())
    }
}

/// The bits of its word that a place covers.
fn mask(place: Place) -> u64 {
    (u64::MAX >> (64 - place.format.size() * 8)) << (place.offset % 8 * 8)
}
