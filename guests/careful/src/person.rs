//! `/careful`, with which the person has every destructive command of one session asked about.

use common::slash::{self, Slash};
use tenter_sdk::prelude::*;

pub const COMMAND: &str = "careful";
pub const IMPERSONATION_RULE: &str = "prompt-by-agent";
/// The start of a key for each careful session, whose value is when it became so. The keys are in the project's state,
/// since some harnesses give a subagent a session of its own.
pub const SESSIONS: &str = "careful/";
/// As long as the host keeps a session's own state.
const KEPT_MILLISECONDS: u64 = 90 * 24 * 60 * 60 * 1000;

const ON: &str = "This session is now careful: tenter asks the user before every destructive command, even one that \
    would lose nothing, until they type `/careful off`.";
const OFF: &str = "This session is no longer extra careful: tenter's configuration decides what is asked about.";

pub fn has_asked(event: &Event) -> bool {
    is_careful(event.session())
}

pub fn obey(event: &Event) -> Result<Option<Note>> {
    match event.name() {
        "prompt" if event.by_person() => {
            let prompt = event.text().unwrap_or_default();
            let Some(slash) = Slash::parse(&prompt).filter(|slash| slash.name == COMMAND) else { return Ok(None) };
            if switches_off(&slash) {
                State::project().remove(&key(event.session())).map(|()| Some(Note::new(OFF)))
            } else {
                switch_on(event).map(|()| Some(Note::new(ON)))
            }
        }
        "subagent-start" if event.detail("parent-session").is_some_and(|parent| is_careful(Some(parent))) => {
            switch_on(event).map(|()| None)
        }
        _ => Ok(None),
    }
}

pub fn refuse_impersonation(event: &Event) -> Option<Verdict> {
    let message = "Only the user may send `/careful off`. Ask them to type it.";
    slash::is_sent_by_agent(event, COMMAND, switches_off).then(|| Verdict::deny(IMPERSONATION_RULE, message))
}

/// Any other words are the rest of the person's request, so a slip of the keys never loosens.
fn switches_off(slash: &Slash<'_>) -> bool {
    let first = slash.rest.split_whitespace().next().unwrap_or_default();
    slash.name == COMMAND && first.trim_end_matches(['.', ',']).eq_ignore_ascii_case("off")
}

fn switch_on(event: &Event) -> Result<()> {
    let state = State::project();
    for key in state.keys(SESSIONS) {
        if event.time().saturating_sub(state.get(&key)?.unwrap_or(0)) > KEPT_MILLISECONDS {
            state.remove(&key)?;
        }
    }
    state.set(&key(event.session()), &event.time())
}

fn is_careful(session: Option<String>) -> bool {
    State::project().get_text(&key(session)).is_some()
}

fn key(session: Option<String>) -> String {
    format!("{SESSIONS}{}", session.unwrap_or_default())
}
