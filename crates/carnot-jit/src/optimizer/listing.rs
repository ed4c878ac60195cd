//! Showing optimized code to people and to `perf`.

use std::io::Write as _;
use std::sync::Arc;

use carnot_asm::Code;
use carnot_bytecode::FunctionInfo;
use carnot_ir::{Graph, NodeId};
use carnot_vm::Diagnostics;
use carnot_vm::recorder::Listing;

pub fn report(
    diagnostics: &Diagnostics,
    function: &Arc<FunctionInfo>,
    graph: &Graph,
    code: &Code,
    mut notes: Vec<(usize, NodeId)>,
) {
    let name = function.name.to_string();
    if diagnostics.perf_map {
        name_for_perf(&format!("JS:*{name}"), code);
    }
    notes.sort_by_key(|&(offset, _)| offset);
    notes.dedup_by_key(|&mut (_, node)| graph.note(node));
    let text =
        || diagnostics.disassembler.map_or(String::new(), |disassemble| annotated(code, graph, &notes, disassemble));
    if diagnostics.print_code && diagnostics.shows(&name) {
        diagnostics.write(format_args!("--- {name}: {} bytes ---\n{}", code.size(), text()));
    }
    if let Some(recorder) = diagnostics.recorder.as_ref().filter(|recorder| recorder.keeps_listings) {
        recorder.keep_listing(function, Listing { graph: graph.to_string(), machine_code: text() });
    }
}

fn annotated(code: &Code, graph: &Graph, notes: &[(usize, NodeId)], disassemble: fn(&[u8], usize) -> String) -> String {
    let starts = [(0, None)].into_iter().chain(notes.iter().map(|&(offset, node)| (offset, graph.note(node))));
    let pieces = starts
        .zip(notes.iter().map(|&(offset, _)| offset).chain([code.size()]))
        .filter(|&((start, _), end)| start < end);
    let piece = |((start, note), end): ((usize, Option<&str>), usize)| {
        note.map_or(String::new(), |note| format!("{note}\n"))
            + &disassemble(&code.bytes()[start..end], code.address() + start)
    };
    pieces.map(piece).collect()
}

/// Appends to the file where `perf` looks for the names of generated code.
pub fn name_for_perf(name: &str, code: &Code) {
    let file =
        std::fs::OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
    let line = format!("{:x} {:x} {}\n", code.address(), code.size(), name.escape_debug());
    // A profile without names is still a profile.
    let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
}
