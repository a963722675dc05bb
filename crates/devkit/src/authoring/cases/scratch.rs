//! The throw-away home, project and state of one case.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::file::{Case, Files, Inside};
use tenter_core::cache::Cache;
use tenter_core::config::{Config, Layer};
use tenter_core::places::Places;
use tenter_core::project::Project;
use tenter_core::{disk, paths};
use tenter_runtime::workspace::Workspace;

pub const FIRST_BRANCH: &str = "main";
const HOUR: Duration = Duration::from_secs(3600);

/// It never holds a link, so a path that stays inside by its text does stay inside.
pub struct Scratch {
    pub root: PathBuf,
    home: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    /// Under the cache, because guards are lenient in the temporary folder.
    pub fn new(cache: &Path) -> Result<Self> {
        let folder = disk::create_private_dir(cache).and_then(|()| TempDir::with_prefix_in("test-", cache));
        let folder = folder.with_context(|| format!("cannot make a project for the case in {}", cache.display()))?;
        let home = paths::resolve(folder.path()).join("home");
        let scratch = Self { root: home.join("project"), home, _folder: folder };
        scratch.check_out(FIRST_BRANCH)?;
        Ok(scratch)
    }

    pub fn workspace(&self, config: Config, cache: &Cache) -> Workspace {
        let mut places = Places::under(&self.home);
        let managed = config.files.iter().filter(|file| file.layer == Layer::Managed);
        places.managed.extend(managed.map(|file| file.path.clone()));
        Workspace::configured(Project::at(&self.root), places, cache.clone(), config)
    }

    pub fn arrange(&self, step: &Case) -> Result<()> {
        step.branch.iter().try_for_each(|branch| self.check_out(branch))?;
        self.write(&step.files)
    }

    /// Dates them before the session, since the host tells its work by the date.
    pub fn write_older(&self, files: &Files) -> Result<()> {
        self.write(files)?;
        let backdate = |target: &Path| File::options().write(true).open(target)?.set_modified(SystemTime::now() - HOUR);
        files.keys().try_for_each(|Inside(path)| self.put(path, backdate))
    }

    pub fn write(&self, files: &Files) -> Result<()> {
        files.iter().try_for_each(|(Inside(path), text)| self.put(path, |target| fs::write(target, text)))
    }

    pub fn copy_required(&self, from: &Path, Inside(path): &Inside) -> Result<()> {
        let copied = self.copy(from, path)?;
        ensure!(copied > 0, "`copy` finds no file at {}; links are not followed", from.join(path).display());
        Ok(())
    }

    /// Copies a file or a folder, but for links and what git ignores, and counts the files.
    pub fn copy(&self, from: &Path, path: impl AsRef<Path>) -> Result<usize> {
        let from = paths::resolve(from);
        let start = paths::tidy(&from.join(path));
        if paths::resolve(&start) != start || !start.exists() {
            return Ok(0);
        }
        let mut walk = ignore::WalkBuilder::new(start);
        walk.hidden(false).git_global(false).git_exclude(false).filter_entry(|entry| entry.file_name() != ".git");
        let mut copied = 0;
        for entry in walk.build() {
            let entry = entry?;
            if entry.file_type().is_some_and(|kind| kind.is_file()) {
                self.put(entry.path().strip_prefix(&from)?, |target| fs::copy(entry.path(), target).map(drop))?;
                copied += 1;
            }
        }
        Ok(copied)
    }

    fn check_out(&self, branch: &str) -> Result<()> {
        self.put(Path::new(".git/HEAD"), |target| fs::write(target, format!("ref: refs/heads/{branch}\n")))
    }

    fn put(&self, path: &Path, fill: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
        let target = self.root.join(path);
        let made = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fill(&target));
        made.with_context(|| format!("cannot put {} in the case's project", path.display()))
    }
}
