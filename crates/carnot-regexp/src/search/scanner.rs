//! Finds positions where the units at a few offsets are all in their sets.
//!
//! One mechanism so serves literals, literals in any case, and classes, in both encodings.

use crate::byte_set::ByteSet;
use crate::text::Unit;

pub(super) const MAX_PROBES: usize = 3;
/// A probe that lets more than this share of text through is not worth its test.
const USELESS: f32 = 0.9;
/// Below this share of candidates, leaving the matcher to scan for each one pays.
const SELECTIVE: f32 = 0.06;
/// Below this share, another probe would cost more than it saves.
const SUFFICIENT: f32 = 0.0005;

pub(crate) struct Probe {
    pub offset: usize,
    pub buckets: ByteSet,
    /// For bytes below and from 128: by low nibble, a bit for each high nibble in the set.
    #[cfg(target_arch = "x86_64")]
    pub(super) nibbles: [[u8; 16]; 2],
}

pub(crate) struct Scanner {
    /// The rarest first.
    probes: Vec<Probe>,
    is_selective: bool,
}

impl Scanner {
    /// Takes the buckets for each offset, and keeps those that say the most.
    pub fn new(sets: Vec<ByteSet>) -> Self {
        let mut ranked: Vec<_> = sets.iter().map(|&set| frequency(set)).enumerate().collect();
        ranked.sort_by(|lhs, rhs| lhs.1.total_cmp(&rhs.1));
        let (mut probes, mut share) = (Vec::new(), 1.0);
        for (offset, frequency) in ranked.into_iter().take(MAX_PROBES) {
            if frequency < USELESS && (share > SUFFICIENT || probes.len() < 2) {
                probes.push(Probe::new(offset, sets[offset]));
                share *= frequency;
            }
        }
        Self { probes, is_selective: share < SELECTIVE }
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    pub fn is_selective(&self) -> bool {
        self.is_selective
    }

    /// The first candidate in `start..=last`. Every probe of `last` must lie within the subject.
    #[inline]
    pub fn find<U: Unit>(&self, subject: &[U], start: usize, last: usize) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(found) = super::avx2::find(&self.probes, subject, start, last) {
            return found;
        }
        let passes = |position: usize, probe: &Probe| probe.buckets.contains(subject[position + probe.offset].bucket());
        (start..last + 1).find(|&position| self.probes.iter().all(|probe| passes(position, probe)))
    }
}

impl Probe {
    fn new(offset: usize, buckets: ByteSet) -> Self {
        Self {
            offset,
            buckets,
            #[cfg(target_arch = "x86_64")]
            nibbles: super::avx2::nibble_tables(buckets),
        }
    }
}

/// A rough guess at the share of prose or source code that lies in `set`.
fn frequency(set: ByteSet) -> f32 {
    // Each row adds its weight to each of its bytes.
    const WEIGHTS: [(ByteSet, u32); 7] = [
        (ByteSet::range(b' ', b'~'), 4),
        (ByteSet::range(b'a', b'z'), 10),
        (ByteSet::range(b'a', b'i'), 20),
        (ByteSet::range(b'l', b't'), 25),
        (ByteSet::range(b' ', b' '), 150),
        (ByteSet::range(b'\n', b'\n'), 25),
        (ByteSet::range(255, 255), 25),
    ];
    let weigh = |set: ByteSet| WEIGHTS.iter().map(|&(bytes, weight)| (set & bytes).len() * weight).sum::<u32>();
    weigh(set) as f32 / weigh(ByteSet::ALL) as f32
}
