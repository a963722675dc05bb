//! A checkout and its worktrees, read from git's own records. Every event needs them, and starting git would cost
//! more than the event.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::disk::{self, MEGABYTE};
use crate::git::Git;
use crate::paths;

const GIT_TIMEOUT: Duration = Duration::from_secs(5);
/// What `HEAD` names in a repository that keeps its refs in tables.
const REFTABLE_STUB: &str = ".invalid";

#[derive(Debug)]
pub struct Checkout {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// The git directory that all worktrees share.
    pub(super) common_dir: PathBuf,
}

impl Checkout {
    pub fn holding(path: &Path) -> Option<Self> {
        let (top, marker) = path.ancestors().find_map(|dir| Some((dir, fs::metadata(dir.join(".git")).ok()?)))?;
        let dot_git = top.join(".git");
        let elsewhere = if marker.is_file() { pointer(&dot_git, "gitdir:") } else { None };
        let git_dir = elsewhere.unwrap_or(dot_git);
        let common_dir = vouching_repository(&git_dir, top).unwrap_or(&git_dir).to_owned();
        Some(Self { top: top.to_owned(), git_dir, common_dir })
    }

    /// The top of the main checkout. A bare repository has none, and its own folder stands for it.
    pub fn main(&self) -> PathBuf {
        if self.git_dir == self.common_dir {
            return self.top.clone();
        }
        match self.common_dir.parent() {
            Some(top) if self.common_dir.ends_with(".git") => top.to_owned(),
            _ => self.configured_main().unwrap_or_else(|| self.common_dir.clone()),
        }
    }

    /// Only a submodule's configuration says where its checkout is. A bare repository has no index.
    fn configured_main(&self) -> Option<PathBuf> {
        if !self.common_dir.join("index").exists() {
            return None;
        }
        let git = Git::outside(&self.family(&self.common_dir))?;
        git.work_tree(&self.common_dir, Instant::now() + GIT_TIMEOUT).filter(|top| self.shares_repository_with(top))
    }

    /// The tops of the main checkout and of all its worktrees.
    pub fn family(&self, main: &Path) -> Vec<PathBuf> {
        let records = fs::read_dir(self.common_dir.join("worktrees")).into_iter().flatten().flatten();
        let worktrees = records.filter_map(|record| worktree_of(&record.path()));
        [main.to_owned()].into_iter().chain(worktrees.filter(|top| self.shares_repository_with(top))).collect()
    }

    fn shares_repository_with(&self, top: &Path) -> bool {
        Self::holding(top).is_some_and(|other| other.top == top && other.common_dir == self.common_dir)
    }

    /// The text of the repository's own configuration files, without what they include. `None` if one cannot be read.
    pub fn configuration(&self) -> Option<String> {
        // Git follows this pointer whether or not the repository vouches for the worktree.
        let link = self.git_dir.join("commondir");
        let shared = if link.exists() { pointer(&link, "")? } else { self.git_dir.clone() };
        let own = disk::read_text(&self.git_dir.join("config.worktree"), MEGABYTE).ok()?;
        Some(disk::read_text(&shared.join("config"), MEGABYTE).ok()?? + "\n" + &own.unwrap_or_default())
    }

    /// False only if git surely has none, so that it need not be started to say so.
    pub fn may_have_stash(&self) -> bool {
        self.common_dir.join("logs/refs/stash").exists() || self.has_reftable()
    }

    /// Likewise false only if the branch that is checked out surely has no commit.
    pub fn may_have_commit(&self) -> bool {
        let is_stored = |branch| self.common_dir.join("refs/heads").join(branch).exists();
        self.branch_in_head_file().is_none_or(is_stored) || self.common_dir.join("packed-refs").exists()
    }

    /// For when git cannot be asked.
    pub fn branch_in_head_file(&self) -> Option<String> {
        self.named_in_head_file().filter(|name| name != REFTABLE_STUB)
    }

    pub fn has_reftable(&self) -> bool {
        self.named_in_head_file().is_some_and(|name| name == REFTABLE_STUB)
    }

    fn named_in_head_file(&self) -> Option<String> {
        let head = disk::read_text(&self.git_dir.join("HEAD"), MEGABYTE).ok()??;
        head.trim().strip_prefix("ref: refs/heads/").map(str::to_owned)
    }
}

/// Any folder can claim to be a worktree, so the claim counts only if the repository's own record points back.
fn vouching_repository<'a>(git_dir: &'a Path, top: &Path) -> Option<&'a Path> {
    let records = git_dir.parent().filter(|records| records.ends_with("worktrees"))?;
    if worktree_of(git_dir)? == top { records.parent() } else { None }
}

fn worktree_of(record: &Path) -> Option<PathBuf> {
    Some(pointer(&record.join("gitdir"), "")?.parent()?.to_owned())
}

fn pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = disk::read_text(file, MEGABYTE).ok()??;
    Some(paths::resolve(&file.parent()?.join(text.strip_prefix(prefix)?.trim())))
}
