//! Source texts, and their lines and columns.

use std::sync::{Arc, OnceLock};

const CHUNK: usize = 1024;

/// The text of a script, module or eval.
#[derive(Debug)]
pub struct Source {
    /// A file name or URL, for messages.
    pub name: String,
    /// WTF-8.
    pub text: Box<[u8]>,
    line_starts: OnceLock<Box<[u32]>>,
    /// The code units before each chunk, so that a column in a minified file is found quickly.
    chunk_starts: OnceLock<Box<[u32]>>,
}

impl Source {
    pub fn new(name: String, text: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { name, text: text.into(), line_starts: OnceLock::new(), chunk_starts: OnceLock::new() })
    }

    /// Both count from one, and the column counts UTF-16 code units.
    pub fn line_and_column(&self, position: u32) -> (u32, u32) {
        let line = self.line_index(position);
        let (start, end) = (self.line_starts()[line] as usize, self.text.len().min(position as usize));
        let column = if end - start <= CHUNK {
            count_units(&self.text[start..end])
        } else {
            self.units_before(end) - self.units_before(start)
        };
        (line as u32 + 1, column + 1)
    }

    fn units_before(&self, offset: usize) -> u32 {
        let ends = self.text.chunks(CHUNK).scan(0, |sum, chunk| {
            *sum += count_units(chunk);
            Some(*sum)
        });
        let starts = self.chunk_starts.get_or_init(|| std::iter::once(0).chain(ends).collect());
        starts[offset / CHUNK] + count_units(&self.text[offset - offset % CHUNK..offset])
    }

    /// The line that holds `position`, without its terminator.
    pub fn line_text(&self, position: u32) -> &[u8] {
        let rest = &self.text[self.line_starts()[self.line_index(position)] as usize..];
        &rest[..terminators(rest).next().map_or(rest.len(), |terminator| terminator.start)]
    }

    fn line_index(&self, position: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= position) - 1
    }

    fn line_starts(&self) -> &[u32] {
        let ends = || terminators(&self.text).map(|terminator| terminator.end as u32);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(ends()).collect())
    }
}

fn count_units(text: &[u8]) -> u32 {
    text.iter().map(|&byte| u32::from(!(0x80..0xC0).contains(&byte)) + u32::from(byte >= 0xF0)).sum()
}

fn terminators(text: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, text).filter_map(|start| match text[start..] {
        [b'\r', b'\n', ..] => Some(start..start + 2),
        [b'\n', ..] if text[..start].ends_with(b"\r") => None,
        [b'\n' | b'\r', ..] => Some(start..start + 1),
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => Some(start..start + 3),
        _ => None,
    })
}
