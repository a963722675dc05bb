//! `tenter run`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, say, warn};
use tenter_core::config::Instance;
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
    let event = Event { args, by_person: true, ..Event::new(EventName::Command, "tenter", std::env::current_dir()?) };
    let mut pipeline = Pipeline::new(workspace);
    pipeline.only = Some(guest.clone());
    let judgement = if is_configured {
        pipeline.perform(event, &Receiver::PERSON)
    } else {
        pipeline.rehearse(event, &Receiver::PERSON)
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
