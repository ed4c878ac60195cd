//! What nodes do besides giving a value. Passes ask about effects, and keep no lists of nodes.

use std::ops::BitOr;

/// A part of memory. Accesses with different aliases never touch the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Alias(u8);

impl Alias {
    pub const COUNT: usize = 64;

    /// Never changes once it can be read.
    pub const CONSTANT: Alias = Alias(0);
    pub const SHAPE: Alias = Alias(1);
    /// The pointer to an object's overflow storage.
    pub const STORAGE: Alias = Alias(2);
    pub const ARRAY_LENGTH: Alias = Alias(3);
    /// The elements pointer, the capacity and the restrictions of an array.
    pub const ARRAY_STORAGE: Alias = Alias(4);
    pub const ELEMENT: Alias = Alias(5);
    pub const BUFFER_DATA: Alias = Alias(6);
    /// Changed only by calls.
    pub const OTHER: Alias = Alias(7);
    /// The JavaScript stack and the fields of the engine.
    pub const ENGINE: Alias = Alias(8);
    /// Whether a string is a rope, how wide it is and where its characters are.
    pub const STRING: Alias = Alias(9);
    const FIRST_NAMED: u8 = 10;

    /// For a property, variable or slot: equal identities give equal aliases.
    pub fn named(identity: u64) -> Alias {
        let hash = (identity.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
        Alias(Self::FIRST_NAMED + (hash % (Self::COUNT - usize::from(Self::FIRST_NAMED))) as u8)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// The result depends on this memory.
    pub reads: Alias,
    /// One bit for each alias.
    pub writes: u64,
    flags: u8,
}

const FLOATS: u8 = 1;
const UNIQUE: u8 = 2;
const REQUIRED: u8 = 4;

/// Depends only on its inputs.
pub(crate) const fn pure() -> Effects {
    Effects { reads: Alias::CONSTANT, writes: 0, flags: 0 }
}

/// Pure, and so cheap that it lies in no block, and is computed afresh for each use.
pub(crate) const fn floats() -> Effects {
    Effects { flags: FLOATS, ..pure() }
}

/// Two such nodes with the same inputs are still two values.
pub(crate) const fn unique() -> Effects {
    Effects { flags: UNIQUE, ..pure() }
}

/// May leave the code. Must run, unless an equal node has.
pub(crate) const fn deopts() -> Effects {
    Effects { flags: REQUIRED, ..pure() }
}

pub(crate) const fn reads(alias: Alias) -> Effects {
    Effects { reads: alias, ..pure() }
}

pub(crate) const fn must_run() -> Effects {
    Effects { flags: UNIQUE | REQUIRED, ..pure() }
}

pub(crate) const fn writes(alias: Alias) -> Effects {
    Effects { writes: 1 << alias.0 & !1, ..must_run() }
}

pub(crate) const fn anything() -> Effects {
    Effects { writes: !1, ..must_run() }
}

impl Effects {
    pub(crate) const fn repeatable(self) -> Effects {
        Effects { flags: self.flags & !UNIQUE, ..self }
    }

    pub fn floats(self) -> bool {
        self.flags & FLOATS != 0
    }

    /// Whether an earlier node with the same inputs and memory can stand in for it.
    pub fn is_repeatable(self) -> bool {
        self.flags & UNIQUE == 0
    }

    pub fn must_run(self) -> bool {
        self.flags & REQUIRED != 0
    }
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            reads: Alias(self.reads.0.max(other.reads.0)),
            writes: self.writes | other.writes,
            flags: self.flags | other.flags,
        }
    }
}
