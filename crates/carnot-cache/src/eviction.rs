//! Keeping the folder within its capacity.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

/// Small files take a whole block, which also bounds their number.
pub(crate) fn size_on_disk(length: u64) -> u64 {
    length.next_multiple_of(4096)
}

/// Removes the files that were used longest ago, abandoned temporary ones included, until the rest fit.
pub(crate) fn shrink(folder: &Path, capacity: u64) -> io::Result<()> {
    let describe = |entry: DirEntry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((metadata.modified().ok()?, size_on_disk(metadata.len()), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort_unstable();
    let mut total = 0;
    for (_, size, path) in files.iter().rev() {
        total += size;
        if total > capacity {
            // Another process may be evicting too.
            fs::remove_file(path).or_else(ignore_missing)?;
        }
    }
    Ok(())
}

fn ignore_missing(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
}
