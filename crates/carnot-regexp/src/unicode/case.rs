//! Which characters are the same when case is ignored.

use std::sync::OnceLock;

use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::Flags;
use crate::char_set::CharSet;
use crate::text::{Direction, MAX_CODE_POINT, Unit, code_point_at};

/// The only characters that fold into ASCII from outside: the Kelvin sign and the long s.
const FOLDED_INTO_ASCII: [(u32, u8); 2] = [(0x212A, b'k'), (0x17F, b's')];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseFolding {
    /// By upper case, one code unit at a time.
    Legacy,
    /// By simple case folding.
    Unicode,
}

impl CaseFolding {
    pub fn of(flags: Flags) -> Option<Self> {
        flags.contains(Flags::IGNORE_CASE).then_some(if flags.is_unicode() { Self::Unicode } else { Self::Legacy })
    }

    /// <https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch>
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(character) = char::from_u32(code_point) else { return code_point };
        if self == Self::Unicode {
            return CaseMapper::new().simple_fold(character).into();
        }
        let mut upper = character.to_uppercase();
        match (upper.next(), upper.next()) {
            (Some(upper), None) if code_point <= 0xFFFF && upper.is_ascii() == character.is_ascii() => upper.into(),
            _ => code_point,
        }
    }

    /// Compares two texts of the same length.
    pub fn are_equal<U: Unit>(self, lhs: &[U], rhs: &[U]) -> bool {
        let read = |text: &[U], index: usize| match self {
            Self::Legacy => text.get(index).map(|&unit| (unit.into(), 1)),
            Self::Unicode => code_point_at(text, index, Direction::Forward),
        };
        let mut index = 0;
        while let (Some((left, len)), Some((right, _))) = (read(lhs, index), read(rhs, index)) {
            if self.canonicalize(left) != self.canonicalize(right) {
                return false;
            }
            index += len;
        }
        true
    }

    /// Whether `code_point` is an ASCII letter that is the same as nothing but its other case.
    pub fn is_plain_letter(self, code_point: u32) -> bool {
        u8::try_from(code_point).is_ok_and(|byte| {
            let has_third_form = FOLDED_INTO_ASCII.iter().any(|&(_, letter)| letter == byte | 0x20);
            byte.is_ascii_alphabetic() && !(self == Self::Unicode && has_third_form)
        })
    }

    /// Adds every character that is the same as a member.
    pub fn close(self, set: CharSet) -> CharSet {
        let mut ranges = set.ranges().to_vec();
        // Most sets treat all that lies beyond ASCII alike, and never need the table built.
        if set.ranges().last().is_none_or(|&(first, last)| last < 0x80 || first <= 0x80 && last == MAX_CODE_POINT) {
            self.add_ascii_equivalents(&set, &mut ranges);
        } else {
            let pairs = self.pairs();
            for &(first, last) in set.ranges() {
                let members = &pairs[pairs.partition_point(|pair| pair.0 < first)..];
                let others = members.iter().take_while(|pair| pair.0 <= last).map(|pair| pair.1);
                ranges.extend(others.filter(|other| !(first..=last).contains(other)).map(|other| (other, other)));
            }
        }
        CharSet::new(ranges)
    }

    fn add_ascii_equivalents(self, set: &CharSet, ranges: &mut Vec<(u32, u32)>) {
        for &(first, last) in set.ranges() {
            for (a, z) in [(b'A', b'Z'), (b'a', b'z')] {
                let (first, last) = (first.max(a.into()), last.min(z.into()));
                ranges.extend((first <= last).then_some((first ^ 0x20, last ^ 0x20)));
            }
        }
        if self == Self::Unicode {
            for (outsider, letter) in FOLDED_INTO_ASCII {
                let forms = [outsider, letter.into(), letter.to_ascii_uppercase().into()];
                if forms.iter().any(|&form| set.contains(form)) {
                    ranges.extend(forms.map(|form| (form, form)));
                }
            }
        }
    }

    /// Every ordered pair of different characters that are the same, sorted.
    fn pairs(self) -> &'static [(u32, u32)] {
        static TABLES: [OnceLock<Vec<(u32, u32)>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[self as usize].get_or_init(|| {
            let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
            let mut forms: Vec<_> = cased.map(|character| (self.canonicalize(character), character)).collect();
            forms.sort_unstable();
            let mut pairs = Vec::new();
            for class in forms.chunk_by(|lhs, rhs| lhs.0 == rhs.0) {
                let all = class.iter().flat_map(|lhs| class.iter().map(|rhs| (lhs.1, rhs.1)));
                pairs.extend(all.filter(|(lhs, rhs)| lhs != rhs));
            }
            pairs.sort_unstable();
            pairs
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closure_holds_every_canonical_form() {
        for folding in [CaseFolding::Legacy, CaseFolding::Unicode] {
            for character in 0..=MAX_CODE_POINT {
                let canonical = folding.canonicalize(character);
                if canonical != character {
                    assert!(folding.close(CharSet::new([(character, character)])).contains(canonical), "{character:x}");
                    assert!(folding.close(CharSet::new([(canonical, canonical)])).contains(character), "{character:x}");
                }
            }
        }
    }
}
