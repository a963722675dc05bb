//! A hook that is wired in two places runs twice for one event. The second run must not repeat the first one's
//! context or count anything again.

use serde::{Deserialize, Serialize};

use super::host_state::HostState;
use crate::event_context::EventContext;
use crate::state::Scope;
use tenter_core::decision::{Decision, Ruling};
use tenter_core::digest::Digest;
use tenter_core::event::EventName;

const KEY: &str = "answered";
/// Longer than any hook may run.
const MEMORY_MS: u64 = 30_000;
const REMEMBERED: usize = 32;

#[derive(Serialize, Deserialize)]
struct Answered {
    digest: Digest,
    time: u64,
    /// The same payload from a wiring that is already here is a new event, such as a repeated stop.
    wirings: Vec<String>,
    ruling: Ruling,
    reason: String,
    rewrite: Option<String>,
}

/// What is left to say, if another wiring has answered this event.
pub fn earlier_answer(host_state: &mut HostState, event_context: &EventContext, wiring: &str) -> Option<Decision> {
    let mut answers = recent(host_state, event_context);
    // Most hooks are wired once, and need not pay for the digest of a payload.
    answers.iter().find(|answer| answer.wirings.iter().all(|other| other != wiring))?;
    let digest = identity(event_context);
    let first = answers
        .iter_mut()
        .find(|answer| answer.digest == digest && answer.wirings.iter().all(|other| other != wiring))?;
    first.wirings.push(wiring.to_owned());
    // A refusal is repeated, in case the harness hears only one of the two.
    let decision = match event_context.event.name {
        EventName::PreTool | EventName::Prompt => Decision {
            ruling: first.ruling,
            reason: first.reason.clone(),
            rewrite: first.rewrite.clone(),
            ..Decision::pass()
        },
        _ => Decision::pass(),
    };
    host_state.set_json(Scope::Session, KEY, &answers);
    Some(decision)
}

pub fn remember(host_state: &mut HostState, event_context: &EventContext, wiring: &str, decision: &Decision) {
    let (mut answers, digest) = (recent(host_state, event_context), identity(event_context));
    answers.retain(|answer| answer.digest != digest);
    answers.truncate(REMEMBERED);
    let Decision { ruling, reason, rewrite, .. } = decision.clone();
    answers.insert(
        0,
        Answered { digest, time: event_context.event.time, wirings: vec![wiring.to_owned()], ruling, reason, rewrite },
    );
    host_state.set_json(Scope::Session, KEY, &answers);
}

fn recent(host_state: &mut HostState, event_context: &EventContext) -> Vec<Answered> {
    let mut answers: Vec<Answered> = host_state.get_json(Scope::Session, KEY).unwrap_or_default();
    answers.retain(|answer| answer.time.abs_diff(event_context.event.time) < MEMORY_MS);
    answers
}

/// Includes the configuration, so that a wiring that was pointed at a weaker one cannot answer for the other.
fn identity(event_context: &EventContext) -> Digest {
    let files = event_context.workspace.config.files.iter().map(|file| file.text.as_str());
    let event = &event_context.event;
    // Some harnesses show a hook the result with what an earlier hook has added to it, so only the call's id tells.
    let call = event.detail("call-id").zip(event.tool.as_ref()).filter(|_| event.name == EventName::PostTool);
    let call = call.map(|(id, tool)| format!("{id} {} {}", tool.name, tool.input));
    Digest::of_parts([event.name.name(), call.as_deref().unwrap_or(&event.payload)].into_iter().chain(files))
}
