//! Finding, among the files that a call deletes or overwrites, those that git may not hold.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tenter_disposable::{self as disposable, Sign};

use crate::commits::MovedRef;
use crate::content;
use crate::copies::{FILE_LIMIT, Item};
use crate::index::{Index, Indexed, MAX_COMPANIONS};
use crate::repository::Repository;
use crate::survey::{Stake, Survey, Told, cause};
use crate::targets::Target;
use crate::{Kind, Part};

/// The mark that Cargo, pytest and others put in a folder of theirs.
const CACHE_MARK: &str = "CACHEDIR.TAG";

/// What git says of the files in one checkout. The default is for files outside any.
#[derive(Default)]
struct Scope {
    repository: Option<Rc<Repository>>,
    index: Index,
    /// The repository goes too, with commits that no remote has.
    is_doomed: bool,
    is_stray: bool,
}

impl Survey<'_> {
    pub fn walk(&mut self, targets: &[Target]) {
        let mut by_checkout: BTreeMap<Option<PathBuf>, Vec<&Target>> = BTreeMap::new();
        let mut notes = None;
        for target in targets {
            let is_note = |notes: &mut Vec<PathBuf>| notes.iter().any(|folder| target.path.starts_with(folder));
            if target.replacement.is_some() && is_note(notes.get_or_insert_with(self.ground.agent_notes)) {
                continue;
            }
            match self.checkout_for(target) {
                Ok(Some(repository)) => by_checkout.entry(Some(repository.top().into())).or_default().push(target),
                Ok(None) => {}
                Err(cause) => {
                    self.loss.note(target.command, Some(cause));
                    by_checkout.entry(None).or_default().push(target);
                }
            }
            self.walk_strays(target);
        }
        for (top, mut targets) in by_checkout {
            targets.retain(|target| target.path.symlink_metadata().is_ok_and(|it| target.recursive || !it.is_dir()));
            let paths = Vec::from_iter(targets.iter().map(|target| target.path.as_path()));
            let scope = top.filter(|_| !paths.is_empty()).map_or(Ok(Scope::default()), |top| self.scope(&top, &paths));
            let doubt = scope.as_ref().err().cloned();
            let scope = scope.unwrap_or_default();
            for target in targets {
                let above = target.path.parent().and_then(|folder| self.ground.folder_sign(folder));
                let told = self.visit(&target.path, above, target, &scope);
                self.loss.note(target.command, doubt.clone().or(told.err()));
            }
        }
    }

    /// None if nothing there matters.
    fn checkout_for(&mut self, Target { path, command, recursive, .. }: &Target) -> Told<Option<Rc<Repository>>> {
        let folder = path.parent().ok_or("it is the root of the file system")?;
        let doubt = if self.ground.is_temp_folder(path) {
            Some("other programs keep their files there too")
        } else if path.iter().any(|name| name == ".git") {
            Some("it is a part of the repository itself")
        } else {
            None
        };
        self.loss.note(*command, doubt.map(str::to_owned));
        let is_made = self.ground.folder_sign(if *recursive { path } else { folder }) == Some(Sign::Sure);
        if is_made || self.ground.is_fleeting(path) || folder.iter().any(|name| name == ".git") {
            return Ok(None);
        }
        // A worktree or a clone answers for itself, and need not lie in another.
        let is_checkout = !path.is_symlink() && path.join(".git").exists();
        let repository = self.repository_at(if is_checkout { path } else { folder })?;
        self.check_commit(&repository, *command)?;
        Ok(Some(repository))
    }

    /// Older work that this session has moved to a place where nothing else is looked at.
    fn walk_strays(&mut self, target: &Target) {
        let scope = Scope { is_stray: true, ..Scope::default() };
        for path in self.ages.moved_into(target) {
            if !self.ground.overlooks(&path) {
                continue;
            }
            // The folder's own name is what would hide it.
            let is_plain_folder = path.is_dir() && !path.is_symlink() && !path.join(".git").exists();
            let entries = if is_plain_folder { entries_of(&path) } else { vec![path] };
            let told = entries.iter().try_for_each(|entry| self.visit(entry, None, target, &scope));
            self.loss.note(target.command, told.err());
        }
    }

    fn scope(&self, top: &Path, paths: &[&Path]) -> Told<Scope> {
        let repository = self.repository_at(top)?;
        Ok(Scope { index: repository.index(paths).map_err(cause)?, repository: Some(repository), ..Scope::default() })
    }

    fn visit(&mut self, path: &Path, above: Option<Sign>, target: &Target, scope: &Scope) -> Told<()> {
        let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
        if self.stakes.len() > FILE_LIMIT || self.is_late() {
            self.loss.is_cut_short = true;
            return Err("it has too many files to look at them all".into());
        }
        if !metadata.is_dir() {
            self.visit_file(path, &metadata, above, target, scope);
            return Ok(());
        }
        if path.ends_with(".git") {
            return self.lose_repository(path, target).map(drop);
        }
        let sign = above.max(self.ground.last_folder_sign(path));
        let is_listed = scope.index.range(path.to_owned()..).next().is_some_and(|(first, _)| first.starts_with(path));
        if sign == Some(Sign::Sure)
            || (sign.is_some() && !is_listed && !scope.is_stray)
            || path.join(CACHE_MARK).exists()
        {
            return Ok(());
        }
        let inner = if path.join(".git").exists() { Some(self.enter_checkout(path, target)?) } else { None };
        if inner.is_none() && !scope.is_doomed && matches!(scope.index.get(path), Some(Indexed::CleanFolder)) {
            return Ok(());
        }
        let mut entries = entries_of(path);
        if entries.is_empty() {
            self.add_companion(path);
        }
        entries.retain(|entry| !entry.ends_with(".git"));
        entries.iter().try_for_each(|entry| self.visit(entry, sign, target, inner.as_ref().unwrap_or(scope)))
    }

    fn visit_file(&mut self, path: &Path, metadata: &Metadata, above: Option<Sign>, target: &Target, scope: &Scope) {
        let sign = above.max(self.ground.file_sign(path));
        let is_lock_file = path.file_name().is_some_and(|name| disposable::is_lock_file(&name.to_string_lossy()));
        let (kind, held) = match scope.index.get(path) {
            _ if scope.is_stray => (Kind::Outside, None),
            Some(_) if target.only_ignored => return,
            Some(Indexed::Clean) if scope.is_doomed => (Kind::Untracked, None),
            Some(Indexed::MayDiffer(id)) if !is_lock_file => (Kind::Edits, id.clone().filter(|_| !scope.is_doomed)),
            Some(Indexed::Clean | Indexed::MayDiffer(_)) if target.replacement.is_some() => return,
            Some(Indexed::Clean | Indexed::MayDiffer(_)) => return self.add_companion(path),
            Some(Indexed::Untracked) if sign != Some(Sign::Sure) => (Kind::Untracked, None),
            None if sign.is_none() => (if scope.repository.is_some() { Kind::Ignored } else { Kind::Outside }, None),
            // A name such as `notes.tmp` is not worth a question, but may mislead.
            Some(Indexed::Untracked | Indexed::CleanFolder) | None => return self.add_companion(path),
        };
        if !content::has_any(metadata) {
            return self.add_companion(path);
        }
        if kind == Kind::Edits || !content::is_compiled(path, metadata) {
            self.stakes.entry(path.to_owned()).or_insert(Stake {
                held: Vec::from_iter(held),
                replacement: target.replacement.clone(),
                is_stray: scope.is_stray,
                ..Stake::new(kind, target.command, scope.repository.clone())
            });
        }
    }

    pub fn add_companion(&mut self, path: &Path) {
        if self.loss.companions.len() < MAX_COMPANIONS {
            self.loss.companions.push(path.to_owned());
        }
    }

    /// For a clone, a worktree or a submodule that is deleted as a whole.
    fn enter_checkout(&mut self, top: &Path, target: &Target) -> Told<Scope> {
        let scope = self.scope(top, &[top]).unwrap_or_else(|cause| {
            self.loss.note(target.command, Some(cause));
            Scope::default()
        });
        if top.join(".git").is_dir() {
            return Ok(Scope { is_doomed: self.lose_repository(&top.join(".git"), target)?, ..scope });
        }
        if let Some(repository) = scope.repository.clone()
            && repository.branch().map_err(cause)?.is_none()
        {
            self.lose_commits(&MovedRef { repository, name: "HEAD".into(), command: target.command })?;
        }
        Ok(scope)
    }

    /// Returns whether it has commits that no remote has.
    fn lose_repository(&mut self, git_dir: &Path, target: &Target) -> Told<bool> {
        let top = git_dir.parent().unwrap_or(git_dir);
        if self.ground.project.root.starts_with(top) {
            self.loss.note(target.command, Some("it is the project's own repository".into()));
        }
        let question = ["rev-list", "--count", "--all", "--not", "--remotes"];
        let count = self.repository_at(top)?.ask_text(question).map_err(cause)?.parse().unwrap_or(1);
        if count == 0 {
            return Ok(false);
        }
        let (mut items, mut pending) = (Vec::new(), vec![git_dir.to_owned()]);
        while let Some(path) = pending.pop().filter(|_| items.len() <= FILE_LIMIT) {
            if !path.is_symlink() {
                pending.extend(entries_of(&path));
            }
            items.push(Item::File { path });
        }
        self.loss.parts.push(Part {
            kind: Kind::Repository,
            name: self.ground.shown(git_dir),
            path: Some(git_dir.to_owned()),
            count,
            older: !git_dir.metadata().is_ok_and(|metadata| self.ages.was_made(&metadata)),
            overwritten: false,
            command: target.command,
            items,
        });
        Ok(true)
    }
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    entries.sort();
    entries
}
