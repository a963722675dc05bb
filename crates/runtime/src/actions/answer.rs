//! What a finished action adds to the decision.

use std::time::Duration;

use tenter_core::config::{Action, OnFailure, OutputUse, Power, ScriptGrant};
use tenter_core::decision::{ACTION_LINE_LIMIT, Answer, Finding, Note, Report, TEXT_BUDGET, VerdictKind};
use tenter_core::event::EventName;
use tenter_core::text;
use tenter_harness::{ReplyTo, scripts};

use super::supervisor::{End, Outcome};
use super::{Due, Run, excerpt, variables};
use crate::event_context::EventContext;

const FAILED: &str = "failed";
/// What a shell exits with when it cannot start a program.
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;
const NAMES_SHOWN: usize = 10;
const COMMAND_SHOWN: usize = 200;

pub struct Circumstances<'a> {
    /// Those of its files whose text is now different.
    pub changed: Vec<String>,
    /// The harness's timeout, if that left the action less time than its own.
    pub cut_short_by: Option<Duration>,
    pub elapsed: Duration,
    pub reply_to: &'a ReplyTo,
}

/// A script has an outcome for each call that it was told of, and any other action has one.
pub fn of(due: &Due, event_context: &EventContext, outcomes: &[Outcome], circumstances: &Circumstances<'_>) -> Run {
    let (event, action) = (&event_context.event, due.action(&event_context.workspace.config.actions));
    let (mut answer, mut result, mut output) = (Answer::default(), Ok(true), String::new());
    for outcome in outcomes {
        output = excerpt::without_secrets(&outcome.excerpt());
        let is_script = action.table.protocol.is_some();
        match outcome.end {
            End::Exited(code) if is_script => {
                if let Some(said) = scripts::answer(event, code, &outcome.stdout, &outcome.stderr) {
                    result = result.map(|so_far| so_far && code == 0 && !objects(&said));
                    add_scripts(
                        within_grant(
                            said,
                            action.table.grant,
                            event_context.workspace.config.ceiling.over(action.layer),
                        ),
                        &mut answer,
                    );
                    continue;
                }
            }
            End::Exited(0) => {
                use_output(action, &outcome.stdout, circumstances.reply_to, &mut answer);
                continue;
            }
            _ => {}
        }
        let what = failure(action, event.name, &outcome.end, circumstances);
        add_failure(action, event.name, &outcome.end, &format!("{what}\n{output}"), &mut answer);
        // Tests that hang or flood have failed, and the agent may be able to mend that.
        if !matches!(outcome.end, End::Exited(_)) {
            output = format!("{what}\n{output}");
        }
        result = if matches!(outcome.end, End::NotStarted(_)) { Err(what) } else { Ok(false) };
    }
    if due.is_only_named {
        answer = Answer::default();
    }
    if !circumstances.changed.is_empty() {
        answer.notes.insert(0, Note { text: change(action, &circumstances.changed), priority: u8::MAX });
    }
    let mut report = Report::of_action(action, answer);
    report.trace.elapsed = circumstances.elapsed;
    Run { due: due.clone(), result, output, report }
}

fn objects(said: &Answer) -> bool {
    let refuses = |kind: &VerdictKind| matches!(kind, VerdictKind::Ask | VerdictKind::Deny);
    said.findings.iter().any(|it| it.is_error) || said.verdicts.iter().any(|it| refuses(&it.kind))
}

fn command(action: &Action) -> String {
    text::clip(&crate::audit::redact(&action.table.run.to_string()), COMMAND_SHOWN)
}

fn change(action: &Action, changed: &[String]) -> String {
    let names = text::few(changed.iter().map(|name| format!("`{name}`")), NAMES_SHOWN);
    let label = action.label();
    format!("[{label}] `{}` changed {names}. Read the new text before you edit it again.", command(action))
}

fn failure(action: &Action, event: EventName, end: &End, circumstances: &Circumstances<'_>) -> String {
    let in_seconds = |time: Duration| humantime::format_duration(Duration::from_millis(time.as_millis() as u64));
    let remedy = match (end, circumstances.cut_short_by) {
        (End::TimedOut, Some(wired)) => format!(
            " The agent waits only {} for tenter, for all actions together. `tenter doctor` says how the user can raise that.",
            in_seconds(wired)
        ),
        (End::TimedOut, None) => {
            format!(
                " Its timeout is {}, which the user can raise in {}.",
                in_seconds(action.timeout(event)),
                action.location
            )
        }
        (End::NotStarted(_), _) => format!(" The action is in {}.", action.location),
        _ => String::new(),
    };
    format!("`{}` {}.{remedy}", command(action), end.in_words())
}

fn add_failure(action: &Action, event: EventName, end: &End, message: &str, answer: &mut Answer) {
    let finding = |is_error| Finding { id: FAILED.into(), is_error, message: message.into(), path: None, line: None };
    // Only the person can install a program, so they hear of it whatever the model is told.
    let mut tells_user = matches!(end, End::NotStarted(_) | End::Exited(NOT_EXECUTABLE | NOT_FOUND));
    match action.table.on_failure {
        Some(OnFailure::Ignore) => {}
        Some(OnFailure::Block) => answer.findings.push(finding(true)),
        // As in Claude Code, a script's own failure is not the model's business.
        None if action.table.protocol.is_some() => tells_user = true,
        None | Some(OnFailure::Tell) => {
            answer.findings.push(finding(false));
            // At a stop a warning goes to the user, and a note waits for the model's next turn.
            if event.is_stop() {
                tells_user = false;
                answer.notes.push(Note { text: format!("[{}.{FAILED}] {message}", action.label()), priority: u8::MAX });
            }
        }
    }
    answer.notices.extend(tells_user.then(|| message.to_owned()));
}

fn use_output(action: &Action, stdout: &str, reply_to: &ReplyTo, answer: &mut Answer) {
    match action.table.output {
        None => {}
        Some(OutputUse::Context) => answer.notes.push(Note { text: as_context(stdout), priority: u8::MAX / 2 }),
        Some(OutputUse::Env) => {
            let exported = variables::export(stdout, reply_to);
            answer.notices.extend(exported.err().map(|error| format!("Its variables were not set: {error:#}.")));
        }
    }
}

/// Text that was written for the model is read from its start, and leaves room for the guests' notes.
fn as_context(text: &str) -> String {
    let start = excerpt::without_secrets(&text::clip(text::without_bom(text).trim(), 2 * TEXT_BUDGET));
    text::clip(&start, TEXT_BUDGET - 1_500)
}

/// An allow that comes with a rewrite is for the new command, and falls with it.
fn within_grant(mut said: Answer, grant: ScriptGrant, forbidden: &[Power]) -> Answer {
    let mut take_out =
        |is_kind: fn(&VerdictKind) -> bool| said.verdicts.extract_if(.., |it| is_kind(&it.kind)).count() > 0;
    let loses_rewrite = !grant.rewrite && take_out(|kind| matches!(kind, VerdictKind::Rewrite(_)));
    let loses_allow = (!grant.approve || loses_rewrite) && take_out(|kind| *kind == VerdictKind::Allow);
    // The person is told of the ceiling when the session starts, and no grant would help.
    if forbidden.contains(if loses_rewrite { &Power::Rewrite } else { &Power::Approve }) {
        return said;
    }
    if loses_rewrite {
        said.notices.push("It wants to rewrite this command, which needs `grant.rewrite = true` in its table.".into());
    } else if loses_allow {
        said.notices
            .push("It wants to allow this call unasked, which needs `grant.approve = true` in its table.".into());
    }
    said
}

fn add_scripts(said: Answer, answer: &mut Answer) {
    let Answer { mut verdicts, mut findings, notes, notices, filtered: _ } = said;
    let reasons = verdicts.iter_mut().map(|it| &mut it.message).chain(findings.iter_mut().map(|it| &mut it.message));
    for reason in reasons {
        let fitting = if reason.len() > ACTION_LINE_LIMIT - 200 { excerpt::of(reason) } else { reason.clone() };
        *reason = excerpt::without_secrets(&fitting);
    }
    answer.verdicts.extend(verdicts);
    answer.findings.extend(findings);
    answer.notes.extend(notes.into_iter().map(|note| Note { text: as_context(&note.text), ..note }));
    answer.notices.extend(notices);
}
