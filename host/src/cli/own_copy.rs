//! Putting the binary somewhere that lasts, before wiring names it.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::output::say;
use tenter_core::disk;
use tenter_harness::wiring::binary::Binary;
use tenter_harness::wiring::{Locations, Plan, Scope};

/// Does nothing unless tenter runs from a folder that will not last, as under `npx` or `uvx`.
pub fn keep(plans: &[Plan], locations: Locations, dry_run: bool) -> Result<()> {
    let Binary::Passing { running, copy } = Binary::find(locations)? else { return Ok(()) };
    ensure!(
        plans.iter().all(|plan| plan.scope != Scope::Managed),
        "{} will not last, and managed wiring serves every account; copy it to a system folder, and run that",
        running.display()
    );
    let outcome = if copy.is_symlink() && copy.exists() {
        "stays, since a package manager keeps it, and takes its place"
    } else if dry_run {
        "would become a copy of it"
    } else {
        let outcome = if copy.exists() { "has been replaced by a copy of it" } else { "is now a copy of it" };
        replace(&running, &copy).with_context(|| format!("cannot copy tenter to {}", copy.display()))?;
        outcome
    };
    say!("This tenter runs from a folder that will not last. {} {outcome}.", copy.display());
    Ok(())
}

/// In one step, since a hook may start at any moment.
fn replace(running: &Path, copy: &Path) -> Result<()> {
    let folder = copy.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    std::io::copy(&mut File::open(running)?, &mut new)?;
    new.as_file().set_permissions(running.metadata()?.permissions())?;
    new.as_file().sync_all()?;
    // Windows can rename a program that is running, and cannot replace it.
    if cfg!(windows) && copy.exists() {
        disk::rename(copy, &copy.with_extension("old"))?;
    }
    Ok(disk::put_in_place(new, copy)?)
}
