//! Finding the project that an event belongs to.

mod checkout;
mod programs;

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::git::Git;
use crate::paths;
pub use checkout::Checkout;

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
            let mut project = Self::search(paths::resolve_near(named, &cwd), &cwd);
            project.repositories.push(project.start.clone());
            return project;
        }
        let project = Self::search(cwd.clone(), &cwd);
        if !project.repositories.is_empty() {
            return project;
        }
        let own_dir = std::env::current_dir().ok().filter(|dir| *dir != cwd && configured(dir).is_some());
        own_dir.map_or(project, |dir| Self::search(paths::resolve(&dir), &cwd))
    }

    /// A project of one checkout, whatever lies above it. No link may be left in `root`.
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
        let (top, main) = (&checkout.top, checkout.main());
        let in_main = |path: &Path| match path.strip_prefix(top) {
            Ok(rest) => paths::tidy(&main.join(rest)),
            Err(_) => path.to_owned(),
        };
        // A worktree may lack the configuration: it is not committed, or is on another branch.
        let found = match configured(&start) {
            own if *top == main => own.unwrap_or_else(|| top.clone()),
            Some(own) if own.starts_with(top) => own,
            above => configured(&in_main(&start)).or(above).unwrap_or_else(|| top.clone()),
        };
        let anchor = in_main(&found);
        let mut repositories = checkout.family(&main);
        let roots: Vec<_> = match anchor.strip_prefix(&main) {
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
        if self.found == self.anchor || own.exists() {
            return own;
        }
        let inherited = self.anchor.join(name);
        if inherited.exists() { inherited } else { own }
    }

    /// Whether a path without links is one that a clone of the project could have too.
    pub fn encloses(&self, real: &Path) -> bool {
        self.holds(real) || real.starts_with(&self.root)
    }

    /// Every folder in which a configuration file is used, or would be if one were put there.
    pub fn config_roots(&self) -> impl Iterator<Item = &Path> {
        let nearer = self.start.ancestors().take_while(|dir| dir.starts_with(&self.found) && *dir != self.found);
        nearer.chain(self.roots.iter().map(PathBuf::as_path))
    }

    /// Follows the links in a path. Most paths of an event lie in the project or share its folders, which saves system calls.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        paths::resolve_near(path, &self.start)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.repositories.iter().any(|top| paths::below(path, top).is_some())
    }

    pub fn branch(&self, deadline: Instant) -> Option<String> {
        let checkout = Checkout::holding(&self.root)?;
        // A wrapper of git that fails can look like a checkout that is on no branch.
        let answer = Git::outside(&self.repositories).and_then(|git| git.branch(&checkout.top, deadline).ok()?);
        answer.or_else(|| checkout.branch_in_head_file())
    }

    /// Whether only git could name the branch, and it does not answer.
    pub fn hides_branch(&self, deadline: Instant) -> bool {
        let Some(checkout) = Checkout::holding(&self.root).filter(Checkout::has_reftable) else { return false };
        Git::outside(&self.repositories).is_none_or(|git| git.branch(&checkout.top, deadline).is_err())
    }
}

/// The top of the git checkout that holds this folder.
pub fn checkout_of(folder: &Path) -> Option<PathBuf> {
    Checkout::holding(folder).map(|checkout| checkout.top)
}

fn configured(start: &Path) -> Option<PathBuf> {
    let has = |dir: &Path, name| dir.join(name).symlink_metadata().is_ok();
    let found = start.ancestors().find(|dir| has(dir, ".tenter") && (has(dir, CONFIG) || has(dir, LOCAL_CONFIG)));
    found.map(Path::to_owned)
}
