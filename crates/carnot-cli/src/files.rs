//! Scripts and modules in the file system. Each is named by its canonical path.

use std::io::{self, Read};
use std::path::Path;

use carnot::{ModuleLoader, Source};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What cannot stand for itself in the path of a `file:` URL.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

pub fn read_source(path: &Path) -> io::Result<Source> {
    let text = std::fs::read(path)
        .and_then(decode)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display())))?;
    // A pipe has no canonical path.
    let name = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Ok(Source::new(name.to_string_lossy(), text))
}

pub fn read_standard_input() -> io::Result<Source> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(Source::new("[stdin]", decode(bytes)?))
}

fn decode(bytes: Vec<u8>) -> io::Result<String> {
    // Windows PowerShell saves text so, and a syntax error would not name the cause.
    if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "the text is UTF-16; save it as UTF-8"));
    }
    Ok(Source::decode(bytes))
}

pub struct FileLoader;

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> io::Result<String> {
        let path = specifier.strip_prefix("file://").unwrap_or(specifier);
        if !["/", "./", "../"].iter().any(|start| path.starts_with(start)) {
            return Err(io::Error::other("a specifier must start with /, ./, ../ or file:///"));
        }
        let path = Path::new(referrer).with_file_name("").join(&*percent_decode_str(path).decode_utf8_lossy());
        Ok(path.canonicalize()?.to_string_lossy().into_owned())
    }

    fn load(&self, name: &str) -> io::Result<String> {
        std::fs::read(name).and_then(decode)
    }

    fn meta(&self, name: &str) -> Vec<(&'static str, String)> {
        let Some(folder) = Path::new(name).parent().filter(|folder| folder.is_absolute()) else { return Vec::new() };
        let url = format!("file://{}", utf8_percent_encode(name, ESCAPED));
        vec![("dirname", folder.to_string_lossy().into_owned()), ("filename", name.to_owned()), ("url", url)]
    }
}
