//! The uncommitted work in a checkout that is not the session's: what was there when it began, and what the person has
//! written since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::{paths, stored};
use tenter_disposable::Sign;

use super::History;
use crate::Ground;
use crate::listings::{Changed, State};
use crate::repository::Repository;

const FORMAT: u32 = 1;
const SIZE_LIMIT: u64 = 64 * MEGABYTE;
/// Past these, a file is known by its size, or only by its dates.
const HASHED_FILE: u64 = 4 * MEGABYTE;
const HASHED_BYTES: u64 = 64 * MEGABYTE;
const MAX_FILES: usize = 10_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    /// The commit that was checked out.
    pub head: Option<String>,
    /// That commit, the latest branches and the stashes.
    pub tips: Vec<String>,
    files: BTreeMap<String, Noted>,
    #[serde(skip)]
    by_id: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    unhashed_sizes: BTreeSet<u64>,
}

/// With no size, the file had been deleted.
#[derive(Default, Serialize, Deserialize)]
struct Noted {
    size: Option<u64>,
    id: Option<String>,
    staged: Option<String>,
}

impl Baseline {
    pub fn read(file: &Path) -> Option<Self> {
        let mut baseline: Self = stored::parse(&disk::read(file, SIZE_LIMIT).ok()??, FORMAT).ok()?;
        for (path, Noted { size, id, staged }) in &baseline.files {
            baseline.unhashed_sizes.extend(size.filter(|size| id.is_none() && *size > 0));
            for id in id.iter().chain(staged) {
                baseline.by_id.entry(id.clone()).or_default().push(path.clone());
            }
        }
        Some(baseline)
    }

    /// Whether the path held older work. That no longer counts once it is among the contents that git keeps for it.
    pub fn had(&self, path: &Path, held: &[String]) -> bool {
        let Some(Noted { size, id, staged }) = self.files.get(&paths::text(path)) else { return false };
        let has_any = size.is_some_and(|size| size > 0) || staged.is_some();
        has_any && id.as_ref().is_none_or(|id| !held.contains(id))
    }

    pub fn lists(&self, path: &Path) -> bool {
        self.files.contains_key(&paths::text(path))
    }

    pub fn had_content(&self, id: Option<&str>, size: Option<u64>) -> bool {
        id.is_some_and(|id| self.by_id.contains_key(id)) || size.is_some_and(|size| self.unhashed_sizes.contains(&size))
    }

    pub fn names_of(&self, id: &str) -> impl Iterator<Item = PathBuf> {
        self.by_id.get(id).into_iter().flatten().map(PathBuf::from)
    }

    /// Starts one, or adds to it.
    pub fn update(file: &Path, repository: &Repository, history: &History, ground: Ground<'_>) -> Result<()> {
        let is_first = !file.exists();
        let mut baseline =
            if is_first { Self::default() } else { Self::read(file).ok_or(stored::Unusable::Damaged)? };
        let started = baseline.add(repository, history, ground, is_first);
        // If git fails, an unreadable record makes all count as older work, and spares each later event the wait.
        let bytes = if started.is_ok() || !is_first { serde_json::to_vec(&baseline)? } else { Vec::new() };
        Ok(disk::write_private(file, &bytes)?)
    }

    fn add(&mut self, repository: &Repository, history: &History, ground: Ground<'_>, is_first: bool) -> Result<()> {
        if is_first {
            (self.format, self.head) = (FORMAT, repository.id_of("HEAD")?);
            let question =
                ["for-each-ref", "--count=200", "--sort=-committerdate", "--format=%(objectname)", "refs/heads"];
            let mut tips = BTreeSet::from_iter(repository.ask_text(question)?.lines().map(str::to_owned));
            tips.extend(repository.stashes()?.iter().map(|stash| stash.id.clone()).chain(self.head.clone()));
            self.tips = Vec::from_iter(tips);
        }
        // If the record is begun late, a call may have written into an older file before.
        let is_sessions =
            |metadata: &Metadata| history.wrote(metadata) && (!is_first || history.made(metadata) == Some(true));
        let mut changed = repository.status(repository.top(), &[], true)?;
        // Ignored files come last, since there may be too many of them.
        changed.sort_by_key(|file| file.state != State::Ignored);
        let (mut budget, mut seen) = (HASHED_BYTES, 0);
        while let Some(Changed { path, state, committed, indexed, .. }) = changed.pop().filter(|_| seen < MAX_FILES) {
            let metadata = path.symlink_metadata().ok();
            let is_folder = metadata.as_ref().is_some_and(Metadata::is_dir);
            let sign = if is_folder { ground.folder_sign(&path) } else { ground.sign(&path) };
            if (state == State::Ignored && sign.is_some()) || (state == State::Untracked && sign == Some(Sign::Sure)) {
                continue;
            }
            seen += 1;
            if is_folder && !path.join(".git").exists() {
                let inside = path.read_dir().into_iter().flatten().flatten().take(MAX_FILES);
                changed.extend(inside.map(|entry| Changed::unknown_to_git(entry.path(), State::Ignored)));
            }
            if is_folder || metadata.as_ref().map_or(!is_first, is_sessions) {
                continue;
            }
            let size = metadata.map(|metadata| metadata.len());
            let hashed = size.filter(|size| (1..=HASHED_FILE.min(budget)).contains(size));
            budget -= hashed.unwrap_or(0);
            let id = hashed.and_then(|_| repository.hash.of_file(&path));
            let staged = indexed.filter(|id| Some(id) != committed.as_ref());
            self.files.insert(paths::text(&path), Noted { size, id, staged });
        }
        Ok(())
    }
}
