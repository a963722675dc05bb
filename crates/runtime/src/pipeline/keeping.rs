//! Keeping the copy that guests have asked for, and asking the person if that cannot be done.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use tenter_core::config::{Grant, Instance, Layer, Override};
use tenter_core::decision::{Answer, Decision, NO_COPY, Ruling, Verdict, VerdictKind};
use tenter_core::text;
use tenter_loss::copies::{Occasion, Plan};

use super::round::Round;
use crate::audit;

const CALL_LIMIT: usize = 300;

/// One guest's request for a copy.
pub struct Wish {
    layer: Layer,
    parts: BTreeSet<u32>,
    /// What its table makes of the rule `no-copy`.
    on_failure: Option<Override>,
}

impl Wish {
    pub fn new(instance: &Instance, only_warns: bool, parts: BTreeSet<u32>) -> Self {
        let on_failure = match instance.overrides.get(NO_COPY) {
            Some(Override::Observe) => Some(Override::Pass),
            chosen => chosen.copied().or(only_warns.then_some(Override::Warn)),
        };
        Self { layer: instance.layer, parts, on_failure }
    }
}

/// Returns the id of the copy, if this event has made a new one. A rehearsal only holds it against the limits.
pub fn keep(round: &mut Round, decision: &mut Decision, budget: usize, is_rehearsal: bool) -> Option<String> {
    let wishes = Vec::from_iter(round.pending.iter().filter_map(|pending| pending.wish.as_ref()));
    if wishes.is_empty() || decision.ruling.refuses() {
        return None;
    }
    let parts = BTreeSet::from_iter(wishes.iter().flat_map(|wish| &wish.parts).copied());
    let takes_copies = round.event_context.known_loss().is_some_and(|loss| loss.takes_copies);
    match copy(round, &parts, is_rehearsal) {
        // The copy is still made, since a delete that picks its files, as `find` does, may spare it.
        Ok(id) if takes_copies && !parts.is_empty() => {
            object(round, &anyhow!("it also deletes the folder in which tenter keeps its copies"));
            *decision = round.merge(budget);
            id
        }
        Ok(id) => {
            if decision.ruling == Ruling::Ask && !parts.is_empty() {
                decision.reason +=
                    "\n[tenter] A copy is kept first, and the user can bring it back with `tenter undo`.";
            }
            id
        }
        Err(error) => {
            object(round, &error);
            *decision = round.merge(budget);
            None
        }
    }
}

fn copy(round: &Round, parts: &BTreeSet<u32>, is_rehearsal: bool) -> Result<Option<String>> {
    let (event, workspace) = (&round.event_context.event, &round.event_context.workspace);
    let Some(loss) = round.event_context.known_loss() else { return Ok(None) };
    let plan = Plan::of(loss, parts)?;
    if is_rehearsal || plan.is_empty() {
        return Ok(None);
    }
    let call = event.shell().or(event.tool.as_ref().map(|tool| tool.name.as_str())).unwrap_or_default();
    // Its first line is enough to know it by, and the rest may be the text of a secret file.
    let call =
        text::clip(&audit::redact(&text::clip(call.trim().lines().next().unwrap_or_default(), 4096)), CALL_LIMIT);
    let occasion =
        Occasion { project: &workspace.project, session: event.session.as_deref(), call: &call, time: event.time };
    let (id, was_there) = plan.keep(&workspace.shelf(), &occasion)?;
    Ok((!was_there).then_some(id))
}

/// Adds a verdict to the answer of each guest that wanted the copy.
fn object(round: &mut Round, error: &anyhow::Error) {
    let message = format!("No copy can be kept of what this call destroys, so it cannot be undone: {error:#}.");
    for pending in &round.pending {
        let Some(wish) = &pending.wish else { continue };
        let verdict = Verdict { kind: VerdictKind::Ask, rule: NO_COPY.to_owned(), message: message.clone() };
        let overrides = wish.on_failure.map(|choice| (NO_COPY.to_owned(), choice)).into_iter().collect();
        let own = Answer { verdicts: vec![verdict], ..Answer::default() }.constrain(&overrides, &Grant::default());
        let report = round.reports.iter_mut().find(|it| (&it.guest, it.layer) == (&pending.guest, wish.layer));
        if let Some(answer) = report.and_then(|report| report.result.as_mut().ok()) {
            answer.verdicts.extend(own.verdicts);
        }
    }
}
