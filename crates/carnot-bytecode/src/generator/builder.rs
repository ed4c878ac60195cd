//! The instruction list under construction: labels, handlers, positions, and what is known to hold at its end.
//!
//! The builder drops code that nothing reaches. It also keeps *facts* that hold on every path to the current
//! point: all jumps but a loop's go forward, so a label voids just the facts learned after the first jump to it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::surroundings::SlotAddress;
use crate::positions::Positions;
use crate::{Handler, Instruction, JumpTable, Label, Read, Register, Role, Stream, StreamBuilder, TableId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// A register with a default has been written.
    Written(Register),
    /// A binding of this function, by its serial number, has left its dead zone.
    BindingInitialized(u32),
    /// The same, for a variable of an outer function.
    SlotInitialized(SlotAddress),
}

/// Places are indices into the instruction list.
type Place = usize;

#[derive(Clone, Copy, Default)]
struct LabelState {
    place: Place,
    first_jump: Option<Place>,
}

struct Entry {
    instruction: Instruction,
    /// A default that no read has needed.
    is_idle: bool,
}

/// A stretch of code that a handler can cover.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    start: Place,
    end: Place,
}

#[derive(Default)]
pub(super) struct Builder {
    /// Until the end, a jump's operand is the index of its label.
    entries: Vec<Entry>,
    labels: Vec<LabelState>,
    is_unreachable: bool,
    /// The latest place that a label or stretch refers to, before which no instruction may be taken back.
    pinned: Place,
    /// The instructions that can throw and have no handler yet.
    unhandled: Vec<Place>,
    tables: Vec<(i32, Vec<Label>)>,
    handlers: Vec<(Stretch, Place, Register)>,
    facts: FxHashSet<Fact>,
    learned: Vec<(Place, Fact)>,
    /// By register, the place of its default.
    defaults: Vec<Option<Place>>,
    start_position: u32,
    /// The source position of the instructions that follow.
    pub position: u32,
    positions: Vec<(Place, u32)>,
    culprits: Vec<(Place, Range<usize>)>,
    culprit_text: Vec<u8>,
}

pub(super) struct Assembly {
    pub instructions: Stream,
    pub jump_tables: Box<[JumpTable]>,
    pub handlers: Box<[Handler]>,
    pub positions: Positions,
}

impl Builder {
    pub fn new(position: u32) -> Self {
        Self { start_position: position, position, entries: Vec::with_capacity(32), ..Self::default() }
    }

    pub fn emit(&mut self, instruction: Instruction) {
        if self.is_unreachable {
            return;
        }
        let place = self.entries.len();
        self.entries.push(Entry { instruction, is_idle: false });
        let mut written = [None; 2];
        instruction.roles(|role| match role {
            Role::Reads(register) => self.note_read(register),
            Role::Writes(register) => written = [Some(register), written[0]],
            Role::JumpsBy(label) => self.note_jump(label, place),
        });
        for register in written.into_iter().flatten() {
            if self.default_of(register).is_some() {
                self.learn(Fact::Written(register));
            }
        }
        if instruction.can_throw() {
            self.unhandled.push(place);
        }
        if instruction.has_position() && self.positions.last().is_none_or(|&(_, position)| position != self.position) {
            self.positions.push((place, self.position));
        }
        self.is_unreachable = !instruction.falls_through();
    }

    fn default_of(&self, register: Register) -> Option<Place> {
        *self.defaults.get(register.index())?
    }

    fn note_read(&mut self, register: Register) {
        if let Some(default) = self.default_of(register)
            && !self.knows(Fact::Written(register))
        {
            self.entries[default].is_idle = false;
            self.defaults[register.index()] = None;
        }
    }

    fn note_jump(&mut self, label: Label, from: Place) {
        self.labels[label.0 as usize].first_jump.get_or_insert(from);
    }

    /// Emits an instruction that only writes `register`, to be dropped if every read follows some later write.
    pub fn emit_default(&mut self, register: Register, instruction: Instruction) {
        if self.is_unreachable {
            return;
        }
        if self.defaults.len() <= register.index() {
            self.defaults.resize(register.index() + 1, None);
        }
        self.defaults[register.index()] = Some(self.entries.len());
        self.facts.remove(&Fact::Written(register));
        self.entries.push(Entry { instruction, is_idle: true });
    }

    /// Notes that the registers from `first` up are free.
    pub fn forget_defaults(&mut self, first: usize) {
        self.defaults.truncate(first);
    }

    pub fn knows(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    pub fn learn(&mut self, fact: Fact) {
        if !self.is_unreachable && self.facts.insert(fact) {
            self.learned.push((self.entries.len(), fact));
        }
    }

    /// Joins a path that left the straight line at `from`.
    fn join(&mut self, from: Place) {
        self.is_unreachable = false;
        while let Some((_, fact)) = self.learned.pop_if(|(place, _)| *place > from) {
            self.facts.remove(&fact);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as i32 - 1)
    }

    /// A label that is bound here, for a `Loop` to return to.
    pub fn loop_header(&mut self) -> Label {
        let place = self.pin();
        self.labels.push(LabelState { place, first_jump: None });
        Label(self.labels.len() as i32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let Some(from) = self.labels[label.0 as usize].first_jump else { return };
        if self.entries.len() > self.pinned {
            self.entries.pop_if(|last| last.instruction == Instruction::Jump { target: label });
        }
        self.labels[label.0 as usize].place = self.pin();
        self.join(from);
    }

    /// The current place, as the start of a stretch.
    pub fn pin(&mut self) -> Place {
        self.pinned = self.entries.len();
        self.pinned
    }

    pub fn stretch_from(&mut self, start: Place) -> Stretch {
        Stretch { start, end: self.pin() }
    }

    /// Starts the handler of a stretch here. If nothing in the stretch can throw, that makes no code reachable.
    pub fn bind_handler(&mut self, stretch: Stretch, exception: Register) {
        let [first, end] =
            [stretch.start, stretch.end].map(|bound| self.unhandled.partition_point(|&place| place < bound));
        if first < end {
            self.unhandled.drain(first..end);
            let place = self.pin();
            self.handlers.push((stretch, place, exception));
            self.join(stretch.start);
        }
    }

    pub fn emit_switch(&mut self, value: Register, first_value: i32, targets: Vec<Label>) {
        if self.is_unreachable {
            return;
        }
        targets.iter().for_each(|&target| self.note_jump(target, self.entries.len()));
        self.emit(Instruction::Switch { value: Read(value), table: TableId(self.tables.len() as u32) });
        self.tables.push((first_value, targets));
    }

    /// Gives the next instruction the culprit that `describe` writes.
    pub fn name_culprit(&mut self, describe: impl FnOnce(&mut Vec<u8>)) {
        if !self.is_unreachable {
            let start = self.culprit_text.len();
            describe(&mut self.culprit_text);
            self.culprits.push((self.entries.len(), start..self.culprit_text.len()));
        }
    }

    /// Gives `None` if the code is too long for its jumps.
    pub fn finish(self) -> Option<Assembly> {
        let mut offsets = Vec::with_capacity(self.entries.len() + 1);
        let mut size = 0i32;
        offsets.push(0);
        for entry in &self.entries {
            size = size.checked_add(if entry.is_idle { 0 } else { entry.instruction.size() as i32 })?;
            offsets.push(size.cast_unsigned());
        }
        let offset_of = |label: Label| offsets[self.labels[label.0 as usize].place];

        let mut stream = StreamBuilder::default();
        for mut instruction in self.entries.iter().filter(|entry| !entry.is_idle).map(|entry| entry.instruction) {
            if let Some(target) = jump_target(&mut instruction) {
                *target = Label(offset_of(*target).wrapping_sub(stream.offset()).cast_signed());
            }
            stream.push(instruction);
        }
        let jump_tables = self.tables.iter().map(|(first_value, targets)| JumpTable {
            first_value: *first_value,
            targets: targets.iter().map(|&target| offset_of(target)).collect(),
        });
        let handlers = self.handlers.iter().map(|&(stretch, target, exception)| Handler {
            covers: offsets[stretch.start]..offsets[stretch.end],
            target: offsets[target],
            exception,
        });
        let positions = Positions::new(
            self.start_position,
            self.positions.iter().map(|&(place, position)| (offsets[place], position)),
            self.culprits.iter().map(|(place, text)| (offsets[*place], &self.culprit_text[text.clone()])),
        );
        let instructions = stream.finish();
        Some(Assembly { instructions, jump_tables: jump_tables.collect(), handlers: handlers.collect(), positions })
    }
}

fn jump_target(instruction: &mut Instruction) -> Option<&mut Label> {
    use Instruction::{Jump, JumpIfCompare, JumpIfCompareInt, JumpIfFalse, JumpIfIs, JumpIfTrue, Loop};
    match instruction {
        Jump { target }
        | Loop { target }
        | JumpIfTrue { target, .. }
        | JumpIfFalse { target, .. }
        | JumpIfIs { target, .. }
        | JumpIfCompare { target, .. }
        | JumpIfCompareInt { target, .. } => Some(target),
        _ => None,
    }
}
