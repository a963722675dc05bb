//! `tenter state`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::output::{self, one_line, say};
use tenter_core::places::Folders;
use tenter_core::{paths, text};
use tenter_runtime::state::Document;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Show only this guest's
    guest: Option<String>,
    /// Print JSON, with whole values
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Forget all that a guest remembers in this worktree
    #[command(alias = "clear")]
    Reset { guest: String },
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    match &args.action {
        Some(Action::Reset { guest }) => reset(guest, &workspace)?,
        None => show(args, &workspace)?,
    }
    output::exit(true)
}

fn reset(guest: &str, workspace: &Workspace) -> Result<()> {
    let owners = owners(Some(guest), workspace);
    ensure!(!owners.is_empty(), "`{guest}` has no state in {}", workspace.project.root.display());
    owners.iter().try_for_each(|owner| workspace.store.forget(owner))?;
    let done = format!("Reset the state of {guest}.");
    workspace.note_loosening("state", &done);
    say!("{done}");
    Ok(())
}

/// Programs read this: keys may be added, and never changed or removed.
#[derive(Serialize)]
struct Entry {
    owner: String,
    session: Option<String>,
    values: BTreeMap<String, String>,
}

fn show(args: &Args, workspace: &Workspace) -> Result<()> {
    let mut entries = Vec::new();
    for owner in owners(args.guest.as_deref(), workspace) {
        for document in workspace.store.documents(&owner) {
            match document {
                Ok(Document { values, .. }) if values.is_empty() => {}
                Ok(Document { session, values, .. }) => entries.push(Entry { owner: owner.clone(), session, values }),
                Err(error) => output::warn(format!("{error:#}")),
            }
        }
    }
    if args.json {
        return output::print_json(&json!({ "project": paths::text(&workspace.project.root), "state": entries }));
    }
    if entries.is_empty() {
        say!("Nothing is stored for {}.", workspace.project.root.display());
    }
    for Entry { owner, session, values } in entries {
        say!("{owner}  ({})", session.map_or("project".to_owned(), |id| format!("session {id}")));
        for (key, value) in values {
            say!("    {key} = {}", one_line(&text::clip(&value, 200)));
        }
    }
    Ok(())
}

/// An owner is `LAYER.GUEST`.
fn owners(guest: Option<&str>, workspace: &Workspace) -> Vec<String> {
    let mut owners = workspace.store.owners();
    owners.retain(|owner| guest.is_none() || owner.rsplit('.').next() == guest);
    owners
}
