//! The stop, where a run moves on or the agent is sent back.

use tenter_sdk::prelude::*;

use crate::gate::{Gate, Standing};
use crate::turn;

/// The id of findings about the run as a whole.
pub const RUN: &str = "run";

pub fn judge(stop: &Event, mut gate: Gate<'_>) -> Result<Vec<Finding>> {
    let judged = gate.standing().and_then(|standing| Ok((standing, turn::only_answered(stop, &gate)?)));
    let (Standing { passing, mut findings }, only_answered) = match judged {
        Ok(judged) => judged,
        // The agent can do nothing about it.
        Err(error) => return Ok(tell_user(format!("The run `{}` was not judged: {error}.", gate.run.name))),
    };
    if gate.run.exhausted {
        return Ok(if only_answered { Vec::new() } else { exhausted(&gate, &findings) });
    }
    let phases = &gate.settings.phases;
    let has_advanced = passing > gate.run.complete.len();
    gate.run.complete = phases[..passing].iter().map(|phase| phase.name.clone()).collect();
    if has_advanced {
        gate.run.tries = 0;
    }
    let findings = match phases.get(passing) {
        None if has_advanced && gate.run.started.is_some() => {
            tell_user(format!("The run `{}` is complete. End it with `tenter run gates stop`.", gate.run.name))
        }
        None => Vec::new(),
        Some(_) if only_answered => Vec::new(),
        Some(phase) if gate.run.tries >= gate.max_tries(phase) => {
            gate.run.exhausted = true;
            exhausted(&gate, &findings)
        }
        Some(phase) => {
            gate.run.tries += 1;
            if let Some((last, instructions)) = findings.last_mut().zip(phase.instructions.as_ref()) {
                last.message += &format!(" In this phase: {}", gate.fill(instructions));
            }
            findings
        }
    };
    gate.run.save()?;
    Ok(findings)
}

fn exhausted(gate: &Gate<'_>, findings: &[Finding]) -> Vec<Finding> {
    let run = &gate.run;
    let remedy = if run.started.is_some() { "`tenter run gates reset`" } else { "your next prompt" };
    let mut said = tell_user(format!(
        "The run `{}` is exhausted after {} tries, so the agent may stop. It starts again with {remedy}.",
        run.name, run.tries
    ));
    said.extend(findings.iter().map(|finding| Finding::warning(&finding.id, &finding.message)));
    said
}

fn tell_user(message: String) -> Vec<Finding> {
    vec![Finding::warning(RUN, message)]
}
