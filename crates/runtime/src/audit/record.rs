//! One line of the log. Fields may be added, and never changed or removed.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::{self, COMMAND_LIMIT, TEXT_LIMIT};
use super::redact::{MARK, redact};
use crate::view::Secrets;
use crate::workspace::Workspace;
use tenter_core::config::{Action, Layer};
use tenter_core::decision::{Decision, Report, Ruling, Summary, VerdictKind};
use tenter_core::digest::Digest;
use tenter_core::event::{self, Event, EventName, Outcome};
use tenter_core::project::Project;
use tenter_core::stored::{self, Unusable};
use tenter_core::{paths, text};

const FORMAT: u32 = 1;
const GUEST_LIMIT: usize = 100;
const LIST_LIMIT: usize = 20;

/// Names are text, so that a line from a later version with a new event or ruling still opens.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Record {
    pub format: u32,
    /// RFC 3339, in UTC.
    pub time: String,
    /// An event's name, `action` for an action's run, or the command of a person who loosened something.
    pub event: String,
    pub project: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_type: Option<String>,
    /// Why a session started or ended, in the harness's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// Ties together the lines of a call that needed the person, also where the harness gives it no id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_digest: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Value>,
    /// Part of the input was left out for its size.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub succeeded: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<String>,
    /// The digest of a refused call that the person can approve. It starts with the id for `tenter approve`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Digest>,
    /// The call passed because of `tenter approve`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// At post-tool, `ask` or `approval` if the call needed that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran_after: Option<String>,
    /// `crash`, `deadline` or `error`, if tenter itself failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    pub guests: Vec<GuestRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<ActionRecord>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ActionRecord {
    pub name: String,
    pub layer: String,
    /// The event that it ran at.
    pub at: String,
    /// As the configuration has it.
    pub run: String,
    pub files: Vec<String>,
    pub background: bool,
    pub confined: bool,
    pub result: String,
    pub exit_code: Option<i32>,
    pub ms: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct GuestRecord {
    pub name: String,
    pub layer: String,
    pub sha256: Option<Digest>,
    pub verdict: String,
    pub ms: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// Those of the rules that only warned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The rules that an exception lifted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excepted: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// It only observed, so its verdict changed nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
    /// It is an action's part in the decision.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub action: bool,
}

impl Record {
    pub fn parse(line: &str) -> Result<Self, Unusable> {
        stored::parse(line.as_bytes(), FORMAT)
    }

    pub fn of_event(event: &Event, workspace: &Workspace, decision: &Decision, reports: &[Report]) -> Self {
        let Workspace { project: Project { root: project, .. }, places, config, .. } = workspace;
        let secrets = &Secrets::new(project, places, config, None);
        let short = |text: &String| text::clip(text, 200);
        let (tool, agent) = (event.tool.as_ref(), event.agent.as_ref());
        let (input, truncated) = tool.map(|tool| input::copy(tool, &event.cwd, secrets)).unzip();
        let outcome = tool.filter(|_| event.name == EventName::PostTool).map(|tool| tool.outcome.get());
        let general = Self::of_decision(event.name, project, decision);
        Self {
            reason: command_in_words(event, decision, reports).unwrap_or(general.reason),
            time: timestamp(event.time),
            harness: Some(event.harness.to_owned()),
            session: event.session.as_ref().map(short),
            cwd: Some(paths::text(&event.cwd)),
            agent_id: agent.map(|agent| short(&agent.id)),
            agent_type: agent.and_then(|agent| agent.kind.as_ref()).map(short),
            source: detail(event, "source").filter(|_| event.name.bounds_session()),
            call_id: detail(event, "call-id"),
            tool: tool.map(|tool| short(&tool.name)),
            input,
            truncated: truncated == Some(true),
            succeeded: outcome.filter(|outcome| *outcome != Outcome::Unknown).map(|it| it == Outcome::Succeeded),
            rewrite: decision.rewrite.as_ref().map(|command| redact(&text::clip(command, COMMAND_LIMIT))),
            guests: reports.iter().take(GUEST_LIMIT).map(|report| GuestRecord::of(event.name, report)).collect(),
            ..general
        }
    }

    /// For an action that is about to start.
    pub fn of_action(event: &Event, project: &Path, action: &Action, files: &[PathBuf]) -> Self {
        let action = ActionRecord {
            name: action.name.clone(),
            layer: action.layer.to_string(),
            at: event.name.to_string(),
            run: redact(&text::clip(&action.table.run.to_string(), COMMAND_LIMIT)),
            files: files.iter().take(LIST_LIMIT).map(|file| paths::text(file)).collect(),
            background: action.table.background,
            confined: action.table.confine,
            ..ActionRecord::default()
        };
        Self {
            harness: Some(event.harness.to_owned()),
            session: event.session.as_ref().map(|id| text::clip(id, 200)),
            call_id: detail(event, "call-id"),
            action: Some(action),
            ..Self::of_person("action", project, "")
        }
    }

    /// The same once that action has ended.
    pub fn ended(self, result: &str, exit_code: Option<i32>, elapsed: Duration, said: &str) -> Self {
        let (result, ms) = (result.to_owned(), elapsed.as_micros() as f64 / 1000.0);
        let action = self.action.map(|action| ActionRecord { result, exit_code, ms, ..action });
        Self { action, reason: redact(&text::clip(said.trim(), TEXT_LIMIT)), time: timestamp(event::now()), ..self }
    }

    /// For a payload that could not be read, or a fault in tenter.
    pub fn of_decision(event: EventName, project: &Path, decision: &Decision) -> Self {
        let said = if decision.reason.is_empty() { &decision.notices.join("\n") } else { &decision.reason };
        Self { decision: Some(decision.ruling.to_string()), ..Self::of_person(event.name(), project, said) }
    }

    pub fn of_person(command: &str, project: &Path, what: &str) -> Self {
        Self {
            format: FORMAT,
            time: timestamp(event::now()),
            event: command.to_owned(),
            project: paths::text(project),
            reason: redact(&text::clip(what, TEXT_LIMIT)),
            ..Self::default()
        }
    }

    pub fn ruling(&self) -> Option<Ruling> {
        self.decision.as_ref()?.parse().ok()
    }

    /// Most lines are of this kind, so they pay for no more than their own write.
    pub(super) fn is_routine(&self) -> bool {
        let bounds_session = self.event.parse().is_ok_and(EventName::bounds_session);
        let is_special = bounds_session || self.approved || self.ran_after.is_some() || self.fault.is_some();
        !is_special && self.ruling().is_some_and(|ruling| ruling < Ruling::Ask)
    }

    /// It only says that a session began or ended, or that a call ran. No guest judged the event.
    pub fn only_informs(&self) -> bool {
        self.harness.is_some() && self.decision.is_none() && self.action.is_none()
    }

    pub fn belongs_to(&self, roots: &[PathBuf]) -> bool {
        roots.iter().any(|root| paths::text(root) == self.project)
    }

    pub fn is_redacted(&self) -> bool {
        self.decision.is_some() && self.input.as_ref().is_some_and(|input| input.to_string().contains(MARK))
    }

    pub fn moment(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(&self.time).ok()
    }
}

impl GuestRecord {
    pub fn of(event: EventName, report: &Report) -> Self {
        let Summary { verdict, rules, .. } = Summary::of(event, report);
        let shown = |rule: &String| redact(&text::clip(rule, 100));
        Self {
            name: report.guest.clone(),
            layer: report.layer.to_string(),
            sha256: report.trace.digest,
            verdict: verdict.to_owned(),
            ms: report.trace.millis(),
            rules: rules.iter().take(LIST_LIMIT).map(shown).collect(),
            warnings: rules.iter().take(LIST_LIMIT).filter(|rule| only_warns(report, rule)).map(shown).collect(),
            excepted: report.trace.excepted.iter().take(LIST_LIMIT).map(shown).collect(),
            read: report.trace.trail.read.iter().take(LIST_LIMIT).cloned().collect(),
            error: report.result.as_ref().err().map(|failure| redact(&text::clip(&failure.cause, 500))),
            observed: report.observes,
            action: report.is_action,
        }
    }

    pub fn objects(&self) -> bool {
        self.verdict.parse::<Ruling>().is_ok_and(|ruling| ruling >= Ruling::Ask)
    }

    /// As `GUEST.RULE`.
    pub fn deciding_rules(&self) -> impl Iterator<Item = String> {
        self.rules.iter().filter(|rule| !self.warnings.contains(rule)).map(|rule| format!("{}.{rule}", self.name))
    }

    pub fn is_managed(&self) -> bool {
        self.layer == Layer::Managed.name()
    }
}

/// What was typed after `tenter`, and the refusal or the start of the answer. None for any other event.
fn command_in_words(event: &Event, decision: &Decision, reports: &[Report]) -> Option<String> {
    let guest = &reports.last().filter(|_| event.name == EventName::Command)?.guest;
    let typed = text::joined(["run", guest].into_iter().chain(event.args.iter().map(String::as_str)), " ");
    let answer = if decision.reason.is_empty() { decision.context.lines().next() } else { Some(&*decision.reason) };
    Some(redact(&text::clip(format!("{typed}\n{}", answer.unwrap_or_default()).trim_end(), TEXT_LIMIT)))
}

fn detail(event: &Event, name: &str) -> Option<String> {
    event.detail(name).map(|value| text::clip(value, 200))
}

fn only_warns(report: &Report, rule: &str) -> bool {
    report.result.as_ref().is_ok_and(|answer| {
        answer.verdicts.iter().all(|verdict| verdict.rule != rule || verdict.kind == VerdictKind::Warn)
            && answer.findings.iter().all(|finding| finding.id != rule || !finding.is_error)
    })
}

fn timestamp(millis: u64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(millis)).to_string()
}
