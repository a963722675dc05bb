//! What a payload leaves out and earlier events tell.

use std::path::Path;

use super::host_state::HostState;
use crate::event_context::EventContext;
use crate::state::{Scope, Store};
use tenter_core::action::Access;
use tenter_core::decision::{Decision, Ruling};
use tenter_core::event::{Event, EventName, Outcome};
use tenter_core::paths;

const CWD: &str = "cwd";
/// The id of the last call that moved the shell, and where it began.
const LAST_MOVE: &str = "last-move";
const LAST_BLOCK: &str = "last-block";

pub fn recall(store: &Store, event: &mut Event) {
    let mut host_state = HostState::open(store, event.detail("parent-session").or(event.session.as_deref()));
    if event.cwd_is_stale
        && let Some(cwd) = host_state.get(Scope::Session, CWD)
    {
        event.cwd = cwd.into();
    }
    // After a call, a harness may report where the call has left the shell. Its paths count from where it began.
    if event.name == EventName::PostTool
        && event.shell().is_some_and(may_move)
        && let Some((call, start)) = host_state.get_json::<(String, String)>(Scope::Session, LAST_MOVE)
        && event.detail("call-id") == Some(&call)
    {
        event.cwd = start.into();
    }
    // Some harnesses send the reason for a blocked stop back as if it were a prompt.
    if event.name == EventName::Prompt
        && let Some((reason, prompt)) = host_state.get(Scope::Session, LAST_BLOCK).zip(event.text.as_ref())
    {
        event.by_person &= !prompt.contains(&reason);
    }
}

/// It spares most calls the reading of the state.
fn may_move(script: &str) -> bool {
    let script = script.to_ascii_lowercase();
    ["cd", "pushd", "chdir", "-location", "sl "].iter().any(|word| script.contains(word))
}

pub fn note(host_state: &mut HostState, event_context: &EventContext, decision: &Decision) {
    let event = &event_context.event;
    match event.name {
        EventName::Stop if decision.ruling == Ruling::Block => {
            host_state.set(Scope::Session, LAST_BLOCK, decision.reason.lines().next().map(str::to_owned));
        }
        // The reason comes back at once or never; later, it is the person who quotes it.
        EventName::Stop | EventName::Prompt => host_state.set(Scope::Session, LAST_BLOCK, None),
        EventName::PreTool if !event.cwd_is_stale => note_move(host_state, event_context),
        EventName::PostTool if event.cwd_is_stale => follow_shell(host_state, event_context),
        // A subagent's shell starts where its parent's is.
        EventName::SubagentStart if event.cwd_is_stale => {
            host_state.set(Scope::Session, CWD, Some(paths::text(&event.cwd)))
        }
        // A session that is resumed gets a new shell.
        EventName::SessionEnd if event.cwd_is_stale => host_state.set(Scope::Session, CWD, None),
        _ => {}
    }
}

/// A command that has not ended runs in the background, where it moves only itself.
fn follow_shell(host_state: &mut HostState, event_context: &EventContext) {
    let event = &event_context.event;
    if event.shell().is_some()
        && event.tool.as_ref().is_some_and(|tool| tool.outcome.get() != Outcome::Unknown)
        && let Ok(facts) = event_context.facts()
        && let Some(cwd) = facts.final_cwd.as_ref().filter(|cwd| Path::new(cwd) != event.cwd && Path::new(cwd).is_dir())
    {
        host_state.set(Scope::Session, CWD, Some(cwd.clone()));
    }
}

/// Only actions need this, and only for a call that also writes, so other calls do not pay for saving it.
fn note_move(host_state: &mut HostState, event_context: &EventContext) {
    let EventContext { event, workspace, .. } = event_context;
    if !workspace.config.actions.is_empty()
        && let Some(call) = event.detail("call-id").filter(|_| event.shell().is_some())
        && let Ok(facts) = event_context.facts()
        && facts.touches.iter().any(|touch| touch.access != Access::Read)
        && facts.final_cwd.as_ref().is_none_or(|cwd| Path::new(cwd) != event.cwd)
    {
        host_state.set_json(Scope::Session, LAST_MOVE, &(call, paths::text(&event.cwd)));
    }
}
