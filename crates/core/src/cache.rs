//! What tenter can work out again, kept so that an event need not. Anything here may be lost or damaged.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};

const EXTENSIONS: [&str; 5] = ["about", "cwasm", "digest", "lock", "seal"];

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, key: Digest, extension: &str) -> PathBuf {
        debug_assert!(EXTENSIONS.contains(&extension), "such a file would never be removed");
        self.folder.join(format!("{}.{extension}", key.short()))
    }

    /// Whether [`Self::path`] gives such names. A person can choose the folder, and other programs name files by a
    /// hash too.
    pub fn is_entry(file: &Path) -> bool {
        let parts = file.file_name().and_then(|name| name.to_str()?.split_once('.'));
        parts.is_some_and(|(key, extension)| Digest::is_short(key) && EXTENSIONS.contains(&extension))
    }

    /// `None` unless the record is whole and this account's own: one changed letter in a manifest would switch a guard off.
    pub fn recall<T: DeserializeOwned>(&self, key: Digest, extension: &str) -> Option<T> {
        let bytes = disk::read_private(&self.path(key, extension), MEGABYTE).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        (Digest::of_parts([&key.0, body]).0 == *checksum).then(|| serde_json::from_slice(body).ok())?
    }

    /// A failure only costs time, and is reported with the compiled code that could not be kept either.
    pub fn remember(&self, key: Digest, extension: &str, record: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(record) {
            let checksum = Digest::of_parts([&key.0, body.as_slice()]).0;
            let _ = disk::write_private(&self.path(key, extension), &[&checksum, body.as_slice()].concat());
        }
    }
}

/// Tells that a file has changed without reading it. On Unix it includes the change time, which no program can set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(String);

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = metadata.created().ok();
        Self(format!("{} {modified:?} {identity:?}", metadata.len()))
    }
}
