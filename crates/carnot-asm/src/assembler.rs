//! Sections, labels and linking: the part of assembling that encodes no instruction.

use crate::target::Reference;
use crate::{Code, Error};

/// Where instructions go. The cold section follows the hot one, which must not run into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Hot = 0,
    Cold = 1,
}

/// Constants and tables form a third section, after the two that hold code.
const DATA: usize = 2;
/// What a reference grows by when its label is out of reach.
const WIDENING: usize = 4;

/// A place in a section. [`Assembler::offset_of`] turns it into an offset once all is emitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(u32);

impl Position {
    const UNBOUND: Self = Self(u32::MAX);

    #[inline]
    fn new(section: usize, offset: usize) -> Self {
        Self((offset << 2 | section) as u32)
    }

    #[inline]
    fn section(self) -> usize {
        self.0 as usize & 3
    }

    #[inline]
    fn offset(self) -> usize {
        self.0 as usize >> 2
    }

    /// The offset in code whose sections start at `starts`, before anything is widened.
    #[inline]
    fn within(self, starts: [usize; 3]) -> usize {
        assert!(self != Self::UNBOUND, "unbound label");
        starts[self.section()] + self.offset()
    }
}

/// The target of jumps, bound to one place before [`Assembler::finish`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

impl Label {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize >> 1
    }

    #[cfg(not(target_arch = "aarch64"))]
    #[inline]
    pub(crate) fn is_near(self) -> bool {
        self.0 & 1 != 0
    }
}

/// Emits machine code. After [`reset`](Self::reset) it reuses its buffers.
#[derive(Default)]
pub struct Assembler {
    /// The current section, moved out of `sections` so that emitting needs no index.
    current: Vec<u8>,
    section: Section,
    sections: [Vec<u8>; 3],
    cold_alignment: usize,
    labels: Vec<Position>,
    /// Each with the position of its end.
    references: Vec<(Position, Reference)>,
    /// The ends of the references that `finish` has widened, in order, as offsets from before it did.
    widened: Vec<usize>,
}

impl Assembler {
    /// The alignment of installed code, and the largest that `align` accepts.
    pub const MAX_ALIGNMENT: usize = 32;

    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets all code and labels.
    pub fn reset(&mut self) {
        self.switch_section(Section::Hot);
        self.current.clear();
        self.sections.iter_mut().for_each(Vec::clear);
        self.cold_alignment = 0;
        self.labels.clear();
        self.references.clear();
        self.widened.clear();
    }

    /// Links the sections and installs them. Offsets can be asked for until the next `reset`.
    ///
    /// # Panics
    ///
    /// If a label was used but not bound, or a near label is out of reach.
    pub fn finish(&mut self) -> Result<Code, Error> {
        let starts = self.section_starts();
        self.widen_far_references(starts);
        Code::install(self.size(), |bytes, address| {
            self.copy_sections(bytes, starts);
            self.link(bytes, address, starts);
        })
    }

    #[inline]
    pub fn label(&mut self) -> Label {
        self.labels.push(Position::UNBOUND);
        Label((self.labels.len() as u32 - 1) << 1)
    }

    /// A label with shorter forward jumps. It must be bound in their section, within 127 bytes:
    /// use it to skip a fixed handful of instructions.
    #[inline]
    pub fn near_label(&mut self) -> Label {
        Label(self.label().0 | 1)
    }

    #[inline]
    pub fn bind(&mut self, label: Label) {
        debug_assert!(!self.is_bound(label), "label bound twice");
        self.labels[label.index()] = self.position();
    }

    /// A new label, bound to the current position.
    #[inline]
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    #[inline]
    pub fn is_bound(&self, label: Label) -> bool {
        self.labels[label.index()] != Position::UNBOUND
    }

    /// Emits into `section` from now on, and returns the section that was current.
    #[inline]
    pub fn switch_section(&mut self, section: Section) -> Section {
        std::mem::swap(&mut self.current, &mut self.sections[self.section as usize]);
        std::mem::swap(&mut self.current, &mut self.sections[section as usize]);
        std::mem::replace(&mut self.section, section)
    }

    #[inline]
    pub fn section(&self) -> Section {
        self.section
    }

    /// Where the next instruction goes. Right after a call, this is its return address.
    #[inline]
    pub fn position(&self) -> Position {
        Position::new(self.section as usize, self.current.len())
    }

    /// The distance from the start of the code. It is final only after [`finish`](Self::finish).
    pub fn offset_of(&self, position: Position) -> usize {
        self.final_offset(position, self.section_starts())
    }

    /// [`offset_of`](Self::offset_of) the place where `label` is bound.
    pub fn label_offset(&self, label: Label) -> usize {
        self.offset_of(self.labels[label.index()])
    }

    /// The bytes emitted so far, in all sections.
    pub fn size(&self) -> usize {
        self.offset_of(Position::new(DATA, self.sections[DATA].len()))
    }

    /// Places read-only bytes after the code, aligned to 8.
    pub fn data(&mut self, bytes: &[u8]) -> Label {
        let label = self.label();
        self.bind_data(label, bytes);
        label
    }

    /// Like [`data`](Self::data), for a label that is already in use.
    pub fn bind_data(&mut self, label: Label, bytes: &[u8]) {
        let data = &mut self.sections[DATA];
        data.resize(data.len().next_multiple_of(8), 0);
        self.labels[label.index()] = Position::new(DATA, data.len());
        data.extend_from_slice(bytes);
    }

    /// Places a table that holds, for each target, its distance from its own entry.
    pub(crate) fn distance_table(&mut self, targets: &[Label]) -> Label {
        let table = self.data(&[]);
        let data = &mut self.sections[DATA];
        for &target in targets {
            data.extend_from_slice(&[0; 4]);
            self.references.push((Position::new(DATA, data.len()), Reference::TableEntry(target)));
        }
        table
    }

    /// Appends the low `len` bytes of `bits`. One wide store beats a loop over bytes.
    #[inline]
    pub(crate) fn emit(&mut self, bits: u64, len: usize) {
        let end = self.current.len() + len;
        self.current.extend_from_slice(&bits.to_le_bytes());
        self.current.truncate(end);
    }

    /// Marks the bytes just emitted as ending in `reference`.
    #[inline]
    pub(crate) fn refer(&mut self, reference: Reference) {
        self.references.push((self.position(), reference));
    }

    /// How far back `label` lies, if it is bound in the current section.
    #[cfg(not(target_arch = "aarch64"))]
    #[inline]
    pub(crate) fn distance_back_to(&self, label: Label) -> Option<usize> {
        let target = self.labels[label.index()];
        (target.section() == self.section as usize).then(|| self.current.len() - target.offset())
    }

    /// The bytes of padding that put the next instruction on a multiple of `alignment`.
    pub(crate) fn padding_for(&mut self, alignment: usize) -> usize {
        assert!(alignment.is_power_of_two() && alignment <= Self::MAX_ALIGNMENT);
        if self.section == Section::Cold {
            self.cold_alignment = self.cold_alignment.max(alignment);
        }
        self.current.len().next_multiple_of(alignment) - self.current.len()
    }

    fn contents(&self, section: usize) -> &[u8] {
        if section == self.section as usize { &self.current } else { &self.sections[section] }
    }

    fn section_starts(&self) -> [usize; 3] {
        let cold = self.contents(Section::Hot as usize).len().next_multiple_of(self.cold_alignment.max(1));
        [0, cold, (cold + self.contents(Section::Cold as usize).len()).next_multiple_of(8)]
    }

    /// Widening at most doubles a distance, so one pass that keeps half the reach in hand settles all.
    fn widen_far_references(&mut self, starts: [usize; 3]) {
        if starts[DATA] + self.sections[DATA].len() < Reference::SHORTEST_REACH {
            return;
        }
        let far = self.references.iter().filter_map(|&(end, reference)| {
            let (end, (label, reach)) = (end.within(starts), reference.reach()?);
            let distance = end.abs_diff(self.labels[label.index()].within(starts));
            (2 * (distance + 2 * WIDENING) >= reach).then_some(end)
        });
        self.widened = far.collect();
        self.widened.sort_unstable();
    }

    #[inline]
    fn final_offset(&self, position: Position, starts: [usize; 3]) -> usize {
        let offset = position.within(starts);
        if self.widened.is_empty() {
            return offset;
        }
        let growth = WIDENING * self.widened.partition_point(|&end| end <= offset);
        offset + if position.section() == DATA { growth.next_multiple_of(8) } else { growth }
    }

    /// Leaves a gap after each reference that is widened.
    fn copy_sections(&self, bytes: &mut [u8], starts: [usize; 3]) {
        for (section, start) in starts.into_iter().enumerate() {
            let (contents, mut copied) = (self.contents(section), 0);
            let gaps = self.widened.iter().filter_map(|end| end.checked_sub(start));
            for end in gaps.take_while(|&end| end < contents.len()).chain([contents.len()]) {
                let target = self.final_offset(Position::new(section, copied), starts);
                bytes[target..][..end - copied].copy_from_slice(&contents[copied..end]);
                copied = end;
            }
        }
    }

    fn link(&self, bytes: &mut [u8], address: usize, starts: [usize; 3]) {
        for &(end, reference) in &self.references {
            let target = reference.target(|label| address + self.final_offset(self.labels[label.index()], starts));
            let is_widened = reference.reach().is_some() && self.widened.binary_search(&end.within(starts)).is_ok();
            let end = self.final_offset(end, starts);
            reference.fill(&mut bytes[..end], address + end, target, is_widened);
        }
    }
}
