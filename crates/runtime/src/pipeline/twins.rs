//! A hook that is wired in two places runs twice for one event. The second run must not repeat the first one's
//! context or count anything again.

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::sandbox::Occasion;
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
pub fn echo(ledger: &mut Ledger, occasion: &Occasion, wiring: &str) -> Option<Decision> {
    let mut answers = recent(ledger, occasion);
    // Most hooks are wired once, and need not pay for the digest of a payload.
    answers.iter().find(|answer| answer.wirings.iter().all(|other| other != wiring))?;
    let digest = identity(occasion);
    let twin = answers
        .iter_mut()
        .find(|answer| answer.digest == digest && answer.wirings.iter().all(|other| other != wiring))?;
    twin.wirings.push(wiring.to_owned());
    // A refusal is repeated, in case the harness hears only one of the two.
    let decision = match occasion.event.name {
        EventName::PreTool | EventName::Prompt => Decision {
            ruling: twin.ruling,
            reason: twin.reason.clone(),
            rewrite: twin.rewrite.clone(),
            ..Decision::pass()
        },
        _ => Decision::pass(),
    };
    ledger.set_json(Scope::Session, KEY, &answers);
    Some(decision)
}

pub fn remember(ledger: &mut Ledger, occasion: &Occasion, wiring: &str, decision: &Decision) {
    let (mut answers, digest) = (recent(ledger, occasion), identity(occasion));
    answers.retain(|answer| answer.digest != digest);
    answers.truncate(REMEMBERED);
    let Decision { ruling, reason, rewrite, .. } = decision.clone();
    answers.insert(
        0,
        Answered { digest, time: occasion.event.time, wirings: vec![wiring.to_owned()], ruling, reason, rewrite },
    );
    ledger.set_json(Scope::Session, KEY, &answers);
}

fn recent(ledger: &mut Ledger, occasion: &Occasion) -> Vec<Answered> {
    let mut answers: Vec<Answered> = ledger.get_json(Scope::Session, KEY).unwrap_or_default();
    answers.retain(|answer| answer.time.abs_diff(occasion.event.time) < MEMORY_MS);
    answers
}

/// Includes the configuration, so that a wiring that was pointed at a weaker one cannot answer for the other.
fn identity(occasion: &Occasion) -> Digest {
    let files = occasion.workspace.config.files.iter().map(|file| file.text.as_str());
    Digest::of_parts([occasion.event.name.name(), &occasion.event.payload].into_iter().chain(files))
}
