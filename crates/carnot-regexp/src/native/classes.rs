//! Tests of whether the character in hand belongs to a class.

use carnot_asm::Width::W32;
use carnot_asm::{Address, Condition, Label, Scale, Section, Size, Test};
use rustc_hash::FxHashMap;

use super::compile::{CHARACTER, Compiler, TABLES};
use crate::byte_set::ByteSet;
use crate::char_set::CharSet;
use crate::program::{Class, Upper};
use crate::text::Encoding;

#[derive(Default)]
pub(super) struct Tables<'a> {
    /// Tables of 256 bytes, each holding eight sets: one in each bit.
    bytes: Vec<u8>,
    planes: FxHashMap<ByteSet, usize>,
    /// The subroutines that search the members above 255.
    searches: FxHashMap<&'a [(u32, u32)], Label>,
    /// Those of `searches` in the order of first use.
    pending: Vec<(&'a CharSet, Label)>,
}

impl Tables<'_> {
    /// The offset of the table that holds `set`, and its bit there.
    fn locate(&mut self, set: ByteSet) -> (i32, i32) {
        let count = self.planes.len();
        let plane = *self.planes.entry(set).or_insert(count);
        let (offset, bit) = (plane / 8 * 256, 1 << (plane % 8));
        if plane == count {
            self.bytes.resize(offset + 256, 0);
            set.iter().for_each(|byte| self.bytes[offset + usize::from(byte)] |= bit);
        }
        (offset as i32, bit.into())
    }
}

impl<'a> Compiler<'a> {
    /// Jumps if the membership of `CHARACTER` is `member`. Overwrites only that register.
    pub(super) fn branch_on_class(&mut self, class: &'a Class, member: bool, target: Label) {
        let Upper::Some(upper) = &class.upper else { return self.branch_on_buckets(class, member, target) };
        let search = *self.tables.searches.entry(upper.ranges()).or_insert_with(|| {
            let label = self.asm.label();
            self.tables.pending.push((upper, label));
            label
        });
        let (above, done) = (self.asm.label(), self.asm.label());
        self.asm.branch(W32, Condition::Above, CHARACTER, 255, above);
        self.branch_on_byte(class.latin1, member, target);
        self.asm.bind(done);
        self.out_of_line(above, |this| {
            this.asm.call(search);
            this.asm.branch(W32, Condition::Equal, CHARACTER, i32::from(member), target);
            this.asm.jump(done);
        });
    }

    /// The same for a class that treats all above 255 alike. Stays within the current section.
    pub(super) fn branch_on_buckets(&mut self, class: &Class, member: bool, target: Label) {
        debug_assert!(!matches!(class.upper, Upper::Some(_)));
        let has_upper = class.upper == Upper::All;
        if self.encoding == Encoding::Latin1 {
            return self.branch_on_byte(class.latin1, member, target);
        }
        // A comparison with a range puts all that lies above 255 outside it.
        if let Some(range) = as_range(if has_upper { !class.latin1 } else { class.latin1 }) {
            return self.branch_on_range(range, member != has_upper, target);
        }
        let done = self.asm.near_label();
        self.asm.branch(W32, Condition::Above, CHARACTER, 255, if has_upper == member { target } else { done });
        self.branch_on_byte(class.latin1, member, target);
        self.asm.bind(done);
    }

    fn branch_on_byte(&mut self, set: ByteSet, member: bool, target: Label) {
        if set == ByteSet::ALL || set == ByteSet::EMPTY {
            if (set == ByteSet::ALL) == member {
                self.asm.jump(target);
            }
        } else if let Some(range) = as_range(set) {
            self.branch_on_range(range, member, target);
        } else if let Some(range) = as_range(!set) {
            self.branch_on_range(range, !member, target);
        } else {
            let (offset, bit) = self.tables.locate(set);
            let entry = Address::indexed(TABLES, CHARACTER, Scale::X1, offset);
            self.asm.branch_test(Size::S8, if member { Test::NonZero } else { Test::Zero }, entry, bit, target);
        }
    }

    fn branch_on_range(&mut self, (first, last): (i32, i32), inside: bool, target: Label) {
        let (condition, operand) = if first == last {
            (Condition::Equal, first)
        } else {
            self.asm.sub(W32, CHARACTER, CHARACTER, first);
            (Condition::BelowOrEqual, last - first)
        };
        self.asm.branch(W32, if inside { condition } else { condition.negate() }, CHARACTER, operand, target);
    }

    /// Emits the searches, and the byte tables at `label`.
    pub(super) fn emit_tables(&mut self, label: Label) {
        self.asm.switch_section(Section::Cold);
        for (set, search) in std::mem::take(&mut self.tables.pending) {
            self.asm.bind(search);
            self.search_ranges(set.ranges());
        }
        self.asm.bind_data(label, &self.tables.bytes);
    }

    /// A binary search that returns, in `CHARACTER`, whether that was in one of `ranges`.
    fn search_ranges(&mut self, ranges: &[(u32, u32)]) {
        if let [(first, last)] = *ranges {
            self.asm.sub(W32, CHARACTER, CHARACTER, first as i32);
            self.asm.set(W32, Condition::BelowOrEqual, CHARACTER, CHARACTER, (last - first) as i32);
            return self.asm.ret();
        }
        let ((lower, upper), in_upper) = (ranges.split_at(ranges.len() / 2), self.asm.label());
        self.asm.branch(W32, Condition::AboveOrEqual, CHARACTER, upper[0].0 as i32, in_upper);
        self.search_ranges(lower);
        self.asm.bind(in_upper);
        self.search_ranges(upper);
    }
}

fn as_range(set: ByteSet) -> Option<(i32, i32)> {
    let first = set.iter().next()?;
    let last = first + (set.len() - 1) as u8;
    (set == ByteSet::range(first, last)).then_some((first.into(), last.into()))
}
