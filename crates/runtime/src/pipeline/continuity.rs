//! What a payload leaves out and earlier events tell.

use std::path::Path;

use super::ledger::Ledger;
use crate::sandbox::Occasion;
use crate::state::{Scope, Store};
use tenter_core::decision::{Decision, Ruling};
use tenter_core::event::{Event, EventName, Outcome};
use tenter_core::paths;

const CWD: &str = "cwd";
const LAST_BLOCK: &str = "last-block";

pub fn recall(store: &Store, event: &mut Event) {
    let mut ledger = Ledger::open(store, event.detail("parent-session").or(event.session.as_deref()));
    if event.cwd_is_stale
        && let Some(cwd) = ledger.get(Scope::Session, CWD)
    {
        event.cwd = cwd.into();
    }
    // Some harnesses send the reason for a blocked stop back as if it were a prompt.
    if event.name == EventName::Prompt
        && let Some((reason, prompt)) = ledger.get(Scope::Session, LAST_BLOCK).zip(event.text.as_ref())
    {
        event.by_person &= !prompt.contains(&reason);
    }
}

pub fn note(ledger: &mut Ledger, occasion: &Occasion, decision: &Decision) {
    let event = &occasion.event;
    match event.name {
        EventName::Stop if decision.ruling == Ruling::Block => {
            ledger.set(Scope::Session, LAST_BLOCK, decision.reason.lines().next().map(str::to_owned));
        }
        // The reason comes back at once or never; later, it is the person who quotes it.
        EventName::Stop | EventName::Prompt => ledger.set(Scope::Session, LAST_BLOCK, None),
        EventName::PostTool if event.cwd_is_stale => follow_shell(ledger, occasion),
        // A subagent's shell starts where its parent's is.
        EventName::SubagentStart if event.cwd_is_stale => {
            ledger.set(Scope::Session, CWD, Some(paths::text(&event.cwd)))
        }
        // A session that is resumed gets a new shell.
        EventName::SessionEnd if event.cwd_is_stale => ledger.set(Scope::Session, CWD, None),
        _ => {}
    }
}

/// A command that has not ended runs in the background, where it moves only itself.
fn follow_shell(ledger: &mut Ledger, occasion: &Occasion) {
    let event = &occasion.event;
    if event.shell().is_some()
        && event.tool.as_ref().is_some_and(|tool| tool.outcome.get() != Outcome::Unknown)
        && let Ok(facts) = occasion.facts()
        && let Some(cwd) = facts.final_cwd.as_ref().filter(|cwd| Path::new(cwd) != event.cwd && Path::new(cwd).is_dir())
    {
        ledger.set(Scope::Session, CWD, Some(cwd.clone()));
    }
}
