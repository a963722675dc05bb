use super::{HOME, ROOT};
use crate::{GitVersion, Project, backend};

/// Builds a [`Project`] at [`ROOT`], all of it granted, with the places `home` ([`HOME`]) and `temp` (`/tmp`).
#[derive(Clone, Debug)]
#[must_use]
pub struct FakeProject(backend::Project);

impl Default for FakeProject {
    fn default() -> Self {
        Self(backend::Project::default()).root(ROOT).grant(&["**"]).place("home", &[HOME]).place("temp", &["/tmp"])
    }
}

impl FakeProject {
    /// An empty project.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves the root.
    pub fn root(mut self, root: &str) -> Self {
        self.0.root = root.into();
        self
    }

    /// Checks out a branch.
    pub fn branch(mut self, branch: &str) -> Self {
        self.0.branch = Some(branch.into());
        self
    }

    /// Adds or replaces a file.
    pub fn file(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.files.insert(path.into(), content.as_ref().into());
        self
    }

    /// Adds a file that the last commit and the index have too. Change it afterwards with [`Self::file`].
    pub fn committed(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.in_git.insert((GitVersion::Head, path.into()), content.as_ref().into());
        self.staged(path, content)
    }

    /// Adds a file that the index has too.
    pub fn staged(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.in_git.insert((GitVersion::Index, path.into()), content.as_ref().into());
        self.file(path, content)
    }

    /// Has git ignore the files that match.
    pub fn ignored(mut self, glob: &str) -> Self {
        self.0.ignored.push(glob.into());
        self
    }

    /// Sets [`Project::session_changes`].
    pub fn session_changes(mut self, paths: &[&str]) -> Self {
        self.0.session_changes = paths.iter().map(|&path| path.into()).collect();
        self
    }

    /// Sets [`Project::unique_commits`] for one branch or tag.
    pub fn unique_commits(mut self, name: &str, count: u32) -> Self {
        self.0.unique_commits.insert(name.into(), count);
        self
    }

    /// Sets [`Project::upstream`].
    pub fn upstream(mut self, upstream: &str) -> Self {
        self.0.upstream = Some(upstream.into());
        self
    }

    /// Sets when a file was changed, in milliseconds since 1970.
    pub fn modified(mut self, path: &str, time: u64) -> Self {
        self.0.modified.insert(path.into(), time);
        self
    }

    /// Adds a symbolic link. Both paths count from the root.
    pub fn link(mut self, link: &str, target: &str) -> Self {
        self.0.links.push((backend::absolute(&self.0.root, link), backend::absolute(&self.0.root, target)));
        self
    }

    /// Sets a place. Its paths count from the root or `~`.
    pub fn place(mut self, name: &str, paths: &[&str]) -> Self {
        let paths = paths.iter().map(|path| backend::absolute(&self.0.root, path)).collect();
        self.0.places.insert(name.into(), paths);
        self
    }

    /// Grants only these globs.
    pub fn grant(mut self, globs: &[impl AsRef<str>]) -> Self {
        self.0.grant = globs.iter().map(|glob| glob.as_ref().into()).collect();
        self
    }

    /// The project.
    pub fn build(self) -> Project {
        Project(self.0)
    }
}
