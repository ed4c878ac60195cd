//! Getting the suite, and choosing from it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;

use super::Case;
use crate::execute;

const COMMIT: &str = "be13516fb6441b950ba8a3df97eb34062c186972";

/// Some tests of tail calls pass without them, when their frames happen to fit the stack.
const MISSING: [&str; 1] = ["tail-call-optimization"];

pub struct Suite {
    pub root: PathBuf,
    /// The features that are not yet part of the standard.
    proposals: Vec<String>,
}

impl Suite {
    pub fn open() -> Result<Self> {
        let root = crate::target_folder().join(format!("test262-{COMMIT}"));
        if !root.exists() {
            // Under another name until it is whole.
            let partial = root.with_extension("partial");
            fs::create_dir_all(&partial)?;
            unpack(&partial)?;
            fs::rename(partial, &root)?;
        }
        let features = fs::read_to_string(root.join("features.txt"))?;
        let proposed = features.lines().take_while(|line| *line != "## Standard language features");
        let names = proposed.filter_map(|line| line.split_whitespace().next()).filter(|name| !name.starts_with('#'));
        Ok(Suite { proposals: names.map(str::to_owned).collect(), root })
    }

    pub fn files(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let standard = ["annexB", "built-ins", "harness", "language"].map(PathBuf::from);
        let folders = if paths.is_empty() { &standard[..] } else { paths };
        let entries =
            folders.iter().flat_map(|path| WalkDir::new(self.root.join("test").join(path)).sort_by_file_name());
        let files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
        let is_test = |name: &str| name.ends_with(".js") && !name.contains("_FIXTURE");
        Ok(files.into_iter().filter(|file| is_test(&file.to_string_lossy())).collect())
    }

    /// Left out are proposals, hosts that cannot block, and the features that the engine lacks as a whole.
    pub fn covers(&self, case: &Case) -> bool {
        !case.has_flag("CanBlockIsFalse")
            && !case
                .features
                .iter()
                .any(|feature| MISSING.contains(&feature.as_str()) || self.proposals.contains(feature))
    }
}

fn unpack(folder: &Path) -> Result<()> {
    let mut tar = Command::new("tar");
    tar.arg("-C").arg(folder).arg("-xf");
    if let Some(archive) = std::env::var_os("TEST262_ARCHIVE") {
        return execute(tar.arg(archive));
    }
    let (archive, address) =
        (folder.join("suite.tar.gz"), format!("https://github.com/tc39/test262/archive/{COMMIT}.tar.gz"));
    execute(Command::new("curl").args(["--fail", "--location", &address, "--output"]).arg(&archive))?;
    execute(tar.arg(archive).arg("--strip-components=1"))
}
