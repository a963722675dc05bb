//! Which of a project's configuration files the user has read and accepted, and whether actions may run its code.
//! Trust is for content, not for a path.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::config::{ConfigFile, Entry};
use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};
use crate::guest::{Artifact, Source};
use crate::project::Project;
use crate::stored::{self, Unusable};
use crate::{event, paths, text};

const FORMAT: u32 = 1;
/// Enough for the branches that one person works on.
const EARLIER_LIMIT: usize = 16;

/// The trust given in one repository, which its worktrees share.
pub struct Trust {
    path: PathBuf,
    project: String,
    root: PathBuf,
    /// Version 0.1.0 kept the trust of a bare repository's or a submodule's worktree under that worktree's own root.
    earlier: Option<Box<Self>>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    project: String,
    /// The accepted content of each configuration file, by its path.
    files: BTreeMap<String, Content>,
    /// What was accepted before that, latest first, so that a change of branch needs no new review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Content>,
    /// The tables that the person wrote through tenter into a file that is not trusted, by layer and guest.
    #[serde(default)]
    tables: BTreeMap<String, Content>,
    /// Present if actions may run the project's code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<Folder>,
}

/// Tells the folder that was trusted from another clone that was later put in its place.
#[derive(PartialEq, Serialize, Deserialize)]
struct Folder {
    /// Milliseconds since 1970, where the file system records that.
    created: Option<u64>,
}

impl Folder {
    fn at(root: &Path) -> Self {
        Self { created: root.metadata().and_then(|metadata| metadata.created()).ok().map(event::millis) }
    }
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
        Self::new(Digest::of(&file.text), &file.entries, cache)
    }

    /// The guests on disk that are not the same in the other.
    pub fn changed_guests<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        let is_changed = |(name, digest): &(&String, _)| other.guests.get(*name).is_some_and(|old| old != *digest);
        self.guests.iter().filter(is_changed).map(|(name, _)| name)
    }

    /// From the table's values, so that a change elsewhere in the file leaves it alone.
    fn of_table(document: &toml::Table, entry: &Entry, cache: &Cache) -> Option<Self> {
        let mut table = serde_json::to_value(document.get("guests")?.get(&entry.name)?).ok()?;
        table.sort_all_objects();
        Some(Self::new(Digest::of(table.to_string()), std::slice::from_ref(entry), cache))
    }

    fn new(sha256: Digest, entries: &[Entry], cache: &Cache) -> Self {
        let on_disk = entries.iter().filter(|entry| matches!(entry.source, Source::File(_)));
        let digest = |source| Artifact::find(source, None, cache).ok().map(|artifact| artifact.digest());
        Self { sha256, guests: on_disk.map(|entry| (entry.name.clone(), digest(&entry.source))).collect() }
    }
}

impl Trust {
    pub fn new(state_dir: &Path, project: &Project) -> Self {
        let under = |root: &Path| {
            let path = state_dir.join(format!("trust/{}.json", Digest::of_path(root).short()));
            Self { path, project: paths::text(root), root: root.to_owned(), earlier: None }
        };
        let earlier = (project.root != project.anchor).then(|| Box::new(under(&project.root)));
        Self { earlier, ..under(&project.anchor) }
    }

    /// Marks what is trusted of the file. A record that cannot be read trusts nothing.
    pub fn apply(&self, file: &mut ConfigFile, cache: &Cache) {
        self.apply_record(file, cache);
        if let Some(earlier) = &self.earlier
            && !file.trusted
        {
            earlier.apply_record(file, cache);
        }
    }

    fn apply_record(&self, file: &mut ConfigFile, cache: &Cache) {
        let Ok(Record { files, earlier, tables, .. }) = self.read() else { return };
        let accepted = || files.values().chain(&earlier);
        // The text comes first: a stranger's file could name enough to hash to use up the event's time.
        let sha256 = Digest::of(&file.text);
        let is_known = accepted().any(|accepted| accepted.sha256 == sha256);
        let content = is_known.then(|| Content::new(sha256, &file.entries, cache));
        file.trusted = accepted().any(|accepted| Some(accepted) == content.as_ref());
        if file.trusted
            && let Some(Content { guests, .. }) = content
        {
            for entry in &mut file.entries {
                (entry.trusted, entry.trusted_digest) = (true, guests.get(&entry.name).copied().flatten());
            }
            return;
        }
        let document = LazyCell::new(|| values_of(file));
        let is_own = |entry: &Entry| {
            let accepted = tables.get(&table_key(file, &entry.name));
            accepted.is_some() && accepted == Content::of_table(&document, entry, cache).as_ref()
        };
        let trusted: Vec<_> = file.entries.iter().map(|entry| entry.trusted || is_own(entry)).collect();
        file.entries.iter_mut().zip(trusted).for_each(|(entry, trusted)| entry.trusted = trusted);
    }

    /// Forgets the guest's table if the file no longer has one.
    pub fn accept_table(&self, file: &ConfigFile, guest: &str, cache: &Cache) -> Result<()> {
        let content = file.entry(guest).and_then(|entry| Content::of_table(&values_of(file), entry, cache));
        self.update(|record| {
            record.tables.remove(&table_key(file, guest));
            record.tables.extend(content.map(|content| (table_key(file, guest), content)));
        })
    }

    pub fn accept(&self, file: &ConfigFile, content: Content) -> Result<()> {
        self.update(|record| {
            record.earlier.retain(|earlier| *earlier != content);
            record.earlier.splice(..0, record.files.remove(&paths::text(&file.path)).filter(|old| *old != content));
            record.earlier.truncate(EARLIER_LIMIT);
            record.files.insert(paths::text(&file.path), content);
        })?;
        // It lies apart from the record, which every event reads.
        Ok(disk::write_private(&self.text_file(&file.path), file.text.as_bytes())?)
    }

    /// What was last accepted of this file. The text is missing if an earlier release accepted it.
    pub fn last_accepted(&self, file: &Path) -> Option<(Content, Option<String>)> {
        let content = self.read().ok()?.files.remove(&paths::text(file))?;
        let bytes = disk::read(&self.text_file(file), 2 * MEGABYTE).ok().flatten();
        let text = bytes.and_then(|it| String::from_utf8(it).ok()).filter(|text| Digest::of(text) == content.sha256);
        Some((content, text))
    }

    fn text_file(&self, file: &Path) -> PathBuf {
        self.path.with_file_name(format!("texts/{}.toml", Digest::of_path(file).short()))
    }

    pub fn accept_code(&self) -> Result<()> {
        self.update(|record| record.code = Some(Folder::at(&self.root)))
    }

    pub fn covers_code(&self) -> bool {
        self.read().is_ok_and(|record| record.code == Some(Folder::at(&self.root)))
    }

    pub fn revoke(&self) -> Result<()> {
        if let Some(earlier) = &self.earlier
            && earlier.path.exists()
        {
            earlier.revoke()?;
        }
        self.update(|record| (record.files, record.earlier, record.tables, record.code) = Default::default())
    }

    fn update(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let attempt = || {
            let _lock = disk::lock(&self.path.with_file_name("lock"), Duration::from_secs(10))?;
            if self.read().is_err_and(|error| matches!(error.downcast_ref(), Some(Unusable::Damaged))) {
                disk::set_aside(&self.path)?;
            }
            let mut record = self.read()?;
            change(&mut record);
            anyhow::Ok(disk::write_private(&self.path, &serde_json::to_vec_pretty(&record)?)?)
        };
        attempt().with_context(|| format!("cannot update the trust record {}", self.path.display()))
    }

    fn read(&self) -> Result<Record> {
        let Some(bytes) = disk::read(&self.path, 16 * MEGABYTE)? else {
            return Ok(Record {
                format: FORMAT,
                project: self.project.clone(),
                files: BTreeMap::new(),
                earlier: Vec::new(),
                tables: BTreeMap::new(),
                code: None,
            });
        };
        Ok(stored::parse(&bytes, FORMAT)?)
    }
}

fn values_of(file: &ConfigFile) -> toml::Table {
    text::without_bom(&file.text).parse().unwrap_or_default()
}

fn table_key(file: &ConfigFile, guest: &str) -> String {
    format!("{}.{guest}", file.layer)
}
