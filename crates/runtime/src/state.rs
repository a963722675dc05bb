//! Values kept between events: one JSON file per owner and scope, in a folder per worktree.
//!
//! Reading takes no lock. A hook that has changes takes the worktree's lock, checks that what it read is still
//! current, and starts again if it is not.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::stored::{self, Unusable};

const FORMAT: u32 = 1;
/// For the keys and values of one owner in one scope.
const SIZE_LIMIT: usize = 8 << 20;
/// Counted for each key, so that many tiny ones reach the limit too.
const KEY_COST: usize = 32;
/// JSON writes a control character as six bytes.
const FILE_LIMIT: u64 = 64 * MEGABYTE;
const LOCK_TIMEOUT: Duration = Duration::from_secs(8);
const SESSION_PREFIX: &str = "session-";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Session,
    Project,
}

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(state_dir: &Path, root: &Path) -> Self {
        Self { folder: state_dir.join("projects").join(Digest::of_path(root).short()) }
    }

    /// Those of every project. A person can choose the state folder, so `projects` may hold other things too.
    pub fn all(state_dir: &Path) -> Vec<Self> {
        let folders = sorted_entries(&state_dir.join("projects")).into_iter();
        folders.filter(|folder| Digest::is_short(name_of(folder))).map(|folder| Self { folder }).collect()
    }

    /// `owner` must be safe as a file name; `session` need not be.
    pub fn transaction(&self, owner: &str, session: Option<&str>) -> Transaction {
        let (folder, session) = (self.folder.join(owner), session.unwrap_or_default().to_owned());
        Transaction { folder, session, pages: [None, None] }
    }

    /// Everyone who has stored something.
    pub fn owners(&self) -> Vec<String> {
        let folders = sorted_entries(&self.folder).into_iter().filter(|path| path.is_dir());
        folders.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    pub fn documents(&self, owner: &str) -> impl Iterator<Item = Result<Document>> {
        let files = sorted_entries(&self.folder.join(owner)).into_iter();
        let read = |path: PathBuf| {
            let page = Page::open(&path, None).with_context(|| path.display().to_string())?;
            ensure!(!page.is_damaged, "{} is damaged", path.display());
            Ok(page.document)
        };
        files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).map(read)
    }

    /// The damaged files that were moved out of the way.
    pub fn set_aside_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files().filter(|file| file.extension().is_some_and(|extension| extension == disk::SET_ASIDE))
    }

    /// Of every owner and every session.
    pub fn session_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files().filter(|file| is_session_file(name_of(file)))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.owners().into_iter().flat_map(|owner| sorted_entries(&self.folder.join(owner)))
    }

    pub fn forget(&self, owner: &str) -> Result<()> {
        let (_lock, folder) = (self.lock()?, self.folder.join(owner));
        std::fs::remove_dir_all(&folder).with_context(|| format!("cannot remove {}", folder.display()))
    }

    pub fn lock(&self) -> Result<File> {
        self.lock_within(LOCK_TIMEOUT)
    }

    pub fn lock_within(&self, timeout: Duration) -> Result<File> {
        disk::lock(&self.folder.join("lock"), timeout).with_context(|| self.folder.display().to_string())
    }
}

/// One owner's values as one event sees them. Changes stay in memory until [`Transaction::save`].
#[derive(Debug)]
pub struct Transaction {
    folder: PathBuf,
    session: String,
    pages: [Option<Page>; 2],
}

#[derive(Debug)]
struct Page {
    path: PathBuf,
    /// The file as it was read.
    seen: Option<Vec<u8>>,
    document: Document,
    size: usize,
    changed: bool,
    /// The file could not be read, so the page starts empty and takes its place.
    is_damaged: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Document {
    format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    pub values: BTreeMap<String, String>,
}

impl Transaction {
    pub fn get(&mut self, scope: Scope, key: &str) -> Result<Option<String>> {
        Ok(self.page(scope)?.document.values.get(key).cloned())
    }

    pub fn keys(&mut self, scope: Scope, prefix: &str) -> Result<Vec<String>> {
        let from_prefix = self.page(scope)?.document.values.range(prefix.to_owned()..).map(|(key, _)| key);
        Ok(from_prefix.take_while(|key| key.starts_with(prefix)).cloned().collect())
    }

    pub fn set(&mut self, scope: Scope, key: &str, value: Option<String>) -> Result<()> {
        let page = self.page(scope)?;
        let old = page.document.values.get(key);
        if old == value.as_ref() {
            return Ok(());
        }
        let size = page.size - old.map_or(0, |old| cost(key, old)) + value.as_ref().map_or(0, |new| cost(key, new));
        ensure!(size <= SIZE_LIMIT, "state would outgrow its limit of {} MB", SIZE_LIMIT >> 20);
        match value {
            Some(value) => page.document.values.insert(key.to_owned(), value),
            None => page.document.values.remove(key),
        };
        (page.size, page.changed) = (size, true);
        Ok(())
    }

    pub fn has_changes(&self) -> bool {
        self.pages.iter().flatten().any(|page| page.changed)
    }

    /// Whether no other process has changed what this one read.
    pub fn is_current(&self) -> bool {
        self.pages.iter().flatten().all(|page| disk::read(&page.path, FILE_LIMIT).ok().flatten() == page.seen)
    }

    /// The files whose values are lost to this owner.
    pub fn damaged_files(&self) -> impl Iterator<Item = &Path> {
        self.pages.iter().flatten().filter(|page| page.is_damaged).map(|page| page.path.as_path())
    }

    /// The caller holds [`Store::lock`].
    pub fn save(&self) -> Result<()> {
        for page in self.pages.iter().flatten().filter(|page| page.changed) {
            if page.is_damaged {
                disk::set_aside(&page.path).with_context(|| page.path.display().to_string())?;
            }
            let bytes = serde_json::to_vec(&page.document)?;
            disk::write_private(&page.path, &bytes).with_context(|| page.path.display().to_string())?;
        }
        Ok(())
    }

    fn page(&mut self, scope: Scope) -> Result<&mut Page> {
        let slot = &mut self.pages[scope as usize];
        if let Some(page) = slot {
            return Ok(page);
        }
        let (name, session) = match scope {
            Scope::Session => (session_file(&self.session), Some(&self.session)),
            Scope::Project => ("project.json".to_owned(), None),
        };
        let path = self.folder.join(name);
        let page = Page::open(&path, session.cloned());
        Ok(slot.insert(page.with_context(|| format!("cannot use the state in {}", path.display()))?))
    }
}

impl Page {
    /// Fails only for a later format, which must be left as it is.
    fn open(path: &Path, session: Option<String>) -> Result<Self> {
        let read = disk::read(path, FILE_LIMIT);
        let (stored, is_damaged) = match &read {
            Ok(None) => (None, false),
            Ok(Some(bytes)) => match stored::parse::<Document>(bytes, FORMAT) {
                Ok(document) => (Some(document), false),
                Err(Unusable::Damaged) => (None, true),
                Err(later) => return Err(later.into()),
            },
            Err(_) => (None, true),
        };
        let document = stored.unwrap_or(Document { format: FORMAT, session, values: BTreeMap::new() });
        let size = document.values.iter().map(|(key, value)| cost(key, value)).sum();
        Ok(Self { path: path.to_owned(), seen: read.ok().flatten(), document, size, changed: is_damaged, is_damaged })
    }
}

/// The name that a session's file has under each owner.
pub fn session_file(session: &str) -> String {
    format!("{SESSION_PREFIX}{}.json", Digest::of(session).short())
}

fn is_session_file(name: &str) -> bool {
    name.strip_prefix(SESSION_PREFIX).and_then(|rest| rest.strip_suffix(".json")).is_some_and(Digest::is_short)
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn cost(key: &str, value: &str) -> usize {
    KEY_COST + key.len() + value.len()
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}
