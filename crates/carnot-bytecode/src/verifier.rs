//! Checks that bytecode keeps the promises that the tiers rely on:
//!
//! - every register is in range, and is written before it is read on every path;
//! - every jump lands on an instruction, only `Loop` jumps backwards, and nothing enters a loop past its header;
//! - a handler lies after what it covers;
//! - every instruction is reachable, and none runs off the end;
//! - `TakeNewTarget` comes first, and the arguments are read only from a frame that keeps them.

use std::collections::BTreeMap;

use crate::{FunctionCode, Instruction, Label, Register, Role, TableId};

/// The registers that hold a value.
#[derive(Clone)]
struct Written(Vec<u64>);

impl Written {
    fn contains(&self, register: Register) -> bool {
        self.0.get(register.index() / 64).is_some_and(|word| word >> (register.index() % 64) & 1 != 0)
    }

    fn insert(&mut self, register: Register) {
        self.0[register.index() / 64] |= 1 << (register.index() % 64);
    }
}

struct Edge {
    first_source: u32,
    written: Written,
}

struct Verifier<'a> {
    code: &'a FunctionCode,
    /// The forward jumps that have yet to land, by target.
    pending: BTreeMap<u32, Edge>,
    /// Each instruction so far, with the earliest place that jumps to it.
    visited: Vec<(u32, Option<u32>)>,
}

impl FunctionCode {
    /// Describes the first broken rule, if there is one.
    pub fn verify(&self) -> Result<(), String> {
        let mut verifier = Verifier { code: self, pending: BTreeMap::new(), visited: Vec::new() };
        let mut on_entry = Written(vec![0; usize::from(self.register_count).div_ceil(64)]);
        (0..=self.parameter_count).for_each(|index| on_entry.insert(Register(index)));
        let mut state = Some(on_entry);
        for (offset, instruction) in self.instructions.iter() {
            state = verifier
                .step(offset, instruction, state)
                .map_err(|fault| format!("{instruction:?} at {offset} {fault}"))?;
        }
        match verifier.pending.first_key_value() {
            _ if state.is_some() => Err("the code runs off its end".into()),
            Some((target, _)) => Err(format!("no instruction starts at {target}")),
            None => Ok(()),
        }
    }
}

impl Verifier<'_> {
    fn step(
        &mut self,
        offset: u32,
        instruction: &Instruction,
        state: Option<Written>,
    ) -> Result<Option<Written>, &'static str> {
        state.into_iter().for_each(|written| self.add_edge(offset, offset, written));
        let Edge { first_source, mut written } = self.pending.remove(&offset).ok_or("is unreachable")?;
        self.visited.push((offset, (first_source != offset).then_some(first_source)));
        self.check_frame_use(offset, instruction)?;
        if instruction.can_throw() {
            self.enter_handler(offset, &written)?;
        }
        let mut roles = Vec::new();
        instruction.roles(|role| roles.push(role));
        if roles.iter().any(|&role| matches!(role, Role::Reads(register) if !written.contains(register))) {
            return Err("reads a register that may hold garbage");
        }
        for role in roles {
            match role {
                Role::Writes(register) if register.index() >= self.code.register_count.into() => {
                    return Err("is out of range");
                }
                Role::Writes(register) => written.insert(register),
                Role::JumpsBy(label) if matches!(instruction, Instruction::Loop { .. }) => {
                    self.check_loop(offset.wrapping_add_signed(label.0))?;
                }
                Role::JumpsBy(Label(..=0)) => return Err("jumps backwards"),
                Role::JumpsBy(Label(distance)) => {
                    self.add_edge(offset, offset.wrapping_add_signed(distance), written.clone())
                }
                Role::Reads(_) => {}
            }
        }
        if let Instruction::Switch { table: TableId(table), .. } = *instruction {
            let targets = &self.code.jump_tables[table as usize].targets;
            targets.iter().for_each(|&target| self.add_edge(offset, target, written.clone()));
        }
        Ok(instruction.falls_through().then_some(written))
    }

    fn add_edge(&mut self, source: u32, target: u32, written: Written) {
        let meet = |edge: &mut Edge| edge.written.0.iter_mut().zip(&written.0).for_each(|(word, other)| *word &= other);
        self.pending.entry(target).and_modify(meet).or_insert(Edge { first_source: source, written });
    }

    fn enter_handler(&mut self, offset: u32, written: &Written) -> Result<(), &'static str> {
        let Some(handler) = self.code.handlers.iter().find(|handler| handler.covers.contains(&offset)) else {
            return Ok(());
        };
        if handler.target < handler.covers.end {
            return Err("has a handler that does not follow its range");
        }
        let mut written = written.clone();
        written.insert(handler.exception);
        self.add_edge(offset, handler.target, written);
        Ok(())
    }

    fn check_loop(&self, header: u32) -> Result<(), &'static str> {
        let index = self.visited.binary_search_by_key(&header, |&(offset, _)| offset).map_err(|_| "has no header")?;
        let is_entered =
            self.visited[index + 1..].iter().any(|&(_, source)| source.is_some_and(|source| source < header));
        if is_entered { Err("ends a loop that is entered past its header") } else { Ok(()) }
    }

    fn check_frame_use(&self, offset: u32, instruction: &Instruction) -> Result<(), &'static str> {
        use Instruction::{ApplyArguments, CreateArguments, CreateRest, GetArgument, GetArgumentCount, TakeNewTarget};
        let takes_new_target = matches!(instruction, TakeNewTarget { .. });
        match instruction {
            _ if takes_new_target != (offset == 0 && self.code.takes_new_target) => {
                Err("is at odds with `takes_new_target`")
            }
            CreateArguments { .. }
            | CreateRest { .. }
            | GetArgument { .. }
            | GetArgumentCount { .. }
            | ApplyArguments { .. }
                if !self.code.keeps_arguments =>
            {
                Err("needs `keeps_arguments`")
            }
            _ => Ok(()),
        }
    }
}
