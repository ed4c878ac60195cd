//! Source texts, and their lines and columns.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

const CHUNK: usize = 1024;

/// A place in a file. Both numbers count from one, and the column counts UTF-16 code units.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Leads from generated code back to what a person wrote.
pub trait SourceMap: fmt::Debug + Send + Sync {
    fn original(&self, line: u32, column: u32) -> Option<Location>;

    /// The line that holds a location from [`SourceMap::original`].
    fn line_text(&self, location: &Location) -> Option<String>;
}

/// The text of a script, module or eval.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// A file name or URL, for messages.
    pub name: String,
    /// WTF-8.
    pub text: Box<[u8]>,
    pub map: Option<Arc<dyn SourceMap>>,
    /// Whether it is part of the host, so that reports point past it at the program.
    pub is_internal: bool,
    /// The bytes at the start of the first line that were put before the author's text.
    pub(crate) prefix: u32,
    line_starts: OnceLock<Box<[u32]>>,
    /// The code units before each chunk, so that a column in a minified file is found quickly.
    chunk_starts: OnceLock<Box<[u32]>>,
}

impl Source {
    pub fn new(name: String, text: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { name, text: text.into(), ..Self::default() })
    }

    /// The source of a function with this text as its body. Lines and columns stay as they are.
    pub fn as_function_body(&self, parameters: &[&str]) -> Arc<Self> {
        let head = format!("function anonymous({}) {{", parameters.join(", "));
        let (start, rest) = self.text.strip_prefix(b"#!").map_or((&b""[..], &*self.text), |rest| (b"//", rest));
        let text = [head.as_bytes(), start, rest, b"\n}"].concat().into();
        let (name, map, prefix) = (self.name.clone(), self.map.clone(), head.len() as u32);
        Arc::new(Self { name, text, map, is_internal: self.is_internal, prefix, ..Self::default() })
    }

    /// Follows the source map, if there is one.
    pub fn locate(&self, position: u32) -> Location {
        let (line, column) = self.line_and_column(position);
        let original = self.map.as_ref().and_then(|map| map.original(line, column));
        original.unwrap_or_else(|| Location { file: self.name.clone(), line, column })
    }

    /// The line that [`Source::locate`] names.
    pub fn original_line(&self, position: u32) -> Cow<'_, [u8]> {
        let (line, column) = self.line_and_column(position);
        match self.map.as_ref().and_then(|map| Some(map.line_text(&map.original(line, column)?))) {
            Some(text) => text.unwrap_or_default().into_bytes().into(),
            None => self.line_text(position).into(),
        }
    }

    /// Both count from one, and the column counts UTF-16 code units.
    pub fn line_and_column(&self, position: u32) -> (u32, u32) {
        let position = position.max(self.prefix);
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
        self.line_starts().partition_point(|&start| start <= position.max(self.prefix)) - 1
    }

    fn line_starts(&self) -> &[u32] {
        let ends = || terminators(&self.text).map(|terminator| terminator.end as u32);
        self.line_starts.get_or_init(|| std::iter::once(self.prefix).chain(ends()).collect())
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
