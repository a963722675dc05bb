//! `confine = true`: the system lets a program write only in the project and in temp folders, with no network.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tenter_core::paths;
use tenter_core::places::Places;

const SHARED_TEMP_FOLDERS: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Bounds {
    project: PathBuf,
    /// The home folder and tenter's own, which nothing that is writable may hold.
    protected: Vec<PathBuf>,
}

impl Bounds {
    pub fn of(root: &Path, places: &Places) -> Self {
        let Places { home, config, cache, state, .. } = places;
        let protected = [home, config, cache, state].map(|folder| paths::resolve(folder)).into();
        Self { project: root.to_owned(), protected }
    }

    /// The program gets a temp folder of its own, since a repository can point `TMPDIR` anywhere.
    pub(super) fn spawn(&self, mut command: Command) -> Result<(Child, TempDir)> {
        let temp = tempfile::Builder::new().prefix("tenter-").tempdir().context("it has no temp folder")?;
        command.env("TMPDIR", temp.path());
        Ok((self.within(Some(temp.path()), move || Ok(command.spawn()?))?, temp))
    }

    /// Fails if they cannot be enforced here.
    pub fn try_out(&self) -> Result<()> {
        self.within(None, || Ok(()))
    }

    /// The bounds hold for one thread and what it starts, so the supervisor can still write the log.
    fn within<T: Send + 'static>(
        &self,
        temp: Option<&Path>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let holds_protected = |folder: &Path| self.protected.iter().any(|it| it.starts_with(folder));
        ensure!(
            !holds_protected(&self.project),
            "`confine` cannot protect your home folder or tenter's files, which lie inside this project"
        );
        let shared = SHARED_TEMP_FOLDERS.iter().map(|it| paths::resolve(it.as_ref())).filter(|it| !holds_protected(it));
        let mut writable = Vec::from_iter(shared.chain(DEVICES.map(Into::into)));
        writable.extend([self.project.clone()].into_iter().chain(temp.map(Path::to_owned)));
        let thread = std::thread::spawn(move || restrict(&writable).and_then(|()| work()));
        thread.join().map_err(|_| anyhow!("it could not be confined"))?
    }
}

/// Files and TCP must be enforced. Whatever more the kernel can stop is stopped too.
#[cfg(target_os = "linux")]
fn restrict(writable: &[PathBuf]) -> Result<()> {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
        path_beneath_rules,
    };

    const LEAST: ABI = ABI::V4;
    const LATEST: ABI = ABI::V10;

    let required = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(LEAST))
        .and_then(|ruleset| ruleset.handle_access(AccessNet::from_all(LEAST)))
        .map_err(|_| anyhow!("`confine` needs Linux 6.7 or later with Landlock switched on"))?;
    let ruleset = required
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_write(LATEST))?
        .handle_access(AccessNet::from_all(LATEST))?
        .scope(Scope::from_all(LATEST))?;
    // A socket in a temp folder may be an agent for keys or a terminal's, which would act for the program.
    let granted = AccessFs::from_write(LATEST) & !AccessFs::ResolveUnix;
    ruleset.create()?.add_rules(path_beneath_rules(writable, granted))?.restrict_self()?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn restrict(_: &[PathBuf]) -> Result<()> {
    anyhow::bail!("`confine` works only on Linux")
}
