//! A set of characters in the form that is quickest to test.

use crate::byte_set::ByteSet;
use crate::char_set::CharSet;
use crate::text::MAX_CODE_POINT;

#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub latin1: ByteSet,
    pub upper: Upper,
}

/// The members above 255.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Upper {
    None,
    All,
    Some(CharSet),
}

impl Class {
    /// `limit` is the largest character that will be tested.
    pub fn new(set: &CharSet, limit: u32) -> Self {
        let upper = match set.ranges().last() {
            None | Some((_, ..=255)) => Upper::None,
            Some(&(..=256, last)) if last >= limit => Upper::All,
            Some(_) => Upper::Some(set.clone().clip(256, MAX_CODE_POINT)),
        };
        Self { latin1: set.latin1(), upper }
    }

    pub fn from_buckets(buckets: ByteSet) -> Self {
        Self { latin1: buckets, upper: if buckets.contains(255) { Upper::All } else { Upper::None } }
    }

    #[inline]
    pub fn contains(&self, character: u32) -> bool {
        match (u8::try_from(character), &self.upper) {
            (Ok(byte), _) => self.latin1.contains(byte),
            (_, Upper::None) => false,
            (_, Upper::All) => true,
            (_, Upper::Some(set)) => set.contains(character),
        }
    }
}
