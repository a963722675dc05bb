//! Bringing a copy back in place.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use tenter_core::project::Project;
use tenter_core::{event, paths};

use super::keeping::{open, read_file};
use super::{Entry, Item, Manifest, Occasion, Plan, Shape, Shelf};
use crate::repository::{Repository, text};

/// A person waits for this, and no harness.
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Restored {
    /// What was put back. The rest was in place.
    pub names: Vec<String>,
    /// The id of the copy of what was there before.
    pub displaced: Option<String>,
}

/// Nothing is changed unless the copy is whole, and what it would displace has been kept.
pub fn restore(shelf: &Shelf, manifest: &Manifest, project: &Project) -> Result<Restored> {
    let (contents, deadline) = (shelf.contents(manifest)?, Instant::now() + TIME_LIMIT);
    let mut entries = Vec::from_iter(manifest.entries.iter().zip(&contents));
    // A branch brings its files along, and the edits go on top of those.
    entries.sort_by_key(|(entry, _)| !matches!(entry.item, Item::Ref { .. }));
    let mut displaced = Vec::new();
    for (entry, bytes) in &entries {
        displaced.extend(present(entry, bytes, project, deadline)?.flatten());
    }
    let mut restored = Restored { names: Vec::new(), displaced: None };
    if !displaced.is_empty() {
        let (call, own) = (format!("tenter undo {}", manifest.id), Project::at(&manifest.project));
        let occasion = Occasion { project: &own, session: None, call: &call, time: event::now() };
        let kept = Plan::of_items(displaced).and_then(|plan| plan.keep(shelf, &occasion));
        restored.displaced = Some(kept.context("what is there now cannot be kept, so nothing was changed")?.0);
    }
    for (entry, bytes) in entries {
        let name = entry.item.name(&manifest.project);
        if present(entry, bytes, project, deadline)?.is_some() {
            put_back(entry, bytes, project, deadline).with_context(|| format!("cannot bring back {name}"))?;
            restored.names.extend((entry.shape != Shape::Folder).then_some(name));
        }
    }
    Ok(restored)
}

/// None if the entry is in place. Otherwise what it would displace, if anything.
fn present(entry: &Entry, bytes: &[u8], project: &Project, deadline: Instant) -> Result<Option<Option<Item>>> {
    Ok(match &entry.item {
        Item::File { path } => {
            let folder = path.parent().unwrap_or(path);
            ensure!(paths::resolve(folder) == folder, "{} now leads elsewhere, through a link", folder.display());
            let Ok(metadata) = path.symlink_metadata() else { return Ok(Some(None)) };
            if entry.is_companion || read_file(path).is_ok_and(|(now, shape, _)| now == bytes && shape == entry.shape) {
                return Ok(None);
            }
            ensure!(!metadata.is_dir(), "{} is a folder now; move it away first", path.display());
            Some(Some(entry.item.clone()))
        }
        Item::Staged { top, path, id, mode } => {
            let repository = open(top, project, deadline)?;
            let now = repository.ids_of(&[[b":0:", &repository.name_of(path)[..]].concat()])?.pop().flatten();
            let item = |id| Item::Staged { top: top.clone(), path: path.clone(), mode: mode.clone(), id };
            (now.as_ref() != Some(id)).then(|| now.map(item))
        }
        Item::Ref { top, name, tip, bases } => {
            let now = open(top, project, deadline)?.id_of(name)?;
            let item = |tip| Item::Ref { top: top.clone(), name: name.clone(), tip, bases: bases.clone() };
            (now.as_ref() != Some(tip)).then(|| now.map(item))
        }
        Item::Stash { top, tip, .. } => {
            open(top, project, deadline)?.stashes()?.iter().all(|stash| stash.id != *tip).then_some(None)
        }
    })
}

fn put_back(entry: &Entry, bytes: &[u8], project: &Project, deadline: Instant) -> Result<()> {
    let unpacked = |top: &Path| -> Result<Repository> {
        let repository = open(top, project, deadline)?;
        repository.feed(["unpack-objects", "-q"], bytes.to_vec())?;
        Ok(repository)
    };
    match &entry.item {
        Item::File { path } => put_file(path, entry, bytes)?,
        Item::Staged { top, path, mode, .. } => {
            let repository = open(top, project, deadline)?;
            let id =
                text(repository.feed(["hash-object", "-w", "--no-filters", "--stdin"], bytes.to_vec())?.trim_ascii());
            let line = [format!("{mode} {id}\t").as_bytes(), &repository.name_of(path), b"\0"].concat();
            repository.feed(["update-index", "-z", "--index-info"], line)?;
        }
        Item::Ref { top, name, tip, .. } => {
            let repository = unpacked(top)?;
            if repository.branch()?.as_ref() == Some(name) {
                // It fails when it finds edits, having done its work all the same.
                let _ = repository.ask(["update-index", "-q", "--refresh"]);
                let moved = repository.ask(["read-tree", "-m", "-u", "HEAD", tip]);
                moved.context("uncommitted changes are in the way; stash them first")?;
            }
            repository.ask(["update-ref", "-m", "tenter undo", name, tip])?;
        }
        Item::Stash { top, tip, message, .. } => {
            unpacked(top)?.ask(["update-ref", "--create-reflog", "-m", message, "refs/stash", tip])?;
        }
    }
    Ok(())
}

fn put_file(path: &Path, entry: &Entry, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(if entry.shape == Shape::Folder { path } else { folder })?;
    if entry.shape == Shape::Link {
        let link = tempfile::Builder::new().make_in(folder, |name| link(&bytes.to_os_str_lossy(), name))?;
        link.persist(path)?;
    } else if entry.shape == Shape::Plain {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        #[cfg(unix)]
        file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(entry.mode))?;
        tenter_core::disk::put_in_place(file, path)?;
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &OsStr, name: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

#[cfg(windows)]
fn link(target: &OsStr, name: &Path) -> std::io::Result<()> {
    std::os::windows::fs::symlink_file(target, name)
}
