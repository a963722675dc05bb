//! What a payload leaves out and earlier events tell.

use std::path::Path;

use super::ledger::Ledger;
use crate::decision::{Decision, Ruling};
use crate::event::{Event, EventName};
use crate::sandbox::Occasion;
use crate::state::Scope;

const CWD: &str = "cwd";
const LAST_BLOCK: &str = "last-block";

pub fn recall(ledger: &mut Ledger, event: &mut Event) {
    if event.cwd_is_stale
        && let Some(cwd) = ledger.get(Scope::Session, CWD)
    {
        event.cwd = cwd.into();
    }
    // Gemini CLI sends the reason for a blocked stop back as if it were a prompt.
    if event.name == EventName::Prompt
        && event.harness == "gemini"
        && let Some((reason, prompt)) = ledger.get(Scope::Session, LAST_BLOCK).zip(event.text.as_ref())
    {
        event.by_person &= !prompt.contains(&reason);
    }
}

pub fn note(ledger: &mut Ledger, occasion: &Occasion, decision: &Decision) {
    let event = &occasion.event;
    if event.name == EventName::Stop && decision.ruling == Ruling::Block {
        ledger.set(Scope::Session, LAST_BLOCK, decision.reason.lines().next().map(str::to_owned));
    }
    if event.cwd_is_stale
        && event.name == EventName::PostTool
        && event.shell().is_some()
        && let Ok(facts) = occasion.facts()
        && let Some(cwd) = facts.final_cwd.as_ref().filter(|cwd| Path::new(cwd) != event.cwd && Path::new(cwd).is_dir())
    {
        ledger.set(Scope::Session, CWD, Some(cwd.clone()));
    }
}
