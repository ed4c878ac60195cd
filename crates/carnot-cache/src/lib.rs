//! The on-disk store of compiled code.
//!
//! An entry is one file: its bytes, then a checksum of its key and its bytes. Callers run what they read, so
//! nothing is returned unless this user wrote it, with this build of the engine, and it is still whole.
//! Any number of processes may share a folder without locks.

#![forbid(unsafe_code)]

mod eviction;
mod key;

use std::fs::{DirBuilder, File, Metadata};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use key::Build;
pub use key::Key;

/// Entries have a folder to themselves, so that eviction never meets the user's own files.
const SUBFOLDER: &str = "compiled-code";

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    build: Build,
    capacity: u64,
}

impl Cache {
    pub const DEFAULT_CAPACITY: u64 = 512 << 20;

    /// Creates nothing until the first write. Fails if the running executable cannot be identified.
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Cache { folder: folder.join(SUBFOLDER), build: Build::current()?, capacity: Self::DEFAULT_CAPACITY })
    }

    /// The most bytes that all entries may take. Those that were used longest ago go first.
    pub fn with_capacity(self, capacity: u64) -> Self {
        Cache { capacity, ..self }
    }

    /// The key of what this build makes from `content`. `settings` is all else that the result depends on.
    pub fn key(&self, settings: impl Hash, content: &[u8]) -> Key {
        Key::new((&self.build, settings), content)
    }

    /// `None` if the entry is missing, damaged, or open to other users.
    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        require_private(&self.folder.symlink_metadata().ok()?).ok()?;
        let mut file = File::open(self.path(key)).ok()?;
        // Asked of the open file too, since the folder may have been swapped meanwhile.
        require_private(&file.metadata().ok()?).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (content, stored) = bytes.split_last_chunk()?;
        let length = (checksum(key, content) == *stored).then_some(content.len())?;
        bytes.truncate(length);
        // The time only orders evictions, and a read-only cache is still of use.
        let _ = file.set_modified(SystemTime::now());
        Some(bytes)
    }

    /// A reader sees the whole entry or none. Each write lists the folder, so prefer few large entries.
    pub fn write(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let checksum = checksum(key, bytes);
        let size = eviction::size_on_disk((bytes.len() + checksum.len()) as u64);
        let left_for_others = self.capacity.checked_sub(size).ok_or(io::ErrorKind::FileTooLarge)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        require_private(&self.folder.symlink_metadata()?)?;
        eviction::shrink(&self.folder, left_for_others)?;
        // Not synced: the checksum rejects whatever a crash leaves.
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        file.write_all(&checksum)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(key.to_string())
    }
}

fn checksum(key: Key, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    key.hash(&mut hasher);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

fn require_private(metadata: &Metadata) -> io::Result<()> {
    let is_own = metadata.uid() == rustix::process::geteuid().as_raw();
    if is_own && !metadata.is_symlink() && metadata.mode() & 0o077 == 0 {
        Ok(())
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the cache is open to other users"))
    }
}
