//! Folders, links and git's own files, laid out by hand so that the tests need no git.

use std::fs;
use std::path::{Path, PathBuf};

use super::Fixture;

impl Fixture {
    pub fn folder(&self, path: impl AsRef<Path>) -> PathBuf {
        fs::create_dir_all(self.path(&path)).unwrap();
        self.path(path)
    }

    #[cfg(unix)]
    pub fn link(&self, path: impl AsRef<Path>, target: impl AsRef<Path>) {
        self.folder(self.path(&path).parent().unwrap());
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// A shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, path: impl AsRef<Path>, body: &str) {
        let path = self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// An empty worktree of the project, on a branch named after its folder.
    pub fn worktree(&self, path: impl AsRef<Path>) -> PathBuf {
        let top = self.path(path);
        let name = top.file_name().unwrap().to_str().unwrap();
        let record = self.path(".git/worktrees").join(name);
        let marker = self.write(top.join(".git"), format!("gitdir: {}\n", record.display()));
        self.write(record.join("gitdir"), format!("{}\n", marker.display()));
        self.write(record.join("HEAD"), format!("ref: refs/heads/{name}\n"));
        top
    }
}

/// Sorted, and empty if there is no such folder.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}
