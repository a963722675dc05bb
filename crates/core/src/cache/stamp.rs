//! Telling that a file has changed without reading it.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    modified: Nanoseconds,
    /// On Unix this is the change time, which no program can set. Elsewhere it is the time of creation.
    changed: Nanoseconds,
    inode: u64,
}

type Nanoseconds = i128;

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec()), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (since_1970(metadata.created()), 0);
        Self { size: metadata.len(), modified: since_1970(metadata.modified()), changed, inode }
    }

    /// For a record that holds as long as the file at this path stays as it is.
    pub fn key(&self, path: &Path) -> Digest {
        let numbers = [self.size.into(), self.modified, self.changed, self.inode.into()].map(i128::to_le_bytes);
        Digest::of_parts([path.as_os_str().as_encoded_bytes(), numbers.as_flattened()])
    }
}

fn since_1970(time: io::Result<SystemTime>) -> Nanoseconds {
    let age = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    age.unwrap_or_default().as_nanos() as Nanoseconds
}
