//! Exceptions. A verdict does not say which command it is about, so the guest judges the call again without the
//! excepted parts. What it then finds under that rule still stands.

mod flaws;
mod matching;
mod narrowest;
mod pattern;

use std::sync::Arc;
use std::time::Instant;

use tenter_core::config::{Except, Instance};
use tenter_core::decision::{Answer, Report, Verdict, VerdictKind};
use tenter_core::text;

use super::runner::{Prepared, Runner};
use crate::event_context::EventContext;
use matching::Covered;

/// One guest at one event.
pub(super) struct Judge<'a> {
    pub runner: &'a mut Runner,
    pub instance: &'a Instance,
    pub prepared: &'a Prepared,
    pub event_context: &'a Arc<EventContext>,
    pub latest: Instant,
}

impl Judge<'_> {
    /// Takes out of the report what the configuration's exceptions lift.
    pub fn apply(&mut self, report: &mut Report) {
        let (Ok(answer), event_context) = (&mut report.result, self.event_context) else { return };
        let reaching = event_context.workspace.config.exceptions.iter().filter(|it| it.reaches(self.instance));
        let all = Vec::from_iter(reaching.map(|exception| &exception.except));
        for rule in text::distinct(all.iter().map(|except| &except.rule)) {
            let own = Vec::from_iter(all.iter().copied().filter(|except| except.rule == *rule));
            let before = answer.verdicts.len() + answer.findings.len();
            self.lift(rule, &own, answer);
            if answer.verdicts.len() + answer.findings.len() < before {
                report.trace.excepted.push(rule.clone());
            }
        }
    }

    fn lift(&mut self, rule: &str, exceptions: &[&Except], answer: &mut Answer) {
        let covers = |path: &String| matching::covers_named(exceptions, path, &self.event_context.workspace);
        answer.findings.retain(|finding| finding.id != rule || !finding.path.as_ref().is_some_and(covers));
        let is_found = answer.verdicts.iter().any(|verdict| verdict.rule == rule)
            || answer.findings.iter().any(|finding| finding.id == rule);
        let Some(rest) = is_found.then(|| self.rest(exceptions)).flatten() else { return };
        // An allow is for the whole call, so with a part left out it is for nothing.
        let stands = |verdict: &Verdict| verdict.rule == rule && verdict.kind != VerdictKind::Allow;
        answer.verdicts.retain(|verdict| verdict.rule != rule);
        answer.verdicts.extend(rest.verdicts.into_iter().filter(stands));
        answer.findings.retain(|finding| finding.id != rule);
        answer.findings.extend(rest.findings.into_iter().filter(|finding| finding.id == rule));
    }

    /// The guest's answer about what the exceptions leave of the call. None if they cover nothing, or if it fails.
    fn rest(&mut self, exceptions: &[&Except]) -> Option<Answer> {
        match matching::covered(exceptions, self.event_context) {
            Covered::Nothing => None,
            Covered::All => Some(Answer::default()),
            Covered::Part(facts) => {
                let rest = self.event_context.with_facts(facts);
                self.runner.run(self.instance, self.prepared, &rest, None, self.latest).0.result.ok()
            }
        }
    }
}
