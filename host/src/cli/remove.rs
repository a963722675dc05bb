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
    /// A guest, an action or, with --scope managed, an included policy
    guest: String,
    /// [default: the lowest file that names the guest]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

pub fn main(Args { guest, scope }: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    if let Some(scope) = scope_of_action(guest, *scope, &pipeline.workspace)? {
        let mut edit = Edit::open(scope, &pipeline.workspace)?;
        let (name, path) = (guest.strip_prefix("actions.").unwrap_or(guest), edit.path.clone());
        ensure!(edit.draft.has_action(name), "{} has no action `{name}`", path.display());
        edit.draft.remove_action(name);
        edit.save(&[], &mut pipeline)?;
        say!("Removed actions.{name} in {}.", path.display());
        return output::exit(true);
    }
    if *scope == Some(Scope::Managed) && remove_include(guest, &mut pipeline)? {
        return output::exit(true);
    }
    let mut edit = Edit::open(Scope::for_guest(guest, *scope, &pipeline.workspace)?, &pipeline.workspace)?;
    let path = edit.path.clone();
    // With no table, a default guard would only come back.
    let done = if standard::is_default(guest.as_str()) {
        edit.draft.set(guest, &["enabled"], false)?;
        "Switched off the default guard"
    } else {
        let has_exceptions = edit.parsed()?.exceptions.iter().any(|exception| exception.guest == *guest);
        ensure!(edit.existing(guest).is_some() || has_exceptions, "{} has no guest `{guest}`", path.display());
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

/// False if the name is no included policy's, or a guest in that file has it too.
fn remove_include(name: &str, pipeline: &mut Pipeline) -> Result<bool> {
    let mut edit = Edit::open(Scope::Managed, &pipeline.workspace)?;
    let (own, path) = (name.strip_prefix("includes.").unwrap_or(name), edit.path.clone());
    if edit.existing(name).is_some() || !edit.parsed()?.team.includes.contains_key(own) {
        return Ok(false);
    }
    edit.draft.remove_include(own);
    edit.save(&[], pipeline)?;
    say!("Removed includes.{own} in {}.", path.display());
    Ok(true)
}

/// `None` if the name is no action's, or a guest has it too.
fn scope_of_action(name: &str, chosen: Option<Scope>, workspace: &Workspace) -> Result<Option<Scope>> {
    let config = &workspace.config;
    let is_guest = standard::is_default(name) || config.files.iter().any(|file| file.entry(name).is_some());
    let all = config.files.iter().flat_map(|file| &file.actions).chain(&config.actions);
    let named = all.filter(|action| action.label() == name || (action.name == name && !is_guest));
    let Some(action) = named.max_by_key(|action| action.layer) else { return Ok(None) };
    let scope = chosen.or(Scope::of(action.layer));
    ensure!(scope.is_some(), "`{name}` is set by {}, which only its owner may change", action.location.file.display());
    Ok(scope)
}
