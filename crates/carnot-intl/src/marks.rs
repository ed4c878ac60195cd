//! Finds very long runs of combining marks, on which ICU4X spends time that grows with the square of their length.

use icu_properties::CodePointSetData;
use icu_properties::props::GraphemeExtend;

/// Far more than any writing system puts on one letter.
pub const LONGEST_RUN: usize = 256;

/// The combining grapheme joiner, which ends a run and has no weight in a collation.
const JOINER: u16 = 0x34f;

/// The text with its long runs broken up as in the stream-safe format of UAX 15, if it has any.
pub fn break_long_runs(text: &[u16]) -> Option<Vec<u16>> {
    if text.len() <= LONGEST_RUN {
        return None;
    }
    let marks = CodePointSetData::new::<GraphemeExtend>();
    let (mut broken, mut copied, mut position, mut run) = (Vec::new(), 0, 0, 0);
    for character in char::decode_utf16(text.iter().copied()).map(|decoded| decoded.unwrap_or(' ')) {
        run = if marks.contains(character) { run + 1 } else { 0 };
        if run > LONGEST_RUN {
            broken.extend(text[copied..position].iter().chain(&[JOINER]));
            (copied, run) = (position, 1);
        }
        position += character.len_utf16();
    }
    (copied > 0).then(|| [&broken, &text[copied..]].concat())
}
