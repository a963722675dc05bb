//! Which of a project's configuration files the user has read and accepted. Trust is for content, not for a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::config::ConfigFile;
use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};
use crate::guest::{Artifact, Source};
use crate::paths;

const FORMAT: u32 = 1;

/// The trust given in one repository, which its worktrees share.
pub struct Trust {
    path: PathBuf,
    project: String,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    project: String,
    /// The accepted content of each configuration file, by its path.
    files: BTreeMap<String, Content>,
}

/// A file and every guest that it names on disk.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Content {
    sha256: Digest,
    /// `None` for a guest that could not be read.
    guests: BTreeMap<String, Option<Digest>>,
}

impl Content {
    pub fn of(file: &ConfigFile, cache: &Cache) -> Self {
        let on_disk = file.entries.iter().filter(|entry| matches!(entry.source, Source::File(_)));
        let digest = |source| Artifact::find(source, None, cache).ok().map(|artifact| artifact.digest());
        Self {
            sha256: Digest::of(&file.text),
            guests: on_disk.map(|entry| (entry.name.clone(), digest(&entry.source))).collect(),
        }
    }
}

impl Trust {
    pub fn new(state_dir: &Path, anchor: &Path) -> Self {
        let name = Digest::of(anchor.as_os_str().as_encoded_bytes()).short();
        Self { path: state_dir.join(format!("trust/{name}.json")), project: paths::text(anchor) }
    }

    /// A record that cannot be read trusts nothing.
    pub fn covers(&self, file: &ConfigFile, cache: &Cache) -> bool {
        let accepted = self.read().map(|record| record.files).unwrap_or_default();
        !accepted.is_empty() && {
            let content = Content::of(file, cache);
            accepted.values().any(|accepted| *accepted == content)
        }
    }

    pub fn accept(&self, file: &Path, content: Content) -> Result<()> {
        self.update(|record| drop(record.files.insert(paths::text(file), content)))
    }

    pub fn revoke(&self) -> Result<()> {
        self.update(|record| record.files.clear())
    }

    fn update(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let attempt = || {
            let _lock = disk::lock(&self.path.with_file_name("lock"), Duration::from_secs(10))?;
            let mut record = self.read()?;
            change(&mut record);
            anyhow::Ok(disk::write_private(&self.path, &serde_json::to_vec_pretty(&record)?)?)
        };
        attempt().with_context(|| format!("cannot update the trust record {}", self.path.display()))
    }

    fn read(&self) -> Result<Record> {
        let Some(bytes) = disk::read(&self.path, 16 * MEGABYTE)? else {
            return Ok(Record { format: FORMAT, project: self.project.clone(), files: BTreeMap::new() });
        };
        let record: Record = serde_json::from_slice(&bytes).context("it is damaged; remove it and trust again")?;
        ensure!(record.format <= FORMAT, "a later version of tenter wrote it (format {})", record.format);
        Ok(record)
    }
}
