//! `tenter run`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, say, warn};
use crate::decision::Receiver;
use crate::event::{Event, EventName};
use crate::pipeline::Pipeline;
use crate::places::Folders;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The guest's name in the configuration
    guest: String,
    /// Passed to the guest as they are
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

pub fn main(Args { guest, args }: Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    if workspace.config.guests.iter().all(|instance| instance.name != guest) {
        return Err(workspace.config.unknown_guest(&guest));
    }
    let event = Event { args, by_person: true, ..Event::new(EventName::Command, "tenter", std::env::current_dir()?) };
    let mut pipeline = Pipeline::new(workspace);
    pipeline.only = Some(guest.clone());
    let judgement = pipeline.perform(event, &Receiver::PERSON);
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
