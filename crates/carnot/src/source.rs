//! The text of a script or module.

use std::sync::Arc;

/// Text with the name that messages show and that its imports are resolved against.
#[derive(Clone, Debug)]
pub struct Source(pub(crate) Arc<carnot_bytecode::Source>);

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Source(carnot_bytecode::Source::new(name.into(), text.into().into_bytes()))
    }

    /// The text of a file as Node reads it: no byte order mark, and U+FFFD for what is not UTF-8.
    pub fn decode(bytes: Vec<u8>) -> String {
        let mut text =
            String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        text
    }
}
