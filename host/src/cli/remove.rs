//! `tenter remove`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::edit::{Edit, Scope};
use super::output::{self, say};
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    guest: String,
    /// [default: the lowest file that names the guest]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

pub fn main(Args { guest, scope }: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let mut edit = Edit::open(Scope::for_guest(guest, *scope, &pipeline.workspace)?, &pipeline.workspace)?;
    let path = edit.path.clone();
    // With no table, a default guard would only come back.
    let done = if standard::is_default(guest.as_str()) {
        edit.draft.set(guest, &["enabled"], false)?;
        "Switched off the default guard"
    } else {
        ensure!(edit.existing(guest).is_some(), "{} has no guest `{guest}`", path.display());
        edit.draft.remove(guest);
        "Removed"
    };
    edit.save(&[guest], &mut pipeline)?;
    say!("{done} {guest} in {}.", path.display());
    for remaining in Workspace::here(folders)?.config.guests.iter().filter(|instance| instance.name == *guest) {
        say!("It still runs from the {} layer, which this file cannot weaken.", remaining.layer);
    }
    output::exit(true)
}
