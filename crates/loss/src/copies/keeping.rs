//! Writing a copy.

use std::collections::BTreeSet;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tenter_core::digest::Digest;
use tenter_core::disk::MEGABYTE;
use tenter_core::project::{Checkout, Project};

use super::{Entry, FILE_LIMIT, FORMAT, Item, Manifest, SIZE_LIMIT, Shape, Shelf};
use crate::repository::Repository;
use crate::{Loss, content};

/// For all that a copy holds without having to.
const SPARE_LIMIT: u64 = 16 * MEGABYTE;
const TIME_LIMIT: Duration = Duration::from_secs(6);
const ID_LENGTH: usize = 10;

pub struct Occasion<'a> {
    pub project: &'a Project,
    pub session: Option<&'a str>,
    pub call: &'a str,
    /// Milliseconds since 1970.
    pub time: u64,
}

/// What a copy is to hold.
pub struct Plan(Vec<(Item, Need)>);

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Lost,
    Precaution,
    Companion,
}

impl Plan {
    /// For these parts of a loss. Fails if they are past a limit.
    pub fn of(loss: &Loss, parts: &BTreeSet<u32>) -> Result<Self> {
        let lost = parts.iter().filter_map(|index| loss.parts.get(*index as usize)).flat_map(|part| &part.items);
        let mut plan = Self::of_items(lost.cloned().collect())?;
        ensure!(!loss.is_cut_short || parts.is_empty(), "it has too many files to look at them all");
        let taken = BTreeSet::from_iter(plan.0.iter().filter_map(|(item, _)| path_of(item)).map(Path::to_owned));
        let precautions = loss.precautions.iter().map(|item| (item.clone(), Need::Precaution));
        let companions = loss.companions.iter().filter(|_| !parts.is_empty());
        let companions = companions.map(|path| (Item::File { path: path.clone() }, Need::Companion));
        let mut room = SPARE_LIMIT;
        for (item, need) in precautions.take(FILE_LIMIT).chain(companions) {
            if path_of(&item).is_none_or(|path| !taken.contains(path))
                && let Some(left) = room.checked_sub(size_of(&item))
            {
                room = left;
                plan.0.push((item, need));
            }
        }
        Ok(plan)
    }

    pub(super) fn of_items(items: Vec<Item>) -> Result<Self> {
        ensure!(items.len() <= FILE_LIMIT, "it has more than {FILE_LIMIT} files");
        check_size(items.iter().map(size_of).sum())?;
        Ok(Self(items.into_iter().map(|item| (item, Need::Lost)).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the copy's id, and whether the same copy was there already.
    pub fn keep(&self, shelf: &Shelf, occasion: &Occasion<'_>) -> Result<(String, bool)> {
        let (turn, deadline) = (shelf.turn()?, Instant::now() + TIME_LIMIT);
        let mut contents = BufWriter::new(turn.partial_file()?);
        let (mut entries, mut size) = (Vec::new(), 0);
        for (item, need) in &self.0 {
            ensure!(Instant::now() < deadline, "copying it takes too long");
            let (bytes, shape, mode) = match read(item, occasion.project, deadline) {
                Err(_) if *need != Need::Lost => continue,
                read => read.with_context(|| format!("`{}` cannot be read", item.name(&occasion.project.root)))?,
            };
            size += bytes.len() as u64;
            check_size(size.saturating_sub(SPARE_LIMIT))?;
            contents.write_all(&bytes)?;
            let (item, is_companion) = (item.clone(), *need == Need::Companion);
            entries.push(Entry {
                item,
                shape,
                mode,
                is_companion,
                size: bytes.len() as u64,
                sha256: Digest::of(bytes),
            });
        }
        // A call that is asked about twice then has one copy.
        let identity = serde_json::to_vec(&(occasion.session, occasion.call, &entries))?;
        let manifest = Manifest {
            format: FORMAT,
            id: Digest::of(identity).short()[..ID_LENGTH].to_owned(),
            time: occasion.time,
            session: occasion.session.map(str::to_owned),
            project: occasion.project.anchor.clone(),
            call: occasion.call.to_owned(),
            entries,
        };
        let is_known = turn.put(&manifest, contents.into_inner().map_err(|error| error.into_error())?)?;
        Ok((manifest.id, is_known))
    }
}

fn check_size(size: u64) -> Result<()> {
    ensure!(size <= SIZE_LIMIT, "it is larger than the limit of {} MB for one copy", SIZE_LIMIT / MEGABYTE);
    Ok(())
}

fn path_of(item: &Item) -> Option<&Path> {
    if let Item::File { path } = item { Some(path) } else { None }
}

/// What git has to pack is measured only then.
fn size_of(item: &Item) -> u64 {
    path_of(item).and_then(|path| path.symlink_metadata().ok()).filter(|it| it.is_file()).map_or(0, |it| it.len())
}

pub(super) fn open(top: &Path, project: &Project, deadline: Instant) -> Result<Repository> {
    let checkout = Checkout::holding(top).filter(|checkout| checkout.top == top);
    let checkout = checkout.with_context(|| format!("{} is no longer a git checkout", top.display()))?;
    Ok(Repository::open(checkout, &project.repositories, deadline)?)
}

fn read(item: &Item, project: &Project, deadline: Instant) -> Result<(Vec<u8>, Shape, u32)> {
    let from_git = match item {
        Item::File { path } => return read_file(path),
        Item::Staged { top, id, .. } => open(top, project, deadline)?.ask(["cat-file", "blob", id])?,
        Item::Ref { top, tip, bases, .. } | Item::Stash { top, tip, bases, .. } => {
            let revisions = format!("{tip}\n") + &String::from_iter(bases.iter().map(|base| format!("^{base}\n")));
            let question = ["pack-objects", "--revs", "--stdout", "--quiet", "--threads=1"];
            open(top, project, deadline)?.feed(question, revisions.into())?
        }
    };
    Ok((from_git, Shape::Plain, 0))
}

pub(super) fn read_file(path: &Path) -> Result<(Vec<u8>, Shape, u32)> {
    ensure!(path.to_str().is_some(), "its name is not UTF-8");
    let metadata = path.symlink_metadata()?;
    #[cfg(unix)]
    let mode = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o777;
    #[cfg(not(unix))]
    let mode = 0;
    if metadata.is_dir() {
        return Ok((Vec::new(), Shape::Folder, mode));
    }
    Ok((content::read(path, SIZE_LIMIT)?, if metadata.is_symlink() { Shape::Link } else { Shape::Plain }, mode))
}
