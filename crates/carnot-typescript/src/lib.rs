//! TypeScript to JavaScript, through swc. Nothing is type-checked.

#![forbid(unsafe_code)]

mod nesting;

use std::sync::{Arc, Mutex};

use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
use swc_common::sync::Lrc;
use swc_common::{GLOBALS, SourceMap, Span};
use swc_ts_fast_strip::{ErrorCode, Mode, Options, TransformConfig, operate};

/// The library recurses without a check, so it gets a stack that the deepest accepted code fits many times.
const STACK_BYTES: usize = 1 << 30;

pub struct Output {
    pub code: String,
    /// A source map, unless each token has kept its line and column.
    pub map: Option<String>,
}

#[derive(Debug)]
pub struct Problem {
    pub message: String,
    /// In bytes.
    pub position: usize,
}

/// Blanks out the types where that is enough, and otherwise rewrites enums, namespaces and parameter properties.
pub fn to_javascript(text: &str) -> Result<Output, Problem> {
    if let Some(position) = nesting::first_too_deep(text) {
        return Err(Problem { message: "TypeScript code is nested too deeply".into(), position });
    }
    let convert = || match run(text, Mode::StripOnly) {
        Err((ErrorCode::UnsupportedSyntax, _)) => run(text, Mode::Transform),
        stripped => stripped,
    };
    let failure = |message: String| Problem { message, position: 0 };
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, convert);
        let outcome = worker.map_err(|error| failure(error.to_string()))?.join();
        outcome.map_err(|_| failure("the TypeScript could not be converted".into()))?.map_err(|(_, problem)| problem)
    })
}

/// Keeps the first error.
#[derive(Clone, Default)]
struct FirstError(Arc<Mutex<Option<Complaint>>>);

type Complaint = (String, Option<Span>);

impl Emitter for FirstError {
    fn emit(&mut self, diagnostic: &mut DiagnosticBuilder) {
        if let Ok(mut first) = self.0.lock() {
            first.get_or_insert_with(|| (diagnostic.message(), diagnostic.span.primary_span()));
        }
    }
}

fn run(text: &str, mode: Mode) -> Result<Output, (ErrorCode, Problem)> {
    let (files, first) = (Lrc::<SourceMap>::default(), FirstError::default());
    let handler = Handler::with_emitter(false, false, Box::new(first.clone()));
    let mut transform = TransformConfig::default();
    (transform.typescript.no_empty_export, transform.typescript.native_class_properties) = (true, true);
    let options =
        Options { source_map: matches!(mode, Mode::Transform), mode, transform: Some(transform), ..Options::default() };
    let outcome = GLOBALS
        .set(&Default::default(), || HANDLER.set(&handler, || operate(&files, &handler, text.to_owned(), options)));
    let reported = first.0.lock().ok().and_then(|mut first| first.take()).map(|(message, span)| {
        let position = span.filter(|span| !span.is_dummy()).map_or(0, |span| files.lookup_byte_offset(span.lo).pos.0);
        Problem { message, position: position as usize }
    });
    match (outcome, reported) {
        (Ok(output), None) => Ok(Output { code: output.code, map: output.map }),
        (Ok(_), Some(problem)) => Err((ErrorCode::InvalidSyntax, problem)),
        (Err(error), reported) => {
            Err((error.code, reported.unwrap_or(Problem { message: error.message, position: 0 })))
        }
    }
}
