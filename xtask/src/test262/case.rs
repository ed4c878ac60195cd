//! One test: what its header asks for, and whether the engine does that.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;
use yaml_rust2::{Yaml, YamlLoader};

use super::Suite;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Engine {
    pub program: PathBuf,
    pub flags: Vec<String>,
}

pub struct Case {
    pub name: String,
    pub features: Vec<String>,
    file: PathBuf,
    source: String,
    flags: Vec<String>,
    includes: Vec<String>,
    expected_error: Option<String>,
}

impl Case {
    pub fn read(suite: &Suite, file: &Path) -> Result<Self> {
        let source = fs::read_to_string(file)?;
        let header = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/")).context("no header")?.0;
        let header = YamlLoader::load_from_str(header)?.pop().unwrap_or(Yaml::Null);
        let list = |key: &str| header[key].clone().into_iter().filter_map(Yaml::into_string).collect();
        Ok(Case {
            name: file.strip_prefix(suite.root.join("test"))?.to_string_lossy().into_owned(),
            features: list("features"),
            file: file.to_owned(),
            flags: list("flags"),
            includes: list("includes"),
            expected_error: header["negative"]["type"].as_str().map(str::to_owned),
            source,
        })
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag == name)
    }

    /// Runs the test in each mode that it allows.
    pub fn failure(&self, suite: &Suite, engine: &Engine) -> Result<Option<String>> {
        if !self.has_flag("onlyStrict")
            && let Some(why) = self.run(suite, engine, &self.file)?
        {
            return Ok(Some(why));
        }
        if ["noStrict", "raw", "module"].iter().any(|flag| self.has_flag(flag)) {
            return Ok(None);
        }
        // Beside the original, so that its imports resolve.
        let strict = self.file.with_extension("strict");
        fs::write(&strict, format!("\"use strict\";\n{}", self.source))?;
        self.run(suite, engine, &strict)
    }

    fn harness(&self) -> impl Iterator<Item = &str> {
        let names = ["assert.js", "sta.js"].into_iter().chain(self.includes.iter().map(String::as_str));
        names.chain(self.has_flag("async").then_some("doneprintHandle.js")).filter(|_| !self.has_flag("raw"))
    }

    fn run(&self, suite: &Suite, engine: &Engine, file: &Path) -> Result<Option<String>> {
        let log = self.file.with_extension("log");
        let (mut command, output) = (Command::new(&engine.program), File::create(&log)?);
        command.args(&engine.flags).arg("--expose-262").stderr(output.try_clone()?).stdout(output);
        command.args(self.harness().flat_map(|name| ["-I".into(), suite.root.join("harness").join(name)]));
        let mut child = command.arg(if self.has_flag("module") { "--module" } else { "--script" }).arg(file).spawn()?;
        let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
            child.kill().and_then(|()| child.wait())?;
            return Ok(Some("timed out".into()));
        };
        let output = fs::read_to_string(log)?;
        let passed = self.is_right(status.code(), &output);
        Ok((!passed).then(|| format!("{status}; {}", output.lines().find(|line| line.contains("Error")).unwrap_or(""))))
    }

    fn is_right(&self, status: Option<i32>, output: &str) -> bool {
        let is_named = |error: &str| output.lines().any(|line| line.trim_start_matches("Uncaught ").starts_with(error));
        !output.contains("Test262:AsyncTestFailure")
            && match &self.expected_error {
                Some(error) => status == Some(1) && is_named(error),
                None => status == Some(0) && (!self.has_flag("async") || output.contains("Test262:AsyncTestComplete")),
            }
    }
}
