//! The names of entries.

use std::hash::{Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::{fmt, io};

use sha2::{Digest, Sha256};

/// A SHA-256 digest, so that no script can be made to collide with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u8; 32]);

impl Key {
    pub(crate) fn new(settings: impl Hash, content: &[u8]) -> Self {
        let mut hasher = DigestHasher(Sha256::new());
        (settings, content).hash(&mut hasher);
        Key(hasher.0.finalize().into())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

struct DigestHasher(Sha256);

impl Hasher for DigestHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}

/// Tells one executable from another without reading it. A version number would miss every local rebuild.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Build {
    size: u64,
    inode: u64,
    /// Of the last change to the inode: unlike the modification time, installers cannot set it.
    changed: (i64, i64),
}

impl Build {
    pub fn current() -> io::Result<Self> {
        // This link leads to the running file even after an upgrade has replaced it.
        let path = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let file = path.metadata()?;
        Ok(Build { size: file.size(), inode: file.ino(), changed: (file.ctime(), file.ctime_nsec()) })
    }
}
