//! `tenter run`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, say, warn};
use tenter_core::config::{Instance, Layer};
use tenter_core::decision::Receiver;
use tenter_core::event::{Event, EventName};
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The guest's name in the configuration, or a standard guest's
    guest: String,
    /// Passed to the guest as they are
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

pub fn main(Args { guest, args }: Args, folders: &Folders) -> Result<ExitCode> {
    let mut workspace = Workspace::here(folders)?;
    let is_configured = workspace.config.guests.iter().any(|instance| instance.name == guest);
    if !is_configured {
        let built_in = standard::named(&guest).ok_or_else(|| workspace.config.unknown_guest(&guest))?;
        workspace.config.guests.push(Instance::default_guard(built_in));
    }
    let cwd = std::env::current_dir()?;
    let event =
        || Event { args: args.clone(), by_person: true, ..Event::new(EventName::Command, "tenter", cwd.clone()) };
    if let Some(layer) = layer_that_creates(&guest, &workspace, folders, event)? {
        workspace.config.guests.retain(|instance| instance.name != guest || instance.layer == layer);
    }
    let mut pipeline = Pipeline::new(workspace);
    pipeline.only = Some(guest.clone());
    let judgement = if is_configured {
        pipeline.perform(event(), &Receiver::PERSON)
    } else {
        pipeline.rehearse(event(), &Receiver::PERSON)
    };
    // A guest that is not configured can report, but whatever it started would look set and do nothing.
    if !is_configured && judgement.round.pending.iter().any(|pending| pending.has_changes()) {
        bail!("`{guest}` is not configured, so this would have no effect; run `tenter add {guest}` first");
    }
    if !judgement.round.reports.iter().any(|report| report.guest == guest) {
        bail!("`{guest}` takes no commands");
    }
    let decision = &judgement.decision;
    for text in [&decision.context, &decision.reason].into_iter().filter(|text| !text.is_empty()) {
        say!("{text}");
    }
    decision.notices.iter().for_each(warn);
    output::exit(!decision.ruling.refuses() && judgement.saved)
}

/// Where several layers have one standard guest, a command that creates files goes only to the lowest that can create
/// them. Each would otherwise make its own.
fn layer_that_creates(
    guest: &str,
    workspace: &Workspace,
    folders: &Folders,
    event: impl Fn() -> Event,
) -> Result<Option<Layer>> {
    let namesakes = Vec::from_iter(workspace.config.guests.iter().filter(|instance| instance.name == guest));
    if namesakes.len() < 2 || namesakes.iter().any(|instance| instance.source.standard_name() != Some(guest)) {
        return Ok(None);
    }
    for instance in namesakes.into_iter().rev() {
        let mut alone = Workspace::here(folders)?;
        alone.config.guests = vec![instance.clone()];
        let pending = Pipeline::new(alone).rehearse(event(), &Receiver::PERSON).round.pending;
        if pending.iter().flat_map(|pending| &pending.scaffold).any(|scaffold| scaffold.paths().next().is_some()) {
            return Ok(Some(instance.layer));
        }
    }
    Ok(None)
}
