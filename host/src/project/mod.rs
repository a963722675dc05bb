//! Finding the project that an event belongs to.

mod git;

use std::path::{Path, PathBuf};

use crate::paths;
use git::Checkout;

pub const CONFIG: &str = ".tenter/config.toml";
pub const LOCAL_CONFIG: &str = ".tenter/config.local.toml";

#[derive(Clone, Debug)]
pub struct Project {
    /// The root in the worktree that the agent is in: paths count from here.
    pub root: PathBuf,
    /// The root in the main checkout: trust is recorded under it.
    pub anchor: PathBuf,
    /// The root in every worktree.
    pub roots: Vec<PathBuf>,
    /// The top of every checkout that may be a stranger's.
    pub repositories: Vec<PathBuf>,
    /// Where the search for configuration began and where it ended.
    start: PathBuf,
    found: PathBuf,
}

impl Project {
    /// `named` is the harness's project directory, if it gives one.
    pub fn find(named: Option<&Path>, cwd: &Path) -> Self {
        let cwd = paths::resolve(cwd);
        if let Some(named) = named {
            let mut project = Self::search(paths::resolve(named), &cwd);
            project.repositories.push(project.start.clone());
            return project;
        }
        let project = Self::search(cwd.clone(), &cwd);
        if !project.repositories.is_empty() {
            return project;
        }
        let own_dir = std::env::current_dir().ok().filter(|dir| *dir != cwd && configured(dir).is_some());
        own_dir.map_or(project, |dir| Self::search(dir, &cwd))
    }

    /// A project of one checkout, whatever lies above it.
    pub fn at(root: &Path) -> Self {
        let [root, anchor, start, found] = [root; 4].map(Path::to_owned);
        Self { roots: vec![root.clone()], repositories: vec![root.clone()], root, anchor, start, found }
    }

    fn search(start: PathBuf, cwd: &Path) -> Self {
        let Some(checkout) = Checkout::holding(&start) else {
            let found = configured(&start);
            let root = found.clone().unwrap_or_else(|| start.clone());
            let (anchor, roots, repositories) = (root.clone(), vec![root.clone()], Vec::from_iter(found));
            return Self { found: root.clone(), root, anchor, roots, repositories, start };
        };
        // A worktree may lack the configuration: it is not committed, or is on another branch.
        let found = match configured(&start) {
            own if checkout.top == checkout.main => own.unwrap_or_else(|| checkout.top.clone()),
            Some(own) if own.starts_with(&checkout.top) => own,
            above => configured(&checkout.in_main(&start)).or(above).unwrap_or_else(|| checkout.top.clone()),
        };
        let anchor = checkout.in_main(&found);
        let mut repositories = checkout.family();
        let roots: Vec<_> = match anchor.strip_prefix(&checkout.main) {
            Ok(offset) => repositories.iter().map(|top| paths::tidy(&top.join(offset))).collect(),
            Err(_) => vec![anchor.clone()],
        };
        repositories.push(found.clone());
        let holding = |path: &Path| roots.iter().filter(|root| path.starts_with(root)).max().cloned();
        let root = holding(cwd).or_else(|| holding(&start)).unwrap_or_else(|| found.clone());
        Self { root, anchor, roots, repositories, start, found }
    }

    /// Where [`CONFIG`] or [`LOCAL_CONFIG`] is, or would be.
    pub fn config_file(&self, name: &str) -> PathBuf {
        let own = self.found.join(name);
        let inherited = (self.found != self.anchor && !own.exists()).then(|| self.anchor.join(name));
        inherited.filter(|file| file.exists()).unwrap_or(own)
    }

    /// Every folder in which a configuration file is used, or would be if one were put there.
    pub fn config_roots(&self) -> impl Iterator<Item = &Path> {
        let nearer = self.start.ancestors().take_while(|dir| dir.starts_with(&self.found) && *dir != self.found);
        nearer.chain(self.roots.iter().map(PathBuf::as_path))
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.repositories.iter().any(|top| path.starts_with(top))
    }

    pub fn branch(&self) -> Option<String> {
        Checkout::holding(&self.root)?.branch()
    }
}

fn configured(start: &Path) -> Option<PathBuf> {
    let has = |dir: &Path, name| dir.join(name).symlink_metadata().is_ok();
    let found = start.ancestors().find(|dir| has(dir, ".tenter") && (has(dir, CONFIG) || has(dir, LOCAL_CONFIG)));
    found.map(Path::to_owned)
}
