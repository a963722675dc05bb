//! One event put to every guest that wants it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exceptions::Judge;
use super::failure::{self, GuestError};
use super::runner::{Pending, Runner};
use crate::event_context::EventContext;
use tenter_core::config::{Instance, Layer, OnError};
use tenter_core::decision::{self, Decision, Report, TEXT_BUDGET, VerdictKind};
use tenter_core::event::{Event, EventName};
use tenter_core::guest::{Role, standard};
use tenter_core::output::{Redacted, Texts};

/// What each layer above the repository's has at least. An event is judged again after a rewrite or a change of
/// state, and by then lower layers may have used up its time.
const LAYER_RESERVE: Duration = Duration::from_secs(2);
const REGEX_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Round {
    /// None after one slow regex, so that no second one is left running.
    regex_timeout: Duration,
    pub event_context: Arc<EventContext>,
    pub reports: Vec<Report>,
    pub pending: Vec<Pending>,
    /// Guests that are of no use, though it changes nothing at this event.
    pub dormant_failures: Vec<Report>,
    /// Something was kept from the project's configuration because it is not trusted.
    pub held_back: bool,
    /// What the ceiling has taken from guests, in sentences. It is gathered only at the start of a session.
    pub capped: Vec<String>,
    /// Guests that the person has suspended.
    pub paused: Vec<String>,
    pub wants_session_record: bool,
    /// The tool's output as the filters so far have left it, if they changed it.
    redacted: Option<Redacted>,
}

impl Round {
    /// One in which no guest is asked.
    pub fn empty(event_context: Arc<EventContext>) -> Self {
        Self {
            regex_timeout: REGEX_TIMEOUT,
            event_context,
            reports: Vec::new(),
            pending: Vec::new(),
            dormant_failures: Vec::new(),
            held_back: false,
            capped: Vec::new(),
            paused: Vec::new(),
            wants_session_record: false,
            redacted: None,
        }
    }

    /// `only` is the name of the one guest to ask.
    pub fn run(runner: &mut Runner, event_context: Arc<EventContext>, only: Option<&str>, latest: Instant) -> Self {
        let workspace = event_context.workspace.clone();
        let time = event_context.event.time;
        let faults = workspace.config.faults.iter().filter(|fault| !workspace.is_paused("", fault.layer, time));
        let (event, ceiling) = (&event_context.event, &workspace.config.ceiling);
        let broken = faults.filter_map(|fault| failure::of_broken_file(fault, event, ceiling));
        let setbacks = workspace.managed.setbacks.iter().filter_map(|setback| failure::of_setback(setback, event));
        let (reports, held_back) = (setbacks.chain(broken).collect(), workspace.config.loosening_ignored);
        let mut round = Self { reports, held_back, ..Self::empty(event_context) };
        round.reports.reserve(workspace.config.guests.len());
        for guests in workspace.config.guests.chunk_by(|one, next| one.layer == next.layer) {
            if let Some(keep) =
                runner.keep_interim.filter(|_| !round.reports.is_empty() && !round.event_context.event.repeated)
            {
                keep(round.merge(TEXT_BUDGET));
            }
            let latest =
                if guests[0].layer.needs_trust() { latest } else { latest.max(Instant::now() + LAYER_RESERVE) };
            for instance in guests.iter().filter(|guest| only.is_none_or(|name| guest.name == name)) {
                if only.is_none() && workspace.is_paused(&instance.name, instance.layer, time) {
                    round.paused.push(instance.name.clone());
                } else {
                    round.consult(runner, instance, latest);
                }
            }
        }
        round.reports.extend_from_slice(&runner.from_actions);
        round
    }

    fn consult(&mut self, runner: &mut Runner, instance: &Instance, latest: Instant) {
        let event_context = self.event_context.clone();
        let event = &event_context.event;
        let holds = match event.name {
            EventName::Command => Some(true),
            _ if instance.trusted => Some(instance.when.holds(event)),
            _ => instance.when.holds_within(event, self.regex_timeout),
        };
        let prepared = match holds {
            Some(false) => return,
            Some(true) => runner.prepare(instance, latest),
            None => {
                self.regex_timeout = Duration::ZERO;
                Err(GuestError::unloadable(anyhow::anyhow!("a `when` regex in this project takes too long to match")))
            }
        };
        match prepared {
            Ok(prepared) => {
                self.wants_session_record |= prepared.manifest.wants_session_record();
                self.held_back |= instance.is_held_back(&prepared.manifest);
                if event.name == EventName::SessionStart {
                    let cut = instance.over_ceiling(&prepared.manifest);
                    self.capped.extend(cut.map(|cut| format!("{} {cut}.", instance.name)));
                }
                if prepared.manifest.wants_event(event) && !(event.waiting && prepared.roles.contains(&Role::Validator))
                {
                    let (mut report, pending) = runner.run(instance, &prepared, &event_context, self.output(), latest);
                    Judge { runner, instance, prepared: &prepared, event_context: &event_context, latest }
                        .apply(&mut report);
                    self.take_in_filter(&report, instance.grant(&prepared.manifest).redact);
                    let observed = report.split_off_observed(&instance.overrides);
                    self.reports.push(report);
                    self.reports.extend(observed);
                    self.pending.extend(pending);
                }
            }
            Err(error) => {
                let counts = error.bears_on(instance, event) && !event.waiting;
                let report = error.report(instance, event, &event_context.workspace.config.ceiling);
                self.take_in_filter(&report, counts && instance.is_granted_redact());
                let list = if counts { &mut self.reports } else { &mut self.dormant_failures };
                list.push(report);
                // A slip in a default guard's table must not switch that guard off.
                if matches!(error, GuestError::Misconfigured { .. } | GuestError::Forbidden { .. })
                    && instance.is_default
                    && instance.location.is_some()
                    && event.name != EventName::Command
                    && let Some(guest) = standard::named(&instance.name)
                {
                    self.consult(runner, &Instance::default_guard(guest), latest);
                }
            }
        }
    }

    fn output(&self) -> Option<&Texts> {
        let original = self.event_context.event.output.as_ref().map(|output| &output.texts);
        self.redacted.as_ref().map(|redacted| &redacted.texts).or(original)
    }

    /// Output that a filter could not check is withheld, unless that guest's failure is to pass.
    fn take_in_filter(&mut self, report: &Report, may_redact: bool) {
        if !may_redact || report.observes || self.redacted.as_ref().is_some_and(|redacted| redacted.is_withheld) {
            return;
        }
        let texts = match &report.result {
            Ok(answer) => answer.filtered.clone(),
            Err(failure) if failure.consequence == OnError::Pass => None,
            Err(_) => self.output().filter(|texts| texts.all.iter().any(|it| !it.is_empty())).map(Texts::withheld),
        };
        if let Some(texts) = texts {
            self.redacted = Some(Redacted { texts, is_withheld: report.result.is_err() });
        }
    }

    /// How much the managed guests have to tell the model.
    pub fn managed_context(&self) -> usize {
        let managed: Vec<_> = self.reports.iter().filter(|report| report.layer == Layer::Managed).cloned().collect();
        decision::merge(self.event_context.event.name, &managed, TEXT_BUDGET).context.len()
    }

    pub fn merge(&self, context_budget: usize) -> Decision {
        let mut decision = decision::merge(self.event_context.event.name, &self.reports, context_budget);
        decision.redacted.clone_from(&self.redacted);
        if self.redacted.as_ref().is_some_and(|redacted| redacted.is_withheld) {
            decision.notice("A filter failed on a tool's output. `tenter log` names the cause.");
        }
        decision
    }

    /// Has every guest judge the rewritten command instead. The rewrites that led to it are kept, so that a different
    /// one in this round is a conflict; a guard that would rewrite its own result again is not heard twice.
    pub fn replay_rewritten(self, runner: &mut Runner, rewritten: Event, latest: Instant) -> Self {
        let mut round = Self::run(runner, self.event_context.rewritten(rewritten), None, latest);
        let is_rewrite = |verdict: &decision::Verdict| matches!(verdict.kind, VerdictKind::Rewrite(_));
        for mut earlier in self.reports {
            let Ok(answer) = &mut earlier.result else { continue };
            answer.verdicts.retain(is_rewrite);
            if answer.verdicts.is_empty() {
                continue;
            }
            let whose = (&earlier.guest, earlier.layer, earlier.observes);
            let later = round.reports.iter_mut().find(|it| (&it.guest, it.layer, it.observes) == whose);
            match later.and_then(|report| report.result.as_mut().ok()) {
                Some(later) => {
                    later.verdicts.retain(|verdict| !is_rewrite(verdict));
                    later.verdicts.append(&mut answer.verdicts);
                }
                None => round.reports.push(earlier),
            }
        }
        round
    }
}
