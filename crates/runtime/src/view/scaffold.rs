//! Files that a guest asks the host to create.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cap_std::fs::{Dir, OpenOptions};

use super::glob::Glob;
use super::{Secrets, from_root};
use tenter_core::config::Grant;
use tenter_core::paths;

const FILE_LIMIT: usize = 100;
const SIZE_LIMIT: usize = 1 << 20;

#[derive(Debug)]
pub struct Scaffold {
    root: PathBuf,
    creatable: Vec<Glob>,
    secrets: Secrets,
    proposed: BTreeMap<String, String>,
}

impl Scaffold {
    pub fn new(root: PathBuf, grant: &Grant, secrets: Secrets) -> Self {
        Self {
            root,
            creatable: grant.create.iter().filter_map(|glob| Glob::new(glob)).collect(),
            secrets,
            proposed: BTreeMap::new(),
        }
    }

    pub fn propose(&mut self, path: &str, content: String) -> Result<()> {
        ensure!(content.len() <= SIZE_LIMIT, "a created file may hold at most 1 MB");
        ensure!(self.proposed.len() < FILE_LIMIT, "one event may create at most {FILE_LIMIT} files");
        let named = from_root(&self.root, path).with_context(|| format!("{path} is outside the project"))?;
        let real = from_root(&self.root, &paths::text(&paths::resolve(&self.root.join(&named))));
        let real = real.with_context(|| format!("{path} leads outside the project"))?;
        for path in [&named, &real] {
            ensure!(!self.secrets.hides(path), "{path} is a secret file or git's own");
            ensure!(
                self.creatable.iter().any(|glob| glob.matches(path)),
                "creating {path} needs `grant.create`, in a configuration that is trusted"
            );
        }
        if self.root.join(&named).symlink_metadata().is_err() {
            self.proposed.entry(real).or_insert(content);
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.proposed.keys()
    }

    pub fn create(&self) -> Result<()> {
        for (path, content) in &self.proposed {
            self.create_one(Path::new(path), content).with_context(|| format!("cannot create {path}"))?;
        }
        Ok(())
    }

    fn create_one(&self, path: &Path, content: &str) -> std::io::Result<()> {
        let root = Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())?;
        root.create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        match root.open_with(path, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            file => file?.write_all(content.as_bytes()),
        }
    }
}
