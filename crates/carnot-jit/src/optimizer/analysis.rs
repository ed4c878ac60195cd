//! What the graph builder needs to know about bytecode: which registers are live, and where the loops are.

use carnot_bytecode::{FunctionCode, Instruction, Register, Role};

#[derive(Clone, PartialEq, Eq)]
pub struct RegisterSet(Box<[u64]>);

impl RegisterSet {
    fn new(words: usize) -> Self {
        RegisterSet(vec![0; words].into())
    }

    pub fn contains(&self, register: Register) -> bool {
        self.0[register.index() / 64] >> (register.index() % 64) & 1 != 0
    }

    fn set(&mut self, register: Register, member: bool) {
        let (word, bit) = (&mut self.0[register.index() / 64], 1 << (register.index() % 64));
        *word = if member { *word | bit } else { *word & !bit };
    }

    fn add_all(&mut self, words: &[u64]) {
        self.0.iter_mut().zip(words).for_each(|(own, other)| *own |= other);
    }

    pub fn iter(&self) -> impl Iterator<Item = Register> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rest = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0);
            rest.map(move |rest| Register((index * 64) as u16 + rest.trailing_zeros() as u16))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Loop {
    pub header: u32,
    /// Right after the back edge.
    pub end: u32,
}

pub struct Analysis {
    offsets: Vec<u32>,
    words: usize,
    /// For each instruction, the registers that are live before it. `this` always is, for stack traces.
    live: Vec<u64>,
    /// By header, and outer ones first.
    pub loops: Vec<Loop>,
}

impl Analysis {
    pub fn new(code: &FunctionCode) -> Self {
        let instructions: Vec<_> = code.instructions.iter().collect();
        let back_edge = |&(offset, instruction): &(u32, &Instruction)| match *instruction {
            Instruction::Loop { target } => {
                Some(Loop { header: offset.wrapping_add_signed(target.0), end: offset + instruction.size() as u32 })
            }
            _ => None,
        };
        let mut loops: Vec<_> = instructions.iter().filter_map(back_edge).collect();
        loops.sort_unstable_by_key(|each| (each.header, !each.end));
        let words = usize::from(code.register_count).div_ceil(64);
        let offsets = instructions.iter().map(|&(offset, _)| offset).collect();
        let mut analysis = Analysis { offsets, words, live: vec![0; words * instructions.len()], loops };
        while analysis.propagate(code, &instructions) && !analysis.loops.is_empty() {}
        analysis
    }

    /// One backward pass. Returns whether anything changed.
    fn propagate(&mut self, code: &FunctionCode, instructions: &[(u32, &Instruction)]) -> bool {
        let (mut changed, mut live) = (false, RegisterSet::new(self.words));
        for (index, &(offset, instruction)) in instructions.iter().enumerate().rev() {
            self.fill_live_across(&mut live, code, index, offset, instruction);
            instruction.roles(|role| {
                if let Role::Reads(register) = role {
                    live.set(register, true);
                }
            });
            let stored = &mut self.live[index * self.words..][..self.words];
            changed |= *stored != *live.0;
            stored.copy_from_slice(&live.0);
        }
        changed
    }

    fn index(&self, offset: u32) -> usize {
        self.offsets.partition_point(|&other| other < offset)
    }

    fn row(&self, index: usize) -> &[u64] {
        self.live.get(index * self.words..(index + 1) * self.words).unwrap_or_default()
    }

    fn fill_live_across(
        &self,
        live: &mut RegisterSet,
        code: &FunctionCode,
        index: usize,
        offset: u32,
        instruction: &Instruction,
    ) {
        live.0.fill(0);
        if instruction.falls_through() {
            live.add_all(self.row(index + 1));
        }
        if let Instruction::Switch { table, .. } = *instruction {
            code.jump_tables[table.0 as usize]
                .targets
                .iter()
                .for_each(|&target| live.add_all(self.row(self.index(target))));
        }
        instruction.roles(|role| match role {
            Role::JumpsBy(label) => live.add_all(self.row(self.index(offset.wrapping_add_signed(label.0)))),
            Role::Writes(register) => live.set(register, false),
            Role::Reads(_) => {}
        });
        if let Some(handler) =
            code.handlers.iter().find(|handler| instruction.can_throw() && handler.covers.contains(&offset))
        {
            let was_live = live.contains(handler.exception);
            live.add_all(self.row(self.index(handler.target)));
            live.set(handler.exception, was_live);
        }
        live.set(Register::THIS, true);
    }

    pub fn live_before(&self, offset: u32) -> RegisterSet {
        RegisterSet(self.row(self.index(offset)).into())
    }

    /// The registers whose values from before an instruction are needed after it, or by its handler.
    pub fn live_across(&self, code: &FunctionCode, offset: u32, instruction: &Instruction) -> RegisterSet {
        let mut live = RegisterSet::new(self.words);
        self.fill_live_across(&mut live, code, self.index(offset), offset, instruction);
        live
    }

    pub fn assigned_in(&self, code: &FunctionCode, within: Loop) -> RegisterSet {
        let mut assigned = RegisterSet::new(self.words);
        for &offset in &self.offsets[self.index(within.header)..self.index(within.end)] {
            // SAFETY: these offsets were listed from the same code.
            unsafe { code.instructions.at(offset) }.roles(|role| {
                if let Role::Writes(register) = role {
                    assigned.set(register, true);
                }
            });
        }
        let handlers = code.handlers.iter().filter(|handler| (within.header..within.end).contains(&handler.target));
        handlers.for_each(|handler| assigned.set(handler.exception, true));
        assigned
    }
}
