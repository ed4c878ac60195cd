//! Showing optimized code to people and to `perf`.

use std::fmt::Write as _;
use std::io::Write as _;

use carnot_vm::Diagnostics;

pub fn report(diagnostics: &Diagnostics, name: &str, code: &carnot_asm::Code) {
    if diagnostics.perf_map {
        name_for_perf(&format!("JS:*{name}"), code);
    }
    if let Some(disassemble) = diagnostics.disassembler.filter(|_| diagnostics.shows(name)) {
        let mut text = format!("--- {name}: {} bytes ---\n", code.size());
        let _ = write!(text, "{}", disassemble(code.bytes(), code.address()));
        diagnostics.write(format_args!("{text}"));
    }
}

/// Appends to the file where `perf` looks for the names of generated code.
pub fn name_for_perf(name: &str, code: &carnot_asm::Code) {
    let file =
        std::fs::OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
    let line = format!("{:x} {:x} {}\n", code.address(), code.size(), name.escape_debug());
    // A profile without names is still a profile.
    let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
}
