//! One past event judged again, and whether the difference is a real one.

use std::path::Path;

use serde::Serialize;

use crate::audit::{GuestRecord, Record};
use crate::pipeline::{Judgement, Pipeline};
use tenter_core::config::Layer;
use tenter_core::decision::{self, Decision, Receiver, Report, Ruling, TEXT_BUDGET};
use tenter_core::event::{self, Event, EventName, Subagent};
use tenter_core::names::named_enum;
use tenter_harness::PastCall;

const REWRITE: &str = "rewrite";

named_enum! {
    /// Why an event counts neither as changed nor as unchanged.
    pub enum Apart {
        Adapted = "adapted",
        Paused = "paused",
        Observed = "observed",
        Truncated = "truncated",
        Redacted = "redacted",
        Incomplete = "incomplete",
        Action = "action",
    }
}

pub enum Comparison {
    Unchanged,
    Changed(Change),
    Apart(Apart),
}

#[derive(Serialize)]
pub struct Change {
    pub old: &'static str,
    pub new: &'static str,
    /// As `GUEST.RULE`: those behind the new decision, or behind the old one if it is the stricter.
    pub rules: Vec<String>,
    pub reason: String,
}

pub struct Judges {
    pub tried: Pipeline,
    /// The current configuration, if a candidate is being tried.
    pub current: Option<Pipeline>,
}

impl Judges {
    pub fn compare(&mut self, record: &Record) -> Comparison {
        if record.truncated {
            return Comparison::Apart(Apart::Truncated);
        }
        let has_a_say = |guest: &GuestRecord| guest.action && !matches!(guest.verdict.as_str(), "pass" | "warn");
        if record.guests.iter().any(has_a_say) {
            return Comparison::Apart(Apart::Action);
        }
        let Some(event) = event_of(record, &self.tried.workspace.project.root) else {
            return Comparison::Apart(Apart::Incomplete);
        };
        let Judgement { decision, round, .. } = self.tried.rehearse(event.clone(), &Receiver::PERSON);
        let new = word(&decision);
        let (old, old_guests) = match record.ruling() {
            Some(logged) => (before_adapting(record, logged, new), record.guests.clone()),
            None => self.as_configured(event.clone()).unwrap_or((Ruling::Pass.name(), Vec::new())),
        };
        if old == new {
            let objects = |report: &Report| decision::alone(EventName::PreTool, report).ruling >= Ruling::Ask;
            return if record.ruling().is_some_and(|logged| logged != decision.ruling) {
                Comparison::Apart(Apart::Adapted)
            } else if decision.ruling < Ruling::Ask && round.reports.iter().any(|it| it.observes && objects(it)) {
                Comparison::Apart(Apart::Observed)
            } else {
                Comparison::Unchanged
            };
        }
        let was_awake = |report: &&Report| report.layer == Layer::Managed || !record.paused.contains(&report.guest);
        let awake: Vec<_> = round.reports.iter().filter(was_awake).cloned().collect();
        if word(&decision::merge(EventName::PreTool, &awake, TEXT_BUDGET)) == old {
            return Comparison::Apart(Apart::Paused);
        }
        // If the current configuration still decides as was logged, the missing credential made no difference.
        if record.is_redacted() && self.as_configured(event).is_none_or(|(current, _)| current != old) {
            return Comparison::Apart(Apart::Redacted);
        }
        let is_looser = old.parse().map_or(decision.ruling == Ruling::Pass, |old: Ruling| old > decision.ruling);
        let rules = if is_looser { rules(&old_guests, old) } else { rules(&guests(&round.reports), new) };
        Comparison::Changed(Change { old, new, rules, reason: decision.reason })
    }

    fn as_configured(&mut self, event: Event) -> Option<(&'static str, Vec<GuestRecord>)> {
        let judgement = self.current.as_mut()?.rehearse(event, &Receiver::PERSON);
        Some((word(&judgement.decision), guests(&judgement.round.reports)))
    }
}

/// As if it were made in the project at this root. Only for a call that is about to run: the text and the results that
/// other events turn on are not logged.
pub fn event_of(record: &Record, root: &Path) -> Option<Event> {
    if record.event != EventName::PreTool.name() {
        return None;
    }
    let call = PastCall {
        harness: record.harness.as_ref()?.parse().ok()?,
        id: None,
        time: record.time.clone(),
        session: record.session.clone(),
        cwd: record.cwd.clone()?,
        agent: record.agent_id.clone().map(|id| Subagent { id, kind: record.agent_type.clone() }),
        tool: record.tool.clone()?,
        input: record.input.clone()?,
    };
    let event = call.into_event(&record.project, root)?;
    Some(Event { time: record.moment().map_or(event.time, event::millis), is_replayed: true, ..event })
}

fn word(decision: &Decision) -> &'static str {
    if decision.ruling == Ruling::Pass && decision.rewrite.is_some() { REWRITE } else { decision.ruling.name() }
}

/// The log has what the harness was told. One that cannot ask got a deny, or a pass once the person had approved;
/// one that cannot rewrite got a deny.
fn before_adapting(record: &Record, logged: Ruling, new: &str) -> &'static str {
    let verdicts = || record.guests.iter().filter(|guest| !guest.observed).map(|guest| guest.verdict.as_str());
    let strongest = verdicts().filter_map(|verdict| verdict.parse().ok()).max().unwrap_or(Ruling::Pass);
    // Rewrites that conflict are a deny in every harness.
    let stood_for_rewrite = logged == Ruling::Deny && strongest < Ruling::Ask && new != logged.name();
    match strongest {
        Ruling::Ask => strongest.name(),
        _ if logged == Ruling::Pass && record.rewrite.is_some() => REWRITE,
        _ if stood_for_rewrite && verdicts().any(|verdict| verdict == REWRITE) => REWRITE,
        _ => logged.name(),
    }
}

fn guests(reports: &[Report]) -> Vec<GuestRecord> {
    reports.iter().map(|report| GuestRecord::of(EventName::PreTool, report)).collect()
}

/// A guest that failed has no rule, and stands for itself.
fn rules(guests: &[GuestRecord], verdict: &str) -> Vec<String> {
    let mut rules = Vec::new();
    for guest in guests.iter().filter(|guest| !guest.observed && guest.verdict == verdict) {
        rules.extend(guest.deciding_rules());
        rules.extend(guest.error.as_ref().map(|_| guest.name.clone()));
    }
    rules.sort();
    rules.dedup();
    rules
}
