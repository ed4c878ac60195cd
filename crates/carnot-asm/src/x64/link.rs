//! Filling in distances. Only a near label can be out of reach, and that is its user's mistake.

use crate::Label;

/// How far a direct call goes.
pub(crate) const ABSOLUTE_REACH: usize = i32::MAX as usize;
/// Small enough that 32-bit distances span the region and the program beside it.
pub(crate) const REGION_SIZE: usize = 512 << 20;

/// A field whose distance, from its own end, is filled in once the layout is known.
#[derive(Clone, Copy)]
pub(crate) enum Reference {
    Short(Label),
    Long(Label),
    TableEntry(Label),
    /// A 32-bit distance to an address outside this code.
    Absolute(usize),
}

impl Reference {
    /// No reference needs widening in code that is smaller than this.
    pub const SHORTEST_REACH: usize = ABSOLUTE_REACH;

    /// The label, and the distance from which the reference needs its wide form, if it has one.
    pub fn reach(self) -> Option<(Label, usize)> {
        None
    }

    #[inline]
    pub fn target(self, address_of: impl Fn(Label) -> usize) -> usize {
        match self {
            Self::Short(label) | Self::Long(label) | Self::TableEntry(label) => address_of(label),
            Self::Absolute(address) => address,
        }
    }

    /// Completes the reference that `code` ends with. `end` is the address of that end.
    #[inline]
    pub fn fill(self, code: &mut [u8], end: usize, target: usize, _is_widened: bool) {
        let (distance, len) = (target.wrapping_sub(end) as isize, code.len());
        if let Self::Short(_) = self {
            code[len - 1] = i8::try_from(distance).expect("near label out of reach") as u8;
        } else {
            code[len - 4..].copy_from_slice(&(distance as i32).to_le_bytes());
        }
    }
}
