//! A report in brief, for `check` and the log.

use super::{Report, Ruling, VerdictKind};
use crate::event::EventName;
use crate::text;

/// One guest's part, in a word, with the rules and the text behind it.
pub struct Summary {
    pub verdict: &'static str,
    pub rules: Vec<String>,
    pub reason: String,
}

impl Summary {
    pub fn of(event: EventName, report: &Report) -> Self {
        let alone = super::alone(event, report);
        let Ok(answer) = &report.result else {
            return Self { verdict: alone.ruling.name(), rules: Vec::new(), reason: alone.reason };
        };
        let verdicts = answer.verdicts.iter().map(|verdict| (&verdict.rule, &verdict.message));
        let said: Vec<_> =
            verdicts.chain(answer.findings.iter().map(|finding| (&finding.id, &finding.message))).collect();
        let rules = text::distinct(said.iter().map(|(rule, _)| (*rule).clone()));
        let rewrites = answer.verdicts.iter().any(|verdict| matches!(verdict.kind, VerdictKind::Rewrite(_)));
        let verdict = match alone.ruling {
            Ruling::Pass if rewrites => "rewrite",
            Ruling::Pass if answer.filtered.is_some() => "redact",
            Ruling::Pass if !rules.is_empty() => "warn",
            ruling => ruling.name(),
        };
        let warnings = || text::joined(said.iter().map(|(_, message)| message), "\n");
        Self { verdict, rules, reason: if alone.reason.is_empty() { warnings() } else { alone.reason } }
    }
}
