//! One turn, from the person's prompt to the stop: was there work in it?

use common::test_runs;
use tenter_sdk::Regex;
use tenter_sdk::prelude::*;

use crate::gate::Gate;

/// Keys in the session's state.
const AT_PROMPT: &str = "at-prompt";
const BRIEFED: &str = "briefed";

pub fn begin(gate: &mut Gate<'_>) -> Result<Option<Note>> {
    // A failure here must not cost the person their prompt; the stop reports it.
    State::session().set_text(AT_PROMPT, &gate.snapshot().unwrap_or_default())?;
    if gate.run.started.is_none() {
        // Gates that are always on would otherwise stay off for good after one bad turn.
        (gate.run.tries, gate.run.fewest_failing, gate.run.exhausted) = (0, None, false);
        return gate.run.save().map(|()| None);
    }
    let is_briefed = State::session().get::<Option<u64>>(BRIEFED)? == Some(gate.run.started);
    (!is_briefed).then(|| brief(gate)).transpose()
}

pub fn brief(gate: &Gate<'_>) -> Result<Note> {
    State::session().set(BRIEFED, &gate.run.started)?;
    let rule = "If you change files, you are sent back until every phase passes. Only the user resets or ends a run.";
    let rule = if gate.run.exhausted { "Only the user can reset it, with `tenter run gates reset`." } else { rule };
    Ok(Note::new(format!("{}\n{rule}", gate.status())).priority(200))
}

/// The agent's words can call for evidence, and never stand in for it.
pub fn only_answered(stop: &Event, gate: &Gate<'_>) -> Result<bool> {
    let is_unchanged = State::session().get_text(AT_PROMPT) == Some(gate.snapshot()?);
    Ok(is_unchanged && !Regex::new(test_runs::CLAIM)?.is_match(&stop.text().unwrap_or_default()))
}
