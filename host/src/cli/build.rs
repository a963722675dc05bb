//! `tenter build`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::output::{self, say};
use tenter_core::guest::{Artifact, Source};
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_devkit::authoring::Folder;
use tenter_runtime::sandbox::{Caller, Sandbox};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The guest's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    build(&Folder::at(&args.folder)?, folders)?;
    output::exit(true)
}

pub fn build(folder: &Folder, folders: &Folders) -> Result<()> {
    let cache = Workspace::here(folders)?.cache;
    let file = folder.build()?;
    let artifact = Artifact::find(&Source::File(file.clone()), None, &cache)?;
    let mut sandbox = Sandbox::new(cache, Caller::Person)?;
    let guest = sandbox.load(&artifact, true).with_context(|| file.display().to_string())?;
    if let Some(trouble) = sandbox.cache_trouble {
        output::warn(format!("Its compiled code could not be kept, so every hook will compile it again: {trouble}"));
    }
    let roles = guest.contract.roles.iter().map(|role| role.name());
    let roles = text::joined(roles.chain(guest.contract.filters.then_some("filter")), ", ");
    say!("Built {} ({roles}, {} kB).", file.display(), file.metadata()?.len().div_ceil(1000));
    Ok(())
}
