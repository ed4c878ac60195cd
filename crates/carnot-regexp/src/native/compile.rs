//! Translates a program: the loop over starts, and the control flow between instructions.

use std::mem::offset_of;

use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Assembler, Code, Condition, Label, Register, Scale, Section, Size};

use super::classes::Tables;
use super::entry::Context;
use crate::matcher::Outcome;
use crate::program::{self, Class, Instruction, Program, Target};
use crate::search::Plan;
use crate::text::{Direction, Encoding};

pub(super) const CONTEXT: Register = Register::BESIDE_RETURN;
pub(super) const POSITION: Register = Register::ARGUMENTS[1];
pub(super) const SUBJECT: Register = Register::ARGUMENTS[2];
pub(super) const LEN: Register = Register::ARGUMENTS[3];
/// Just above the latest entry of the backtracking stack.
pub(super) const STACK: Register = Register::ARGUMENTS[4];
/// If this attempt fails, so would all that start up to here.
pub(super) const START: Register = Register::ARGUMENTS[5];
pub(super) const FUEL: Register = Register::PRESERVED[0];
pub(super) const REGISTERS: Register = Register::PRESERVED[1];
pub(super) const TABLES: Register = Register::PRESERVED[2];
pub(super) const INTERRUPT: Register = Register::PRESERVED[3];
/// The unit or code point under test. Any sequence may overwrite this register and the next two.
pub(super) const CHARACTER: Register = Register::RETURN;
pub(super) const TEMPORARY: Register = Register::TEMPORARY[1];
pub(super) const BOUND: Register = Register::PRESERVED[4];

const SAVED: [(Register, Register); 3] = [(FUEL, REGISTERS), (TABLES, INTERRUPT), (BOUND, BOUND)];

pub(super) fn compile(program: &Program, plan: &Plan, encoding: Encoding) -> Result<Code, carnot_asm::Error> {
    let mut compiler = Compiler::new(program, encoding);
    let tables = compiler.asm.label();
    compiler.prologue(tables);
    compiler.attempts(plan);
    let mut index = 0;
    while index < program.instructions.len() {
        compiler.arrive(index);
        index += compiler.instruction(index);
    }
    compiler.epilogue();
    compiler.emit_tables(tables);
    compiler.asm.finish()
}

pub(super) struct Compiler<'a> {
    pub asm: Assembler,
    pub program: &'a Program,
    pub encoding: Encoding,
    pub tables: Tables<'a>,
    /// Where failure goes from here: straight to the handler of the top stack entry where all
    /// paths agree on that, and else to `backtrack`.
    pub fail: Label,
    /// Jumps to the handler of the top stack entry.
    pub backtrack: Label,
    /// The label of each instruction that is a target.
    labels: Vec<Option<Label>>,
    /// For each instruction, the `fail` of the jumps to it so far.
    incoming: Vec<Option<Label>>,
    falls_through: bool,
    exits: [Label; OUTCOMES.len()],
}

const OUTCOMES: [Outcome; 5] =
    [Outcome::Failed, Outcome::Matched, Outcome::OutOfFuel, Outcome::Interrupted, Outcome::StackFull];

pub(super) fn field(offset: usize) -> Address {
    Address::new(CONTEXT, offset as i32)
}

pub(super) fn slot(register: program::Register) -> Address {
    Address::new(REGISTERS, 4 * register.0 as i32)
}

impl<'a> Compiler<'a> {
    fn new(program: &'a Program, encoding: Encoding) -> Self {
        let mut asm = Assembler::new();
        let (backtrack, exits) = (asm.label(), OUTCOMES.map(|_| asm.label()));
        let (mut labels, mut incoming) =
            (vec![None; program.instructions.len()], vec![None; program.instructions.len()]);
        for (index, mut instruction) in program.instructions.iter().copied().enumerate() {
            if let Some(&mut Target(target)) = instruction.target_mut() {
                labels[target as usize].get_or_insert_with(|| asm.label());
                if target as usize <= index {
                    incoming[target as usize] = Some(backtrack);
                }
            }
        }
        for target in program.switches.iter().flatten() {
            labels[target.0 as usize].get_or_insert_with(|| asm.label());
        }
        let tables = Tables::default();
        Self {
            asm,
            program,
            encoding,
            tables,
            fail: backtrack,
            backtrack,
            labels,
            incoming,
            falls_through: true,
            exits,
        }
    }

    fn prologue(&mut self, tables: Label) {
        self.asm.enter_frame();
        SAVED.iter().for_each(|&(first, second)| self.asm.push_pair(first, second));
        self.asm.mov(W64, CONTEXT, Register::ARGUMENTS[0]);
        for (register, offset) in [
            (START, offset_of!(Context, attempts.start)),
            (FUEL, offset_of!(Context, attempts.fuel)),
            (SUBJECT, offset_of!(Context, subject)),
            (LEN, offset_of!(Context, len)),
            (REGISTERS, offset_of!(Context, registers)),
            (STACK, offset_of!(Context, stack)),
            (INTERRUPT, offset_of!(Context, interrupt)),
        ] {
            self.asm.load(W64, register, field(offset));
        }
        self.asm.load_label_address(TABLES, tables);
        self.asm.store(W32, slot(program::Register::MATCH_START), START);
        (1..self.program.group_count)
            .for_each(|group| self.asm.store(W64, slot(program::Register::start_of(group)), -1));
    }

    /// The loop over starts. The bottom entry of the stack leads back to it, and is never popped.
    fn attempts(&mut self, plan: &Plan) {
        let [failed, next, test] = [(); 3].map(|()| self.asm.label());
        self.push(failed, &[]);
        self.asm.jump(test);
        self.asm.bind(failed);
        self.poll();
        self.asm.bind(next);
        self.asm.add(W64, START, START, 1);
        self.asm.bind(test);
        let last = field(offset_of!(Context, attempts.last));
        self.asm.branch(W64, Condition::Above, START, last, self.exit(Outcome::Failed));
        for probe in plan.prefix.probes() {
            self.asm.load(self.unit_size(), CHARACTER, self.unit_address(START, probe.offset as i32));
            self.branch_on_buckets(&Class::from_buckets(probe.buckets), false, next);
        }
        self.asm.mov(W64, POSITION, START);
        self.asm.store(W32, slot(program::Register::MATCH_START), START);
    }

    fn epilogue(&mut self) {
        let (leave, abandon) = (self.asm.label(), self.asm.label());
        self.asm.bind(self.exit(Outcome::Matched));
        self.asm.mov(W32, Register::RETURN, Outcome::Matched as i32);
        self.asm.bind(leave);
        self.asm.store(W64, field(offset_of!(Context, attempts.start)), START);
        self.asm.store(W64, field(offset_of!(Context, attempts.fuel)), FUEL);
        SAVED.iter().rev().for_each(|&(first, second)| self.asm.pop_pair(first, second));
        self.asm.leave_frame();
        self.asm.ret();
        for outcome in OUTCOMES.into_iter().filter(|&outcome| outcome != Outcome::Matched) {
            self.asm.bind(self.exit(outcome));
            self.asm.mov(W32, Register::RETURN, outcome as i32);
            self.asm.jump(if outcome == Outcome::Failed { leave } else { abandon });
        }
        self.asm.bind(abandon);
        self.asm.load(W32, START, slot(program::Register::MATCH_START));
        self.asm.jump(leave);
        self.asm.bind(self.backtrack);
        self.jump_to_top_handler();
    }

    /// Emits the instruction at `index`, and tells how many that took care of.
    fn instruction(&mut self, index: usize) -> usize {
        let (program, fail) = (self.program, self.fail);
        match program.instructions[index] {
            Instruction::Literal { start, len, direction } => {
                self.compare_literal(start, len, direction, fail);
                self.advance(direction, len);
            }
            Instruction::Unit { class, direction } => {
                self.peek(&program[class], direction, false);
                self.advance(direction, 1);
            }
            Instruction::CodePoint { class, direction } => self.code_point(&program[class], direction),
            Instruction::Run(run) => self.run(program.runs[run as usize]),
            Instruction::BackReference { start, direction, folding } => self.back_reference(start, direction, folding),
            Instruction::Edge(direction) => self.branch_on_edge(direction, Condition::NotEqual, fail),
            Instruction::Peek { class, direction, negated } => self.peek(&program[class], direction, negated),
            Instruction::WordBoundary { word, negated } => self.word_boundary(&program[word], negated),
            Instruction::CodePointBoundary => self.code_point_boundary(),
            Instruction::Guard { class, or_end, otherwise } => self.guard(&program[class], or_end, otherwise),
            Instruction::Switch(table) => self.switch(&program.switches[table as usize]),
            Instruction::Fork(target) => return self.fork_at(index, target),
            Instruction::Jump(target) => {
                let target = self.loop_edge(index, target);
                self.leave_for(target);
            }
            Instruction::JumpOnCount { counter, limit, below, target } => {
                let (condition, target) =
                    (if below { Condition::Below } else { Condition::AboveOrEqual }, self.loop_edge(index, target));
                self.asm.branch(W32, condition, slot(counter), limit as i32, target);
            }
            Instruction::SavePosition { register, undo } => {
                if undo {
                    self.push_undo(register, Size::S32);
                }
                self.asm.store(W32, slot(register), POSITION);
            }
            Instruction::RestorePosition(register) => self.asm.load(W32, POSITION, slot(register)),
            Instruction::RequireProgress(register) => {
                self.asm.branch(W32, Condition::Equal, POSITION, slot(register), fail)
            }
            Instruction::ClearGroup(start) => {
                self.push_undo(start, Size::S64);
                self.asm.store(W64, slot(start), -1);
            }
            Instruction::ResetCounter(counter) => {
                self.push_undo(counter, Size::S32);
                self.asm.store(W32, slot(counter), 0);
            }
            Instruction::Increment(counter) => {
                self.push_undo(counter, Size::S32);
                self.asm.add_to_memory(W32, slot(counter), 1);
            }
            Instruction::Mark(mark) => self.mark(mark),
            Instruction::Cut(mark) => self.cut(mark),
            Instruction::Memo(_) => unreachable!("memoizing programs are interpreted"),
            Instruction::Fail => self.leave_for(fail),
            // Always last, so it runs on into the epilogue.
            Instruction::Match => self.asm.store(W32, slot(program::Register::MATCH_END), POSITION),
        }
        1
    }

    /// A literal right after a fork is compared first, so that a mismatch pushes nothing.
    fn fork_at(&mut self, index: usize, target: Target) -> usize {
        let other = self.edge_to(target);
        match self.program.instructions[index + 1] {
            Instruction::Literal { start, len, direction } if self.labels[index + 1].is_none() => {
                self.compare_literal(start, len, direction, other);
                self.fork(other);
                self.advance(direction, len);
                2
            }
            _ => {
                self.fork(other);
                1
            }
        }
    }

    fn guard(&mut self, class: &Class, or_end: bool, otherwise: Target) {
        let (otherwise, done) = (self.edge_to(otherwise), self.asm.near_label());
        self.load_unit(Direction::Forward, if or_end { done } else { otherwise });
        self.branch_on_buckets(class, false, otherwise);
        self.asm.bind(done);
    }

    fn switch(&mut self, table: &program::SwitchTable) {
        let targets = table.map(|target| self.edge_to(target));
        self.load_unit(Direction::Forward, targets[256]);
        if self.encoding == Encoding::Utf16 {
            self.asm.branch(W32, Condition::Above, CHARACTER, 255, targets[255]);
        }
        self.asm.jump_table(CHARACTER, &targets[..256]);
        self.falls_through = false;
    }

    /// Binds the label of an instruction, and merges what the ways into it know of the stack.
    fn arrive(&mut self, index: usize) {
        if let Some(label) = self.labels[index] {
            if self.falls_through {
                self.edge_to(Target(index as u32));
            }
            self.asm.bind(label);
            self.fail = self.incoming[index].unwrap_or(self.backtrack);
        }
        self.falls_through = true;
    }

    /// The label of `target`, for a jump with the stack as it is now.
    fn edge_to(&mut self, Target(target): Target) -> Label {
        let incoming = &mut self.incoming[target as usize];
        *incoming = Some(if incoming.is_none_or(|known| known == self.fail) { self.fail } else { self.backtrack });
        self.labels[target as usize].expect("every target has a label")
    }

    /// Like `edge_to`, for a jump that may close a loop.
    fn loop_edge(&mut self, index: usize, target: Target) -> Label {
        if target.0 as usize <= index {
            self.spend_fuel();
        }
        self.edge_to(target)
    }

    fn leave_for(&mut self, target: Label) {
        self.asm.jump(target);
        self.falls_through = false;
    }

    pub fn spend_fuel(&mut self) {
        self.asm.sub(W64, FUEL, FUEL, 1);
        self.poll();
    }

    pub fn poll(&mut self) {
        self.asm.branch(W64, Condition::Less, FUEL, 0, self.exit(Outcome::OutOfFuel));
        self.asm.branch(Size::S8, Condition::NotEqual, Address::new(INTERRUPT, 0), 0, self.exit(Outcome::Interrupted));
    }

    pub fn exit(&self, outcome: Outcome) -> Label {
        self.exits[outcome as usize]
    }

    pub fn out_of_line(&mut self, label: Label, emit: impl FnOnce(&mut Self)) {
        let section = self.asm.switch_section(Section::Cold);
        self.asm.bind(label);
        emit(self);
        self.asm.switch_section(section);
    }

    pub fn unit_size(&self) -> Size {
        if self.encoding == Encoding::Latin1 { Size::S8 } else { Size::S16 }
    }

    /// The unit `distance` after the position in `index`.
    pub fn unit_address(&self, index: Register, distance: i32) -> Address {
        match self.encoding {
            Encoding::Latin1 => Address::indexed(SUBJECT, index, Scale::X1, distance),
            Encoding::Utf16 => Address::indexed(SUBJECT, index, Scale::X2, 2 * distance),
        }
    }
}
