//! The stop, where a run moves on or the agent is sent back.

use tenter_sdk::Severity;
use tenter_sdk::prelude::*;

use crate::gate::{Gate, Standing};
use crate::turn;

/// The id of findings about the run as a whole.
pub const RUN: &str = "run";

pub fn judge<'a>(stop: &'a Event, mut gate: Gate<'a>) -> Result<Vec<Finding>> {
    let judged = turn::only_answered(stop, &gate).and_then(|only_answered| {
        gate.runs_actions_at = (!only_answered && !gate.run.exhausted).then_some(stop);
        Ok((gate.standing()?, only_answered))
    });
    let (standing, only_answered) = match judged {
        Ok(judged) => judged,
        // The agent can do nothing about it.
        Err(error) => return Ok(tell_user(format!("The run `{}` was not judged: {error}.", gate.run.name))),
    };
    let (failing, Standing { passing, mut findings, .. }) = (standing.failing(), standing);
    if gate.run.exhausted {
        return Ok(if only_answered { Vec::new() } else { exhausted(&gate, &findings) });
    }
    let phases = &gate.settings.phases;
    let has_advanced = passing > gate.run.complete.len();
    gate.move_to(passing);
    // Fewer failing checks than ever in this phase are progress too.
    if gate.run.fewest_failing.is_some_and(|fewest| failing < fewest) {
        gate.run.tries = 0;
    }
    gate.run.fewest_failing = Some(failing.min(gate.run.fewest_failing.unwrap_or(failing)));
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
            let last = findings.iter_mut().rfind(|finding| finding.severity == Severity::Error);
            if let Some((last, instructions)) = last.zip(phase.instructions.as_ref()) {
                last.message += &format!(" In this phase: {}", gate.fill(instructions));
            }
            // The host knows progress by the findings' ids, so a phase must not look like an earlier one.
            let mut earlier = phases[..passing].iter().flat_map(|phase| &phase.checks);
            if earlier.any(|check| findings.iter().any(|finding| finding.id == check.id)) {
                let said = format!("The phases before `{}` pass.", phase.name);
                findings.push(Finding::warning(format!("phase-{}", passing + 1), said));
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
