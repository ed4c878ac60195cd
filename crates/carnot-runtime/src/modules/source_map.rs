//! Source maps. One is read when a position in its file is first shown.

use std::path::Path;
use std::sync::OnceLock;

use carnot::{Location, Source, SourceMap};
use url::Url;

const COMMENT: &str = "//# sourceMappingURL=";

pub(super) fn attach(name: String, text: String) -> Source {
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let address =
        last_line.strip_prefix(COMMENT).and_then(|address| Url::from_file_path(&name).ok()?.join(address).ok());
    let linked = address.map(|address| Linked { generated: name.clone(), address, map: OnceLock::new() });
    linked.into_iter().fold(Source::new(name, text), Source::with_map)
}

fn look_up(map: &sourcemap::SourceMap, line: u32, column: u32) -> Option<sourcemap::Token<'_>> {
    map.lookup_token(line - 1, column - 1).filter(|token| token.has_source() && token.get_dst_line() == line - 1)
}

fn line_of(text: &str, location: &Location) -> Option<String> {
    text.lines().nth(location.line as usize - 1).map(str::to_owned)
}

/// The map that a file's last line names. One that is missing or damaged leaves positions as they are.
#[derive(Debug)]
struct Linked {
    generated: String,
    address: Url,
    map: OnceLock<Option<sourcemap::SourceMap>>,
}

impl Linked {
    fn map(&self) -> Option<&sourcemap::SourceMap> {
        let read = || {
            let text = self.address.to_file_path().map_or_else(
                |()| super::text::of_data_url(self.address.as_str()),
                |path| super::text::read_text(&path),
            );
            sourcemap::SourceMap::from_slice(text.ok()?.as_bytes()).ok()
        };
        self.map.get_or_init(read).as_ref()
    }

    /// A source is named relative to the map.
    fn path_of(&self, source: &str) -> String {
        let base = Some(self.address.clone())
            .filter(|address| address.scheme() == "file")
            .or_else(|| Url::from_file_path(&self.generated).ok());
        let path =
            base.and_then(|base| base.join(source).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok());
        path.map_or(source.to_owned(), |path| path.to_string_lossy().into_owned())
    }
}

impl SourceMap for Linked {
    fn original(&self, line: u32, column: u32) -> Option<Location> {
        let token = look_up(self.map()?, line, column)?;
        Some(Location {
            file: self.path_of(token.get_source()?),
            line: token.get_src_line().checked_add(1)?,
            column: token.get_src_col().checked_add(1)?,
        })
    }

    fn line_text(&self, location: &Location) -> Option<String> {
        let map = self.map()?;
        let index = map.sources().position(|source| self.path_of(source) == location.file)?;
        let embedded = map.get_source_contents(index as u32).map(str::to_owned);
        line_of(&embedded.or_else(|| super::text::read_text(Path::new(&location.file)).ok())?, location)
    }
}

/// Leads back to a TypeScript file.
#[cfg(feature = "typescript")]
#[derive(Debug)]
pub(super) struct Converted {
    file: String,
    text: String,
    /// `None` if all positions are unchanged.
    encoded: Option<String>,
    map: OnceLock<Option<sourcemap::SourceMap>>,
}

#[cfg(feature = "typescript")]
impl Converted {
    pub fn new(file: String, text: String, encoded: Option<String>) -> Self {
        Converted { file, text, encoded, map: OnceLock::new() }
    }
}

#[cfg(feature = "typescript")]
impl SourceMap for Converted {
    fn original(&self, line: u32, column: u32) -> Option<Location> {
        let file = self.file.clone();
        let Some(encoded) = &self.encoded else { return Some(Location { file, line, column }) };
        let token = look_up(
            self.map.get_or_init(|| sourcemap::SourceMap::from_slice(encoded.as_bytes()).ok()).as_ref()?,
            line,
            column,
        )?;
        Some(Location { file, line: token.get_src_line() + 1, column: token.get_src_col() + 1 })
    }

    fn line_text(&self, location: &Location) -> Option<String> {
        line_of(&self.text, location)
    }
}
