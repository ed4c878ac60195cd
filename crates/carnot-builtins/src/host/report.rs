//! The report of an exception that nothing caught.

use carnot_bytecode::Source;

use super::inspect::inspect;
use crate::error::stack;
use crate::prelude::*;

/// How much of a long line is shown on each side of the caret, in characters.
const CONTEXT: usize = 120;

/// The place of the pending exception with its line of source, and then the exception. Fails only by termination.
pub fn report_exception(vm: &mut Vm, throw: Throw) -> JsResult<String> {
    let error = vm.catch(throw)?;
    let frame_excerpt = |frame: StackFrame| excerpt(&frame.record.info().source, frame.position());
    let place = match vm.throw_site().cloned() {
        Some(ThrowSite::Source(source, span)) => excerpt(&source, span.start),
        Some(ThrowSite::Code(frame)) if !frame.record.unit().is_builtin() => frame_excerpt(frame),
        _ => stack::origin(vm, error).map(frame_excerpt).unwrap_or_default(),
    };
    let text = vm.attempt(|vm| inspect(vm, error))?.unwrap_or_else(|_| "an exception that cannot be shown".to_owned());
    Ok(format!("{place}{}{text}", if error.is_object() { "" } else { "Uncaught " }))
}

fn excerpt(source: &Source, position: u32) -> String {
    let (line, column) = source.line_and_column(position);
    let mut text = StringBuilder::new();
    text.push_wtf8(source.line_text(position));
    let (units, caret) = (text.units(), text.len().min(column as usize - 1));
    let before = units.slice(caret.saturating_sub(CONTEXT)..caret).to_string();
    let after = units.slice(caret..units.len().min(caret + CONTEXT));
    let indent: String = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
    format!("{}:{line}:{column}\n{before}{after}\n{indent}^\n\n", source.name)
}
