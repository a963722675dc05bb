//! The path by which wiring names tenter's own binary. It must outlast an upgrade, and the cache of `npx` or `uvx`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Locations;
use super::command::PROGRAM;
use tenter_core::{disk, paths};

/// Folders that a package manager empties, or names anew for each version. fnm makes its own for each shell.
const PASSING: [&str; 2] = ["node_modules", "fnm_multishells"];
/// A launcher is a short script.
const SCRIPT_LIMIT: u64 = 64 << 10;

pub enum Binary {
    Lasting(PathBuf),
    /// It runs from a folder that will not last, so wiring names a copy.
    Passing {
        running: PathBuf,
        copy: PathBuf,
    },
}

impl Binary {
    /// By a link if it has one: a package manager's link outlives the version that it points to.
    pub fn find(locations: Locations) -> Result<Self> {
        let running = paths::resolve(&std::env::current_exe().context("cannot tell where tenter's binary is")?);
        let name = format!("{PROGRAM}{EXE_SUFFIX}");
        // Homebrew, npm and uv each link it into the `bin` of a folder above it, which PATH may not name.
        let above = running.ancestors().map(|folder| folder.join("bin").join(&name)).filter(|link| link.is_symlink());
        let leads_here = |link: &PathBuf| link.is_absolute() && paths::resolve(link) == running;
        let Locations { project, places } = locations;
        let is_repositorys = |link: &Path| project.holds(link) && !project.holds(&places.home);
        let is_usable = |link: &PathBuf| leads_here(link) && !is_passing(link) && !is_repositorys(link);
        if let Some(link) = on_path().into_iter().chain(above).find(is_usable) {
            return Ok(Self::Lasting(link));
        }
        if !is_passing(&running) || is_npms_global_on_windows(&running) {
            return Ok(Self::Lasting(running));
        }
        Ok(Self::Passing { running, copy: places.home.join(".local").join("bin").join(name) })
    }
}

pub fn own_binary(locations: Locations) -> Result<PathBuf> {
    let (Binary::Lasting(path) | Binary::Passing { copy: path, .. }) = Binary::find(locations)?;
    Ok(path)
}

/// The `tenter` that an agent finds. `npx` and `uvx` put theirs on PATH for one command only.
pub fn on_path() -> Option<PathBuf> {
    let is_for_this_command = |found: &Path| is_in(found, "node_modules") || is_in_cached_environment(found);
    which::which_all(PROGRAM).ok()?.find(|found| !is_for_this_command(found))
}

/// Whether it is the npm package's launcher, or a package manager's script that starts it.
pub fn starts_node(program: &Path) -> bool {
    let script = disk::read_text(program, SCRIPT_LIMIT).ok().flatten().unwrap_or_default();
    script.split(|it: char| it.is_whitespace() || "\"'=".contains(it)).any(|word| word == "node")
}

fn is_passing(file: &Path) -> bool {
    PASSING.iter().any(|folder| is_in(file, folder)) || is_in_cached_environment(file)
}

fn is_in(file: &Path, folder: &str) -> bool {
    file.iter().any(|part| part == folder)
}

/// `uvx` and `pipx run` keep a Python environment below a folder that is tagged as a cache. The environment's own tag
/// says nothing, since uv gives one to those that last as well.
fn is_in_cached_environment(file: &Path) -> bool {
    let mut folders = file.ancestors().skip(2);
    folders.next().is_some_and(|environment| environment.join("pyvenv.cfg").exists())
        && folders.any(|folder| folder.join("CACHEDIR.TAG").exists())
}

/// There npm makes a script in place of a link, and keeps `node_modules/tenter/bin/tenter.exe` beside it.
fn is_npms_global_on_windows(running: &Path) -> bool {
    running.ancestors().nth(4).is_some_and(|prefix| prefix.join(PROGRAM).with_extension("cmd").exists())
}
