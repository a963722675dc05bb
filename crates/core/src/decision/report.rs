//! What one guest or action made of one event.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::config::{Action, Grant, Instance, Layer, OnError, Override};
use crate::digest::Digest;
use crate::output::Texts;

/// The rule under which a command that cannot be parsed is asked about.
pub const UNPARSED: &str = "unparsed";
/// The rule under which a call is asked about if no copy can be kept of what it destroys.
pub const NO_COPY: &str = "no-copy";

#[derive(Clone, Debug)]
pub struct Report {
    pub guest: String,
    pub layer: Layer,
    /// Its answer is recorded and changes nothing.
    pub observes: bool,
    pub is_action: bool,
    pub max_blocks: u32,
    pub result: Result<Answer, Failure>,
    pub trace: Trace,
}

impl Report {
    pub fn new(instance: &Instance, result: Result<Answer, Failure>) -> Self {
        let Instance { name, layer, observes, max_blocks, .. } = instance;
        let (guest, trace) = (name.clone(), Trace::default());
        Self { guest, layer: *layer, observes: *observes, is_action: false, max_blocks: *max_blocks, result, trace }
    }

    /// Takes out what the observed rules have found, as a report of its own that changes nothing.
    pub fn split_off_observed(&mut self, overrides: &BTreeMap<String, Override>) -> Option<Self> {
        let answer = self.result.as_mut().ok().filter(|_| !self.observes)?;
        let observed = answer.take_rules(|rule| overrides.get(rule) == Some(&Override::Observe));
        if observed.verdicts.is_empty() && observed.findings.is_empty() {
            return None;
        }
        let trace = Trace { digest: self.trace.digest, elapsed: self.trace.elapsed, ..Trace::default() };
        Some(Self { guest: self.guest.clone(), observes: true, result: Ok(observed), trace, ..*self })
    }

    pub fn of_action(action: &Action, answer: Answer) -> Self {
        let (&Action { layer, max_blocks, .. }, trace) = (action, Trace::default());
        Self { guest: action.label(), layer, observes: false, is_action: true, max_blocks, result: Ok(answer), trace }
    }
}

/// What a person may want to know of a run. No decision depends on it.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub digest: Option<Digest>,
    /// None of its interests held.
    pub uninterested: bool,
    /// For that reason it was not called.
    pub slept: bool,
    /// The rules that an exception has lifted.
    pub excepted: Vec<String>,
    pub elapsed: Duration,
    pub trail: Trail,
    /// Its prints and backtraces.
    pub output: String,
}

/// What a guest read, and what it was refused.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    pub read: BTreeSet<String>,
    pub refused: BTreeSet<String>,
    /// Those of the refused files that `grant.read` covers, and that are secret.
    pub secret: BTreeSet<String>,
}

impl Trace {
    pub fn millis(&self) -> f64 {
        self.elapsed.as_micros() as f64 / 1000.0
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: String,
    pub consequence: OnError,
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub verdicts: Vec<Verdict>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Note>,
    /// The tool's output, if its filter changed it.
    pub filtered: Option<Texts>,
    /// For the user, such as that an answer was dropped for want of a grant.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub kind: VerdictKind,
    pub rule: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VerdictKind {
    Allow,
    Warn,
    Ask,
    Deny,
    Rewrite(String),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: String,
    pub is_error: bool,
    pub message: String,
    pub path: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub text: String,
    pub priority: u8,
}

impl Answer {
    pub fn unparsed(cause: &str) -> Self {
        let message =
            format!("tenter cannot parse this command ({cause}), so it cannot be checked. Write it more simply.");
        let verdict = Verdict { kind: VerdictKind::Ask, rule: UNPARSED.to_owned(), message };
        Self { verdicts: vec![verdict], ..Self::default() }
    }

    /// Takes out the verdicts and findings of the chosen rules.
    pub fn take_rules(&mut self, is_chosen: impl Fn(&str) -> bool) -> Self {
        Self {
            verdicts: self.verdicts.extract_if(.., |verdict| is_chosen(&verdict.rule)).collect(),
            findings: self.findings.extract_if(.., |finding| is_chosen(&finding.id)).collect(),
            ..Self::default()
        }
    }

    /// Applies the user's overrides, then drops what the guest has no grant for. An observed rule is left as it is.
    pub fn constrain(mut self, overrides: &BTreeMap<String, Override>, grant: &Grant) -> Self {
        self.verdicts.retain_mut(|verdict| {
            verdict.kind = match overrides.get(&verdict.rule) {
                None | Some(Override::Observe) => return true,
                Some(Override::Allow) if grant.approve => VerdictKind::Allow,
                Some(Override::Pass | Override::Allow) => return false,
                Some(Override::Warn) => VerdictKind::Warn,
                Some(Override::Ask) => VerdictKind::Ask,
                Some(Override::Deny) => VerdictKind::Deny,
            };
            true
        });
        self.findings.retain_mut(|finding| {
            let choice = overrides.get(&finding.id).filter(|choice| **choice != Override::Observe);
            finding.is_error = choice.map_or(finding.is_error, |choice| *choice >= Override::Ask);
            choice.is_none_or(|choice| *choice >= Override::Warn)
        });
        self.verdicts.retain(|verdict| {
            let missing = match verdict.kind {
                VerdictKind::Allow if !grant.approve => "approve",
                VerdictKind::Rewrite(_) if !grant.rewrite => "rewrite",
                _ => return true,
            };
            let rule = &verdict.rule;
            self.notices.push(format!("rule {rule} was ignored: it needs `grant.{missing} = true` in a trusted file"));
            false
        });
        if self.filtered.take_if(|_| !grant.redact).is_some() {
            self.notices.push("its filter was ignored: it needs `grant.redact = true` in a trusted file".to_owned());
        }
        self
    }
}
