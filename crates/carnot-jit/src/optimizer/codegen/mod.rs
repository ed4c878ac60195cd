//! From a scheduled graph to machine code.
//!
//! Below the two words that every compiled frame has comes one for a redirected return address, and then the
//! spill slots. The stack pointer does not move, so a waiting frame's return address can be found from it.

mod arithmetic;
mod conditions;
mod constraints;
mod frame;
mod memory;
mod nodes;

use carnot_asm::Width::W64;
use carnot_asm::{Address, Assembler, FloatRegister, Label, Operand, Position, Register, Section};
use carnot_ir::{Allocation, BlockId, Graph, Location, NodeId, Op, Repr, Step};

use super::Output;
use super::builder::FrameState;
use super::exits::{Exit, Exits};
use crate::convention::VM;
use crate::masm::Masm;
use crate::stubs::{Stub, Targets};

/// The stack is checked once the frame is there, so a frame must fit the reserve below the limit.
const MOST_SPILL_SLOTS: usize = 2000;

/// How the code is entered.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The address of the cell that owns the frames.
    pub code: usize,
    pub parameters: usize,
    pub keeps_arguments: bool,
    pub is_resumption: bool,
    pub rise: Option<Rise>,
}

/// Code that counts its calls hands one to baseline code when the budget is spent, which asks for the next tier.
#[derive(Clone, Copy)]
pub struct Rise {
    /// The addresses of the budget, and of the entry.
    pub budget: usize,
    pub baseline: usize,
}

impl Entry {
    fn restores_top(self) -> bool {
        self.keeps_arguments || self.is_resumption
    }
}

pub fn spill_offset(slot: u32) -> i32 {
    super::ORIGINAL_RETURN - 8 - 8 * slot as i32
}

/// Also gives the offsets of the nodes that have comments. `None` if the function is too large, or there is no room for the code.
pub fn generate(
    assembler: &mut Assembler,
    targets: &Targets,
    graph: &Graph,
    states: Vec<FrameState>,
    entry: Entry,
) -> Option<(Output, Vec<(usize, NodeId)>)> {
    let allocation = carnot_ir::allocate_registers(graph, &constraints::machine())
        .filter(|allocation| allocation.stack_slots <= MOST_SPILL_SLOTS)?;
    let frame_size = (-spill_offset(allocation.stack_slots as u32) as u32 - 8).next_multiple_of(16);
    let mut masm = Masm::new(assembler, targets);
    let (labels, leave) = ((0..graph.block_count()).map(|_| masm.label()).collect(), masm.label());
    let (forwards, exits, guards) = (forwarding_blocks(graph, &allocation), Vec::new(), Vec::new());
    let mut generator = Generator {
        masm,
        graph,
        entry,
        labels,
        forwards,
        next: None,
        block: graph.order[0],
        leave,
        exits,
        guards,
        notes: Vec::new(),
    };
    generator.prologue(frame_size);
    generator.body(&allocation);
    generator.epilogue();

    let machine_code = generator.masm.finish().ok()?;
    let mut by_offset: Vec<_> =
        generator.exits.into_iter().map(|(position, exit)| (generator.masm.offset_of(position) as u32, exit)).collect();
    by_offset.sort_unstable_by_key(|&(offset, _)| offset);
    let notes =
        generator.notes.into_iter().map(|(position, node)| (generator.masm.offset_of(position), node)).collect();
    Some((
        Output { machine_code, frame_size, restores_top: entry.restores_top(), exits: Exits { states, by_offset } },
        notes,
    ))
}

/// For each block that has no code but a jump forwards, its target.
fn forwarding_blocks(graph: &Graph, allocation: &Allocation) -> Vec<Option<BlockId>> {
    let mut forwards = vec![None; graph.block_count()];
    for pair in allocation.steps.windows(2).skip(1) {
        if let [Step::Block(block), Step::Node(node, _)] = *pair
            && graph[node].op == Op::Jump
            && !graph[block].is_loop_header
        {
            forwards[block.index()] = Some(graph[block].successors[0]);
        }
    }
    forwards
}

/// An input of a node.
#[derive(Clone, Copy)]
enum Source {
    Register(Register),
    Float(FloatRegister),
    Stack(Address),
    Constant(u64),
    OwnAddress(u16),
}

impl From<Location> for Source {
    fn from(location: Location) -> Self {
        match location {
            Location::Register(index) => Source::Register(Register::from_index(index.into())),
            Location::FloatRegister(index) => Source::Float(FloatRegister::from_index(index.into())),
            Location::Stack(slot) => Source::Stack(Address::new(Register::FRAME, spill_offset(slot))),
        }
    }
}

impl Source {
    fn register(self) -> Register {
        if let Source::Register(register) = self { register } else { unreachable!("the operand is in a register") }
    }

    fn float(self) -> FloatRegister {
        if let Source::Float(register) = self { register } else { unreachable!("the operand is in a float register") }
    }

    /// A constant must fit 32 bits, as scheduling sees to.
    fn operand(self) -> Operand {
        match self {
            Source::Constant(bits) => Operand::Immediate(bits as i32),
            Source::Stack(address) => address.into(),
            other => other.register().into(),
        }
    }
}

/// Where the operands of one node lie.
struct Operands<'a> {
    node: NodeId,
    inputs: Vec<Source>,
    /// These three are arbitrary where the node has none.
    result: Source,
    temporary: Register,
    float_temporary: FloatRegister,
    exit: &'a [Location],
}

struct Generator<'a> {
    masm: Masm<'a>,
    graph: &'a Graph,
    entry: Entry,
    labels: Vec<Label>,
    forwards: Vec<Option<BlockId>>,
    block: BlockId,
    /// The block that the code falls through to.
    next: Option<BlockId>,
    /// Returns what is in the result register.
    leave: Label,
    exits: Vec<(Position, Exit)>,
    /// The exits whose code is still to be emitted.
    guards: Vec<(Label, Exit)>,
    /// Where the code of each node with a comment starts.
    notes: Vec<(Position, NodeId)>,
}

impl Generator<'_> {
    fn body(&mut self, allocation: &Allocation) {
        let emitted: Vec<_> =
            self.graph.order.iter().copied().filter(|block| self.forwards[block.index()].is_none()).collect();
        let (mut index, mut inputs) = (0, Vec::new());
        for &step in &allocation.steps {
            match step {
                Step::Block(block) if self.forwards[block.index()].is_none() => {
                    index += 1;
                    self.begin_block(block, &emitted[index..]);
                }
                Step::Block(block) => self.block = block,
                _ if self.forwards[self.block.index()].is_some() => {}
                Step::Move { from, to } => self.transfer(from.into(), to.into()),
                Step::Node(node, first) => {
                    let operands = self.operands(node, &allocation.locations[first..], inputs);
                    self.notes.extend(self.graph.note(node).map(|_| (self.masm.position(), node)));
                    self.node(&operands);
                    inputs = operands.inputs;
                }
            }
        }
    }

    fn begin_block(&mut self, block: BlockId, following: &[BlockId]) {
        let graph = self.graph;
        self.masm.switch_section(if graph[block].is_cold { Section::Cold } else { Section::Hot });
        if graph[block].is_loop_header && !graph[block].is_cold {
            self.masm.align(16);
        }
        self.masm.bind(self.labels[block.index()]);
        // The detours of hot blocks come between cold ones.
        let next = if graph[block].is_cold {
            following.first().filter(|&&next| graph[next].is_cold)
        } else {
            following.iter().find(|&&next| !graph[next].is_cold)
        };
        (self.block, self.next) = (block, next.copied());
    }

    fn operands<'a>(&self, node: NodeId, locations: &'a [Location], mut inputs: Vec<Source>) -> Operands<'a> {
        let (graph, constraints, mut locations) =
            (self.graph, constraints::constraints(self.graph, node), locations.iter());
        let mut next = || Source::from(*locations.next().expect("each operand has a location"));
        inputs.clear();
        inputs.extend(
            graph.inputs(node).iter().map(|&input| if graph[input].is_placed { next() } else { self.immediate(input) }),
        );
        let result = if graph[node].repr == Repr::None { Source::Constant(0) } else { next() };
        let temporary = if constraints.temporary { next().register() } else { VM };
        let float_temporary = if constraints.float_temporary { next().float() } else { FloatRegister::RETURN };
        Operands { node, inputs, result, temporary, float_temporary, exit: locations.as_slice() }
    }

    fn immediate(&self, node: NodeId) -> Source {
        match self.graph[node].op {
            Op::Engine => Source::Register(VM),
            Op::OwnAddress(offset) => Source::OwnAddress(offset),
            Op::Constant(bits) => Source::Constant(bits),
            _ => {
                Source::Constant(super::constant_value(self.graph, node).expect("only constants stay unplaced").bits())
            }
        }
    }

    fn transfer(&mut self, from: Source, to: Source) {
        match (from, to) {
            (Source::Float(from), Source::Float(to)) => self.masm.mov_double(to, from),
            (Source::Float(from), Source::Stack(to)) => self.masm.store_double(to, from),
            (Source::Stack(from), Source::Float(to)) => self.masm.load_double(to, from),
            (Source::Constant(bits), Source::Float(to)) => self.masm.mov_double_constant(to, f64::from_bits(bits)),
            (Source::Constant(bits), Source::Stack(to)) => self.masm.store_immediate(to, bits),
            (Source::Constant(bits), to) => self.masm.mov_bits(to.register(), bits),
            (from, Source::Stack(to)) => self.masm.store(W64, to, from.operand()),
            (from, to) => self.masm.mov(W64, to.register(), from.operand()),
        }
    }

    fn destination(&self, mut block: BlockId) -> BlockId {
        while let Some(target) = self.forwards[block.index()] {
            block = target;
        }
        block
    }

    fn label(&self, block: BlockId) -> Label {
        self.labels[self.destination(block).index()]
    }

    fn falls_through_to(&self, block: BlockId) -> bool {
        self.next == Some(self.destination(block))
    }

    fn jump_to(&mut self, block: BlockId) {
        if !self.falls_through_to(block) {
            let label = self.label(block);
            self.masm.jump(label);
        }
    }

    fn exit_of(&self, operands: &Operands) -> Exit {
        Exit::new(self.graph, operands.node, operands.exit).expect("the node has an exit")
    }

    /// The label that leaves the code through the node's exit.
    fn exit_label(&mut self, operands: &Operands) -> Label {
        let label = self.masm.label();
        self.guards.push((label, self.exit_of(operands)));
        label
    }

    /// The return address of this call names the exit.
    fn leave_through(&mut self, exit: Exit) {
        let stub = self.masm.targets.stub(Stub::Deoptimize);
        self.masm.call_absolute(stub);
        self.exits.push((self.masm.position(), exit));
    }
}
