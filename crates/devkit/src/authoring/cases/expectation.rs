//! What came of a step, held against what it expects.

use std::collections::BTreeSet;

use super::file::Case;
use tenter_core::decision::Ruling;
use tenter_core::event::EventName;
use tenter_core::names::named_enum;
use tenter_core::output::Texts;
use tenter_core::text;
use tenter_runtime::pipeline::Judgement;

named_enum! {
    pub enum Expect {
        Pass = "pass",
        Allow = "allow",
        Warn = "warn",
        Ask = "ask",
        Deny = "deny",
        Block = "block",
        Rewrite = "rewrite",
    }
}

pub struct Mismatch {
    pub key: &'static str,
    pub expected: String,
    pub actual: String,
}

/// A guest's name, and that of its rule or finding.
type Named = (String, String);

pub struct Actual {
    verdict: Expect,
    rules: BTreeSet<Named>,
    findings: BTreeSet<Named>,
    reasons: Vec<String>,
    notes: Vec<String>,
    rewrite: Option<String>,
    /// The tool's output as the model would get it.
    filtered: Option<String>,
    creates: BTreeSet<String>,
    /// What all the copies hold, as `tenter undo` names it.
    kept: BTreeSet<String>,
    errors: BTreeSet<String>,
    event: EventName,
    /// Some guest's manifest names the event.
    is_wanted: bool,
    pub is_woken: bool,
    /// What the model and the user are told.
    pub said: Vec<String>,
}

impl Actual {
    /// `unusable` has the name of each guest that could not be loaded, and the cause.
    pub fn of(Judgement { decision, round, .. }: &Judgement, unusable: &[(String, String)], is_wanted: bool) -> Self {
        let (mut rules, mut findings) = (BTreeSet::new(), BTreeSet::new());
        let (mut reasons, mut notes) = (vec![decision.reason.clone()], Vec::new());
        let mut errors: BTreeSet<_> = unusable.iter().map(|(guest, cause)| format!("{guest}: {cause}")).collect();
        for report in &round.reports {
            let named = |name: &String| (report.guest.clone(), name.clone());
            match &report.result {
                Err(failure) => _ = errors.insert(format!("{}: {}", report.guest, failure.cause)),
                Ok(_) if report.observes => {}
                Ok(answer) => {
                    rules.extend(answer.verdicts.iter().map(|verdict| named(&verdict.rule)));
                    findings.extend(answer.findings.iter().map(|finding| named(&finding.id)));
                    reasons.extend(answer.verdicts.iter().map(|verdict| verdict.message.clone()));
                    reasons.extend(answer.findings.iter().map(|finding| finding.message.clone()));
                    notes.extend(answer.notes.iter().map(|note| note.text.clone()));
                }
            }
        }
        reasons.retain(|reason| !reason.is_empty());
        notes.retain(|note| !note.trim().is_empty());
        let verdict = match decision.ruling {
            Ruling::Pass | Ruling::Allow if decision.rewrite.is_some() => Expect::Rewrite,
            Ruling::Pass if rules.is_empty() && findings.is_empty() => Expect::Pass,
            Ruling::Pass => Expect::Warn,
            Ruling::Allow => Expect::Allow,
            Ruling::Ask => Expect::Ask,
            Ruling::Deny => Expect::Deny,
            Ruling::Block => Expect::Block,
        };
        let scaffolds = round.pending.iter().filter_map(|pending| pending.scaffold.as_ref());
        let creates = scaffolds.flat_map(|scaffold| scaffold.paths().cloned()).collect();
        let said = [&decision.reason, &decision.context].into_iter().chain(&decision.notices);
        let said = said.filter(|text| !text.is_empty() && errors.is_empty()).cloned().collect();
        let original = round.event_context.event.output.as_ref().map(|output| &output.texts);
        let filtered = decision.redacted.as_ref().map(|redacted| &redacted.texts).or(original).map(Texts::text);
        let (copies, _) = round.event_context.workspace.shelf().all();
        Self {
            verdict,
            rules,
            findings,
            reasons,
            notes,
            rewrite: decision.rewrite.clone(),
            filtered,
            creates,
            kept: copies.iter().flat_map(|copy| copy.names()).collect(),
            event: round.event_context.event.name,
            is_wanted: is_wanted || !errors.is_empty(),
            is_woken: round.reports.iter().any(|report| !report.trace.slept) || !errors.is_empty(),
            errors,
            said,
        }
    }

    pub fn compare(&self, step: &Case) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        let mut require = |key, holds: bool, expected: String, actual: String| {
            mismatches.extend((!holds).then_some(Mismatch { key, expected, actual }));
        };
        // A guard that fails denies, and that must not pass for the deny that was expected.
        let is_expected = |error: &String| step.error.as_ref().is_some_and(|part| error.contains(part));
        let holds = self.errors.iter().all(is_expected) && self.errors.is_empty() == step.error.is_none();
        let errors = if self.errors.is_empty() { "none".to_owned() } else { text::joined(&self.errors, "\n") };
        require("error", holds, step.error.as_deref().map_or("none".to_owned(), containing), errors);
        if !holds && !self.errors.is_empty() {
            return mismatches;
        }

        // Whatever a step expects to be absent is absent if nobody listens, so it would test nothing.
        if let Some(expected) = step.woken.or((step.has_expectation() && !self.is_wanted).then_some(true)) {
            let actual = match (self.is_woken, self.is_wanted) {
                (true, _) => "a guest ran".to_owned(),
                (false, true) => "no guest was woken".to_owned(),
                (false, false) => format!("no guest wants `{}`; to expect that, write `woken = false`", self.event),
            };
            let said = if expected { "a guest runs" } else { "no guest runs" };
            require("woken", expected == self.is_woken, said.to_owned(), actual);
        }
        if let Some(expect) = step.expect {
            require("expect", expect == self.verdict, expect.to_string(), self.verdict.to_string());
        }
        for (key, expected, actual) in
            [("rules", &step.rules, &self.rules), ("findings", &step.findings, &self.findings)]
        {
            if let Some(expected) = expected {
                let names = actual.iter().map(|(guest, name)| format!("{guest}.{name}"));
                require(key, are_same(expected, actual), list(expected), list(names));
            }
        }
        if let Some(part) = &step.reason {
            let holds = self.reasons.iter().any(|reason| reason.contains(part));
            require("reason", holds, containing(part), quoted(self.reasons.first()));
        }
        if let Some(parts) = &step.notes {
            let has = |part: &String| self.notes.iter().any(|note| note.contains(part));
            let holds = parts.iter().all(has) && parts.is_empty() == self.notes.is_empty();
            require("notes", holds, list(parts.iter().map(|part| containing(part))), quoted(&self.notes));
        }
        if step.rewrite.is_some() {
            require("rewrite", step.rewrite == self.rewrite, quoted(&step.rewrite), quoted(&self.rewrite));
        }
        if let Some(text) = &step.filtered {
            let holds = self.filtered.as_deref() == Some(text.trim_end_matches('\n'));
            require("filtered", holds, quoted([text]), quoted(&self.filtered));
        }
        for (key, expected, actual) in [("creates", &step.creates, &self.creates), ("kept", &step.kept, &self.kept)] {
            if let Some(names) = expected {
                require(key, BTreeSet::from_iter(names.clone()) == *actual, list(names), list(actual));
            }
        }
        mismatches
    }
}

/// In any order, each with or without its guest's name.
fn are_same(expected: &[String], actual: &BTreeSet<Named>) -> bool {
    let means = |typed: &String, (guest, name): &Named| typed == name || *typed == format!("{guest}.{name}");
    expected.iter().all(|typed| actual.iter().any(|named| means(typed, named)))
        && actual.iter().all(|named| expected.iter().any(|typed| means(typed, named)))
}

fn containing(part: &str) -> String {
    format!("text with {part:?}")
}

fn quoted<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    list(texts.into_iter().map(|text| format!("{text:?}")))
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    Some(text::joined(items, ", ")).filter(|all| !all.is_empty()).unwrap_or("none".to_owned())
}
