//! For a harness that gives the model nothing after a tool: what actions said there waits for the next stop or prompt.

use serde::{Deserialize, Serialize};
use tenter_core::config::Action;
use tenter_core::decision::{self, Answer, Finding, Note, Receiver, Report};
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName};

use super::host_state::{HostState, agent_id};
use crate::actions::Run;
use crate::state::Scope;

const KEPT: usize = 20;

#[derive(Serialize, Deserialize)]
struct Unheard {
    action: String,
    /// A later run on the same files takes this one's place, so that a mended fault is not reported.
    files: Digest,
    text: String,
    is_failure: bool,
}

/// The reports that count at this event: those of its own runs, and what earlier runs could not deliver.
pub fn reports(
    runs: &[Run],
    actions: &[Action],
    host_state: &mut HostState,
    event: &Event,
    receiver: &Receiver,
) -> Vec<Report> {
    let mut reports = Vec::from_iter(runs.iter().map(|run| run.report.clone()));
    let must_wait = event.name == EventName::PostTool && !receiver.takes_context && !receiver.can_block;
    let can_deliver = event.name == EventName::Prompt || (event.name.is_stop() && receiver.can_block);
    if actions.is_empty() || !(can_deliver || (must_wait && !runs.is_empty())) {
        return reports;
    }
    let key = format!("unheard/{}", agent_id(event));
    let mut waiting: Vec<Unheard> = host_state.get_json(Scope::Session, &key).unwrap_or_default();
    if must_wait {
        runs.iter().zip(&mut reports).for_each(|(run, report)| put_aside(run, report, &mut waiting));
        waiting.drain(..waiting.len().saturating_sub(KEPT));
    } else if event.name == EventName::Prompt || waiting.iter().any(|unheard| unheard.is_failure) {
        // Only a failure is worth sending the agent back for.
        reports.extend(waiting.drain(..).filter_map(|unheard| deliver(unheard, actions, event)));
    }
    host_state.set(Scope::Session, &key, serde_json::to_string(&waiting).ok().filter(|_| !waiting.is_empty()));
    reports
}

fn put_aside(run: &Run, report: &mut Report, waiting: &mut Vec<Unheard>) {
    let files = Digest::of_parts(run.due.files.iter().map(|file| file.as_os_str().as_encoded_bytes()));
    waiting.retain(|unheard| (&unheard.action, unheard.files) != (&report.guest, files));
    let alone = decision::alone(EventName::PostTool, report);
    let Ok(answer) = &mut report.result else { return };
    let text = format!("{}\n{}", alone.reason, alone.context).trim().to_owned();
    if !text.is_empty() {
        waiting.push(Unheard { action: report.guest.clone(), files, text, is_failure: !answer.findings.is_empty() });
    }
    *answer = Answer { notices: std::mem::take(&mut answer.notices), ..Answer::default() };
}

fn deliver(Unheard { action, text, .. }: Unheard, actions: &[Action], event: &Event) -> Option<Report> {
    let mut answer = Answer::default();
    if event.name.is_stop() {
        let message = format!("After one of your tool calls: {text}");
        answer.findings.push(Finding { id: "earlier".into(), is_error: true, message, path: None, line: None });
    } else {
        answer.notes.push(Note { text, priority: u8::MAX });
    }
    Some(Report::of_action(actions.iter().find(|it| it.label() == action)?, answer))
}
