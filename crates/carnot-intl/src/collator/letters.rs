//! A short cut for Latin text in the root collation, which most Western languages use.
//!
//! Base letters are compared before accents and case are, so the first pair of different ones decides. In the root
//! collation no character of this table joins with a later one to make another letter.

use std::cmp::Ordering;
use std::sync::LazyLock;

use carnot_vm::with_units;
use icu_collator::CollatorBorrowed;
use icu_collator::options::{CollatorOptions, Strength};

use crate::prelude::*;

/// Reaches to the end of Latin Extended-A.
type Ranks = [u8; 0x180];

/// The place in the order of the printable ASCII character that has the same base letter, or zero if none has.
static RANKS: LazyLock<Ranks> = LazyLock::new(|| {
    let mut options = CollatorOptions::default();
    options.strength = Some(Strength::Primary);
    let root = CollatorBorrowed::new_root(options);
    let mut bases: Vec<u16> = (0x20..0x7f).collect();
    bases.sort_by(|&left, &right| root.compare_utf16(&[left], &[right]));
    bases.dedup_by(|left, right| root.compare_utf16(&[*left], &[*right]).is_eq());
    std::array::from_fn(|unit| {
        let found = bases.binary_search_by(|&base| root.compare_utf16(&[base], &[unit as u16]));
        found.map_or(0, |place| place as u8 + 1)
    })
});

/// The order, if base letters of the table settle it.
#[inline]
pub fn compare(left: Units, right: Units) -> Option<Ordering> {
    with_units!(left, |left| with_units!(right, |right| compare_slices(&RANKS, left, right)))
}

#[inline]
fn compare_slices(
    ranks: &Ranks,
    left: &[impl Copy + Into<usize>],
    right: &[impl Copy + Into<usize>],
) -> Option<Ordering> {
    let rank = |unit: usize| ranks.get(unit).copied().filter(|&rank| rank != 0);
    for (&left, &right) in left.iter().zip(right) {
        let order = rank(left.into())?.cmp(&rank(right.into())?);
        if order.is_ne() {
            return Some(order);
        }
    }
    match (left.get(right.len()), right.get(left.len())) {
        (Some(&next), _) => rank(next.into()).map(|_| Ordering::Greater),
        (_, next) => rank((*next?).into()).map(|_| Ordering::Less),
    }
}
