//! `tenter build`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::output::{self, say};
use crate::authoring::Folder;
use crate::guest::{Artifact, Source};
use crate::places::Folders;
use crate::sandbox::{Caller, Sandbox};
use crate::text;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The guest's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let cache = Workspace::here(folders)?.cache;
    let file = Folder::at(&args.folder)?.build()?;
    let kilobytes = file.metadata()?.len().div_ceil(1000);
    output::warn(format!("Compiling {kilobytes} kB for this machine, so that no hook has to."));
    let artifact = Artifact::find(&Source::File(file.clone()), None, &cache)?;
    let guest =
        Sandbox::new(cache, Caller::Person)?.load(&artifact, true).with_context(|| file.display().to_string())?;
    say!("Built {} ({}).", file.display(), text::joined(guest.contract.roles.iter().map(|role| role.name()), ", "));
    output::exit(true)
}
