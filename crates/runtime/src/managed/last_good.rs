//! The last managed policy that was whole, kept with copies of its guests' files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::files::with_included;
use tenter_core::cache::Cache;
use tenter_core::config::{ConfigFile, Fault, Layer};
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::guest::{Artifact, Source};
use tenter_core::paths;
use tenter_core::stored::{self, Unusable};

const FORMAT: u32 = 1;
const RECORD: &str = "last-good.json";
const RECORD_LIMIT: u64 = 64 * MEGABYTE;

/// One file, as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    text: String,
    /// By the path of each guest that is a file.
    guests: BTreeMap<String, Digest>,
    /// Those of its remote guests, and of the guests in the policies that it includes.
    pub pins: Vec<Digest>,
}

impl Version {
    /// `files` is the file and then the policies that it includes. A guest that cannot be read is left out, so that this
    /// differs from every good version.
    pub fn of(files: &[ConfigFile], cache: &Cache) -> Self {
        let (mut guests, mut pins) = (BTreeMap::new(), Vec::new());
        for entry in files.iter().flat_map(|file| &file.entries).filter(|entry| entry.table.is_on()) {
            pins.extend(entry.table.sha256.filter(|_| matches!(entry.source, Source::Remote(_))));
            if let Source::File(path) = &entry.source
                && let Ok(artifact) = Artifact::find(&entry.source, None, cache)
            {
                guests.insert(paths::text(path), artifact.digest());
            }
        }
        Self { text: files[0].text.clone(), guests, pins }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// By each file's path.
pub type Versions = BTreeMap<String, Version>;

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    files: Versions,
}

/// Where the last good policy of one family of files lies.
#[derive(Debug)]
pub struct Shelf {
    folder: PathBuf,
    is_shared: bool,
}

impl Shelf {
    /// `base` is the administrator's store if `is_shared`, and otherwise the state folder.
    pub fn new(base: &Path, is_shared: bool, head: &Path) -> Self {
        Self { folder: base.join("managed").join(Digest::of_path(head).short()), is_shared }
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// Empty if there never was a good policy, or if its record cannot be used.
    pub fn versions(&self) -> Versions {
        self.record().and_then(Result::ok).map(|record| record.files).unwrap_or_default()
    }

    fn record(&self) -> Option<Result<Record, Unusable>> {
        Some(stored::parse(&disk::read_private(&self.folder.join(RECORD), RECORD_LIMIT).ok()?, FORMAT))
    }

    /// The file as it was, with the policies that it included.
    pub fn restore(&self, path: &Path, version: &Version, cache: &Cache) -> Result<Vec<ConfigFile>, Fault> {
        let mut file = ConfigFile::parse_with_cache(Layer::Managed, path, version.text.clone(), cache)?;
        for entry in &mut file.entries {
            if let Source::File(guest) = &entry.source
                && let Some(digest) = version.guests.get(&paths::text(guest))
            {
                (entry.source, entry.table.sha256) = (Source::File(self.copy_of(*digest)), Some(*digest));
            }
        }
        with_included(file, cache)
    }

    /// The guests come first and old ones go last, so that a killed process leaves a whole policy.
    pub fn save(&self, files: &Versions) -> Result<()> {
        if let Some(Err(later @ Unusable::Later(_))) = self.record() {
            return Err(later).context(self.folder.display().to_string());
        }
        if files.is_empty() {
            self.clear();
            return Ok(());
        }
        let write = |path: &Path, bytes: &[u8]| {
            let written =
                if self.is_shared { disk::write_shared(path, bytes) } else { disk::write_private(path, bytes) };
            written.with_context(|| format!("cannot write {}", path.display()))
        };
        let guests = Vec::from_iter(files.values().flat_map(|version| &version.guests));
        for (path, digest) in guests.iter().filter(|(_, digest)| !self.copy_of(**digest).exists()) {
            let bytes = fs::read(path)?;
            ensure!(Digest::of(&bytes) == **digest, "{path} changed while it was being copied");
            write(&self.copy_of(**digest), &bytes)?;
        }
        write(&self.folder.join(RECORD), &serde_json::to_vec(&Record { format: FORMAT, files: files.clone() })?)?;
        for file in self.folder.read_dir()?.flatten().map(|entry| entry.path()) {
            let is_used = guests.iter().any(|(_, digest)| file == self.copy_of(**digest));
            if !is_used && file.extension().is_some_and(|extension| extension == "wasm") {
                fs::remove_file(file)?;
            }
        }
        Ok(())
    }

    /// There is mostly nothing to clear, and only the administrator can clear the store.
    pub fn clear(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn copy_of(&self, guest: Digest) -> PathBuf {
        self.folder.join(format!("{guest}.wasm"))
    }
}
