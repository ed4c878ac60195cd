//! Sets of code points.

use std::ops::RangeInclusive;

use crate::byte_set::ByteSet;
use crate::text::MAX_CODE_POINT;

/// Inclusive ranges in ascending order, no two of which touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CharSet(Vec<(u32, u32)>);

impl CharSet {
    /// Takes inclusive ranges in any order.
    pub fn new(ranges: impl Into<Vec<(u32, u32)>>) -> Self {
        let mut ranges = ranges.into();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn contains(&self, code_point: u32) -> bool {
        self.overlaps(code_point, code_point)
    }

    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        self.0.get(self.0.partition_point(|range| range.1 < first)).is_some_and(|range| range.0 <= last)
    }

    pub fn union(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        Self::new(self.0)
    }

    pub fn complement(&self) -> Self {
        let starts = std::iter::once(0).chain(self.0.iter().map(|range| range.1 + 1));
        let ends = self.0.iter().map(|range| range.0).chain([MAX_CODE_POINT + 1]);
        Self(starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| (start, end - 1)).collect())
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.difference(&other.complement())
    }

    /// Keeps what lies within `first..=last`.
    pub fn clip(mut self, first: u32, last: u32) -> Self {
        self.0.retain_mut(|range| {
            *range = (range.0.max(first), range.1.min(last));
            range.0 <= range.1
        });
        self
    }

    /// The members below 256.
    pub fn latin1(&self) -> ByteSet {
        let ranges = self.0.iter().take_while(|range| range.0 < 256);
        ranges.fold(ByteSet::EMPTY, |set, &(first, last)| set | ByteSet::range(first as u8, last.min(255) as u8))
    }

    /// The members as a [`Lookahead`](crate::byte_set::Lookahead) holds them.
    pub fn buckets(&self) -> ByteSet {
        let mut buckets = self.latin1();
        if self.0.last().is_some_and(|range| range.1 > 255) {
            buckets.insert(255);
        }
        buckets
    }
}

impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> Self {
        Self::new(ranges.into_iter().map(RangeInclusive::into_inner).collect::<Vec<_>>())
    }
}
