//! Whether a project's packages were installed from its list of them as it is now.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Folder;
use tenter_core::digest::Digest;

pub struct Installed {
    lists: Vec<PathBuf>,
    /// It lies among the packages, so that it goes when they do.
    record: PathBuf,
}

impl Installed {
    pub fn of(folder: &Folder, lists: &[&str], packages: &str) -> Self {
        let lists = lists.iter().map(|list| folder.path.join(list)).collect();
        Self { lists, record: folder.path.join(packages).join(".tenter-installed") }
    }

    pub fn is_current(&self) -> bool {
        fs::read_to_string(&self.record).is_ok_and(|recorded| recorded == self.digest())
    }

    /// A failed installation may leave anything, so the record is gone until one succeeds.
    pub fn renew(&self, install: impl FnOnce() -> Result<()>) -> Result<()> {
        let _ = fs::remove_file(&self.record);
        install()?;
        fs::write(&self.record, self.digest()).with_context(|| format!("cannot write {}", self.record.display()))
    }

    fn digest(&self) -> String {
        let texts = Vec::from_iter(self.lists.iter().map(|list| fs::read(list).unwrap_or_default()));
        Digest::of_parts(texts.iter().map(Vec::as_slice)).to_string()
    }
}
