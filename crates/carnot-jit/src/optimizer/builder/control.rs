//! Control flow: walking the bytecode in order, merging the jumps that lead to each offset, and loops.
//!
//! A turn of a loop can be built apart from the loop, with its back edge as one more way in. That peels small
//! loops, so that their invariant checks and loads become redundant, and lets code start inside a loop.

use carnot_bytecode::{Instruction, Register, TableId};
use carnot_ir::{Alias, BlockId, Format, IntOperator, NodeId, Op, Place, Repr, Type};
use carnot_vm::cache::Feedback;

use super::{Build, Builder, Unreachable};
use crate::optimizer::analysis::Loop;

/// In bytes of bytecode.
const LARGEST_PEELED: u32 = 2400;
/// A graph this large gets no more copies of loops.
const MOST_NODES_FOR_PEELING: usize = 10_000;

/// A jump that has yet to be given its target.
pub(super) struct Edge {
    pub block: BlockId,
    pub is_started: bool,
    pub registers: Vec<NodeId>,
}

pub(super) enum BackEdge {
    /// Waits at the header, as a jump from before the loop would.
    Peeled,
    To(BlockId, Vec<(Register, NodeId)>),
}

/// Paths that meet again within one instruction, each with a value.
#[derive(Default)]
pub(super) struct Join(Vec<Edge>);

impl Join {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn values(&self) -> impl Iterator<Item = NodeId> {
        self.0.iter().map(|edge| edge.registers[0])
    }

    pub fn split(self) -> impl Iterator<Item = Join> {
        self.0.into_iter().map(|edge| Join(vec![edge]))
    }

    pub fn extend(&mut self, other: Join) {
        self.0.extend(other.0);
    }
}

impl Builder<'_> {
    pub(super) fn start(&mut self, block: BlockId) {
        self.graph.order.push(block);
        self.block = Some(block);
    }

    /// Ends the block with a branch, and returns its two successors, neither of them started.
    pub(super) fn fork(&mut self, condition: NodeId) -> (BlockId, BlockId) {
        self.emit(Op::Branch, Repr::None, &[condition]);
        let from = self.block.take().expect("the code can be reached");
        let [yes, no] = [(); 2].map(|()| self.graph.add_block());
        [yes, no].into_iter().for_each(|successor| self.graph.link(from, successor));
        (yes, no)
    }

    /// Builds `body` for where the condition holds, with its value going to `join`, and goes on where it does not.
    pub(super) fn when(
        &mut self,
        condition: NodeId,
        join: &mut Join,
        body: impl FnOnce(&mut Self) -> Build,
    ) -> Build<()> {
        let otherwise = match self.graph.as_integer(condition) {
            Some(0) => return Ok(()),
            Some(_) => None,
            None => {
                let (yes, no) = self.fork(condition);
                self.start(yes);
                Some(no)
            }
        };
        let value = body(self);
        self.arrive(join, value);
        otherwise.map(|block| self.start(block)).ok_or(Unreachable)
    }

    /// Ends the current path at `join`, unless it has ended already.
    pub(super) fn arrive(&mut self, join: &mut Join, value: Build) {
        if let (Ok(value), Some(block)) = (value, self.block.take()) {
            join.0.push(Edge { block, is_started: true, registers: vec![value] });
        }
    }

    pub(super) fn meet(&mut self, join: Join) -> Build {
        Ok(self.merge(join.0, [Register::THIS].into_iter())?[0])
    }

    /// Builds the paths that `body` sends to a join, and the one that it ends on.
    pub(super) fn cases(&mut self, body: impl FnOnce(&mut Self, &mut Join) -> Build) -> Build {
        let mut join = Join::default();
        let last = body(self, &mut join);
        self.arrive(&mut join, last);
        self.meet(join)
    }

    fn jump_from(&mut self, from: BlockId, to: BlockId) {
        let jump = self.graph.add(Op::Jump, Repr::None, &[]);
        self.graph[from].nodes.push(jump);
        self.graph.link(from, to);
    }

    /// Goes on where the edges meet, and returns their values, with phis for the live ones that differ.
    fn merge(&mut self, edges: Vec<Edge>, live: impl Iterator<Item = Register>) -> Build<Vec<NodeId>> {
        self.graph.order.extend(edges.iter().filter(|edge| !edge.is_started).map(|edge| edge.block));
        let mut values = edges.first().ok_or(Unreachable)?.registers.clone();
        if edges.len() == 1 && self.graph.order.last() == Some(&edges[0].block) {
            self.block = Some(edges[0].block);
            return Ok(values);
        }
        let block = self.graph.add_block();
        edges.iter().for_each(|edge| self.jump_from(edge.block, block));
        self.start(block);
        for index in live.map(Register::index) {
            if edges.iter().any(|edge| edge.registers[index] != values[index]) {
                let inputs: Vec<_> = edges.iter().map(|edge| edge.registers[index]).collect();
                let phi = self.emit(Op::Phi, self.graph[inputs[0]].repr, &inputs);
                values[index] =
                    self.typed(phi, inputs.iter().fold(Type::NONE, |kind, &input| kind | self.type_of(input)));
            }
        }
        Ok(values)
    }

    /// Merges the jumps to an offset with the path that falls through to it.
    fn reach(&mut self, offset: u32) {
        let Some(mut edges) = self.frame_mut().pending.remove(&offset) else { return };
        edges.extend(self.block.take().map(|block| Edge {
            block,
            is_started: true,
            registers: self.frame().registers.clone(),
        }));
        let live = self.frame().analysis.live_before(offset);
        if let Ok(registers) = self.merge(edges, live.iter()) {
            self.frame_mut().registers = registers;
        }
    }

    /// Where a jump really leads, if it lands on a test of a constant or on another jump.
    fn threaded(&mut self, mut offset: u32) -> u32 {
        loop {
            let instruction = self.instruction_at(offset);
            let is_header = self.frame().analysis.loops.iter().any(|each| each.header == offset);
            let known = |this: &Self, operand| this.value_of(this.get(operand));
            let (is_taken, target) = match *instruction {
                _ if is_header => return offset,
                Instruction::Jump { target } => (Some(true), target),
                Instruction::JumpIfTrue { condition, target } => {
                    (known(self, condition).map(|value| value.to_boolean()), target)
                }
                Instruction::JumpIfFalse { condition, target } => {
                    (known(self, condition).map(|value| !value.to_boolean()), target)
                }
                Instruction::JumpIfIs { test, when, src, target } => {
                    (known(self, src).map(|value| value.passes(test) == when), target)
                }
                _ => return offset,
            };
            let Some(is_taken) = is_taken else { return offset };
            offset = offset.wrapping_add_signed(if is_taken { target.0 } else { instruction.size() as i32 });
        }
    }

    fn send(&mut self, block: BlockId, is_started: bool, offset: u32) {
        let (offset, registers) = (self.threaded(offset), self.frame().registers.clone());
        self.frame_mut().pending.entry(offset).or_default().push(Edge { block, is_started, registers });
    }

    pub(super) fn jump_to(&mut self, offset: u32) -> Unreachable {
        self.block.take().into_iter().for_each(|block| self.send(block, true, offset));
        Unreachable
    }

    pub(super) fn target(&self, label: carnot_bytecode::Label) -> u32 {
        self.frame().offset.wrapping_add_signed(label.0)
    }

    pub(super) fn jump_if(&mut self, condition: NodeId, offset: u32) -> Build<()> {
        match self.graph.as_integer(condition) {
            Some(0) => {}
            Some(_) => return Err(self.jump_to(offset)),
            None => {
                let (yes, no) = self.fork(condition);
                self.send(yes, false, offset);
                self.start(no);
            }
        }
        Ok(())
    }

    /// Ends each path of a join at the next instruction, with its value in `dst`, so that a constant that is
    /// tested at once goes straight to where the test would send it.
    pub(super) fn scatter(&mut self, join: Join, dst: carnot_bytecode::Write) -> Unreachable {
        for edge in join.0 {
            self.set(dst, edge.registers[0]);
            self.send(edge.block, true, self.next_offset());
        }
        Unreachable
    }

    pub(super) fn switch(&mut self, value: NodeId, TableId(table): TableId) -> Build<()> {
        let (table, next) = (&self.frame().code.jump_tables[table as usize], self.next_offset());
        let case = if self.may_guess() {
            self.int32(value)
        } else {
            self.any_switch_case(value, table.first_value.wrapping_sub(1))?
        };
        let index = self.int_with(IntOperator::Subtract, case, table.first_value);
        self.emit(Op::Switch, Repr::None, &[index]);
        let from = self.block.take().expect("the code can be reached");
        for &target in table.targets.iter().chain([&next]) {
            let block = self.graph.add_block();
            self.graph.link(from, block);
            self.send(block, false, target);
        }
        Err(Unreachable)
    }

    /// The int32 that a value equals, or else `no_case`.
    fn any_switch_case(&mut self, value: NodeId, no_case: i32) -> Build {
        let no_case = self.graph.int32(no_case);
        self.cases(|this, join| {
            let is_int = this.is(value, Type::INT32);
            this.when(is_int, join, |this| Ok(this.int32(value)))?;
            let is_number = this.is(value, Type::NUMBER);
            this.when(is_number, join, |this| {
                let number = this.float64(value);
                let integer = this.emit(Op::Truncate, Repr::Int32, &[number]);
                let back = this.emit(Op::IntToFloat, Repr::Float64, &[integer]);
                let is_whole =
                    this.test(carnot_ir::Predicate::CompareFloat(carnot_asm::FloatCondition::Equal), &[number, back]);
                Ok(this.select(is_whole, integer, no_case))
            })?;
            Ok(no_case)
        })
    }

    /// Builds the innermost function from an offset to its end.
    pub(super) fn function_from(&mut self, entry: u32) {
        let analysis = self.frame().analysis.clone();
        let mut cursor = entry;
        for &enclosing in analysis.loops.iter().rev().filter(|each| each.header < entry && entry < each.end) {
            self.turn(cursor, enclosing, BackEdge::Peeled);
            self.build_loop(enclosing);
            cursor = enclosing.end;
        }
        self.range(cursor, self.frame().code.instructions.size() + 1);
    }

    /// Builds the instructions from `offset` that start before `end`, and the loops that end before it.
    pub(super) fn range(&mut self, mut offset: u32, end: u32) {
        let analysis = self.frame().analysis.clone();
        while offset < end.min(self.frame().code.instructions.size()) {
            let headed_here = analysis.loops[analysis.loops.partition_point(|each| each.header < offset)..]
                .iter()
                .take_while(|each| each.header == offset);
            if let Some(inner) = headed_here.copied().find(|each| each.end < end) {
                self.build_loop(inner);
                offset = inner.end;
                continue;
            }
            let instruction = self.instruction_at(offset);
            self.reach(offset);
            if self.block.is_some() {
                (self.frame_mut().offset, self.eager_exit) = (offset, None);
                let _ = self.instruction(instruction);
            }
            offset += instruction.size() as u32;
        }
    }

    fn turn(&mut self, start: u32, within: Loop, back_edge: BackEdge) {
        self.frame_mut().back_edges.push(back_edge);
        self.range(start, within.end);
        self.frame_mut().back_edges.pop();
    }

    fn is_worth_peeling(&self, candidate: Loop) -> bool {
        let is_innermost = !self
            .frame()
            .analysis
            .loops
            .iter()
            .any(|other| other.header >= candidate.header && other.end < candidate.end);
        is_innermost
            && candidate.end - candidate.header <= LARGEST_PEELED
            && self.graph.node_count() < MOST_NODES_FOR_PEELING
            && self.tier == carnot_vm::Tier::Top
            && self.allows("peel")
    }

    fn build_loop(&mut self, built: Loop) {
        self.reach(built.header);
        if self.block.is_some() && self.is_worth_peeling(built) {
            // Both copies get the same budget, so that they inline the same calls.
            let inlined = self.inlined;
            self.turn(built.header, built, BackEdge::Peeled);
            self.inlined = inlined;
            self.reach(built.header);
        }
        let Some(before) = self.block.take() else { return };
        let header = self.graph.add_block();
        self.jump_from(before, header);
        self.start(header);
        let frame = self.frame();
        let (live, assigned) =
            (frame.analysis.live_before(built.header), frame.analysis.assigned_in(frame.code, built));
        let mut phis = Vec::new();
        for register in live.iter().filter(|&register| assigned.contains(register)) {
            let phi = self.emit(Op::Phi, Repr::Tagged, &[self.frame().registers[register.index()]]);
            self.frame_mut().registers[register.index()] = phi;
            phis.push((register, phi));
        }
        self.turn(built.header, built, BackEdge::To(header, phis));
    }

    /// Spends some of the budget that the code's entry looks at.
    fn count_turn(&mut self) {
        let (feedback, place) =
            (self.frames[0].feedback, Place::new(std::mem::offset_of!(Feedback, budget), Format::I32, Alias::ENGINE));
        let feedback = self.word(feedback.address());
        let budget = self.load(place, Repr::Int32, &[feedback]);
        let budget = self.int_with(IntOperator::Subtract, budget, Feedback::LOOP_COST);
        self.store(place, feedback, budget);
        self.has_held_back = true;
    }

    pub(super) fn back_edge(&mut self, header_offset: u32) -> Unreachable {
        let Some(BackEdge::To(header, phis)) =
            self.frame_mut().back_edges.last_mut().map(|edge| std::mem::replace(edge, BackEdge::Peeled))
        else {
            return self.jump_to(header_offset);
        };
        for (register, phi) in phis {
            let inputs = [self.graph.inputs(phi)[0], self.frame().registers[register.index()]];
            self.graph.rewrite(phi, Op::Phi, &inputs);
        }
        if self.may_rise {
            self.count_turn();
        }
        self.emit(Op::Poll, Repr::None, &[]);
        self.graph[header].is_loop_header = true;
        self.block.take().into_iter().for_each(|block| self.jump_from(block, header));
        Unreachable
    }
}
