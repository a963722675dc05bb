//! Telling that a file has changed without reading it.

use std::fs::Metadata;
use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::digest::Digest;

/// On Unix it covers the change time, which no program can set.
pub fn stamp(metadata: &Metadata) -> Digest {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        [metadata.ino(), metadata.ctime() as u64, metadata.ctime_nsec() as u64]
    };
    #[cfg(not(unix))]
    let identity = [nanoseconds(metadata.created())];
    let numbers = [metadata.len(), nanoseconds(metadata.modified())].into_iter().chain(identity);
    Digest::of_parts(numbers.map(u64::to_le_bytes))
}

fn nanoseconds(time: io::Result<SystemTime>) -> u64 {
    let since_1970 = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.unwrap_or_default().as_nanos() as u64
}
