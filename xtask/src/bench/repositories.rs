//! The calls whose answer depends on what a repository holds, and git itself to compare them with.

use std::fs;

use anyhow::Result;

use super::cases::{ASKS, SILENT, hook};
use super::timing::Case;
use crate::stage::{DANGEROUS, Stage, shell, succeed};

pub const GIT_START: &str = "`git rev-parse HEAD`";
pub const CLEAN_RESET: &str = "`git reset --hard` in a clean tree";
pub const LOSING_RESET: &str = "`git reset --hard` over an edit, with its copy";
pub const CLEAN_DELETE: &str = "`rm -rf` of committed files";
pub const MERGED_BRANCH: &str = "`git branch -D` of a merged branch";
pub const LARGE_PROJECT: &str = "200,000 files: the dangerous command";
pub const LARGE_STATUS: &str = "200,000 files: `git status`";
pub const LARGE_RESET: &str = "200,000 files: `git reset --hard` over an edit";
pub const LARGE_DELETE: &str = "200,000 files: `rm -rf` of them all";

const RESET: &str = "git reset --hard";
const DELETE: &str = "rm -rf packages";
const NAMES_THE_EDIT: &str = "1 file with uncommitted edits";

pub fn all(stage: &Stage) -> Result<Vec<Case>> {
    for (home, folders) in [("clean", 1), ("edited", 1), ("large", 2000)] {
        commit_files(stage, home, folders)?;
    }
    for home in ["edited", "large"] {
        fs::write(stage.project(home)?.join("packages/0/0.rs"), "fn edited() {}\n")?;
    }
    let copies = stage.scratch.join("edited/.local/state/tenter/tenter-copies");
    let rarely = |case| Case { every: 15, ..case };
    Ok(vec![
        git(stage, GIT_START, "clean", ["rev-parse", "HEAD"], "")?,
        hook(stage, CLEAN_RESET, "clean", shell(RESET), SILENT)?,
        // Otherwise each run would write the same copy over the last, which a file system takes as a cue to flush it.
        Case { emptied: Some(copies), ..hook(stage, LOSING_RESET, "edited", shell(RESET), NAMES_THE_EDIT)? },
        hook(stage, CLEAN_DELETE, "clean", shell(DELETE), SILENT)?,
        hook(stage, MERGED_BRANCH, "clean", shell("git branch -D merged"), SILENT)?,
        hook(stage, LARGE_PROJECT, "large", shell(DANGEROUS), ASKS)?,
        rarely(git(stage, LARGE_STATUS, "large", ["status", "--short"], "packages/0/0.rs")?),
        rarely(hook(stage, LARGE_RESET, "large", shell(RESET), NAMES_THE_EDIT)?),
        rarely(hook(stage, LARGE_DELETE, "large", shell(DELETE), NAMES_THE_EDIT)?),
    ])
}

/// Each folder has 100 files. None is in `src`, so the dangerous command deletes nothing and needs no git.
fn commit_files(stage: &Stage, home: &str, folders: usize) -> Result<()> {
    stage.initialise(home)?;
    let packages = stage.project(home)?.join("packages");
    for folder in (0..folders).map(|number| packages.join(number.to_string())) {
        fs::create_dir_all(&folder)?;
        (0..100).try_for_each(|number| fs::write(folder.join(format!("{number}.rs")), "fn main() {}\n"))?;
    }
    // Git reads a file again at every look if its index is from the same second, which is rare in real work.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let commit = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "start"];
    for words in [&["add", "."][..], &commit, &["branch", "merged"]] {
        succeed(stage.command(home, "git")?.args(words))?;
    }
    Ok(())
}

fn git(stage: &Stage, name: &'static str, home: &str, words: [&str; 2], expected: &'static str) -> Result<Case> {
    let mut case = Case::new(name, stage.command(home, "git")?, stage.payload(home, shell(""))?, expected);
    case.command.args(words);
    Ok(case)
}
