//! The text of source files.

use std::path::Path;

use carnot::{Exception, Result, Source};

use super::source_map;
use crate::bindings::{Blame, coded, encoding};

/// Text as Node reads a source: no byte order mark, and U+FFFD for what is not UTF-8.
pub fn decode_source(name: &str, bytes: Vec<u8>) -> Result<String> {
    // Windows PowerShell saves text so, and a syntax error would not name the cause.
    if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Err(Exception::new("Error", format!("cannot read {name}: the text is UTF-16; save it as UTF-8")).into());
    }
    let mut text = encoding::lossy_text(bytes);
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    Ok(text)
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    decode_source(&name, std::fs::read(path).blame("open", &[&name])?)
}

/// A JavaScript file, with its source map if it names one.
fn read_source(path: &Path) -> Result<Source> {
    Ok(source_map::attach(path.to_string_lossy().into_owned(), read_text(path)?))
}

pub(crate) fn load_source(path: &Path) -> Result<Source> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("ts" | "mts" | "cts") => typescript(path.to_string_lossy().into_owned(), read_text(path)?),
        _ => read_source(path),
    }
}

#[cfg(feature = "typescript")]
fn typescript(name: String, text: String) -> Result<Source> {
    match carnot_typescript::to_javascript(&text) {
        Ok(output) => Ok(Source::new(&name, output.code).with_map(source_map::Converted::new(name, text, output.map))),
        Err(problem) => Err(Exception::syntax(problem.message, &Source::new(name, text), problem.position)
            .with("code", "ERR_INVALID_TYPESCRIPT_SYNTAX")
            .into()),
    }
}

#[cfg(not(feature = "typescript"))]
fn typescript(name: String, _: String) -> Result<Source> {
    Err(coded("Error", "ERR_NO_TYPESCRIPT", format!("{name} needs a build with the `typescript` feature")))
}

pub(super) fn of_data_url(url: &str) -> Result<String> {
    let bytes = data_url::DataUrl::process(url).ok().and_then(|url| url.decode_to_vec().ok());
    decode_source(url, bytes.ok_or_else(|| coded("TypeError", "ERR_INVALID_URL", "Invalid data: URL"))?.0)
}
