//! What the compilers report about their work.

use std::fmt;
use std::sync::Arc;

type Sink = dyn Fn(fmt::Arguments) + Send + Sync;

#[derive(Clone, Default)]
pub struct Diagnostics {
    pub trace_opt: bool,
    pub trace_deopt: bool,
    pub trace_osr: bool,
    /// Reports each site that meets a new shape.
    pub trace_ic: bool,
    pub trace_gc: bool,
    #[doc(hidden)]
    pub recorder: Option<Arc<crate::recorder::Recorder>>,
    /// Prints the graph after each pass.
    pub print_ir: bool,
    /// Checks the graph after each pass, as debug builds always do.
    pub verify_ir: bool,
    pub print_code: bool,
    /// Gives the text of machine code, from its bytes and its address.
    pub disassembler: Option<fn(&[u8], usize) -> String>,
    /// Limits both kinds of listing to the functions with this name.
    pub filter: Option<String>,
    /// The steps of the optimizer to leave out.
    pub disabled_passes: Vec<String>,
    /// Names compiled functions for `perf`.
    pub perf_map: bool,
    /// Takes the text in place of standard error.
    pub sink: Option<Arc<Sink>>,
}

impl Diagnostics {
    pub fn shows(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter == name)
    }

    pub fn allows(&self, pass: &str) -> bool {
        self.disabled_passes.iter().all(|disabled| disabled != pass)
    }

    /// Listings must be complete when the script ends, and so keep compilation on the engine's thread.
    pub fn is_synchronous(&self) -> bool {
        self.print_ir || self.print_code
    }

    pub fn keeps_listings(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.keeps_listings)
    }

    pub fn write(&self, text: fmt::Arguments) {
        match &self.sink {
            Some(sink) => sink(text),
            None => _ = std::io::Write::write_all(&mut std::io::stderr(), text.to_string().as_bytes()),
        }
    }
}
