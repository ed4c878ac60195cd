//! What is needed of a module's bytes that Wasmtime does not keep, or tells too late.

use wasmparser::{Parser, Payload};

#[derive(Default)]
pub(crate) struct Sections {
    /// The name and the content of each.
    pub custom: Vec<(String, Vec<u8>)>,
    /// For each export, the index of what it exports.
    pub export_indexes: Vec<u32>,
    pub function_count: usize,
    pub code_length: usize,
}

impl Sections {
    /// Stops quietly at a fault, which Wasmtime will report.
    pub fn read(bytes: &[u8]) -> Self {
        let mut sections = Sections::default();
        for payload in Parser::new(0).parse_all(bytes).map_while(Result::ok) {
            match payload {
                Payload::CodeSectionEntry(body) => {
                    sections.function_count += 1;
                    sections.code_length += body.as_bytes().len();
                }
                Payload::CustomSection(custom) => sections.custom.push((custom.name().into(), custom.data().into())),
                Payload::ExportSection(exports) => {
                    sections
                        .export_indexes
                        .extend(exports.into_iter().map_while(Result::ok).map(|export| export.index));
                }
                _ => {}
            }
        }
        sections
    }

    pub fn size(&self) -> usize {
        self.custom.iter().map(|section| size_of_val(section) + section.0.len() + section.1.len()).sum()
    }
}
