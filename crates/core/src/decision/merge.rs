//! Weighing the guests' answers against one another.

use super::context::{self, Piece};
use super::reasons::{Line, within_budget};
use super::{
    ACTION_LINE_LIMIT, Decision, Failure, Finding, LINE_LIMIT, Report, Ruling, TEXT_BUDGET, UNPARSED, VerdictKind,
    line, line_within, room,
};
use crate::config::{Layer, OnError};
use crate::event::EventName;
use crate::text;

/// Deny over ask over allow over pass; reasons and context in the order of the reports.
pub fn merge(event: EventName, reports: &[Report], context_budget: usize) -> Decision {
    let mut tally = Tally::default();
    for report in reports.iter().filter(|report| !report.observes) {
        tally.add(event, report);
    }
    tally.decide(event, context_budget)
}

/// What this report alone would come to, even if it only observes.
pub fn alone(event: EventName, report: &Report) -> Decision {
    let mut tally = Tally::default();
    tally.add(event, report);
    tally.decide(event, TEXT_BUDGET)
}

#[derive(Default)]
struct Tally<'a> {
    reasons: Vec<(Ruling, Line)>,
    pieces: Vec<Piece<'a>>,
    rewrites: Vec<(&'a str, Line)>,
    notices: Vec<Line>,
    has_failure: bool,
    has_unparsed: bool,
}

impl<'a> Tally<'a> {
    fn add(&mut self, event: EventName, report: &'a Report) {
        let (guest, limit) =
            (&report.guest, room(event, if report.is_action { ACTION_LINE_LIMIT } else { LINE_LIMIT }));
        let answer = match &report.result {
            Ok(answer) => answer,
            Err(failure) => return self.add_failure(event, report, failure),
        };
        // What refuses comes first, so that it is never the part that is cut.
        let (mut verdicts, mut findings) = (Vec::from_iter(&answer.verdicts), Vec::from_iter(&answer.findings));
        verdicts.sort_by_key(|verdict| verdict.kind != VerdictKind::Deny);
        findings.sort_by_key(|finding| !finding.is_error);
        for verdict in verdicts {
            let said = line_within(limit, &format!("{guest}.{}", verdict.rule), &verdict.message);
            match &verdict.kind {
                VerdictKind::Ask if verdict.rule == UNPARSED && self.has_unparsed => {}
                VerdictKind::Ask => {
                    self.has_unparsed |= verdict.rule == UNPARSED;
                    self.object(event, report, Ruling::Ask, said);
                }
                VerdictKind::Deny => self.object(event, report, Ruling::Deny, said),
                VerdictKind::Allow => self.reasons.push((Ruling::Allow.at(event), (report.layer, said))),
                VerdictKind::Rewrite(command) if event == EventName::PreTool => {
                    self.rewrites.push((command, (report.layer, said.clone())));
                    self.warn(event, report, said);
                }
                VerdictKind::Warn | VerdictKind::Rewrite(_) => self.warn(event, report, said),
            }
        }
        let blocks = answer.findings.iter().any(|finding| finding.is_error);
        for finding in findings {
            let severity = if blocks && !finding.is_error { "warning: " } else { "" };
            let said =
                line_within(limit, &format!("{guest}.{}", finding.id), &format!("{severity}{}", located(finding)));
            if blocks { self.object(event, report, Ruling::Block, said) } else { self.warn(event, report, said) }
        }
        let notes = answer.notes.iter().filter(|note| !note.text.trim().is_empty());
        self.pieces.extend(notes.map(|note| Piece::new(report, text::printable(note.text.trim()), note.priority)));
        self.notices.extend(answer.notices.iter().map(|message| (report.layer, line(guest, message))));
    }

    fn add_failure(&mut self, event: EventName, report: &Report, failure: &Failure) {
        self.has_failure = true;
        let said = (report.layer, line_within(room(event, LINE_LIMIT), &report.guest, &failure.cause));
        let ruling = match failure.consequence {
            OnError::Pass => Ruling::Pass,
            OnError::Ask => Ruling::Ask.at(event),
            OnError::Deny => Ruling::Deny.at(event),
        };
        if ruling == Ruling::Pass { self.notices.push(said) } else { self.reasons.push((ruling, said)) }
    }

    /// Where there is nothing to refuse, an objection is still said.
    fn object(&mut self, event: EventName, report: &'a Report, ruling: Ruling, said: String) {
        match ruling.at(event) {
            Ruling::Pass => self.warn(event, report, said),
            ruling => self.reasons.push((ruling, (report.layer, said))),
        }
    }

    /// Context at a stop would send the agent back to work, so there a warning goes to the user.
    fn warn(&mut self, event: EventName, report: &'a Report, said: String) {
        if event.is_stop() {
            self.notices.push((report.layer, said))
        } else {
            self.pieces.push(Piece::new(report, said, u8::MAX))
        }
    }

    fn decide(mut self, event: EventName, context_budget: usize) -> Decision {
        if self.rewrites.iter().any(|(command, _)| *command != self.rewrites[0].0) {
            let conflict = line("tenter", "Guards ask for different rewrites of this command, so it is not run.");
            let sides = self.rewrites.iter().map(|(_, said)| said.clone());
            self.reasons.extend([(Layer::Managed, conflict)].into_iter().chain(sides).map(|said| (Ruling::Deny, said)));
        }
        let strongest = self.reasons.iter().map(|(ruling, _)| *ruling).max().unwrap_or(Ruling::Pass);
        let ruling = if strongest == Ruling::Allow && self.has_failure { Ruling::Pass } else { strongest };
        // A refusal also lists the asks, and only an allow lists the allows.
        let floor = ruling.clamp(Ruling::Allow, Ruling::Ask);
        let reasons = self.reasons.into_iter().filter(|(own, _)| (floor..=ruling).contains(own)).map(|(_, said)| said);
        let (context, dropped) = context::fit(self.pieces, context_budget);
        self.notices.extend(dropped.map(|message| (Layer::Managed, line("tenter", &message))));
        let budget = room(event, TEXT_BUDGET);
        Decision {
            ruling,
            reason: within_budget(reasons, budget).join("\n"),
            context,
            rewrite: self.rewrites.first().filter(|_| !ruling.refuses()).map(|(command, _)| (*command).to_owned()),
            redacted: None,
            notices: within_budget(self.notices, budget),
        }
    }
}

fn located(finding: &Finding) -> String {
    match (&finding.path, finding.line) {
        (Some(path), Some(line)) => format!("{path}:{line}: {}", finding.message),
        (Some(path), None) => format!("{path}: {}", finding.message),
        (None, _) => finding.message.clone(),
    }
}
