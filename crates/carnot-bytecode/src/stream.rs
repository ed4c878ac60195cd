//! Instructions packed back to back, and read in place without decoding.
//!
//! An [`Instruction`] is a `repr(u8)` enum whose fields have alignment 1, so the first `size()` bytes of
//! a value hold all of it. A stream keeps only those, and ends in enough padding for a whole value.

use crate::instructions::Instruction;

#[derive(Debug, Default)]
pub struct StreamBuilder {
    bytes: Vec<u8>,
}

impl StreamBuilder {
    /// The offset of the next instruction.
    pub fn offset(&self) -> u32 {
        self.bytes.len() as u32
    }

    #[inline]
    pub fn push(&mut self, instruction: Instruction) {
        // SAFETY: the first `size()` bytes are the tag and the fields, and no operand has padding.
        let bytes = unsafe { std::slice::from_raw_parts((&raw const instruction).cast::<u8>(), instruction.size()) };
        self.bytes.extend_from_slice(bytes);
    }

    pub fn finish(mut self) -> Stream {
        self.bytes.resize(self.bytes.len() + size_of::<Instruction>(), 0);
        Stream { bytes: self.bytes.into() }
    }
}

#[derive(Debug)]
pub struct Stream {
    bytes: Box<[u8]>,
}

impl Stream {
    /// The size in bytes.
    pub fn size(&self) -> u32 {
        (self.bytes.len() - size_of::<Instruction>()) as u32
    }

    /// The first instruction. Each is followed by the next after `size()` bytes.
    #[inline]
    pub fn as_ptr(&self) -> *const Instruction {
        self.bytes.as_ptr().cast()
    }

    /// Each instruction with its offset.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Instruction)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let offset = next;
            // SAFETY: `offset` is a sum of the sizes of the instructions before it, so one starts there.
            let instruction = (offset < self.size()).then(|| unsafe { self.at(offset) })?;
            next += instruction.size() as u32;
            Some((offset, instruction))
        })
    }

    /// # Safety
    /// An instruction must start at `offset`.
    #[inline]
    pub unsafe fn at(&self, offset: u32) -> &Instruction {
        // SAFETY: the caller vouches for the offset, and the padding keeps the whole value in bounds.
        unsafe { &*self.as_ptr().byte_add(offset as usize) }
    }
}
