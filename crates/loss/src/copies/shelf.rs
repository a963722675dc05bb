//! The folder of copies, and its limits.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::stored;

use super::{FORMAT, KEPT_FOR, Manifest, SHELF_COUNT, SHELF_SIZE};

/// The list of secret files knows these names.
const FOLDER: &str = "tenter-copies";
const MANIFEST: &str = "json";
const CONTENTS: &str = "data";
const PARTIAL: &str = "partial";
const LOCK_TIMEOUT: Duration = Duration::from_secs(4);

pub struct Shelf {
    folder: PathBuf,
}

/// While it lives, no other process changes the shelf.
pub(super) struct Turn<'a> {
    shelf: &'a Shelf,
    _lock: File,
}

impl Shelf {
    pub fn new(state: &Path) -> Self {
        Self { folder: state.join(FOLDER) }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Oldest first. One whose manifest cannot be used is an error that names it.
    pub fn all(&self) -> (Vec<Manifest>, Vec<anyhow::Error>) {
        let (mut manifests, mut faults) = (Vec::new(), Vec::new());
        for file in self.files().filter(|file| has_extension(file, MANIFEST)) {
            match read(&file) {
                Ok(manifest) => manifests.push((modified(&file), manifest)),
                Err(fault) => faults.push(fault),
            }
        }
        manifests.sort_by_key(|(written, manifest)| (manifest.time, *written));
        (manifests.into_iter().map(|(_, manifest)| manifest).collect(), faults)
    }

    /// The contents of each entry. Fails unless all of them are whole.
    pub(super) fn contents(&self, manifest: &Manifest) -> Result<Vec<Vec<u8>>> {
        let bytes = disk::read(&self.file(&manifest.id, CONTENTS), SHELF_SIZE)?.unwrap_or_default();
        let (mut rest, mut contents) = (bytes.as_slice(), Vec::new());
        for entry in &manifest.entries {
            let whole = rest.split_off(..entry.size as usize).filter(|part| Digest::of(part) == entry.sha256);
            contents.push(whole.with_context(|| format!("the copy {} is damaged", manifest.id))?.to_vec());
        }
        Ok(contents)
    }

    /// For a call that did not run after all.
    pub fn remove(&self, id: &str) {
        for extension in [MANIFEST, CONTENTS] {
            let _ = fs::remove_file(self.file(id, extension));
        }
    }

    /// Removes the copies that are past their age.
    pub fn prune(&self) {
        if self.folder.is_dir()
            && let Ok(turn) = self.turn_within(Duration::ZERO)
        {
            turn.sweep();
        }
    }

    pub(super) fn turn(&self) -> Result<Turn<'_>> {
        self.turn_within(LOCK_TIMEOUT)
    }

    fn turn_within(&self, timeout: Duration) -> Result<Turn<'_>> {
        Ok(Turn { shelf: self, _lock: disk::lock(&self.folder.join("lock"), timeout)? })
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn file(&self, id: &str, extension: &str) -> PathBuf {
        self.folder.join(id).with_extension(extension)
    }
}

impl Turn<'_> {
    pub fn partial_file(&self) -> Result<tempfile::NamedTempFile> {
        Ok(tempfile::Builder::new().suffix(&format!(".{PARTIAL}")).tempfile_in(&self.shelf.folder)?)
    }

    /// Returns whether the same copy was there already. Nothing is synced, since the digests show any damage.
    pub fn put(&self, manifest: &Manifest, contents: tempfile::NamedTempFile) -> Result<bool> {
        let mut written = self.partial_file()?;
        std::io::Write::write_all(&mut written, &serde_json::to_vec(manifest)?)?;
        let target = self.shelf.file(&manifest.id, MANIFEST);
        let is_known = target.exists();
        if !is_known {
            self.make_room(manifest, [contents.path(), written.path()])?;
        }
        disk::put_in_place(contents, &self.shelf.file(&manifest.id, CONTENTS))?;
        disk::put_in_place(written, &target)?;
        Ok(is_known)
    }

    /// The oldest copies give way, but none of the same session.
    fn make_room(&self, new: &Manifest, own: [&Path; 2]) -> Result<()> {
        let mut copies = self.sweep_but(&own);
        copies.sort();
        let (mut size, mut count) = (copies.iter().map(|(.., size)| size).sum::<u64>() + new.size(), copies.len() + 1);
        let mut leaving = Vec::new();
        for (_, id, own_size) in copies {
            if size <= SHELF_SIZE && count <= SHELF_COUNT {
                break;
            }
            let is_sibling = |old: Manifest| new.session.is_some() && old.session == new.session;
            if !read(&self.shelf.file(&id, MANIFEST)).is_ok_and(is_sibling) {
                (size, count) = (size - own_size, count - 1);
                leaving.push(id);
            }
        }
        if size > SHELF_SIZE || count > SHELF_COUNT {
            bail!("it would push out another copy of this session");
        }
        leaving.iter().for_each(|id| self.shelf.remove(id));
        Ok(())
    }

    fn sweep(&self) {
        self.sweep_but(&[]);
    }

    /// Removes old copies and what a killed process left. Returns the date, id and size of each copy that stays.
    fn sweep_but(&self, own: &[&Path]) -> Vec<(SystemTime, String, u64)> {
        let files = std::collections::BTreeSet::from_iter(self.shelf.files());
        let mut copies = Vec::new();
        for file in files.iter().filter(|file| !own.contains(&file.as_path())) {
            let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if has_extension(file, PARTIAL) {
                let _ = fs::remove_file(file);
            } else if has_extension(file, CONTENTS)
                && let Ok(metadata) = file.metadata()
            {
                let date = metadata.modified().unwrap_or(SystemTime::now());
                if !files.contains(&file.with_extension(MANIFEST)) || date.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                    self.shelf.remove(&id);
                } else {
                    copies.push((date, id, metadata.len()));
                }
            }
        }
        copies
    }
}

fn read(file: &Path) -> Result<Manifest> {
    let parse = || {
        let manifest: Manifest = stored::parse(&disk::read(file, 64 * MEGABYTE)?.unwrap_or_default(), FORMAT)?;
        ensure!(file.file_stem().is_some_and(|stem| *stem == *manifest.id), "it is damaged");
        Ok(manifest)
    };
    parse().with_context(|| file.display().to_string())
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own == extension)
}
