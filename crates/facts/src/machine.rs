//! All that the facts ask of the machine that they are worked out on.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use tenter_core::paths;

pub trait Machine: Debug {
    /// Follows every link in an absolute path, which need not exist.
    fn resolve(&self, path: &Path) -> PathBuf;

    /// Follows every link but one in the last part.
    fn resolve_folder(&self, path: &Path) -> PathBuf {
        let parts = path.parent().zip(path.file_name());
        parts.map_or_else(|| self.resolve(path), |(folder, name)| self.resolve(folder).join(name))
    }

    fn exists(&self, path: &Path) -> bool;

    fn is_folder(&self, path: &Path) -> bool;

    /// Where the search path leads for a program's name.
    fn find_program(&self, name: &str) -> Option<PathBuf>;
}

#[derive(Debug)]
pub struct ThisMachine;

impl Machine for ThisMachine {
    fn resolve(&self, path: &Path) -> PathBuf {
        paths::resolve(path)
    }

    fn resolve_folder(&self, path: &Path) -> PathBuf {
        paths::resolve_folder(path)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn find_program(&self, name: &str) -> Option<PathBuf> {
        which::which_global(name).ok()
    }
}
