//! Runs patterns in every tier and both encodings.

mod examples;
mod generated;
mod limits;
mod syntax;

use std::ops::Range;

use carnot_regexp::{Flags, Regex, Scratch, Text, Tiering, UNMATCHED};

const TIERS: [Tiering; 4] = [Tiering::Adaptive, Tiering::Interpreted, Tiering::Native, Tiering::Memoized];

type Groups = Option<Vec<Option<Range<usize>>>>;

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn flags(letters: &str) -> Flags {
    Flags::parse(letters.as_bytes()).unwrap()
}

fn regex(pattern: &str, letters: &str) -> Regex {
    Regex::new(Text::Utf16(&utf16(pattern)), flags(letters)).unwrap_or_else(|error| panic!("/{pattern}/: {error}"))
}

/// The result in each tier and each encoding that can hold the subject.
fn results(regex: &Regex, subject: &[u16], start: usize, sticky: bool) -> Vec<Groups> {
    let latin1: Option<Vec<u8>> = subject.iter().map(|&unit| unit.try_into().ok()).collect();
    let (mut results, mut scratch) = (Vec::new(), Scratch::new());
    for text in [Text::Utf16(subject)].into_iter().chain(latin1.as_deref().map(Text::Latin1)) {
        for tiering in TIERS {
            scratch.set_tiering(tiering);

            let found = regex.find(text, start, sticky, &mut scratch).unwrap();
            let range = |bounds: &[u32]| (bounds != [UNMATCHED; 2]).then(|| bounds[0] as usize..bounds[1] as usize);
            results.push(found.then(|| regex.captures(&scratch).chunks(2).map(range).collect()));
        }
    }
    results
}
