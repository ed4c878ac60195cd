//! Runs a program in portable Rust.

use std::convert::Infallible;
use std::sync::atomic::Ordering;

use crate::matcher::{Attempts, Outcome};
use crate::memo::{Failures, State};
use crate::program::{ClassId, Instruction, Program, Register, Run};
use crate::text::{Direction, Unit, code_point_at, match_again, pair_around, unit_at};
use crate::{Scratch, UNMATCHED};

/// An entry of the stack. The instruction that pushed it gives its values their meaning.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    origin: u32,
    values: [u32; 2],
}

/// Tries each start in turn, and leaves `attempts` at the first that has not failed.
pub(crate) fn run<U: Unit>(
    program: &Program,
    subject: &[U],
    attempts: &mut Attempts,
    scratch: &mut Scratch,
    failures: &mut Failures,
) -> Outcome {
    scratch.registers[..2 * program.group_count as usize].fill(UNMATCHED);
    scratch.stack.clear();
    let mut machine = Machine { program, subject, scratch, failures, fuel: attempts.fuel, skip_to: 0 };
    let mut outcome = Outcome::Failed;
    while outcome == Outcome::Failed && attempts.start <= attempts.last {
        Err(outcome) = machine.attempt(attempts.start);
        if outcome == Outcome::Failed {
            attempts.start = machine.skip_to + 1;
        }
    }
    attempts.fuel = machine.fuel;
    outcome
}

struct Machine<'a, U> {
    program: &'a Program,
    subject: &'a [U],
    scratch: &'a mut Scratch,
    failures: &'a mut Failures,
    fuel: i64,
    /// If this attempt fails, so would all that start up to here.
    skip_to: usize,
}

/// The index of the next instruction, and the position.
type Cursor = (usize, usize);

impl<U: Unit> Machine<'_, U> {
    fn attempt(&mut self, start: usize) -> Result<Infallible, Outcome> {
        self.skip_to = start;
        self.scratch.registers[Register::MATCH_START.index()] = start as u32;
        let mut cursor = (0, start);
        loop {
            self.poll()?;
            while let Some(next) = self.step(cursor)? {
                cursor = next;
            }
            cursor = self.backtrack().ok_or(Outcome::Failed)?;
        }
    }

    /// Executes one instruction. `None` is a failure; an error ends the attempt.
    #[inline(always)]
    fn step(&mut self, (index, position): Cursor) -> Result<Option<Cursor>, Outcome> {
        let (program, subject, here) = (self.program, self.subject, position as u32);
        let moved = |position: Option<usize>| position.map(|position| (index + 1, position));
        let require = |holds: bool| holds.then_some((index + 1, position));
        self.fuel -= 1;
        match program.instructions[index] {
            Instruction::Literal { start, len, direction } => {
                return Ok(moved(self.literal(start, len, position, direction)));
            }
            Instruction::Unit { class, direction } => {
                return Ok(moved(self.is_at(class, position, direction).then(|| direction.step(position, 1))));
            }
            Instruction::CodePoint { class, direction } => {
                let found = code_point_at(subject, position, direction).filter(|it| program[class].contains(it.0));
                return Ok(moved(found.map(|(_, len)| direction.step(position, len))));
            }
            Instruction::Run(run) => return self.run(program.runs[run as usize], index, position).map(moved),
            Instruction::BackReference { start, direction, folding } => {
                let bounds = [self.get(start), self.get(start.next())];
                self.poll()?;
                return Ok(moved(match_again(subject, position, bounds, direction, folding)));
            }
            Instruction::Edge(direction) => return Ok(require(unit_at(subject, position, direction).is_none())),
            Instruction::Peek { class, direction, negated } => {
                return Ok(require(self.is_at(class, position, direction) != negated));
            }
            Instruction::WordBoundary { word, negated } => {
                let [before, after] =
                    [Direction::Backward, Direction::Forward].map(|way| self.is_at(word, position, way));
                return Ok(require((before != after) != negated));
            }
            Instruction::CodePointBoundary => return Ok(require(pair_around(subject, position).is_none())),
            Instruction::Guard { class, or_end, otherwise } => {
                if !subject.get(position).map_or(or_end, |&unit| program[class].contains(unit.into())) {
                    return Ok(Some((otherwise.0 as usize, position)));
                }
            }
            Instruction::Switch(table) => {
                let bucket = subject.get(position).map_or(256, |unit| unit.bucket().into());
                return Ok(Some((program.switches[table as usize][bucket].0 as usize, position)));
            }
            Instruction::Fork(_) => self.push(index, [here, 0])?,
            Instruction::Jump(target) => return self.poll().map(|()| Some((target.0 as usize, position))),
            Instruction::JumpOnCount { counter, limit, below, target } => {
                if (self.get(counter) < limit) == below {
                    return self.poll().map(|()| Some((target.0 as usize, position)));
                }
            }
            Instruction::SavePosition { register, undo: false } => self.set(register, here),
            Instruction::SavePosition { register, undo: true } => self.set_with_undo(index, register, here)?,
            Instruction::RestorePosition(register) => return Ok(moved(Some(self.get(register) as usize))),
            Instruction::RequireProgress(register) => return Ok(require(self.get(register) != here)),
            Instruction::ClearGroup(start) => {
                self.push(index, [self.get(start), self.get(start.next())])?;
                self.set(start, UNMATCHED);
                self.set(start.next(), UNMATCHED);
            }
            Instruction::ResetCounter(counter) => self.set_with_undo(index, counter, 0)?,
            Instruction::Increment(counter) => self.set_with_undo(index, counter, self.get(counter) + 1)?,
            Instruction::Mark(mark) => self.set(mark, self.scratch.stack.len() as u32),
            Instruction::Cut(mark) => self.scratch.stack.truncate(self.scratch.registers[mark.index()] as usize),
            Instruction::Memo(point) => {
                if self.state(point, position).is_some_and(|state| self.failures.contains(state)) {
                    return Ok(None);
                }
                self.push(index, [here, 0])?;
            }
            Instruction::Fail => return Ok(None),
            Instruction::Match => {
                self.set(Register::MATCH_END, here);
                return Err(Outcome::Matched);
            }
        }
        Ok(Some((index + 1, position)))
    }

    /// Pops to the latest choice that is still open.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<Cursor> {
        loop {
            let Entry { origin, values: [first, second] } = self.scratch.stack.pop()?;
            match self.program.instructions[origin as usize] {
                Instruction::Fork(target) => return Some((target.0 as usize, first as usize)),
                Instruction::Run(run) => {
                    if let Some(end) = self.give_back(self.program.runs[run as usize], second as usize, first as usize)
                    {
                        self.scratch.stack.push(Entry { origin, values: [end as u32, second] });
                        return Some((origin as usize + 1, end));
                    }
                }
                Instruction::SavePosition { register, .. }
                | Instruction::ResetCounter(register)
                | Instruction::Increment(register) => self.set(register, first),
                Instruction::ClearGroup(start) => {
                    self.set(start, first);
                    self.set(start.next(), second);
                }
                Instruction::Memo(point) => {
                    if let Some(state) = self.state(point, first as usize) {
                        self.failures.insert(state, self.scratch.memory_limit);
                    }
                }
                other => unreachable!("{other:?} pushes nothing"),
            }
        }
    }

    #[inline]
    fn literal(&self, start: u32, len: u32, position: usize, direction: Direction) -> Option<usize> {
        let expected = &self.program.literals[start as usize..][..len as usize];
        let actual = self.subject.get(direction.span(position, expected.len())?)?;
        let is_equal = expected.iter().zip(actual).all(|(expected, &actual)| expected.matches(actual.into()));
        is_equal.then(|| direction.step(position, expected.len()))
    }

    #[inline]
    fn run(&mut self, run: Run, index: usize, position: usize) -> Result<Option<usize>, Outcome> {
        let (class, rest) = (&self.program[run.class], &self.subject[position..]);
        let len = rest.iter().take(run.max as usize).take_while(|&&unit| class.contains(unit.into())).count();
        self.fuel -= len as i64;
        let (end, shortest) = (position + len, position + run.min as usize);
        if run.leads {
            self.skip_to = end;
        }
        if run.give_back.is_some() && end > shortest {
            self.push(index, [end as u32, shortest as u32])?;
        }
        Ok((end >= shortest).then_some(end))
    }

    /// The next shorter end of a run, from which what follows may match.
    fn give_back(&self, run: Run, shortest: usize, end: usize) -> Option<usize> {
        let wanted = &self.program[run.give_back?];
        self.subject[shortest..end].iter().rposition(|&unit| wanted.contains(unit.into())).map(|len| shortest + len)
    }

    #[inline]
    fn is_at(&self, class: ClassId, position: usize, direction: Direction) -> bool {
        unit_at(self.subject, position, direction).is_some_and(|unit| self.program[class].contains(unit))
    }

    fn state(&self, point: u32, position: usize) -> Option<State> {
        State::new(self.program, point, position, &self.scratch.registers)
    }

    #[inline]
    fn poll(&self) -> Result<(), Outcome> {
        if self.fuel < 0 {
            return Err(Outcome::OutOfFuel);
        }
        if self.scratch.interrupt.load(Ordering::Relaxed) { Err(Outcome::Interrupted) } else { Ok(()) }
    }

    #[inline]
    fn push(&mut self, origin: usize, values: [u32; 2]) -> Result<(), Outcome> {
        let Scratch { stack, memory_limit, .. } = self.scratch;
        if stack.len() == stack.capacity() && !crate::scratch::grow(stack, *memory_limit) {
            return Err(Outcome::StackFull);
        }
        stack.push(Entry { origin: origin as u32, values });
        Ok(())
    }

    #[inline]
    fn get(&self, register: Register) -> u32 {
        self.scratch.registers[register.index()]
    }

    #[inline]
    fn set(&mut self, register: Register, value: u32) {
        self.scratch.registers[register.index()] = value;
    }

    #[inline]
    fn set_with_undo(&mut self, origin: usize, register: Register, value: u32) -> Result<(), Outcome> {
        self.push(origin, [self.get(register), 0])?;
        self.set(register, value);
        Ok(())
    }
}
