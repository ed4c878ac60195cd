//! The baseline compiler: one pass of templates over the bytecode, on the interpreter's frame.
//!
//! A template inlines the cases that its site has met so far and leaves the others to a stub or an
//! operation, which records them. So the code is fitted to its feedback, but never has to be left.

pub mod arithmetic;
mod calls;
mod dispatch;
mod frame;
mod literals;
mod properties;

use std::cell::RefCell;

use carnot_asm::Width::W64;
use carnot_asm::{Address, Assembler, Label, Position, Register, Section};
use carnot_bytecode::{FunctionCode, Instruction, Read, Role, Write};
use carnot_vm::cache::Feedback;
use carnot_vm::{Code, Gc, List, Value, Vm};

use crate::convention::*;
use crate::masm::Masm;
use crate::operations::Operation;
use crate::stubs::{Stub, Targets};
use crate::tiering::History;

/// The payload of a baseline [`Code`].
pub struct BaselineCode {
    pub machine_code: carnot_asm::Code,
    /// The offset of each return address with that of its instruction, in ascending order.
    calls: Box<[(u32, u32)]>,
    /// The offset of each instruction where a frame can be resumed, with that of its entry.
    resumptions: Box<[(u32, u32)]>,
    pub history: RefCell<History>,
}

impl BaselineCode {
    pub fn entry(&self) -> usize {
        self.machine_code.start() as usize
    }

    pub fn instruction_at(&self, return_address: usize) -> u32 {
        lookup(&self.calls, (return_address - self.entry()) as u32).expect("every call is listed")
    }

    pub fn resumption(&self, offset: u32) -> usize {
        self.entry() + lookup(&self.resumptions, offset).expect("frames resume only at listed offsets") as usize
    }
}

fn lookup(table: &[(u32, u32)], key: u32) -> Option<u32> {
    table.binary_search_by_key(&key, |&(key, _)| key).ok().map(|index| table[index].1)
}

/// `None` if there is no room for the code.
pub fn compile(vm: &mut Vm, asm: &mut Assembler, targets: &Targets, feedback: Gc<Feedback>) -> Option<Gc<Code>> {
    let mut compiler = Compiler::new(vm, Masm::new(asm, targets), feedback);
    compiler.prologue();
    compiler.body();
    compiler.epilogue();
    compiler.finish()
}

struct Compiler<'a> {
    vm: &'a mut Vm,
    masm: Masm<'a>,
    feedback: Gc<Feedback>,
    code: &'a FunctionCode,
    /// Of the instruction that is being compiled.
    offset: u32,
    /// By the offset of the instruction, for those that are jumped to.
    labels: foldhash::HashMap<u32, Label>,
    /// For each handler, where an exception is sent.
    catches: Vec<Label>,
    /// Returns `RESULT`.
    exit: Label,
    /// The register whose value `RESULT` also holds, at the start of the instruction and then at its end.
    in_result: Option<carnot_bytecode::Register>,
    calls: [Vec<(Position, u32)>; 2],
    resumptions: Vec<(u32, Label)>,
    /// The cells that the code refers to and that the feedback may let go of.
    constants: Option<Gc<List>>,
}

impl<'a> Compiler<'a> {
    fn new(vm: &'a mut Vm, mut masm: Masm<'a>, feedback: Gc<Feedback>) -> Self {
        let code = feedback.code();
        let mut labels = foldhash::HashMap::default();
        let mut add = |offset: u32| _ = labels.entry(offset).or_insert_with(|| masm.label());
        for (offset, instruction) in code.instructions.iter() {
            instruction.roles(|role| {
                if let Role::JumpsBy(label) = role {
                    add(offset.wrapping_add_signed(label.0));
                }
            });
        }
        code.jump_tables.iter().flat_map(|table| &table.targets).for_each(|&target| add(target));
        code.handlers.iter().for_each(|handler| add(handler.target));
        let (catches, exit) = (code.handlers.iter().map(|_| masm.label()).collect(), masm.label());
        let (calls, resumptions) = Default::default();
        Compiler {
            vm,
            masm,
            feedback,
            code,
            offset: 0,
            labels,
            catches,
            exit,
            in_result: None,
            calls,
            resumptions,
            constants: None,
        }
    }

    fn body(&mut self) {
        for (offset, instruction) in self.code.instructions.iter() {
            self.offset = offset;
            if let Some(&label) = self.labels.get(&offset) {
                self.masm.bind(label);
                self.in_result = None;
            }
            self.instruction(instruction);
        }
    }

    fn finish(mut self) -> Option<Gc<Code>> {
        let machine_code = self.masm.finish().ok()?;
        let calls = self
            .calls
            .iter()
            .flatten()
            .map(|&(position, offset)| (self.masm.offset_of(position) as u32, offset))
            .collect();
        self.resumptions.sort_unstable_by_key(|&(offset, _)| offset);
        let resumptions =
            self.resumptions.iter().map(|&(offset, label)| (offset, self.masm.label_offset(label) as u32)).collect();
        let payload = BaselineCode { machine_code, calls, resumptions, history: RefCell::default() };
        Some(Code::new(self.vm, self.feedback.record.get(), self.constants, Box::new(payload), self.masm.size()))
    }

    fn keep_alive(&mut self, cell: impl Into<Value>) {
        let constants = self.constants.unwrap_or_else(|| List::with_capacity(self.vm, 7));
        self.constants = Some(constants);
        constants.push(self.vm, cell.into());
    }

    fn target(&self, label: carnot_bytecode::Label) -> Label {
        self.labels[&self.offset.wrapping_add_signed(label.0)]
    }

    /// Loads the operands of an instruction. Each template calls this first, unless it loads nothing.
    fn load<const N: usize>(&mut self, operands: [(Register, Read); N]) {
        let in_result = self.in_result.take();
        for (target, _) in operands.into_iter().filter(|&(_, Read(register))| Some(register) == in_result) {
            self.masm.mov(W64, target, RESULT);
        }
        for (target, Read(register)) in operands.into_iter().filter(|&(_, Read(register))| Some(register) != in_result)
        {
            self.masm.load(W64, target, slot(register));
        }
    }

    fn store_result(&mut self, Write(register): Write) {
        self.masm.store(W64, slot(register), RESULT);
        self.in_result = Some(register);
    }

    fn site(&self, site: u32) -> Address {
        at(FEEDBACK, Feedback::offset_of_site(site))
    }

    fn pass_site(&mut self, target: Register, site: u32) {
        let address = self.site(site);
        self.masm.load_address(target, address);
    }

    /// Where an exception of the current instruction goes.
    fn catch(&self) -> Label {
        self.code
            .handlers
            .iter()
            .position(|handler| handler.covers.contains(&self.offset))
            .map_or(self.exit, |index| self.catches[index])
    }

    fn note_return_address(&mut self) {
        self.calls[usize::from(self.masm.section() == Section::Cold)].push((self.masm.position(), self.offset));
        self.in_result = None;
    }

    fn call_checked(&mut self, address: usize) {
        self.masm.call_absolute(address);
        self.note_return_address();
        let catch = self.catch();
        self.masm.branch_if_thrown(catch);
    }

    fn call(&mut self, operation: Operation) {
        self.call_checked(self.masm.targets.operation(operation));
    }

    fn call_stub(&mut self, stub: Stub) {
        self.call_checked(self.masm.targets.stub(stub));
    }

    /// Calls an operation that takes the frame, the feedback and the instruction.
    fn call_with_frame(&mut self, operation: Operation, instruction: &Instruction) {
        self.masm.mov(W64, A1, FRAME);
        self.masm.mov(W64, A2, FEEDBACK);
        self.masm.mov_immediate(A3, std::ptr::from_ref(instruction).expose_provenance() as u64);
        self.call(operation);
    }

    /// Emits `fast`, which jumps to the label it is given to have `slow` run out of line instead.
    fn with_slow_path(&mut self, fast: impl FnOnce(&mut Self, Label), slow: impl FnOnce(&mut Self)) {
        let entry = self.masm.label();
        fast(self, entry);
        let back = self.masm.here();
        let detour = self.masm.begin_detour(entry);
        slow(self);
        self.masm.jump(back);
        self.masm.end_detour(detour);
        self.in_result = None;
    }

    /// As `with_slow_path` if the site has met a case that is worth inlining; else only `slow`, in line.
    fn specialized<T>(
        &mut self,
        case: Option<T>,
        fast: impl FnOnce(&mut Self, T, Label),
        slow: impl FnOnce(&mut Self),
    ) {
        match case {
            Some(case) => self.with_slow_path(|compiler, entry| fast(compiler, case, entry), slow),
            None => slow(self),
        }
    }
}

fn slot(register: carnot_bytecode::Register) -> Address {
    frame_slot(FRAME, register.index())
}
