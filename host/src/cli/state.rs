//! `tenter state`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::output::{self, say};
use crate::places::Folders;
use crate::text;
use crate::workspace::Workspace;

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
    let owners = |guest: Option<&String>| {
        let mut owners = workspace.store.owners();
        owners.retain(|owner| guest.is_none_or(|guest| owner.rsplit('.').next() == Some(guest)));
        owners
    };
    if let Some(Action::Reset { guest }) = &args.action {
        let owners = owners(Some(guest));
        ensure!(!owners.is_empty(), "`{guest}` has no state in {}", workspace.project.root.display());
        owners.iter().try_for_each(|owner| workspace.store.forget(owner))?;
        let done = format!("Reset the state of {guest}.");
        workspace.note_loosening("state", &done);
        say!("{done}");
        return output::exit(true);
    }

    let mut shown = Vec::new();
    for owner in owners(args.guest.as_ref()) {
        for document in workspace.store.documents(&owner) {
            match document {
                Ok(document) => shown.push((owner.clone(), document)),
                Err(error) => output::warn(format!("{error:#}")),
            }
        }
    }
    shown.retain(|(_, document)| !document.values.is_empty());
    if args.json {
        let entry = |(owner, document): &(String, crate::state::Document)| serde_json::json!({ "owner": owner, "session": document.session, "values": document.values });
        output::print_json(&shown.iter().map(entry).collect::<Vec<_>>())?;
    } else if shown.is_empty() {
        say!("Nothing is stored for {}.", workspace.project.root.display());
    }
    for (owner, document) in shown.iter().filter(|_| !args.json) {
        say!("{owner}  ({})", document.session.as_ref().map_or("project".to_owned(), |id| format!("session {id}")));
        document
            .values
            .iter()
            .for_each(|(key, value)| say!("    {key} = {}", text::clip(value, 200).replace('\n', "\\n")));
    }
    output::exit(true)
}
