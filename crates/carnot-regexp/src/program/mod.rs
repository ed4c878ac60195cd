//! The lowered form: instructions for a backtracking machine, which the interpreter runs as they
//! are and the native compiler translates one by one.
//!
//! The machine has a position, registers and a stack. To fail is to pop the stack: an entry either
//! undoes a write to a register and fails on, or resumes matching. Registers `2n` and `2n + 1`
//! hold the bounds of group `n`.

mod alternation;
mod class;
mod lower;
mod repeat;

use std::ops::Index;

pub(crate) use class::Class;
#[cfg(feature = "jit")]
pub(crate) use class::Upper;
pub(crate) use lower::lower;

use crate::memo::Dependency;
use crate::text::Direction;
use crate::tree::MaskedUnit;
use crate::unicode::CaseFolding;

/// The index of an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Register(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClassId(pub u32);

impl Register {
    /// Holds where the current attempt began.
    pub const MATCH_START: Self = Self(0);
    pub const MATCH_END: Self = Self(1);

    pub fn start_of(group: u32) -> Self {
        Self(2 * group)
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Instruction {
    /// Consumes `len` units that match those from `start` in [`Program::literals`].
    Literal {
        start: u32,
        len: u32,
        direction: Direction,
    },
    Unit {
        class: ClassId,
        direction: Direction,
    },
    CodePoint {
        class: ClassId,
        direction: Direction,
    },
    /// Consumes as many units as it can, by an entry of [`Program::runs`].
    Run(u32),
    /// Consumes the text of the group whose start is in the register.
    BackReference {
        start: Register,
        direction: Direction,
        folding: Option<CaseFolding>,
    },
    Edge(Direction),
    Peek {
        class: ClassId,
        direction: Direction,
        negated: bool,
    },
    WordBoundary {
        word: ClassId,
        negated: bool,
    },
    CodePointBoundary,
    /// Jumps unless the next unit is in the class or, with `or_end`, there is none.
    Guard {
        class: ClassId,
        or_end: bool,
        otherwise: Target,
    },
    /// Jumps by the next unit, through an entry of [`Program::switches`].
    Switch(u32),
    /// Goes on, and resumes at the target if that fails.
    Fork(Target),
    Jump(Target),
    /// Jumps if `counter < limit` equals `below`.
    JumpOnCount {
        counter: Register,
        limit: u32,
        below: bool,
        target: Target,
    },
    /// Without `undo`, the write outlives a failure.
    SavePosition {
        register: Register,
        undo: bool,
    },
    RestorePosition(Register),
    /// Fails if the position is still the one in the register.
    RequireProgress(Register),
    /// Unsets the group whose start is in the register.
    ClearGroup(Register),
    ResetCounter(Register),
    Increment(Register),
    /// Saves the height of the stack.
    Mark(Register),
    /// Drops the entries above a mark, without undoing anything.
    Cut(Register),
    /// Fails if matching has failed from this state before, by an entry of [`Program::memo_points`].
    Memo(u32),
    Fail,
    Match,
}

const _: () = assert!(size_of::<Instruction>() == 16);

/// A greedy loop over single units. One stack entry serves all its iterations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub class: ClassId,
    pub min: u32,
    pub max: u32,
    /// The units that are worth giving back to what follows, if any are.
    pub give_back: Option<ClassId>,
    /// The run starts the pattern, so an attempt from within it would only repeat this one's failures.
    pub leads: bool,
}

/// A target for each bucket of units, and last for the end of the subject.
pub(crate) type SwitchTable = [Target; 257];

#[derive(Default)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    pub literals: Vec<MaskedUnit>,
    pub classes: Vec<Class>,
    pub runs: Vec<Run>,
    pub switches: Vec<SwitchTable>,
    pub memo_points: Vec<Vec<Dependency>>,
    pub group_count: u32,
    pub register_count: u32,
}

impl Index<ClassId> for Program {
    type Output = Class;

    #[inline]
    fn index(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::text::Encoding;

    fn check(source: &str, expected: &str) {
        let pattern = crate::syntax::parse(&source.encode_utf16().collect::<Vec<_>>(), Default::default()).unwrap();
        let program = super::lower(&pattern, &crate::tree::resolve(&pattern, Encoding::Latin1), false);
        let name = |instruction: &super::Instruction| match *instruction {
            super::Instruction::Run(run) if program.runs[run as usize].give_back.is_none() => "FinalRun".to_owned(),
            _ => format!("{instruction:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        assert_eq!(program.instructions.iter().map(name).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn backtracking_state_is_kept_only_where_the_next_unit_cannot_decide() {
        check(r"\d+px", "FinalRun Literal Match");
        check(r"\w+px", "Run Literal Match");
        check(r#""(?:[^"\\]|\\.)*""#, "Literal Guard Guard Unit Jump Literal Unit Jump Literal Match");
        check("ab|ac", "Guard Fork Literal Jump Literal Match");
        check("(?:a|b)c|\u{100}", "Unit Literal Match");
    }
}
