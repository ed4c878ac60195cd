//! The states from which matching has already failed.
//!
//! Without back-references, whether the rest of a pattern matches depends only on the place in the
//! pattern, the position, and the state of the enclosing loops. A state is recorded when
//! backtracking leaves it, not when it is reached, so those on the way to the end of a lookaround
//! are never taken for failures.

use rustc_hash::FxHashMap;

use crate::program::{Program, Register};

/// The part of a loop's state that bears on what can still match.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dependency {
    /// The iterations so far, at most `bound`.
    Counter { counter: Register, bound: u32 },
    /// Whether the current iteration has moved on from the position in the register.
    Progress(Register),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    point: u32,
    /// The position divided by 64.
    block: u32,
    loops: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    key: Key,
    bit: u64,
}

impl State {
    /// Gives `None` if the loops have more states than a key can tell apart.
    pub fn new(program: &Program, point: u32, position: usize, registers: &[u32]) -> Option<Self> {
        let loops = program.memo_points[point as usize].iter().try_fold(0u64, |outer, &dependency| {
            let (digit, radix) = match dependency {
                Dependency::Counter { counter, bound } => (registers[counter.index()], bound + 1),
                Dependency::Progress(start) => (u32::from(registers[start.index()] as usize == position), 2),
            };
            outer.checked_mul(radix.into())?.checked_add(digit.into())
        })?;
        Some(Self { key: Key { point, block: (position / 64) as u32, loops }, bit: 1 << (position % 64) })
    }
}

#[derive(Default)]
pub(crate) struct Failures(FxHashMap<Key, u64>);

impl Failures {
    pub fn contains(&self, state: State) -> bool {
        self.0.get(&state.key).is_some_and(|positions| positions & state.bit != 0)
    }

    /// Starts afresh rather than pass `memory_limit`: forgetting costs only time.
    pub fn insert(&mut self, state: State, memory_limit: usize) {
        // A table that grows is up to half empty, and lies beside its old self meanwhile.
        if self.0.len() * size_of::<(Key, u64)>() * 4 > memory_limit {
            self.0.clear();
        }
        *self.0.entry(state.key).or_default() |= state.bit;
    }
}
