//! From what an engine has recorded to what a person can act on.

#![forbid(unsafe_code)]

mod costs;
mod cpu_profile;
mod findings;
mod overview;
mod page;
mod report;
mod text;

use std::sync::Arc;
use std::time::Duration;

use carnot_vm::recorder::Recorder;
pub use report::{Cause, Finding, Functions, HotFunction, Note, Place, Report, Times};

use crate::costs::Costs;

/// Samples the engine that it is given to.
#[derive(Clone)]
pub struct Profiler(Arc<Recorder>);

const INTERVAL: Duration = Duration::from_micros(500);

impl Profiler {
    pub fn start() -> std::io::Result<Self> {
        Recorder::start(INTERVAL, false).map(Profiler)
    }

    /// Also keeps the code of optimized functions, for [`Profiler::page`].
    pub fn start_with_listings() -> std::io::Result<Self> {
        Recorder::start(INTERVAL, true).map(Profiler)
    }

    #[doc(hidden)]
    pub fn recorder(&self) -> Arc<Recorder> {
        self.0.clone()
    }

    /// What has been slow so far, and why.
    pub fn report(&self) -> Report {
        Report::new(&Costs::new(&self.0.log()))
    }

    /// The samples in the `.cpuprofile` format of Chrome's developer tools.
    pub fn cpu_profile(&self) -> String {
        cpu_profile::render(&Costs::new(&self.0.log()))
    }

    /// One HTML page with the report, a flame graph, a timeline, the shapes and the code. It loads nothing else.
    pub fn page(&self) -> String {
        page::render(&Costs::new(&self.0.log()))
    }
}
