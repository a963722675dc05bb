//! What may be changed in each phase, and the edit that moves a run on within a turn.

use common::boundary::Boundary;
use tenter_sdk::prelude::*;

use crate::config::Phase;
use crate::gate::Gate;
use crate::stop::RUN;

pub const RULE: &str = "outside-phase";

/// A phase's checks are looked at only for an edit that a later phase allows. So tests that pass before the work is
/// done do not end the phase in which the work is allowed.
pub fn judge<'a>(event: &'a Event, mut gate: Gate<'a>) -> Result<Vec<Finding>> {
    let phases = &gate.settings.phases;
    let current = match gate.recorded() {
        all if all == phases.len() && gate.run.started.is_some() => return Ok(Vec::new()),
        // Gates that are always on begin again with the next piece of work.
        all if all == phases.len() => 0,
        recorded => recorded,
    };
    let Some(outside) = first_outside(event, &gate, &phases[current])? else { return Ok(Vec::new()) };
    let refusal = |gate: &Gate<'_>, way_forward: String| {
        let (name, allowed) = (&phases[current].name, allowed(gate, &phases[current]).unwrap_or_default());
        let said =
            format!("This would change `{}`, but the phase `{name}` lets you change {allowed}.", outside.shown());
        vec![Finding::error(RULE, format!("{said} {way_forward}"))]
    };
    let admits = |index: &usize| first_outside(event, &gate, &phases[*index]).is_ok_and(|it| it.is_none());
    let Some(later) = (current + 1..phases.len()).find(admits) else {
        let remedy =
            if gate.run.started.is_some() { "run `tenter run gates reset` or `stop`" } else { "widen `edits`" };
        let way_forward = format!("No later phase allows this call. If the task needs it, ask the user to {remedy}.");
        return Ok(refusal(&gate, way_forward));
    };
    let name = &phases[later].name;
    gate.runs_actions_at = Some(event);
    let standing = match gate.standing_of(current..later) {
        Ok(standing) => standing,
        Err(error) => return Ok(refusal(&gate, format!("It cannot be checked: {error}. Tell the user."))),
    };
    if standing.passing == later {
        gate.move_to(later);
        gate.run.save()?;
        let instructions = gate.fill(phases[later].instructions.as_deref().unwrap_or_default());
        return Ok(vec![Finding::warning(RUN, format!("The phase `{name}` begins. {instructions}").trim_end())]);
    }
    // The host runs no action for a call that is denied.
    if standing.waiting == standing.failing() {
        return Ok(vec![Finding::warning(
            RULE,
            format!("This is allowed only if the actions before `{name}` succeed."),
        )]);
    }
    let mut findings =
        refusal(&gate, format!("The phase `{name}` allows it. Settle what follows, then repeat the call."));
    findings.extend(standing.findings.iter().map(|finding| Finding::warning(&finding.id, &finding.message)));
    Ok(findings)
}

/// In words; none if the phase sets no limit.
pub fn allowed(gate: &Gate<'_>, phase: &Phase) -> Option<String> {
    let (inside, excepted) = entries(gate, phase)?;
    let listed = |paths: &[String]| format!("`{}`", paths.join("`, `"));
    let inside = if inside.is_empty() { "no file".into() } else { format!("only {}", listed(&inside)) };
    Some(if excepted.is_empty() { inside } else { format!("{inside}, and not {}", listed(&excepted)) })
}

fn first_outside<'e>(event: &'e Event, gate: &Gate<'_>, phase: &Phase) -> Result<Option<&'e Touch>> {
    let Some((mut inside, excepted)) = entries(gate, phase) else { return Ok(None) };
    inside.extend(gate.settings.ignore.iter().map(|it| gate.fill(it)));
    let boundary = Boundary::resolve(&inside, gate.project)?;
    let is_checked = |touch: &Touch| checked_files(gate, phase).any(|file| touch.relative == Some(file));
    let is_excepted = |touch| excepted.iter().any(|it| Touch::reaches(touch, &gate.file(it))) && !is_checked(touch);
    Ok(event.touches()?.iter().find(|touch| touch.changes() && (!boundary.admits(touch, event) || is_excepted(touch))))
}

/// What may change, and what is left out of that. A phase could never pass if its own files could not be written.
fn entries(gate: &Gate<'_>, phase: &Phase) -> Option<(Vec<String>, Vec<String>)> {
    let (mut inside, mut excepted) = (Vec::new(), Vec::new());
    for entry in phase.edits.as_ref()?.iter().map(|it| gate.fill(it)).chain(checked_files(gate, phase)) {
        match entry.strip_prefix('!') {
            Some(left_out) => excepted.push(left_out.to_owned()),
            None if !inside.contains(&entry) => inside.push(entry),
            None => {}
        }
    }
    Some((inside, excepted))
}

fn checked_files(gate: &Gate<'_>, phase: &Phase) -> impl Iterator<Item = String> {
    phase.checks.iter().filter_map(|check| check.file.as_deref()).map(|file| gate.file(file))
}
