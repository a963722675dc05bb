//! Checks that tenter itself runs, as actions of the configuration.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::config::Check;
use crate::gate::Gate;

/// How many bytes of a long output's start and end are shown. The host cuts a longer finding, and its end tells most.
const SHOWN: (usize, usize) = (400, 1400);

#[derive(Serialize, Deserialize)]
struct LastRun {
    /// The fingerprint of the files as it left them.
    at: String,
    succeeded: bool,
    output: String,
}

pub struct Fault {
    pub why: String,
    /// What a failed run printed.
    pub output: String,
    /// The host has yet to run the action for this event.
    pub is_waiting: bool,
}

/// Without an event to run it for, the last result counts.
pub fn fault(gate: &Gate<'_>, check: &Check, name: &str) -> Result<Option<Fault>> {
    let fault =
        |why, output, is_waiting| Some(Fault { why: format!("{} {why}.", check.subject()), output, is_waiting });
    let key = format!("action/{}", json!([name, &*check.paths]));
    let now = || gate.fingerprint(gate.watched(&check.paths));
    let mut last = State::project().get::<LastRun>(&key)?;
    // A script may read any file, even an ignored one, so a success is used again only if `paths` says which.
    let stands =
        !check.paths.is_empty() && last.as_ref().is_some_and(|it| it.succeeded && now().as_ref() == Ok(&it.at));
    if let Some(event) = gate.runs_actions_at.filter(|_| !stands) {
        let Some(run) = event.action(name)? else { return Ok(fault("has not run", String::new(), true)) };
        let output = if run.succeeded { String::new() } else { shortened(run.output.trim()) };
        let run = LastRun { at: now()?, succeeded: run.succeeded, output };
        State::project().set(&key, &run)?;
        last = Some(run);
    }
    Ok(match last {
        None => fault("has not run yet. tenter runs it when the agent stops", String::new(), false),
        Some(LastRun { succeeded: false, output, .. }) => {
            fault("failed. Fix the cause, and tenter runs it again", output, false)
        }
        Some(LastRun { at, .. }) if at != now()? => {
            fault("succeeded, but files have changed since. tenter runs it again", String::new(), false)
        }
        Some(_) => None,
    })
}

fn shortened(output: &str) -> String {
    if output.len() <= SHOWN.0 + SHOWN.1 {
        return output.into();
    }
    let [start, end] = [SHOWN.0, output.len() - SHOWN.1].map(|at| output.ceil_char_boundary(at));
    format!("{}\n[…]\n{}", &output[..start], &output[end..])
}
