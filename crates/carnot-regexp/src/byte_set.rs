//! Sets of 256 bits, and their use as a summary of what may come next in a subject.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub const fn range(first: u8, last: u8) -> Self {
        let mut words = [0; 4];
        let mut index = first as usize / 64;
        while index <= last as usize / 64 {
            words[index] = u64::MAX;
            index += 1;
        }
        words[first as usize / 64] &= u64::MAX << (first % 64);
        words[last as usize / 64] &= u64::MAX >> (63 - last % 64);
        Self(words)
    }

    #[inline]
    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().enumerate().flat_map(|(index, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(index as u8 * 64 + bit as u8)
            })
        })
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for ByteSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Not for ByteSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// At least all that can come next in the subject when some part of a pattern matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lookahead {
    /// Code units, with 255 standing for every unit from 255 up.
    pub buckets: ByteSet,
    /// The end of the subject.
    pub end: bool,
}

impl Lookahead {
    pub const NOTHING: Self = Self::units(ByteSet::EMPTY);
    pub const ANYTHING: Self = Self { buckets: ByteSet::ALL, end: true };

    pub const fn units(buckets: ByteSet) -> Self {
        Self { buckets, end: false }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NOTHING
    }
}

impl BitOr for Lookahead {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { buckets: self.buckets | other.buckets, end: self.end | other.end }
    }
}

impl BitAnd for Lookahead {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self { buckets: self.buckets & other.buckets, end: self.end & other.end }
    }
}
