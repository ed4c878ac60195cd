//! What scripts can learn about the world outside, all of which the host may supply.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

#[derive(Clone, Default)]
pub struct Environment {
    /// Replaces the system's clock.
    pub clock: Option<Arc<dyn Fn() -> SystemTime + Send + Sync>>,
    pub random_seed: Option<u64>,
    /// UTC when neutral.
    pub time_zone: Setting,
    /// `en-US` when neutral.
    pub locale: Setting,
    /// Where compiled code is kept between runs, if anywhere.
    pub cache_folder: Option<PathBuf>,
}

/// Where a time zone or a locale comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Setting {
    /// The same on every machine: UTC, or `en-US`.
    #[default]
    Neutral,
    /// From the process's environment and the system's files, read on first use.
    System,
    /// An IANA time zone name such as `Europe/Paris`, or a BCP 47 tag such as `fr-CA`.
    Named(String),
}

impl Environment {
    /// Bare WebAssembly has no clock, and cannot sleep.
    pub const HAS_SYSTEM_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

    /// Without any clock, time stands at the epoch.
    pub fn now(&self) -> SystemTime {
        let system = || if Self::HAS_SYSTEM_CLOCK { SystemTime::now() } else { SystemTime::UNIX_EPOCH };
        self.clock.as_ref().map_or_else(system, |clock| clock())
    }
}
