//! What is said of a run once it has ended.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use carnot::explain::Profiler;

#[derive(Default)]
pub struct Outputs {
    /// Whether the command is `explain`.
    pub explains: bool,
    pub is_json: bool,
    pub page: Option<PathBuf>,
    pub cpu_profile: Option<PathBuf>,
    pub counts_functions: bool,
}

impl Outputs {
    pub fn start(&self) -> io::Result<Option<Profiler>> {
        let start = if self.page.is_some() { Profiler::start_with_listings } else { Profiler::start };
        (self.explains || self.cpu_profile.is_some() || self.counts_functions).then(start).transpose()
    }

    /// The report goes to standard error, which leaves the program's own output as it is.
    pub fn write(&self, profiler: &Profiler) -> io::Result<()> {
        self.page.iter().try_for_each(|path| save(path, &profiler.page()))?;
        self.cpu_profile.iter().try_for_each(|path| save(path, &profiler.cpu_profile()))?;
        let text = match (self.explains, self.is_json) {
            (true, true) => profiler.report().to_json() + "\n",
            (true, false) => format!("\n{}", profiler.report()),
            (false, _) if self.counts_functions => format!("{}\n", profiler.report().functions),
            (false, _) => return Ok(()),
        };
        io::stderr().write_all(text.as_bytes())
    }
}

fn save(path: &Path, text: &str) -> io::Result<()> {
    std::fs::write(path, text)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))
}
