//! The little of git's layout that tenter needs, read from its files: starting `git` would cost more than the event.

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::{self, MEGABYTE};
use crate::paths;

#[derive(Debug)]
pub struct Checkout {
    pub top: PathBuf,
    /// The main checkout, if this is a worktree that it vouches for; otherwise `top`.
    pub main: PathBuf,
    git_dir: PathBuf,
}

impl Checkout {
    pub fn holding(path: &Path) -> Option<Self> {
        let (top, marker) = path.ancestors().find_map(|dir| Some((dir, fs::metadata(dir.join(".git")).ok()?)))?;
        let dot_git = top.join(".git");
        let elsewhere = marker.is_file().then(|| pointer(&dot_git, "gitdir:")).flatten();
        let main = elsewhere.as_deref().and_then(|git_dir| vouching_checkout(git_dir, top));
        Some(Self { main: main.unwrap_or(top).to_owned(), top: top.to_owned(), git_dir: elsewhere.unwrap_or(dot_git) })
    }

    /// The same place in the main checkout.
    pub fn in_main(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).map_or_else(|_| path.to_owned(), |rest| paths::tidy(&self.main.join(rest)))
    }

    /// The tops of the main checkout and of all its worktrees.
    pub fn family(&self) -> Vec<PathBuf> {
        let records = fs::read_dir(self.main.join(".git/worktrees")).into_iter().flatten().flatten();
        let vouched = |top: &PathBuf| Self::holding(top).is_some_and(|it| it.top == *top && it.main == self.main);
        let worktrees = records.filter_map(|record| worktree_of(&record.path())).filter(vouched);
        [self.main.clone()].into_iter().chain(worktrees).collect()
    }

    pub fn branch(&self) -> Option<String> {
        let head = disk::read_text(&self.git_dir.join("HEAD"), MEGABYTE).ok()??;
        Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
    }
}

/// Any folder can claim to be a worktree, so the claim counts only if the main checkout's own record points back.
fn vouching_checkout<'a>(git_dir: &'a Path, top: &Path) -> Option<&'a Path> {
    let records = git_dir.parent().filter(|records| records.ends_with(".git/worktrees"))?;
    (worktree_of(git_dir)? == top).then_some(records.parent()?.parent()?)
}

fn worktree_of(record: &Path) -> Option<PathBuf> {
    Some(pointer(&record.join("gitdir"), "")?.parent()?.to_owned())
}

fn pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = disk::read_text(file, MEGABYTE).ok()??;
    Some(paths::resolve(&file.parent()?.join(text.strip_prefix(prefix)?.trim())))
}
