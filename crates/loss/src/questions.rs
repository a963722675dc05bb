//! What a guest may ask git about the project. `wit/hook.wit` says what each answer means.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tenter_core::project::{Checkout, Project};

use crate::listings::State;
use crate::repository::{LASTING_REFS, Repository};
use crate::session::Session;

pub struct Questions(Repository);

impl Questions {
    pub fn about(project: &Project, deadline: Instant) -> Result<Self> {
        let checkout = Checkout::holding(&project.root).context("the project is no git repository")?;
        Ok(Self(Repository::open(checkout, &project.repositories, deadline)?))
    }

    /// A folder has the state of the most changed file in it.
    pub fn status(&self, path: &Path) -> Result<&'static str> {
        let rank = |state: State, exists: bool| match state {
            State::Conflicted => (5, "conflicted"),
            State::Tracked { .. } if !exists => (4, "deleted"),
            State::Tracked { is_edited: true, .. } => (4, "modified"),
            State::Tracked { .. } => (3, "staged"),
            State::Untracked => (2, "untracked"),
            State::Ignored => (1, "ignored"),
        };
        let exists = path.symlink_metadata().is_ok();
        let changed = self.0.status(self.0.top(), &self.0.pathspecs(&[path]), true)?;
        // An ignored file says nothing of the folder that holds it.
        let bearing = changed.iter().filter(|it| it.state != State::Ignored || (exists && path.starts_with(&it.path)));
        let most = bearing.map(|file| rank(file.state, exists)).max();
        Ok(most.map_or(if exists { "clean" } else { "absent" }, |(_, name)| name))
    }

    /// `revision` is `HEAD`, or empty for the index. None if it has no such file.
    pub fn file(&self, revision: &str, path: &Path, limit: u64) -> Result<Option<Result<Vec<u8>, TooLarge>>> {
        let name = [revision.as_bytes(), b":", &self.0.name_of(path), b"\n"].concat();
        let found = crate::repository::text(&self.0.feed(["cat-file", "--batch-check"], name)?);
        let [id, "blob", size] = Vec::from_iter(found.split_whitespace())[..] else { return Ok(None) };
        if size.parse::<u64>()? > limit {
            return Ok(Some(Err(TooLarge)));
        }
        Ok(Some(Ok(self.0.ask(["cat-file", "blob", id])?)))
    }

    pub fn session_changes(&self, session: Option<&Session>) -> Result<BTreeSet<PathBuf>> {
        let session = session.context("the event belongs to no session")?;
        let (history, baseline) = (session.history(), session.baseline(self.0.top()).unwrap_or_default());
        let is_sessions = |path: &Path| match path.symlink_metadata() {
            Ok(metadata) => history.wrote(&metadata),
            Err(_) => baseline.head.is_some() && !baseline.lists(path),
        };
        let changed = self.0.status(self.0.top(), &[], true)?.into_iter().filter(|file| file.state != State::Ignored);
        let mut paths = BTreeSet::from_iter(changed.map(|file| file.path));
        if let Some(first) = &baseline.head {
            let committed = self.0.ask(["diff-tree", "-r", "-z", "--raw", "--no-renames", first, "HEAD"])?;
            paths.extend(self.0.differences(&committed).0.into_iter().map(|file| file.path));
        }
        paths.retain(|path| is_sessions(path));
        Ok(paths)
    }

    /// Those that are added or changed. This also works before the first commit.
    pub fn staged_files(&self) -> Result<BTreeSet<PathBuf>> {
        let options = ["-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=d", "--ignore-submodules"];
        let names = self.0.ask([&["diff", "--cached"][..], &options].concat())?;
        let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(|name| self.0.top().join(&*String::from_utf8_lossy(name))).collect())
    }

    pub fn unique_commits(&self, name: &str) -> Result<u32> {
        let full_name = self.full_name(name).with_context(|| format!("`{name}` names no branch or tag"))?;
        let left_out = [full_name.as_str(), "refs/stash", "refs/remotes/*/HEAD"].map(|it| format!("--exclude={it}"));
        let holders = [&left_out[..], &LASTING_REFS.map(String::from)].concat();
        Ok(self.0.unique_commits(&full_name, &holders)?.commits.len() as u32)
    }

    pub fn upstream(&self) -> Option<String> {
        let full_name = self.full_name("@{upstream}").ok()?;
        Some(full_name.trim_start_matches("refs/remotes/").trim_start_matches("refs/heads/").to_owned())
    }

    fn full_name(&self, name: &str) -> Result<String> {
        ensure!(!name.starts_with('-'), "it looks like an option");
        let full_name = self.0.ask_text(["rev-parse", "--verify", "--symbolic-full-name", name].map(OsString::from))?;
        ensure!(full_name == "HEAD" || full_name.starts_with("refs/"), "it is no ref");
        Ok(full_name)
    }
}

pub struct TooLarge;
