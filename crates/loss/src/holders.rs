//! Whether another file or a commit holds what a working file does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::content::Hash;
use crate::copies::Item;
use crate::repository::{Answer, Repository};
use crate::survey::{Stake, Survey};
use crate::targets::Targets;
use crate::transfers::rebased;
use crate::{Kind, Part};

/// The files of a folder, by their size.
type Neighbours = BTreeMap<PathBuf, BTreeMap<u64, Vec<PathBuf>>>;

/// A file this short is like another by chance, so only one of the same name, or a copy, stands in for it.
const TINY: u64 = 8;
const MAX_NEIGHBOURS: usize = 1_000;
/// Of the files that have the same size, only so many are read.
const MAX_TWINS: usize = 8;

struct Unheld {
    path: PathBuf,
    stake: Stake,
    id: Option<String>,
    older: bool,
}

impl Survey<'_> {
    /// Makes a part of each stake that nothing else holds. Only older work is sought elsewhere, since a spare copy of
    /// the session's own costs less than the search.
    pub fn settle_stakes(&mut self, targets: &Targets) {
        let (mut unheld, mut neighbours) = (Vec::new(), Neighbours::new());
        let own = self.repository_at(&self.ground.project.root).ok();
        for (path, mut stake) in self.stakes.clone() {
            if stake.is_stray {
                stake.repository.clone_from(&own);
            }
            let hash = stake.repository.as_ref().map(|repository| repository.hash).unwrap_or_default();
            let id = if self.loss.is_cut_short || self.is_late() { None } else { hash.of_file(&path) };
            let is_held = id.as_ref().is_some_and(|id| stake.held.contains(id));
            if is_held || targets.saves(&path, stake.command, self.ground) {
                self.add_companion(&path);
                continue;
            }
            if self.is_edit(&path, &stake) {
                continue;
            }
            let older = self.ages.is_older_file(&path, &stake, id.as_deref());
            if older && id.as_ref().is_some_and(|id| self.has_twin(&path, id, hash, targets, &mut neighbours)) {
                self.add_companion(&path);
            } else if older || !stake.is_stray {
                unheld.push(Unheld { path, stake, id, older });
            }
        }
        let in_git = self.held_by_git(&unheld);
        for Unheld { path, stake, id, older } in unheld {
            let is_tiny = || path.symlink_metadata().is_ok_and(|metadata| metadata.len() < TINY);
            if id.and_then(|id| in_git.get(&id)).is_some_and(|there| *there == path || stake.is_stray || !is_tiny()) {
                self.add_companion(&path);
                continue;
            }
            let is_rewritten = stake.kind == Kind::Edits && !targets.cover(&path);
            self.loss.parts.push(Part {
                kind: stake.kind,
                name: self.ground.shown(&path),
                count: 1,
                older,
                overwritten: stake.replacement.is_some() || is_rewritten,
                command: stake.command,
                items: [Item::File { path: path.clone() }].into_iter().chain(stake.staged).collect(),
                path: Some(path),
            });
        }
    }

    /// A twin is sought beside the file, in the other worktrees, and where the session saw or made one.
    fn has_twin(&self, path: &Path, id: &str, hash: Hash, targets: &Targets, neighbours: &mut Neighbours) -> bool {
        let (Some(folder), Ok(metadata)) = (path.parent(), path.symlink_metadata()) else { return false };
        let mut candidates = self.ages.copies_of(path);
        if let Some(root) = self.ground.root_of(path) {
            candidates.extend(self.ground.project.roots.iter().filter_map(|other| rebased(path, root, other)));
        }
        if metadata.len() >= TINY {
            candidates.extend(self.ages.names_at_start(path, id));
        }
        if metadata.len() >= TINY && !targets.cover(folder) {
            let by_size = neighbours.entry(folder.to_owned()).or_insert_with(|| files_by_size(folder));
            candidates.extend(by_size.get(&metadata.len()).into_iter().flatten().cloned());
        }
        candidates.retain(|other| {
            !self.stakes.contains_key(other) && other.symlink_metadata().is_ok_and(|it| it.len() == metadata.len())
        });
        let lasts = |other: &Path| {
            let is_made = self.ground.file_sign(other) == Some(tenter_disposable::Sign::Sure)
                || other.parent().is_some_and(|folder| self.ground.folder_sign(folder).is_some());
            !is_made && !self.ground.is_fleeting(other) && !targets.cover(other)
        };
        candidates.iter().take(MAX_TWINS).any(|other| lasts(other) && hash.of_file(other).as_deref() == Some(id))
    }

    /// The ids that a commit or a stash holds, each with a path. Git has never seen most, which is quick to find out.
    fn held_by_git(&self, files: &[Unheld]) -> BTreeMap<String, PathBuf> {
        let mut by_checkout: BTreeMap<&Path, (&Rc<Repository>, Vec<Vec<u8>>)> = BTreeMap::new();
        for file in files.iter().filter(|file| file.older) {
            if let (Some(repository), Some(id)) = (&file.stake.repository, &file.id) {
                by_checkout.entry(repository.top()).or_insert((repository, Vec::new())).1.push(id.clone().into());
            }
        }
        let mut held = BTreeMap::new();
        for (repository, ids) in by_checkout.into_values() {
            let seen = Vec::from_iter(repository.ids_of(&ids).unwrap_or_default().into_iter().flatten());
            if !seen.is_empty() {
                let mut history = self.history(repository).unwrap_or_default();
                held.extend(seen.into_iter().filter_map(|id| history.remove_entry(&id)));
            }
        }
        held
    }

    /// What the latest commits and the stashes hold after the call.
    pub fn history(&self, repository: &Repository) -> Answer<BTreeMap<String, PathBuf>> {
        let mut revisions = self.holders();
        let stashes = repository.stashes()?.iter().map(|stash| stash.id.clone());
        revisions.extend(stashes.filter(|id| !self.doomed_stashes.contains(id)));
        repository.objects(&revisions)
    }
}

fn files_by_size(folder: &Path) -> BTreeMap<u64, Vec<PathBuf>> {
    let mut by_size: BTreeMap<u64, Vec<PathBuf>> = BTreeMap::new();
    for entry in folder.read_dir().into_iter().flatten().flatten().take(MAX_NEIGHBOURS) {
        if let Some(metadata) = entry.metadata().ok().filter(|metadata| metadata.is_file()) {
            by_size.entry(metadata.len()).or_default().push(entry.path());
        }
    }
    by_size
}
