//! From the guests' reports to one decision. Everything here is a pure function.

mod context;
mod receiver;
mod report;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::config::{Layer, OnError};
use crate::event::EventName;
use crate::names::named_enum;
use crate::text;
use context::Piece;
pub use receiver::Receiver;
pub use report::{Answer, Failure, Finding, Note, Report, Trace, UNPARSED, Verdict, VerdictKind};
pub use summary::Summary;

/// Below the 10,000 bytes or characters at which harnesses cut a hook's text.
pub const TEXT_BUDGET: usize = 9_500;
const LINE_LIMIT: usize = 2_000;

named_enum! {
    /// Weakest first. `Deny` refuses a tool call; `Block` refuses anything else.
    pub enum Ruling {
        Pass = "pass",
        Allow = "allow",
        Ask = "ask",
        Deny = "deny",
        Block = "block",
    }
}

impl Ruling {
    pub fn refuses(self) -> bool {
        self >= Self::Deny
    }

    /// The nearest ruling that means something at this event.
    fn at(self, event: EventName) -> Self {
        match self {
            Self::Block if event == EventName::PreTool => Self::Deny,
            _ if event == EventName::PreTool => self,
            Self::Ask | Self::Deny | Self::Block if event.can_be_refused() => Self::Block,
            _ => Self::Pass,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub ruling: Ruling,
    /// Never empty unless the ruling is a pass.
    pub reason: String,
    /// For the model.
    pub context: String,
    /// Shell text to run instead.
    pub rewrite: Option<String>,
    /// For the user.
    pub notices: Vec<String>,
}

impl Decision {
    pub fn pass() -> Self {
        Self { ruling: Ruling::Pass, reason: String::new(), context: String::new(), rewrite: None, notices: Vec::new() }
    }

    /// A fault in tenter itself: it denies a tool call, and neither drops a prompt nor holds up a stop.
    pub fn host_fault(event: EventName, cause: &str) -> Self {
        let message = line("tenter", cause);
        match event {
            EventName::PreTool => Self { ruling: Ruling::Deny, reason: message, ..Self::pass() },
            _ => Self { notices: vec![message], ..Self::pass() },
        }
    }

    pub fn notice(&mut self, message: impl AsRef<str>) {
        self.notices.push(line("tenter", message.as_ref()));
    }
}

/// Deny over ask over allow over pass; reasons and context in the order of the reports.
pub fn merge(event: EventName, reports: &[Report], context_budget: usize) -> Decision {
    let mut tally = Tally::default();
    for report in reports.iter().filter(|report| !report.observes) {
        tally.add(event, report);
    }
    tally.decide(context_budget)
}

/// What this report alone would come to, even if it only observes.
pub fn alone(event: EventName, report: &Report) -> Decision {
    let mut tally = Tally::default();
    tally.add(event, report);
    tally.decide(TEXT_BUDGET)
}

/// With the layer that said it.
type Line = (Layer, String);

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
        let guest = &report.guest;
        let answer = match &report.result {
            Ok(answer) => answer,
            Err(failure) => return self.add_failure(event, report, failure),
        };
        for verdict in &answer.verdicts {
            let said = line(&format!("{guest}.{}", verdict.rule), &verdict.message);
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
        for finding in &answer.findings {
            let severity = if blocks && !finding.is_error { "warning: " } else { "" };
            let said = line(&format!("{guest}.{}", finding.id), &format!("{severity}{}", located(finding)));
            if blocks { self.object(event, report, Ruling::Block, said) } else { self.warn(event, report, said) }
        }
        let notes = answer.notes.iter().filter(|note| !note.text.trim().is_empty());
        self.pieces.extend(notes.map(|note| Piece::new(report, text::printable(note.text.trim()), note.priority)));
        self.notices.extend(answer.withheld.iter().map(|message| (report.layer, line(guest, message))));
    }

    fn add_failure(&mut self, event: EventName, report: &Report, failure: &Failure) {
        self.has_failure = true;
        let said = (report.layer, line(&report.guest, &failure.cause));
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

    fn decide(mut self, context_budget: usize) -> Decision {
        if self.rewrites.iter().any(|(command, _)| *command != self.rewrites[0].0) {
            let conflict = line("tenter", "Guards ask for different rewrites of this command, so it is not run.");
            let sides = self.rewrites.iter().map(|(_, said)| said.clone());
            self.reasons.extend([(Layer::Managed, conflict)].into_iter().chain(sides).map(|said| (Ruling::Deny, said)));
        }
        let strongest = self.reasons.iter().map(|(ruling, _)| *ruling).max().unwrap_or(Ruling::Pass);
        let ruling = if strongest == Ruling::Allow && self.has_failure { Ruling::Pass } else { strongest };
        let floor = ruling.clamp(Ruling::Allow, Ruling::Ask);
        let reasons = self.reasons.into_iter().filter(|(own, _)| (floor..=ruling).contains(own)).map(|(_, said)| said);
        let (context, dropped) = context::fit(self.pieces, context_budget);
        self.notices.extend(dropped.map(|message| (Layer::Managed, line("tenter", &message))));
        Decision {
            ruling,
            reason: within_budget(reasons).join("\n"),
            context,
            rewrite: self.rewrites.first().filter(|_| !ruling.refuses()).map(|(command, _)| (*command).to_owned()),
            notices: within_budget(self.notices),
        }
    }
}

fn line(label: &str, message: &str) -> String {
    let (label, message) = (text::clip(label, 200), text::clip(message.trim(), LINE_LIMIT));
    text::clip(&text::printable(&format!("[{label}] {message}")), LINE_LIMIT)
}

fn located(finding: &Finding) -> String {
    match (&finding.path, finding.line) {
        (Some(path), Some(line)) => format!("{path}:{line}: {}", finding.message),
        (Some(path), None) => format!("{path}: {}", finding.message),
        (None, _) => finding.message.clone(),
    }
}

/// Drops repeats, which two instances of one guest produce, and counts what does not fit. A higher layer is served
/// first, and its guests take turns for the room, so that one with much to say silences no other.
fn within_budget(lines: impl IntoIterator<Item = Line>) -> Vec<String> {
    const ROOM_FOR_ADDITIONS: usize = 500;
    /// Each layer gets one line of this length, whatever the higher ones have to say.
    const SHORT_LINE: usize = 400;
    let mut seen = HashSet::new();
    let (layers, lines): (Vec<_>, Vec<_>) = lines.into_iter().filter(|(_, line)| seen.insert(line.clone())).unzip();
    let by_guest = lines.chunk_by(|one, next| guest_of(one) == guest_of(next));
    let mut turns: Vec<_> = by_guest.flat_map(|said| 0..said.len()).zip(0..).collect();
    let openers: BTreeMap<_, _> = layers.iter().enumerate().rev().map(|(index, layer)| (layer, index)).collect();
    let must_wait = |index: usize| openers[&layers[index]] != index || lines[index].len() > SHORT_LINE;
    turns.sort_unstable_by_key(|&(turn, index): &(usize, usize)| (must_wait(index), layers[index], turn, index));
    let mut used = 0;
    let fits = |index: &usize| {
        used += lines[*index].len() + 1;
        used <= TEXT_BUDGET - ROOM_FOR_ADDITIONS
    };
    let fitting: BTreeSet<_> = turns.into_iter().map(|(_, index)| index).take_while(fits).collect();
    let rest = (fitting.len() < lines.len()).then(|| format!("…and {} more.", lines.len() - fitting.len()));
    fitting.into_iter().map(|index| lines[index].clone()).chain(rest).collect()
}

fn guest_of(line: &str) -> Option<&str> {
    line.split(['.', ']']).next()
}
