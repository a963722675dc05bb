//! `tenter approve`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, indented, say};
use tenter_core::event;
use tenter_core::places::Folders;
use tenter_runtime::pipeline::approvals::{self, Request};
use tenter_runtime::state::Store;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// From the refusal. With none, lists the calls that wait for approval
    id: Option<String>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let now = event::now();
    // The person's terminal need not be in the agent's project.
    let workspace = Workspace::here(folders)?;
    let stores = Store::all(&workspace.places.state);
    let mut waiting: Vec<_> = stores
        .iter()
        .flat_map(|store| approvals::waiting(store, now).into_iter().map(move |(id, request)| (store, id, request)))
        .collect();
    waiting.sort_by_key(|(_, _, request)| request.time);

    let Some(wanted) = args.id.as_deref().map(str::trim) else {
        waiting.retain(|(_, _, request)| !request.approved);
        waiting.iter().for_each(|(_, id, request)| show(id, request));
        if waiting.is_empty() {
            say!("No call waits for approval.");
        }
        return output::exit(true);
    };
    let Some((store, id, request)) = waiting.into_iter().rfind(|(_, id, _)| id.eq_ignore_ascii_case(wanted)) else {
        bail!("no refused call of the last day has the id `{wanted}`; `tenter approve` lists them");
    };
    approvals::approve(store, &id, request.clone(), now)?;
    workspace.note_loosening("approve", &format!("Approved {id} in {}: {}", request.dir, request.call));
    show(&id, &request);
    say!("Approved. The agent may make this exact call once, within a day.");
    output::exit(true)
}

fn show(id: &str, request: &Request) {
    say!("{id}  in {}\n{}\n{}", request.dir, indented(&request.call, 4), indented(&request.reason, 2));
}
