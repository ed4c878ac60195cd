//! Filling in distances. An instruction that cannot reach its label is widened to two.

use super::compare::{BRANCH_ON_FLAGS, UNLESS};
use super::control::JUMP;
use super::encode::{SUM_IMMEDIATE, width_bit};
use crate::{Label, Width};

/// How far a direct call goes. The region is no larger, so that all code reaches all other code.
pub(crate) const ABSOLUTE_REACH: usize = 128 << 20;
pub(crate) const REGION_SIZE: usize = ABSOLUTE_REACH;

const ADDRESS_OF_PAGE: u32 = 1 << 31;

/// An instruction or a table entry whose distance, from its own start, is filled in once the layout is known.
#[derive(Clone, Copy)]
pub(crate) enum Reference {
    Jump(Label),
    Conditional(Label),
    OnBit(Label),
    Address(Label),
    TableEntry(Label),
    /// A jump or call to an address outside this code.
    Absolute(usize),
}

impl Reference {
    /// No reference needs widening in code that is smaller than this.
    pub const SHORTEST_REACH: usize = 32 << 10;

    /// The label, and the distance from which the reference needs its wide form, if it has one.
    pub fn reach(self) -> Option<(Label, usize)> {
        match self {
            Self::Conditional(label) | Self::Address(label) => Some((label, 1 << 20)),
            Self::OnBit(label) => Some((label, Self::SHORTEST_REACH)),
            Self::Jump(_) | Self::TableEntry(_) | Self::Absolute(_) => None,
        }
    }

    pub fn target(self, address_of: impl Fn(Label) -> usize) -> usize {
        match self {
            Self::Jump(label)
            | Self::Conditional(label)
            | Self::OnBit(label)
            | Self::Address(label)
            | Self::TableEntry(label) => address_of(label),
            Self::Absolute(address) => address,
        }
    }

    /// Completes the reference that `code` ends with. `end` is the address of that end.
    pub fn fill(self, code: &mut [u8], end: usize, target: usize, is_widened: bool) {
        let len = if is_widened { 8 } else { 4 };
        let (start, words) = (end - len, code.len() - len);
        let words = code[words..].as_chunks_mut::<4>().0;
        let (first, distance) = (u32::from_le_bytes(words[0]), target.wrapping_sub(start) as isize);
        let (first, second) = match (self, is_widened) {
            (Self::TableEntry(_), _) => (distance as u32, None),
            (Self::Jump(_) | Self::Absolute(_), _) => (first | field(distance / 4, 26), None),
            (Self::Conditional(_), false) => (first | field(distance / 4, 19) << 5, None),
            (Self::OnBit(_), false) => (first | field(distance / 4, 14) << 5, None),
            (Self::Conditional(_) | Self::OnBit(_), true) => {
                (skipping_unless(first), Some(JUMP | field(distance / 4 - 1, 26)))
            }
            (Self::Address(_), false) => (first | split_field(distance), None),
            (Self::Address(_), true) => {
                let (pages, register) = ((target >> 12).wrapping_sub(start >> 12) as isize, first & 31);
                let add = SUM_IMMEDIATE | width_bit(Width::W64) | (target as u32 & 0xFFF) << 10;
                (first | ADDRESS_OF_PAGE | split_field(pages), Some(add | register << 5 | register))
            }
        };
        words.iter_mut().zip([first].into_iter().chain(second)).for_each(|(word, bits)| *word = bits.to_le_bytes());
    }
}

/// The branch that passes over the next instruction just when `branch` would not be taken.
fn skipping_unless(branch: u32) -> u32 {
    let opposite = if branch >> 24 == BRANCH_ON_FLAGS >> 24 { branch ^ 1 } else { branch ^ UNLESS };
    opposite | 2 << 5
}

fn field(value: isize, bits: u32) -> u32 {
    assert!(matches!(value >> (bits - 1), 0 | -1), "distance out of reach");
    value as u32 & ((1 << bits) - 1)
}

fn split_field(value: isize) -> u32 {
    let bits = field(value, 21);
    (bits & 3) << 29 | bits >> 2 << 5
}
