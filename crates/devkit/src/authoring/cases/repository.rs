//! The real repository of a case that states git state.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::file::{Files, Inside};
use super::scratch::{FIRST_BRANCH, Scratch};
use tenter_core::git::Git;
use tenter_core::paths;

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// In the order in which it comes to be. A commit is given as the files that it writes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GitState {
    committed: Files,
    branches: BTreeMap<String, Vec<Files>>,
    pushed: Vec<String>,
    unpushed: Vec<Files>,
    stash: Files,
    staged: Files,
    ignored: Files,
}

struct Maker<'a> {
    git: Git,
    /// It lies outside the project until git is done, so that no file of a case can configure git.
    git_dir: PathBuf,
    scratch: &'a Scratch,
    deadline: Instant,
}

impl GitState {
    /// What the project holds so far is part of the first commit. No program in `strangers` is taken for git.
    pub fn make(&self, scratch: &Scratch, branch: Option<&str>, strangers: &[PathBuf]) -> Result<()> {
        let branch = branch.unwrap_or(FIRST_BRANCH);
        for name in self.branches.keys().chain(&self.pushed).map(String::as_str).chain([branch]) {
            ensure!(!name.starts_with('-'), "`{name}` cannot name a branch");
        }
        let git = Git::outside(strangers).context("this case has `git`, and git is not installed")?;
        let git_dir = scratch.root.with_extension("git");
        let maker = Maker { git, git_dir, scratch, deadline: Instant::now() + TIME_LIMIT };
        self.make_history(&maker, branch)?;
        if !self.stash.is_empty() {
            maker.stage(&self.stash)?;
            maker.run(&["stash", "push", "--quiet", "--message=stashed"])?;
            maker.run(&["rev-parse", "--verify", "refs/stash"]).context("`git.stash` changes no file")?;
        }
        maker.stage(&self.staged)?;
        scratch.write(&self.ignored)?;
        let patterns = String::from_iter(self.ignored.keys().map(|Inside(path)| pattern(path)));
        fs::create_dir_all(maker.git_dir.join("info"))?;
        fs::write(maker.git_dir.join("info/exclude"), patterns)?;

        // `init` has noted where the files are, which a repository in its usual place does not.
        maker.run(&["config", "--unset", "core.worktree"])?;
        fs::remove_dir_all(scratch.root.join(".git"))?;
        Ok(fs::rename(&maker.git_dir, scratch.root.join(".git"))?)
    }

    fn make_history(&self, maker: &Maker<'_>, branch: &str) -> Result<()> {
        maker.run(&["init", "--quiet", "--template="])?;
        maker.run(&["symbolic-ref", "HEAD", &format!("refs/heads/{FIRST_BRANCH}")])?;
        maker.commit(&self.committed, "start")?;
        let check_out = |name: &str| maker.run(&["checkout", "--quiet", name, "--"]);
        let mut names = Vec::from_iter(self.branches.keys().map(String::as_str));
        names.extend((!names.contains(&branch)).then_some(branch));
        // All start at the first commit, even if `main` gets further ones.
        for name in names.iter().filter(|name| **name != FIRST_BRANCH) {
            maker.run(&["branch", name])?;
        }
        for (name, commits) in &self.branches {
            check_out(name)?;
            commits.iter().try_for_each(|files| maker.commit(files, &format!("work on {name}")))?;
        }
        check_out(branch)?;
        if !self.pushed.is_empty() {
            maker.run(&["remote", "add", "origin", "https://example.invalid/project.git"])?;
        }
        for name in &self.pushed {
            let pushing = ["update-ref", &format!("refs/remotes/origin/{name}"), &format!("refs/heads/{name}")];
            maker.run(&pushing).with_context(|| format!("`git.pushed` names no branch `{name}`"))?;
            maker.run(&["branch", "--quiet", &format!("--set-upstream-to=origin/{name}"), name])?;
        }
        self.unpushed.iter().try_for_each(|files| maker.commit(files, "unpushed work"))
    }
}

impl Maker<'_> {
    fn commit(&self, files: &Files, message: &str) -> Result<()> {
        self.stage(files)?;
        self.run(&["commit", "--quiet", "--allow-empty", "--message", message])
    }

    /// Unlike `git add`, this heeds no ignore rule and takes no folder for a submodule.
    fn stage(&self, files: &Files) -> Result<()> {
        self.scratch.write(files)?;
        let mut walk = ignore::WalkBuilder::new(&self.scratch.root);
        walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
        let mut names = String::new();
        for entry in walk.build() {
            let path = entry?.into_path();
            if path.is_file() {
                names += &(paths::text(path.strip_prefix(&self.scratch.root)?) + "\0");
            }
        }
        self.feed(&["update-index", "--add", "-z", "--stdin"], names.into())
    }

    fn run(&self, words: &[&str]) -> Result<()> {
        self.feed(words, Vec::new())
    }

    fn feed(&self, words: &[&str], input: Vec<u8>) -> Result<()> {
        let done = self.git.make((&self.git_dir, &self.scratch.root), words, input, self.deadline);
        done.with_context(|| format!("cannot make the case's repository, at `git {}`", words.join(" ")))
    }
}

/// A line of an ignore file that covers this path alone.
fn pattern(path: &Path) -> String {
    let mut line = String::new();
    for part in path.iter().filter(|part| *part != ".") {
        line.push('/');
        for letter in part.to_string_lossy().chars() {
            line.extend("\\*?[ ".contains(letter).then_some('\\'));
            line.push(letter);
        }
    }
    line + "\n"
}
