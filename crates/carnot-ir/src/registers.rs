//! Register allocation, through `regalloc2`.

use regalloc2::{self as ra, Edit, InstOrEdit, Operand, PReg, PRegSet, RegClass, VReg};

use crate::{BlockId, Graph, NodeId, Op, Repr};

/// Where a value lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register(u8),
    FloatRegister(u8),
    /// A word of the frame, counted from its first spill slot.
    Stack(u32),
}

/// What the code of one node needs, beyond a register for each placed input and for the result.
#[derive(Clone, Copy, Default)]
pub struct Constraints {
    /// By the index of the input.
    pub fixed_inputs: &'static [Location],
    pub fixed_result: Option<Location>,
    /// The result is written while the inputs are still needed.
    pub early_result: bool,
    /// The inputs are still needed once the registers below have been overwritten.
    pub late_inputs: bool,
    pub temporary: bool,
    pub float_temporary: bool,
    /// Bits by register index.
    pub clobbers: u32,
    pub float_clobbers: u32,
}

pub struct Machine {
    /// Bits by register index.
    pub registers: u32,
    pub float_registers: u32,
    pub constraints: fn(&Graph, NodeId) -> Constraints,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Block(BlockId),
    /// With the index of its first location: for its placed inputs, its result, its temporaries, and then
    /// the placed values that its exit needs, in the order of [`Graph::visit_exit_leaves`].
    Node(NodeId, usize),
    Move {
        from: Location,
        to: Location,
    },
}

pub struct Allocation {
    pub steps: Vec<Step>,
    pub locations: Vec<Location>,
    pub stack_slots: usize,
}

impl Graph {
    /// Visits the placed nodes that an exit needs, each as often as it is reached, but through each
    /// allocation that never runs only once.
    pub fn visit_exit_leaves(&self, node: NodeId, mut visit: impl FnMut(NodeId)) {
        fn walk(graph: &Graph, value: NodeId, seen: &mut Vec<NodeId>, visit: &mut impl FnMut(NodeId)) {
            if graph[value].is_placed {
                visit(value);
            } else if !seen.contains(&value) {
                seen.extend(matches!(graph[value].op, Op::Allocate(_)).then_some(value));
                graph.inputs(value).iter().for_each(|&input| walk(graph, input, seen, visit));
            }
        }
        let mut seen = Vec::new();
        self.exit_values(node).iter().for_each(|&value| walk(self, value, &mut seen, &mut visit));
    }
}

/// `None` if the allocator gives up.
pub fn allocate_registers(graph: &Graph, machine: &Machine) -> Option<Allocation> {
    let function = Function::new(graph, machine);
    let environment = ra::MachineEnv {
        preferred_regs_by_class: [
            register_set(machine.registers, RegClass::Int),
            register_set(machine.float_registers, RegClass::Float),
            PRegSet::empty(),
        ],
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    };
    let options =
        ra::RegallocOptions { verbose_log: false, validate_ssa: cfg!(debug_assertions), algorithm: ra::Algorithm::Ion };
    let output = ra::run(&function, &environment, &options)
        .inspect_err(|error| debug_assert!(false, "{error}\n{graph}"))
        .ok()?;

    let mut steps = Vec::with_capacity(function.instructions.len() * 2);
    for (index, &block) in graph.order.iter().enumerate() {
        steps.push(Step::Block(block));
        steps.extend(output.block_insts_and_edits(&function, ra::Block::new(index)).filter_map(|step| match step {
            InstOrEdit::Inst(instruction) => Some(Step::Node(
                function.instructions[instruction.index()].node?,
                output.inst_alloc_offsets[instruction.index()] as usize,
            )),
            InstOrEdit::Edit(&Edit::Move { from, to }) => Some(Step::Move { from: location(from), to: location(to) }),
        }));
    }
    Some(Allocation {
        steps,
        locations: output.allocs.iter().copied().map(location).collect(),
        stack_slots: output.num_spillslots,
    })
}

fn register_set(bits: u32, class: RegClass) -> PRegSet {
    (0..32).filter(|index| bits >> index & 1 != 0).map(|index| PReg::new(index, class)).collect()
}

fn location(allocation: ra::Allocation) -> Location {
    match (allocation.as_reg(), allocation.as_stack()) {
        (Some(register), _) if register.class() == RegClass::Int => Location::Register(register.hw_enc() as u8),
        (Some(register), _) => Location::FloatRegister(register.hw_enc() as u8),
        (None, slot) => Location::Stack(slot.map_or(0, |slot| slot.index() as u32)),
    }
}

fn physical(location: Location) -> PReg {
    match location {
        Location::Register(index) => PReg::new(index.into(), RegClass::Int),
        Location::FloatRegister(index) => PReg::new(index.into(), RegClass::Float),
        Location::Stack(_) => unreachable!("only registers are fixed"),
    }
}

struct Instruction {
    /// `None` for the first, which defines all parameters at once.
    node: Option<NodeId>,
    operands: std::ops::Range<usize>,
    clobbers: (u32, u32),
}

#[derive(Default)]
struct BlockData {
    instructions: (usize, usize),
    successors: Vec<ra::Block>,
    predecessors: Vec<ra::Block>,
    parameters: Vec<VReg>,
    arguments: Vec<VReg>,
}

struct Function<'a> {
    graph: &'a Graph,
    blocks: Vec<BlockData>,
    instructions: Vec<Instruction>,
    operands: Vec<Operand>,
    registers: Vec<VReg>,
    register_count: usize,
}

impl<'a> Function<'a> {
    fn new(graph: &'a Graph, machine: &Machine) -> Self {
        let registers = vec![VReg::invalid(); graph.node_count()];
        let mut function = Function {
            graph,
            blocks: Vec::new(),
            instructions: Vec::new(),
            operands: Vec::new(),
            registers,
            register_count: 0,
        };
        for node in graph.scheduled().filter(|&node| graph[node].repr != Repr::None) {
            function.registers[node.index()] = function.fresh(graph[node].repr == Repr::Float64);
            if let Op::Parameter(register) = graph[node].op {
                function.operands.push(Operand::reg_fixed_def(
                    function.registers[node.index()],
                    physical(Location::Register(register)),
                ));
            }
        }
        function.instructions.push(Instruction { node: None, operands: 0..function.operands.len(), clobbers: (0, 0) });
        let mut numbers = vec![ra::Block::invalid(); graph.block_count()];
        graph.order.iter().enumerate().for_each(|(index, block)| numbers[block.index()] = ra::Block::new(index));
        graph.order.iter().for_each(|&block| function.add_block(block, &numbers, machine));
        function
    }

    fn fresh(&mut self, is_float: bool) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, if is_float { RegClass::Float } else { RegClass::Int })
    }

    fn add_block(&mut self, block: BlockId, numbers: &[ra::Block], machine: &Machine) {
        let graph = self.graph;
        let start = self.blocks.last().map_or(0, |previous| previous.instructions.1);
        for &node in graph[block].nodes.iter().filter(|&&node| !matches!(graph[node].op, Op::Phi | Op::Parameter(_))) {
            self.add_instruction(node, (machine.constraints)(graph, node));
        }
        let renumber = |blocks: &[BlockId]| blocks.iter().map(|block| numbers[block.index()]).collect();
        let arguments = |(target, index): (BlockId, usize)| {
            graph.phis(target).map(|phi| self.registers[graph.inputs(phi)[index].index()]).collect()
        };
        self.blocks.push(BlockData {
            instructions: (start, self.instructions.len()),
            successors: renumber(&graph[block].successors),
            predecessors: renumber(&graph[block].predecessors),
            parameters: graph.phis(block).map(|phi| self.registers[phi.index()]).collect(),
            arguments: graph.jump_target(block).map(arguments).unwrap_or_default(),
        });
    }

    fn add_instruction(&mut self, node: NodeId, constraints: Constraints) {
        let (graph, start) = (self.graph, self.operands.len());
        for (index, input) in graph.inputs(node).iter().enumerate().filter(|&(_, &input)| graph[input].is_placed) {
            let register = self.registers[input.index()];
            self.operands.push(match constraints.fixed_inputs.get(index) {
                Some(&fixed) => Operand::reg_fixed_use(register, physical(fixed)),
                // An allocation can have more words than there are registers.
                None if matches!(graph[node].op, Op::Allocate(_)) => Operand::any_use(register),
                None if constraints.late_inputs => Operand::reg_use_at_end(register),
                None => Operand::reg_use(register),
            });
        }
        let result = self.registers[node.index()];
        self.operands.extend((graph[node].repr != Repr::None).then(|| match constraints.fixed_result {
            Some(fixed) => Operand::reg_fixed_def(result, physical(fixed)),
            None if constraints.early_result => Operand::reg_def_at_start(result),
            None => Operand::reg_def(result),
        }));
        for is_float in
            [constraints.temporary.then_some(false), constraints.float_temporary.then_some(true)].into_iter().flatten()
        {
            let temporary = self.fresh(is_float);
            self.operands.push(Operand::reg_temp(temporary));
        }
        let position = if graph[node].op.is_terminator() { ra::OperandPos::Early } else { ra::OperandPos::Late };
        let kept = |register| Operand::new(register, ra::OperandConstraint::Any, ra::OperandKind::Use, position);
        graph.visit_exit_leaves(node, |leaf| self.operands.push(kept(self.registers[leaf.index()])));
        self.instructions.push(Instruction {
            node: Some(node),
            operands: start..self.operands.len(),
            clobbers: (constraints.clobbers, constraints.float_clobbers),
        });
    }

    fn op(&self, instruction: ra::Inst) -> Option<Op> {
        self.instructions[instruction.index()].node.map(|node| self.graph[node].op)
    }
}

impl ra::Function for Function<'_> {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> ra::Block {
        ra::Block::new(0)
    }

    fn block_insns(&self, block: ra::Block) -> ra::InstRange {
        let (start, end) = self.blocks[block.index()].instructions;
        ra::InstRange::new(ra::Inst::new(start), ra::Inst::new(end))
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, instruction: ra::Inst) -> bool {
        matches!(self.op(instruction), Some(Op::Return | Op::Deoptimize))
    }

    fn is_branch(&self, instruction: ra::Inst) -> bool {
        matches!(self.op(instruction), Some(Op::Jump | Op::BranchOn(..) | Op::Switch))
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, instruction: ra::Inst) -> &[Operand] {
        &self.operands[self.instructions[instruction.index()].operands.clone()]
    }

    fn inst_clobbers(&self, instruction: ra::Inst) -> PRegSet {
        match self.instructions[instruction.index()].clobbers {
            (0, 0) => PRegSet::empty(),
            (general, float) => {
                register_set(general, RegClass::Int).into_iter().chain(register_set(float, RegClass::Float)).collect()
            }
        }
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
