//! Searching for one string in another.

use carnot_vm::{Unit, Units};
use memchr::memmem;

/// Up to this length of text, setting up a vectorized search costs more than it saves.
const LONGEST_SCANNED: usize = 24;

/// The first occurrence that starts at or after `from`.
#[inline]
pub(super) fn index_of(text: Units, pattern: Units, from: usize) -> Option<usize> {
    let rest = text.slice(from.min(text.len())..text.len());
    if from > text.len() || pattern.len() > rest.len() {
        return None;
    }
    let found = match (rest, pattern) {
        (_, _) if pattern.is_empty() => Some(0),
        (Units::Latin1(text), Units::Latin1(&[unit])) => memchr::memchr(unit, text),
        (Units::Latin1(text), Units::Latin1(pattern)) if text.len() > LONGEST_SCANNED => memmem::find(text, pattern),
        _ if rest.len() <= LONGEST_SCANNED => {
            (0..=rest.len() - pattern.len()).find(|&at| rest.get(at) == pattern.get(0) && occurs_at(rest, pattern, at))
        }
        (Units::Latin1(text), _) => pattern.fits_latin1().then(|| memmem::find(text, &converted::<u8>(pattern)))?,
        (Units::Utf16(text), _) => find_wide(text, pattern),
    };
    Some(from + found?)
}

fn converted<U: Unit>(units: Units) -> smallvec::SmallVec<[U; 32]> {
    units.iter().map(U::truncate).collect()
}

fn find_wide(text: &[u16], pattern: Units) -> Option<usize> {
    let pattern = converted::<u16>(pattern);
    let (text, finder) =
        (bytemuck::cast_slice::<u16, u8>(text), memmem::Finder::new(bytemuck::cast_slice::<u16, u8>(&pattern)));
    let mut from = 0;
    loop {
        let at = from + finder.find(&text[from..])?;
        if at % 2 == 0 {
            return Some(at / 2);
        }
        from = at + 1;
    }
}

/// The last occurrence that starts at or before `from`.
pub(super) fn last_index_of(text: Units, pattern: Units, from: usize) -> Option<usize> {
    let last = from.min(text.len().checked_sub(pattern.len())?);
    match (text, pattern) {
        (Units::Latin1(text), Units::Latin1(pattern)) => memmem::rfind(&text[..last + pattern.len()], pattern),
        _ => (0..=last).rev().find(|&at| occurs_at(text, pattern, at)),
    }
}

#[inline]
pub(super) fn occurs_at(text: Units, pattern: Units, at: usize) -> bool {
    at + pattern.len() <= text.len() && text.slice(at..at + pattern.len()) == pattern
}
